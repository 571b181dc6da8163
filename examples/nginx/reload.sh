#!/bin/sh
# A --reload command for `serin agent`: reload.sh [PID_FILE [SECONDS]]
#
# `nginx -s reload` succeeds once it has sent its signal, even if nginx then refuses the file, as it
# does when a port is taken. nginx starts new workers only for a file that it accepts, so this waits
# for one. It needs pgrep.
set -eu
pid_file=${1:-/run/nginx.pid}
seconds=${2:-10}

# An nginx that is not running reads the file when it starts.
[ -s "$pid_file" ] || exit 0
master=$(cat "$pid_file")
case $(ps -o args= -p "$master") in
  "nginx: master"*) ;;
  *) exit 0 ;;
esac

workers=$(pgrep -P "$master")
kill -HUP "$master"
for _ in $(seq $((seconds * 10))); do
  pgrep -P "$master" | grep -qvxF "$workers" && exit 0
  sleep 0.1
done
echo "nginx did not take the file in $seconds s; its error log says why" >&2
exit 1
