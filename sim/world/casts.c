/* Queries for the first thing that a ray or a moving shape hits. */
#include "base/sized.h"
#include "geometry/near_pieces.h"
#include "world/queries.h"

typedef struct first_hit {
    double order; /* its time, or a little later to decide between things that are hit at once */
    double t;
    qs_vec2 point, normal;
    qs_wall_id wall;
} first_hit;

typedef struct cast_query {
    qs_world *world;
    qs_shape shape; /* for a ray, a point */
    qs_vec2 move;
    uint64_t layers;
    uint32_t group;
    double tolerance;
    double span; /* nothing that is hit later can be the first */
    first_hit first;
} cast_query;

static bool is_ray(const cast_query *query)
{
    return !query->shape.core && query->shape.radius == 0;
}

/* Bodies are offered in no particular order, so a tie goes to the earliest created. */
static bool comes_first(const cast_query *query, double order, const qs_wall_id *wall)
{
    return order < query->first.order ||
           (order == query->first.order && wall->body < query->first.wall.body);
}

static void keep_if_first(cast_query *query, first_hit hit)
{
    if (comes_first(query, hit.order, &hit.wall)) {
        query->first = hit;
        query->span = qs_min(hit.order, 1);
    }
}

/* ---- A ray against one piece ---- */

static first_hit ray_hit_at(const cast_query *query, double t, qs_vec2 normal, qs_wall_id wall)
{
    return (first_hit){t, t, qs_along(query->shape.position, query->move, t), normal, wall};
}

static qs_vec2 against_move(const cast_query *query)
{
    return qs_normalise(qs_negate(query->move));
}

/* An edge's outward normal, and how far a point is outside that edge. */
static qs_axis_gap edge_gap(const qs_hull *piece, uint32_t edge, qs_vec2 point)
{
    qs_vec2 from = piece->points[edge];
    qs_vec2 normal = qs_edge_normal(from, piece->points[edge + 1 < piece->count ? edge + 1 : 0]);
    return (qs_axis_gap){normal, qs_dot(qs_sub(qs_sub(point, piece->origin), from), normal)};
}

/* When it has crossed all the edges that it starts outside of. Sets *last to the last of those. */
static double entry_time(const cast_query *query, const qs_hull *piece, uint32_t *last)
{
    double t = 0;
    for (uint32_t edge = 0; edge < piece->count; edge++) {
        qs_axis_gap start = edge_gap(piece, edge, query->shape.position);
        double closing = -qs_dot(start.normal, query->move);
        if (start.gap <= query->tolerance)
            continue;
        if (!(closing > 0))
            return INFINITY;
        if (start.gap / closing >= t) {
            t = start.gap / closing;
            *last = edge;
        }
    }
    return t;
}

/* Counts the edges through a point that face the ray, or gives -1 if the ray passes by there or
 * leaves the surface. Sets *face to one of them, unless it names the edge that was entered. */
static int count_faces(const cast_query *query, const qs_hull *piece, const first_hit *hit,
                       double tolerance, uint32_t *face)
{
    uint32_t entered = *face;
    bool is_at_start = hit->t * qs_largest(query->move) <= QS_DEEP * tolerance;
    int faces = 0;
    /* The edges of a sliver are too near parallel to show where it ends. */
    if (qs_rects_beyond((qs_rect){hit->point, hit->point}, piece->box, tolerance))
        return -1;
    for (uint32_t edge = 0; edge < piece->count; edge++) {
        qs_axis_gap there = edge_gap(piece, edge, hit->point);
        double closing = -qs_dot(there.normal, query->move);
        if (edge != entered && there.gap < -tolerance)
            continue;
        if (edge != entered && (there.gap > tolerance || (is_at_start && closing < 0)))
            return -1;
        faces += closing > 0;
        *face = entered == QS_NONE && closing > 0 ? edge : *face;
    }
    return faces;
}

/* At a seam, a ray reaches one piece's corner as it reaches the face of the next, which must win.
 * So a face reaches a tolerance past its ends, and a corner or a cut counts a little later. */
static void cast_ray_at_polygon(cast_query *query, const qs_hull *piece, qs_wall_id wall)
{
    uint32_t face = QS_NONE;
    double t = entry_time(query, piece, &face);
    if (!(t <= query->span))
        return;
    bool starts_outside = face != QS_NONE;
    double length = qs_largest(query->move);
    double tolerance = query->tolerance + 0x1p-40 * t * length;
    first_hit hit = ray_hit_at(query, t, against_move(query), wall);
    int faces = count_faces(query, piece, &hit, tolerance, &face);
    if (faces < 0)
        return;
    bool is_face = faces == 1 && !piece->inner[face];
    if (is_face || starts_outside) {
        qs_axis_gap there = edge_gap(piece, face, hit.point);
        hit.normal = there.normal;
        hit.point = qs_along(hit.point, there.normal, -there.gap); /* so that a ray can leave it */
    }
    if (!is_face && faces > 0)
        hit.order += qs_min(QS_DEEP * tolerance / length, 1);
    keep_if_first(query, hit);
}

