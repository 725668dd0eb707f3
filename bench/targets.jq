# The figures that we aim for, beside those measured. A target whose result is absent has no row.
include "results";

# Each takes one result, and gives {mean, p99}, or the one figure that has a target.
def over($unit): {mean: (.mean / $unit.mean), p99: (.p99 / $unit.p99)};
def ratio_of($row): baseline | over($row.ns);
def reference_over($name): row($name) as $row | row("Box2D on dense-500").ns | over($row.ns);
def second_row_over_first: .contenders[0].ns as $first | .contenders[1].ns | over($first);

# Rows for one workload. `measure` gives figures under the same keys as $goal.
def compare($workload; $what; measure; $bound; $goal):
    result_if_any($workload) | measure as $measured
    | [$goal | to_entries[] | {goal: .value, measured: $measured[.key]}] as $figures
    | def each(f): $figures | map(f) | join(" / ");
      def is_met: if $bound == "at least" then .measured >= .goal else .measured <= .goal end;
      # A narrow miss is rounded away from its goal, so that it does not look like a tie.
      def shown: if is_met or (.measured - .goal | fabs) >= 0.01 then .measured
                 elif .measured < .goal then .goal - 0.01 else .goal + 0.01 end;
      [$workload, $what, each(shown | if . < 100 then two_decimals else grouped end),
       "\($bound) \(each(.goal | tostring))", each(if is_met then "met" else "missed" end)];

def default_pipeline($workload; $mean; $p99):
    compare($workload; "ratio of the default pipeline"; ratio_of(row("default"));
            "at least"; {$mean, $p99});

def no_margin($workload; $mean; $p99):
    compare($workload; "ratio of the best built-in, `margin` 0"; ratio_of(fastest(without_margin));
            "at least"; {$mean, $p99});

def against_peers:
    default_pipeline("uniform-500"; 6; 6), default_pipeline("dense-500"; 4.5; 4.5),
    default_pipeline("uniform-10k"; 10; 8), default_pipeline("dense-10k"; 6; 6),
    default_pipeline("mixed-10k"; 7; 5), default_pipeline("static-10k"; 4; 3),
    default_pipeline("polygons-10k"; 4; 4), default_pipeline("bullets-10k"; 5; 5),
    default_pipeline("steered-500"; 3; 4), default_pipeline("steered-10k"; 5; 5),
    default_pipeline("jittery-500"; 1; 1), default_pipeline("jittery-10k"; 1; 1),
    no_margin("uniform-500"; 2.5; 2.5), no_margin("dense-500"; 4; 4),
    no_margin("uniform-10k"; 3; 3), no_margin("dense-10k"; 5; 5);

def game_mean($workload; $mean):
    compare($workload; "mean ratio to Box2D on `dense-500`"; reference_over("default");
            "at least"; {$mean});

def scene_mean($workload; $mean):
    compare($workload; "mean ratio of the default pipeline"; ratio_of(row("default"));
            "at least"; {$mean});

# A lower p99 must not come from a slower usual frame. So the means must reach those of commit
# 569679b, less 5% for noise.
def at_game_size:
    compare(game_sized; "p99 without waves, over the mean";
            row("default") | {p99: (p99_without_waves / .ns.mean)}; "at most"; {p99: 2}),
    game_mean("horde"; 1.85), game_mean("platformer"; 13.2), game_mean("pinball"; 17.3),
    scene_mean("polygons-500"; 1.7), scene_mean("bullets-500"; 1.44);

def other_costs:
    # 2.5 times the 0.355 of commit 569679b.
    compare("swept-dense"; "mean ratio of `swept` to Box2D on `dense-500`"; reference_over("swept");
            "at least"; {mean: 0.89}),
    compare("add-static"; "a frame that adds a static body, over one that does not";
            second_row_over_first; "at most"; {mean: 2, p99: 2}),
    # It would be 10 if the cost followed the sum of the vertices, and 100 if their product.
    compare("polygon-test"; "1,000 vertices each over 100 each";
            second_row_over_first; "at most"; {mean: 20, p99: 20}),
    compare("threads-100k"; "mean speed-up of two threads"; ratio_of(row("2 threads"));
            "at least"; {mean: 1.4}),
    compare("memory"; "bytes a body, of a million";
            .runs[] | select(.broadphase == "quadtree" and .bodies == 1000000);
            "at most"; {bytes_a_body: 392});

def library:
    default_pipeline("rays-30", "rays-1000"; 1; 1),
    compare("rollback-500"; "µs to save and restore"; row("save and restore").ns | over({mean: 1000, p99: 1000});
            "at most"; {mean: 50, p99: 50});

def target_heads: ["Workload", "Figure", "Measured", "Target", "Result"];
def target_rows: against_peers, at_game_size, other_costs, library;
