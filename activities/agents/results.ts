import * as z from "zod";

/** The kinds of hand-back that an agent may give. */
const kind = z.enum(["user-visible", "trust-rule", "design-finding", "second-package"]).nullable();
const needsKind = { path: ["kind"], message: "a handback needs one of the four kinds" };

export const ImplementerResult = z
  .object({
    outcome: z.enum(["done", "handback"]),
    summary: z.string().describe("What changed and why, or the decision that a person must make"),
    impact: z.enum(["additive", "breaking", "fix", "internal"]),
    grounds: z.string().describe("What is now expected, and what would show that wrong"),
    kind: kind.describe('Required with "handback", otherwise null'),
  })
  .refine((result) => result.outcome !== "handback" || result.kind !== null, needsKind);
export type ImplementerResult = z.infer<typeof ImplementerResult>;

export const ReviewerResult = z
  .object({
    verdict: z.enum(["approve", "changes", "handback"]),
    findings: z.array(z.string()).describe('One for each thing that must change; at least one with "changes"'),
    kind: kind.describe('Required with "handback", otherwise null'),
  })
  .refine((result) => result.verdict !== "handback" || result.kind !== null, needsKind)
  .refine((result) => result.verdict !== "changes" || result.findings.length > 0, {
    path: ["findings"],
    message: "asking for changes needs at least one finding",
  });
export type ReviewerResult = z.infer<typeof ReviewerResult>;

/** One flat object with every key required and no other allowed, as strict structured output demands. */
export function resultSchema(role: "implementer" | "reviewer"): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(role === "implementer" ? ImplementerResult : ReviewerResult);
  return schema;
}
