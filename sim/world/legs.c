/* Where a body's next straight leg goes, and what ends it. */
#include "world/legs.h"

#include "tiles/sweep.h"

/* A body is wedged, and stops, after this many legs in a frame, or this many in a row that get it
 * nowhere: in a shallow corner it would rock from side to side. */
enum {
    MOST_LEGS = 4096,
    MOST_STALLS = 12
};

qs_moving qs_moving_at(const qs_world *world, uint32_t body, double t)
{
    const qs_bodies *bodies = &world->bodies;
    qs_moving moving = {.radius = bodies->extent[body],
                        .position = bodies->position[body],
                        .extent = bodies->extent[body]};
    if (bodies->flags[body] & QS_IS_SHAPED) {
        moving.core = bodies->body[body].core;
        moving.radius = bodies->body[body].radius;
    }
    if (bodies->flags[body] & QS_IS_STATIC)
        return moving;
    const qs_leg *leg = &world->sweep.legs.items[body];
    moving.position = qs_along(leg->from, leg->rate, t - leg->start);
    moving.rate = leg->rate;
    moving.angle = leg->angle + leg->spin * (t - leg->start);
    moving.spin = leg->spin;
    if (moving.core)
        qs_core_turn(moving.core, moving.angle);
    return moving;
}

double qs_checked_impact(qs_world *world, uint32_t body, const qs_moving *a, const qs_moving *b,
                         double slack, double span)
{
    double time = qs_impact(a, b, slack, span);
    if (!isnan(time))
        return time;
    qs_world_fail(world, QS_LIMIT, body,
                  "it, or a body beside it, spins too many times in one frame; slow the spin");
    return INFINITY;
}

/* A leg's end while it is planned, in time from its start. */
typedef struct stop {
    double time;
    qs_vec2 position;
    qs_ending ending;
} stop;

static void stop_at_bounds(const qs_walls *walls, const qs_leg *leg, stop *first)
{
    qs_vec2 free = first->position;
    qs_vec2 held = qs_hold_in(walls->room, leg->from, free);
    for (qs_axis axis = QS_X; axis <= QS_Y; axis++) {
        if (qs_on(held, axis) == qs_on(free, axis))
            continue;
        double time = qs_min((qs_on(held, axis) - qs_on(leg->from, axis)) / qs_on(leg->rate, axis),
                             1 - leg->start);
        if (first->ending != QS_ENDS_WITH_FRAME && time >= first->time)
            continue;
        *first =
            (stop){time, qs_hold_in(walls->room, leg->from, qs_along(leg->from, leg->rate, time)),
                   (qs_ending)axis};
        qs_set_on(&first->position, axis, qs_on(held, axis));
    }
}

static void stop_at_tiles(const qs_walls *walls, const qs_leg *leg, stop *first)
{
    qs_tile_hit hit;
    if (walls->has_tiles &&
        qs_tile_box_sweep(&walls->tile_box, leg->from, leg->rate, first->time, &hit))
        *first =
            (stop){hit.time, qs_hold_in(walls->room, leg->from, hit.position), (qs_ending)hit.axis};
}

static void stop_at_blockers(qs_world *world, qs_course *course, const qs_leg *leg, stop *first)
{
    qs_approach approach = qs_approach_blocker(world, course->walls.body, first->time);
    if (!(approach.stop < first->time))
        return;
    qs_vec2 way = qs_scale(leg->rate, approach.stop);
    course->stalls = fabs(way.x) + fabs(way.y) < 0x1p16 * approach.skin ? course->stalls + 1 : 0;
    *first = (stop){
        qs_min(approach.touch, first->time),
        qs_hold_in(qs_rect_between(leg->from, first->position), leg->from, qs_add(leg->from, way)),
        QS_ENDS_AT_BLOCKER};
}

/* Aims the rest of the move at its clamped destination. */
static qs_vec2 clamped_destination(qs_course *course, qs_leg *leg)
{
    double remaining = 1 - leg->start;
    qs_vec2 free = qs_along(leg->from, leg->rate, remaining);
    qs_vec2 held = qs_hold_in(course->limits, leg->from, free);
    for (qs_axis axis = QS_X; axis <= QS_Y; axis++) {
        if (qs_on(held, axis) != qs_on(free, axis)) {
            qs_set_on(&leg->rate, axis, (qs_on(held, axis) - qs_on(leg->from, axis)) / remaining);
            qs_set_on(&course->wanted, axis, qs_on(leg->rate, axis));
        }
    }
    return held;
}

void qs_plan_leg(qs_world *world, uint32_t body)
{
    qs_leg *leg = &world->sweep.legs.items[body];
    qs_course *course = &world->sweep.courses.items[leg->course];
    const qs_walls *walls = &course->walls;
    if (leg->number >= MOST_LEGS || course->stalls >= MOST_STALLS)
        course->wanted = (qs_vec2){0, 0};
    leg->rate = (qs_vec2){walls->rests[QS_X] ? 0 : course->wanted.x,
                          walls->rests[QS_Y] ? 0 : course->wanted.y};
    bool blockable = qs_is_blockable(world, body);
    if (blockable)
        qs_obey_blockers(world, body);

    stop first = {1 - leg->start, clamped_destination(course, leg), QS_ENDS_WITH_FRAME};
    if (!qs_is_zero(leg->rate)) {
        stop_at_bounds(walls, leg, &first);
        stop_at_tiles(walls, leg, &first);
        if (blockable)
            stop_at_blockers(world, course, leg, &first);
    }
    leg->end = first.ending == QS_ENDS_WITH_FRAME ? 1 : qs_min(leg->start + first.time, 1);
    leg->to = first.position;
    leg->ending = first.ending;
}
