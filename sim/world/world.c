#include "world/world.h"

#include <string.h>

#include "base/clock.h"
#include "world/sized.h"

enum {
    LEAST_SHARE_NS = 12000 /* less work than this does not repay moving its data to another core */
};

/* ---- The frame ---- */

typedef void stage(qs_world *world);

/* Runs stages until one fails, and adds their time to a counter. */
static void run(qs_world *world, stage *const *stages, uint64_t *clock, uint64_t *ns)
{
    for (; *stages && world->status == QS_OK; stages++)
        (*stages)(world);
    uint64_t now = qs_now_ns();
    *ns += now - *clock;
    *clock = now;
}

#define STAGES(...) ((stage *const[]){__VA_ARGS__, NULL})

static void run_frame(qs_world *world)
{
    qs_frame_stats *stats = &world->stats;
    stage *advance = world->settings.motion == QS_SWEPT ? qs_advance_swept : qs_advance_stepped;
    uint64_t start = qs_now_ns();
    uint64_t clock = start;
    run(world, STAGES(qs_spawn, qs_steer, qs_find_blockers, qs_find_reach, qs_find_streaks), &clock,
        &stats->move_ns);
    run(world, STAGES(qs_find_candidates), &clock, &stats->broadphase_ns);
    run(world, STAGES(advance), &clock, &stats->move_ns);
    run(world, STAGES(qs_find_contacts), &clock, &stats->narrowphase_ns);
    run(world, STAGES(qs_report_events, qs_order_paths, qs_apply_friction, qs_expire), &clock,
        &stats->events_ns);
    stats->total_ns = clock - start;
}

qs_status qs_world_step(qs_world *world, double tick_rate, qs_error *error)
{
    if (!(tick_rate > 0 && isfinite(tick_rate)))
        return QS_FAIL(error, QS_INVALID, "the tick rate is %g; it must be positive", tick_rate);
    if (world->status == QS_OK) {
        world->tick_rate = tick_rate;
        world->stats =
            (qs_frame_stats){.frame = world->stats.frame + 1, .contacts = world->stats.contacts};
        run_frame(world);
    }
    if (world->status != QS_OK && error)
        *error = world->failure;
    return world->status;
}

void qs_world_fail(qs_world *world, qs_status status, uint32_t body, const char *message)
{
    if (world->status != QS_OK)
        return;
    world->status = QS_FAIL(&world->failure, status, "%s", message);
    world->failure.body = body == QS_NONE ? 0 : world->bodies.id[body];
}

uint32_t qs_share_out(qs_world *world, size_t ns, qs_job *job)
{
    uint32_t shares =
        ns / LEAST_SHARE_NS < world->threads ? (uint32_t)(ns / LEAST_SHARE_NS) : world->threads;
    if (shares > 1 && !world->crew)
        world->crew = qs_crew_create(world->threads - 1);
    if (shares > 1 && world->crew) {
        qs_crew_run(world->crew, shares, job, world);
    } else {
        shares = 1;
        job(world, (qs_share){0, 1});
    }
    for (uint32_t i = 0; i < shares; i++)
        qs_check_memory(world, !world->workers[i].out_of_memory);
    return shares;
}

void qs_world_stats(const qs_world *world, qs_frame_stats *stats)
{
    qs_copy_sized(stats, &world->stats, stats->size, sizeof *stats);
}

/* ---- Making and unmaking ---- */

static qs_status set_bounds(qs_world *world, const qs_rect *bounds, qs_error *error)
{
    world->bounds = bounds ? *bounds : QS_EVERYWHERE;
    if (world->bounds.min.x <= world->bounds.max.x && world->bounds.min.y <= world->bounds.max.y)
        return QS_OK;
    return QS_FAIL(error, QS_INVALID,
                   "the bounds' second corner must be right of and below the first");
}

static qs_status start_plugin(qs_cache *cache, const qs_world_def *def, qs_error *error)
{
    const qs_broadphase *plugin = def->plugin;
    if (plugin->size < offsetof(qs_broadphase, destroy) + sizeof plugin->destroy ||
        !plugin->create || !plugin->update || !plugin->pairs || !plugin->destroy)
        return QS_FAIL(error, QS_INVALID,
                       "the plugin's table lacks its size or one of its four functions");
    const char **texts = calloc(2 * def->setting_count + 1, sizeof *texts);
    if (!texts)
        return QS_OUT_OF_MEMORY(error);
    for (size_t i = 0, count = 0; i < def->setting_count; i++) {
        if (qs_plugin_setting(def->settings[i].name)) {
            texts[count++] = qs_plugin_setting(def->settings[i].name);
            texts[count++] = def->settings[i].value;
        }
    }
    char message[256] = "it gave no reason";
    cache->plugin = plugin;
    cache->plugin_state = plugin->create(texts, message, sizeof message);
    free(texts);
    return cache->plugin_state
               ? QS_OK
               : QS_FAIL(error, QS_INVALID, "the plugin did not start: %.255s", message);
}

