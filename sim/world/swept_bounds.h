/* Where a moving body can be during a frame, in any motion mode, and the box that covers that. */
#ifndef QS_WORLD_SWEPT_BOUNDS_H
#define QS_WORLD_SWEPT_BOUNDS_H

#include "base/lanes.h"
#include "world/walls.h"

/* A range of positions. */
typedef struct qs_xy_rect {
    qs_xy min, max;
} qs_xy_rect;

typedef struct qs_body_move {
    uint32_t body;
    qs_xy from, move;
    qs_xy_rect bounds, allowed;
    double speed; /* the longer side of the move */
    double skin_allowance;
    bool fast;
    bool may_turn_aside; /* a wall may send it in a new direction, not only shorten an axis */
} qs_body_move;

QS_INLINE qs_xy_rect qs_xy_rect_load(const qs_rect *rect)
{
    return (qs_xy_rect){qs_xy_load(&rect->min), qs_xy_load(&rect->max)};
}

QS_INLINE qs_xy_rect qs_xy_rect_grow(qs_xy_rect positions, double by)
{
    return (qs_xy_rect){positions.min - by, positions.max + by};
}

QS_INLINE qs_xy_rect qs_xy_turning_bounds(const qs_bodies *bodies, uint32_t body)
{
    qs_xy radius = {bodies->extent[body], bodies->extent[body]};
    if (!(bodies->any_flags & QS_IS_SHAPED))
        return (qs_xy_rect){0 - radius, radius}; /* which saves a read of memory */
    if (!(bodies->traits[body] & QS_SPINS))
        return qs_xy_rect_load(&bodies->bounds[body]);
    qs_rect turning = qs_turning_bounds(bodies, body);
    return (qs_xy_rect){{turning.min.x, turning.min.y}, {turning.max.x, turning.max.y}};
}

QS_INLINE bool qs_may_slide(const qs_world *world, uint32_t body)
{
    return world->settings.response == QS_SLIDE && qs_is_blockable(&world->bodies, body);
}

/* A move is amended for the `block` response, and for a body that ignores walls. */
QS_INLINE bool qs_needs_amending(const qs_world *world, uint32_t body)
{
    return world->settings.response == QS_BLOCK || (world->bodies.traits[body] & QS_IGNORES_WALLS);
}
void qs_amend_move(const qs_world *world, qs_body_move *it);

QS_INLINE qs_body_move qs_body_move_of(const qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_xy_rect bounds = qs_xy_turning_bounds(bodies, body);
    qs_xy_rect walls = qs_xy_rect_load(&world->bounds);
    qs_xy move = qs_xy_load(&bodies->velocity[body]) / world->tick_rate;
    qs_xy sides = qs_xy_abs(move);
    qs_body_move it = {
        body,
        qs_xy_load(&bodies->position[body]),
        move,
        bounds,
        {walls.min - bounds.min, walls.max - bounds.max},
        qs_max(sides[0], sides[1]),
        world->fat_boxes.skin_allowance,
        sides[0] + sides[1] > world->settings.step,
        qs_may_slide(world, body),
    };
    if (!qs_needs_amending(world, body))
        return it;
    qs_body_move amended = it; /* a copy, so that `it` can stay in registers */
    qs_amend_move(world, &amended);
    return amended;
}

QS_INLINE qs_xy_rect qs_clamp_to_allowed(const qs_body_move *it, qs_xy_rect positions)
{
    qs_xy least = qs_xy_min(it->allowed.min, it->from);
    qs_xy most = qs_xy_max(it->allowed.max, it->from);
    return (qs_xy_rect){qs_xy_min(qs_xy_max(positions.min, least), most),
                        qs_xy_min(qs_xy_max(positions.max, least), most)};
}

/* Where its position can be from one time to another, in frames, if its velocity holds. */
QS_INLINE qs_xy_rect qs_positions_during(const qs_body_move *it, double first, double last)
{
    qs_xy start = it->from + it->move * first;
    qs_xy end = it->from + it->move * last;
    qs_xy_rect positions = {qs_xy_min(start, end), qs_xy_max(start, end)};
    if (it->may_turn_aside) {
        /* A slide is at right angles to what it loses, so it stays in the circle on the move. */
        double radius = qs_min(qs_length(qs_xy_vec2(it->move)) / 2, it->speed);
        radius += radius * 0x1p-50; /* on a vast move, half of it less the radius is all rounding */
        qs_xy half = it->move * 0.5;
        qs_xy_rect circle =
            qs_xy_rect_grow((qs_xy_rect){it->from + (half - radius), it->from + (half + radius)},
                            it->skin_allowance);
        positions = (qs_xy_rect){qs_xy_min(positions.min, circle.min),
                                 qs_xy_max(positions.max, circle.max)};
    }
    return qs_clamp_to_allowed(it, positions);
}

/* More than the error of rounding to float, or of any sum of doubles in the exact tests. */
QS_INLINE double qs_rounding_pad(qs_xy_rect positions, double extent)
{
    qs_xy furthest = qs_xy_max(positions.max, -positions.min);
    return 0x1p-21 * (qs_max(furthest[0], furthest[1]) + extent) + 1e-30;
}

QS_INLINE qs_box qs_box_over(qs_xy_rect positions, qs_xy_rect bounds, double pad)
{
    const qs_xy largest = {1e30, 1e30};
    qs_xy_rect box =
        qs_xy_rect_grow((qs_xy_rect){positions.min + bounds.min, positions.max + bounds.max}, pad);
    qs_floats sides = qs_xy_narrow(qs_xy_min(qs_xy_max(box.min, -largest), largest),
                                   qs_xy_min(qs_xy_max(box.max, -largest), largest));
    qs_box narrow;
    qs_floats_store(&narrow, sides);
    return narrow;
}

/* A float box that holds a rectangle. */
QS_INLINE qs_box qs_box_around(qs_rect rect)
{
    qs_xy_rect area = qs_xy_rect_load(&rect);
    return qs_box_over(area, (qs_xy_rect){{0, 0}, {0, 0}}, qs_rounding_pad(area, 0));
}

QS_INLINE qs_box qs_tight_box(const qs_world *world, const qs_body_move *it, qs_xy_rect positions)
{
    return qs_box_over(positions, it->bounds,
                       qs_rounding_pad(positions, world->bodies.extent[it->body]));
}

QS_INLINE bool qs_move_nears_tiles(const qs_world *world, const qs_body_move *it,
                                   qs_xy_rect positions)
{
    return world->grid.solid &&
           qs_tiles_near(world, (qs_rect){qs_xy_vec2(positions.min), qs_xy_vec2(positions.max)},
                         qs_turning_bounds(&world->bodies, it->body));
}

#endif
