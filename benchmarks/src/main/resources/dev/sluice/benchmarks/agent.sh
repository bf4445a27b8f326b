#!/bin/sh
# An instant agent. It starts no process, and the times of two empty files say when it began and ended.
mark=${0%/*}/marks/$SLUICE_TICKET-$SLUICE_STAGE
: >"$mark.began"
verdict=pass
if [ "$SLUICE_STAGE" = develop ]; then
  echo "$SLUICE_TICKET" >"$SLUICE_TICKET.txt"
  verdict=done
fi
printf '{"verdict": "%s", "text": "Done."}\n' "$verdict" >"$SLUICE_ANSWER"
: >"$mark.ended"
