/* Shapes that spin are advanced by steps in which they provably cannot touch, until they do.
 *
 * A line separates each pair of pieces. Seen from one shape, with the line fixed to it, each vertex
 * of the other has a known speed towards the line and a bounded acceleration, so it cannot arrive
 * before the root of a quadratic. Near an impact that converges like Newton's method. */
#include "base/trig.h"
#include "geometry/distance.h"
#include "geometry/near_pieces.h"
#include "geometry/toi.h"

enum {
    MOST_STEPS = 1 << 20
};

static double time_to_cover(double distance, double receding, double acceleration)
{
    if (!(distance > 0))
        return 0;
    double root = sqrt(receding * receding + 2 * acceleration * distance);
    if (receding < 0)
        return 2 * distance / (root - receding);
    return acceleration > 0 ? (root + receding) / acceleration : INFINITY;
}

/* `normal` points from the viewer to the other. */
static double safe_time_seen_from(const qs_rotating_piece *viewer, const qs_rotating_piece *other,
                                  qs_vec2 normal, double distance)
{
    double line = -INFINITY;
    for (uint32_t i = 0; i < viewer->piece.count; i++)
        line = qs_max(line, qs_dot(qs_vertex(&viewer->piece, i), normal));
    qs_vec2 rate = qs_sub(other->rate, viewer->rate);
    qs_vec2 offset = qs_sub(other->piece.origin, viewer->piece.origin);
    double relative_spin = other->spin - viewer->spin;
    double centre_receding = qs_dot(rate, normal) - viewer->spin * qs_cross(offset, normal);
    double centre_acceleration =
        fabs(viewer->spin) *
        (fabs(viewer->spin) * (viewer->extent + other->extent + distance) + 2 * qs_length(rate));

    double safe = INFINITY;
    for (uint32_t i = 0; i < other->piece.count; i++) {
        qs_vec2 arm = other->piece.points[i];
        safe = qs_min(
            safe,
            time_to_cover(qs_dot(qs_vertex(&other->piece, i), normal) - line - distance,
                          centre_receding + relative_spin * qs_cross(arm, normal),
                          centre_acceleration + relative_spin * relative_spin * qs_length(arm)));
    }
    return safe;
}

static qs_rotating_piece rotating_piece_of(const qs_moving_shape *shape)
{
    return (qs_rotating_piece){.rate = shape->rate,
                               .spin = qs_spins(shape) ? shape->spin * QS_RADIANS_PER_DEGREE : 0,
                               .extent = shape->extent};
}

/* No point of one moves faster than this, as the other sees it. */
static double top_speed_of(const qs_moving_shape *a, const qs_moving_shape *b)
{
    return qs_length(qs_sub(a->rate, b->rate)) + fabs(rotating_piece_of(a).spin) * a->extent +
           fabs(rotating_piece_of(b).spin) * b->extent;
}

/* As qs_safe_time, but it may leave out pieces that have further than `range` to go. */
static double safe_time_within(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                               double near, double range, bool *any_near)
{
    qs_shape a_shape = {a->core, a->radius, a->position};
    qs_shape b_shape = {b->core, b->radius, b->position};
    qs_rotating_piece first = rotating_piece_of(a);
    qs_rotating_piece second = rotating_piece_of(b);
    double distance = a->radius + b->radius + slack;
    double tolerance = 0x1p-47 * (a->extent + b->extent);
    double top_speed = top_speed_of(a, b);
    double safe = INFINITY;
    double most = distance + qs_max(qs_min(range, safe * top_speed), near);
    QS_EACH_PIECE_NEAR (i, &a_shape, qs_outline_of(&b_shape).box, most) {
        first.piece = qs_piece_of(&a_shape, i);
        QS_EACH_PIECE_NEAR (j, &b_shape, first.piece.box, most) {
            second.piece = qs_piece_of(&b_shape, j);
            if (qs_rects_beyond(first.piece.box, second.piece.box, most))
                continue;
            qs_separation gap = qs_hull_distance(&first.piece, &second.piece);
            if (gap.distance - (a->radius + b->radius) <= near) {
                *any_near = true;
                continue;
            }
            if (gap.distance - distance <= tolerance)
                return 0;
            double seen =
                qs_max(safe_time_seen_from(&first, &second, gap.normal, distance),
                       safe_time_seen_from(&second, &first, qs_negate(gap.normal), distance));
            safe = qs_min(safe, qs_max(seen, (gap.distance - distance) / top_speed));
            most = distance + qs_max(qs_min(range, safe * top_speed), near);
        }
    }
    return safe;
}

