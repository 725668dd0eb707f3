/* One-way bodies. Only a body that arrives at the solid face from outside meets one at all. */
#ifndef QS_WORLD_ONE_WAY_H
#define QS_WORLD_ONE_WAY_H

#include "geometry/distance.h"
#include "world/pairs.h"

typedef struct qs_one_way_state {
    QS_ARRAY(qs_vec2) starts; /* every body's position before the move */
    qs_keys dropped;          /* contacts in which a teleport has put one behind the other's face */
    qs_keys sort_scratch;
} qs_one_way_state;

/* Stages, for a world that has a one-way body. The first fills its state before the move, and the
 * second ends the dropped contacts after the final test. */
void qs_remember_starts(qs_world *world);
void qs_end_dropped_contacts(qs_world *world);

static inline bool qs_has_one_way(const qs_bodies *bodies, uint64_t key)
{
    return (bodies->any_traits & QS_IS_ONE_WAY) &&
           ((bodies->traits[qs_key_a(key)] | bodies->traits[qs_key_b(key)]) & QS_IS_ONE_WAY);
}

/* Whether a surface with this outward normal is part of the solid face. Any is, if `one_way` is
 * zero. */
static inline bool qs_is_solid_face(qs_vec2 one_way, qs_vec2 normal)
{
    return qs_is_zero(one_way) || qs_dot(one_way, normal) > 0x1p-10;
}

/* A corner of the solid face stops only a body that comes down on it, not one from the side. */
static inline bool qs_comes_down(qs_vec2 one_way, qs_vec2 move)
{
    return qs_dot(one_way, move) < -0x1p-30 * qs_largest(move);
}

/* Both rules, for a body that moves into a piece of a wall. `normal` points into the wall. */
static inline bool qs_is_stopped_by(qs_vec2 one_way, const qs_hull *piece, qs_vec2 normal,
                                    qs_vec2 move)
{
    return qs_is_zero(one_way) ||
           (qs_is_solid_face(one_way, qs_negate(normal)) &&
            (qs_comes_down(one_way, move) || qs_has_face(piece, qs_negate(normal))));
}

/* Whether `other`, which moves by `move` as the wall sees it, is inside a one-way wall, or touches
 * it anywhere but on its solid face. */
bool qs_is_behind_face(const qs_shape *wall, qs_vec2 one_way, const qs_shape *other, qs_vec2 move);

/* For a pair with a one-way body that has just been found touching: whether one is passing through
 * the other. */
bool qs_is_passing(const qs_world *world, uint64_t key);

#endif
