#!/usr/bin/env bash
# Each bug in the tunneling gallery appears as shipped, and the setting that its README lists mends it.
# shellcheck source=scripts/tests/harness.sh
source scripts/tests/harness.sh

readonly GALLERY=$ROOT/scenarios/tunneling

# The words in the last column of a scenario's row.
mending_settings() {
    grep -F "| [$1]($1.json) |" "$GALLERY/README.md" | cut -d '|' -f 5 | tr -d '`'
}

# outcomes_are LABEL SCENARIO [OPTION...]: every one of its expectations gets this label.
outcomes_are() {
    local label=$1 output
    shift
    output=$("$QUADSWEEP" run "$@" 2>&1) &&
        [[ $(grep -c "^  $label  *expect" <<<"$output") == "$(grep -c '"known_bug": true' "$1")" ]] &&
        return
    printf '%s\nwanted every expectation to be "%s", got:\n%s\n' "$*" "$label" "$output"
    return 1
}

test_each_bug_appears_as_shipped() {
    local file
    for file in "$GALLERY"/*.json; do
        grep -q '"known_bug": true' "$file"
        outcomes_are 'known bug' "$file"
    done
}

test_each_listed_setting_mends_its_bug() {
    local file settings
    for file in "$GALLERY"/*.json; do
        read -r -a settings <<<"$(mending_settings "$(basename "$file" .json)")"
        outcomes_are mended "$file" "${settings[@]/#/--set=}"
    done
}

run_cases
