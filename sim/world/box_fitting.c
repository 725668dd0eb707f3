#include "world/box_fitting.h"

#include "broadphase/cells.h"
#include "world/block.h"
#include "world/sides.h"
#include "world/swept_bounds.h"

enum {
    BODIES_IN_CACHE = 4096, /* the nearest caches */
    PREFETCH_AHEAD = 8      /* in bodies */
};

/* ---- One frame's move ---- */

/* Under `block` this only has to be right as a rule: a body that leaves its box finds its pairs. */
static void amend_for_block(const qs_world *world, qs_body_move *it)
{
    const qs_bodies *bodies = &world->bodies;
    double margin = qs_block_margin(bodies, it->body);
    qs_xy_rect clear = qs_xy_rect_grow(it->allowed, -margin);
    it->bounds = qs_xy_rect_grow(it->bounds, margin);
    it->skin_allowance = 0;
    if (bodies->traits[it->body] & QS_IGNORES_WALLS)
        return;
    if (bodies->traits[it->body] & QS_STEERS)
        it->bounds = qs_xy_rect_grow(
            it->bounds, world->steering.all.items[bodies->body[it->body].steering].ride);
    qs_xy end = it->from + it->move;
    qs_xy_rect line = {qs_xy_min(it->from, end), qs_xy_max(it->from, end)};
    bool reaches_bounds =
        qs_xy_bits((qs_xy_mask)((line.min <= clear.min) | (line.max >= clear.max)));
    bool is_blockable = qs_is_blockable(bodies, it->body);
    it->may_turn_aside =
        (is_blockable && it->fast) || reaches_bounds || qs_move_nears_tiles(world, it, line);
    /* In the open it keeps a safe range, and its box has room for a blocker to turn it. */
    if (is_blockable && !it->may_turn_aside)
        it->bounds = qs_xy_rect_grow(it->bounds, it->speed / 2);
    /* A bounce can go back the way that it came, which a circle on the move does not hold. */
    if (it->may_turn_aside && bodies->body[it->body].on_wall == QS_WALL_BOUNCE)
        it->skin_allowance = qs_min(qs_length(qs_xy_vec2(it->move)), 2 * it->speed);
    /* A shape that spins gets nearer to the bounds than the box around all its turns. */
    double turning = bodies->traits[it->body] & QS_SPINS ? 2 * bodies->extent[it->body] : 0;
    it->allowed = it->may_turn_aside ? qs_xy_rect_grow(it->allowed, turning) : clear;
}

void qs_amend_move(const qs_world *world, qs_body_move *it)
{
    unsigned traits = world->bodies.traits[it->body];
    if (world->settings.response == QS_BLOCK)
        amend_for_block(world, it);
    if (traits & QS_IGNORES_WALLS)
        it->allowed = qs_xy_rect_load(&QS_EVERYWHERE);
    /* Its root may be deflected, wherever it is itself. */
    it->may_turn_aside |= (traits & QS_IS_ATTACHED) != 0;
}

/* ---- Where a slow body is expected to go ---- */

/* In every lane. The sides of a point have the same two sizes twice. */
QS_INLINE qs_floats longer_axis(qs_floats sizes)
{
    return qs_floats_max(sizes, (qs_floats){sizes[1], sizes[0], sizes[3], sizes[2]});
}

typedef struct box_forecast {
    qs_floats drift;  /* how far each side goes in a frame, at most */
    qs_floats wobble; /* how much further it may be at any time */
    bool is_straight; /* it has kept its velocity since its box was fitted */
} box_forecast;

/* It has gone some way in the `past` frames, and only the share of its move that it made good is
 * trusted. If it turned to one side, it is taken to go on turning for the frames `ahead`. The
 * numbers are tuned on bodies that circle, jitter and crowd, and only decide speed. */
QS_INLINE box_forecast forecast_of_turning(qs_floats move, qs_floats speed, qs_floats gone,
                                           float past, float ahead)
{
    qs_floats mean_move = gone / past;
    qs_floats along = mean_move * move;
    qs_floats squares = move * move;
    float share = qs_minf(qs_maxf((along[0] + along[1]) / (squares[0] + squares[1]), 0), 1);
    /* What a few frames of jitter add up to says nothing about where it is going. */
    float weight = share > 0 ? qs_minf((ahead + 1) / (past + 1), 8) : qs_minf(past / 32, 1);
    qs_floats turn = qs_floats_min((move * share - mean_move) * weight, speed);
    qs_floats error = qs_floats_min(qs_floats_abs(turn), speed);
    qs_floats aside = qs_floats_max(turn, error / 2) + longer_axis(error) / 4;
    return (box_forecast){move * qs_minf(1.25F * share, 1) + aside, speed * (2 - 2 * share), false};
}

