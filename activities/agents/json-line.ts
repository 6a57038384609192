/** Undefined for what is not JSON: a CLI may print a warning among its events, or be cut off mid-line. */
export function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
