#!/bin/sh
# The demo's scripted agent: no model is called. It follows the protocol of `agent.type: command`, as any agent would.
set -eu
prompt=$(cat)
# With the argument "clumsy" it makes a mistake and loses the network, once each.
manner=${1:-careful}
memory=$(dirname "$0")/scripted-agent.memory

answer() {
  echo "scripted agent, $SLUICE_STAGE: $1: $2"
  printf '{"verdict": "%s", "text": "%s", "lane": "small", "findings": [%s]}\n' "$1" "$2" "${3:-}" >"$SLUICE_ANSWER"
  exit
}

first_time() {
  mkdir -p "$memory"
  mkdir "$memory/$SLUICE_TICKET-$SLUICE_STAGE" 2>/dev/null
}

told() {
  case $prompt in *"$1"*) return 0 ;; *) return 1 ;; esac
}

case $SLUICE_STAGE in
  prevalidate)
    if told "Add a farewell" && first_time; then answer defer "Better after the greeting."; fi
    answer proceed "The ticket is clear."
    ;;
  plan)
    if told "Show prices" && ! told "Use euros"; then answer needs_human "Which currency should prices be in?"; fi
    answer planned "Add one file."
    ;;
  develop)
    if told "Document the greeting"; then
      # The blocker's work is there, because the branch starts after its merge.
      printf '\n`sh greet.sh world` prints "%s".\n' "$(sh greet.sh world)" >>README.md
    elif told "Add a greeting"; then
      echo 'echo "Hello, $1"' >greet.sh
      if [ "$manner" = clumsy ] && ! told "The name is ignored"; then echo 'echo "Hello"' >greet.sh; fi
    elif told "Add a farewell"; then
      if [ "$manner" = clumsy ] && first_time; then
        echo '{"error": "network", "text": "The connection was reset."}' >"$SLUICE_ANSWER"
        exit 1
      fi
      echo 'echo "Goodbye, $1"' >farewell.sh
    elif told "Import the catalogue"; then
      awk 'BEGIN { for (i = 1; i <= 200; i++) print "item " i }' >catalogue.txt
    elif told "Show prices"; then
      echo 'echo "$1 EUR"' >price.sh
    else
      echo "Worked on by the scripted agent." >>"$SLUICE_TICKET.txt"
    fi
    answer done "Made the change."
    ;;
  review)
    if [ -f greet.sh ] && [ "$(sh greet.sh world)" != "Hello, world" ]; then
      answer fail "The greeting is wrong." \
        '{"title": "The name is ignored", "detail": "greet.sh world should print Hello, world.", "blocking": true}'
    fi
    answer pass "The change does what the ticket asks."
    ;;
  refute) answer confirmed "Running greet.sh shows it." ;;
  lessons) answer done "Nothing to record." ;;
esac
