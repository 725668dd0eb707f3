#include "world/stepped.h"

void qs_turn(qs_world *world, uint32_t body, double steps)
{
    const qs_body *it = &world->bodies.body[body];
    if (world->bodies.traits[body] & QS_SPINS)
        qs_bodies_turn(&world->bodies, body, it->angle + it->spin / world->tick_rate / steps);
}

/* Tiles and bounds act after the response. If they turn a slide towards a blocker, the body is
 * wedged between the two, and stays where it is. */
qs_vec2 qs_step_past_walls(qs_world *world, qs_walls *walls, qs_vec2 from, qs_vec2 to,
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
    qs_vec2 to = bodies->next[body];
    if (world->settings.response == QS_SLIDE)
        to = qs_respond(world, body, from, to, body);
    qs_walls walls;
    qs_walls_start(&walls, world, body);
    bodies->next[body] =
        qs_walls_are_clear(&walls, to) ? to : qs_step_past_walls(world, &walls, from, to, body);
}

/* No other body's move reads the shape of one that does not block, so its turn can wait. */
static uint64_t spinning_together(const qs_bodies *bodies, uint64_t spinning, size_t word)
{
    uint64_t alone = 0;
    uint32_t body;
    QS_EACH_BIT (body, spinning, word)
        alone |= bodies->flags[body] & (QS_IS_FAST | QS_IS_BLOCKER) ? qs_bit(body) : 0;
    return spinning & ~alone;
}

/* Every body that may slide is on the slow path. */
static void move_slow_bodies(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    bool clamps = world->settings.response == QS_CLAMP && world->bodies.blocked_layers;
    size_t clamped = 0;
    world->stats.substeps = world->bodies.moving_count - world->bodies.fast.count;
    if (clamps)
        qs_clamp_by_later(world);
    for (size_t at = 0; at < bodies->moving_words.count; at++) {
        size_t word = bodies->moving_words.items[at];
        uint64_t spinning = bodies->spinning[word] & bodies->moving[word];
        uint64_t together = spinning_together(bodies, spinning, word);
        uint32_t body;
        QS_EACH_BIT (body, bodies->slow_path[word] | (spinning & ~together), word) {
            if (bodies->flags[body] & QS_IS_FAST)
                continue;
            clamped = clamps ? qs_clamp_by_earlier(world, clamped, body) : 0;
            if (qs_has_bit(bodies->slow_path, body) && !(bodies->traits[body] & QS_IS_ATTACHED))
                move_slow(world, body);
            if (!(together & qs_bit(body)))
                qs_turn(world, body, 1);
        }
        if (together)
            qs_bodies_spin(bodies, together, word, world->tick_rate);
    }
    if (clamps)
        qs_clamp_by_earlier(world, clamped, bodies->count);
    qs_bodies_arrive(bodies);
}

static void advance(qs_world *world, void *state)
{
    if (world->settings.response == QS_SLIDE || world->bodies.fast.count > 0)
        qs_list_blockers(world, world->settings.response == QS_SLIDE ? QS_IS_ALIVE : QS_IS_FAST);
    if (world->status != QS_OK)
        return;
    move_slow_bodies(world);
    qs_follow_roots(world);
    if (world->bodies.fast.count > 0)
        qs_move_fast_bodies(world, state);
}

static void release(const qs_allocator *allocator, void *state)
{
    qs_stepped *stepped = state;
    QS_FREE_ALL_IN(allocator, stepped->ranks.items, stepped->plans.items, stepped->lines.items,
                   stepped->sifted.items, stepped->sifted_keys.items, stepped->listed_movers.items,
                   stepped->neighbours.items, stepped->starts.items, stepped->candidates.items,
                   stepped->touched.items, stepped->sort_scratch.items);
}

const qs_motion_mode qs_stepped_mode = {.state_size = sizeof(qs_stepped),
                                        .advance = advance,
                                        .release = release,
                                        .lists_fast_pairs = true};
