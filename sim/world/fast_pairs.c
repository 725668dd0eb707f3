/* Under `substep`, the broadphase pairs a fast body with all that is in the box around its move,
 * and most of that is far from its line. So once the slow bodies have arrived, each such pair is
 * tested with the fast body's swept circle. Only those that pass are listed, each with the
 * sub-steps at which the two may touch. */
#include "world/stepped.h"
#include "world/swept_bounds.h"

/* Far more than a million sub-steps can stray from a line by rounding, as a share of the largest
 * coordinate. */
static const double STRAYING = 0x1p-28;

/* ---- Each body's line ---- */

static const qs_xy UNKNOWN = {NAN, NAN};

QS_INLINE bool is_inside(qs_xy_rect inner, qs_xy_rect outer)
{
    return (qs_xy_bits((qs_xy_mask)(outer.min < inner.min)) &
            qs_xy_bits((qs_xy_mask)(inner.max < outer.max))) == 3;
}

/* For a body that may meet a wall: where it ends, if it lasts. A bound only holds back one axis. */
static qs_xy end_among_walls(const qs_world *world, uint32_t body, qs_xy from, qs_xy to,
                             bool nears_tiles)
{
    qs_wall_action action = world->bodies.body[body].on_wall;
    if (action == QS_WALL_REMOVE)
        return to;
    if (nears_tiles || qs_ends_at_wall(action))
        return UNKNOWN;
    qs_vec2 end =
        qs_clamp_move(qs_allowed_positions(world, qs_turning_bounds(&world->bodies, body)),
                      qs_xy_vec2(from), qs_xy_vec2(to));
    return (qs_xy){end.x, end.y};
}

/* Where it will end, to within rounding. `is_clear` tells whether it will meet no wall. */
QS_INLINE qs_xy predict_end(const qs_world *world, uint32_t body, qs_xy from, qs_xy to,
                            qs_xy straying, bool *is_clear)
{
    const qs_bodies *bodies = &world->bodies;
    if ((bodies->traits[body] & (QS_STOPS | QS_IS_ATTACHED)) || qs_is_blockable(bodies, body))
        return UNKNOWN;
    qs_xy_rect line = {qs_xy_min(from, to) - straying, qs_xy_max(from, to) + straying};
    qs_xy_rect shape = qs_xy_turning_bounds(bodies, body);
    qs_xy_rect walls = qs_xy_rect_load(&world->bounds);
    bool nears_tiles = world->grid.solid &&
                       qs_tiles_near(world, (qs_rect){qs_xy_vec2(line.min), qs_xy_vec2(line.max)},
                                     qs_turning_bounds(bodies, body));
    *is_clear = (!nears_tiles &&
                 is_inside(line, (qs_xy_rect){walls.min - shape.min, walls.max - shape.max})) ||
                (bodies->traits[body] & QS_IGNORES_WALLS);
    return *is_clear ? to : end_among_walls(world, body, from, to, nears_tiles);
}

/* `next` gets its end. The reach of its line covers how far it may be from that line. A little of a
 * step is added for the rounding in the ends of the bullets that it may touch. */
QS_INLINE void plan_line(const qs_world *world, const qs_stepped *stepped, size_t rank,
                         bool fits_floats)
{
    const qs_bodies *bodies = &world->bodies;
    uint32_t body = bodies->fast.items[rank];
    qs_xy from = qs_xy_load(&bodies->position[body]);
    qs_substep_plan *plan = &stepped->plans.items[rank];
    qs_xy to = from + qs_xy_load(&plan->stride) * plan->steps;
    qs_xy straying = (qs_xy_abs(from) + qs_xy_abs(to)) * STRAYING;
    bool is_clear = false;
    qs_xy end = fits_floats && plan->steps <= QS_MOST_SUBSTEPS
                    ? predict_end(world, body, from, to, straying, &is_clear)
                    : UNKNOWN;
    qs_xy aside = straying + qs_xy_abs(to - end);
    double reach = bodies->extent[body] + aside[0] + aside[1] + 0x1p-10 * world->settings.step;
    plan->may_fly_freely = is_clear && plan->steps <= QS_MOST_FREE_STEPS && !world->paths.wanted &&
                           !(bodies->traits[body] & (QS_SPINS | QS_HAS_ATTACHED));
    plan->has_unsifted = false;
    memcpy(&bodies->next[body], &end, sizeof end);
    stepped->ranks.items[body] = (uint32_t)rank;
    qs_floats_store(&stepped->lines.items[rank],
                    qs_xy_narrow(qs_xy_load(&plan->stride),
                                 (qs_xy){reach, qs_min(plan->steps, QS_MOST_SUBSTEPS)}));
}

