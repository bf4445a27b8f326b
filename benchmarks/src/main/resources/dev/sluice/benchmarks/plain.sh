#!/bin/sh
# Takes tickets from nothing to a reviewed, pushed branch as Sluice does, but with no record, recovery or supervision.
#
#   plain.sh TICKETS SLOTS
set -eu
home=$PWD

if [ "$1" != --ticket ]; then
  git clone -q --bare repo.git clone.git
  git -C clone.git config maintenance.auto false
  git -C clone.git config user.name Script
  git -C clone.git config user.email script@localhost
  seq -f T-%g "$1" | xargs -n 1 -P "$2" sh "$0" --ticket
  exit
fi

ticket=$2 branch=agent/$2 job=$home/jobs/$2

# The base, and whatever a person pushed to the branch. Git fails if two fetches, or a fetch and a new worktree, overlap.
fetch() {
  flock "$home/clone.git" git fetch -q --no-tags --no-write-fetch-head --refmap= origin \
    "+refs/heads/main:refs/remotes/origin/main" "+refs/heads/$branch*:refs/remotes/origin/$branch*"
}

call_agent() {
  SLUICE_TICKET=$ticket SLUICE_STAGE=$1 SLUICE_ANSWER=$job/$1.json sh "$home/agent.sh" <"$job/prompt" >"$job/$1.log" 2>&1
  grep -q "\"$2\"" "$job/$1.json"
}

clean_up() {
  git reset -q --hard
  git clean -ffdq
}

mkdir -p "$job"
cd clone.git
fetch
flock "$home/clone.git" git worktree add -q --no-track -b "$branch" "$job/files" origin/main
cd "$job/files"
git show origin/main:AGENTS.md >"$job/prompt"
call_agent develop done
git add -A
git diff --cached --check
git commit -q -m "$ticket"
git log --format= --name-only origin/main..HEAD | { ! grep -q '^\.github/workflows/'; }

fetch
clean_up
git diff origin/main...HEAD >>"$job/prompt"
call_agent review pass
clean_up

fetch
git push -q origin "$branch"
git merge-tree --write-tree origin/main HEAD >/dev/null
