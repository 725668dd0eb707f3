#include "world/world.h"

#include <string.h>

#include "base/clock.h"
#include "base/sized.h"
#include "world/narrowphase.h"
#include "world/snapshot.h"
#include "world/validate.h"

/* ---- The frame ---- */

/* Adds the stages' time to a counter. */
static void run(qs_world *world, qs_frame_stage *const *stages, uint64_t *clock, uint64_t *ns)
{
    qs_run_stages(world, stages);
    uint64_t now = qs_now_ns();
    *ns += now - *clock;
    *clock = now;
}

#ifdef QS_CHECKED
#define VALIDATE(world, validator) ((world)->status == QS_OK ? validator(world) : (void)0)
#else
#define VALIDATE(world, validator) ((void)0)
#endif

void qs_list_fast_pairs(qs_world *world, const qs_keys *pairs)
{
    qs_pair_cache *cache = &world->cache;
    qs_check_memory(world, qs_pair_cache_list(cache, &world->bodies, pairs));
    world->stats.candidates = qs_candidate_count(cache);
}

static void find_candidates(qs_world *world)
{
    world->status = qs_pair_cache_update(&world->cache, &world->bodies, world->threads,
                                         &world->stats, &world->failure);
    if (world->status == QS_OK &&
        !(world->motion->lists_fast_pairs && world->bodies.fast.count > 0))
        qs_list_fast_pairs(world, qs_unlisted_fast_pairs(&world->cache));
}

static void advance(qs_world *world)
{
    world->motion->advance(world, world->motion_state);
}

static void run_frame(qs_world *world)
{
    qs_frame_stats *stats = &world->stats;
    uint64_t start = qs_now_ns();
    uint64_t clock = start;
    run(world,
        QS_STAGES(qs_spawn, qs_relist_altered, qs_steer, qs_follow_roots, qs_remember_starts,
                  qs_find_blockers, qs_fit_boxes, qs_fit_swept_boxes),
        &clock, &stats->move_ns);
    run(world, QS_STAGES(find_candidates), &clock, &stats->broadphase_ns);
    run(world, QS_STAGES(advance, qs_follow_roots, qs_forget_fast_bodies, qs_forget_placed_bodies),
        &clock, &stats->move_ns);
    run(world, QS_STAGES(qs_find_contacts), &clock, &stats->narrowphase_ns);
    VALIDATE(world, qs_validate_candidates);
    run(world,
        QS_STAGES(qs_end_dropped_contacts, qs_report_events, qs_order_paths, qs_apply_friction,
                  qs_expire),
        &clock, &stats->events_ns);
    stats->total_ns = clock - start;
    VALIDATE(world, qs_validate_frame);
}

void qs_start_frame(qs_world *world, double tick_rate)
{
    world->tick_rate = tick_rate;
    world->stats =
        (qs_frame_stats){.frame = world->stats.frame + 1, .contacts = world->stats.contacts};
}

void qs_finish_frame(qs_world *world)
{
    world->tiles_changed = false;
    qs_forget_nearby(&world->nearby);
}

qs_status qs_world_step(qs_world *world, double tick_rate, qs_error *error)
{
    if (!(tick_rate > 0 && isfinite(tick_rate)))
        return QS_FAIL(error, QS_INVALID, "the tick rate is %g; it must be positive", tick_rate);
    if (world->status == QS_OK) {
        qs_start_frame(world, tick_rate);
        run_frame(world);
        qs_finish_frame(world);
    }
    return qs_world_status(world, error);
}

