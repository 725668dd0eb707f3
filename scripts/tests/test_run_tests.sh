#!/usr/bin/env bash
# The runner must never let a failure pass.
source scripts/tests/harness.sh

readonly ONE_CASE='echo "[ RUN      ] a"; echo "[       OK ] a"'

test_cases_are_counted() {
    write_script two "$ONE_CASE; $ONE_CASE"
    write_script silent ''
    expect 0 '3 passed, 0 failed' "$ROOT/scripts/run-tests" ./two ./silent
}

test_a_bad_exit_after_good_cases_fails() {
    write_script leaks "$ONE_CASE; exit 23"
    expect 1 '1 passed, 1 failed' "$ROOT/scripts/run-tests" ./leaks
}

test_a_case_that_never_ends_fails() {
    write_script quits "$ONE_CASE; echo '[ RUN      ] b'"
    expect 1 '1 passed, 1 failed' "$ROOT/scripts/run-tests" ./quits
}

test_a_failed_scenario_fails() {
    write_script quadsweep 'echo expectation failed; exit 1'
    QUADSWEEP=./quadsweep expect 1 'expectation failed' "$ROOT/scripts/run-tests" a.json
}

run_cases
