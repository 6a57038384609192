import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { readObject, TooLarge } from "../git/objects.ts";
import { fileLayer, isObject, type Layer } from "./layer.ts";

export const SETTINGS_FILE = ".abcd/drain.json";
const MAX_BYTES = 2 ** 20;
/** The parser recurses, so deep nesting would overflow the stack. */
const MAX_BRACKETS = 1000;
const REPOSITORY_KEYS = ["check", "setup", "protect", "fixRounds", "deadlines"];
const tooLarge = (file: string): string => `${file} is over the limit of 1 MiB for a settings file.`;

/** One of the person's own files. Undefined when there is none. */
export async function personLayer(file: string, faults: string[]): Promise<Layer | undefined> {
  try {
    const bytes = await buffer(createReadStream(file, { end: MAX_BYTES }));
    if (bytes.length <= MAX_BYTES) return parseLayer(bytes, file, faults);
    faults.push(tooLarge(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    faults.push(`${file} cannot be read: ${message}.`);
  }
  return {};
}

/** The repository's file as `commit` has it. Undefined when there is none. */
export async function repositoryLayer(root: string, commit: string, faults: string[]): Promise<Layer | undefined> {
  try {
    const blob = await readObject(root, `${commit}:${SETTINGS_FILE}`, MAX_BYTES);
    if (!blob) return undefined;
    const layer = parseLayer(blob.body, SETTINGS_FILE, faults);
    for (const key of Object.keys(layer).filter((key) => !REPOSITORY_KEYS.includes(key))) {
      faults.push(
        `${SETTINGS_FILE}: "${key}" is each person's own choice; a repository may set only ${REPOSITORY_KEYS.join(", ")}. ` +
          "Move it to .git/abcd/drain.json or ~/.config/abcd/drain.json.",
      );
    }
    return layer;
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    faults.push(tooLarge(SETTINGS_FILE));
    return {};
  }
}

function parseLayer(bytes: Buffer, file: string, faults: string[]): Layer {
  const text = new TextDecoder().decode(bytes);
  const at = (offset: number): string => `${file}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  const fail = (fault: string): Layer => {
    faults.push(fault);
    return {};
  };
  if (/[\0\uFFFD]/.test(text)) return fail(`${file} is not UTF-8 text. Save it as UTF-8.`);
  if (text.split(/[[{]/, MAX_BRACKETS + 2).length > MAX_BRACKETS + 1) {
    return fail(`${file} is over the limit of ${MAX_BRACKETS} opening brackets for a settings file.`);
  }
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const { error, offset } = errors[0];
    const cause = printParseErrorCode(error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const near = JSON.stringify(text.slice(offset, offset + 20));
    return fail(`${at(offset)}: not JSON (${cause}) at ${near}. Write it like { "check": "npm test" }.`);
  }
  if (!tree) return {};
  const values: unknown = getNodeValue(tree);
  if (!isObject(values)) return fail(`${file} must hold one JSON object, such as { "check": "npm test" }.`);
  const [twice] = repeatedKeys(tree);
  if (twice) faults.push(`${at(twice.offset)}: ${JSON.stringify(twice.value)} is set twice. Keep one.`);
  return fileLayer(values, file, faults);
}

function* repeatedKeys(node: Node): Generator<Node> {
  const seen = new Set<string>();
  for (const { children: [key, value] = [] } of node.type === "object" ? (node.children ?? []) : []) {
    if (!key || !value) continue;
    if (seen.has(key.value)) yield key;
    seen.add(key.value);
    yield* repeatedKeys(value);
  }
}
