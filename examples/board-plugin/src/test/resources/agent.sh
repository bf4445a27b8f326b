#!/bin/sh
# Stands in for a model. Its work is a copy of its prompt, which shows what an agent is told.
if [ "$SLUICE_STAGE" = develop ]; then
  cat >prompt.txt
  echo '{"verdict": "done"}' >"$SLUICE_ANSWER"
else
  echo '{"verdict": "pass"}' >"$SLUICE_ANSWER"
fi
