// Keeps the server up for a person who is looking at a finished run, then lets it go.
import { setTimeout as sleep } from "node:timers/promises";
import { leaveServer, useServer } from "./server/server.ts";

const [binary = "", milliseconds] = process.argv.slice(2);
await useServer(binary);
await sleep(Number(milliseconds));
await leaveServer();
