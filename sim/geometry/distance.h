/* How far apart two shapes are, or how deep in each other, and where. */
#ifndef QS_GEOMETRY_DISTANCE_H
#define QS_GEOMETRY_DISTANCE_H

#include "base/lanes.h"
#include "geometry/shape.h"

typedef struct qs_separation {
    double distance; /* negative when they overlap */
    qs_vec2 normal;  /* a unit vector, from the first towards the second */
    qs_vec2 point;   /* midway between their surfaces */
} qs_separation;

/* `v` over its length. Any direction serves for a vector of no length, and +x is used. */
static inline qs_vec2 qs_unit(qs_vec2 v, double length)
{
    return length > 0 ? qs_xy_vec2((qs_xy){v.x, v.y} / length) : (qs_vec2){1, 0};
}

/* Points out of a positively wound outline. */
static inline qs_vec2 qs_edge_normal(qs_vec2 from, qs_vec2 to)
{
    qs_vec2 outward = qs_perpendicular(qs_sub(from, to));
    return qs_unit(outward, qs_length(outward));
}

static inline qs_separation qs_circle_distance(qs_vec2 a, double a_radius, qs_vec2 b,
                                               double b_radius)
{
    qs_vec2 offset = qs_sub(b, a);
    double length = qs_length(offset);
    qs_vec2 normal = qs_unit(offset, length);
    double distance = length - (a_radius + b_radius);
    /* A small circle deep in a large one is met at its own centre. */
    double along = qs_clamp(a_radius + distance / 2, 0, length);
    return (qs_separation){distance, normal, qs_along(a, normal, along)};
}

/* How far a hull reaches from its origin along a unit vector. */
double qs_furthest_along(const qs_hull *hull, qs_vec2 direction);

/* Whether it has an edge with this normal, rather than a corner. */
bool qs_has_face(const qs_hull *hull, qs_vec2 outward);

/* Between two convex hulls. */
qs_separation qs_hull_distance(const qs_hull *a, const qs_hull *b);

/* Between two convex hulls, each grown by a radius. */
qs_separation qs_piece_distance(const qs_hull *a, double a_radius, const qs_hull *b,
                                double b_radius);

/* The radius of the largest circle about a shape's position that it holds; negative if none. */
double qs_inner_radius(const qs_shape *shape);

/* Between the closest pieces of two shapes, or the deepest. */
qs_separation qs_shape_distance(const qs_shape *a, const qs_shape *b);

#endif
