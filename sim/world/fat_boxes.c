#include "world/world.h"

enum {
    BODIES_IN_CACHE = 200000,
    LEAST_REGION = 16,  /* in bodies */
    FIRST_SAMPLES = 64, /* before every box is fitted */
    SAMPLES_A_FRAME = 2,
    REVIEW_FRAMES = 32
};

/* No box is stretched by more than this many times the size of a typical body. */
static const double MOST_SIZES_TO_TRAVEL = 4;

/* The share of a fixed margin that a typical body uses between turns, so that few outrun it. */
static const double MARGIN_TO_TRAVEL = 0.6;

/* ---- Planning ---- */

void qs_fat_boxes_free(const qs_allocator *allocator, qs_fat_boxes *boxes)
{
    qs_refit_schedule_free(allocator, &boxes->schedule);
    QS_FREE_ALL_IN(allocator, boxes->due.items, boxes->strays.items);
}

static bool keeps_boxes(const qs_world *world)
{
    return world->settings.auto_margin || world->settings.margin > 0;
}

/* Adds about `wanted` of the bodies to the sample, before their boxes are fitted. */
static void sample_travel(qs_world *world, const qs_indices *from, size_t wanted)
{
    qs_travel_sample *sample = &world->fat_boxes.sample;
    size_t stride = from->count / wanted + 1;
    for (size_t i = world->stats.frame % stride; keeps_boxes(world) && i < from->count;
         i += stride) {
        uint32_t body = from->items[i];
        qs_vec2 move = qs_divide(world->bodies.velocity[body], world->tick_rate);
        if (qs_is_fast(move, world->settings.step))
            continue;
        double size = 2 * world->bodies.extent[body];
        double travel = qs_expected_travel(world, body);
        sample->count++;
        sample->sizes += size;
        sample->useful_sizes +=
            qs_min(size, 4 * QS_LONGEST_PERIOD * qs_max(qs_largest(move), travel));
        sample->travel += travel;
    }
}

/* Longer boxes mean fewer refits but more candidates. The two costs balance when a typical body
 * travels about its own size between turns, and less in a crowd. In a vast world each candidate is
 * a cache miss. */
static double sizes_to_travel(const qs_world *world)
{
    double count = world->bodies.moving_count;
    double sparseness = count / (count + 2 * (double)world->stats.contacts + 1);
    return count < BODIES_IN_CACHE ? 0.33 + 1.45 * sparseness : 0.65;
}

static uint32_t best_period(const qs_world *world)
{
    const qs_travel_sample *sample = &world->fat_boxes.sample;
    if (!keeps_boxes(world))
        return 1;
    double room = world->settings.auto_margin
                      ? sizes_to_travel(world) * sample->useful_sizes
                      : MARGIN_TO_TRAVEL * world->settings.margin * sample->count;
    return (uint32_t)qs_max(qs_min(room / sample->travel + 1, QS_LONGEST_PERIOD), 2);
}

/* Many plugins build everything anew in each update, so they get all boxes in one turn. So does a
 * textbook algorithm, which regions would turn into a better one. */
static uint32_t best_region_count(const qs_world *world, uint32_t period)
{
    bool is_whole = world->cache.finder.plugin || world->settings.index->is_textbook;
    uint32_t most = is_whole ? 1 : world->bodies.moving_count / LEAST_REGION;
    return most < 1 ? 1 : most < period ? most : period;
}

static void start_review_period(qs_fat_boxes *boxes, double step)
{
    qs_travel_sample old = boxes->sample;
    boxes->longest_stretch =
        (float)(old.count > 0 ? qs_min(MOST_SIZES_TO_TRAVEL * old.sizes / old.count, 1e30)
                              : qs_min(step, 1e30));
    boxes->sample =
        (qs_travel_sample){old.count / 4, old.sizes / 4, old.useful_sizes / 4, old.travel / 4};
    boxes->frames_unreviewed = 0;
    boxes->largest_turn = boxes->turn_total = 0;
}

static void plan(qs_world *world, uint32_t period)
{
    world->cache.finder.boxes_last = period > 1;
    world->fat_boxes.planned_bodies = world->bodies.moving_count;
    qs_check_memory(world, qs_plan_refits(&world->fat_boxes.schedule, &world->bodies, period,
                                          best_region_count(world, period)));
}

static bool is_far_from(double value, double wanted, double ratio)
{
    return value > ratio * wanted || wanted > ratio * value;
}

