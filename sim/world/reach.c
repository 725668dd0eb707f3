/* Each body has a box that holds its whole move. With a margin the box lasts for several frames,
 * and a vector loop finds the few bodies that need more than a step along their velocity. */
#include "world/walls.h"

enum {
    FIRST_HORIZON = 8,
    LONGEST_HORIZON = 64
};

/* Longer boxes mean fewer rebuilds but more candidates. The two costs balance when a typical body
 * travels about this many times its own size between rebuilds. */
static const double SIZES_TO_TRAVEL = 0.8;

/* A body that is steered or blocked strays from its line by about this share of the way. */
static const double WANDER = 0.2;

static const double LARGEST_COORDINATE = 1e30;

/* More than the error of rounding to float, or of any sum of doubles in the exact tests. */
static double rounding_pad(qs_rect places, double extent)
{
    qs_vec2 furthest = qs_upper(places.max, qs_negate(places.min));
    return 0x1p-21 * (qs_max(furthest.x, furthest.y) + extent) + 1e-30;
}

static float narrow(double coordinate)
{
    return (float)qs_clamp(coordinate, -LARGEST_COORDINATE, LARGEST_COORDINATE);
}

static qs_box box_over(qs_rect places, qs_rect bounds, double pad)
{
    qs_rect box = qs_rect_grow(qs_rect_sum(places, bounds), pad);
    return (qs_box){narrow(box.min.x), narrow(box.min.y), narrow(box.max.x), narrow(box.max.y)};
}

void qs_note_changed(qs_world *world, uint32_t body)
{
    if (world->bodies.flags[body] & QS_IS_CHANGED)
        return;
    world->bodies.flags[body] |= QS_IS_CHANGED;
    qs_check_memory(world, QS_PUSH(&world->cache.changed, body));
}

void qs_fit_static(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    qs_rect place = {bodies->position[body], bodies->position[body]};
    bodies->box[body] =
        box_over(place, bodies->bounds[body], rounding_pad(place, bodies->extent[body]));
}

/* A moving body, as far as its box is concerned. */
typedef struct mover {
    uint32_t body;
    qs_vec2 from, move;
    qs_rect bounds, room;
    bool fast, slides;
} mover;

static inline mover mover_at(const qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_vec2 move = qs_divide(bodies->velocity[body], world->tick_rate);
    qs_rect bounds = qs_turning_bounds(bodies, body);
    return (mover){body,
                   bodies->position[body],
                   move,
                   bounds,
                   qs_room_for(world, bounds),
                   qs_is_fast(move, world->settings.step),
                   world->settings.response == QS_SLIDE && qs_is_blockable(world, body)};
}

/* Where its position can be over some frames, if its velocity holds. */
static inline qs_rect places_within(const mover *it, double frames)
{
    qs_rect places = qs_rect_between(it->from, qs_along(it->from, it->move, frames));
    if (it->slides) {
        /* A slide is at right angles to what it loses, so it stays in the circle on the move. */
        qs_vec2 middle = qs_along(it->from, it->move, 0.5);
        double radius = qs_min(qs_length(it->move), fabs(it->move.x) + fabs(it->move.y)) / 2;
        places = qs_rect_union(places, qs_rect_grow((qs_rect){middle, middle}, radius));
    }
    return (qs_rect){qs_hold_in(it->room, it->from, places.min),
                     qs_hold_in(it->room, it->from, places.max)};
}

static inline qs_rect places_with_margin(const qs_world *world, const mover *it)
{
    if (!world->settings.auto_margin)
        return qs_rect_grow(places_within(it, 1), world->settings.margin);
    if (it->fast)
        return places_within(it, 1);
    double frames = world->cache.frames_left;
    qs_rect places = places_within(it, frames);
    if (world->bodies.body[it->body].motor == QS_NONE && !it->slides)
        return places;
    return qs_rect_grow(places, WANDER * frames * qs_max(fabs(it->move.x), fabs(it->move.y)));
}

