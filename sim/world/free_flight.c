/* Most fast bodies meet no wall and no blocker in a frame. Their sub-steps are then known in
 * advance, so each neighbour is tested only until it is first touched. The result is exactly that
 * of substeps.c. */
#include "world/stepped.h"

enum {
    MOST_STEPS = 64,
    STEPS_AT_ONCE = 9 /* the end of a loop over fewer would often be mispredicted */
};

typedef struct free_flight {
    uint32_t body, steps;
    qs_vec2 stride;
    qs_vec2 path[MOST_STEPS + STEPS_AT_ONCE]; /* its position after each number of sub-steps */
} free_flight;

static void lay_path(const qs_world *world, free_flight *flight)
{
    qs_xy at = qs_xy_load(&world->bodies.position[flight->body]);
    const qs_xy stride = {flight->stride.x, flight->stride.y};
    qs_vec2 *path = flight->path;
    for (const qs_vec2 *end = path + flight->steps; path <= end; path += STEPS_AT_ONCE) {
#pragma GCC unroll 16
        for (int i = 0; i < STEPS_AT_ONCE; i++, at += stride)
            memcpy(path + i, &at, sizeof at);
    }
}

/* Lists the neighbours whose bounding circles it may touch, with the sub-steps at which it may. */
static size_t list_near(const qs_world *world, qs_stepped *stepped, const free_flight *flight)
{
    const qs_vec2 *position = world->bodies.position;
    const double *extent = world->bodies.extent;
    qs_vec2 from = flight->path[0];
    double per_unit = 1 / qs_length(flight->stride);
    qs_vec2 way = qs_scale(flight->stride, per_unit);
    double steps = flight->steps;
    double own_reach =
        extent[flight->body] + 0x1p-28 * (qs_largest(from) + qs_largest(flight->stride) * steps);
    qs_substep_candidate *near = stepped->candidates.items;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &stepped->neighbours, flight->body) {
        double reach = (own_reach + extent[neighbour->other]) * (1 + 0x1p-20);
        qs_vec2 offset = qs_sub(position[neighbour->other], from);
        double aside = qs_cross(way, offset);
        double half_chord = sqrt(fabs((reach - aside) * (reach + aside)));
        qs_xy passing = (qs_dot(offset, way) + (qs_xy){-half_chord, half_chord}) * per_unit + 1;
        passing = qs_xy_min(qs_xy_max(passing, (qs_xy){1, 1}), (qs_xy){steps + 1, steps + 1});
        *near = (qs_substep_candidate){*neighbour, (uint32_t)passing[0], (uint32_t)passing[1]};
        near += (fabs(aside) < reach) & (near->first < near->end);
    }
    return (size_t)(near - stepped->candidates.items);
}

/* Raises `first` to the first sub-step at which it touches, or else to `end`. */
static void find_first_touch(const qs_world *world, const free_flight *flight,
                             qs_substep_candidate *near)
{
    for (; near->first < near->end; near->first++) {
        world->bodies.position[flight->body] = flight->path[near->first];
        if (qs_substep_touches(world, flight->body, near->neighbour.other))
            return;
    }
}

static uint64_t order_of(const qs_substep_candidate *touch)
{
    return qs_pair_key(touch->first, touch->neighbour.other);
}

/* Keeps those that it touches, in order. False if one needs every sub-step, or there are too many
 * to sort in this way. */
static bool keep_touched(const qs_world *world, const free_flight *flight,
                         qs_substep_candidate *list, size_t *count)
{
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        qs_substep_candidate touch = list[i];
        find_first_touch(world, flight, &touch);
        if (touch.first == touch.end)
            continue;
        if (qs_is_blocked_by(&world->cache, touch.neighbour.pair, flight->body,
                             touch.neighbour.other) ||
            qs_has_one_way(&world->bodies, qs_key_for(flight->body, touch.neighbour.other)) ||
            kept == MOST_STEPS)
            return false;
        size_t at = kept++;
        for (; at > 0 && order_of(&touch) < order_of(&list[at - 1]); at--)
            list[at] = list[at - 1];
        list[at] = touch;
    }
    *count = kept;
    return true;
}

/* Returns how many sub-steps it takes, which is fewer if a hit stops or removes it. */
static uint32_t report_touches(qs_world *world, const free_flight *flight,
                               const qs_substep_candidate *touches, size_t count)
{
    const qs_bodies *bodies = &world->bodies;
    uint32_t last = flight->steps;
    for (const qs_substep_candidate *it = touches; it < touches + count && it->first <= last;
         it++) {
        bodies->position[flight->body] = flight->path[it->first];
        qs_pair_found(world, it->neighbour.pair, (double)it->first / flight->steps);
        if (!(bodies->flags[flight->body] & QS_IS_ALIVE) ||
            (bodies->traits[flight->body] & QS_STOP_PENDING))
            last = it->first;
    }
    return last;
}

static bool may_fly_freely(const qs_world *world, uint32_t body, qs_vec2 stride, double steps)
{
    const qs_bodies *bodies = &world->bodies;
    double size = qs_largest(bodies->position[body]) + bodies->extent[body];
    return qs_keeps_its_line(bodies, body) && steps >= 1 && steps <= MOST_STEPS &&
           qs_largest(stride) > 1e-100 && qs_largest(stride) + size < 1e100 &&
           (bodies->flags[body] & QS_IS_ALIVE) &&
           !(bodies->traits[body] & (QS_SPINS | QS_HAS_ATTACHED)) &&
           !world->blockers.lists.first.items[body] && !world->paths.wanted;
}

bool qs_fly_freely(qs_world *world, qs_stepped *stepped, uint32_t body, qs_vec2 stride,
                   double steps)
{
    if (!may_fly_freely(world, body, stride, steps))
        return false;
    free_flight flight;
    flight.body = body;
    flight.steps = (uint32_t)steps;
    flight.stride = stride;
    lay_path(world, &flight);
    qs_neighbour_run run = stepped->neighbours.runs.items[body];
    size_t count = run.begin < run.end ? list_near(world, stepped, &flight) : 0;
    bool is_free = keep_touched(world, &flight, stepped->candidates.items, &count);
    uint32_t taken = is_free ? report_touches(world, &flight, stepped->candidates.items, count) : 0;
    world->bodies.position[body] = flight.path[taken];
    world->stats.substeps += taken;
    return is_free;
}
