#!/bin/sh
# Hosts a night of Loba on Linux. Loba.command runs it on macOS.
here=$(dirname "$0")

# A file manager gives it no terminal, and the first install would show nothing.
if [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ -z "$LOBA_IN_TERMINAL" ]; then
    export LOBA_IN_TERMINAL=1
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "konsole -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$0" "$@"
    done
fi

wait_to_be_read() {
    [ -t 0 ] && printf 'Press Enter to close this window. ' && read -r _
    exit 1
}

# On macOS, `python3` alone is an old one, or asks for the developer tools.
for python in python3.15 python3.14 python3.13 python3.12 python3.11 python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" "$here/../run.py" host "$@" || wait_to_be_read
        exit
    fi
done
echo "Loba needs Python 3.11 or newer: get it at https://www.python.org/downloads/ and then open this again."
wait_to_be_read
