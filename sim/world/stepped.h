/* The motion modes `substep` and `discrete`, which move bodies in steps, as most games do. Slow
 * bodies take one step each, in creation order (stepped.c). Then each fast body takes all its
 * sub-steps, and is tested against its neighbours after each (substeps.c). */
#ifndef QS_WORLD_STEPPED_H
#define QS_WORLD_STEPPED_H

#include "base/lanes.h"
#include "world/narrowphase.h"
#include "world/walls.h"

enum {
    QS_MOST_SUBSTEPS = 1 << 20,
    QS_MOST_FREE_STEPS = 64
};

/* A body that a fast one may touch, in the sub-steps from `first` to before `end`. */
typedef struct qs_substep_candidate {
    uint32_t other, pair;
    uint32_t first, end;
} qs_substep_candidate;

typedef QS_ARRAY(qs_substep_candidate) qs_substep_candidates;

typedef struct qs_substep_plan {
    qs_vec2 stride;
    double steps;
    bool may_fly_freely; /* nothing can deflect it, so qs_fly_freely may move it */
    bool has_unsifted;   /* where some neighbour will be is not known before its turn */
} qs_substep_plan;

/* A fast body passes another. The sub-steps are as above. */
typedef struct qs_sifted_pass {
    uint32_t mover, other;
    uint32_t first, end;
} qs_sifted_pass;

/* What sifting needs of a plan. */
typedef struct qs_float_line {
    float stride_x, stride_y, reach, steps;
} qs_float_line;

/* Working memory. Nothing in it outlasts a frame. A fast body's rank is its place in their list. */
typedef struct qs_stepped {
    qs_indices ranks;                 /* by body */
    QS_ARRAY(qs_substep_plan) plans;  /* by rank */
    QS_ARRAY(qs_float_line) lines;    /* by rank */
    QS_ARRAY(qs_sifted_pass) sifted;  /* in no order */
    qs_keys sifted_keys;              /* their pairs */
    QS_ARRAY(uint8_t) listed_movers;  /* by place in the delta list, to drop repeats */
    qs_substep_candidates neighbours; /* a run for each fast body */
    qs_indices starts;                /* by rank: of those runs */
    qs_substep_candidates candidates; /* of the one that is moving */
    qs_keys touched, sort_scratch;    /* (other, pair), at its latest sub-step */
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
           (bodies->flags[other] & QS_IS_ALIVE) &&
           (!(bodies->any_flags & QS_IS_SHAPED) || qs_pair_touches(world, body, other));
}

QS_INLINE void qs_plan_substeps(const qs_world *world, uint32_t body, qs_substep_plan *plan)
{
    qs_xy move = qs_xy_load(&world->bodies.velocity[body]) / world->tick_rate;
    plan->steps = ceil(qs_min((fabs(move[0]) + fabs(move[1])) / world->settings.step, 1e308));
    move /= plan->steps;
    memcpy(&plan->stride, &move, sizeof move);
}

/* After the slow bodies have arrived: fills `ranks`, `plans` and `neighbours` (fast_pairs.c). The
 * sub-steps of a neighbour hold only for a body that may fly freely. */
void qs_list_fast_neighbours(qs_world *world, qs_stepped *stepped);

static inline qs_slice qs_neighbours_at(const qs_stepped *stepped, size_t rank)
{
    return (qs_slice){stepped->starts.items[rank], stepped->starts.items[rank + 1]};
}

/* The rest of a fast body's move, if it goes straight on. It is at `from` after sub-step `step`. */
typedef struct qs_substep_line {
    uint32_t body, step;
    qs_vec2 from, stride;
    double steps;
} qs_substep_line;

/* Lists the neighbours that are now near the line, with the sub-steps at which it passes them, and
 * returns how many. `near` may be `neighbours`. */
size_t qs_list_near_line(const qs_bodies *bodies, const qs_substep_line *line,
                         const qs_substep_candidate *neighbours, size_t count,
                         qs_substep_candidate *near);

void qs_move_fast_bodies(qs_world *world, qs_stepped *stepped);

/* A short cut for the fast bodies from `rank` on (free_flight.c). Returns the rank of the first
 * that it cannot move, or else their number. */
size_t qs_fly_freely(qs_world *world, const qs_stepped *stepped, size_t rank);

#endif
