/* A game's questions about a body: the nearest one, whether it is grounded, and whether it fits. */
#include "world/queries.h"
#include "base/sized.h"
#include "geometry/cast.h"
#include "geometry/shape_tree.h"

qs_body_id qs_world_find_nearest(qs_world *world, qs_vec2 point, uint64_t layers, qs_body_id except)
{
    const qs_bodies *bodies = &world->bodies;
    qs_body_id nearest = 0;
    double least = INFINITY;
    for (uint32_t body = 0; body < bodies->count; body++) {
        if (!(bodies->filter[body].layer & layers) || bodies->id[body] == except ||
            !qs_takes_part(world, body))
            continue;
        qs_vec2 offset = qs_sub(qs_place_of(world, body), point);
        if (!nearest || qs_dot(offset, offset) < least) {
            nearest = bodies->id[body];
            least = qs_dot(offset, offset);
        }
    }
    return nearest;
}

/* ---- Seams between tiles ---- */

bool qs_is_seam(const qs_world *world, qs_wall_id wall, qs_vec2 normal, uint64_t layers)
{
    if (wall.column < 0 || qs_largest(normal) != 1)
        return false;
    const qs_tile_wall *next = qs_grid_wall_at(&world->grid, wall.column + (int32_t)normal.x,
                                               wall.row + (int32_t)normal.y, QS_ALL_LAYERS);
    return next && qs_tile_counts_for(next, layers) && qs_is_zero(next->one_way) &&
           (next->core == world->grid.whole.core || world->settings.response != QS_BLOCK);
}