/* A new plan costs time, and gives some bodies an extra turn, so the old one must be well off. */
static void review_plan(qs_world *world)
{
    qs_fat_boxes *boxes = &world->fat_boxes;
    const qs_refit_schedule *schedule = &boxes->schedule;
    uint32_t period = best_period(world);
    double mean_turn = (double)boxes->turn_total * schedule->period /
                       (boxes->frames_unreviewed * schedule->region_count);
    if (is_far_from(schedule->period, period, 1.5) ||
        is_far_from(schedule->region_count, best_region_count(world, period), 1.5) ||
        (double)boxes->largest_turn > 1.5 * mean_turn + 2 * LEAST_REGION)
        plan(world, period);
    start_review_period(boxes, world->settings.step);
}

/* ---- All bodies ---- */

static void refit_share(void *context, qs_share share)
{
    const qs_world *world = context;
    qs_slice own = qs_share_of(share, world->fat_boxes.due.count);
    if (!keeps_boxes(world))
        qs_fit_tightly(world, qs_share_of(share, world->bodies.moving_words.count));
    else if (own.begin < own.end)
        qs_fit_due(world, world->fat_boxes.due.items + own.begin, own.end - own.begin);
}

static bool list_moving(const qs_bodies *bodies, qs_indices *list)
{
    if (!QS_RESERVE_IN(bodies->allocator, list, (size_t)bodies->moving_count + 64))
        return false;
    list->count = 0;
    for (size_t at = 0; at < bodies->moving_words.count; at++) {
        size_t word = bodies->moving_words.items[at];
        uint32_t *next = list->items + list->count;
        if (bodies->moving[word] == UINT64_MAX) {
            for (uint32_t i = 0; i < 64; i++)
                next[i] = 64 * (uint32_t)word + i;
            list->count += 64;
        } else {
            list->count += qs_list_bits(next, bodies->moving[word], word);
        }
    }
    return true;
}

static bool has_grown(const qs_world *world)
{
    return world->bodies.moving_count > 2 * world->fat_boxes.planned_bodies + LEAST_REGION;
}

/* Leaves them all in `due`. */
static bool sample_all(qs_world *world)
{
    qs_fat_boxes *boxes = &world->fat_boxes;
    if (!qs_check_memory(world, list_moving(&world->bodies, &boxes->due)))
        return false;
    boxes->sample = (qs_travel_sample){0};
    boxes->stray_total = 0;
    sample_travel(world, &boxes->due, FIRST_SAMPLES);
    return true;
}

/* When resting bodies set off, their turns are too far away to wait for. */
static bool has_outrun_plan(qs_world *world)
{
    const qs_fat_boxes *boxes = &world->fat_boxes;
    return boxes->stray_total > world->bodies.moving_count / 2 + LEAST_REGION &&
           boxes->schedule.period > REVIEW_FRAMES && sample_all(world) &&
           3 * best_period(world) < boxes->schedule.period;
}

static void start_afresh(qs_world *world)
{
    qs_fat_boxes *boxes = &world->fat_boxes;
    if (!sample_all(world))
        return;
    /* One frame shows how a new population moves, and how crowded it is. */
    boxes->refits_all = has_grown(world);
    plan(world, boxes->refits_all ? 1 : best_period(world));
    start_review_period(boxes, world->settings.step);
}

static void refit_within_plan(qs_world *world)
{
    world->fat_boxes.refits_all = false;
    qs_check_memory(world, list_moving(&world->bodies, &world->fat_boxes.due));
}

static void take_next_turn(qs_world *world)
{
    qs_fat_boxes *boxes = &world->fat_boxes;
    qs_refit_schedule *schedule = &boxes->schedule;
    if (++schedule->turn == schedule->period) {
        schedule->turn = 0;
        if (boxes->frames_unreviewed >= REVIEW_FRAMES)
            review_plan(world);
    }
    qs_check_memory(world,
                    schedule->period == 1
                        ? list_moving(&world->bodies, &boxes->due)
                        : qs_list_due_bodies(&world->bodies, world->stats.frame, &boxes->due));
    sample_travel(world, &boxes->due, SAMPLES_A_FRAME * schedule->period / schedule->region_count);
    boxes->frames_unreviewed++;
    boxes->turn_total += boxes->due.count;
    boxes->largest_turn =
        boxes->due.count > boxes->largest_turn ? boxes->due.count : boxes->largest_turn;
}

/* ---- Telling the pair cache ---- */

static void note(qs_world *world, const uint32_t *group, size_t count, bool is_scattered)
{
    qs_check_memory(world, qs_note_boxes(&world->cache.finder, group, count, is_scattered));
}