/* From inside, or from the surface unless it heads away. A bare line has no inside. */
static void cast_ray_from_within(cast_query *query, const qs_hull *piece, double radius,
                                 qs_wall_id wall)
{
    qs_hull start = qs_point_hull(query->shape.position);
    qs_separation gap = qs_piece_distance(piece, radius, &start, 0);
    if (gap.distance < -query->tolerance)
        keep_if_first(query, ray_hit_at(query, 0, against_move(query), wall));
    else if (radius == 0 ? qs_is_zero(query->move) : qs_dot(gap.normal, query->move) <= 0)
        keep_if_first(query, ray_hit_at(query, 0, gap.normal, wall));
}

static qs_vec2 line_normal(const cast_query *query, const qs_hull *line)
{
    qs_vec2 normal =
        line->count > 1 ? qs_edge_normal(line->points[0], line->points[1]) : (qs_vec2){0, 0};
    double along = qs_dot(normal, query->move);
    return along == 0 ? against_move(query) : along < 0 ? normal : qs_negate(normal);
}

static void cast_ray_at(cast_query *query, const qs_hull *piece, double radius, qs_wall_id wall)
{
    if (radius == 0 && piece->count > 2) {
        cast_ray_at_polygon(query, piece, wall);
        return;
    }
    qs_vec2 from = query->shape.position;
    qs_hull start = qs_point_hull(from);
    double t = piece->count > 1
                   ? qs_hull_toi(&start, query->move, piece, radius)
                   : qs_circle_window(qs_sub(qs_vertex(piece, 0), from), radius, query->move).first;
    if (t * qs_largest(query->move) <= query->tolerance) {
        cast_ray_from_within(query, piece, radius, wall);
    } else if (t <= query->span) {
        qs_hull point = qs_point_hull(qs_along(from, query->move, t));
        qs_vec2 normal =
            radius > 0 ? qs_hull_distance(piece, &point).normal : line_normal(query, piece);
        keep_if_first(query, ray_hit_at(query, t, normal, wall));
    }
}

/* ---- A shape against one piece ---- */

/* Only a shape that starts in the tiles can reach a seam. It goes by an open side of the tile that
 * it is in, and is stuck if there is none. */
static void avoid_seams(const cast_query *query, qs_wall_id tile, qs_cast *cast)
{
    bool starts_inside = cast->start.gap < -query->tolerance;
    qs_vec2 outward = qs_negate(starts_inside ? cast->start.normal : cast->normal);
    if (!qs_is_seam(query->world, tile, outward, query->layers))
        return;
    qs_separation way =
        qs_way_out_of_tile(query->world, tile, qs_box_of(&query->shape), query->layers);
    bool has_way = isfinite(way.distance);
    bool is_hit = starts_inside && (!has_way || qs_dot(way.normal, query->move) < 0);
    cast->touch = cast->entry = is_hit ? 0 : INFINITY;
    cast->normal = has_way ? qs_negate(way.normal) : qs_normalise(query->move);
}

static void cast_piece_at(cast_query *query, const qs_shape *shape, uint32_t own, uint32_t other,
                          qs_wall_id wall)
{
    qs_piece_pair pair = qs_pair_pieces(&query->shape, own, shape, other, query->tolerance);
    qs_cast cast = qs_cast_pieces(&pair, query->move, qs_largest(query->move), 1);
    avoid_seams(query, wall, &cast);
    /* The entry lets a face win at a seam, but must decide only between hits that come at once. */
    double order = qs_min(cast.entry, cast.touch + 0x1p-34 * qs_min(1 + cast.entry, 4));
    if (!(cast.touch <= 1) || !comes_first(query, order, &wall))
        return;
    qs_shape arrived = query->shape;
    arrived.position = qs_along(arrived.position, query->move, cast.touch);
    qs_hull piece = qs_piece_of(&arrived, own);
    qs_vec2 point = qs_piece_distance(&piece, arrived.radius, &pair.wall, shape->radius).point;
    keep_if_first(query, (first_hit){order, cast.touch, point, qs_negate(cast.normal), wall});
}

/* ---- Either against everything ---- */

static qs_rect area_of(const cast_query *query, qs_rect box)
{
    return qs_rect_grow(box, QS_DEEP * query->tolerance);
}

/* It may leave out the pieces that are not hit by the time `until`. */
static void cast_until(cast_query *query, const qs_shape *shape, qs_wall_id wall, double until)
{
    for (uint32_t own = 0; own < qs_piece_count(&query->shape); own++) {
        qs_rect way = qs_covered_during(area_of(query, qs_piece_of(&query->shape, own).box),
                                        query->move, 0, qs_min(query->span, until));
        QS_EACH_PIECE_NEAR (other, shape, way, query->shape.radius + shape->radius) {
            qs_hull piece = qs_piece_of(shape, other);
            if (qs_rects_beyond(way, piece.box, query->shape.radius + shape->radius))
                continue;
            if (is_ray(query))
                cast_ray_at(query, &piece, shape->radius, wall);
            else
                cast_piece_at(query, shape, own, other, wall);
        }
    }
}

