#include "workload.h"

#include <stdio.h>

#include "base/error.h"
#include "base/random.h"
#include "base/trig.h"
#include "base/vec.h"
#include "library_subjects.h"
#include "polygon_subject.h"

static const char UNIFORM[] = "bench/uniform-10k";

static qs_status add_all(bench_setup *self, const our_options *entries, size_t count,
                         qs_error *error)
{
    for (size_t i = 0; i < count; i++)
        QS_TRY(add_ours(self, entries[i], error));
    return QS_OK;
}

/* ---- Against the outside engines ---- */

/* bench/render reads the broadphase back from the name. */
static qs_status add_built_in(bench_setup *self, const char *scenario, const char *broadphase,
                              bool has_margin, qs_error *error)
{
    char name[64], setting[64];
    snprintf(name, sizeof name, "%s%s", broadphase, has_margin ? "" : ", margin 0");
    snprintf(setting, sizeof setting, "pipeline.broadphase=%s", broadphase);
    our_options what = {
        name, scenario, {setting, has_margin ? NULL : "pipeline.margin=0"}, .must_agree = true};
    return add_ours(self, what, error);
}

static qs_status add_scene(bench_setup *self, const char *scenario, qs_error *error)
{
    static const char *const tuned[] = {"grid", "sap", "bvh"};
    QS_TRY(add_pipelines(self, scenario, error));
    for (size_t i = 0; i < QS_COUNT(tuned); i++) {
        QS_TRY(add_built_in(self, scenario, tuned[i], true, error));
        QS_TRY(add_built_in(self, scenario, tuned[i], false, error));
    }
    QS_TRY(add_built_in(self, scenario, "classic-quadtree", true, error));
    QS_TRY(add_built_in(self, scenario, "classic-grid", true, error));
    QS_TRY(add_engine(self, self->turn != 0 ? &box2d_tree_with_margin : &box2d_tree, true, error));
    return add_engine(self, &chipmunk_hash, true, error);
}

static qs_status add_circles(bench_setup *self, const char *scenario, qs_error *error)
{
    QS_TRY(add_scene(self, scenario, error));
    return add_engine(self, &known_pairs, false, error);
}

static qs_status add_physics(bench_setup *self, const char *scenario, qs_error *error)
{
    QS_TRY(add_pipelines(self, scenario, error));
    QS_TRY(add_engine(self, &box2d_world, false, error));
    return add_engine(self, &chipmunk_space, false, error);
}

/* ---- Scaling ---- */

/* bench/render reads the broadphase and the count back from the name. */
static qs_status add_uniform(bench_setup *self, const char *broadphase, unsigned count,
                             qs_error *error)
{
    char name[64], set[5][96];
    double side = sqrt(count * M_PI * 8 * 8 / 0.2);
    snprintf(name, sizeof name, "%s %u", broadphase, count);
    snprintf(set[0], sizeof *set, "pipeline.broadphase=%s", broadphase);
    snprintf(set[1], sizeof *set, "spawners.0.count=%u", count);
    snprintf(set[2], sizeof *set, "spawners.0.area=[8,8,%.1f,%.1f]", side - 8, side - 8);
    snprintf(set[3], sizeof *set, "bounds=[0,0,%.1f,%.1f]", side, side);
    snprintf(set[4], sizeof *set, "frames=%u", 120 + 6000000 / count);
    return add_ours(
        self, (our_options){name, UNIFORM, .set = {set[0], set[1], set[2], set[3], set[4]}}, error);
}

static qs_status add_sizes(bench_setup *self, const char *unused, qs_error *error)
{
    (void)unused;
    static const unsigned counts[] = {1000, 3000, 10000, 30000, 100000, 300000, 1000000};
    for (size_t i = 0; i < (self->options->quick ? 3 : QS_COUNT(counts)); i++) {
        QS_TRY(add_uniform(self, "quadtree", counts[i], error));
        QS_TRY(add_uniform(self, "grid", counts[i], error));
    }
    return QS_OK;
}

