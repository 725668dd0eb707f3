/* Fast bodies under `substep`, which test their shape against their neighbours at each sub-step. */
#include "base/lanes.h"
#include "world/stepped.h"

enum {
    MOST_SUBSTEPS = 1 << 20
};

/* One fast body's way through the frame. */
typedef struct flight {
    qs_walls walls;
    qs_vec2 stride;
    double steps;
    uint32_t step;
    int rests;          /* how many axes did at the last sub-step */
    uint32_t next_test; /* no sub-step before this can touch anything */
    size_t pool_start;  /* of its own list of blockers */
} flight;

/* Lists the neighbours near its line from this sub-step on, with the sub-steps at which it passes
 * them. Without that, a long flight would test all of them at every sub-step. */
static void find_prospects(qs_world *world, flight *trip, qs_vec2 from)
{
    const qs_bodies *bodies = &world->bodies;
    uint32_t body = trip->walls.body;
    qs_vec2 stride = trip->stride;
    double squared_stride = qs_dot(stride, stride);
    double left = qs_min(trip->steps, MOST_SUBSTEPS);
    double own_reach = bodies->extent[body] + 0x1p-28 * (fabs(from.x) + fabs(from.y) +
                                                         (fabs(stride.x) + fabs(stride.y)) * left);
    /* Measured in sub-steps along its line, unless it has next to no stride. */
    bool has_line = squared_stride > 1e-200 && squared_stride < 1e200;
    double per_unit = has_line ? 1 / sqrt(squared_stride) : 0;
    qs_vec2 way = qs_scale(stride, per_unit);
    qs_xy rounded_up = has_line ? (qs_xy){1, 1} : (qs_xy){-INFINITY, INFINITY};

    qs_prospect *prospect = world->prospects.items;
    uint32_t next_test = UINT32_MAX;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &world->neighbours, body) {
        double reach = (own_reach + bodies->extent[neighbour->other]) * (1 + 0x1p-20);
        qs_vec2 offset = qs_sub(bodies->position[neighbour->other], from);
        double along = qs_dot(offset, way);
        qs_xy passing = (along + (qs_xy){-reach, reach}) * per_unit + rounded_up;
        passing = qs_xy_min(qs_xy_max(passing, (qs_xy){0, 0}), (qs_xy){left + 1, left + 1});
        *prospect = (qs_prospect){*neighbour, trip->step + (uint32_t)passing[0],
                                  trip->step + (uint32_t)passing[1]};
        bool near = (fabs(qs_cross(way, offset)) <= reach) & (prospect->first < prospect->end);
        uint32_t soonest = prospect->first | ((uint32_t)near - 1);
        next_test = soonest < next_test ? soonest : next_test;
        prospect += near;
    }
    world->prospects.count = (size_t)(prospect - world->prospects.items);
    trip->next_test = next_test;
}

/* Fills `met` with the neighbours that it touches, in creation order. */
static void find_met(qs_world *world, flight *trip)
{
    const qs_bodies *bodies = &world->bodies;
    uint32_t body = trip->walls.body;
    uint64_t *met = world->met.items;
    size_t due = 0;
    uint32_t next_test = UINT32_MAX;
    for (size_t i = 0; i < world->prospects.count; i++) {
        qs_prospect near = world->prospects.items[i];
        uint32_t soonest = near.first | ((uint32_t)(near.end > trip->step + 1) - 1);
        next_test = soonest < next_test ? soonest : next_test;
        met[due] = qs_pair_key(near.neighbour.other, near.neighbour.pair);
        due += trip->step - near.first < near.end - near.first;
    }
    trip->next_test = next_test;
    world->met.count = 0;
    for (size_t i = 0; i < due; i++) {
        uint32_t other = qs_key_a(met[i]);
        double reach = bodies->extent[body] + bodies->extent[other];
        if (qs_circles_touch(bodies->position[body], bodies->position[other], reach * reach) &&
            (bodies->flags[other] & QS_IS_ALIVE) && qs_pair_touches(world, body, other))
            met[world->met.count++] = met[i];
    }
    if (world->met.count > 1)
        qs_check_memory(world, qs_sort_keys(&world->met, &world->scratch, UINT32_MAX));
}

