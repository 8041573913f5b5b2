#!/bin/sh
# The image's `hookwell` command. The embedded database would be lost with the container, so it is never used.
case "${DATABASE_URL:-}" in
  *[![:space:]]*) exec node dist/hookwell.js "$@" ;;
esac
echo 'hookwell: Set DATABASE_URL. A container keeps no data, so it cannot use the embedded database.' >&2
exit 1