qs_separation qs_way_out_of_tile(const qs_world *world, qs_wall_id tile, qs_rect box,
                                 uint64_t layers)
{
    static const qs_vec2 normals[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    const qs_grid *grid = &world->grid;
    const double gaps[] = {qs_grid_line(grid, QS_Y, tile.row) - box.max.y,
                           qs_grid_line(grid, QS_X, tile.column) - box.max.x,
                           box.min.x - qs_grid_line(grid, QS_X, tile.column + 1),
                           box.min.y - qs_grid_line(grid, QS_Y, tile.row + 1)};
    qs_separation best = {.distance = -INFINITY};
    for (size_t i = 0; i < QS_COUNT(normals); i++)
        if (gaps[i] > best.distance && !qs_is_seam(world, tile, normals[i], layers))
            best = (qs_separation){.distance = gaps[i], .normal = normals[i]};
    return best;
}

/* ---- A shape against its walls ---- */

typedef struct wall_query wall_query;
typedef bool piece_test(const wall_query *query, const qs_piece_pair *pair,
                        const qs_wall_shape *wall);

struct wall_query {
    qs_world *world;
    uint32_t body; /* or QS_NONE */
    qs_shape shape;
    qs_filter filter;
    uint32_t group;
    qs_vec2 down;
    double reach; /* how far from the shape a wall can matter */
    piece_test *test;
    bool found;
};

static void test_wall(void *context, const qs_wall_shape *wall)
{
    wall_query *query = context;
    qs_shape shape = qs_solid_shape_of(query->world, wall);
    double tolerance = qs_tolerance_for(&query->shape);
    double most = query->shape.radius + shape.radius + QS_PAD * tolerance + query->reach;
    for (uint32_t i = 0; i < qs_piece_count(&query->shape); i++) {
        QS_EACH_PIECE_NEAR (j, &shape, qs_piece_of(&query->shape, i).box, most) {
            if (query->found)
                return;
            qs_piece_pair pair = qs_pair_pieces(&query->shape, i, &shape, j, tolerance);
            query->found =
                !qs_rects_beyond(pair.own.box, pair.wall.box, pair.radius + query->reach) &&
                query->test(query, &pair, wall);
        }
    }
}

static void test_blocker(void *context, uint32_t body)
{
    wall_query *query = context;
    const qs_bodies *bodies = &query->world->bodies;
    const qs_body *it = &bodies->body[body];
    if (body == query->body || !(bodies->flags[body] & QS_IS_BLOCKER) ||
        !(it->blocks & query->filter.layer) || (it->group && it->group == query->group) ||
        !qs_filters_admit(bodies->filter[body], query->filter) ||
        (query->body != QS_NONE && qs_root_of(query->world, body) == query->body))
        return;
    qs_wall_shape wall = qs_body_as_wall(query->world, body);
    double reach = query->reach;
    query->reach += qs_spin_gap(query->world, body);
    test_wall(query, &wall);
    query->reach = reach;
}

/* Only `block` meets tiles and bounds with a body's true shape. The others use `box`. */
static bool any_wall_passes(wall_query *query, qs_rect box)
{
    qs_world *world = query->world;
    qs_vec2 position = query->shape.position;
    qs_rect near = qs_rect_grow(qs_rect_shift(box, position), query->reach);
    qs_visit_nearby(world, near, query->filter.collides_with, test_blocker, query);
    qs_rect_core own;
    qs_rect_core sides[4];
    qs_shape true_shape = query->shape;
    if (world->settings.response != QS_BLOCK)
        query->shape = (qs_shape){qs_rect_core_fill(&own, box), 0, position};
    qs_visit_tiles(&world->grid, query->filter.layer, near, test_wall, query);
    qs_visit_bounds(world->bounds, near, near, 0, sides, test_wall, query);
    query->shape = true_shape;
    return query->found;
}

/* A cast tells a floor from a seam in the wall beside the body, which a mere distance cannot. */
static bool is_underfoot(const wall_query *query, const qs_piece_pair *pair,
                         const qs_wall_shape *wall)
{
    qs_cast cast = qs_cast_pieces(pair, query->down, 1, query->reach);
    if (cast.touch > query->reach || !qs_is_ground(cast.normal, query->down) ||
        !qs_is_solid_face(wall->one_way, qs_negate(cast.normal)) ||
        qs_is_seam(query->world, wall->id, qs_negate(cast.normal), query->filter.layer))
        return false;
    /* The other responses let a body sink into a blocker that it stands on. */
    double sunk = query->world->is_external ? query->reach : QS_DEEP * pair->tolerance;
    return qs_is_zero(wall->one_way) || cast.start.gap > -sunk ||
           (wall->id.body != QS_NONE && qs_is_contact(query->world, query->body, wall->id.body));
}

/* The point test stops a body up to a cell short of the floor. */
static bool point_is_grounded(const qs_world *world, uint32_t body, qs_vec2 down)
{
    qs_axis axis = fabs(down.x) > fabs(down.y) ? QS_X : QS_Y;
    qs_grid_entry entry = {world->bodies.filter[body].layer, axis, qs_on(down, axis) > 0 ? 1 : -1};
    return world->grid.solid && world->settings.tile_test == QS_TILE_POINT &&
           qs_grid_solid_ahead(&world->grid, qs_position_of(&world->bodies, body), entry);
}

bool qs_body_is_grounded(qs_world *world, qs_body_id id)
{
    const qs_bodies *bodies = &world->bodies;
    uint32_t body = qs_bodies_find(bodies, id);
    if (body == QS_NONE || !qs_takes_part(world, body) || (bodies->traits[body] & QS_IGNORES_WALLS))
        return false;
    wall_query query = {.world = world,
                        .body = body,
                        .shape = qs_shape_at(bodies, body, qs_position_of(bodies, body)),
                        .filter = bodies->filter[body],
                        .group = bodies->body[body].group,
                        .down = qs_down_for(world, body),
                        .test = is_underfoot};
    query.reach = qs_touching_reach(world, body, &query.shape);
    return !qs_is_zero(query.down) && (point_is_grounded(world, body, query.down) ||
                                       any_wall_passes(&query, qs_turning_bounds(bodies, body)));
}

static bool overlaps(const wall_query *query, const qs_piece_pair *pair, const qs_wall_shape *wall)
{
    (void)query;
    (void)wall;
    return qs_best_axis(pair).gap < -2 * pair->tolerance;
}

qs_status qs_body_fits(qs_world *world, const qs_body_def *def, bool *fits, qs_error *error)
{
    qs_body_def full = qs_body_defaults();
    qs_core *core;
    QS_TRY(qs_read_sized(&full, def, "qs_body_defaults", error));
    QS_TRY(qs_check_definition(&full, error));
    QS_TRY(qs_core_create(world->allocator, &full, &world->polygons, &core, error));
    wall_query query = {.world = world,
                        .body = QS_NONE,
                        .shape = {core, full.radius, full.position},
                        .filter = {qs_bit(full.layer), full.collides_with},
                        .group = full.group,
                        .test = overlaps};
    query.reach = QS_DEEP * qs_tolerance_for(&query.shape);
    *fits = !any_wall_passes(&query, qs_box_of(&(qs_shape){core, full.radius, {0, 0}}));
    qs_core_release(world->allocator, core);
    return QS_OK;
}
