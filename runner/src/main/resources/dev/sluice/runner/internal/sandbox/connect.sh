#!/bin/sh
# Joins one of a job's connections to its proxy, and asks for the proxy if it hasn't started yet.
[ -S /run/sluice/proxy.socket ] || echo 1<>/run/sluice/wanted
# socat doesn't know that its input is a socket, so without shut-down the job would never see the far end close.
exec socat -t 3600 -b 65536 FD:0,shut-down UNIX-CONNECT:/run/sluice/proxy.socket,retry=3000,interval=0.02