/* Many games move a body by setting its position a little further in each frame. Any longer jump
 * says nothing of where it is going. */
QS_INLINE bool has_jumped(const qs_bodies *bodies, uint32_t body, qs_floats mean_move)
{
    return qs_floats_bits(mean_move < qs_floats_of((float)bodies->extent[body])) != 15;
}

static box_forecast forecast_of_placed(const qs_bodies *bodies, uint32_t body, qs_floats move,
                                       qs_floats mean_move)
{
    if (has_jumped(bodies, body, mean_move))
        return (box_forecast){move, {0}, false};
    qs_floats speed = longer_axis(qs_floats_abs(mean_move));
    return (box_forecast){qs_floats_max(mean_move, move) + speed / 4, speed, false};
}

/* A body that steers, jitters or is held back in a crowd will probably go on doing so. One turn
 * after straight flight, such as a bounce, is taken to be the only one. */
QS_INLINE box_forecast forecast_of(const qs_world *world, uint32_t body, qs_floats from,
                                   qs_floats move, float ahead)
{
    const qs_bodies *bodies = &world->bodies;
    qs_floats gone = from - qs_flip_minimums(qs_floats_twice(&bodies->fitted_at[body]));
    float frames = (uint8_t)(world->stats.frame - bodies->fitted[body]);
    qs_floats speed = longer_axis(qs_floats_abs(move));
    if (!(bodies->flags[body] & QS_IN_BASE_PAIRS))
        return (box_forecast){move, {0}, false};
    if (bodies->traits[body] & QS_WAS_PLACED)
        return forecast_of_placed(bodies, body, move, gone / frames);
    bool is_straight = !qs_floats_bits((gone - move * frames) * qs_floats_of(64) > speed * frames);
    if (is_straight || (bodies->traits[body] & QS_FLEW_STRAIGHT))
        return (box_forecast){move, {0}, is_straight};
    return forecast_of_turning(move, speed, gone, frames, ahead);
}

double qs_expected_travel(const qs_world *world, uint32_t body)
{
    qs_xy from = qs_xy_load(&world->bodies.position[body]);
    qs_xy move = qs_xy_load(&world->bodies.velocity[body]) / world->tick_rate;
    qs_floats drift = forecast_of(world, body, qs_sides_of(from, from), qs_sides_of(move, move),
                                  (float)world->fat_boxes.schedule.period)
                          .drift;
    qs_floats ahead = qs_floats_max(drift, (qs_floats){0});
    return qs_maxf(longer_axis(qs_floats_max(ahead + qs_opposite_sides(ahead),
                                             drift + qs_opposite_sides(drift)))[0],
                   0);
}

/* What the next forecast will go by. A fixed margin needs it too, to plan how long boxes last. */
QS_INLINE void note_fitting(const qs_world *world, uint32_t body, qs_floats from)
{
    memcpy(&world->bodies.fitted_at[body], (qs_float2 *)&from + 1, sizeof(qs_float2));
    world->bodies.fitted[body] = (uint8_t)world->stats.frame;
}

/* The room that it should need around `from` for some frames, besides this frame's move. `space`
 * is what the bounds leave it. It records the forecast. */
QS_INLINE qs_floats room_foreseen(const qs_world *world, uint32_t body, qs_floats from,
                                  qs_floats move, qs_floats space, float frames)
{
    const qs_bodies *bodies = &world->bodies;
    box_forecast forecast = forecast_of(world, body, from, move, frames);
    bodies->traits[body] = (uint16_t)((bodies->traits[body] & ~QS_FLEW_STRAIGHT) |
                                      forecast.is_straight * QS_FLEW_STRAIGHT);
    qs_floats room = forecast.drift * frames;
    qs_floats after_bounce = qs_opposite_sides(room - space - space);
    room = qs_floats_max(qs_floats_max(room, after_bounce), (qs_floats){0}) + forecast.wobble;
    return qs_floats_min(room, qs_floats_of(world->fat_boxes.longest_stretch));
}

/* ---- Its box ---- */

