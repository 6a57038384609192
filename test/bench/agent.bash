# The one scripted `claude` that both runners drive: it takes its task's time, writes a file and commits it.
case $1 in
  --version) exec echo "2.1.358 (scripted)" ;;
  auth) exec echo '{"loggedIn":true,"authMethod":"claude.ai"}' ;;
esac
started=$EPOCHREALTIME
IFS= read -r -d '' brief
[[ "$* $brief" =~ Task\ ([0-9]+)\ is ]] && task=${BASH_REMATCH[1]}
echo "$task $started" >>"$WORLD/started"
mapfile -t seconds <"$WORLD/seconds"
[[ ${seconds[task - 1]:-0} != 0 ]] && sleep "${seconds[task - 1]}"
echo done >"task-$task.txt"
git add "task-$task.txt" && git commit -qm "Task $task"
echo '{"type":"system","subtype":"init","session_id":"s","model":"scripted","apiKeySource":"none"}'
echo '{"type":"result","subtype":"success","is_error":false,"num_turns":1,"result":"Done","usage":{"input_tokens":1,"output_tokens":1},"structured_output":{"outcome":"done","summary":"Done.","impact":"fix","grounds":"It is there.","kind":null}}'
