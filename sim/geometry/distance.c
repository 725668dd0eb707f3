#include "geometry/distance.h"

#include "geometry/near_pieces.h"
#include "geometry/orient.h"
#include "geometry/overlap.h"
#include "geometry/support.h"

static qs_separation reversed(qs_separation gap)
{
    gap.normal = qs_negate(gap.normal);
    return gap;
}

/* Two outlines are no further apart than this, which a sample of their vertices gives in linear
 * time. Without it, a search for the closest would start by looking at everything. */
static double sampled_distance(const qs_hull *a, const qs_hull *b)
{
    uint32_t a_stride = (uint32_t)sqrt(a->count);
    uint32_t b_stride = (uint32_t)sqrt(b->count);
    double least = INFINITY;
    for (uint32_t i = 0; i < a->count; i += a_stride) {
        for (uint32_t j = 0; j < b->count; j += b_stride) {
            qs_vec2 offset = qs_sub(qs_vertex(a, i), qs_vertex(b, j));
            least = qs_min(least, qs_dot(offset, offset));
        }
    }
    return sqrt(least);
}

/* ---- Two edges at a time, one in each lane, with no branches to mispredict ---- */

typedef struct two_points {
    qs_xy x, y;
} two_points;

typedef struct two_edges {
    two_points from, to, along;
    qs_xy squared_length;
    qs_xy_mask indices;
} two_edges;

QS_INLINE two_points vertices_at(const qs_hull *hull, uint32_t first, uint32_t second)
{
    const qs_vec2 *points = hull->points;
    return (two_points){hull->origin.x + (qs_xy){points[first].x, points[second].x},
                        hull->origin.y + (qs_xy){points[first].y, points[second].y}};
}

QS_INLINE qs_vec2 in_lane(two_points points, int lane)
{
    return (qs_vec2){points.x[lane], points.y[lane]};
}

QS_INLINE two_points offsets_to(qs_vec2 point, two_points from)
{
    return (two_points){point.x - from.x, point.y - from.y};
}

QS_INLINE qs_xy dots(two_points a, two_points b)
{
    return a.x * b.x + a.y * b.y;
}

QS_INLINE two_points choose_points(qs_xy_mask where, two_points chosen, two_points otherwise)
{
    return (two_points){qs_xy_choose(where, chosen.x, otherwise.x),
                        qs_xy_choose(where, chosen.y, otherwise.y)};
}

/* The last of an odd number of edges is paired with itself. */
QS_INLINE uint32_t partner_of(const qs_hull *hull, uint32_t edge)
{
    return edge + (edge + 1 < hull->count);
}

/* An edge and its partner. */
QS_INLINE two_edges edges_at(const qs_hull *hull, uint32_t edge)
{
    uint32_t partner = partner_of(hull, edge);
    two_points from = vertices_at(hull, edge, partner);
    two_points to = vertices_at(hull, edge + 1 < hull->count ? edge + 1 : 0,
                                edge + 2 < hull->count ? edge + 2 : 0);
    two_points along = {to.x - from.x, to.y - from.y};
    return (two_edges){from, to, along, dots(along, along), {edge, partner}};
}

/* Of equals the lower key wins, as it would in a plain loop. */
QS_INLINE int lane_of_least(qs_xy values, qs_xy_mask keys)
{
    return (values[1] < values[0]) | ((values[1] == values[0]) & (keys[1] < keys[0]));
}

/* ---- Hulls that are apart: a vertex of one is closest to an edge of the other ---- */

typedef struct closest_features {
    double squared_distance;
    qs_vec2 from, to, vertex; /* from equals to where an edge's end is closest */
} closest_features;

