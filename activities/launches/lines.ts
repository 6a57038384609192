import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";

const CHUNK = 2 ** 20;
/** No event that decides anything is this long, and skipping longer ones keeps memory flat. */
const LONGEST_LINE = 8 * 2 ** 20;
const NEWLINE = 10;

/** Follows a file that is still being written, a whole line at a time. */
export class Lines {
  readonly #file: string;
  #offset = 0;
  #lineStart = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** Gives each line that was completed since the last call. With `toEnd`, an unfinished last line too. */
  async read(onLine: (line: string) => void, toEnd = false, pause: () => Promise<unknown> = breathe): Promise<void> {
    const size = statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= (toEnd ? this.#lineStart : this.#offset)) return;
    const descriptor = openSync(this.#file, "r");
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK, size - this.#offset));
    const give = (end: number, chunk: Buffer): void => {
      const [start, length] = [this.#lineStart - this.#offset, end - this.#lineStart];
      if (length > 0 && length <= LONGEST_LINE) {
        onLine(start >= 0 ? chunk.toString("utf8", start, start + length) : slice(descriptor, this.#lineStart, length));
      }
    };
    try {
      while (this.#offset < size) {
        const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, this.#offset));
        if (chunk.length === 0) break;
        for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
          give(this.#offset + at, chunk);
          this.#lineStart = this.#offset + at + 1;
        }
        this.#offset += chunk.length;
        if (this.#offset < size) await pause();
      }
      if (toEnd) {
        give(this.#offset, buffer);
        this.#lineStart = this.#offset;
      }
    } finally {
      closeSync(descriptor);
    }
  }
}

export const headOf = (file: string, bytes: number): string => part(file, bytes, () => 0);
export const tailOf = (file: string, bytes: number): string => part(file, bytes, (size) => Math.max(0, size - bytes));

function part(file: string, bytes: number, start: (size: number) => number): string {
  if (!existsSync(file)) return "";
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    return slice(descriptor, start(size), Math.min(bytes, size));
  } finally {
    closeSync(descriptor);
  }
}

function slice(descriptor: number, start: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, length, start));
}
