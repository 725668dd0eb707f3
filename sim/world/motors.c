/* All that changes a velocity between moves. */
#include "world/world.h"

/* Zero with the target gone, unborn, or in the same place. */
static qs_vec2 chase_velocity(const qs_bodies *bodies, qs_motor *motor)
{
    if (bodies->id[motor->target] != motor->chase) {
        uint32_t target = qs_bodies_find(bodies, motor->chase);
        if (target == QS_NONE)
            return (qs_vec2){0, 0};
        motor->target = target;
    }
    qs_vec2 offset = qs_sub(bodies->position[motor->target], bodies->position[motor->body]);
    double distance = qs_length(offset);
    return distance > 0 ? qs_scale(qs_divide(offset, distance), motor->chase_speed)
                        : (qs_vec2){0, 0};
}

static qs_vec2 capped(qs_vec2 velocity, double max_speed)
{
    double speed = qs_length(velocity);
    return speed > max_speed ? qs_scale(qs_divide(velocity, speed), max_speed) : velocity;
}

void qs_steer(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; i < world->motors.count; i++) {
        qs_motor *motor = &world->motors.items[i];
        if (!(bodies->flags[motor->body] & QS_IS_ALIVE))
            continue;
        qs_vec2 velocity =
            motor->chase ? chase_velocity(bodies, motor) : bodies->velocity[motor->body];
        if (!qs_is_zero(motor->acceleration))
            velocity = qs_add(velocity, qs_divide(motor->acceleration, world->tick_rate));
        bodies->velocity[motor->body] =
            motor->max_speed > 0 ? capped(velocity, motor->max_speed) : velocity;
    }
}

void qs_apply_friction(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; world->any_friction && i < world->motors.count; i++) {
        const qs_motor *motor = &world->motors.items[i];
        if (motor->friction == 1 || !(bodies->flags[motor->body] & QS_IS_ALIVE))
            continue;
        qs_vec2 *velocity = &bodies->velocity[motor->body];
        *velocity = qs_scale(*velocity, motor->friction);
        if (!qs_is_finite(*velocity))
            qs_world_fail(world, QS_LIMIT, motor->body,
                          "its velocity is no longer finite; use a friction of 1 or less");
    }
}

void qs_drop_motor(qs_world *world, uint32_t body)
{
    uint32_t dropped = world->bodies.body[body].motor;
    if (dropped == QS_NONE)
        return;
    qs_motor last = world->motors.items[--world->motors.count];
    world->motors.items[dropped] = last;
    world->bodies.body[last.body].motor = dropped;
    world->bodies.body[body].motor = QS_NONE;
}
