/* A body is unborn, living, dying for the rest of the frame that removed it, and then a hole. */
#include "tiles/box.h"
#include "world/world.h"

static void schedule(qs_world *world, qs_queue *calendar, uint64_t frame, uint32_t body)
{
    qs_check_memory(world,
                    qs_queue_push(calendar, (qs_timed){(double)frame, world->bodies.id[body], 0}));
}

/* The next body whose frame has come, if it is still at the given stage. */
static bool next_due(qs_world *world, qs_queue *calendar, qs_stage stage, uint32_t *body)
{
    qs_timed entry;
    while (qs_queue_pop(calendar, (double)world->stats.frame, &entry)) {
        *body = qs_bodies_find(&world->bodies, entry.key);
        if (*body != QS_NONE && world->bodies.body[*body].stage == stage)
            return true;
    }
    return false;
}

static void bring_to_life(qs_world *world, uint32_t index)
{
    qs_bodies *bodies = &world->bodies;
    qs_body *body = &bodies->body[index];
    bool is_static = bodies->flags[index] & QS_IS_STATIC;
    qs_vec2 position = body->parked;
    if (!is_static && world->grid.solid && world->settings.tile_test == QS_TILE_BOX)
        position = qs_tile_box_settle(&world->grid, qs_turning_bounds(bodies, index), position);
    bodies->position[index] = bodies->next[index] = position;
    bodies->flags[index] |= QS_IS_ALIVE;
    body->stage = QS_LIVING;
    world->living++;
    if (is_static) {
        bodies->flags[index] |= QS_IS_KEPT; /* no rebuild will come to mark it */
        qs_fit_static(world, index);
    } else {
        qs_bodies_set_moving(bodies, index);
        world->moving++;
    }
    qs_note_changed(world, index);
    world->cache.strays++;
    if (body->lifetime)
        schedule(world, &world->deaths, world->stats.frame + body->lifetime - 1, index);
}

void qs_remove(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    if (bodies->flags[body] & QS_IS_ALIVE) {
        world->living--;
        world->moving -= !(bodies->flags[body] & QS_IS_STATIC);
        qs_check_memory(world, QS_PUSH(&world->cache.removed, body));
    }
    qs_clear_flags(bodies, body, QS_IS_ALIVE | QS_IS_FAST);
    qs_clear_bit(bodies->moving, body);
    bodies->body[body].stage = QS_DYING;
    qs_check_memory(world, QS_PUSH(&world->dying, body));
}

static void bury_the_dying(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; i < world->dying.count; i++) {
        uint32_t index = world->dying.items[i];
        qs_body *body = &bodies->body[index];
        qs_bodies_park(bodies, index);
        qs_drop_motor(world, index);
        free(body->core);
        body->core = NULL;
        body->stage = QS_BURIED;
        bodies->holes++;
    }
    world->dying.count = 0;
}

/* Renumbering costs a rebuild of everything, so it waits until a quarter of the slots are holes.
 * By then their contacts have ended: the dying, whose contacts end in this frame, are kept. */
static void close_holes(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    qs_indices *new_index = &world->fast; /* free until the fast bodies are found */
    if (bodies->holes < 64 + bodies->count / 4 ||
        !qs_check_memory(world, QS_RESERVE(new_index, bodies->count)))
        return;
    world->first_new -= bodies->holes;
    qs_bodies_compact(bodies, new_index->items);
    for (size_t i = 0; i < world->dying.count; i++)
        world->dying.items[i] = new_index->items[world->dying.items[i]];
    for (size_t i = 0; i < world->motors.count; i++) {
        world->motors.items[i].body = new_index->items[world->motors.items[i].body];
        world->motors.items[i].target = 0;
    }
    for (int list = 0; list < QS_LIST_COUNT; list++)
        qs_pairs_renumber(&world->cache.lists[list], bodies, new_index->items);

    world->cache.renumbered = true;
    world->cache.removed.count = 0;
    world->cache.frames_left = 0;
    for (uint32_t i = 0; i < bodies->count; i++)
        if (bodies->flags[i] & QS_IS_ALIVE)
            qs_note_changed(world, i);
}

void qs_spawn(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    close_holes(world);
    bury_the_dying(world);
    uint32_t due;
    while (next_due(world, &world->births, QS_UNBORN, &due))
        bring_to_life(world, due);
    for (; world->first_new < bodies->count; world->first_new++) {
        const qs_body *body = &bodies->body[world->first_new];
        if (body->stage == QS_UNBORN && body->spawn_frame <= world->stats.frame)
            bring_to_life(world, world->first_new);
        else if (body->stage == QS_UNBORN)
            schedule(world, &world->births, body->spawn_frame, world->first_new);
    }
    world->stats.bodies = world->living;
}

void qs_expire(qs_world *world)
{
    uint32_t due;
    while (next_due(world, &world->deaths, QS_LIVING, &due))
        qs_remove(world, due);
}
