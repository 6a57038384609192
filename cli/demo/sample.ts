/** One issue of the sample project: a faulty function, and the fix and test that the scripted agent writes. */
interface SampleIssue {
  title: string;
  remedy: string;
  name: string;
  faulty: string;
  fixed: string;
  assertion: string;
}

export const SAMPLE_ISSUES: Record<string, SampleIssue> = {
  "iss-1": {
    title: "The total ignores quantities",
    remedy: "Multiply each price by its quantity",
    name: "total",
    faulty: "(items) => items.reduce((sum, item) => sum + item.price, 0)",
    fixed: "(items) => items.reduce((sum, item) => sum + item.price * item.quantity, 0)",
    assertion: "total([{ price: 2, quantity: 3 }]), 6",
  },
  "iss-2": {
    title: "Prices lose their trailing zero",
    remedy: "Always show two decimals",
    name: "price",
    faulty: '(amount) => "$" + amount',
    fixed: '(amount) => "$" + amount.toFixed(2)',
    assertion: 'price(2.5), "$2.50"',
  },
  "iss-3": {
    title: "Voucher codes fail in lower case",
    remedy: "Compare codes in upper case",
    name: "voucher",
    faulty: '(code) => code === "SPRING"',
    fixed: '(code) => code.toUpperCase() === "SPRING"',
    assertion: 'voucher("spring"), true',
  },
  "iss-4": {
    title: "Shipping is too dear for small orders",
    remedy: "Make it cheaper",
    name: "shipping",
    faulty: "() => 9",
    fixed: "",
    assertion: "",
  },
};

export const moduleOf = (name: string, code: string): string => `export const ${name} = ${code};\n`;

export const testOf = ({ name, assertion }: SampleIssue): string =>
  `import assert from "node:assert";\nimport { ${name} } from "./${name}.mjs";\n\nassert.equal(${assertion});\n`;

export const recordOf = (id: string, { title, remedy, name }: SampleIssue): string => `---
schema_version: 1
id: "${id}"
slug: "${name}"
severity: "minor"
category: "bug"
source: "user-observation"
found_during: "abcd demo"
found_at: "${name}.mjs"
remedy: "${remedy}"
---

${title}
`;
