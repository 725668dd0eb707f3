/* When moving shapes first touch. Every function returns INFINITY if they never do. */
#ifndef QS_GEOMETRY_TOI_H
#define QS_GEOMETRY_TOI_H

#include "geometry/shape.h"
#include "geometry/slide.h"

/* A shape from time 0 on. */
typedef struct qs_moving_shape {
    qs_core *core; /* NULL for a circle. It is left turned to some other angle, if it spins */
    double radius;
    qs_vec2 position, rate;
    double angle, spin;
    double extent; /* the radius of its bounding circle */
} qs_moving_shape;

/* The times from `first` to `last`; `first` is INFINITY if there are none. */
typedef struct qs_window {
    double first, last;
} qs_window;

/* When a point that starts at the origin is within `radius` of `centre`, from time 0 on. */
qs_window qs_circle_window(qs_vec2 centre, double radius, qs_vec2 rate);

/* When hull `a`, moving at `rate`, first comes within `distance` of `b`. Both are convex. */
double qs_hull_toi(const qs_hull *a, qs_vec2 rate, const qs_hull *b, double distance);

/* When two shapes first come within `slack` of each other, if that is no later than `span`. NAN
 * if they spin so fast that the search gave up. */
double qs_time_of_impact(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                         double span);

/* The part of qs_time_of_impact for shapes that spin, whose bounding circles touch during `window`.
 */
double qs_rotating_toi(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                       qs_window window);

/* How long the pairs of pieces that are further apart than `near` are sure to stay `slack` apart.
 * The shapes must be turned to their angles. Sets *any_near if there are other pairs. A time
 * after `span` means only that they stay apart until then. */
double qs_safe_time(const qs_moving_shape *a, const qs_moving_shape *b, double slack, double near,
                    double span, bool *any_near);

/* One convex piece of a shape that moves and turns. */
typedef struct qs_rotating_piece {
    qs_hull piece;
    qs_vec2 rate;
    double spin; /* in radians */
    double extent;
} qs_rotating_piece;

/* Two pieces that all but touch are kept apart a step at a time. `normal` separates them, and
 * points from `own` to `wall`. If they are `skin` apart at the end of a step of this length, and
 * their relative speed is at most `speed`, they cannot have touched during it. */
double qs_rotating_step(const qs_rotating_piece *own, const qs_rotating_piece *wall, qs_vec2 normal,
                        double skin, double speed);

/* The rates of `own` that leave their hulls at least `distance` apart after that step. */
qs_half_plane qs_rotating_limit(const qs_rotating_piece *own, const qs_rotating_piece *wall,
                                qs_vec2 normal, double distance, double step);

static inline qs_shape qs_shape_of(const qs_moving_shape *moving)
{
    return (qs_shape){moving->core, moving->radius, moving->position};
}

static inline bool qs_spins(const qs_moving_shape *shape)
{
    return shape->core && shape->spin != 0;
}

#endif
