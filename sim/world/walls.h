/* Tiles and bounds, as one moving body meets them. */
#ifndef QS_WORLD_WALLS_H
#define QS_WORLD_WALLS_H

#include "tiles/box.h"
#include "world/world.h"

/* The positions at which a shape with these bounds is inside the world's. */
static inline qs_rect qs_allowed_positions(const qs_world *world, qs_rect bounds)
{
    return (qs_rect){qs_sub(world->bounds.min, bounds.min), qs_sub(world->bounds.max, bounds.max)};
}

/* Clamps a destination to `allowed`. A body that is already outside may stay, but not go
 * further out. */
static inline qs_vec2 qs_clamp_move(qs_rect allowed, qs_vec2 from, qs_vec2 to)
{
    return qs_lower(qs_upper(to, qs_lower(allowed.min, from)), qs_upper(allowed.max, from));
}

/* Whether a wall ends a move. A switch, so that the compiler asks about any new action. */
static inline bool qs_ends_at_wall(qs_wall_action action)
{
    switch (action) {
    case QS_WALL_SLIDE:
    case QS_WALL_BOUNCE:
        return false;
    case QS_WALL_STOP:
    case QS_WALL_REMOVE:
        break;
    }
    return true;
}

/* Whether a tile could stop a body with these bounds, while its position is within `positions`. */
bool qs_tiles_near(const qs_world *world, qs_rect positions, qs_rect bounds);

/* One body's walls, for one frame. */
typedef struct qs_walls {
    uint32_t body;
    qs_rect allowed;
    double t; /* the time of its present step, for a hit */
    bool has_tiles;
    qs_tile_box tile_box;
    bool rests[2]; /* by axis: it has hit a wall, and moves no more in this frame */
    bool ended;    /* on_wall has stopped or removed the body */
} qs_walls;

static inline void qs_walls_start(qs_walls *walls, const qs_world *world, uint32_t body)
{
    qs_rect bounds = qs_turning_bounds(&world->bodies, body);
    walls->body = body;
    bool is_free = world->bodies.traits[body] & QS_IGNORES_WALLS;
    walls->allowed = is_free ? QS_EVERYWHERE : qs_allowed_positions(world, bounds);
    walls->t = 1;
    walls->has_tiles = world->grid.solid && !is_free;
    walls->rests[QS_X] = walls->rests[QS_Y] = walls->ended = false;
    if (walls->has_tiles)
        walls->tile_box = qs_tile_box_of(&world->grid, bounds, world->bodies.filter[body].layer);
}

/* A quick look that spares most sub-steps the full test. */
static inline bool qs_walls_are_clear(const qs_walls *walls, qs_vec2 to)
{
    return !(walls->has_tiles | walls->rests[QS_X] | walls->rests[QS_Y]) &&
           qs_rects_meet(walls->allowed, (qs_rect){to, to});
}

/* Reports the hit of a body that was stopped at `at`, and applies on_wall for the axis. */
void qs_walls_hit(qs_world *world, qs_walls *walls, qs_vec2 at, qs_axis axis, bool forwards);

/* How far a tiny shift may go, along x and then y. It counts as no hit. */
qs_vec2 qs_walls_allow(const qs_walls *walls, qs_vec2 from, qs_vec2 to);

/* One sub-step, along x and then along y; returns where it ends. */
qs_vec2 qs_walls_step(qs_world *world, qs_walls *walls, qs_vec2 from, qs_vec2 to);

#endif
