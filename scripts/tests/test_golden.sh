#!/usr/bin/env bash
# This build gives the hashes that every other does.
source scripts/tests/harness.sh

test_the_scenarios_have_their_golden_hashes_in_every_pipeline() {
    "$ROOT/scripts/golden" check "$QUADSWEEP"
}

run_cases