/* ---- Cliffs ---- */

/* As many circles as in the plain scene, as fast, and with as many contacts, but all travelling
 * along one line. No spawner makes a slanting line, so they are listed. */
static qs_status add_line(bench_setup *self, const char *name, double degrees,
                          const char *broadphase, qs_error *error)
{
    char *bodies = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bodies, &size);
    if (!text)
        return QS_OUT_OF_MEMORY(error);
    qs_random random = qs_random_stream(1, "line");
    for (int i = 0; i < 10000; i++) {
        qs_vec2 at = qs_scale(qs_direction(degrees), qs_random_between(&random, 0, 400000));
        qs_vec2 velocity =
            qs_scale(qs_direction(degrees + 180 * (i % 2)), qs_random_between(&random, 30, 120));
        fprintf(text, "%s{\"circle\":8,\"position\":[%f,%f],\"velocity\":[%f,%f]}",
                i ? "," : "bodies=[", at.x, at.y, velocity.x, velocity.y);
    }
    fputs("]", text);
    qs_status status = fclose(text) == 0 ? QS_OK : QS_OUT_OF_MEMORY(error);
    our_options line = {
        name, UNIFORM,
        .set = {broadphase, bodies, "spawners=[]", "expect=[]", "bounds=[-1e6,-1e6,1e6,1e6]"}};
    if (status == QS_OK)
        status = add_ours(self, line, error);
    free(bodies);
    return status;
}

static qs_status add_cliffs(bench_setup *self, const char *broadphase, qs_error *error)
{
    static const char huge[] = "bodies=[{\"circle\":800,\"position\":[1500,1500],"
                               "\"velocity\":[60,45],\"on_wall\":\"bounce\"}]";
    static const char outlier[] =
        "bodies=[{\"circle\":8,\"position\":[1e9,1e9],\"velocity\":[-60,-45]}]";
    const our_options entries[] = {{"plain", UNIFORM, {broadphase}, .is_baseline = true},
                                   {"one huge body", UNIFORM, .set = {broadphase, huge}},
                                   {"a far outlier", UNIFORM, .set = {broadphase, outlier}}};
    QS_TRY(add_all(self, entries, QS_COUNT(entries), error));
    QS_TRY(add_line(self, "a horizontal line", 0, broadphase, error));
    QS_TRY(add_line(self, "a vertical line", 90, broadphase, error));
    return add_line(self, "a diagonal line", 45, broadphase, error);
}

static qs_status add_long_bullets(bench_setup *self, const char *broadphase, qs_error *error)
{
    static const char scenario[] = "bench/long-bullets";
    const char *fewer = self->options->quick ? "spawners.1.count=10" : NULL;
    const our_options entries[] = {
        {"along the axes",
         scenario,
         {broadphase, "spawners.1.direction=0", "spawners.2.direction=90", fewer},
         .is_baseline = true},
        {"long diagonal bullets", scenario, .set = {broadphase, fewer}}};
    return add_all(self, entries, QS_COUNT(entries), error);
}

/* ---- Ourselves against ourselves ---- */

static qs_status add_threads(bench_setup *self, const char *scenario, qs_error *error)
{
    const our_options entries[] = {{"1 thread", scenario, .threads = 1, .is_baseline = true},
                                   {"2 threads", scenario, .threads = 2, .must_agree = true}};
    return add_all(self, entries, QS_COUNT(entries), error);
}

static qs_status add_motions(bench_setup *self, const char *scenario, qs_error *error)
{
    const our_options entries[] = {{"substep", scenario, .is_baseline = true},
                                   {"swept", scenario, .set = {"pipeline.motion=swept"}}};
    QS_TRY(add_all(self, entries, QS_COUNT(entries), error));
    return add_reference(self, error);
}

static qs_status add_responses(bench_setup *self, const char *scenario, qs_error *error)
{
    const our_options entries[] = {
        {"slide",
         scenario,
         {"pipeline.motion=swept", "pipeline.response=slide", "expect=[]"},
         .is_baseline = true},
        {"block", scenario, .set = {"pipeline.response=block", "expect=[]"}}};
    return add_all(self, entries, QS_COUNT(entries), error);
}

