/* Fast bodies under `substep`, which test their shape against their neighbours at each sub-step. */
#include "base/lanes.h"
#include "world/stepped.h"
#include "world/validate.h"

/* One fast body's way through the frame. */
typedef struct substep_state {
    qs_stepped *stepped;
    qs_walls walls;
    qs_slice neighbours, attached;
    qs_vec2 stride;
    double steps;
    uint32_t step;
    int rests;          /* how many axes were at rest after the last sub-step */
    uint32_t next_test; /* no sub-step before this can touch anything */
    size_t pool_start;  /* of its own list of blockers */
} substep_state;

size_t qs_list_near_line(const qs_bodies *bodies, const qs_substep_line *line,
                         const qs_substep_candidate *neighbours, size_t count,
                         qs_substep_candidate *near)
{
    qs_vec2 from = line->from;
    qs_vec2 stride = line->stride;
    double squared_stride = qs_dot(stride, stride);
    double left = qs_min(line->steps, QS_MOST_SUBSTEPS);
    double own_reach =
        bodies->extent[line->body] +
        0x1p-28 * (fabs(from.x) + fabs(from.y) + (fabs(stride.x) + fabs(stride.y)) * left);
    /* Measured in sub-steps along its line, unless it has next to no stride. */
    bool has_line = squared_stride > 1e-200 && squared_stride < 1e200;
    double per_unit = has_line ? 1 / sqrt(squared_stride) : 0;
    qs_vec2 way = qs_scale(stride, per_unit);
    qs_xy rounded_up = has_line ? (qs_xy){1, 1} : (qs_xy){-INFINITY, INFINITY};

    qs_substep_candidate *next = near;
    for (const qs_substep_candidate *it = neighbours; it < neighbours + count; it++) {
        double reach = (own_reach + bodies->extent[it->other]) * (1 + 0x1p-20);
        qs_vec2 offset = qs_sub(bodies->position[it->other], from);
        double along = qs_dot(offset, way);
        qs_xy passing = (along + (qs_xy){-reach, reach}) * per_unit + rounded_up;
        passing = qs_xy_min(qs_xy_max(passing, (qs_xy){0, 0}), (qs_xy){left + 1, left + 1});
        *next = (qs_substep_candidate){it->other, it->pair, line->step + (uint32_t)passing[0],
                                       line->step + (uint32_t)passing[1]};
        next += (fabs(qs_cross(way, offset)) <= reach) & (next->first < next->end);
    }
    return (size_t)(next - near);
}

/* Without this, a long move would test all its neighbours at every sub-step. */
static void find_candidates(qs_world *world, substep_state *state, qs_vec2 from)
{
    qs_substep_candidates *candidates = &state->stepped->candidates;
    qs_substep_line line = {state->walls.body, state->step, from, state->stride, state->steps};
    candidates->count = qs_list_near_line(
        &world->bodies, &line, state->stepped->neighbours.items + state->neighbours.begin,
        state->neighbours.end - state->neighbours.begin, candidates->items);
    uint32_t next_test = UINT32_MAX;
    for (size_t i = 0; i < candidates->count; i++)
        next_test = candidates->items[i].first < next_test ? candidates->items[i].first : next_test;
    state->next_test = next_test;
}

/* Fills `touched` with the neighbours that it touches, in creation order. */
static void find_touched(qs_world *world, substep_state *state)
{
    uint32_t body = state->walls.body;
    uint64_t *touched = state->stepped->touched.items;
    size_t due = 0;
    uint32_t next_test = UINT32_MAX;
    for (size_t i = 0; i < state->stepped->candidates.count; i++) {
        qs_substep_candidate near = state->stepped->candidates.items[i];
        uint32_t soonest = near.first | ((uint32_t)(near.end > state->step + 1) - 1);
        next_test = soonest < next_test ? soonest : next_test;
        touched[due] = qs_pair_key(near.other, near.pair);
        due += state->step - near.first < near.end - near.first;
    }
    state->next_test = next_test;
    state->stepped->touched.count = 0;
    for (size_t i = 0; i < due; i++) {
        if (qs_substep_touches(world, body, qs_key_a(touched[i])))
            touched[state->stepped->touched.count++] = touched[i];
    }
    if (state->stepped->touched.count > 1)
        qs_check_memory(world, qs_sort_keys(world->allocator, &state->stepped->touched,
                                            &state->stepped->sort_scratch, UINT32_MAX));
}