QS_INLINE void store(const qs_bodies *bodies, uint32_t body, qs_floats box, qs_floats safe)
{
    memcpy(&bodies->box[body], &box, sizeof box);
    memcpy(&bodies->safe_min[body], &safe, sizeof(qs_float2));
    memcpy(&bodies->safe_max[body], (qs_float2 *)&safe + 1, sizeof(qs_float2));
    bodies->flags[body] |= QS_IS_CHANGED;
}

/* An empty safe range sends a body down the slow path in every frame. */
QS_INLINE void set_box(const qs_world *world, const qs_body_move *it, qs_xy_rect positions,
                       bool has_safe_range)
{
    double pad = qs_rounding_pad(positions, world->bodies.extent[it->body]);
    qs_box box = qs_box_over(positions, it->bounds, 2 * pad);
    qs_floats safe = {0};
    positions = qs_xy_rect_grow(positions, pad);
    if (has_safe_range && !qs_move_nears_tiles(world, it, positions))
        safe = qs_xy_narrow(qs_xy_max(positions.min, it->allowed.min),
                            qs_xy_min(positions.max, it->allowed.max));
    store(&world->bodies, it->body, qs_floats_load(&box), safe);
}

/* Gives any slow body a box for some frames. */
static void fit_slow(const qs_world *world, uint32_t body, uint32_t frames)
{
    qs_body_move it = qs_body_move_of(world, body);
    qs_xy_rect positions = qs_positions_during(&it, 0, 1);
    if (world->settings.auto_margin) {
        qs_floats room = room_foreseen(
            world, body, qs_sides_of(it.from, it.from), qs_sides_of(it.move, it.move),
            qs_sides_of(it.allowed.min - it.from, it.allowed.max - it.from), (float)frames);
        qs_xy_rect foreseen = {it.from - (qs_xy){room[0], room[1]},
                               it.from + (qs_xy){room[2], room[3]}};
        foreseen =
            qs_clamp_to_allowed(&it, qs_xy_rect_grow(foreseen, it.may_turn_aside ? it.speed : 0));
        positions = (qs_xy_rect){qs_xy_min(foreseen.min, positions.min),
                                 qs_xy_max(foreseen.max, positions.max)};
    } else {
        positions = qs_xy_rect_grow(positions, world->settings.margin);
    }
    set_box(world, &it, positions, !it.may_turn_aside);
}

/* What fitting needs of the world, worked out once for many bodies. */
typedef struct fitting_rules {
    qs_floats walls, margin;
    qs_xy tick_rate;
    bool are_all_plain;
} fitting_rules;

bool qs_are_all_plain(const qs_world *world)
{
    return world->settings.response != QS_BLOCK && world->settings.response != QS_SLIDE &&
           !world->grid.solid && !(world->bodies.any_traits & QS_IGNORES_WALLS) &&
           !(world->bodies.any_flags & QS_IS_SHAPED);
}

QS_INLINE fitting_rules rules_of(const qs_world *world)
{
    qs_xy_rect walls = qs_xy_rect_load(&world->bounds);
    return (fitting_rules){qs_sides_of(walls.min, walls.max),
                           qs_floats_of((float)qs_min(world->settings.margin, 1e30)),
                           {world->tick_rate, world->tick_rate},
                           qs_are_all_plain(world)};
}

/* As qs_rounding_pad, from how far a range of positions is from zero on each axis. All the rounding
 * in floats is less than one pad, and a box gets two. */
QS_INLINE qs_floats pad_for(qs_floats furthest, qs_floats extent)
{
    return (longer_axis(furthest) + extent) * qs_floats_of(0x1p-21F) + qs_floats_of(1e-30F);
}

/* The same as fit_slow in floats, which is twice as fast, for a body that nothing turns aside.
 * False if it is too far out for floats. */
