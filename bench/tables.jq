# Fills each part of $page that lies between <!-- NAME --> and <!-- end -->.
include "results";
include "targets";

def circles: "uniform-500", "dense-500", "uniform-10k", "dense-10k", "mixed-10k", "static-10k",
    "uniform-100k";
def scenes: "polygons-500", "bullets-500", "polygons-10k", "bullets-10k", "churn-10k",
    "steered-500", "steered-10k", "jittery-500", "jittery-10k";

def table($heads; rows):
    [$heads, ["---"] + ($heads[1:] | map("--:")), rows] | map("| \(join(" | ")) |") | join("\n");

# Each figure is that of the mean frame, and then that of the p99 frame.
def both(f): "\("mean" | f) / \("p99" | f)";
def microseconds: .ns as $ns | both($ns[.] / 1000 | figure);
def cost($row; $unit): both($row.ns[.] / $unit.ns[.] | ratio);
def speedup($row): cost({ns: baseline}; $row);
def second_over_first: cost(.contenders[1]; .contenders[0]);

def ratios:
    def broadphase: .name | sub("default|pipeline.margin=0"; "quadtree") | rtrimstr(", margin 0");
    def best_of(names): fastest(names) as $best | speedup($best), ($best | broadphase);
    table(["Workload", "Default pipeline", "Best built-in", "Which", "Best built-in, `margin` 0", "Which"];
          result_if_any(circles, scenes)
          | [.name, speedup(row("default")), best_of(built_ins[]), best_of(without_margin)]);

def frame_times:
    table(["Workload", "Contacts", "quadtree"] + built_ins[1:] + ["Box2D", "Chipmunk"];
          result_if_any(circles, scenes)
          | [.name, (row("default").mean_contacts | grouped),
             ((built_ins[], "Box2D b2DynamicTree", "Chipmunk cpSpaceHash") as $name
              | (row($name) | microseconds) // "")]);

def games:
    table(["Workload", "Mean, µs", "p99, µs", "Frames with a wave", "p99 without them, µs", "That over the mean"];
          result_if_any(game_sized)
          | .name as $name | row("default")
          | [$name, (.ns.mean, .ns.p99 | . / 1000 | figure), "\(.wave_frames // 0) of \(.frames | grouped)",
             (p99_without_waves | . / 1000 | figure), (p99_without_waves / .ns.mean | ratio)]);

def physics:
    table(["Workload", "Ours, µs", "Box2D, µs", "Chipmunk, µs", "Ratio"];
          result("chasers-500", "chasers-10k")
          | [.name, (row("default", "Box2D b2World", "Chipmunk cpSpace") | microseconds),
             speedup(row("default"))]);

def distance_to_floor:
    table(["Workload", "Floor, µs", "Ours over the floor", "The faster outside engine over the floor"];
          result(circles)
          | [.name, (row("floor") | microseconds), cost(row("default"); row("floor")),
             speedup(row("floor"))]);

def sizes:
    table(["Bodies", "quadtree, ns a body", "bytes a body", "grid, ns a body", "bytes a body"];
          scaling | group_by(.bodies)[]
          | [(.[0].bodies | grouped),
             (.[] | . as $run | both($run[.] | figure), (.bytes | grouped))]);

def cliffs:
    def costs($broadphase):
        [result("cliffs-\($broadphase)", "long-bullets-\($broadphase)").contenders
         | .[0] as $plain | .[1:][] | [.name, cost(.; $plain)]];
    table(["Scene", "quadtree", "grid"];
          [costs("quadtree"), costs("grid")] | transpose[] | .[0] + .[1][1:]);

def threads:
    table(["Bodies", "1 thread, µs", "2 threads, µs", "Speed-up"];
          result("threads-500", "threads-100k")
          | [(.name | ltrimstr("threads-")), (.contenders[] | microseconds),
             speedup(row("2 threads"))]);

def rays:
    table(["Rays a frame", "Ours, µs", "Box2D, µs", "Ratio"];
          result_if_any("rays-30", "rays-1000")
          | [(.name | ltrimstr("rays-")), (.contenders[] | microseconds), speedup(row("default"))]);

def rollback:
    table(["Workload", "A step, µs", "Save and restore, µs", "The step after, µs"];
          result_if_any("rollback-500", "rollback-polygons", "rollback-horde")
          | [.name, (.contenders[] | microseconds)]);

def whole_run($name): first(result("whole-runs").results[] | select(.command == $name));

def costs:
    table(["What", "Cost"];
          ["`swept` over `substep`, a frame of bullet hell", (result("swept") | second_over_first)],
          (result_if_any("swept-dense")
           | ["the same, of `dense-500`", second_over_first],
             ["`swept`, a frame of `dense-500`, µs", (row("swept") | microseconds)]),
          ["`block` over `swept` with `slide`, a frame of `scenarios/horde.json`",
           (result("block-horde") | second_over_first)],
          ["the same, of `chasers-500`", (result("block-chasers") | second_over_first)],
          ["`audit` over `run`, whole runs of bullet hell",
           (whole_run("audit bullet-hell").median / whole_run("run bullet-hell").median
            | figure + "x")],
          ["`scenarios/horde.json` over `dense-500`, a frame",
           (result("horde") | cost(row("default"); row("dense-500")))],
          (result_if_any("add-static")
           | ["a frame among 50,000 static bodies, µs", (row("adding none") | microseconds)],
             ["the same when it adds one more, µs", (row("adding one") | microseconds)]),
          (result_if_any("terrain").contenders[]
           | ["a frame of `terrain` with a chain of \(.name), µs", microseconds]),
          (result_if_any("polygon-test").contenders[]
           | ["one test of two near polygons of \(.name | split(" ")[0] | tonumber | grouped) vertices each, µs",
              microseconds]));

def harness:
    table(["Scenario", "Whole run, ms", "Steps, ms", "The rest over the steps"];
          result("whole-runs").results[] | select(.steps)
          | [.command, (.median, .steps | . * 1000 | figure),
             ((.median - .steps) / .steps | figure + "x")]);

def audit_costs:
    table(["Audit", "Size", "ms", "At ten times the size, ms"];
          result("audit-costs").results[]
          | [.name, (.size | grouped), (.seconds, .tenfold_seconds | . * 1000 | figure)]);

def engine_costs:
    table(["Engine", "Its step, us", "The protocol, us", "A hunt, s"];
          result("engine-costs").results[]
          | [.engine, (.step_ns / 1000, .protocol_ns / 1000, .hunt_seconds | figure)]);

def hardware:
    [.[].machine // empty
     | "\(.cpu), \(.cores) cores, \(.os) on \(.arch); \(.compiler); the `\(.vector_path)` path."]
    | unique | join("\n\n");

{targets: table(target_heads; target_rows),
 ratios: ratios, times: frame_times, games: games, physics: physics, floor: distance_to_floor,
 scaling: sizes, cliffs: cliffs, threads: threads, costs: costs, harness: harness,
 rays: rays, rollback: rollback, audit: audit_costs, engine: engine_costs, hardware: hardware}
| reduce to_entries[] as {$key, $value} ($page;
      split("<!-- \($key) -->")
      | if length != 2 then error("the page needs one <!-- \($key) -->") else . end
      | (.[1] | split("<!-- end -->") | .[0] = "\n\($value)\n" | join("<!-- end -->")) as $rest
      | "\(.[0])<!-- \($key) -->\($rest)")
