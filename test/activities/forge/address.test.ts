import { afterEach, expect, test, vi } from "vitest";
import { apiOf, parseAddress } from "../../../activities/forge/address.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  "https://github.com/acme/app.js",
  "https://user:secret@www.GitHub.com/acme/app.js.git/",
  "git@github.com:acme/app.js.git",
  "github.com:/acme/app.js",
  "ssh://git@ssh.github.com:443/acme/app.js.git",
  "git://github.com/acme/app.js.git",
])("%s names its repository", (remote) => {
  expect(parseAddress(remote)).toEqual({ host: "github.com", owner: "acme", repo: "app.js" });
});

test.each(["/srv/app.git", "../acme/app", "file:///acme/app", "https://example.com/github.com/acme/app"])(
  "%s names none",
  (remote) => expect(parseAddress(remote)).toBeUndefined(),
);

test.each([
  ["github.com", "", "https://api.github.com"],
  ["acme.ghe.com", "", "https://api.acme.ghe.com"],
  ["github.example", "https://api.github.com", "https://github.example/api/v3"],
  ["github.example", "https://api.github.example/", "https://api.github.example"],
  ["github.example", "http://127.0.0.1:1234", "http://127.0.0.1:1234"],
  ["github.com", "http://127.0.0.1:1234", "https://api.github.com"],
])("the API of %s, with GITHUB_API_URL=%s, is %s", (host, asked, api) => {
  vi.stubEnv("GH_HOST", "github.example");
  vi.stubEnv("GITHUB_SERVER_URL", "");
  vi.stubEnv("GITHUB_API_URL", asked);
  expect(apiOf(host)).toBe(api);
});
