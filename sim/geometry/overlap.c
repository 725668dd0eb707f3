/* There are no square roots or divisions here, so that shapes with round numbers touch exactly. */
#include "geometry/overlap.h"

#include "geometry/near_pieces.h"
#include "geometry/orient.h"
#include "geometry/support.h"

enum {
    FEW_VERTICES = 12
};

static bool all_outside(qs_vec2 from, qs_vec2 to, const qs_hull *hull)
{
    for (uint32_t i = 0; i < hull->count; i++)
        if (qs_orient(from, to, qs_vertex(hull, i)) >= 0)
            return false;
    return true;
}

/* How far inside an edge the deepest vertex is, times the edge's length. Without a branch for each
 * vertex this is faster than stopping early. */
static double deepest(qs_vec2 from, qs_vec2 to, const qs_hull *hull)
{
    qs_vec2 edge = qs_sub(to, from);
    double most = -INFINITY;
    for (uint32_t i = 0; i < hull->count; i++)
        most = qs_max(most, qs_cross(edge, qs_sub(qs_vertex(hull, i), from)));
    return most;
}

static bool an_edge_separates_many(const qs_hull *edges, const qs_hull *other, double doubt)
{
    qs_support_hint hint = qs_hint_for(other, edges->count);
    for (uint32_t i = 0; i < edges->count; i++) {
        qs_vec2 from = qs_vertex(edges, i);
        qs_vec2 to = qs_vertex_after(edges, i);
        double gap = qs_least_along(other, from, qs_perpendicular(qs_sub(from, to)), &hint);
        if (gap > doubt || (qs_orient(from, to, qs_vertex(other, hint.vertex)) < 0 &&
                            all_outside(from, to, other)))
            return true;
    }
    return false;
}

/* Only a depth within `doubt` of zero needs exact arithmetic. */
static bool an_edge_separates(const qs_hull *edges, const qs_hull *other, double doubt)
{
    if (edges->count > 1 && other->count >= 2 * QS_MANY_VERTICES)
        return an_edge_separates_many(edges, other, doubt);
    qs_vec2 from = qs_vertex(edges, edges->count - 1);
    for (uint32_t i = 0; edges->count > 1 && i < edges->count; i++) {
        qs_vec2 to = qs_vertex(edges, i);
        double depth = other->count <= FEW_VERTICES ? deepest(from, to, other) : 0;
        if (!(depth > doubt) && (depth < -doubt || all_outside(from, to, other)))
            return true;
        from = to;
    }
    return false;
}

/* The most that rounding can change a cross product of two vectors in a box. */
static double doubt_in(qs_rect box)
{
    return 0x1p-49 * (box.max.x - box.min.x) * (box.max.y - box.min.y);
}

bool qs_hulls_meet(const qs_hull *a, const qs_hull *b)
{
    double doubt = doubt_in(qs_rect_union(a->box, b->box));
    return !qs_rects_beyond(a->box, b->box, 0) && !an_edge_separates(a, b, doubt) &&
           !an_edge_separates(b, a, doubt);
}

/* With no branch to mispredict at each edge. */
static bool is_clearly_outside(const qs_hull *hull, qs_vec2 point)
{
    double least = INFINITY;
    qs_vec2 from = qs_vertex(hull, hull->count - 1);
    for (uint32_t i = 0; i < hull->count; i++) {
        qs_vec2 to = qs_vertex(hull, i);
        least = qs_min(least, qs_cross(qs_sub(to, from), qs_sub(point, from)));
        from = to;
    }
    return least < -doubt_in(qs_rect_union(hull->box, (qs_rect){point, point}));
}

bool qs_hull_holds(const qs_hull *hull, qs_vec2 point)
{
    if (hull->count < QS_MANY_VERTICES && is_clearly_outside(hull, point))
        return false;
    qs_hull vertex = qs_point_hull(point);
    return !qs_hulls_beyond(&vertex, hull, 0) && qs_hulls_meet(&vertex, hull);
}

/* Near the start of an edge, or beside it. Its end is the start of the next. */
QS_INLINE bool near_edge(qs_vec2 from, qs_vec2 to, qs_vec2 point, double squared_distance)
{
    qs_vec2 edge = qs_sub(to, from);
    qs_vec2 offset = qs_sub(point, from);
    double along = qs_dot(offset, edge);
    double across = qs_cross(edge, offset);
    double squared_length = qs_dot(edge, edge);
    return (qs_dot(offset, offset) <= squared_distance) |
           ((along > 0) & (along < squared_length) &
            (across * across <= squared_distance * squared_length));
}