/* From each edge to a vertex that is beside it, or else from the edge's start. */
QS_INLINE qs_xy squared_distances(const two_edges *edges, qs_vec2 vertex, qs_xy_mask *beside)
{
    two_points offset = offsets_to(vertex, edges->from);
    two_points end_offset = offsets_to(vertex, edges->to);
    qs_xy along = dots(offset, edges->along);
    *beside = (qs_xy_mask)(qs_xy_min(along, -dots(end_offset, edges->along)) > 0);
    /* Measuring from the nearer end keeps a tiny gap beside a corner accurate. There an edge must
     * also win a tie with the corner, whose normal would point slightly into it. */
    two_points nearer =
        choose_points((qs_xy_mask)(2 * along < edges->squared_length), offset, end_offset);
    qs_xy across = edges->along.x * nearer.y - edges->along.y * nearer.x;
    return qs_xy_choose(*beside, across * across / edges->squared_length * (1 - 0x1p-49),
                        dots(offset, offset));
}

/* Around an edge and its partner. */
static qs_rect box_of_two(const qs_hull *hull, uint32_t edge)
{
    return qs_rect_union(qs_rect_between(qs_vertex(hull, edge), qs_vertex_after(hull, edge)),
                         qs_rect_between(qs_vertex_after(hull, edge),
                                         qs_vertex_after(hull, partner_of(hull, edge))));
}

/* A key holds an edge, then a vertex, then a bit for whether it is beside the edge. */
QS_INLINE closest_features features_of(const qs_hull *edges, const qs_hull *vertices,
                                       double squared, int64_t key)
{
    uint32_t edge = (uint32_t)(key >> 32);
    uint32_t end = edge + (uint32_t)(key & 1);
    return (closest_features){squared, qs_vertex(edges, edge),
                              qs_vertex(edges, end < edges->count ? end : 0),
                              qs_vertex(vertices, (uint32_t)key / 2)};
}

/* The closest so far, in each lane. */
typedef struct closest_keys {
    qs_xy squared;
    qs_xy_mask keys;
} closest_keys;

QS_INLINE void try_vertex(closest_keys *best, const two_edges *edges, const qs_hull *vertices,
                          uint32_t vertex)
{
    qs_xy_mask beside;
    qs_xy squared = squared_distances(edges, qs_vertex(vertices, vertex), &beside);
    qs_xy_mask keys = (edges->indices << 32) + 2 * vertex - beside;
    best->keys ^= (best->keys ^ keys) & (qs_xy_mask)(squared < best->squared);
    best->squared = qs_xy_min(squared, best->squared);
}

static closest_keys closest_of_many(const qs_hull *edges, const qs_hull *vertices)
{
    qs_tree_memory tree_memory;
    qs_shape_tree tree = qs_build_tree_of_edges(vertices, &tree_memory);
    double most = sampled_distance(edges, vertices);
    closest_keys best = {{INFINITY, INFINITY}, {0, 0}};
    for (uint32_t e = 0; e < edges->count; e += 2) {
        two_edges two = edges_at(edges, e);
        qs_rect box = box_of_two(edges, e);
        most = qs_min(most, sqrt(qs_min(best.squared[0], best.squared[1])));
        QS_EACH_WITHIN (v, &tree, box, qs_past_rounding(most, edges, vertices))
            try_vertex(&best, &two, vertices, v);
    }
    return best;
}

QS_INLINE closest_keys closest_of_few(const qs_hull *edges, const qs_hull *vertices)
{
    closest_keys best = {{INFINITY, INFINITY}, {0, 0}};
    for (uint32_t e = 0; e < edges->count; e += 2) {
        two_edges two = edges_at(edges, e);
        for (uint32_t v = 0; v < vertices->count; v++)
            try_vertex(&best, &two, vertices, v);
    }
    return best;
}

static closest_features closest_vertex(const qs_hull *edges, const qs_hull *vertices)
{
    closest_keys best = qs_shape_tree_pays(vertices->count, edges->count / 2)
                            ? closest_of_many(edges, vertices)
                            : closest_of_few(edges, vertices);
    int lane = lane_of_least(best.squared, best.keys);
    return features_of(edges, vertices, best.squared[lane], best.keys[lane]);
}

