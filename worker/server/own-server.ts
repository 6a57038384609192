/** Only a variable selects a server of the person's own: a temporal.toml kept for other work never does. */
export function usesOwnServer(): boolean {
  return Boolean(process.env.TEMPORAL_ADDRESS || process.env.TEMPORAL_PROFILE || process.env.TEMPORAL_CONFIG_FILE);
}
