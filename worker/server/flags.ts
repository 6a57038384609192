const DYNAMIC_CONFIG = {
  // Timers wait on a clock that stops during sleep; this bounds how late they are on waking.
  "history.timerProcessorMaxPollInterval": "5s",
  // The defaults add a second to every timer and 80 ms to every activity.
  "history.timerProcessorMaxTimeShift": "10ms",
  "history.timerProcessorMaxPollRPS": 1000,
  "history.transferProcessorMaxPollRPS": 1000,
  "system.enableActivityEagerExecution": true,
  // Otherwise a web page could start a workflow, and any caller could run an activity with no workflow.
  "frontend.httpAllowedHosts": ["none.invalid"],
  "activity.enableStandalone": false,
  "frontend.enableServerVersionCheck": false,
};

/** How a dev server is set up, wherever it listens. docker-compose.yml holds the same list. */
export const SERVER_FLAGS = [
  "--sqlite-pragma=journal_mode=WAL",
  "--sqlite-pragma=synchronous=FULL",
  // Only macOS needs this to reach the disk; elsewhere it does nothing.
  "--sqlite-pragma=fullfsync=ON",
  ...Object.entries(DYNAMIC_CONFIG).map(([key, value]) => `--dynamic-config-value=${key}=${JSON.stringify(value)}`),
];
