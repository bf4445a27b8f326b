#!/bin/sh
# Runs one command to its end, whether or not the runner lives. It must be started as the leader of a new session.
#
#   supervisor.sh run TOKEN FOLDER SECONDS STALL_SECONDS BUSY_WORDS LAST_WORDS GRACE KEPT_LINES AFTER COMMAND...
#   supervisor.sh stop TOKEN FOLDER
#
# In FOLDER, `claim`, `ending`, `asked` and `was-full` are symbolic links: making one is atomic, holds a value, needs no
# free block, and fails for all but the first.

mode=$1 token=$2 folder=$3

# Prints the job's live processes: those with its token in their environment, those in its process group, those named in
# $1, and all their descendants. The group's number may have been reused unless the supervisor is still there.
# Parents come first: a shell that outlived its child by a moment would go on to its next command.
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
                for (pid in member) {
                    if (parent[pid] in member) children[parent[pid]] = children[parent[pid]] pid " "
                    else generation = generation pid " "
                }
                while (count = split(generation, pids)) {
                    printf "%s", generation
                    generation = ""
                    for (i = 1; i <= count; i++) generation = generation children[pids[i]]
                }
            }'
}

# Only the first caller sends the request, since a second one would cut a command's tidying up short.
ask_to_end() (
    trap '' TERM
    if ln -s asked "$folder/asked" || [ ! -h "$folder/asked" ]; then kill -s TERM "$@"; fi
) 2>/dev/null

# Asks once, waits about three seconds, then insists.
end_tree() {
    group=
    [ -s "$folder/group" ] && read -r group <"$folder/group"
    left=$(members '') round=0
    [ -n "$left" ] && ask_to_end $left
    while [ -n "$left" ] && [ "$round" -lt 60 ]; do
        # Every sandbox leaves its relay, which ends at once.
        if [ "$round" = 0 ]; then sleep 0.01; else sleep 0.1; fi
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

# Whether one of the last $2 lines of the stream $1 matches $3.
printed_last() {
    tail -c 4000000 "$folder/$1" | tail -n "$2" | LC_ALL=C grep -Eq -e "$3"
}

# Whether the command has printed its last words and then nothing for the whole grace period.
lingers() {
    [ -n "$last_words" ] || return 1
    size=$(wc -c <"$folder/stdout")
    if [ "$size" = "$last_size" ]; then quiet=$((quiet + 1)); else quiet=0 last_size=$size; fi
    [ "$quiet" -eq "$grace" ] && printed_last stdout 5 "$last_words"
}

# Whether the command has printed nothing for the whole stall timeout. A full disk keeps output from showing.
stalls() {
    [ "$stall" -gt 0 ] || return 1
    sizes=$(wc -c "$folder/stdout" "$folder/stderr")
    if [ "$sizes" = "$last_sizes" ]; then silent=$((silent + 1)); else silent=0 last_sizes=$sizes; fi
    [ "$silent" -ge "$stall" ] || return 1
    silent=0
    [ -n "$busy_words" ] && printed_last stdout 1 "$busy_words" && return 1
    has_room
} 2>/dev/null

# Takes a block and gives it back. A folder that is being deleted gets no new file.
has_room() {
    [ ! -f "$folder/room" ] || { echo >>"$folder/room" && true >"$folder/room"; }
} 2>/dev/null

note_if_full() {
    has_room || ln -s full "$folder/was-full"
} 2>/dev/null

# The disk may have room again by the time that the command fails, and the command may have filled another one.
met_full_disk() {
    words='[Nn]o space left on device|[Dd]isk quota exceeded'
    [ -h "$folder/was-full" ] || printed_last stderr 20 "$words" || printed_last stdout 20 "$words"
} 2>/dev/null

# Repeats a write until the disk takes it.
persist() {
    until "$@" 2>/dev/null; do
        [ -d "$folder" ] || exit 1
        sleep 1
    done
}

# The result's block is taken now, so that on most file systems a disk that fills meanwhile can't refuse it.
prepare() {
    echo >"$folder/result.part" && true >"$folder/room" || return
    for stream in stdout stderr; do
        true >>"$folder/$stream" || return
        [ -p "$folder/$stream.pipe" ] || mkfifo -m 600 "$folder/$stream.pipe" || return
    done
}

write_result() {
    echo "$cause $status" 1<>"$folder/result.part" && mv "$folder/result.part" "$folder/result"
}

# Sends a signal to the supervisor's helpers, which are the rest of its process group.
signal_helpers() {
    kill -s "$1" -- "-$$"
}

# It counts its own sleeps, so that setting the clock moves no deadline.
watchdog() {
    elapsed=0 quiet=0 last_size= silent=0 last_sizes=
    while sleep 1; [ -d "$folder" ] && [ ! -h "$folder/ending" ]; do
        elapsed=$((elapsed + 1))
        note_if_full
        if lingers; then
            ending lingered
            break
        elif stalls; then
            ending stalled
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

supervisor=$$ seconds=$4 stall=$5 busy_words=$6 last_words=$7 grace=$8 kept_lines=$9 after=${10}
shift 10
ln -s "$$ $token" "$folder/claim" || exit 1

persist prepare
/bin/sh "$folder/recorder.sh" "$folder/stdout" "$kept_lines" &
recorders=$!
/bin/sh "$folder/recorder.sh" "$folder/stderr" '' &
recorders="$recorders $!"
watchdog &
watchdog=$!
# In the foreground, since a background command would inherit an ignored SIGINT.
(exec "$@" >"$folder/stdout.pipe" 2>"$folder/stderr.pipe")
status=$?
note_if_full
ending exited

trap '' TERM ALRM
signal_helpers TERM
wait "$watchdog" 2>/dev/null
end_tree

rm -f "$folder/stdout.pipe" "$folder/stderr.pipe" "$folder/room"
# The alarm frees a recorder whose pipe is held open by a process that escaped end_tree.
(while (trap - TERM; exec sleep 2) && kill -0 "$$"; do signal_helpers ALRM; done) 2>/dev/null &
alarm=$!
wait $recorders
{ kill -s KILL "$alarm"; signal_helpers TERM; wait "$alarm"; } 2>/dev/null
# An ending that couldn't be noted is taken for the command's own.
cause=$(readlink "$folder/ending" || echo exited)
[ "$cause" = exited ] && [ "$status" -ne 0 ] && met_full_disk && cause=disk_full
persist write_result
trap - TERM ALRM

if [ -n "$after" ]; then
    export SLUICE_AFTER_JOB=1
    eval "exec $after" &
fi