static qs_status add_game(bench_setup *self, const char *scenario, qs_error *error)
{
    QS_TRY(add_pipelines(self, scenario, error));
    return add_reference(self, error);
}

static qs_status add_horde(bench_setup *self, const char *scenario, qs_error *error)
{
    QS_TRY(add_game(self, scenario, error));
    return add_ours(self, (our_options){"dense-500", "bench/dense-500", .is_baseline = true},
                    error);
}

static qs_status add_static_bodies(bench_setup *self, const char *scenario, qs_error *error)
{
    const our_options entries[] = {
        {"adding none", scenario, {"spawners.2.count=0"}, .is_baseline = true},
        {"adding one", .scenario = scenario}};
    return add_all(self, entries, QS_COUNT(entries), error);
}

/* The hills go on to the right, where no walker gets. */
static qs_status add_terrain(bench_setup *self, const char *name, int points, qs_error *error)
{
    char *chain = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&chain, &size);
    if (!text)
        return QS_OUT_OF_MEMORY(error);
    for (int i = 0; i < points; i++)
        fprintf(text, "%s[%d,%.1f]", i ? "," : "bodies.0.chain=[", 20 * i,
                400 + 60 * qs_direction(12 * i).y + 15 * qs_direction(47 * i).y);
    fputs("]", text);
    qs_status status = fclose(text) == 0 ? QS_OK : QS_OUT_OF_MEMORY(error);
    our_options hills = {name, "bench/terrain", {chain}, .is_baseline = self->benchmark.count == 0};
    if (status == QS_OK)
        status = add_ours(self, hills, error);
    free(chain);
    return status;
}

static qs_status add_terrains(bench_setup *self, const char *unused, qs_error *error)
{
    (void)unused;
    QS_TRY(add_terrain(self, "50 points", 50, error));
    return add_terrain(self, "5,000 points", 5000, error);
}

static qs_status add_polygon_tests(bench_setup *self, const char *unused, qs_error *error)
{
    (void)unused;
    (void)error;
    uint32_t frames = self->options->quick ? 6 : 120;
    subject fewer = polygon_subject(100, frames);
    fewer.is_baseline = true;
    self->benchmark.subjects[self->benchmark.count++] = fewer;
    self->benchmark.subjects[self->benchmark.count++] = polygon_subject(1000, frames);
    return QS_OK;
}

/* ---- Between steps ---- */

static qs_status add_rays(bench_setup *self, const char *count, qs_error *error)
{
    const our_options entries[] = {
        {"default", UNIFORM, .set = {"frames=60"}},
        {"Box2D", UNIFORM, {"frames=60"}, .is_baseline = true, .must_agree = true}};
    uint32_t rays = (uint32_t)strtoul(count, NULL, 10);
    QS_TRY(add_all(self, entries, QS_COUNT(entries), error));
    time_our_rays(&self->benchmark.subjects[0], rays);
    time_box2d_rays(&self->benchmark.subjects[1], rays);
    return QS_OK;
}

static qs_status add_rollback(bench_setup *self, const char *scenario, qs_error *error)
{
    const our_options entries[] = {{"a step", scenario, .is_baseline = true},
                                   {"save and restore", scenario, .must_agree = true},
                                   {"the step after", scenario, .must_agree = true}};
    QS_TRY(add_all(self, entries, QS_COUNT(entries), error));
    time_rollback(&self->benchmark.subjects[1]);
    time_step_after_rollback(&self->benchmark.subjects[2]);
    return QS_OK;
}

static const char SAME_CONTACTS[] = "contact counts are equal in every frame";

static const workload_part circles = {"circles", SAME_CONTACTS, add_circles};
static const workload_part scenes = {"scenes", SAME_CONTACTS, add_scene};
static const workload_part steering = {"steering", SAME_CONTACTS, add_scene};
static const workload_part games = {"games", "a shipped game, with its own pipeline", add_game};
static const workload_part physics = {
    "physics", "the outside engines solve real physics, and we do not", add_physics};