qs_status qs_world_status(const qs_world *world, qs_error *error)
{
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

size_t qs_world_contacts(const qs_world *world, qs_contact *contacts, size_t capacity)
{
    size_t count = world->status == QS_OK ? (size_t)world->stats.contacts : 0;
    qs_pair_cache_contacts(&world->cache, &world->bodies, contacts,
                           count < capacity ? count : capacity, count);
    return count;
}

void qs_world_stats(const qs_world *world, qs_frame_stats *stats)
{
    qs_copy_sized(stats, &world->stats, stats->size, sizeof *stats);
}

/* ---- Creating and destroying ---- */

static qs_status set_bounds(qs_world *world, const qs_rect *bounds, qs_error *error)
{
    world->bounds = bounds ? *bounds : QS_EVERYWHERE;
    if (world->bounds.min.x <= world->bounds.max.x && world->bounds.min.y <= world->bounds.max.y)
        return QS_OK;
    return QS_FAIL(error, QS_INVALID,
                   "the bounds' second corner must be right of and below the first");
}

static qs_status set_threads(qs_world *world, uint32_t threads, qs_error *error)
{
    if (threads < 1 || threads > QS_MOST_THREADS)
        return QS_FAIL(error, QS_INVALID, "threads must be from 1 to %d", QS_MOST_THREADS);
    qs_format_count(threads, world->threads_text);
    world->threads = qs_thread_pool_create(world->allocator, threads);
    return world->threads ? QS_OK : QS_OUT_OF_MEMORY(error);
}

static qs_status configure(qs_world *world, const qs_world_def *def, qs_error *error)
{
    static qs_overlap_test *const tests[] = {[QS_SOLID] = qs_solids_overlap,
                                             [QS_OUTLINE] = qs_outlines_overlap,
                                             [QS_VERTEX] = qs_vertices_overlap};
    const qs_settings *settings = &world->settings;
    QS_TRY(set_bounds(world, def->bounds, error));
    QS_TRY(qs_grid_create(def, &world->grid, error));
    QS_TRY(qs_settings_resolve(def, &world->settings, error));
    QS_TRY(qs_vector_path_choose(def->vector_path, &world->vector_path, error));
    QS_TRY(set_threads(world, def->threads, error));
    world->fingerprint = qs_fingerprint_of(world);
    world->kernels = qs_kernels_for(world->vector_path);
    world->overlap = tests[settings->narrowphase];
    world->paths.wanted = def->record_paths;
    world->motion = settings->response == QS_BLOCK ? &qs_block_mode
                    : settings->motion == QS_SWEPT ? &qs_swept_mode
                                                   : &qs_stepped_mode;
    world->motion_state = qs_allocate(world->allocator, 1, world->motion->state_size);
    if (!world->motion_state || !qs_events_init(world->allocator, &world->events, def->threads))
        return QS_OUT_OF_MEMORY(error);
    return qs_pair_cache_init(&world->cache, def, settings, world->vector_path, error);
}

void qs_use_allocator(qs_world *world, const qs_allocator *allocator)
{
    world->allocator = world->bodies.allocator = world->grid.allocator = allocator;
    world->cache.allocator = world->cache.finder.allocator = allocator;
}

qs_status qs_world_create(const qs_world_def *def, qs_world **world, qs_error *error)
{
    *world = NULL;
    qs_world_def full = qs_world_defaults();
    QS_TRY(qs_read_sized(&full, def, "qs_world_defaults", error));
    qs_world *made = qs_allocate(full.allocator.resize ? &full.allocator : NULL, 1, sizeof *made);
    if (!made)
        return QS_OUT_OF_MEMORY(error);
    made->given_allocator = full.allocator;
    qs_use_allocator(made, full.allocator.resize ? &made->given_allocator : NULL);
    qs_status status = configure(made, &full, error);
    if (status == QS_OK)
        *world = made;
    else
        qs_world_destroy(made);
    return status;
}

void qs_world_destroy(qs_world *world)
{
    if (!world)
        return;
    qs_world_destroy(world->spare);
    qs_thread_pool_destroy(world->allocator, world->threads);
    qs_bodies_free(&world->bodies);
    qs_polygon_cache_free(world->allocator, &world->polygons);
    qs_pair_cache_free(&world->cache);
    qs_fat_boxes_free(world->allocator, &world->fat_boxes);
    qs_lifecycle_queues_free(world->allocator, &world->lifecycle);
    qs_touched_blockers_free(world->allocator, &world->blockers);
    if (world->motion_state)
        world->motion->release(world->allocator, world->motion_state);
    qs_events_free(world->allocator, &world->events);
    qs_paths_free(world->allocator, &world->paths);
    qs_attachments_free(world->allocator, &world->attachments);
    qs_nearby_free(world->allocator, &world->nearby);
    qs_grid_free(&world->grid);
    QS_FREE_ALL_IN(world->allocator, world->one_way.starts.items, world->one_way.dropped.items,
                   world->one_way.sort_scratch.items, world->steering.all.items,
                   world->motion_state, world);
}

qs_status qs_world_set_tile(qs_world *world, uint32_t column, uint32_t row, uint8_t tile,
                            qs_error *error)
{
    qs_grid *grid = &world->grid;
    if (column >= (uint32_t)grid->count[QS_X] || row >= (uint32_t)grid->count[QS_Y])
        return QS_FAIL(error, QS_INVALID,
                       "the cell [%u, %u] is outside the grid of %d columns and %d rows", column,
                       row, grid->count[QS_X], grid->count[QS_Y]);
    size_t cell = (size_t)row * (size_t)grid->count[QS_X] + column;
    if (tile == grid->solid[cell])
        return QS_OK;
    if (!qs_grid_allow_edits(grid, 1))
        return QS_OUT_OF_MEMORY(error);
    if (tile) {
        world->tiles_changed = true;
        world->fat_boxes.refits_all = true; /* safe ranges may no longer be clear of walls */
    }
    qs_grid_set(grid, cell, tile);
    return QS_OK;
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
    qs_region_list list = {cells, capacity, 0};
    if (world->cache.finder.indexes && world->status == QS_OK)
        qs_index_set_cells(world->cache.finder.indexes, &list);
    return list.count;
}
