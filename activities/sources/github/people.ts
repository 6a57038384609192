import * as z from "zod";
import type { Forge } from "../../forge/forge.ts";
import { unless } from "../../forge/trouble.ts";
import { Person } from "./listing.ts";

const TRUSTED_FOR = 10 * 60_000;
const Access = z.object({ permission: z.string() });

/** Who may write to the repository. An author's association does not say: a member may be able only to read. */
export class People {
  readonly #forge: Forge;
  readonly #known = new Map<string, { writes: boolean; at: number }>();
  #me: { login: string | undefined } | undefined;

  constructor(forge: Forge) {
    this.#forge = forge;
  }

  /** A deleted account has no login. */
  async writes(login: string | undefined): Promise<boolean> {
    if (!login) return false;
    const known = this.#known.get(login);
    if (known && Date.now() - known.at < TRUSTED_FOR) return known.writes;
    const access = await this.#forge
      .get("collaborators/{username}/permission", Access, { username: login })
      .catch(unless(404));
    const writes = access?.permission === "admin" || access?.permission === "write";
    this.#known.set(login, { writes, at: Date.now() });
    return writes;
  }

  /** An app's token is nobody's. */
  async me(): Promise<string | undefined> {
    this.#me ??= { login: (await this.#forge.get("/user", Person).catch(unless(403)))?.login };
    return this.#me.login;
  }
}
