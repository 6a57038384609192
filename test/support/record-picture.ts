// Draws docs/live-view.svg from what a real run shows in an 80-column terminal: npm run build && npx tsx <this file>
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { html } from "../../cli/report/markup.ts";
import { CLI, record, recordPath, until, World } from "./world.ts";

const TITLES = [
  "The total ignores quantities",
  "Shipping is too dear for small orders",
  "Prices lose their trailing zero",
  "Dates show in UTC",
  "Voucher codes fail in lower case",
  "The basket forgets its currency",
  "Receipts omit the tax number",
];
const STYLES = { 1: "font-weight:bold", 2: "fill:#8b949e", 31: "fill:#ff7b72", 32: "fill:#56d364", 33: "fill:#e3b341" };

const world = new World({
  folder: "shop",
  files: Object.fromEntries(TITLES.map((title, n) => [recordPath(n + 1), record(n + 1).replace(/Task.*done/, title)])),
  settings: { lanes: 2, waits: {} },
  plans: {
    implementer: "sleep 2; write; fixed",
    "iss-2.implementer": "sleep 4; hand_back user-visible 'The issue names no price.'",
    "iss-4.implementer": "speak 'Bash npm test -- date'; hang",
    "iss-5.implementer": "sleep 3; limited 8000",
  },
});
const tmux = (...args) =>
  spawnSync("tmux", ["-u", "-S", `${world.root}/tmux`, ...args], { env: world.env, encoding: "utf8" }).stdout;
tmux(
  "new-session",
  "-d",
  "-x",
  "80",
  "-y",
  "40",
  "-c",
  world.repo,
  `node '${CLI}' drain --drive --yes --until 3d 2>/dev/null`,
);
await until(() => tmux("capture-pane", "-p").includes("next look"));
await sleep(3000);
const lines = tmux("capture-pane", "-p", "-e").trimEnd().split("\n");
await world.destroy();

let active = [];
const rows = lines.map((line, row) => {
  const spans = line.split("\u001b").map((part) => {
    const [, codes = "", text] = part.match(/^(?:\[([\d;]*)m)?(.*)$/);
    for (const code of codes.split(";").filter((code) => code && code !== "49"))
      active = STYLES[code] ? [...active, code] : active.filter((kept) => code === "39" && kept < 30);
    return text && html`<tspan style="${active.map((code) => STYLES[code]).join(";")}">${text}</tspan>`;
  });
  return html`<text x="16" y="${28 + row * 19}" xml:space="preserve">${spans}</text>\n`;
});
const picture = html`<svg xmlns="http://www.w3.org/2000/svg" width="710" height="${lines.length * 19 + 26}" font-family="ui-monospace,monospace" font-size="14" fill="#e6edf3">
<title>The live view of abcd drain</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows}</svg>
`;
writeFileSync(`${import.meta.dirname}/../../docs/live-view.svg`, picture.text);