QS_INLINE bool fit_plain(const qs_world *world, fitting_rules rules, uint32_t body, qs_floats from,
                         uint32_t frames)
{
    const qs_bodies *bodies = &world->bodies;
    qs_xy exact_move = qs_xy_load(&bodies->velocity[body]) / rules.tick_rate;
    qs_floats move = qs_sides_of(exact_move, exact_move);
    qs_floats extent = qs_floats_of((float)bodies->extent[body]);
    qs_floats shape = extent;
    if (!rules.are_all_plain) {
        qs_xy_rect bounds = qs_xy_turning_bounds(bodies, body);
        shape = qs_sides_of(bounds.min, bounds.max);
    }
    qs_floats allowed = rules.walls - shape;
    qs_floats room =
        world->settings.auto_margin
            ? qs_floats_max(room_foreseen(world, body, from, move, allowed - from, (float)frames),
                            move)
            : qs_floats_max(move, (qs_floats){0}) + rules.margin;
    qs_floats positions = qs_floats_min(from + room, qs_floats_max(allowed, from));
    qs_floats pad = pad_for(qs_floats_max(positions, qs_opposite_sides(positions)), extent);
    if (qs_floats_bits(pad + move < qs_floats_of(1e20F)) != 15)
        return false;
    positions += pad;
    qs_floats safe = qs_flip_minimums(qs_floats_min(positions, allowed - pad));
    if (!rules.are_all_plain && world->grid.solid &&
        qs_tiles_near(world,
                      (qs_rect){{-positions[0], -positions[1]}, {positions[2], positions[3]}},
                      qs_turning_bounds(bodies, body)))
        safe = (qs_floats){0};
    store(bodies, body, qs_flip_minimums(positions + shape + pad), safe);
    return true;
}

QS_INLINE qs_floats place_of(const qs_bodies *bodies, uint32_t body)
{
    qs_xy position = qs_xy_load(&bodies->position[body]);
    return qs_sides_of(position, position);
}

QS_INLINE void fit_for(const qs_world *world, fitting_rules rules, uint32_t body, qs_floats from,
                       uint32_t frames)
{
    if ((!rules.are_all_plain && (qs_needs_amending(world, body) || qs_may_slide(world, body))) ||
        !fit_plain(world, rules, body, from, frames))
        fit_slow(world, body, frames);
    note_fitting(world, body, from);
    world->bodies.due[body] = (uint8_t)(world->stats.frame + frames);
}

/* What no loop over all bodies keeps in the cache. */
QS_INLINE void prefetch(const qs_bodies *bodies, uint32_t body)
{
    __builtin_prefetch(&bodies->fitted_at[body]);
    __builtin_prefetch(&bodies->extent[body]);
    __builtin_prefetch(&bodies->box[body]);
    if (bodies->any_flags & QS_IS_SHAPED)
        __builtin_prefetch(&bodies->bounds[body]);
}

QS_INLINE void fit_each(const qs_world *world, fitting_rules rules, const uint32_t *bodies,
                        size_t count)
{
    const qs_refit_schedule *schedule = &world->fat_boxes.schedule;
    qs_floats region = schedule->regions[schedule->turn];
    bool are_scattered = world->bodies.count > BODIES_IN_CACHE && schedule->period > 1;
    size_t prefetched = are_scattered && count > PREFETCH_AHEAD ? count - PREFETCH_AHEAD : 0;
    for (size_t i = 0; i < count; i++) {
        if (i < prefetched)
            prefetch(&world->bodies, bodies[i + PREFETCH_AHEAD]);
        qs_floats from = place_of(&world->bodies, bodies[i]);
        fit_for(world, rules, bodies[i], from,
                qs_floats_bits(from > region) ? qs_frames_until_turn(schedule, from[2], from[3])
                                              : schedule->period);
    }
}

void qs_fit_due(const qs_world *restrict world, const uint32_t *bodies, size_t count)
{
    fitting_rules rules = rules_of(world);
    /* Two copies, so that the compiler takes the other cases out of the first. */
    if (rules.are_all_plain)
        fit_each(world, (fitting_rules){rules.walls, rules.margin, rules.tick_rate, true}, bodies,
                 count);
    else
        fit_each(world, rules, bodies, count);
}

/* A body that sets off long before its turn would otherwise keep its whole trail in its box. */
static bool may_keep_old_box(const qs_world *world, qs_box old, qs_box fitted)
{
    double room = world->fat_boxes.longest_stretch + 2 * world->settings.margin;
    return qs_box_size(qs_box_union(old, fitted)) <= qs_box_size(fitted) + room;
}

/* For a body that has no box, or has left it before its turn. The pair cache must check every pair
 * if a box that it knows shrinks before it is due, so as a rule the box only grows. */
