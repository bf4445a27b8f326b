#!/bin/sh
# The first program in the sandbox. It opens the ways to the proxy, says on descriptor 3 how far it got, and becomes the job.
#
#   inside.sh PROXY_PORT FORWARDED COMMAND...
#
# PROXY_PORT is empty if the job shares this machine's network. FORWARDED lists the ADDRESS:PORT of each server on this
# machine's loopback that the job may reach.

proxy=$1 forwarded=$2
shift 2
set -f

# In a subshell and a session of its own, the relay is neither the job's child nor in its process group.
relay() (
    port=${1##*:} family=4
    case $1 in \[*) family=6 ;; esac
    setsid socat -t 3600 "TCP$family-LISTEN:$port,bind=${1%:*},fork,reuseaddr,backlog=1024" "$2" </dev/null >/dev/null 2>&1 3>&- &
    until grep -qs ":$(printf %04X "$port") 0*:0000 0A" /proc/net/tcp /proc/net/tcp6; do
        kill -0 $! 2>/dev/null || { echo "socat can't listen on $1" >&2; exit 1; }
        sleep 0.005
    done
)

if [ -n "$proxy" ]; then
    relay "127.0.0.1:$proxy" 'EXEC:/bin/sh /run/sluice/connect.sh,nofork' || exit
    for server in $forwarded; do
        host=${server%:*}
        case $host in \[*) host=localhost ;; esac
        relay "$server" "PROXY:127.0.0.1:$host:${server##*:},proxyport=$proxy" || exit
    done
fi

echo started >&3
# The trap fires only if the program is never reached.
trap 'echo missing >&3' EXIT
[ -z "$BASH_VERSION" ] || shopt -s execfail
{ exec "$@"; } 3>&-