/* Those that spawned or were teleported, or after a reset, all. */
static void note_statics(qs_world *world)
{
    const qs_indices *placed = &world->lifecycle.placed;
    qs_indices *statics = &world->fat_boxes.strays;
    bool all = world->cache.finder.is_reset;
    statics->count = 0;
    for (uint32_t i = 0; i < (all ? world->bodies.count : placed->count); i++) {
        uint32_t body = all ? i : placed->items[i];
        uint8_t *flags = &world->bodies.flags[body];
        if ((*flags & QS_IS_ALIVE) && (*flags & QS_IS_STATIC)) {
            world->cache.finder.any_shrank_early |= (*flags & QS_IN_BASE_PAIRS) != 0;
            *flags |= QS_IS_CHANGED;
            qs_check_memory(world, QS_PUSH_IN(world->allocator, statics, body));
        }
    }
    note(world, statics->items, statics->count, false);
}

static void keep_slow(qs_indices *list, const uint8_t *flags)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint32_t body = list->items[kept] = list->items[i];
        kept += !(flags[body] & QS_IS_FAST);
    }
    list->count = kept;
}

/* When every body has a new box, each region is still a group of its own. */
static void note_by_turn(qs_world *world)
{
    const qs_indices *all = &world->fat_boxes.due;
    qs_indices *sorted = &world->fat_boxes.strays;
    size_t ends[QS_LONGEST_BOX_LIFE + 2] = {0};
    if (!qs_check_memory(world, QS_RESERVE_IN(world->allocator, sorted, all->count + 1)))
        return;
    for (size_t i = 0; i < all->count; i++)
        ends[(uint8_t)(world->bodies.due[all->items[i]] - world->stats.frame) + 1]++;
    for (int wait = 1; wait <= QS_LONGEST_BOX_LIFE; wait++)
        ends[wait] += ends[wait - 1];
    for (size_t i = 0; i < all->count; i++)
        sorted->items[ends[(uint8_t)(world->bodies.due[all->items[i]] - world->stats.frame)]++] =
            all->items[i];
    for (int wait = 1; wait <= QS_LONGEST_BOX_LIFE; wait++)
        note(world, sorted->items + ends[wait - 1], ends[wait] - ends[wait - 1], false);
}

/* ---- The stage ---- */

static void integrate_share(void *context, qs_share share)
{
    const qs_world *world = context;
    world->kernels.integrate(&world->bodies, qs_share_of(share, world->bodies.moving_words.count),
                             world->tick_rate, world->settings.step);
}

/* Checks each body's angle only if the largest angle and spin could pass the limit. */
static void check_angles(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    world->fat_boxes.largest_angle += world->fat_boxes.largest_spin / world->tick_rate;
    for (uint32_t i = 0; world->fat_boxes.largest_angle > 1e300 && i < bodies->count; i++)
        if (qs_has_bit(bodies->moving, i) &&
            !isfinite(bodies->body[i].angle + bodies->body[i].spin / world->tick_rate))
            qs_world_fail(world, QS_LIMIT, i, "its angle is no longer finite; slow its spin");
}

void qs_fit_boxes(qs_world *world)
{
    qs_fat_boxes *boxes = &world->fat_boxes;
    qs_bodies *bodies = &world->bodies;
    if (!qs_check_memory(world, qs_list_moving_words(bodies)))
        return;
    bool needs_plan = boxes->schedule.period == 0 || has_grown(world) || has_outrun_plan(world);
    bool all = needs_plan || boxes->refits_all || world->cache.finder.is_reset;
    world->cache.finder.any_shrank_early =
        all || (boxes->schedule.period == 1 && world->lifecycle.any_teleports);
    note_statics(world);
    if (!all)
        take_next_turn(world);
    else
        (needs_plan || boxes->schedule.period == 1 ? start_afresh : refit_within_plan)(world);
    if (world->status != QS_OK)
        return;
    world->cache.finder.groups.has_all_moving = boxes->due.count == bodies->moving_count;
    qs_parallel_for(world->threads, 8 * boxes->due.count, refit_share, world);
    qs_parallel_for(world->threads, 2 * (size_t)bodies->moving_count, integrate_share, world);
    boxes->strays.count = 0;
    qs_fit_slow_path(world);
    check_angles(world);
    if (world->status != QS_OK)
        return;
    boxes->stray_total += boxes->strays.count;
    note(world, boxes->strays.items, boxes->strays.count, true);
    if (bodies->fast.count > 0)
        keep_slow(&boxes->due, bodies->flags);
    if (all)
        note_by_turn(world);
    else
        note(world, boxes->due.items, boxes->due.count, false);
    note(world, bodies->fast.items, bodies->fast.count, true);
}

void qs_forget_fast_bodies(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; i < bodies->fast.count; i++)
        qs_clear_flags(bodies, bodies->fast.items[i], QS_IS_FAST);
    bodies->fast.count = 0;
}