static bool plan_lines(const qs_world *restrict world, qs_stepped *restrict stepped)
{
    size_t count = world->bodies.fast.count;
    if (!QS_RESERVE_IN(world->allocator, &stepped->ranks, world->bodies.count) ||
        !QS_RESERVE_IN(world->allocator, &stepped->plans, count) ||
        !QS_RESERVE_IN(world->allocator, &stepped->lines, count))
        return false;
    /* Each plan waits for three divisions, which overlap only in a loop of their own. */
    for (size_t rank = 0; rank < count; rank++)
        qs_plan_substeps(world, world->bodies.fast.items[rank], &stepped->plans.items[rank]);
    /* A stride is about a step long, and its square must be a float. */
    bool fits_floats = world->settings.step > 1e-12 && world->settings.step < 1e12;
    for (size_t rank = 0; rank < count; rank++)
        plan_line(world, stepped, rank, fits_floats);
    return true;
}

/* ---- Sifting ---- */

enum {
    BATCH = 64,
    UNSIFTED = 2 * QS_MOST_SUBSTEPS /* the end of the sub-steps, if a position is not known */
};

/* Fast bodies, each with another that it passes, and the sub-steps at which it may touch that. */
typedef struct sift_batch {
    size_t count;
    uint64_t passes[BATCH]; /* like keys, but with the mover first */
    uint32_t firsts[BATCH], ends[BATCH];
} sift_batch;

/* Four of a batch, one to a lane. */
typedef struct four_passes {
    qs_floats stride_x, stride_y, steps;
    qs_floats x, y; /* from mover to other */
    qs_floats reach;
} four_passes;

QS_INLINE four_passes gather_four(const qs_bodies *bodies, const qs_stepped *stepped,
                                  const qs_vec2 *places, const sift_batch *batch, size_t at)
{
    qs_floats lines[4];
    qs_xy offsets[4];
    double extents[4];
#pragma GCC unroll 4
    for (size_t lane = 0; lane < 4; lane++) {
        size_t mover = qs_key_a(batch->passes[at + lane]);
        size_t other = qs_key_b(batch->passes[at + lane]);
        lines[lane] = qs_floats_load(&stepped->lines.items[stepped->ranks.items[mover]]);
        offsets[lane] = qs_xy_load(&places[other]) - qs_xy_load(&bodies->position[mover]);
        extents[lane] = bodies->extent[other];
    }
    qs_floats_transpose(lines);
    qs_floats low = qs_xy_narrow(offsets[0], offsets[1]);
    qs_floats high = qs_xy_narrow(offsets[2], offsets[3]);
    return (four_passes){
        lines[0],
        lines[1],
        lines[3],
        QS_SHUFFLE(low, high, 0, 2, 4, 6),
        QS_SHUFFLE(low, high, 1, 3, 5, 7),
        lines[2] + qs_xy_narrow((qs_xy){extents[0], extents[1]}, (qs_xy){extents[2], extents[3]})};
}

