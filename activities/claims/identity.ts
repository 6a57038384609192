import { randomBytes } from "node:crypto";
import path from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../run/files.ts";
import { abcdHome } from "../run/home.ts";

export const randomId = (): string => randomBytes(16).toString("hex");

/** Who holds this person's claims. It is random, so that it says nothing about them. */
export function holderId(): string {
  const file = path.join(abcdHome(), "holder.json");
  const known = readJson(file, z.string());
  const holder = known ?? `h_${randomId()}`;
  if (!known) writeJson(file, holder);
  return holder;
}
