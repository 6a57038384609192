# A scripted `claude`, in bash so that a launch costs milliseconds. A test's plan for a launch is bash that calls the
# verbs below; it can read $issue, $turn (1 for this role's first launch on this issue), $brief and $WORLD.
case $1 in
  --version) exec echo "2.1.358 (scripted)" ;;
  auth) exec echo '{"loggedIn":true,"authMethod":"claude.ai"}' ;;
esac

role=$ABCD_ROLE issue=${ABCD_ISSUE:-account} turn=1
IFS= read -r -d '' brief
while [[ -e $WORLD/briefs/$issue.$role.$turn ]]; do turn=$((turn + 1)); done
printf '%s' "$brief" >"$WORLD/briefs/$issue.$role.$turn"
export -p >"$WORLD/briefs/$issue.$role.$turn.env"
session=session-$$ resumed=
arguments=("$@")
for index in "${!arguments[@]}"; do
  [[ ${arguments[index]} == --resume ]] && resumed=${arguments[index + 1]} session=$resumed
done
printf '%s\t' "$role" "$issue" "$turn" $$ "${EPOCHREALTIME:-$(date +%s)}" "$PWD" "$session" "$resumed" $'\n' >>"$WORLD/launches"

event() { printf '{"session_id":"%s",%s}\n' "$session" "$1"; }
speak() {
  event '"type":"assistant","message":{"model":"scripted","content":[{"type":"text","text":"'"${1:-Working}"'"}],"usage":{"input_tokens":10,"output_tokens":1}}'
  event '"type":"rate_limit_event","rate_limit_info":{"status":"allowed"}'
}
result() { speak; event '"type":"result","subtype":"success","is_error":false,"num_turns":1,"structured_output":'"${1:-null}"; }
error() { # wording, code, status
  event '"type":"assistant","error":"'"$2"'","message":{"model":"<synthetic>","content":[{"type":"text","text":"'"$1"'"}]}'
  event '"type":"result","subtype":"success","is_error":true,"result":"'"$1"'","api_error_status":'"$3"
  exit 1
}

write() { echo "${2:-fixed}" >"${1:-$issue.txt}"; }
fixed() { result '{"outcome":"done","summary":"'"${1:-Wrote the file.}"'","impact":"fix","grounds":"The file is there.","kind":null}'; }
hand_back() { result '{"outcome":"handback","summary":"'"$2"'","impact":"fix","grounds":"","kind":"'"$1"'"}'; }
approve() { result '{"verdict":"approve","findings":[],"kind":null}'; }
ask_for() { result '{"verdict":"changes","findings":["'"$1"'"],"kind":null}'; }
limited() { # seconds to the reset, if it names one
  event '"type":"rate_limit_event","rate_limit_info":{"status":"rejected","rateLimitType":"five_hour"'"${1:+,\"resetsAt\":$(($(date +%s) + $1))}}"
  error "You've hit your 5-hour limit" rate_limit 429
}
overloaded() { error "API Error: 529 Overloaded" server_error 529; }
logged_out() { error "Not logged in · Please run /login" authentication_failed null; }
is_open() { [[ -e $WORLD/gates/$1 ]]; }
await() { until is_open "$1"; do sleep 0.05; done; }
open() { : >"$WORLD/gates/$1"; }
hang() { await never; }

event '"type":"system","subtype":"init","model":"scripted","apiKeySource":"none","claude_code_version":"2.1.358"'
for plan in "$issue.$role.$turn" "$issue.$role" "$role.$turn" "$role"; do
  if [[ -e $WORLD/plans/$plan ]]; then
    source "$WORLD/plans/$plan"
    exit 0
  fi
done
