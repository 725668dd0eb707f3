/* Most fast bodies meet no wall and no blocker in a frame. Their sub-steps are then known in
 * advance, so each neighbour is tested only until it is first touched. The result is exactly that
 * of substeps.c. */
#include "world/stepped.h"

enum {
    MOST_NEIGHBOURS = 64, /* more would be slow to keep in order */
    STEPS_AT_ONCE = 9     /* the end of a loop over fewer would often be mispredicted */
};

/* `path` gets its position after each number of sub-steps. */
QS_INLINE void lay_path(qs_vec2 *path, qs_xy at, qs_xy stride, uint32_t steps)
{
    for (const qs_vec2 *end = path + steps; path <= end; path += STEPS_AT_ONCE) {
#pragma GCC unroll 16
        for (int i = 0; i < STEPS_AT_ONCE; i++, at += stride)
            memcpy(path + i, &at, sizeof at);
    }
}

static uint64_t order_of(const qs_substep_candidate *near)
{
    return qs_pair_key(near->first, near->other);
}

/* Moves a neighbour to its place among those after it, which are in order. */
QS_INLINE void put_in_order(qs_substep_candidate *near, const qs_substep_candidate *end)
{
    for (; near + 1 < end && order_of(near + 1) < order_of(near); near++)
        QS_SWAP(qs_substep_candidate, near, near + 1);
}

/* Returns how many sub-steps it takes, which is fewer if a hit removes it. */
QS_INLINE uint32_t report_touches(qs_world *world, uint32_t body, const qs_vec2 *path,
                                  uint32_t steps, qs_substep_candidate *near,
                                  qs_substep_candidate *end)
{
    for (qs_substep_candidate *it = end - 1; it > near; it--)
        put_in_order(it - 1, end);
    uint32_t last = steps;
    while (near < end && near->first <= last) {
        world->bodies.position[body] = path[near->first];
        if (qs_substep_touches(world, body, near->other) &&
            qs_pair_found(world, near->pair, (double)near->first / steps)) {
            last = world->bodies.flags[body] & QS_IS_ALIVE ? last : near->first;
            near++;
        } else if (++near->first < near->end) {
            put_in_order(near, end);
        } else {
            near++;
        }
    }
    return last;
}

size_t qs_fly_freely(qs_world *world, const qs_stepped *stepped, size_t rank)
{
    const qs_indices fast = world->bodies.fast;
    qs_vec2 *position = world->bodies.position;
    qs_substep_candidate *neighbours = stepped->neighbours.items;
    for (; rank < fast.count; rank++) {
        uint32_t body = fast.items[rank];
        const qs_substep_plan *plan = &stepped->plans.items[rank];
        qs_slice run = qs_neighbours_at(stepped, rank);
        if (!plan->may_fly_freely || !(world->bodies.flags[body] & QS_IS_ALIVE) ||
            run.end - run.begin > MOST_NEIGHBOURS)
            break;
        qs_vec2 path[QS_MOST_FREE_STEPS + STEPS_AT_ONCE];
        uint32_t steps = (uint32_t)plan->steps;
        lay_path(path, qs_xy_load(&position[body]), qs_xy_load(&plan->stride), steps);
        if (plan->has_unsifted) {
            qs_substep_line line = {body, 1, path[1], plan->stride, plan->steps};
            run.end = run.begin + qs_list_near_line(&world->bodies, &line, neighbours + run.begin,
                                                    run.end - run.begin, neighbours + run.begin);
        }
        if (run.begin < run.end)
            steps = report_touches(world, body, path, steps, neighbours + run.begin,
                                   neighbours + run.end);
        position[body] = path[steps];
        world->stats.substeps += steps;
    }
    return rank;
}