static void fit_stray(qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_box old = bodies->box[body];
    bool is_listed = bodies->flags[body] & QS_IN_BASE_PAIRS;
    qs_floats from = place_of(bodies, body);
    bool keeps_turn = is_listed && !((bodies->traits[body] & QS_WAS_PLACED) &&
                                     has_jumped(bodies, body, from - qs_sides_of_box(&old)));
    fit_for(world, rules_of(world), body, from,
            keeps_turn ? (uint8_t)(bodies->due[body] - world->stats.frame)
                       : qs_frames_until_turn(&world->fat_boxes.schedule, from[2], from[3]));
    bool grows = keeps_turn && may_keep_old_box(world, old, bodies->box[body]);
    if (grows)
        bodies->box[body] = qs_box_union(bodies->box[body], old);
    world->cache.finder.any_shrank_early |= is_listed && !grows;
    qs_check_memory(world, QS_PUSH_IN(world->allocator, &world->fat_boxes.strays, body));
}

/* It needs a box as well. */
QS_INLINE void make_fast(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    world->cache.finder.any_shrank_early |= (bodies->flags[body] & QS_IN_BASE_PAIRS) != 0;
    bodies->next[body] = bodies->position[body];
    bodies->flags[body] |= QS_IS_FAST;
    qs_check_memory(world, QS_PUSH_IN(world->allocator, &bodies->fast, body));
}

/* A short cut for a bullet among plain bodies. False if it is slow, or too far out for floats. */
QS_INLINE bool fit_plain_if_fast(const qs_world *world, fitting_rules rules, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_xy move = qs_xy_load(&bodies->velocity[body]) / rules.tick_rate;
    if (!qs_is_fast(qs_xy_vec2(move), world->settings.step))
        return false;
    qs_xy from = qs_xy_load(&bodies->position[body]);
    qs_floats start = qs_sides_of(from, from);
    qs_floats extent = qs_floats_of((float)bodies->extent[body]);
    qs_floats end = qs_sides_of(from + move, from + move);
    qs_floats positions = qs_floats_max(qs_floats_min(end, rules.walls - extent), start);
    qs_floats pad = pad_for(qs_floats_max(positions, qs_opposite_sides(positions)), extent);
    store(bodies, body, qs_flip_minimums(positions + extent + pad + pad), (qs_floats){0});
    return qs_floats_bits(pad + end < qs_floats_of(1e20F)) == 15;
}

QS_INLINE bool box_holds_move(const qs_world *world, const qs_body_move *it)
{
    qs_box needed = qs_tight_box(world, it, qs_positions_during(it, 0, 1));
    return qs_box_contains(&world->bodies.box[it->body], &needed);
}

QS_INLINE void fit_if_needed(qs_world *world, uint32_t body)
{
    unsigned flags = world->bodies.flags[body];
    qs_body_move it = qs_body_move_of(world, body);
    if (it.fast) {
        make_fast(world, body);
        set_box(world, &it, qs_positions_during(&it, 0, 1), false);
    } else if (!(flags & QS_IS_CHANGED) &&
               !((flags & QS_IN_BASE_PAIRS) && box_holds_move(world, &it))) {
        fit_stray(world, body);
    }
}

void qs_fit_slow_path(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    fitting_rules rules = rules_of(world);
    for (size_t at = 0; at < bodies->moving_words.count; at++) {
        size_t word = bodies->moving_words.items[at];
        uint32_t body;
        QS_EACH_BIT (body, bodies->slow_path[word], word) {
            if (rules.are_all_plain && fit_plain_if_fast(world, rules, body))
                make_fast(world, body);
            else if (qs_is_finite(bodies->next[body]))
                fit_if_needed(world, body);
            else
                qs_world_fail(world, QS_LIMIT, body,
                              "its position is no longer finite; slow it down");
        }
    }
}

/* ---- Static bodies ---- */

/* A slider is pushed out to a blocker's skin (swept.h), which for a vast blocker is more than the
 * slider's own pad. This is two skins for each segment that it can take. */
static void allow_for_skin(qs_world *world, uint32_t blocker)
{
    qs_vec2 at = world->bodies.position[blocker];
    double size = fabs(at.x) + fabs(at.y) + world->bodies.extent[blocker];
    world->fat_boxes.skin_allowance =
        qs_max(world->fat_boxes.skin_allowance, qs_min(0x1p-33 * size, 1e300));
}

void qs_fit_static(qs_world *world, uint32_t body)
{
    if (world->settings.motion == QS_SWEPT && (world->bodies.flags[body] & QS_IS_BLOCKER))
        allow_for_skin(world, body);
    qs_body_move it = qs_body_move_of(world, body);
    world->bodies.box[body] = qs_tight_box(world, &it, (qs_xy_rect){it.from, it.from});
}