QS_INLINE qs_separation gap_to_vertex(closest_features pair)
{
    double distance = sqrt(pair.squared_distance);
    qs_vec2 normal;
    if (qs_equal(pair.from, pair.to)) {
        normal = qs_unit(qs_sub(pair.vertex, pair.from), distance);
    } else {
        /* The edge's own normal stays accurate however small the gap. */
        bool inside = qs_orient(pair.from, pair.to, pair.vertex) > 0;
        normal = inside ? qs_edge_normal(pair.to, pair.from) : qs_edge_normal(pair.from, pair.to);
    }
    return (qs_separation){distance, normal, qs_along(pair.vertex, normal, -distance / 2)};
}

/* A circle against a wall is the commonest case, and needs no search of vertices. */
static qs_separation gap_to_point(const qs_hull *edges, const qs_hull *point)
{
    closest_keys best = {{INFINITY, INFINITY}, {0, 0}};
    for (uint32_t e = 0; e < edges->count; e += 2) {
        two_edges two = edges_at(edges, e);
        try_vertex(&best, &two, point, 0);
    }
    int lane = lane_of_least(best.squared, best.keys);
    return gap_to_vertex(features_of(edges, point, best.squared[lane], best.keys[lane]));
}

static qs_separation gap_apart(const qs_hull *a, const qs_hull *b)
{
    if (a->count == 1)
        return reversed(gap_to_point(b, a));
    if (b->count == 1)
        return gap_to_point(a, b);
    closest_features to_b = closest_vertex(a, b);
    closest_features to_a = closest_vertex(b, a);
    bool is_to_a = to_a.squared_distance < to_b.squared_distance;
    qs_separation gap = gap_to_vertex(is_to_a ? to_a : to_b);
    return is_to_a ? reversed(gap) : gap;
}

/* ---- Hulls that meet: the way out is across the edge that is least overlapped ---- */

/* As qs_edge_normal gives them. */
QS_INLINE two_points normals_of(const two_edges *edges)
{
    qs_xy length = {sqrt(edges->squared_length[0]), sqrt(edges->squared_length[1])};
    two_points normals = {-(edges->from.y - edges->to.y) / length,
                          (edges->from.x - edges->to.x) / length};
    return choose_points((qs_xy_mask)(length > 0), normals, (two_points){{1, 1}, {0, 0}});
}

/* How far a hull is outside each edge. */
QS_INLINE qs_xy gaps_outside(const qs_hull *hull, two_points from, two_points normals,
                             qs_support_hint *hint)
{
    qs_xy least = {INFINITY, INFINITY};
    if (hull->count >= QS_MANY_VERTICES) {
        least[0] = qs_least_along(hull, in_lane(from, 0), in_lane(normals, 0), hint);
        least[1] = qs_least_along(hull, in_lane(from, 1), in_lane(normals, 1), hint);
        return least;
    }
    for (uint32_t i = 0; i < hull->count; i++)
        least = qs_xy_min(least, dots(offsets_to(qs_vertex(hull, i), from), normals));
    return least;
}

static qs_separation least_overlap(const qs_hull *edges, const qs_hull *other, bool use_inner)
{
    qs_support_hint hint = qs_hint_for(other, edges->count);
    qs_xy best = {-INFINITY, -INFINITY};
    two_points best_normals = {0};
    qs_xy_mask best_edges = {0, 0};
    for (uint32_t e = 0; edges->count > 1 && e < edges->count; e += 2) {
        uint32_t partner = partner_of(edges, e);
        two_edges two = edges_at(edges, e);
        two_points normals = normals_of(&two);
        qs_xy gaps = gaps_outside(other, two.from, normals, &hint);
        qs_xy_mask better = (qs_xy_mask)(gaps > best);
        if (!use_inner && (edges->inner[e] || edges->inner[partner]))
            better &= (qs_xy_mask){edges->inner[e] - 1, edges->inner[partner] - 1};
        best = qs_xy_choose(better, gaps, best);
        best_normals = choose_points(better, normals, best_normals);
        best_edges ^= (best_edges ^ two.indices) & better;
    }
    int lane = lane_of_least(-best, best_edges);
    return (qs_separation){.distance = best[lane], .normal = in_lane(best_normals, lane)};
}