/* Returns a bit for each that may touch. What is not a number may touch at every sub-step. */
QS_INLINE unsigned find_substeps(const four_passes *it, sift_batch *batch, size_t at)
{
    const qs_floats one = qs_floats_of(1);
    qs_floats rounding = (qs_floats_abs(it->x) + qs_floats_abs(it->y) + it->reach) * 0x1p-18F;
    qs_floats reach = it->reach + rounding;
    /* From here on, lengths are in strides. */
    qs_floats scale = one / (it->stride_x * it->stride_x + it->stride_y * it->stride_y);
    qs_floats along = (it->x * it->stride_x + it->y * it->stride_y) * scale;
    qs_floats aside = (it->x * it->stride_y - it->y * it->stride_x) * scale;
    qs_floats squared_half_chord = reach * reach * scale - aside * aside;
    qs_floats half_chord = qs_floats_sqrt(squared_half_chord);
    along += one; /* so that converting to whole numbers rounds up */
    qs_floats limit = qs_floats_of(UNSIFTED);
    qs_floats from = qs_floats_min(qs_floats_max(along - half_chord, one), limit);
    qs_ints first = __builtin_convertvector(from, qs_ints);
    qs_ints end = __builtin_convertvector(
        qs_floats_max(qs_floats_min(along + half_chord, limit), one), qs_ints);
    memcpy(batch->firsts + at, &first, sizeof first);
    memcpy(batch->ends + at, &end, sizeof end);
    return qs_floats_bits(~(squared_half_chord < 0) & (first < end) & (from < it->steps + one));
}

/* The others are at `places`. Returns a bit for each that may touch. There are two loops, so that
 * the first one's cache misses overlap. */
static uint64_t sift(const qs_bodies *restrict bodies, const qs_stepped *restrict stepped,
                     const qs_vec2 *places, sift_batch *restrict batch)
{
    size_t count = batch->count;
    for (size_t i = count; i % 4; i++)
        batch->passes[i] = batch->passes[0];
    four_passes fours[BATCH / 4];
    for (size_t i = 0; i < count; i += 4)
        fours[i / 4] = gather_four(bodies, stepped, places, batch, i);
    uint64_t passed = 0;
    for (size_t i = 0; i < count; i += 4)
        passed |= (uint64_t)find_substeps(&fours[i / 4], batch, i) << i;
    return count > 0 ? passed & qs_low_bits(count) : 0;
}

static void keep(qs_stepped *stepped, const sift_batch *batch, uint64_t passed)
{
    size_t count = stepped->sifted.count;
    qs_sifted_pass *sifted = stepped->sifted.items;
    uint64_t *keys = stepped->sifted_keys.items;
    uint32_t i;
    QS_EACH_BIT (i, passed, 0) {
        uint32_t mover = qs_key_a(batch->passes[i]);
        uint32_t other = qs_key_b(batch->passes[i]);
        sifted[count] = (qs_sifted_pass){mover, other, batch->firsts[i], batch->ends[i]};
        if (batch->ends[i] == UNSIFTED)
            stepped->plans.items[stepped->ranks.items[mover]].has_unsifted = true;
        keys[count++] = qs_key_for(mover, other);
    }
    stepped->sifted.count = stepped->sifted_keys.count = count;
}

/* With no branch to mispredict. */
QS_INLINE uint64_t swap_halves_if(bool swaps, uint64_t key)
{
    unsigned bits = 32U * swaps;
    return key << bits | key >> -bits % 64;
}

/* Fast bodies move one at a time. So of two, the earlier passes the later where that is now, and
 * the later passes the earlier where that has ended. */
static void sift_pairs(const qs_bodies *bodies, qs_stepped *stepped, const uint64_t *keys,
                       size_t count)
{
    const uint8_t *flags = bodies->flags;
    sift_batch now;
    uint64_t both_fast = 0;
    for (size_t i = now.count = count; i-- > 0;) {
        uint64_t pass = swap_halves_if(!(flags[qs_key_a(keys[i])] & QS_IS_FAST), keys[i]);
        now.passes[i] = pass;
        both_fast = 2 * both_fast + ((flags[qs_key_b(pass)] & QS_IS_FAST) != 0);
    }
    uint64_t passed = sift(bodies, stepped, bodies->position, &now);
    sift_batch ended;
    ended.count = 0;
    uint32_t i;
    QS_EACH_BIT (i, both_fast, 0) {
        ended.passes[ended.count++] = swap_halves_if(true, now.passes[i]);
        /* An attached body moves in its root's turn, so it may be anywhere. */
        if (bodies->traits[qs_key_b(now.passes[i])] & QS_IS_ATTACHED) {
            passed |= qs_bit(i);
            now.firsts[i] = 1;
            now.ends[i] = UNSIFTED;
        }
    }
    keep(stepped, &now, passed);
    keep(stepped, &ended, sift(bodies, stepped, bodies->next, &ended));
}

