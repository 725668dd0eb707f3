#!/usr/bin/env bash
# Plugins, compare and merge, as a user runs them.
# shellcheck source=scripts/tests/harness.sh
source scripts/tests/harness.sh

readonly CROWD=("$ROOT/scenarios/bench/dense-500.json" --set frames=8)
readonly PLUGIN=(--set pipeline.broadphase=faulty.so)

build_plugin() {
    cc -O2 -shared -fPIC -I"$ROOT/sim/include" "$ROOT/sim/tests/plugins/faulty.c" -o faulty.so
}

compare() {
    "$QUADSWEEP" compare --repeat 2 "$@"
}

test_a_plugin_is_loaded_only_from_the_command_line() {
    build_plugin
    echo '{"pipeline": {"broadphase": "./faulty.so"}}' >named.json
    expect 2 'pass --set pipeline.broadphase=./faulty.so' "$QUADSWEEP" run named.json --set frames=1
    expect 2 'cannot name a plugin' compare named.json
    expect 0 '"broadphase": "faulty.so"' "$QUADSWEEP" run named.json "${PLUGIN[@]}" -o -
    expect 2 'plugin ./no.so: cannot open' "$QUADSWEEP" run named.json --set pipeline.broadphase=./no.so
    expect 2 'no setting size' "$QUADSWEEP" run named.json "${PLUGIN[@]}" --set pipeline.plugin.size=1
    expect 2 'plugin faulty.so: ' compare "${CROWD[@]}" --vary pipeline.broadphase=faulty.so \
        --set pipeline.plugin.stray=9999
}

test_one_pair_lost_in_ten_thousand_is_named() {
    build_plugin
    expect 0 faulty.so compare "${CROWD[@]}" --vary pipeline.broadphase=grid,faulty.so
    expect 1 'lost the pair' compare "${CROWD[@]}" "${PLUGIN[@]}" --vary pipeline.plugin.drop=0,10000
}

test_a_trace_is_replayed() {
    build_plugin
    printf '%s\n' '{"frame": 7, "bodies": [{"name": "a", "circle": 1}, {"name": "b", "circle": 1, "position": [50, 0]}]}' \
        '{"frame": 8}' '{"frame": 9, "bodies": [{"name": "b", "position": [1, 0]}]}' >game.jsonl
    expect 1 'lost the pair a and b in frame 9, where they touch' \
        compare game.jsonl "${PLUGIN[@]}" --set pipeline.plugin.drop=1
    expect 2 'only keys under "pipeline"' compare game.jsonl --vary seed=1,2
}

test_combinations_that_do_not_apply_are_left_out() {
    expect 0 '3 variants' compare "${CROWD[@]}" --vary pipeline.broadphase=quadtree,grid \
        --vary pipeline.grid.cell=16,32 --csv out.csv --markdown out.md
    [[ $(wc -l <out.csv) == 4 && $(grep -c '^| ' out.md) == 4 ]]
    expect 0 skipped compare "${CROWD[@]}" --vary pipeline.motion=substep,swept \
        --vary pipeline.narrowphase=solid,outline
    expect 0 'change the simulation' compare "${CROWD[@]}" --vary 'bounds=[0,0,500,500],[0,0,600,600]'
    expect 2 'did you mean "grid"' compare "${CROWD[@]}" --vary pipeline.broadphase=sap,gird
    expect 2 'limit of 10000' compare "${CROWD[@]}" --vary "seed=$(seq -s, 101)" --vary "frames=$(seq -s, 100)"
}

test_the_snippet_keeps_the_scenarios_pipeline() {
    local vary=(--vary 'pipeline.broadphase=grid')
    echo '{"frames": 2, "pipeline": {"motion": "swept"}, "bodies": [{"circle": 1}]}' >swept.json
    echo '{"frames": 2, "bodies": [{"circle": 1}]}' >plain.json
    expect 0 '"pipeline": {"motion": "swept", "broadphase": "grid"}' compare swept.json "${vary[@]}"
    compare swept.json "${vary[@]}" --shard 1/1 -o part.json >/dev/null
    expect 0 '"pipeline": {"motion": "swept", "broadphase": "grid"}' "$QUADSWEEP" merge part.json
    [[ $(compare swept.json plain.json "${vary[@]}") != *'"pipeline"'* ]]
}

# A body of the crowd is in dozens of the smallest cells, and cells of 5000 test every pair.
test_a_textbook_broadphase_gets_its_own_recommendation() {
    expect 0 'a quadtree with capacity 25 and max_depth 5; a grid with cell 16' \
        compare "${CROWD[@]}" --vary pipeline.broadphase=classic-grid,classic-quadtree,quadtree \
        --vary pipeline.classic-grid.cell=0.25,16,5000 --vary pipeline.classic-quadtree.max_depth=0,5 \
        --repeat 5 -o out.json
    grep -q '"p99": [0-9.e+]*, "broadphase": [0-9]' out.json
}

