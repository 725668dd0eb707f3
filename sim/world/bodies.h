/* Where bodies are stored: one array a property, in creation order.
 *
 * A body's index is its slot in the broadphase, and orders it for moves, hits and events. A removed
 * body leaves a hole, until there are enough holes to be worth closing. */
#ifndef QS_WORLD_BODIES_H
#define QS_WORLD_BODIES_H

#include "base/bits.h"
#include "geometry/shape.h"
#include "quadsweep_plugin.h"

#define QS_NONE UINT32_MAX

enum {
    QS_IS_ALIVE = QS_SLOT_PRESENT,
    QS_IS_STATIC = QS_SLOT_STATIC,
    QS_IS_CHANGED = QS_SLOT_CHANGED,
    QS_IS_SHAPED = 8, /* the test of bounding circles does not settle whether it touches */
    QS_IS_BLOCKER = 16,
    QS_IS_REACTIVE = 32, /* it has an on_hit */
    QS_IS_FAST = 64,     /* it has sub-steps still to take in this frame */
    QS_IS_KEPT = 128     /* it may be in pairs of the kept list */
};

/* These spare the loops over all bodies a look at qs_body. */
enum {
    QS_SPINS = 1,
    QS_STEERS = 2, /* it has a motor */
    QS_HAS_ANGLE = 4,
    QS_STOPS = 8 /* on a hit */
};

typedef enum qs_stage {
    QS_UNBORN,
    QS_LIVING,
    QS_DYING, /* removed in the latest frame, and still readable */
    QS_BURIED /* a hole */
} qs_stage;

/* What the loops over all bodies do not need. */
typedef struct qs_body {
    qs_core *core;
    double radius, angle, spin;
    qs_vec2 parked; /* its position while it is out of play */
    uint64_t blocks;
    uint32_t group, pierce, spawn_frame, lifetime;
    uint32_t motor; /* or QS_NONE */
    uint8_t stage, on_hit, on_wall;
} qs_body;

typedef struct qs_float2 {
    float x, y;
} qs_float2;

typedef struct qs_bodies {
    uint32_t count, capacity, holes;
    qs_body_id last_id;
    unsigned any_flags, any_traits; /* of all bodies ever added, to skip what no body needs */

    /* Not a number while the body is out of play, so that it touches nothing and needs no check. */
    qs_vec2 *position;
    qs_vec2 *next; /* where it is heading. The two arrays trade places in each frame */
    qs_vec2 *velocity;

    /* While its position is strictly between these, it is inside `box` and clear of all walls. */
    qs_float2 *leash_min, *leash_max;
    qs_box *box; /* what the broadphase knows: all that it may cover for some frames */

    qs_rect *bounds; /* of its shape, relative to its position */
    double *extent;  /* the radius of its bounding circle */
    float *inner;    /* of a circle well inside its shape, which may be negative */
    uint8_t *flags, *traits;
    qs_filter *filter;
    qs_body_id *id;
    qs_body *body;

    uint64_t *moving;   /* the set of those that are alive and not static */
    uint64_t *spinning; /* of those, the ones that spin; other bits mean nothing */
    uint64_t *astray;   /* the set of those that cannot simply go to `next` in this frame */
} qs_bodies;

/* Adds a zeroed body at the end, with the next id. False when memory runs out. */
bool qs_bodies_append(qs_bodies *bodies);
void qs_bodies_free(qs_bodies *bodies);

/* QS_NONE if the id is unknown or buried. */
uint32_t qs_bodies_find(const qs_bodies *bodies, qs_body_id id);

/* Closes the holes. `new_index` gets each old index's new one, or QS_NONE. */
void qs_bodies_compact(qs_bodies *bodies, uint32_t *new_index);

/* Until the first compaction, this spares a read of memory. */
static inline qs_body_id qs_id_of(const qs_bodies *bodies, uint32_t index)
{
    return bodies->last_id == bodies->count ? index + 1 : bodies->id[index];
}

/* Takes a body out of play, keeping its position in `parked`. */
void qs_bodies_park(qs_bodies *bodies, uint32_t index);

void qs_bodies_turn(qs_bodies *bodies, uint32_t index, double angle);

static inline qs_shape qs_shape_at(const qs_bodies *bodies, uint32_t index, qs_vec2 position)
{
    return (qs_shape){bodies->body[index].core, bodies->body[index].radius, position};
}

/* Its bounds, or for a spinning body the box around all its turns. */
static inline qs_rect qs_turning_bounds(const qs_bodies *bodies, uint32_t index)
{
    const qs_body *body = &bodies->body[index];
    if (!(bodies->traits[index] & QS_SPINS) || !body->core)
        return bodies->bounds[index];
    return qs_rect_grow((qs_rect){{0, 0}, {0, 0}}, body->core->extent + body->radius);
}

/* Puts every body at its `next`. */
static inline void qs_bodies_arrive(qs_bodies *bodies)
{
    qs_vec2 *previous = bodies->position;
    bodies->position = bodies->next;
    bodies->next = previous;
}

static inline void qs_bodies_set_moving(qs_bodies *bodies, uint32_t index)
{
    qs_set_bit(bodies->moving, index);
    (bodies->traits[index] & QS_SPINS ? qs_set_bit : qs_clear_bit)(bodies->spinning, index);
}

static inline void qs_clear_flags(qs_bodies *bodies, uint32_t index, unsigned flags)
{
    bodies->flags[index] &= (uint8_t)~flags;
}

#endif