static bool sift_all(const qs_world *world, qs_stepped *stepped)
{
    const qs_keys *pairs = qs_unlisted_fast_pairs(&world->cache);
    stepped->sifted.count = stepped->sifted_keys.count = 0;
    for (size_t first = 0; first < pairs->count; first += BATCH) {
        size_t room = stepped->sifted.count + 2 * (size_t)BATCH;
        if (!QS_RESERVE_IN(world->allocator, &stepped->sifted, room) ||
            !QS_RESERVE_IN(world->allocator, &stepped->sifted_keys, room))
            return false;
        sift_pairs(&world->bodies, stepped, pairs->items + first,
                   pairs->count - first < BATCH ? pairs->count - first : BATCH);
    }
    return true;
}

/* ---- Each body's neighbours ---- */

/* Counts each mover's neighbours in `counts`, by rank. A pass that repeats loses its mover. */
static void count_neighbours(const qs_world *world, const qs_stepped *stepped, uint32_t *counts)
{
    const uint32_t *places = world->cache.places.items;
    uint8_t *listed =
        memset(stepped->listed_movers.items, 0, world->cache.lists[QS_DELTA_PAIRS].count);
    const uint32_t *ranks = stepped->ranks.items;
    qs_sifted_pass *sifted = stepped->sifted.items;
    for (size_t i = 0, count = stepped->sifted.count; i < count; i++) {
        uint8_t which = sifted[i].mover < sifted[i].other ? 1 : 2;
        if (listed[places[i]] & which)
            sifted[i].mover = QS_NONE;
        else
            counts[ranks[sifted[i].mover]]++;
        listed[places[i]] |= which;
    }
}

/* A counting sort by rank. */
static bool gather_neighbours(const qs_world *world, qs_stepped *stepped)
{
    size_t count = stepped->sifted.count;
    size_t ranks = (world->bodies.fast.count + 3) / 4 * 4; /* as qs_counts_to_starts needs */
    if (!QS_RESERVE_IN(world->allocator, &stepped->starts, ranks + 1) ||
        !QS_RESERVE_IN(world->allocator, &stepped->neighbours, count + 1) ||
        !QS_RESERVE_IN(world->allocator, &stepped->listed_movers,
                       world->cache.lists[QS_DELTA_PAIRS].count + 1))
        return false;
    /* Each rank's entry, one place late, runs from its start to its end: the start of the next. */
    uint32_t *next = (uint32_t *)memset(stepped->starts.items, 0, (ranks + 1) * sizeof *next) + 1;
    count_neighbours(world, stepped, next);
    qs_counts_to_starts(next, ranks, 0);
    for (size_t i = 0; i < count; i++) {
        qs_sifted_pass pass = stepped->sifted.items[i];
        uint32_t pair = qs_pair_at(QS_DELTA_PAIRS, world->cache.places.items[i]);
        if (pass.mover != QS_NONE)
            stepped->neighbours.items[next[stepped->ranks.items[pass.mover]]++] =
                (qs_substep_candidate){pass.other, pair, pass.first, pass.end};
    }
    return true;
}

void qs_list_fast_neighbours(qs_world *world, qs_stepped *stepped)
{
    if (!qs_check_memory(world, plan_lines(world, stepped) && sift_all(world, stepped)))
        return;
    qs_list_fast_pairs(world, &stepped->sifted_keys);
    if (world->status == QS_OK)
        qs_check_memory(world, gather_neighbours(world, stepped));
}
