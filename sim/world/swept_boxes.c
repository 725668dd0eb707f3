/* The box around a long diagonal move is mostly empty, and would pair the body with all that is
 * in it. So in every motion mode, a built-in broadphase gets a chain of small boxes along the line.
 */
#include "world/swept_bounds.h"

enum {
    BOX_SIDE_IN_STEPS = 5, /* the side of each box, in sub-steps or in the body's size */
    MOST_BOXES = 64
};

static bool stays_at_wall(const qs_body *body)
{
    return qs_ends_at_wall(body->on_wall) && body->on_wall != QS_WALL_REMOVE;
}

/* False if a blocker, or a tile that it slides or bounces on, may take the body off its line. */
static bool keeps_its_line(const qs_world *world, const qs_body_move *it, int boxes, double slack)
{
    if (it->may_turn_aside || qs_is_blockable(&world->bodies, it->body))
        return false;
    for (int i = 0; !qs_ends_at_wall(world->bodies.body[it->body].on_wall) && i < boxes; i++)
        if (qs_move_nears_tiles(
                world, it,
                qs_xy_rect_grow(qs_positions_during(it, (double)i / boxes, (double)(i + 1) / boxes),
                                slack)))
            return false;
    return true;
}

/* In the stepped modes, other bodies see it only where it starts and where it ends. */
static bool may_be_met_midway(const qs_world *world, uint32_t index)
{
    const qs_body *body = &world->bodies.body[index];
    return world->settings.motion == QS_SWEPT || (world->bodies.traits[index] & QS_STOPS) ||
           stays_at_wall(body);
}

/* A sub-step goes along x and then along y. A wall that stops the body between the two leaves it up
 * to a step off its line. */
static bool may_stop_off_its_line(const qs_world *world, uint32_t body)
{
    return world->grid.solid || stays_at_wall(&world->bodies.body[body]);
}

static void add_swept_boxes(qs_world *world, const qs_body_move *it)
{
    qs_swept_boxes *swept_boxes = &world->cache.finder.swept_boxes;
    double step = world->settings.step;
    double side = BOX_SIDE_IN_STEPS * qs_max(step, 2 * world->bodies.extent[it->body]);
    int boxes = (int)qs_min(qs_min(fabs(it->move[0]), fabs(it->move[1])) / side + 0.5, MOST_BOXES);
    if (boxes < 2 || !keeps_its_line(world, it, boxes, step))
        return;
    double slack = (may_stop_off_its_line(world, it->body) ? step : 0) + 0x1p-24 * it->speed;
    for (int i = 0; i < boxes; i++) {
        qs_xy_rect positions = qs_xy_rect_grow(
            qs_positions_during(it, (double)i / boxes, (double)(i + 1) / boxes), slack);
        if (i == boxes - 1 || may_be_met_midway(world, it->body))
            qs_check_memory(world, QS_PUSH_IN(world->allocator, &swept_boxes->targets,
                                              (uint32_t)swept_boxes->boxes.count));
        qs_check_memory(world, QS_PUSH_IN(world->allocator, &swept_boxes->boxes,
                                          qs_tight_box(world, it, positions)) &&
                                   QS_PUSH_IN(world->allocator, &swept_boxes->owners, it->body));
    }
    world->bodies.box[it->body] = qs_tight_box(world, it, (qs_xy_rect){it->from, it->from});
}

void qs_fit_swept_boxes(qs_world *world)
{
    qs_swept_boxes *swept_boxes = &world->cache.finder.swept_boxes;
    swept_boxes->boxes.count = swept_boxes->owners.count = swept_boxes->targets.count = 0;
    double least_speed = BOX_SIDE_IN_STEPS * world->settings.step * world->tick_rate;
    for (size_t i = 0; world->cache.finder.indexes && i < world->bodies.fast.count; i++) {
        uint32_t body = world->bodies.fast.items[i];
        qs_vec2 velocity = world->bodies.velocity[body];
        if (qs_min(fabs(velocity.x), fabs(velocity.y)) <= least_speed)
            continue;
        qs_body_move it = qs_body_move_of(world, body);
        add_swept_boxes(world, &it);
    }
}