double qs_safe_time(const qs_moving_shape *a, const qs_moving_shape *b, double slack, double near,
                    double span, bool *any_near)
{
    qs_shape first = {a->core, a->radius, a->position};
    qs_shape second = {b->core, b->radius, b->position};
    double range = qs_first_range(&first, &second);
    if (range == INFINITY)
        return safe_time_within(a, b, slack, near, range, any_near);
    double top_speed = top_speed_of(a, b);
    double enough = range + 1.25 * span * top_speed; /* no piece beyond can be reached in time */
    for (;;) {
        double safe = safe_time_within(a, b, slack, near, range, any_near);
        if (range >= enough || !qs_widen_range(&first, &second, safe * top_speed, &range))
            return safe;
        range = qs_min(enough, range);
    }
}

static void turn_to(const qs_moving_shape *shape, double time)
{
    if (qs_spins(shape))
        qs_core_turn(shape->core, shape->angle + shape->spin * time);
}

double qs_rotating_toi(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                       qs_window window)
{
    /* Places count from `a`, and time from the window's start, where both are most precise. */
    qs_moving_shape first = *a;
    qs_moving_shape second = *b;
    qs_vec2 rate = qs_sub(b->rate, a->rate);
    qs_vec2 start = qs_along(qs_sub(b->position, a->position), rate, window.first);
    first.position = (qs_vec2){0, 0};
    first.angle = fmod(a->angle + a->spin * window.first, 360);
    second.angle = fmod(b->angle + b->spin * window.first, 360);
    double time = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        second.position = qs_along(start, rate, time);
        turn_to(&first, time);
        turn_to(&second, time);
        bool unused;
        double later = time + qs_safe_time(&first, &second, slack, -INFINITY, window.last, &unused);
        if (!(later > time))
            return qs_min(window.first + time, window.last);
        if (window.first + later > window.last)
            return INFINITY;
        time = later;
    }
    return NAN;
}

/* ---- Pieces that all but touch ---- */

/* The separating line turns with the piece whose face it lies along. Were it to turn with the
 * other, it would run into the far end of that face. */
static bool line_turns_with_wall(const qs_rotating_piece *own, const qs_rotating_piece *wall,
                                 qs_vec2 normal)
{
    if (own->piece.count == 1 || wall->piece.count == 1)
        return own->piece.count == 1;
    bool wall_face = qs_has_face(&wall->piece, qs_negate(normal));
    return wall_face != qs_has_face(&own->piece, normal) ? wall_face : wall->extent >= own->extent;
}

/* A vertex that starts on the line and ends `skin` beyond it dips by less than that on the way, if
 * acceleration * step^2 / 2 < skin. */
double qs_rotating_step(const qs_rotating_piece *own, const qs_rotating_piece *wall, qs_vec2 normal,
                        double skin, double speed)
{
    bool with_wall = line_turns_with_wall(own, wall, normal);
    double spin = fabs(with_wall ? wall->spin : own->spin);
    double relative_spin = own->spin - wall->spin;
    double apart = qs_length(qs_sub(own->piece.origin, wall->piece.origin));
    double arm = (with_wall ? own : wall)->piece.count > 1
                     ? (with_wall ? own : wall)->extent
                     : qs_length((with_wall ? own : wall)->piece.points[0]);
    double acceleration =
        spin * (spin * apart + 2.25 * speed) + relative_spin * relative_spin * arm;
    double longest = spin > 0.25 ? 0.25 / spin : 1;
    return 1.5 * skin < acceleration * longest * longest ? sqrt(1.5 * skin / acceleration)
                                                         : longest;
}

static qs_vec2 turned(qs_vec2 v, double radians)
{
    return qs_rotate(v, qs_direction(radians / QS_RADIANS_PER_DEGREE));
}

qs_half_plane qs_rotating_limit(const qs_rotating_piece *own, const qs_rotating_piece *wall,
                                qs_vec2 normal, double distance, double step)
{
    double spin = line_turns_with_wall(own, wall, normal) ? wall->spin : own->spin;
    qs_vec2 later = turned(normal, spin * step);
    double room =
        qs_dot(later, qs_sub(wall->piece.origin, own->piece.origin)) -
        qs_furthest_along(&own->piece, turned(normal, (spin - own->spin) * step)) -
        qs_furthest_along(&wall->piece, turned(qs_negate(normal), (spin - wall->spin) * step));
    return (qs_half_plane){later, (room - distance) / step + qs_dot(later, wall->rate)};
}
