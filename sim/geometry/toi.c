/* Shapes that do not spin first touch where a vertex of one reaches an edge of the other, so the
 * time has a closed form. */
#include "geometry/toi.h"

#include "geometry/distance.h"
#include "geometry/near_pieces.h"
#include "geometry/overlap.h"
#include "geometry/support.h"

/* A power of two that brings an extreme rate near 1, so that its square cannot overflow. */
static double scale_for(qs_vec2 rate)
{
    double largest = qs_max(fabs(rate.x), fabs(rate.y));
    if (largest < 1e50 && (largest > 1e-50 || largest < 1e-300))
        return 1;
    return ldexp(1, -ilogb(largest));
}

static qs_window window_of(qs_vec2 centre, double radius, qs_vec2 rate)
{
    bool inside = qs_dot(centre, centre) <= radius * radius;
    double squared_speed = qs_dot(rate, rate);
    if (squared_speed == 0)
        return (qs_window){inside ? 0 : INFINITY, INFINITY};
    /* Working from the distance by which the line passes keeps its accuracy at any range. */
    double along = qs_dot(centre, rate);
    double across = qs_cross(rate, centre);
    double squared_half = radius * radius * squared_speed - across * across;
    if (!inside && !(along > 0 && squared_half >= 0))
        return (qs_window){INFINITY, INFINITY};
    double half = sqrt(qs_max(squared_half, 0));
    return (qs_window){inside ? 0 : qs_max(along - half, 0) / squared_speed,
                       qs_max(along + half, 0) / squared_speed};
}

qs_window qs_circle_window(qs_vec2 centre, double radius, qs_vec2 rate)
{
    double scale = scale_for(rate);
    qs_window window = window_of(centre, radius, qs_scale(rate, scale));
    return (qs_window){window.first * scale, window.last * scale};
}

/* Along an edge that is all but parallel to the rate, the time of crossing is rounding noise. It
 * is still sure to be while the point passes the edge. */
static double while_passing(double time, qs_vec2 from, qs_vec2 to, double distance, qs_vec2 rate)
{
    double squared_speed = qs_dot(rate, rate);
    double slack = distance * sqrt(squared_speed);
    double first = (qs_min(qs_dot(from, rate), qs_dot(to, rate)) - slack) / squared_speed;
    double last = (qs_max(qs_dot(from, rate), qs_dot(to, rate)) + slack) / squared_speed;
    return last < 0 ? INFINITY : qs_clamp(time, first, last);
}

/* When a point that starts at the origin reaches the outer side of an edge, moved out by
 * `distance`. Each end is judged by its side of the point's line, which two edges that share it
 * agree on, so nothing slips between them. */
static double edge_toi(qs_vec2 from, qs_vec2 to, double distance, qs_vec2 rate)
{
    qs_vec2 edge = qs_sub(to, from);
    double closing = qs_cross(edge, rate);
    if (!(closing > 0))
        return INFINITY;
    double length = distance > 0 ? qs_length(edge) : 1;
    double shift = distance * qs_dot(edge, rate) / length;
    if (qs_cross(rate, from) < shift || qs_cross(rate, to) > shift)
        return INFINITY;
    double ahead = qs_cross(edge, from);
    double to_go = ahead - distance * length;
    if (to_go >= 0)
        return while_passing(to_go / closing, from, to, distance, rate);
    /* It crossed in the past, unless it is beside the edge and only rounding says so. */
    bool beside = ahead >= 0 && qs_dot(from, edge) <= 0 && qs_dot(to, edge) >= 0;
    return beside ? 0 : INFINITY;
}

static double vertices_toi(const qs_hull *vertices, qs_vec2 rate, const qs_hull *edges,
                           double distance)
{
    qs_tree_memory tree_memory;
    qs_shape_tree tree = qs_tree_of_edges(edges, vertices->count, &tree_memory);
    qs_band_query path = {0}; /* what a vertex can reach */
    if (tree.leaf_count > 1) {
        /* A vertex at rest stays on any line through it. */
        path.normal = qs_is_zero(rate) ? (qs_vec2){1, 0} : qs_perpendicular(qs_normalise(rate));
        path.high = qs_past_rounding(distance, vertices, edges);
        path.low = -path.high;
    }
    double first = INFINITY;
    for (uint32_t v = 0; v < vertices->count; v++) {
        qs_vec2 start = path.start = qs_vertex(vertices, v);
        QS_EACH_IN_TREE (e, &tree, 0, qs_box_meets_band, &path) {
            qs_vec2 from = qs_sub(qs_vertex(edges, e), start);
            qs_vec2 to = qs_sub(qs_vertex_after(edges, e), start);
            first = qs_min(first, qs_min(edge_toi(from, to, distance, rate),
                                         window_of(from, distance, rate).first));
        }
    }
    return first;
}

double qs_hull_toi(const qs_hull *a, qs_vec2 rate, const qs_hull *b, double distance)
{
    if (qs_hulls_meet(a, b) || qs_edges_near(a, b, distance))
        return 0;
    double scale = scale_for(rate);
    rate = qs_scale(rate, scale);
    double first = b->count > 1 || a->count == 1 ? vertices_toi(a, rate, b, distance) : INFINITY;
    if (a->count > 1)
        first = qs_min(first, vertices_toi(b, qs_negate(rate), a, distance));
    return first * scale;
}

static double linear_toi(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                         double span)
{
    qs_shape first_shape = {a->core, a->radius, a->position};
    qs_shape second_shape = {b->core, b->radius, b->position};
    qs_vec2 rate = qs_sub(a->rate, b->rate);
    qs_rect way = qs_rect_between((qs_vec2){0, 0}, qs_scale(rate, span * (1 + 0x1p-20)));
    double distance = a->radius + b->radius + slack;
    double first = INFINITY;
    /* Generous, since the time at which a radius grazes an edge can come out early. */
    double range = 2 * (distance + qs_length(qs_sub(way.max, way.min)));
    qs_near_pieces near;
    qs_find_near_pieces(&near, &first_shape, &second_shape, range);
    QS_EACH_NEAR_PIECE (i, &near) {
        qs_hull mover = qs_piece_of(&first_shape, i);
        qs_rect swept = qs_rect_sum(way, mover.box);
        QS_EACH_NEAR (j, &near.second, swept, distance) {
            qs_hull other = qs_piece_of(&second_shape, j);
            if (qs_rects_beyond(swept, other.box, distance) ||
                qs_hulls_beyond(&mover, &other, range))
                continue;
            first = qs_min(first, qs_hull_toi(&mover, rate, &other, distance));
            if (!(first > 0))
                return first;
        }
    }
    return first;
}

double qs_time_of_impact(const qs_moving_shape *a, const qs_moving_shape *b, double slack,
                         double span)
{
    qs_window window = qs_circle_window(qs_sub(b->position, a->position),
                                        a->extent + b->extent + slack, qs_sub(a->rate, b->rate));
    if (window.first > span)
        return INFINITY;
    if (!a->core && !b->core)
        return window.first;
    if (qs_spins(a) || qs_spins(b))
        return qs_rotating_toi(a, b, slack, (qs_window){window.first, qs_min(window.last, span)});
    double first = linear_toi(a, b, slack, span);
    return first <= span ? first : INFINITY;
}