static qs_status hire_workers(qs_world *world, uint32_t threads, qs_error *error)
{
    if (threads < 1 || threads > QS_MOST_THREADS)
        return QS_FAIL(error, QS_INVALID, "threads must be from 1 to %d", QS_MOST_THREADS);
    world->workers = calloc(threads, sizeof *world->workers);
    if (!world->workers)
        return QS_OUT_OF_MEMORY(error);
    qs_format_count(threads, world->threads_text);
    for (; world->threads < threads; world->threads++)
        world->workers[world->threads].world = world;
    return QS_OK;
}

static qs_status configure(qs_world *world, const qs_world_def *def, qs_error *error)
{
    static qs_touch_test *const tests[] = {[QS_SOLID] = qs_solids_touch,
                                           [QS_OUTLINE] = qs_outlines_touch,
                                           [QS_VERTEX] = qs_vertices_touch};
    const qs_settings *settings = &world->settings;
    QS_TRY(set_bounds(world, def->bounds, error));
    QS_TRY(qs_grid_create(def, &world->grid, error));
    QS_TRY(qs_settings_resolve(def, &world->settings, error));
    QS_TRY(qs_vector_path_choose(def->vector_path, &world->vector_path, error));
    QS_TRY(hire_workers(world, def->threads, error));
    world->kernels = qs_kernels_for(world->vector_path);
    world->touch = tests[settings->narrowphase];
    world->paths.wanted = def->record_paths;
    if (def->plugin)
        return start_plugin(&world->cache, def, error);
    world->cache.tiers =
        qs_tiers_create(settings->index, settings->index_settings, world->vector_path);
    return world->cache.tiers ? QS_OK : QS_OUT_OF_MEMORY(error);
}

qs_status qs_world_create(const qs_world_def *def, qs_world **world, qs_error *error)
{
    *world = NULL;
    qs_world_def full = qs_world_defaults();
    QS_TRY(qs_read_sized(&full, def, "qs_world_defaults", error));
    qs_world *made = calloc(1, sizeof *made);
    if (!made)
        return QS_OUT_OF_MEMORY(error);
    qs_status status = configure(made, &full, error);
    if (status == QS_OK)
        *world = made;
    else
        qs_world_destroy(made);
    return status;
}

static void free_cache(qs_cache *cache)
{
    if (cache->plugin_state)
        cache->plugin->destroy(cache->plugin_state);
    for (int list = 0; list < QS_LIST_COUNT; list++)
        qs_pairs_free(&cache->lists[list]);
    qs_tiers_destroy(cache->tiers);
    QS_FREE_ALL(cache->changed.items, cache->removed.items, cache->streaks.boxes.items,
                cache->streaks.owners.items, cache->streaks.targets.items);
}

static void free_workers(qs_world *world)
{
    qs_crew_destroy(world->crew);
    for (uint32_t i = 0; i < world->threads; i++) {
        qs_worker *worker = &world->workers[i];
        QS_FREE_ALL(worker->found.items, worker->fresh.items, worker->carried.items,
                    worker->merged.items, worker->changes.items);
    }
    free(world->workers);
}

void qs_world_destroy(qs_world *world)
{
    if (!world)
        return;
    qs_events *events = &world->events;
    qs_paths *paths = &world->paths;
    qs_bodies_free(&world->bodies);
    free_cache(&world->cache);
    free_workers(world);
    qs_links_free(&world->blockers);
    QS_FREE_ALL(world->neighbours.all.items, world->neighbours.runs.items);
    QS_FREE_ALL(events->ordered.items, events->early.items, events->early_times.items,
                events->early_order.items, events->recent_changes.items);
    QS_FREE_ALL(paths->noted.items, paths->ordered.items, paths->order.items, paths->scratch.items,
                paths->owners.items);
    QS_FREE_ALL(world->grid.solid, world->motors.items, world->births.items, world->deaths.items,
                world->dying.items, world->fast.items, world->met.items, world->scratch.items,
                world->prospects.items);
    QS_FREE_ALL(world->normals.items, world->sweep.legs.items, world->sweep.courses.items,
                world->sweep.brushes.items, world->sweep.agenda.items);
    QS_FREE_ALL(world->held_by_later.items, world->held_by_earlier.items, world);
}

const char *qs_world_setting(const qs_world *world, const char *name)
{
    if (strcmp(name, "vector_path") == 0)
        return qs_vector_path_name(world->vector_path);
    if (strcmp(name, "threads") == 0)
        return world->threads_text;
    return qs_settings_text(&world->settings, name);
}

size_t qs_world_cells(const qs_world *world, qs_rect *cells, size_t capacity)
{
    qs_cells list = {cells, capacity, 0};
    if (world->cache.tiers && world->status == QS_OK)
        qs_tiers_cells(world->cache.tiers, &list);
    return list.count;
}
