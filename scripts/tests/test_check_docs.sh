#!/usr/bin/env bash
# scripts/check-docs notices a broken command or link.
# shellcheck source=scripts/tests/harness.sh
source scripts/tests/harness.sh

readonly FENCE='```'
readonly FAILING="echo '{\"bodies\": [{\"name\": \"a\", \"circle\": 1}],
    \"expect\": [{\"body\": \"a\", \"position\": [1, 0]}]}' >s.json"

# page_gives STATUS TEXT LINE...
page_gives() {
    printf '%s\n' "${@:3}" >page.md
    expect "$1" "$2" "$ROOT/scripts/check-docs" "$QUADSWEEP" page.md
}

test_blocks_share_a_folder_and_a_finding_is_no_fault() {
    page_gives 0 '2 blocks run' "${FENCE}sh" "$FAILING" "$FENCE" \
        "${FENCE}sh" 'quadsweep run s.json  # exits 1' "$FENCE"
}

test_an_error_or_a_false_claim_is_a_fault() {
    page_gives 1 'page.md:2:' '' "${FENCE}sh" 'quadsweep run absent.json' true "$FENCE"
    page_gives 1 'page.md:1:' "${FENCE}sh" "$FAILING" 'quadsweep run s.json  # exits 0' "$FENCE"
}

test_only_a_reason_excuses_a_block() {
    page_gives 0 '0 blocks run' '<!-- not run: it is slow -->' "${FENCE}sh" false "$FENCE"
    page_gives 1 '1 blocks run' '<!-- not run -->' "${FENCE}sh" false "$FENCE"
}

test_links_need_their_file_and_heading() {
    page_gives 0 '2 links' "## The gate's JSON" '[a](#the-gates-json) [b](page.md#the-gates-json)'
    page_gives 1 'no such file' '[a](absent.md)'
    page_gives 1 'no such heading' "$FENCE" '# Comment' "$FENCE" '[a](#comment)'
}

run_cases