/* An empty leash sends a body down the careful path in every frame. */
static inline void set_leash(qs_world *world, const mover *it, qs_rect places)
{
    qs_bodies *bodies = &world->bodies;
    qs_rect leash = {qs_upper(places.min, it->room.min), qs_lower(places.max, it->room.max)};
    if (it->fast || it->slides || bodies->body[it->body].spin != 0 ||
        (world->grid.solid && qs_tiles_near(world, places, it->bounds)))
        leash.max = leash.min;
    bodies->leash_min[it->body] = (qs_float2){(float)leash.min.x, (float)leash.min.y};
    bodies->leash_max[it->body] = (qs_float2){(float)leash.max.x, (float)leash.max.y};
}

static inline void refit(qs_world *world, const mover *it)
{
    qs_rect places = places_with_margin(world, it);
    double pad = rounding_pad(places, world->bodies.extent[it->body]);
    world->bodies.box[it->body] = box_over(places, it->bounds, 2 * pad);
    set_leash(world, it, qs_rect_grow(places, pad));
    qs_note_changed(world, it->body);
}

static uint32_t horizon_for(double total_size, double total_move)
{
    if (!(total_move * LONGEST_HORIZON > total_size * SIZES_TO_TRAVEL))
        return LONGEST_HORIZON;
    return (uint32_t)qs_max(total_size * SIZES_TO_TRAVEL / total_move, 2);
}

static void refit_all(qs_world *world)
{
    qs_cache *cache = &world->cache;
    cache->rebuilding = true;
    cache->strays = 0;
    if (world->settings.auto_margin)
        cache->frames_left = cache->horizon ? cache->horizon : FIRST_HORIZON;
    else
        cache->frames_left = world->settings.margin > 0 ? UINT32_MAX : 1;

    double total_size = 0;
    double total_move = 0;
    for (size_t word = 0; word < qs_words_for(world->bodies.count); word++) {
        uint32_t body;
        QS_EACH_BIT (body, world->bodies.moving[word], word) {
            mover it = mover_at(world, body);
            refit(world, &it);
            if (!it.fast) {
                total_size +=
                    qs_min(2 * world->bodies.extent[body],
                           4 * LONGEST_HORIZON * qs_max(fabs(it.move.x), fabs(it.move.y)));
                total_move += qs_max(fabs(it.move.x), fabs(it.move.y));
            }
        }
    }
    cache->horizon = horizon_for(total_size, total_move);
}

static bool box_holds_move(const qs_world *world, const mover *it)
{
    qs_rect places = places_within(it, 1);
    qs_box needed =
        box_over(places, it->bounds, rounding_pad(places, world->bodies.extent[it->body]));
    const qs_box *box = &world->bodies.box[it->body];
    return box->min_x <= needed.min_x && box->min_y <= needed.min_y && needed.max_x <= box->max_x &&
           needed.max_y <= box->max_y;
}

static void attend_to(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    mover it = mover_at(world, body);
    if (!qs_is_finite(bodies->next[body]) ||
        !isfinite(bodies->body[body].angle + bodies->body[body].spin / world->tick_rate)) {
        qs_world_fail(world, QS_LIMIT, body,
                      "its position or angle is no longer finite; slow it down");
        return;
    }
    if (it.fast) {
        bodies->next[body] = it.from;
        bodies->flags[body] |= QS_IS_FAST;
        qs_check_memory(world, QS_PUSH(&world->fast, body));
    }
    bool is_new = bodies->flags[body] & QS_IS_CHANGED;
    if (!world->cache.rebuilding && (is_new || !box_holds_move(world, &it))) {
        world->cache.strays += !it.fast;
        refit(world, &it);
    }
}

/* Beyond this, one rebuild is cheaper than keeping up the recent list. */
static bool too_many_strays(const qs_world *world)
{
    return world->cache.strays > 8 + world->moving / 4;
}

void qs_find_reach(qs_world *world)
{
    qs_cache *cache = &world->cache;
    size_t words = qs_words_for(world->bodies.count);
    cache->rebuilding = false;
    world->fast.count = 0;
    if (cache->frames_left == 0 || too_many_strays(world))
        refit_all(world);
    world->kernels.drift(&world->bodies, 0, words, world->tick_rate, world->settings.step);
    for (size_t word = 0; word < words; word++) {
        uint32_t body;
        QS_EACH_BIT (body, world->bodies.astray[word], word)
            attend_to(world, body);
    }
    if (world->status == QS_OK && too_many_strays(world))
        refit_all(world);
    cache->frames_left--;
}
