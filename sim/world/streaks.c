/* The box around a long diagonal move is mostly empty, and would pair the body with all that is
 * in it. So a built-in broadphase gets a chain of small boxes along the line, called a streak. */
#include "world/mover.h"

enum {
    LINK_IN_STEPS = 5, /* the side of each box, in sub-steps or in the body's size */
    MOST_LINKS = 64
};

/* A wall that it slides along takes it off its line, as a blocker may. */
static bool keeps_its_line(const qs_world *world, const qs_mover *it, int links, double slack)
{
    if (qs_is_blockable(world, it->body))
        return false;
    for (int i = 0; world->bodies.body[it->body].on_wall < QS_WALL_STOP && i < links; i++)
        if (qs_mover_nears_tiles(
                world, it,
                qs_grown(qs_places_during(it, (double)i / links, (double)(i + 1) / links), slack)))
            return false;
    return true;
}

/* In the stepped modes, other bodies see it only where it starts and where it ends. */
static bool may_be_met_midway(const qs_world *world, uint32_t index)
{
    const qs_body *body = &world->bodies.body[index];
    return world->settings.motion == QS_SWEPT || (world->bodies.traits[index] & QS_STOPS) ||
           body->on_wall == QS_WALL_STOP;
}

static void add_streak(qs_world *world, const qs_mover *it)
{
    qs_streaks *streaks = &world->cache.streaks;
    double step = world->settings.step;
    double side = LINK_IN_STEPS * qs_max(step, 2 * world->bodies.extent[it->body]);
    int links = (int)qs_min(qs_min(fabs(it->move[0]), fabs(it->move[1])) / side + 0.5, MOST_LINKS);
    /* Among tiles a sub-step goes along x and then y, and may stop between the two. */
    if (links < 2 || !keeps_its_line(world, it, links, step))
        return;
    for (int i = 0; i < links; i++) {
        qs_area places = qs_grown(qs_places_during(it, (double)i / links, (double)(i + 1) / links),
                                  (world->grid.solid ? step : 0) + 0x1p-24 * it->speed);
        if (i == links - 1 || may_be_met_midway(world, it->body))
            qs_check_memory(world, QS_PUSH(&streaks->targets, (uint32_t)streaks->boxes.count));
        qs_check_memory(world, QS_PUSH(&streaks->boxes, qs_tight_box(world, it, places)) &&
                                   QS_PUSH(&streaks->owners, it->body));
    }
    world->bodies.box[it->body] = qs_tight_box(world, it, (qs_area){it->from, it->from});
}

void qs_find_streaks(qs_world *world)
{
    qs_streaks *streaks = &world->cache.streaks;
    streaks->boxes.count = streaks->owners.count = streaks->targets.count = 0;
    for (size_t i = 0; world->cache.tiers && i < world->fast.count; i++) {
        qs_mover it = qs_mover_at(world, world->fast.items[i]);
        if (it.speed > LINK_IN_STEPS * world->settings.step &&
            (world->bodies.flags[it.body] & QS_IS_CHANGED))
            add_streak(world, &it);
    }
}
