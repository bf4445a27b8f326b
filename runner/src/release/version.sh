#!/bin/sh
# version.sh ROOT VERSION: prints the line for `sluice --version`.
set -eu
cd "$1"

# Naming the folder keeps git from answering for a repository that merely surrounds an unpacked source tree.
own_git() {
  git --no-optional-locks --git-dir=.git --work-tree=. "$@"
}

if commit=$(own_git rev-parse --short=12 --verify --quiet HEAD 2>/dev/null); then
  changes=$(own_git status --porcelain --untracked-files=normal)
  echo "sluice $2 (commit $commit${changes:+, with uncommitted changes})"
else
  echo "sluice $2 (commit unknown)"
fi
