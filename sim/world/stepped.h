/* The motion modes `substep` and `discrete`, which move bodies in steps, as most games do. Slow
 * bodies take one step each, in creation order (stepped.c). Then each fast body takes all its
 * sub-steps, and is tested against its neighbours after each (substeps.c). */
#ifndef QS_WORLD_STEPPED_H
#define QS_WORLD_STEPPED_H

#include "world/narrowphase.h"
#include "world/neighbours.h"
#include "world/walls.h"

/* A neighbour that a fast body may touch in the sub-steps from `first` to before `end`. */
typedef struct qs_substep_candidate {
    qs_neighbour neighbour;
    uint32_t first, end;
} qs_substep_candidate;

/* Working memory. Nothing in it outlasts a frame. */
typedef struct qs_stepped {
    qs_neighbours neighbours;  /* of the fast bodies */
    QS_ARRAY(uint8_t) reaches; /* by sifted pair: which of its bodies may reach the other */
    QS_ARRAY(qs_substep_candidate) candidates; /* of the one that is moving */
    qs_keys touched, sort_scratch;             /* (other, pair), at its latest sub-step */
} qs_stepped;

/* Turns a spinning body by one of the frame's `steps`. */
void qs_turn(qs_world *world, uint32_t body, double steps);

/* One sub-step to a destination that the response has amended; returns where it ends. */
qs_vec2 qs_step_past_walls(qs_world *world, qs_walls *walls, qs_vec2 from, qs_vec2 to,
                           uint32_t moved);

static inline bool qs_substep_touches(const qs_world *world, uint32_t body, uint32_t other)
{
    const qs_bodies *bodies = &world->bodies;
    double reach = bodies->extent[body] + bodies->extent[other];
    return qs_circles_touch(bodies->position[body], bodies->position[other], reach * reach) &&
           (bodies->flags[other] & QS_IS_ALIVE) && qs_pair_touches(world, body, other);
}

/* After the slow bodies have arrived (fast_pairs.c). */
void qs_list_fast_neighbours(qs_world *world, qs_stepped *stepped);

/* After that: whether nothing can take a fast body off its line, or stop it short. */
static inline bool qs_keeps_its_line(const qs_bodies *bodies, uint32_t body)
{
    return !isnan(bodies->next[body].x);
}

void qs_move_fast_bodies(qs_world *world, qs_stepped *stepped);

/* A short cut for all of a fast body's sub-steps (free_flight.c). False, with nothing done, if
 * anything may deflect it. `candidates` must have room for its neighbours and one more. */
bool qs_fly_freely(qs_world *world, qs_stepped *stepped, uint32_t body, qs_vec2 stride,
                   double steps);

#endif