/* Tests its shape after a sub-step. Those that it touches and that block it become its list. */
static void test_neighbours(qs_world *world, flight *trip)
{
    uint32_t body = trip->walls.body;
    qs_links *blockers = &world->blockers;
    blockers->first.items[body] = 0;
    blockers->pool.count = trip->pool_start;
    if (trip->step < trip->next_test)
        return;
    if (!qs_check_memory(world, QS_RESERVE(&world->met, world->prospects.count + 1)))
        return;
    find_met(world, trip);
    if (!qs_check_memory(world, QS_RESERVE(&blockers->pool, trip->pool_start + world->met.count)))
        return;
    for (size_t i = 0; i < world->met.count; i++) {
        uint32_t other = qs_key_a(world->met.items[i]);
        uint32_t pair = qs_key_b(world->met.items[i]);
        qs_pair_found(world, pair, trip->step / trip->steps);
        if (qs_is_blocked_by(world, pair, body, other))
            qs_links_add(blockers, body, other);
    }
}

static void take_substep(qs_world *world, flight *trip)
{
    qs_walls *walls = &trip->walls;
    uint32_t body = walls->body;
    qs_vec2 from = world->bodies.position[body];
    qs_vec2 straight = qs_add(from, trip->stride);
    qs_vec2 to =
        world->blockers.first.items[body] ? qs_respond(world, body, from, straight, 0) : straight;
    if (!qs_walls_are_clear(walls, to)) {
        to = qs_step_past_walls(world, walls, from, to, 0);
        trip->stride = (qs_vec2){walls->rests[QS_X] ? 0 : trip->stride.x,
                                 walls->rests[QS_Y] ? 0 : trip->stride.y};
    }
    world->bodies.position[body] = to;
    qs_turn(world, body, trip->steps);
    world->stats.substeps++;
    qs_note_waypoint(world, body, trip->step / trip->steps, to);
    if (!(world->bodies.flags[body] & QS_IS_ALIVE))
        return;
    if (trip->step == 1 || !qs_equal(to, straight) ||
        walls->rests[QS_X] + walls->rests[QS_Y] != trip->rests)
        find_prospects(world, trip, to);
    trip->rests = walls->rests[QS_X] + walls->rests[QS_Y];
    test_neighbours(world, trip);
}

/* Takes the sub-steps in which nothing can happen, short of the last. */
static void coast(qs_world *world, flight *trip)
{
    uint32_t body = trip->walls.body;
    if (world->paths.wanted || world->blockers.first.items[body] ||
        (world->bodies.traits[body] & QS_SPINS))
        return;
    uint32_t step = trip->step;
    uint32_t until = (uint32_t)qs_min(qs_min(trip->steps, MOST_SUBSTEPS), trip->next_test);
    qs_vec2 at = world->bodies.position[body];
    for (; step < until && qs_walls_are_clear(&trip->walls, qs_add(at, trip->stride)); step++)
        at = qs_add(at, trip->stride);
    world->bodies.position[body] = at;
    world->stats.substeps += step - trip->step;
    trip->step = step;
}

/* With both axes at rest and no spin, the sub-steps that remain would all be the same. */
static bool is_over(const qs_world *world, const flight *trip)
{
    uint32_t body = trip->walls.body;
    return trip->step > trip->steps || trip->walls.ended ||
           !(world->bodies.flags[body] & QS_IS_FAST) ||
           (qs_is_zero(trip->stride) && !(world->bodies.traits[body] & QS_SPINS));
}

static void move_fast(qs_world *world, uint32_t body)
{
    qs_vec2 move = qs_divide(world->bodies.velocity[body], world->tick_rate);
    double steps = ceil(qs_min((fabs(move.x) + fabs(move.y)) / world->settings.step, 1e308));
    qs_neighbour_run run = world->neighbours.runs.items[body];
    if (!qs_check_memory(world, QS_RESERVE(&world->prospects, run.end - run.begin + 1)))
        return;
    flight trip;
    qs_walls_start(&trip.walls, world, body);
    trip.stride = qs_divide(move, steps);
    trip.steps = steps;
    trip.step = trip.next_test = 1;
    trip.rests = 0;
    trip.pool_start = world->blockers.pool.count;
    for (; !is_over(world, &trip); trip.step++) {
        if (steps > MOST_SUBSTEPS && qs_is_zero(trip.stride)) {
            /* It only spins now, and walls have spared it the limit: finish the turn at once. */
            qs_turn(world, body, steps / (steps - trip.step + 1));
            break;
        }
        if (trip.step > MOST_SUBSTEPS) {
            qs_world_fail(world, QS_LIMIT, body,
                          "it needs more than 1048576 sub-steps in one frame; slow it down, or "
                          "raise pipeline.step");
            return;
        }
        coast(world, &trip);
        take_substep(world, &trip);
    }
    qs_clear_flags(&world->bodies, body, QS_IS_FAST);
}

void qs_move_fast_bodies(qs_world *world)
{
    qs_link_neighbours(world);
    for (size_t i = 0; i < world->fast.count && world->status == QS_OK; i++)
        move_fast(world, world->fast.items[i]);
}
