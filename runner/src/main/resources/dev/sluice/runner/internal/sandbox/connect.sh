#!/bin/sh
# Joins one of a job's connections to its proxy, and asks for the proxy if it hasn't started yet.
[ -S /run/sluice/proxy.socket ] || echo 1<>/run/sluice/wanted
exec socat -t 3600 -b 65536 - UNIX-CONNECT:/run/sluice/proxy.socket,retry=3000,interval=0.02
