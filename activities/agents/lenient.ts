import * as z from "zod";

/** The CLIs change under us, so a field that is missing or has a new type reads as absent and costs nothing else. */
export function lenient<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

export const text = lenient(z.string());
export const number = lenient(z.number());
