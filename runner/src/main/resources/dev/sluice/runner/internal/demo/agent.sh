#!/bin/sh
# The demo's scripted agent: no model is called. It follows the protocol of `agent.type: command`, as any agent would.
set -eu
prompt=$(cat)
# With the argument "clumsy" it makes a mistake and loses the network, once each.
manner=${1:-careful}
memory=$(dirname "$0")/scripted-agent.memory
# With `demo --web`, this holds the work on the discount codes.
props=$(dirname "$0")/scripted-agent.files

# While someone watches, it takes its time.
say() {
  echo "$1"
  if [ -f "$props/watched" ]; then sleep 1; fi
}

# What it reports to have used is made up.
answer() {
  say "scripted agent, $SLUICE_STAGE: $1: $2"
  case $SLUICE_STAGE in develop) cents=40 ;; review | plan) cents=12 ;; *) cents=1 ;; esac
  cents=$((cents + ${#2} % cents))
  printf '{"verdict": "%s", "text": "%s", "lane": "small", "findings": [%s], "model": "scripted", "tokens": %d, "costUsd": %de-2}\n' \
    "$1" "$2" "${3:-}" $((cents * 730)) "$cents" >"$SLUICE_ANSWER"
  exit
}

first_time() {
  mkdir -p "$memory"
  mkdir "$memory/$SLUICE_TICKET-$SLUICE_STAGE" 2>/dev/null
}

told() {
  case $prompt in *"$1"*) return 0 ;; *) return 1 ;; esac
}

develop_discounts() {
  say "Reading src/cart.js"
  cp "$props"/after/* src/
  if told "A code can take off more than the goods cost"; then
    say "Capping the discount in src/discounts.js, and testing that"
    answer done "$(cat "$props/summary.md")

After the review, a discount is capped at the price of the goods, and a test covers that."
  fi
  say "Writing src/discounts.js and src/cart.test.js"
  sed 's/Math.min(amount, goods)/amount/' "$props/after/discounts.js" >src/discounts.js
  sed '14,$d' "$props/after/cart.test.js" >src/cart.test.js
  answer done "$(cat "$props/summary.md")"
}

review_discounts() {
  say "Reading the change to src/"
  if ! grep -q Math.min src/discounts.js; then
    answer fail "The codes work, but a small order can end up paying less than its shipping." '{
      "title": "A code can take off more than the goods cost", "file": "src/discounts.js", "line": 14, "blocking": true,
      "detail": "With `SPRING5` on goods of 3.00, the total is 2.90, though shipping alone is 4.90. Cap the amount at `goods`."}'
  fi
  answer pass "The discount is now capped, and a test covers it. One small point remains, which **needn't hold up the merge**." '{
    "title": "A code expires as its last day begins", "file": "src/discounts.js", "line": 10, "blocking": false,
    "detail": "`new Date(offer.until)` is midnight UTC, so `SPRING5` is refused on 31 May itself."}'
}

case $SLUICE_STAGE in
  prevalidate)
    if told "Add a farewell" && first_time; then answer defer "Better after the greeting."; fi
    answer proceed "The ticket is clear."
    ;;
  plan)
    if told "Show prices" && ! told "Use euros"; then answer needs_human "Which currency should prices be in?"; fi
    if told "Offer gift wrapping" && first_time; then
      answer needs_human "The ticket doesn't say what wrapping costs. I see two ways:

1. A flat 3.00 for each order.
2. 1.50 for each wrapped item.

Which should it be?"
    fi
    answer planned "Add one file."
    ;;
  develop)
    if told "Take discount codes"; then
      develop_discounts
    elif told "Upgrade the payment client" && first_time; then
      say "Installing the new client"
      echo "error: the payment sandbox refused the connection, so the upgrade can't be tested" >&2
      exit 1
    elif told "Document the greeting"; then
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
    if told "Take discount codes"; then review_discounts; fi
    if [ -f greet.sh ] && [ "$(sh greet.sh world)" != "Hello, world" ]; then
      answer fail "The greeting is wrong." \
        '{"title": "The name is ignored", "detail": "greet.sh world should print Hello, world.", "blocking": true}'
    fi
    answer pass "The change does what the ticket asks."
    ;;
  refute) answer confirmed "Running the code shows it." ;;
  lessons) answer done "Nothing to record." ;;
esac