/* Pieces come in their own order, so a long cast would visit all that are behind its first hit. It
 * tries shorter ones first, each from the start, so that ties fall the same way. */
static void cast_at(cast_query *query, const qs_shape *shape, qs_wall_id wall)
{
    double until = 1;
    if (qs_has_tree(shape))
        until =
            qs_max(16 * qs_first_range(&query->shape, shape) / qs_largest(query->move), 0x1p-20);
    while (until < query->span / 4) {
        cast_query shorter = *query;
        cast_until(&shorter, shape, wall, until);
        if (shorter.span < until) {
            *query = shorter;
            return;
        }
        until *= 4;
    }
    cast_until(query, shape, wall, 1);
}

static void test_wall(void *context, const qs_wall_shape *wall)
{
    cast_query *query = context;
    qs_shape shape = qs_solid_shape_of(query->world, wall);
    if (qs_counts_for(query->world, wall, query->layers))
        cast_at(query, &shape, wall->id);
}

/* Most bodies that are offered lie to one side, which their bounding circles show. */
static bool is_beside(const cast_query *query, uint32_t body)
{
    const qs_bodies *bodies = &query->world->bodies;
    const qs_shape *own = &query->shape;
    qs_vec2 offset = qs_sub(bodies->position[body], own->position); /* not a number if it waits */
    double reach = bodies->extent[body] + own->radius + (own->core ? own->core->extent : 0);
    reach += 0x1p-20 * (reach + qs_largest(offset)) + QS_DEEP * query->tolerance;
    double aside = qs_cross(query->move, offset);
    return aside * aside > reach * reach * qs_dot(query->move, query->move) + 1e-290;
}

static void test_body(void *context, uint32_t body)
{
    cast_query *query = context;
    if (is_beside(query, body) ||
        (query->group && query->world->bodies.body[body].group == query->group))
        return;
    qs_wall_shape wall = qs_body_as_wall(query->world, body);
    qs_shape shape = qs_shape_of(&wall.shape);
    cast_at(query, &shape, wall.id);
}

static bool find_first(cast_query *query, qs_hit *hit)
{
    qs_world *world = query->world;
    query->tolerance = 0x1p-10 * qs_tolerance_for(&query->shape);
    query->span = 1;
    query->first.order = INFINITY;
    qs_rect box = area_of(query, qs_box_of(&query->shape));
    qs_rect_core sides[4];
    if (world->grid.solid)
        qs_visit_tiles_along(&world->grid, QS_ALL_LAYERS, box, query->move, &query->span, test_wall,
                             query);
    qs_visit_nearby_along(world, box, query->move, &query->span, query->layers, test_body, query);
    qs_visit_bounds(world->bounds, qs_covered_during(box, query->move, 0, query->span), box,
                    qs_largest(query->move), sides, test_wall, query);
    const first_hit *first = &query->first;
    if (isinf(first->order))
        return false;
    qs_body_id id = qs_id_of_wall(world, first->wall);
    qs_hit full = {sizeof full,    id, first->t, first->point, first->normal, first->wall.column,
                   first->wall.row};
    if (hit) /* a zeroed one has no size, but has room for the fields of the first release */
        qs_copy_sized(hit, &full, hit->size ? hit->size : offsetof(qs_hit, row) + sizeof full.row,
                      sizeof full);
    return true;
}

bool qs_world_cast_ray(qs_world *world, qs_vec2 from, qs_vec2 to, uint64_t layers, qs_hit *hit)
{
    cast_query query = {
        .world = world, .shape = {NULL, 0, from}, .move = qs_sub(to, from), .layers = layers};
    return qs_is_finite(query.move) && find_first(&query, hit);
}

qs_status qs_world_cast_shape(qs_world *world, const qs_body_def *def, qs_vec2 to, uint64_t layers,
                              bool *is_hit, qs_hit *hit, qs_error *error)
{
    qs_body_def full = qs_body_defaults();
    qs_core *core;
    QS_TRY(qs_read_sized(&full, def, "qs_body_defaults", error));
    QS_TRY(qs_check_definition(&full, error));
    if (!qs_is_finite(qs_sub(to, full.position)))
        return QS_FAIL(error, QS_INVALID, "the end of the cast is not finite");
    QS_TRY(qs_core_create(world->allocator, &full, &world->polygons, &core, error));
    cast_query query = {.world = world,
                        .shape = {core, full.radius, full.position},
                        .move = qs_sub(to, full.position),
                        .layers = layers,
                        .group = full.group};
    *is_hit = find_first(&query, hit);
    qs_core_release(world->allocator, core);
    return QS_OK;
}