static const workload_part scaling = {"scaling", "uniform circles, by their number", add_sizes};
static const workload_part cliffs = {"cliffs", "10,000 circles, awkwardly placed", add_cliffs};
static const workload_part long_bullets = {"cliffs", "2,000 bullets move 1,000 a frame",
                                           add_long_bullets};
static const workload_part threads = {"threads", SAME_CONTACTS, add_threads};
static const workload_part motions = {"costs", "one scene in two motion modes", add_motions};
static const workload_part responses = {"costs", "a horde under swept motion, with two responses",
                                        add_responses};
static const workload_part horde = {"games", "the horde against as many plain circles", add_horde};
static const workload_part static_bodies = {
    "costs", "a new static body in each frame, among 50,000", add_static_bodies};
static const workload_part polygon_tests = {"costs", "one test of two near polygons",
                                            add_polygon_tests};
static const workload_part terrains = {"costs", "50 bodies on one chain of hills", add_terrains};
static const workload_part rays = {"library", "the hits are equal in every frame", add_rays};
static const workload_part rollback = {"library", SAME_CONTACTS, add_rollback};

const workload workloads[] = {
    {"uniform-500", &circles, "bench/uniform-500", 0},
    {"dense-500", &circles, "bench/dense-500", 0},
    {"uniform-10k", &circles, "bench/uniform-10k", 0},
    {"dense-10k", &circles, "bench/dense-10k", 0},
    {"mixed-10k", &circles, "bench/mixed-10k", 0},
    {"static-10k", &circles, "bench/static-10k", 0},
    {"uniform-100k", &circles, "bench/uniform-100k", 0},
    {"polygons-500", &scenes, "bench/polygons-500", 0},
    {"bullets-500", &scenes, "bench/bullets-500", 0},
    {"polygons-10k", &scenes, "bench/polygons-10k", 0},
    {"bullets-10k", &scenes, "bench/bullets-10k", 0},
    {"churn-10k", &scenes, "bench/churn-10k", 0},
    {"steered-500", &steering, "bench/uniform-500", 3},
    {"steered-10k", &steering, "bench/uniform-10k", 3},
    {"jittery-500", &steering, "bench/uniform-500", 100},
    {"jittery-10k", &steering, "bench/uniform-10k", 100},
    {"horde", &horde, "horde", 0},
    {"platformer", &games, "platformer", 0},
    {"pinball", &games, "pinball", 0},
    {"chasers-500", &physics, "bench/chasers-500", 0},
    {"chasers-10k", &physics, "bench/chasers-10k", 0},
    {"scaling", &scaling, NULL, 0},
    {"cliffs-quadtree", &cliffs, "pipeline.broadphase=quadtree", 0},
    {"cliffs-grid", &cliffs, "pipeline.broadphase=grid", 0},
    {"long-bullets-quadtree", &long_bullets, "pipeline.broadphase=quadtree", 0},
    {"long-bullets-grid", &long_bullets, "pipeline.broadphase=grid", 0},
    {"threads-500", &threads, "bench/uniform-500", 0},
    {"threads-100k", &threads, "bench/uniform-100k", 0},
    {"swept", &motions, "bullet-hell", 0},
    {"swept-dense", &motions, "bench/dense-500", 0},
    {"block-horde", &responses, "horde", 0},
    {"block-chasers", &responses, "bench/chasers-500", 0},
    {"add-static", &static_bodies, "bench/add-static", 0},
    {"polygon-test", &polygon_tests, NULL, 0},
    {"terrain", &terrains, NULL, 0},
    {"rays-30", &rays, "30", 0},
    {"rays-1000", &rays, "1000", 0},
    {"rollback-500", &rollback, "bench/uniform-500", 0},
    {"rollback-polygons", &rollback, "bench/polygons-500", 0},
    {"rollback-horde", &rollback, "horde", 0},
    {0},
};
