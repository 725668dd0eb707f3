/* The outline test: shapes that touch as solids, unless one is strictly inside the other. */
#include "geometry/distance.h"
#include "geometry/orient.h"
#include "geometry/overlap.h"
#include "geometry/shape_tree.h"

enum {
    MOST_HALVINGS = 40
};

static bool edges_cross(const qs_hull *a, const qs_hull *b)
{
    qs_tree_memory tree_memory;
    qs_shape_tree tree = qs_tree_of_edges(b, a->count, &tree_memory);
    for (uint32_t i = 0; i < a->count; i++) {
        qs_vec2 from = qs_vertex(a, i);
        qs_vec2 to = qs_vertex_after(a, i);
        QS_EACH_ALONG (j, &tree, 0, from, to)
            if (qs_segments_meet(from, to, qs_vertex(b, j), qs_vertex_after(b, j)))
                return true;
    }
    return false;
}

static bool inside_sharp(const qs_shape *inner, const qs_shape *outer)
{
    qs_hull inner_outline = qs_outline_of(inner);
    qs_hull outer_outline = qs_outline_of(outer);
    qs_shape corner = {.position = qs_vertex(&inner_outline, 0)};
    return qs_solids_overlap(&corner, outer) && !edges_cross(&inner_outline, &outer_outline) &&
           !qs_edges_near(&inner_outline, &outer_outline, inner->radius);
}

static bool disc_inside_piece(qs_vec2 centre, double radius, const qs_shape *outer, uint32_t index)
{
    qs_hull point = qs_point_hull(centre);
    qs_hull piece = qs_piece_of(outer, index);
    return qs_hull_distance(&point, &piece).distance + radius < outer->radius;
}

/* A convex shape holds another if it holds the disc at each of its vertices. */
static bool inside_convex(const qs_shape *inner, const qs_shape *outer)
{
    qs_hull outline = qs_outline_of(inner);
    for (uint32_t i = 0; i < outline.count; i++)
        if (!disc_inside_piece(qs_vertex(&outline, i), inner->radius, outer, 0))
            return false;
    return true;
}

static bool one_piece_holds(const qs_shape *outer, const qs_vec2 *points, int count)
{
    for (uint32_t piece = 0; piece < qs_piece_count(outer); piece++) {
        int held = 0;
        while (held < count && disc_inside_piece(points[held], 0, outer, piece))
            held++;
        if (held == count)
            return true;
    }
    return false;
}

/* A part of outline, `radius` away from a core: straight if its normals agree, else an arc. */
typedef struct outline_part {
    qs_vec2 from, to, from_normal, to_normal;
} outline_part;

/* Halves a part until one piece holds each half, or an end is found outside. */
static bool part_inside(outline_part part, double radius, const qs_shape *outer, int halvings)
{
    qs_vec2 middle = qs_scale(qs_add(part.from, part.to), 0.5);
    qs_vec2 normal = qs_add(part.from_normal, part.to_normal);
    normal = qs_divide(normal, qs_length(normal));
    /* The part lies within the triangle of its ends and the point where their tangents meet. */
    qs_vec2 triangle[] = {qs_along(part.from, part.from_normal, radius),
                          qs_along(part.to, part.to_normal, radius),
                          qs_along(middle, normal, radius / qs_dot(normal, part.to_normal))};
    if (one_piece_holds(outer, triangle, 3))
        return true;
    return halvings < MOST_HALVINGS && one_piece_holds(outer, triangle, 1) &&
           part_inside((outline_part){part.from, middle, part.from_normal, normal}, radius, outer,
                       halvings + 1) &&
           part_inside((outline_part){middle, part.to, normal, part.to_normal}, radius, outer,
                       halvings + 1);
}

static bool circle_inside(qs_vec2 centre, double radius, const qs_shape *outer)
{
    qs_vec2 normal = {1, 0};
    for (int quarter = 0; quarter < 4; quarter++, normal = qs_perpendicular(normal))
        if (!part_inside((outline_part){centre, centre, normal, qs_perpendicular(normal)}, radius,
                         outer, 0))
            return false;
    return true;
}

/* Rounded pieces overlap, and may hold together what none holds alone. */
static bool inside_rounded_pieces(const qs_shape *inner, const qs_shape *outer)
{
    qs_hull outline = qs_outline_of(inner);
    for (uint32_t i = 0; i < outline.count; i++) {
        qs_vec2 from = qs_vertex(&outline, i);
        qs_vec2 to = qs_vertex_after(&outline, i);
        qs_vec2 normal = qs_edge_normal(from, to);
        if (!circle_inside(from, inner->radius, outer) ||
            !part_inside((outline_part){from, to, normal, normal}, inner->radius, outer, 0))
            return false;
    }
    return true;
}

static bool strictly_inside(const qs_shape *inner, const qs_shape *outer)
{
    if (outer->radius == 0)
        return inside_sharp(inner, outer);
    return qs_piece_count(outer) == 1 ? inside_convex(inner, outer)
                                      : inside_rounded_pieces(inner, outer);
}

bool qs_outlines_overlap(const qs_shape *a, const qs_shape *b)
{
    return qs_solids_overlap(a, b) && !strictly_inside(a, b) && !strictly_inside(b, a);
}
