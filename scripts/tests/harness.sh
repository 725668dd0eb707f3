#!/usr/bin/env bash
# Sourced by the shell tests. Each case is a function, run in an empty folder of its own, and
# reported as cmocka would report it.
set -uo pipefail

readonly ROOT=$PWD
export ROOT

# expect STATUS TEXT COMMAND...: the command exits with STATUS, and prints TEXT among its output.
expect() {
    local wanted=$1 text=$2 output status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    [[ $status == "$wanted" && $output == *"$text"* ]] && return
    printf '%s\nwanted exit %s and "%s", got exit %s and:\n%s\n' \
        "$*" "$wanted" "$text" "$status" "$output"
    return 1
}

# write_script PATH BODY
write_script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

run_cases() {
    local name folder status failed=0
    for name in $(compgen -A function test_); do
        echo "[ RUN      ] $name"
        folder=$(mktemp -d)
        # Not in an `if`, where bash would ignore -e.
        (
            set -e
            cd "$folder"
            "$name"
        )
        status=$?
        rm -rf "$folder"
        if ((status == 0)); then
            echo "[       OK ] $name"
        else
            echo "[  FAILED  ] $name"
            failed=1
        fi
    done
    return $failed
}
