# A small Agent Client Protocol program. A test appends its own `turn`, and any other handler, and then calls `serve`.
# What it is sent goes to $T/received, and what it was told when it asked goes to $T/told.

send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
reply() { send "\"id\":\"$id\",\"result\":$1"; }
fail() { send "\"id\":\"$id\",\"error\":{\"code\":$1,\"message\":\"$2\"}"; }
update() { send "\"method\":\"session/update\",\"params\":{\"sessionId\":\"${2-s}\",\"update\":{$1}}"; }
say() { update '"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"'"$(printf %s "$1" | sed 's/"/\\"/g')"'"}' "${2-s}"; }
tool() { update "\"sessionUpdate\":\"tool_call\",\"toolCallId\":\"$1\",\"kind\":\"execute\",\"title\":\"$1\",\"status\":\"$2\""; }
used() { update "\"sessionUpdate\":\"usage_update\",\"size\":9000,\"used\":$1$2"; }
stop() { reply "{\"stopReason\":\"$1\"$2}"; }
verdict() { say "{\"verdict\": \"$1\"}"; stop end_turn "$2"; }

options='{"optionId":"always","kind":"allow_always"},{"optionId":"yes","kind":"allow_once"},'
options=$options'{"optionId":"never","kind":"reject_always"},{"optionId":"no","kind":"reject_once"}'

# ask NAME KIND [MEMBERS]
ask() {
    send "\"id\":7,\"method\":\"session/request_permission\",\"params\":{\"sessionId\":\"s\",\"options\":[$options],\"toolCall\":{\"toolCallId\":\"$1\",\"kind\":\"$2\",\"title\":\"$1\"${3:+,$3}}}"
    hear "$1"
}
hear() {
    read -r line
    case $line in
    *optionId*) line=${line##*optionId\":\"} && echo "$1: ${line%%\"*}" ;;
    *cancelled*) echo "$1: cancelled" ;;
    *) echo "$1: error" ;;
    esac >>"$T/told"
}
at() { echo "\"locations\":[{\"path\":\"$1\"}]"; }

greet() { reply '{"protocolVersion":1,"agentInfo":{"name":"scripted","version":"1.0"}}'; }
open() { reply '{"sessionId":"s"}'; }
turn() { verdict done; }

serve() {
    turns=0
    while read -r line; do
        printf '%s\n' "$line" >>"$T/received"
        id=${line#*\"id\":\"} && id=${id%%\"*}
        case ${line%%\"params\"*} in
        *'"initialize"'*) greet ;;
        *session/new*) open ;;
        *session/prompt*) turns=$((turns + 1)) && turn ;;
        *session/set_*) reply null ;;
        esac
    done
}
