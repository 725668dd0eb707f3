/* A moving body as far as its box is concerned: where it can be, and the box that covers that. */
#ifndef QS_WORLD_MOVER_H
#define QS_WORLD_MOVER_H

#include "base/lanes.h"
#include "world/walls.h"

/* A range of positions. */
typedef struct qs_area {
    qs_xy min, max;
} qs_area;

typedef struct qs_mover {
    uint32_t body;
    qs_xy from, move;
    qs_area bounds, room;
    double speed; /* the longer side of the move */
    double skin_allowance;
    bool fast, slides;
} qs_mover;

QS_INLINE qs_area qs_load_area(const qs_rect *rect)
{
    return (qs_area){qs_xy_load(&rect->min), qs_xy_load(&rect->max)};
}

QS_INLINE qs_area qs_grown(qs_area places, double by)
{
    return (qs_area){places.min - by, places.max + by};
}

QS_INLINE qs_mover qs_mover_at(const qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_mover it = {.body = body,
                   .from = qs_xy_load(&bodies->position[body]),
                   .move = qs_xy_load(&bodies->velocity[body]) / world->tick_rate,
                   .bounds = qs_load_area(&bodies->bounds[body])};
    if (bodies->traits[body] & QS_SPINS) {
        qs_rect turning = qs_turning_bounds(bodies, body);
        it.bounds = qs_load_area(&turning);
    }
    qs_area walls = qs_load_area(&world->bounds);
    it.room = (qs_area){walls.min - it.bounds.min, walls.max - it.bounds.max};
    qs_xy sides = qs_xy_abs(it.move);
    it.speed = qs_max(sides[0], sides[1]);
    it.fast = sides[0] + sides[1] > world->settings.step;
    it.skin_allowance = world->skin_allowance;
    it.slides = world->settings.response == QS_SLIDE && qs_is_blockable(world, body);
    return it;
}

QS_INLINE qs_area qs_held_in_room(const qs_mover *it, qs_area places)
{
    qs_xy least = qs_xy_min(it->room.min, it->from);
    qs_xy most = qs_xy_max(it->room.max, it->from);
    return (qs_area){qs_xy_min(qs_xy_max(places.min, least), most),
                     qs_xy_min(qs_xy_max(places.max, least), most)};
}

/* Where its position can be from one time to another, in frames, if its velocity holds. */
QS_INLINE qs_area qs_places_during(const qs_mover *it, double first, double last)
{
    qs_xy start = it->from + it->move * first;
    qs_xy end = it->from + it->move * last;
    qs_area places = {qs_xy_min(start, end), qs_xy_max(start, end)};
    if (it->slides) {
        /* A slide is at right angles to what it loses, so it stays in the circle on the move. */
        qs_xy middle = it->from + it->move * 0.5;
        double radius = qs_min(qs_length(qs_xy_vec2(it->move)) / 2, it->speed) + it->skin_allowance;
        places = (qs_area){qs_xy_min(places.min, middle - radius),
                           qs_xy_max(places.max, middle + radius)};
    }
    return qs_held_in_room(it, places);
}

/* More than the error of rounding to float, or of any sum of doubles in the exact tests. */
QS_INLINE double qs_rounding_pad(qs_area places, double extent)
{
    qs_xy furthest = qs_xy_max(places.max, -places.min);
    return 0x1p-21 * (qs_max(furthest[0], furthest[1]) + extent) + 1e-30;
}

QS_INLINE qs_box qs_box_over(qs_area places, qs_area bounds, double pad)
{
    const qs_xy largest = {1e30, 1e30};
    qs_area box = qs_grown((qs_area){places.min + bounds.min, places.max + bounds.max}, pad);
    qs_floats sides = qs_xy_narrow(qs_xy_min(qs_xy_max(box.min, -largest), largest),
                                   qs_xy_min(qs_xy_max(box.max, -largest), largest));
    return (qs_box){sides[0], sides[1], sides[2], sides[3]};
}

QS_INLINE qs_box qs_tight_box(const qs_world *world, const qs_mover *it, qs_area places)
{
    return qs_box_over(places, it->bounds, qs_rounding_pad(places, world->bodies.extent[it->body]));
}

QS_INLINE bool qs_mover_nears_tiles(const qs_world *world, const qs_mover *it, qs_area places)
{
    return world->grid.solid &&
           qs_tiles_near(world, (qs_rect){qs_xy_vec2(places.min), qs_xy_vec2(places.max)},
                         qs_turning_bounds(&world->bodies, it->body));
}

#endif
