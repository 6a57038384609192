# A Temporal server of your own, with its Web UI at http://127.0.0.1:8233. See docs/temporal.md.
#   docker compose up --detach --wait
#   TEMPORAL_ADDRESS=127.0.0.1:7233 abcd drain
services:
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --db-filename=/home/temporal/temporal.db
      - --sqlite-pragma=journal_mode=WAL
      - --sqlite-pragma=synchronous=FULL
      - --sqlite-pragma=fullfsync=ON
      - --dynamic-config-value=history.timerProcessorMaxPollInterval="5s"
      - --dynamic-config-value=history.timerProcessorMaxTimeShift="10ms"
      - --dynamic-config-value=history.timerProcessorMaxPollRPS=1000
      - --dynamic-config-value=history.transferProcessorMaxPollRPS=1000
      - --dynamic-config-value=system.enableActivityEagerExecution=true
      - --dynamic-config-value=frontend.httpAllowedHosts=["none.invalid"]
      - --dynamic-config-value=activity.enableStandalone=false
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
    # The server asks nobody who they are, so it is published on loopback only.
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    volumes: ["temporal-data:/home/temporal"]
    healthcheck:
      test: ["CMD", "temporal", "operator", "cluster", "health", "--address", "127.0.0.1:7233"]
      interval: 5s
      retries: 10
volumes:
  temporal-data:
