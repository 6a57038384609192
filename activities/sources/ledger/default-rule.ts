import { DECISIONS, DRAIN_CATEGORIES, DRAIN_SEVERITIES } from "./rule.ts";
import { newDigits } from "./write.ts";

/** The drain rule that a repository starts with. */
export function defaultRule(): { path: string; text: string } {
  const digits = newDigits();
  const slug = "what-a-drain-may-take";
  const text = `---
id: adr-${digits}
slug: ${slug}
status: accepted
date: ${new Date().toISOString().slice(0, 10)}
drain_categories: [${DRAIN_CATEGORIES.join(", ")}]
drain_severities: [${DRAIN_SEVERITIES.join(", ")}]
drain_security: handback
drain_remedy: required
---

# ADR-${digits}: What a drain may take

\`abcd drain\` fixes an issue unattended only when its category and severity are listed above and it has a remedy.
Every other issue is left for a person.

You may remove categories, add the severities \`major\` and \`critical\`, and set \`drain_security\` to \`take\`.
`;
  return { path: `${DECISIONS}/${digits}-${slug}.md`, text };
}
