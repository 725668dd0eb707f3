#include "geometry/distance.h"
#include "world/world.h"

/* Zero with the target gone, not spawned yet, or in the same place. */
static qs_vec2 chase_velocity(const qs_bodies *bodies, qs_steering *steering)
{
    if (bodies->id[steering->target] != steering->chase) {
        uint32_t target = qs_bodies_find(bodies, steering->chase);
        if (target == QS_NONE)
            return (qs_vec2){0, 0};
        steering->target = target;
    }
    qs_vec2 offset = qs_sub(bodies->position[steering->target], bodies->position[steering->body]);
    double distance = qs_length(offset);
    return distance > 0 ? qs_scale(qs_unit(offset, distance), steering->chase_speed)
                        : (qs_vec2){0, 0};
}

static qs_vec2 capped(qs_vec2 velocity, double max_speed)
{
    double speed = qs_length(velocity);
    return speed > max_speed ? qs_scale(qs_unit(velocity, speed), max_speed) : velocity;
}

/* It takes up its earlier velocity again, but goes on falling. */
static qs_vec2 resumed_velocity(const qs_steering *steering, qs_vec2 velocity)
{
    qs_vec2 down = qs_normalise(steering->acceleration);
    return qs_along(steering->resumed, down, qs_dot(qs_sub(velocity, steering->resumed), down));
}

/* Whether a knock-back sets the velocity in this frame. */
static bool knock_back(qs_steering *steering, qs_vec2 *velocity, double tick_rate)
{
    if (steering->knockback_frames == 0) {
        *velocity = steering->is_knocked ? resumed_velocity(steering, *velocity) : *velocity;
        steering->is_knocked = false;
        return false;
    }
    steering->resumed = steering->is_knocked ? steering->resumed : *velocity;
    steering->is_knocked = true;
    steering->knockback_frames--;
    steering->knockback = qs_add(steering->knockback, qs_divide(steering->acceleration, tick_rate));
    *velocity = steering->knockback;
    return true;
}

void qs_steer(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; i < world->steering.all.count; i++) {
        qs_steering *steering = &world->steering.all.items[i];
        if (!(bodies->flags[steering->body] & QS_IS_ALIVE) ||
            (world->steering.any_knockback &&
             knock_back(steering, &bodies->velocity[steering->body], world->tick_rate)))
            continue;
        qs_vec2 velocity =
            steering->chase ? chase_velocity(bodies, steering) : bodies->velocity[steering->body];
        if (!qs_is_zero(steering->acceleration))
            velocity = qs_add(velocity, qs_divide(steering->acceleration, world->tick_rate));
        bodies->velocity[steering->body] =
            steering->max_speed > 0 ? capped(velocity, steering->max_speed) : velocity;
    }
}

void qs_apply_friction(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t i = 0; world->steering.any_friction && i < world->steering.all.count; i++) {
        const qs_steering *steering = &world->steering.all.items[i];
        if (steering->friction == 1 || !(bodies->flags[steering->body] & QS_IS_ALIVE))
            continue;
        qs_vec2 *velocity = &bodies->velocity[steering->body];
        *velocity = qs_scale(*velocity, steering->friction);
        if (!qs_is_finite(*velocity))
            qs_world_fail(world, QS_LIMIT, steering->body,
                          "its velocity is no longer finite; use a friction of 1 or less");
    }
}

qs_vec2 qs_down_for(const qs_world *world, uint32_t body)
{
    uint32_t steering = world->bodies.body[body].steering;
    return steering == QS_NONE ? (qs_vec2){0, 0}
                               : qs_normalise(world->steering.all.items[steering].acceleration);
}

qs_steering *qs_steering_of(qs_world *world, uint32_t index)
{
    qs_body *body = &world->bodies.body[index];
    if (body->steering == QS_NONE) {
        QS_ASSERT(world->steering.all.count < world->steering.all.capacity);
        world->bodies.traits[index] |= QS_STEERS;
        body->steering = (uint32_t)world->steering.all.count++;
        world->steering.all.items[body->steering] = (qs_steering){.body = index, .friction = 1};
    }
    return &world->steering.all.items[body->steering];
}

void qs_drop_steering(qs_world *world, uint32_t body)
{
    uint32_t dropped = world->bodies.body[body].steering;
    if (dropped == QS_NONE)
        return;
    qs_steering last = world->steering.all.items[--world->steering.all.count];
    world->steering.all.items[dropped] = last;
    world->bodies.body[last.body].steering = dropped;
    world->bodies.body[body].steering = QS_NONE;
}