/* Tests its shape after a sub-step. Those that it touches and that block it become its list. */
static void test_neighbours(qs_world *world, substep_state *state)
{
    uint32_t body = state->walls.body;
    qs_blocker_lists *blockers = &world->blockers.lists;
    blockers->first.items[body] = 0;
    blockers->pool.count = state->pool_start;
    if (state->step < state->next_test)
        return;
    if (!qs_check_memory(world, QS_RESERVE_IN(world->allocator, &state->stepped->touched,
                                              state->stepped->candidates.count + 1)))
        return;
    find_touched(world, state);
    if (!qs_check_memory(world, QS_RESERVE_IN(world->allocator, &blockers->pool,
                                              state->pool_start + state->stepped->touched.count)))
        return;
    for (size_t i = 0; i < state->stepped->touched.count; i++) {
        uint32_t other = qs_key_a(state->stepped->touched.items[i]);
        uint32_t pair = qs_key_b(state->stepped->touched.items[i]);
        if (qs_pair_found(world, pair, state->step / state->steps) &&
            qs_is_blocked_by(&world->cache, pair, body, other))
            qs_blocker_lists_add(blockers, body, other);
    }
}

/* ---- Attached bodies take each sub-step with their root ---- */

static void test_attached(qs_world *world, qs_stepped *stepped, uint32_t body, double t)
{
    stepped->touched.count = 0;
    qs_slice run = qs_neighbours_at(stepped, stepped->ranks.items[body]);
    const qs_substep_candidate *all = stepped->neighbours.items;
    for (const qs_substep_candidate *neighbour = all + run.begin; neighbour < all + run.end;
         neighbour++)
        if (qs_substep_touches(world, body, neighbour->other))
            qs_check_memory(world, QS_PUSH_IN(world->allocator, &stepped->touched,
                                              qs_pair_key(neighbour->other, neighbour->pair)));
    qs_check_memory(world, qs_sort_keys(world->allocator, &stepped->touched, &stepped->sort_scratch,
                                        UINT32_MAX));
    for (size_t i = 0; i < stepped->touched.count; i++)
        qs_pair_found(world, qs_key_b(stepped->touched.items[i]), t);
}

static void move_attached(qs_world *world, const substep_state *state, qs_vec2 root_position)
{
    for (size_t i = state->attached.begin; i < state->attached.end; i++) {
        const qs_attachment *it = qs_attachment_at(&world->attachments, i);
        if (!(world->bodies.flags[it->body] & QS_IS_ALIVE))
            continue;
        world->bodies.position[it->body] = qs_add(root_position, it->root_offset);
        qs_turn(world, it->body, state->steps);
        world->stats.substeps++;
        qs_note_waypoint(world, it->body, state->walls.t, world->bodies.position[it->body]);
    }
    for (size_t i = state->attached.begin; i < state->attached.end; i++) {
        uint32_t body = qs_attachment_at(&world->attachments, i)->body;
        if (world->bodies.flags[body] & QS_IS_ALIVE)
            test_attached(world, state->stepped, body, state->walls.t);
    }
}

/* They go on spinning when their root stops early. */
static void finish_attached(qs_world *world, const substep_state *state)
{
    double taken = state->step - 1;
    if (state->steps > 0 && taken >= state->steps)
        return;
    for (size_t i = state->attached.begin; i < state->attached.end; i++) {
        uint32_t body = qs_attachment_at(&world->attachments, i)->body;
        if (world->bodies.flags[body] & QS_IS_ALIVE)
            qs_turn(world, body, taken > 0 ? state->steps / (state->steps - taken) : 1);
    }
}

/* ---- A fast body's move ---- */