test_textbook_values_within_a_tenth_of_the_best_tie() {
    compare "${CROWD[@]}" --vary pipeline.broadphase=classic-grid --shard 1/1 -o part.json \
        --vary pipeline.classic-grid.cell=8,16,32,64 >/dev/null
    local known ns='"ns": {"mean": 999, "median": 999, "p99": 999, "repeats": [999, 999], "broadphase":'
    for known in 8:700 16:540 32:500 64:560; do
        sed -i "/\"label\": [^,]*=${known%:*}\"/s/\"ns\": {[^}]*/$ns ${known#*:}/" part.json
    done
    expect 0 'a grid with cell 32 (16 to 32 tie)' "$QUADSWEEP" merge part.json
}

give_times() {
    sed -i "/\"label\": \"$1\"/s/\"ns\": {[^}]*/\"ns\": {\"mean\": $2, \"median\": $2, \"p99\": $3, \"repeats\": [$2, $2], \"broadphase\": 9/" part.json
}

test_a_plainer_tie_and_a_far_lower_p99_are_pointed_out() {
    compare "${CROWD[@]}" --set pipeline.broadphase=bvh --shard 1/1 -o part.json >/dev/null
    give_times 'bvh[^\"]*' 200 400
    give_times 'bvh bvh.leaf_size=32' 100 400
    expect 0 'Recommended: bvh bvh.leaf_size=32' "$QUADSWEEP" merge part.json
    [[ $("$QUADSWEEP" merge part.json | grep -c 'gain nothing\|worst') == 0 ]]
    give_times bvh 102 400
    give_times 'bvh bvh.leaf_size=16' 200 250
    expect 0 'may gain nothing: bvh ties without it' "$QUADSWEEP" merge part.json
    expect 0 'worst frames: bvh bvh.leaf_size=16, with a p99 of 250 ns against 400 ns' "$QUADSWEEP" merge part.json
}

test_a_tie_with_the_default_broadphase_is_pointed_out() {
    compare "${CROWD[@]}" --vary pipeline.broadphase=quadtree,grid --shard 1/1 -o part.json >/dev/null
    give_times grid 100 400
    give_times quadtree 102 400
    expect 0 "may gain nothing: the default quadtree ties" "$QUADSWEEP" merge part.json
    give_times quadtree 200 400
    [[ $("$QUADSWEEP" merge part.json | grep -c 'gain nothing') == 0 ]]
}

# Each is long enough to take turns. A repeat that lost a frame would find other contacts, and be wrong.
test_variants_of_unequal_length_take_turns_to_their_ends() {
    compare "$ROOT/scenarios/bench/dense-500.json" --vary frames=401,467 -o turns.json >/dev/null
    [[ $(grep -cE '"verdict": "(best|tie|slower)"' turns.json) == 2 ]]
}

test_a_search_tries_the_default_that_a_scenario_replaces() {
    echo '{"frames": 2, "pipeline": {"bvh": {"leaf_size": 3}}, "bodies": [{"circle": 1}]}' >own.json
    expect 0 'bvh bvh.leaf_size=64 ' compare own.json --set pipeline.broadphase=bvh
    expect 2 'the command line sets this key' compare own.json --set pipeline.bvh.leaf_size=-1
}

test_a_merged_hunt_equals_the_whole() {
    local hunt=("$QUADSWEEP" hunt "$ROOT/scenarios/cases/thin-wall-substep.json" --trials 100)
    expect 1 tunnel "${hunt[@]}" -o whole.json
    for i in 1 2 3; do expect 1 "shard $i of 3" "${hunt[@]}" --shard "$i/3" -o "$i.json"; done
    expect 1 tunnel "$QUADSWEEP" merge 3.json 1.json 2.json -o merged.json
    cmp whole.json merged.json
    expect 1 'missing shard 2/3' "$QUADSWEEP" merge 3.json 1.json
    expect 2 duplicates "$QUADSWEEP" merge 1.json 1.json
    expect 1 'shard 2' "${hunt[@]}" --seed 2 --shard 2/3 -o 2.json
    expect 2 'different campaigns' "$QUADSWEEP" merge 1.json 2.json
}

# Ratios of 2, 4 and 8 have a geometric mean of 4, and the interval 4 * 2^(+-4.303 / sqrt 3).
test_merged_times_are_ranked_within_one_machine() {
    for i in 1 2; do
        compare "${CROWD[@]}" --vary pipeline.broadphase=grid,sap --shard "$i/2" -o "$i.json" >/dev/null
    done
    sed -i -E '/"label": "grid"/s/"repeats": \[[^]]*\]/"repeats": [10, 20, 10]/
        /"label": "sap"/s/"repeats": \[[^]]*\]/"repeats": [20, 80, 80]/' 1.json 2.json
    expect 0 'tie       4.00   0.71-22.38' "$QUADSWEEP" merge 2.json 1.json
    sed -i 's/"cpu": "/&another /' 2.json
    expect 0 'Machine 2: another' "$QUADSWEEP" merge 2.json 1.json
}

run_cases