static bool a_vertex_is_near_many(const qs_hull *vertices, const qs_hull *edges, double distance)
{
    qs_tree_memory tree_memory;
    qs_shape_tree tree = qs_tree_of_edges(edges, vertices->count, &tree_memory);
    double range = qs_past_rounding(distance, vertices, edges);
    for (uint32_t v = 0; v < vertices->count; v++) {
        qs_vec2 point = qs_vertex(vertices, v);
        qs_rect box = {point, point};
        if (qs_rects_beyond(box, edges->box, distance))
            continue;
        QS_EACH_WITHIN (e, &tree, box, range)
            if (near_edge(qs_vertex(edges, e), qs_vertex_after(edges, e), point,
                          distance * distance))
                return true;
    }
    return false;
}

static bool a_vertex_is_near(const qs_hull *vertices, const qs_hull *edges, double distance)
{
    if (qs_shape_tree_pays(edges->count, vertices->count))
        return a_vertex_is_near_many(vertices, edges, distance);
    for (uint32_t v = 0; v < vertices->count; v++) {
        qs_vec2 point = qs_vertex(vertices, v);
        if (qs_rects_beyond((qs_rect){point, point}, edges->box, distance))
            continue;
        bool near = false;
        qs_vec2 from = qs_vertex(edges, edges->count - 1);
        for (uint32_t e = 0; e < edges->count; e++) {
            qs_vec2 to = qs_vertex(edges, e);
            near |= near_edge(from, to, point, distance * distance);
            from = to;
        }
        if (near)
            return true;
    }
    return false;
}

bool qs_edges_near(const qs_hull *a, const qs_hull *b, double distance)
{
    if (distance == 0)
        return false;
    if (a->count == 1)
        return a_vertex_is_near(a, b, distance);
    return a_vertex_is_near(b, a, distance) || (b->count > 1 && a_vertex_is_near(a, b, distance));
}

static inline bool hulls_touch(const qs_hull *a, const qs_hull *b, double reach)
{
    return !qs_hulls_beyond(a, b, reach) && (qs_hulls_meet(a, b) || qs_edges_near(a, b, reach));
}

static bool hull_touches(const qs_hull *hull, double radius, const qs_shape *shape,
                         const qs_shape_tree *pieces)
{
    double reach = radius + shape->radius;
    QS_EACH_NEAR (i, pieces, hull->box, reach) {
        qs_hull piece = qs_piece_of(shape, i);
        if (hulls_touch(hull, &piece, reach))
            return true;
    }
    return false;
}

static bool pieces_touch(const qs_shape *a, const qs_shape *b)
{
    qs_rect b_box = qs_outline_of(b).box;
    if (qs_rects_beyond(qs_outline_of(a).box, b_box, a->radius + b->radius))
        return false;
    qs_near_pieces near;
    qs_find_near_pieces(&near, a, b, a->radius + b->radius);
    QS_EACH_NEAR_PIECE (i, &near) {
        qs_hull piece = qs_piece_of(a, i);
        if (!qs_rects_beyond(piece.box, b_box, a->radius + b->radius) &&
            hull_touches(&piece, a->radius, b, &near.second))
            return true;
    }
    return false;
}

bool qs_solids_overlap(const qs_shape *a, const qs_shape *b)
{
    if (qs_piece_count(a) != 1 || qs_piece_count(b) != 1)
        return pieces_touch(a, b);
    qs_hull first = qs_outline_of(a);
    qs_hull second = qs_outline_of(b);
    return hulls_touch(&first, &second, a->radius + b->radius);
}

static bool holds_a_vertex(const qs_shape *holder, const qs_shape *other)
{
    const qs_core *core = other->core;
    uint32_t first = core->given_count ? core->point_count - core->given_count : 0;
    uint32_t end = core->given_count ? core->point_count : core->outline_count;
    qs_shape_tree pieces = qs_tree_of_pieces(holder);
    for (uint32_t i = first; i < end; i++) {
        qs_hull vertex = qs_point_hull(qs_add(other->position, core->points[i]));
        if (hull_touches(&vertex, other->radius, holder, &pieces))
            return true;
    }
    return false;
}

bool qs_vertices_overlap(const qs_shape *a, const qs_shape *b)
{
    if (a->core && a->core->is_polygon && b->core && b->core->is_polygon)
        return holds_a_vertex(a, b) || holds_a_vertex(b, a);
    return qs_solids_overlap(a, b);
}
