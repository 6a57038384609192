import { loadClientConnectConfig } from "@temporalio/envconfig";
import type { NativeConnectionOptions } from "@temporalio/worker";
import { Refusal } from "../../activities/refusal.ts";

type ConnectionSettings = { options: NativeConnectionOptions; namespace: string };

/** How to reach the managed server or, given no address, the one that Temporal's standard variables name. */
export function connectionSettings(managedAddress: string | undefined): ConnectionSettings {
  if (managedAddress) return { options: { address: managedAddress }, namespace: "default" };
  const { connectionOptions, namespace } = loadOwnSettings();
  if (!connectionOptions.address) {
    throw new Refusal(
      "Temporal's settings name no server address.",
      "Set TEMPORAL_ADDRESS, or unset TEMPORAL_PROFILE and TEMPORAL_CONFIG_FILE to use the server that abcd manages.",
    );
  }
  const { address, tls, apiKey, metadata } = connectionOptions;
  return { options: { address, tls, apiKey, metadata }, namespace: namespace ?? "default" };
}

function loadOwnSettings(): ReturnType<typeof loadClientConnectConfig> {
  const variables = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)) as Record<
    string,
    string
  >;
  try {
    return loadClientConnectConfig({
      overrideEnvVars: variables,
      // Otherwise a default profile's API key would be sent to whatever TEMPORAL_ADDRESS names.
      disableFile: !variables.TEMPORAL_PROFILE && !variables.TEMPORAL_CONFIG_FILE,
    });
  } catch (error) {
    // The lines after the first quote the file, which may hold a key.
    const [cause] = (error as Error).message.split("\n");
    throw new Refusal(
      `Temporal's settings cannot be read: ${cause}`,
      "Mend the TEMPORAL_* variables or the file they name.",
    );
  }
}