static void take_substep(qs_world *world, substep_state *state)
{
    qs_walls *walls = &state->walls;
    uint32_t body = walls->body;
    walls->t = state->step / state->steps;
    qs_vec2 from = world->bodies.position[body];
    qs_vec2 straight = qs_add(from, state->stride);
    qs_vec2 to = world->blockers.lists.first.items[body]
                     ? qs_respond(world, body, from, straight, 0)
                     : straight;
    if (!qs_walls_are_clear(walls, to)) {
        to = qs_step_past_walls(world, walls, from, to, 0);
        state->stride = (qs_vec2){walls->rests[QS_X] ? 0 : state->stride.x,
                                  walls->rests[QS_Y] ? 0 : state->stride.y};
    }
    world->bodies.position[body] = to;
    qs_turn(world, body, state->steps);
    world->stats.substeps++;
    qs_note_waypoint(world, body, walls->t, to);
    move_attached(world, state, to);
    if (!(world->bodies.flags[body] & QS_IS_ALIVE))
        return;
    if (state->step == 1 || !qs_equal(to, straight) ||
        walls->rests[QS_X] + walls->rests[QS_Y] != state->rests)
        find_candidates(world, state, to);
    state->rests = walls->rests[QS_X] + walls->rests[QS_Y];
    QS_ASSERT(qs_boxes_hold(world, body, to));
    test_neighbours(world, state);
}

/* Takes the sub-steps in which nothing can happen, short of the last. */
static void skip_empty_substeps(qs_world *world, substep_state *state)
{
    uint32_t body = state->walls.body;
    if (world->paths.wanted || world->blockers.lists.first.items[body] ||
        (world->bodies.traits[body] & (QS_SPINS | QS_HAS_ATTACHED)))
        return;
    uint32_t step = state->step;
    uint32_t until = (uint32_t)qs_min(qs_min(state->steps, QS_MOST_SUBSTEPS), state->next_test);
    qs_vec2 at = world->bodies.position[body];
    for (; step < until && qs_walls_are_clear(&state->walls, qs_add(at, state->stride)); step++)
        at = qs_add(at, state->stride);
    world->bodies.position[body] = at;
    world->stats.substeps += step - state->step;
    state->step = step;
}

/* With both axes at rest and no spin, the sub-steps that remain would all be the same. */
static bool is_over(const qs_world *world, const substep_state *state)
{
    uint32_t body = state->walls.body;
    return state->step > state->steps || state->walls.ended ||
           !(world->bodies.flags[body] & QS_IS_ALIVE) ||
           (world->bodies.traits[body] & QS_STOP_PENDING) ||
           (qs_is_zero(state->stride) && !(world->bodies.traits[body] & QS_SPINS));
}

static void move_fast(qs_world *world, qs_stepped *stepped, size_t rank)
{
    uint32_t body = world->bodies.fast.items[rank];
    qs_substep_plan plan = stepped->plans.items[rank];
    if (qs_take_stop(&world->bodies, body)) /* a hit has changed its velocity since the plan */
        qs_plan_substeps(world, body, &plan);
    double steps = plan.steps;
    qs_slice run = qs_neighbours_at(stepped, rank);
    if (!qs_check_memory(
            world, QS_RESERVE_IN(world->allocator, &stepped->candidates, run.end - run.begin + 1)))
        return;
    substep_state state;
    qs_walls_start(&state.walls, world, body);
    state.stepped = stepped;
    state.neighbours = run;
    state.attached = world->bodies.traits[body] & QS_HAS_ATTACHED
                         ? qs_attached_to(&world->attachments, body)
                         : (qs_slice){0, 0};
    state.stride = plan.stride;
    state.steps = steps;
    state.step = state.next_test = 1;
    state.rests = 0;
    state.pool_start = world->blockers.lists.pool.count;
    for (; !is_over(world, &state); state.step++) {
        if (steps > QS_MOST_SUBSTEPS && qs_is_zero(state.stride)) {
            /* Walls have stopped it, and it only spins now: finish the turn at once. */
            qs_turn(world, body, steps / (steps - state.step + 1));
            break;
        }
        if (state.step > QS_MOST_SUBSTEPS) {
            qs_world_fail(world, QS_LIMIT, body,
                          "it needs more than 1048576 sub-steps in one frame; slow it down, or "
                          "raise pipeline.step");
            return;
        }
        skip_empty_substeps(world, &state);
        take_substep(world, &state);
    }
    finish_attached(world, &state);
}

void qs_move_fast_bodies(qs_world *world, qs_stepped *stepped)
{
    qs_list_fast_neighbours(world, stepped);
    qs_indices fast = world->bodies.fast;
    for (size_t rank = 0; rank < fast.count && world->status == QS_OK; rank++) {
        rank = qs_fly_freely(world, stepped, rank);
        if (rank < fast.count && !(world->bodies.traits[fast.items[rank]] & QS_IS_ATTACHED))
            move_fast(world, stepped, rank);
    }
}