static bool find_vertex_inside(const qs_hull *vertices, const qs_hull *holder, qs_vec2 *point)
{
    for (uint32_t i = 0; i < vertices->count; i++) {
        *point = qs_vertex(vertices, i);
        if (qs_hull_holds(holder, *point))
            return true;
    }
    return false;
}

static qs_vec2 shared_point(const qs_hull *a, const qs_hull *b)
{
    qs_vec2 point = a->origin;
    if (find_vertex_inside(a, b, &point) || find_vertex_inside(b, a, &point))
        return point;
    qs_tree_memory tree_memory;
    qs_shape_tree tree = qs_tree_of_edges(b, a->count, &tree_memory);
    for (uint32_t i = 0; i < a->count; i++) {
        qs_vec2 from = qs_vertex(a, i);
        qs_vec2 to = qs_vertex_after(a, i);
        QS_EACH_ALONG (j, &tree, 0, from, to) {
            qs_vec2 other_from = qs_vertex(b, j);
            qs_vec2 other_to = qs_vertex_after(b, j);
            qs_vec2 other_edge = qs_sub(other_to, other_from);
            double slant = qs_cross(qs_sub(to, from), other_edge);
            if (slant != 0 && qs_segments_meet(from, to, other_from, other_to))
                return qs_along(
                    from, qs_sub(to, from),
                    qs_clamp(qs_cross(qs_sub(other_from, from), other_edge) / slant, 0, 1));
        }
    }
    return point;
}

static qs_separation gap_within(const qs_hull *a, const qs_hull *b)
{
    /* A cut between pieces is no way out of a polygon, so it is only a last resort. */
    for (int use_inner = 0; use_inner <= 1; use_inner++) {
        qs_separation out_of_a = least_overlap(a, b, use_inner);
        qs_separation out_of_b = reversed(least_overlap(b, a, use_inner));
        qs_separation best = out_of_b.distance > out_of_a.distance ? out_of_b : out_of_a;
        if (isfinite(best.distance))
            return (qs_separation){qs_min(best.distance, 0), best.normal, shared_point(a, b)};
    }
    return (qs_separation){0, {1, 0}, qs_vertex(a, 0)};
}

qs_separation qs_hull_distance(const qs_hull *a, const qs_hull *b)
{
    return qs_hulls_meet(a, b) ? gap_within(a, b) : gap_apart(a, b);
}

qs_separation qs_piece_distance(const qs_hull *a, double a_radius, const qs_hull *b,
                                double b_radius)
{
    qs_separation gap = qs_hull_distance(a, b);
    double slack = qs_max(gap.distance, 0) / 2;
    gap.point = qs_along(gap.point, gap.normal, qs_clamp((a_radius - b_radius) / 2, -slack, slack));
    gap.distance -= a_radius + b_radius;
    return gap;
}

/* Of the pieces that are within `most`. */
static qs_separation closest_within(const qs_shape *a, const qs_shape *b, double most)
{
    qs_separation best = {INFINITY, {1, 0}, a->position};
    double radii = a->radius + b->radius;
    qs_near_pieces near;
    qs_find_near_pieces(&near, a, b, most);
    QS_EACH_NEAR_PIECE (i, &near) {
        qs_hull a_piece = qs_piece_of(a, i);
        QS_EACH_NEAR (j, &near.second, a_piece.box, most) {
            qs_hull b_piece = qs_piece_of(b, j);
            if (most < INFINITY && qs_hulls_beyond(&a_piece, &b_piece, most))
                continue;
            qs_separation gap = qs_piece_distance(&a_piece, a->radius, &b_piece, b->radius);
            if (gap.distance < best.distance) {
                best = gap;
                most = qs_min(most, qs_max(best.distance + radii, 0));
            }
        }
    }
    return best;
}

