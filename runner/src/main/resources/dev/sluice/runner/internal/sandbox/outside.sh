#!/bin/sh
# Runs bubblewrap, and beside it the job's proxy. It starts in the job's box, and the supervisor ends what it leaves.
#
#   outside.sh JAVA PROXY_JAR ALLOWED_HOSTS GRADLE_CACHES BWRAP_ARGUMENT...
#
# PROXY_JAR is empty if the job shares this machine's network.

java=$1 jar=$2 allowed=$3 gradle=$4
shift 4
set -f

# A JVM is slow to start and many jobs use no network, so the first connection starts the proxy, by way of a pipe.
serve() {
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    while read -r _; do
        "$java" -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=5 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable \
            -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Xms8m -Xmx128m -XX:+ExitOnOutOfMemoryError \
            -jar "$jar" proxy.socket $allowed </dev/null
        rm -f proxy.socket proxy.socket~
    done
}

if [ -n "$jar" ]; then
    mkfifo run/wanted && command exec 4<>run/wanted || jar=
    (cd run && serve) <&4 >/dev/null &
    exec 4<&-
    # The operator's proxy may have a password, and bubblewrap's own environment can be read from inside.
    unset http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
fi

# Gradle asks for its cache's lock over loopback, which jobs don't share, so each takes a cache that no other is using.
number=1
while mkdir -p "$gradle/$number" && command exec 5<"$gradle/$number" && { flock -n 5; [ $? -eq 1 ]; }; do
    number=$((number + 1))
done
ln -s "$gradle/$number" gradle

bwrap "$@" 3>status 5<&-
status=$?

# Only inside.sh can write the status, so a job can't pass its own failure off as the sandbox's.
case $(tail -n 1 status) in
started) ;;
missing) ln -s missing ../ending ;;
*) [ "$status" -gt 128 ] || ln -s no_sandbox ../ending ;;
esac 2>/dev/null
exit "$status"
