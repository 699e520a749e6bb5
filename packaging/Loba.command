#!/bin/sh
# Hosts a night of Loba on macOS.
exec sh "$(dirname "$0")/Loba.sh" "$@"