/* Pieces that are further apart than this are not the closest, nor near enough to tie with them. */
static double range_by_outlines(const qs_shape *a, const qs_shape *b)
{
    if (qs_piece_count(a) + qs_piece_count(b) < QS_LEAST_TREE_ITEMS)
        return INFINITY;
    qs_hull first = qs_outline_of(a);
    qs_hull second = qs_outline_of(b);
    /* The tighter bound is only worth its cost where it saves many tests. */
    double distance = first.count * second.count >= QS_LEAST_PAIRS_TO_CULL
                          ? sqrt(closest_vertex(&first, &second).squared_distance)
                          : sampled_distance(&first, &second);
    return distance + 0x1p-20 * (distance + a->radius + b->radius) +
           0x1p16 * (qs_rounding_of(&first) + qs_rounding_of(&second));
}

/* Whether it costs less to test it against the other's pieces that are near, than to go once round
 * the other's outline. */
static bool is_small_beside(const qs_shape *shape, const qs_shape *other)
{
    return qs_has_tree(other) &&
           (!shape->core || shape->core->outline_count * shape->core->extent < other->core->extent);
}

static qs_separation closest_pieces(const qs_shape *a, const qs_shape *b)
{
    if (!is_small_beside(a, b) && !is_small_beside(b, a))
        return closest_within(a, b, range_by_outlines(a, b));
    double range = qs_first_range(a, b);
    qs_separation best;
    do
        best = closest_within(a, b, range);
    while (qs_widen_range(a, b, best.distance + (a->radius + b->radius), &range));
    return best;
}

qs_separation qs_shape_distance(const qs_shape *a, const qs_shape *b)
{
    if (!a->core && !b->core)
        return qs_circle_distance(a->position, a->radius, b->position, b->radius);
    if (qs_piece_count(a) != 1 || qs_piece_count(b) != 1)
        return closest_pieces(a, b);
    qs_hull first = qs_piece_of(a, 0);
    qs_hull second = qs_piece_of(b, 0);
    qs_separation gap = qs_piece_distance(&first, a->radius, &second, b->radius);
    return gap.distance < INFINITY ? gap : (qs_separation){INFINITY, {1, 0}, a->position};
}

double qs_inner_radius(const qs_shape *shape)
{
    qs_hull centre = qs_point_hull(shape->position);
    double radius = -INFINITY;
    for (uint32_t i = 0; i < qs_piece_count(shape); i++) {
        qs_hull piece = qs_piece_of(shape, i);
        bool inside = qs_hulls_meet(&centre, &piece) && piece.count > 2;
        radius = qs_max(radius, shape->radius - (inside ? least_overlap(&piece, &centre, true)
                                                        : gap_apart(&centre, &piece))
                                                    .distance);
    }
    return radius;
}

double qs_furthest_along(const qs_hull *hull, qs_vec2 direction)
{
    if (hull->count >= 4 * QS_MANY_VERTICES) {
        qs_hull unplaced = {hull->points,
                            hull->inner,
                            hull->count,
                            {0, 0},
                            qs_rect_grow(hull->box, qs_largest(hull->origin))};
        qs_support_hint hint = qs_hint_for(hull, 1);
        qs_least_along(&unplaced, unplaced.origin, qs_negate(direction), &hint);
        return qs_dot(hull->points[hint.vertex], direction);
    }
    double furthest = -INFINITY;
    for (uint32_t i = 0; i < hull->count; i++)
        furthest = qs_max(furthest, qs_dot(hull->points[i], direction));
    return furthest;
}

bool qs_has_face(const qs_hull *hull, qs_vec2 outward)
{
    double line = qs_furthest_along(hull, outward) -
                  0x1p-20 * qs_largest(qs_sub(hull->box.max, hull->box.min));
    int on_line = 0;
    for (uint32_t i = 0; i < hull->count; i++)
        on_line += qs_dot(hull->points[i], outward) >= line;
    return on_line > 1;
}
