import * as z from "zod";

/** From the keeper, once the server is up or has failed to start. The worker loads meanwhile. */
export const Serve = z.object({ address: z.string().optional(), fault: z.string().optional() });

export const Report = z.discriminatedUnion("is", [
  z.object({ is: z.enum(["running", "terminated", "finished"]) }),
  z.object({ is: z.literal("fault"), kind: z.enum(["outage", "account"]).optional(), reason: z.string() }),
]);
export type Report = z.infer<typeof Report>;
