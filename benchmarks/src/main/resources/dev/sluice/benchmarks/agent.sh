#!/bin/sh
# An instant agent. It starts no process unless it is given a URL or seconds to last, and the times of two empty files say when it began and ended.
mark=${0%/*}/marks/$SLUICE_TICKET-$SLUICE_STAGE
: >"$mark.began"
[ ! -f "${0%/*}/url" ] || curl -fsS --noproxy '' --proxytunnel "$(cat "${0%/*}/url")" || exit
spent=0
while [ -f "${0%/*}/seconds" ] && read -r seconds <"${0%/*}/seconds" && [ "$spent" -lt "$seconds" ]; do
  echo "$SLUICE_TICKET has worked for $spent seconds"
  sleep 2
  spent=$((spent + 2))
done
case $SLUICE_STAGE in
  prevalidate) verdict=proceed ;;
  plan) verdict=planned ;;
  review) verdict=pass ;;
  lessons) verdict=done ;;
  develop)
    echo "$SLUICE_TICKET" >"$SLUICE_TICKET.txt"
    verdict=done
    ;;
esac
printf '{"verdict": "%s", "lane": "small", "text": "Done."}\n' "$verdict" >"$SLUICE_ANSWER"
: >"$mark.ended"
