import { temporalBinary } from "../../worker/server/binary.ts";

/** Gets the Temporal CLI once, as the product does, so that tests with a HOME of their own need not. */
export async function setup() {
  process.env.ABCD_TEMPORAL_BIN = await temporalBinary(console.log);
}
