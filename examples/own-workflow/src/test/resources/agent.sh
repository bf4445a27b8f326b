#!/bin/sh
# Stands in for a model. Each call of the writer adds a line, so that a repeated call would show.
answer() { echo "{\"verdict\": \"$1\"}" >"$SLUICE_ANSWER"; }
prompt=$(cat)
case $SLUICE_TASK in
triage)
  case $prompt in *checkout*) answer defer ;; *) answer proceed ;; esac ;;
write)
  mkdir -p docs
  case $prompt in *"Mention the fee"*) echo "There is a fee." ;; *) echo "Returns take a week." ;; esac >>docs/returns.md
  case $prompt in *slowly*) touch writing; until [ -e go-on ]; do sleep 0.05; done; rm writing go-on ;; esac
  answer done ;;
*)
  answer pass ;;
esac
