/* The advance of `substep` and `discrete`: slow bodies one at a time, and then fast ones. */
#include "world/walls.h"

enum {
    MOST_SUBSTEPS = 1 << 20
};

static void turn(qs_world *world, uint32_t body, double steps)
{
    const qs_body *it = &world->bodies.body[body];
    if (it->spin != 0)
        qs_bodies_turn(&world->bodies, body, it->angle + it->spin / world->tick_rate / steps);
}

/* Walls along x and y follow the response. If they bend a slide into a blocker, it is wedged. */
static qs_vec2 step_past_walls(qs_world *world, qs_walls *walls, qs_vec2 from, qs_vec2 to,
                               uint32_t moved)
{
    qs_vec2 end = qs_walls_step(world, walls, from, to);
    if (world->settings.response != QS_SLIDE || qs_equal(end, to))
        return end;
    return qs_equal(qs_respond(world, walls->body, from, end, moved), end) ? end : from;
}

/* ---- Slow bodies. Most are already where they belong, in `next`. ---- */

static void move_slow(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    qs_vec2 from = bodies->position[body];
    qs_vec2 to = qs_respond(world, body, from, bodies->next[body], body);
    if (qs_has_bit(bodies->astray, body)) {
        qs_walls walls = qs_walls_of(world, body);
        to = step_past_walls(world, &walls, from, to, body);
        turn(world, body, 1);
    }
    bodies->next[body] = to;
}

static void move_slow_bodies(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    world->stats.substeps = world->moving - world->fast.count;
    for (size_t word = 0; word < qs_words_for(bodies->count); word++) {
        uint32_t body;
        QS_EACH_BIT (body,
                     (bodies->astray[word] | world->blockers.owners.items[word]) &
                         bodies->moving[word],
                     word)
            if (!(bodies->flags[body] & QS_IS_FAST))
                move_slow(world, body);
    }
    qs_vec2 *previous = bodies->position;
    bodies->position = bodies->next;
    bodies->next = previous;
}

/* ---- Fast bodies ---- */

/* Fills `met` with the neighbours that it touches, in creation order. */
static void find_met(qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_keys *met = &world->met;
    met->count = 0;
    const qs_link *link;
    QS_EACH_LINK (link, &world->neighbours, body) {
        double reach = bodies->extent[body] + bodies->extent[link->other];
        if (qs_circles_touch(bodies->position[body], bodies->position[link->other],
                             reach * reach) &&
            (bodies->flags[link->other] & QS_IS_ALIVE) && qs_pair_touches(world, body, link->other))
            qs_check_memory(world, QS_PUSH(met, (uint64_t)link->other << 32 | link->pair));
    }
    if (met->count > 1)
        qs_check_memory(world, qs_sort_keys(met, &world->cache.scratch, UINT32_MAX));
}

/* Tests a body's shape at time `t`. Those that block it become its list, from `pool_start` on. */
static void test_neighbours(qs_world *world, uint32_t body, double t, size_t pool_start)
{
    qs_links *blockers = &world->blockers;
    find_met(world, body);
    blockers->first.items[body] = 0;
    blockers->pool.count = pool_start;
    if (!qs_check_memory(world, QS_RESERVE(&blockers->pool, pool_start + world->met.count)))
        return;
    for (size_t i = 0; i < world->met.count; i++) {
        uint32_t other = (uint32_t)(world->met.items[i] >> 32);
        uint32_t pair = (uint32_t)world->met.items[i];
        qs_pair_found(world, pair, t);
        if (qs_is_blocked_by(world, pair, body, other))
            qs_links_add(blockers, body, other, pair);
    }
}

/* With both axes at rest and no spin, the sub-steps that remain would all be the same. */
static bool is_finished(const qs_world *world, const qs_walls *walls, qs_vec2 stride)
{
    return walls->ended || !(world->bodies.flags[walls->body] & QS_IS_FAST) ||
           (qs_is_zero(stride) && world->bodies.body[walls->body].spin == 0);
}

static void move_fast(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    qs_vec2 move = qs_divide(bodies->velocity[body], world->tick_rate);
    double steps = ceil(qs_min((fabs(move.x) + fabs(move.y)) / world->settings.step, 1e308));
    qs_vec2 stride = qs_divide(move, steps);
    qs_walls walls = qs_walls_of(world, body);
    size_t pool_start = world->blockers.pool.count;
    for (uint32_t step = 1; step <= steps && !is_finished(world, &walls, stride); step++) {
        if (steps > MOST_SUBSTEPS && qs_is_zero(stride)) {
            /* It only spins now, and walls have spared it the limit: finish the turn at once. */
            turn(world, body, steps / (steps - step + 1));
            break;
        }
        if (step > MOST_SUBSTEPS) {
            qs_world_fail(world, QS_LIMIT, body,
                          "it needs more than 1048576 sub-steps in one frame; slow it down, or "
                          "raise pipeline.step");
            return;
        }
        qs_vec2 from = bodies->position[body];
        qs_vec2 to = qs_respond(world, body, from, qs_add(from, stride), 0);
        bodies->position[body] = step_past_walls(world, &walls, from, to, 0);
        stride = (qs_vec2){walls.rests[QS_X] ? 0 : stride.x, walls.rests[QS_Y] ? 0 : stride.y};
        turn(world, body, steps);
        world->stats.substeps++;
        qs_note_waypoint(world, body, step / steps, bodies->position[body]);
        if (bodies->flags[body] & QS_IS_ALIVE)
            test_neighbours(world, body, step / steps, pool_start);
    }
    qs_clear_flags(bodies, body, QS_IS_FAST);
}

static void move_fast_bodies(qs_world *world)
{
    unsigned any_flags = 0;
    for (size_t i = 0; i < world->fast.count; i++)
        any_flags |= world->bodies.flags[world->fast.items[i]];
    qs_link_neighbours(world, QS_IS_FAST, any_flags & QS_IS_KEPT);
    for (size_t i = 0; i < world->fast.count && world->status == QS_OK; i++)
        move_fast(world, world->fast.items[i]);
}

void qs_advance_stepped(qs_world *world)
{
    move_slow_bodies(world);
    if (world->fast.count > 0)
        move_fast_bodies(world);
}
