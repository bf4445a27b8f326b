#!/bin/sh
# Runs one command to its end, whether or not the runner lives. It must be started as the leader of a new session.
#
#   supervisor.sh run TOKEN FOLDER SECONDS LAST_WORDS GRACE AFTER COMMAND...
#   supervisor.sh stop TOKEN FOLDER
#
# In FOLDER, `claim` and `ending` are symbolic links: making one is atomic, holds a value, and fails for all but the first.

mode=$1 token=$2 folder=$3

# Prints the job's live processes: those with its token in their environment, those in its process group, those named in
# $1, and all their descendants. The group's number may have been reused unless the supervisor is still there.
members() {
    ps axeww -o pid= -o ppid= -o pgid= -o stat= -o command= |
        LC_ALL=C awk -v token="$token" -v supervisor="$supervisor" -v group="$group" -v known=" $1 " '
            $4 ~ /^Z/ { next }
            { parent[$1] = $2; leader[$1] = $3 }
            $1 == supervisor && index($0, token) { supervised = 1 }
            index($0, "SLUICE_JOB=" token) || index(known, " " $1 " ") { member[$1] = 1 }
            END {
                do {
                    grew = 0
                    for (pid in parent) {
                        if (pid in member) continue
                        if ((parent[pid] in member) || (leader[pid] in member) || (supervised && leader[pid] == group)) {
                            member[pid] = 1
                            grew = 1
                        }
                    }
                } while (grew)
                for (pid in member) printf "%s ", pid
            }'
}

# Asks once, waits about three seconds, then insists.
end_tree() {
    group=
    [ -s "$folder/group" ] && read -r group <"$folder/group"
    left=$(members '') round=0
    [ -n "$left" ] && kill -s TERM $left 2>/dev/null
    while [ -n "$left" ] && [ "$round" -lt 60 ]; do
        sleep 0.1
        left=$(members "$left") round=$((round + 1))
        [ -n "$left" ] && [ "$round" -ge 20 ] && kill -s KILL $left 2>/dev/null
    done
    # Where ps is missing or has other options, the group is all that can be found.
    if [ "$mode" = run ] && [ -n "$group" ] && kill -0 "$supervisor"; then
        kill -s KILL -- "-$group"
    fi 2>/dev/null
}

ending() {
    ln -s "$1" "$folder/ending" 2>/dev/null
}

# Whether the command has printed its last words and then nothing for the whole grace period.
lingers() {
    [ -n "$last_words" ] && [ -f "$folder/stdout" ] || return 1
    size=$(wc -c <"$folder/stdout")
    if [ "$size" = "$last_size" ]; then quiet=$((quiet + 1)); else quiet=0 last_size=$size; fi
    [ "$quiet" -eq "$grace" ] && tail -c 4000000 "$folder/stdout" | tail -n 5 | LC_ALL=C grep -Eq -e "$last_words"
}

# It counts its own sleeps, so that setting the clock moves no deadline.
watchdog() {
    elapsed=0 quiet=0 last_size=
    while sleep 1; [ -d "$folder" ] && [ ! -h "$folder/ending" ]; do
        elapsed=$((elapsed + 1))
        if lingers; then
            ending lingered
            break
        elif [ "$elapsed" -ge "$seconds" ]; then
            ending deadline
            break
        fi
    done
    end_tree
}

if [ "$mode" = stop ]; then
    claim=$(readlink "$folder/claim")
    supervisor=${claim%% *}
    ending stopped
    end_tree
    exit 0
fi

supervisor=$$ seconds=$4 last_words=$5 grace=$6 after=$7
shift 7
ln -s "$$ $token" "$folder/claim" || exit 1

watchdog &
# In the foreground, since a background command would inherit an ignored SIGINT.
"$@"
status=$?
ending exited

trap '' TERM
kill -s TERM -- "-$$"
trap - TERM
wait
end_tree

echo "$(readlink "$folder/ending") $status" >"$folder/result.part" && mv "$folder/result.part" "$folder/result"

if [ -n "$after" ]; then
    eval "exec $after" &
fi
