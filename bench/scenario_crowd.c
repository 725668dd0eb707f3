#include "scenario_crowd.h"

#include "base/error.h"
#include "io/wave.h"

static bool is_one_wave_of_circles(const qs_spawner *spawner)
{
    const qs_body_def *body = &spawner->body;
    return spawner->start == 1 && spawner->waves == 1 && body->shape == QS_CIRCLE &&
           (body->is_static || body->on_wall == QS_WALL_BOUNCE);
}

/* Any subtler difference from what the peers simulate shows as unequal contact counts. */
static bool suits_the_peers(const qs_scenario *scenario)
{
    for (size_t i = 0; i < scenario->spawners.count; i++)
        if (!is_one_wave_of_circles(&scenario->spawners.items[i]))
            return false;
    return scenario->bounded && scenario->bodies.count == 0 && scenario->spawners.count > 0;
}

static void add_waves(const qs_scenario *scenario, bool is_static, crowd *bodies)
{
    for (size_t i = 0; i < scenario->spawners.count; i++) {
        const qs_spawner *spawner = &scenario->spawners.items[i];
        if (spawner->body.is_static != is_static)
            continue;
        qs_random random = qs_random_stream(scenario->seed, spawner->name);
        qs_wave wave = {.spawner = spawner, .random = &random};
        for (uint32_t k = 0; k < spawner->count; k++) {
            qs_body_def body = qs_wave_body(&wave, k);
            bodies->circles[bodies->count] =
                (circle){body.position.x, body.position.y, body.radius};
            bodies->moves[bodies->count++] = (qs_vec2){body.velocity.x / scenario->tick_rate,
                                                       body.velocity.y / scenario->tick_rate};
        }
    }
}

qs_status scenario_crowd(const qs_scenario *scenario, crowd *bodies, qs_error *error)
{
    if (!suits_the_peers(scenario))
        return QS_FAIL(error, QS_INVALID,
                       "%s: the peers take only one wave of circles that bounce inside bounds",
                       scenario->source);
    size_t room = 1;
    for (size_t i = 0; i < scenario->spawners.count; i++)
        room += scenario->spawners.items[i].count;
    bodies->circles = calloc(room, sizeof *bodies->circles);
    bodies->moves = calloc(room, sizeof *bodies->moves);
    if (!bodies->circles || !bodies->moves)
        return QS_OUT_OF_MEMORY(error);
    bodies->bounds = scenario->bounds;
    add_waves(scenario, false, bodies);
    bodies->moving_count = bodies->count;
    add_waves(scenario, true, bodies);
    return QS_OK;
}
