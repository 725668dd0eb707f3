/* One body against its walls at one instant: which it touches, and which it would reach first. */
#include "base/trig.h"
#include "geometry/distance.h"
#include "geometry/shape_tree.h"
#include "world/block.h"

qs_block_probe qs_probe_at(qs_block *block, uint32_t body, double t)
{
    const qs_world *world = block->swept.world;
    const qs_swept_segment *segment = &block->swept.segments.items[body];
    double speed = qs_max(qs_largest(world->bodies.velocity[body]) / world->tick_rate,
                          segment->mover == QS_NONE ? 0 : qs_mover_of(block, body)->speed);
    return (qs_block_probe){block, body, t, qs_moving_shape_at(&block->swept, body, t), speed};
}

static inline qs_wall_role role_of(const qs_block_probe *probe, qs_neighbour blocker)
{
    const qs_world *world = probe->block->swept.world;
    if (world->bodies.flags[blocker.other] & QS_IS_STATIC)
        return QS_STATIC_WALL;
    return qs_is_blocked_by(&world->cache, blocker.pair, blocker.other, probe->body) ? QS_MUTUAL
                                                                                     : QS_PUSHER;
}

qs_wall_shape qs_blocker_shape(const qs_block_probe *probe, qs_neighbour blocker)
{
    const qs_swept *swept = &probe->block->swept;
    qs_segment_of(swept, blocker.other);
    return (qs_wall_shape){{blocker.other, blocker.pair, -1, -1, role_of(probe, blocker)},
                           qs_moving_shape_at(swept, blocker.other, probe->t),
                           qs_one_way_of(&swept->world->bodies, blocker.other)};
}

/* ---- Tolerances ---- */

static double size_of(const qs_moving_shape *shape)
{
    return qs_largest(shape->position) + shape->extent;
}

/* A thousand times what rounding can err by. It is a power of two, so that it seldom changes. */
static double tolerance_for(double scale)
{
    uint64_t bits;
    memcpy(&bits, &scale, sizeof bits);
    bits &= (uint64_t)0x7ff << 52;
    memcpy(&scale, &bits, sizeof bits);
    return 0x1p-41 * scale;
}

static double own_scale(const qs_block_probe *probe)
{
    return qs_max(probe->block->swept.world->wall_scale, size_of(&probe->shape));
}

double qs_wall_tolerance(const qs_block_probe *probe, const qs_wall_shape *wall)
{
    double scale = own_scale(probe);
    if (wall->id.body != QS_NONE)
        scale = qs_max(scale, size_of(&wall->shape) / 16);
    /* A moving wall is met at a rounded time. */
    if (wall->id.role != QS_STATIC_WALL)
        scale = qs_max(scale, qs_max(probe->speed, qs_largest(wall->shape.rate)) / 256);
    return tolerance_for(scale);
}

static double skin_of(const qs_moving_shape *shape)
{
    return qs_spins(shape) ? qs_turning_skin(shape->extent, shape->spin) : 0;
}

double qs_wall_skin(const qs_block_probe *probe, const qs_wall_shape *wall)
{
    if (wall->id.role == QS_MUTUAL || !(qs_spins(&probe->shape) || qs_spins(&wall->shape)))
        return 0;
    return qs_max(skin_of(&probe->shape) + skin_of(&wall->shape),
                  QS_NEAR * qs_wall_tolerance(probe, wall));
}

double qs_touching_gap(const qs_block_probe *probe, const qs_wall_shape *wall, double tolerance)
{
    double gap = wall->id.role == QS_MUTUAL ? qs_mutual_gap(probe->shape.extent, wall->shape.extent)
                                            : 2 * qs_wall_skin(probe, wall);
    return qs_max(gap, QS_NEAR * tolerance);
}

/* Holds the shape and all that touches it, however it turns. */
static qs_rect reach_of(const qs_block_probe *probe)
{
    qs_shape shape = qs_shape_of(&probe->shape);
    qs_rect box = qs_spins(&probe->shape)
                      ? qs_rect_grow((qs_rect){shape.position, shape.position}, probe->shape.extent)
                      : qs_box_of(&shape);
    return qs_rect_grow(box,
                        2 * skin_of(&probe->shape) + 4 * QS_DEEP * tolerance_for(own_scale(probe)));
}

static qs_rect swept_over(qs_rect box, qs_vec2 move)
{
    return qs_rect_sum(qs_rect_between((qs_vec2){0, 0}, move), box);
}

void qs_cover_move(const qs_block_probe *probe, qs_vec2 move)
{
    qs_block *block = probe->block;
    qs_world *world = block->swept.world;
    /* A little less than its box was fitted with, so that rounding alone causes no search. */
    qs_rect box = qs_rect_grow(qs_turning_bounds(&world->bodies, probe->body),
                               0.75 * qs_block_margin(&world->bodies, probe->body));
    qs_find_late_pairs(world, &block->late_pairs, &block->swept.neighbours, probe->body,
                       swept_over(qs_rect_shift(box, probe->shape.position), move));
}

/* ---- Contacts ---- */

/* Of two that block each other and meet, the first to be removed is still a wall for the second. */
static bool has_just_met(const qs_block_probe *probe, qs_neighbour blocker)
{
    const qs_world *world = probe->block->swept.world;
    return role_of(probe, blocker) == QS_MUTUAL &&
           (qs_bits_of(&world->cache, blocker.pair)->found & qs_pair_bit(blocker.pair)) &&
           qs_mover_of(probe->block, blocker.other)->removed_at == probe->t;
}

static bool is_wall_for(const qs_block_probe *probe, const qs_neighbour *neighbour)
{
    const qs_world *world = probe->block->swept.world;
    return qs_is_blocked_by(&world->cache, neighbour->pair, probe->body, neighbour->other) &&
           ((world->bodies.flags[neighbour->other] & QS_IS_ALIVE) ||
            has_just_met(probe, *neighbour));
}

static qs_vec2 surface_rate(const qs_piece_pair *pieces, const qs_wall_shape *wall, double radius)
{
    if (wall->id.role != QS_PUSHER)
        return (qs_vec2){0, 0};
    if (wall->shape.spin == 0)
        return wall->shape.rate;
    qs_vec2 point =
        qs_piece_distance(&pieces->own, radius, &pieces->wall, wall->shape.radius).point;
    return qs_along(wall->shape.rate, qs_perpendicular(qs_sub(point, wall->shape.position)),
                    wall->shape.spin * QS_RADIANS_PER_DEGREE);
}

/* A skin needs the true distance, which the axes of sharp corners only bound. */
static qs_axis_gap measure(const qs_piece_pair *pieces, double radii, double skin)
{
    if (skin == 0)
        return qs_best_axis(pieces);
    qs_separation separation = qs_hull_distance(&pieces->own, &pieces->wall);
    return (qs_axis_gap){separation.normal, separation.distance - radii};
}

static void add_contacts(void *context, const qs_wall_shape *wall)
{
    const qs_block_probe *probe = context;
    qs_block *block = probe->block;
    qs_shape own = qs_shape_of(&probe->shape);
    qs_shape other = qs_shape_of(&wall->shape);
    double tolerance = qs_wall_tolerance(probe, wall);
    double skin = qs_wall_skin(probe, wall);
    double touching = qs_touching_gap(probe, wall, tolerance);
    double radii = own.radius + other.radius;
    QS_EACH_PIECE_NEAR (j, &other, qs_outline_of(&own).box, radii + 2 * touching) {
        qs_rect box = qs_piece_of(&other, j).box;
        for (uint32_t i = 0; i < qs_piece_count(&own); i++) {
            if (qs_rects_beyond(qs_piece_of(&own, i).box, box, radii + 2 * touching))
                continue;
            qs_piece_pair pieces = qs_pair_pieces(&own, i, &other, j, tolerance);
            qs_axis_gap axis = measure(&pieces, radii, skin);
            if (axis.gap > touching ||
                !qs_check_memory(block->swept.world,
                                 QS_RESERVE_IN(block->swept.allocator, &block->contacts,
                                               block->contacts.count + 1)))
                continue;
            block->contacts.items[block->contacts.count++] = (qs_wall_contact){
                wall->id,
                pieces,
                axis,
                wall->one_way,
                wall->shape.rate,
                surface_rate(&pieces, wall, own.radius),
                qs_spins(&wall->shape) ? wall->shape.spin * QS_RADIANS_PER_DEGREE : 0,
                wall->shape.extent,
                skin,
                other.core && other.core->is_polygon,
                false,
                false,
                false};
        }
    }
}

/* By boxes, for a move of the body while the blocker stands where it is now. */
static inline bool may_reach(const qs_block_probe *probe, qs_vec2 move, uint32_t other)
{
    const qs_swept *swept = &probe->block->swept;
    const qs_bodies *bodies = &swept->world->bodies;
    const qs_swept_segment *segment = qs_segment_of(swept, other);
    qs_vec2 position = segment ? qs_along(segment->from, segment->rate, probe->t - segment->start)
                               : bodies->position[other];
    qs_rect own = qs_rect_shift(qs_turning_bounds(bodies, probe->body), probe->shape.position);
    double margin =
        qs_touching_margin(bodies, probe->body, other, qs_largest(position) + probe->speed);
    return !qs_rects_beyond(swept_over(own, move),
                            qs_rect_shift(qs_turning_bounds(bodies, other), position), margin);
}

static inline bool may_touch(const qs_block_probe *probe, uint32_t other)
{
    const qs_swept *swept = &probe->block->swept;
    const qs_bodies *bodies = &swept->world->bodies;
    if (bodies->flags[other] & (QS_IS_SHAPED | QS_IS_STATIC))
        return may_reach(probe, (qs_vec2){0, 0}, other);
    const qs_swept_segment *segment = qs_segment_of(swept, other);
    qs_vec2 position = qs_along(segment->from, segment->rate, probe->t - segment->start);
    double reach =
        probe->shape.extent + bodies->extent[other] +
        qs_touching_margin(bodies, probe->body, other, qs_largest(position) + probe->speed);
    return qs_circles_touch(probe->shape.position, position, reach * reach);
}

/* Whether a round or slanted body, on its way through one piece of a one-way wall, has come up
 * against the corner of the next. */
static bool is_beside(const qs_wall_contact *passed, const qs_wall_contact *contact)
{
    qs_vec2 point = qs_piece_distance(&contact->pieces.wall, 0, &contact->pieces.own, 0).point;
    point = qs_along(point, contact->axis.normal, contact->pieces.radius / 2);
    qs_hull corner = qs_point_hull(point);
    double slack =
        contact->pieces.radius * 0x1p-20 + QS_DEEP * contact->pieces.tolerance + 2 * contact->skin;
    if (qs_hull_distance(&corner, &passed->pieces.wall).distance > slack)
        return false;
    for (uint32_t i = 0; i < passed->pieces.wall.count; i++)
        if (qs_dot(qs_sub(qs_vertex(&passed->pieces.wall, i), point), contact->one_way) > slack)
            return false;
    return true;
}

static bool passes_by(const qs_block *block, const qs_wall_contact *contact)
{
    for (size_t i = 0; i < block->contacts.count; i++) {
        const qs_wall_contact *other = &block->contacts.items[i];
        if (qs_is_zero(other->one_way) || !qs_is_deep(other))
            continue;
        bool is_same_wall = other->id.body == contact->id.body &&
                            other->id.column == contact->id.column &&
                            other->id.row == contact->id.row;
        if (other == contact || (is_same_wall && contact->is_solid) || is_beside(other, contact))
            return true;
    }
    return false;
}

bool qs_touches_tiles_or_bounds(const qs_block_probe *probe)
{
    qs_block *block = probe->block;
    const qs_world *world = block->swept.world;
    qs_rect reach = reach_of(probe);
    void *context = (void *)probe;
    block->contacts.count = 0;
    qs_visit_tiles(&world->grid, world->bodies.filter[probe->body].layer, reach, add_contacts,
                   context);
    /* A body that is at rest may yet be pushed along a side. */
    double travel = qs_max(probe->speed, own_scale(probe));
    qs_visit_bounds(world->bounds, reach, reach, travel, block->sides, add_contacts, context);
    return block->contacts.count > 0;
}

bool qs_touches_blocker(const qs_block_probe *probe, qs_neighbour blocker)
{
    if (!may_touch(probe, blocker.other))
        return false;
    qs_wall_shape wall = qs_blocker_shape(probe, blocker);
    probe->block->contacts.count = 0;
    add_contacts((void *)probe, &wall);
    return probe->block->contacts.count > 0;
}

void qs_find_wall_contacts(const qs_block_probe *probe)
{
    qs_block *block = probe->block;
    qs_world *world = block->swept.world;
    void *context = (void *)probe;
    block->near_blockers.count = 0;
    qs_touches_tiles_or_bounds(probe);
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &block->swept.neighbours, probe->body)
        if (is_wall_for(probe, neighbour) && may_touch(probe, neighbour->other))
            qs_check_memory(world, QS_PUSH_IN(world->allocator, &block->near_blockers,
                                              qs_pair_key(neighbour->other, neighbour->pair)));
    qs_check_memory(world, qs_sort_keys(world->allocator, &block->near_blockers,
                                        &block->sort_scratch, UINT32_MAX));
    for (size_t i = 0; i < block->near_blockers.count; i++) {
        uint64_t key = block->near_blockers.items[i];
        qs_wall_shape wall = qs_blocker_shape(probe, (qs_neighbour){qs_key_a(key), qs_key_b(key)});
        add_contacts(context, &wall);
    }
    for (size_t i = 0; i < block->contacts.count; i++) {
        qs_wall_contact *contact = &block->contacts.items[i];
        contact->is_passed = !qs_is_zero(contact->one_way) && passes_by(block, contact);
    }
}

static bool can_be_nudged(const qs_wall_contact *contact)
{
    return !contact->is_passed && !qs_is_deep(contact) && contact->skin == 0 &&
           qs_is_solid_face(contact->one_way, qs_negate(contact->axis.normal));
}

bool qs_find_nudge(qs_block *block, qs_vec2 *nudge)
{
    const qs_wall_contact *contacts = block->contacts.items;
    double tolerance = 0;
    *nudge = (qs_vec2){0, 0};
    for (size_t i = 0; i < block->contacts.count; i++)
        if (contacts[i].axis.gap < -contacts[i].pieces.tolerance / 2 && can_be_nudged(&contacts[i]))
            tolerance = qs_max(tolerance, contacts[i].pieces.tolerance);
    if (tolerance == 0 ||
        !qs_check_memory(block->swept.world, QS_RESERVE_IN(block->swept.allocator, &block->planes,
                                                           block->contacts.count)))
        return true;
    for (size_t i = 0, count = 0; i < block->contacts.count; i++) {
        if (!can_be_nudged(&contacts[i]))
            continue;
        /* The slack is for a gap that the body fits exactly. */
        block->planes.items[count] = (qs_half_plane){
            contacts[i].axis.normal, contacts[i].axis.gap + contacts[i].pieces.tolerance / 8};
        if (!qs_obey_half_plane(block->planes.items, count++, (qs_vec2){0, 0}, nudge))
            return false;
    }
    return qs_largest(*nudge) <= 2 * QS_DEEP * tolerance;
}

static bool may_be_gap_side(const qs_wall_contact *contact)
{
    return contact->id.role == QS_STATIC_WALL && contact->pieces.radius > 0 &&
           qs_is_zero(contact->one_way) && can_be_nudged(contact);
}

/* The normal of the face that is nearest in direction to a contact's. */
static qs_vec2 nearest_face(const qs_wall_contact *contact)
{
    qs_vec2 nearest = {0, 0};
    qs_axis_gap axis;
    for (uint32_t i = 0; i < qs_axis_count(&contact->pieces); i++)
        if (qs_axis_at(&contact->pieces, i, &axis) &&
            qs_dot(qs_sub(axis.normal, nearest), contact->axis.normal) > 0)
            nearest = axis.normal;
    return nearest;
}

/* The gap runs along one side or the other, if that is flat or soon will be, or else between the
 * two. */
static bool centre_between(qs_wall_contact *a, qs_wall_contact *b, qs_vec2 *shift)
{
    qs_vec2 across[] = {a->axis.normal, qs_negate(b->axis.normal),
                        qs_normalise(qs_sub(a->axis.normal, b->axis.normal)), nearest_face(a),
                        qs_negate(nearest_face(b))};
    for (size_t i = 0; i < QS_COUNT(across); i++) {
        double a_gap = qs_gap_along(&a->pieces, across[i]);
        double b_gap = qs_gap_along(&b->pieces, qs_negate(across[i]));
        if (a_gap + b_gap < -a->pieces.tolerance / 2 ||
            fabs(a_gap - b_gap) > 4 * QS_DEEP * a->pieces.tolerance)
            continue;
        a->axis.normal = across[i];
        b->axis.normal = qs_negate(across[i]);
        a->is_gap_side = b->is_gap_side = true;
        *shift = qs_scale(across[i], qs_min(a_gap, 0) - qs_min(b_gap, 0));
        return true;
    }
    return false;
}

qs_vec2 qs_find_exact_gap(qs_block *block)
{
    qs_wall_contact *contacts = block->contacts.items;
    qs_vec2 shift = {0, 0};
    for (size_t i = 1; i < block->contacts.count; i++)
        for (size_t j = 0; may_be_gap_side(&contacts[i]) && j < i; j++)
            if (qs_dot(contacts[i].axis.normal, contacts[j].axis.normal) < 0x1p-16 - 1 &&
                may_be_gap_side(&contacts[j]) && centre_between(&contacts[i], &contacts[j], &shift))
                return shift;
    return shift;
}

/* ---- Casts ---- */

static void add_cast(qs_shape_cast *all, const qs_cast *cast, qs_vec2 move, double speed,
                     bool is_near)
{
    if (is_near) {
        all->is_near = true;
        all->is_parting &= qs_dot(cast->start.normal, move) < -0x1p-44 * speed;
        all->gap = qs_min(all->gap, cast->start.gap);
    }
    all->graze = qs_min(all->graze, cast->graze);
    if (cast->touch < all->touch) {
        all->touch = cast->touch;
        all->normal = cast->normal;
    }
}

qs_shape_cast qs_cast_shapes(const qs_block_probe *probe, const qs_wall_shape *wall, qs_vec2 move,
                             double speed, double span, bool skips_near)
{
    qs_shape own = qs_shape_of(&probe->shape);
    qs_shape other = qs_shape_of(&wall->shape);
    double tolerance = qs_wall_tolerance(probe, wall);
    double touching = qs_touching_gap(probe, wall, tolerance);
    double reach = own.radius + other.radius + 2 * touching;
    bool is_one_way = !qs_is_zero(wall->one_way);
    qs_shape_cast all = {INFINITY, INFINITY, {0, 0}, false, true, INFINITY, 0};
    for (uint32_t i = 0; i < qs_piece_count(&own); i++) {
        qs_rect covered = swept_over(qs_piece_of(&own, i).box, qs_scale(move, span));
        QS_EACH_PIECE_NEAR (j, &other, covered, reach) {
            if (qs_rects_beyond(covered, qs_piece_of(&other, j).box, reach))
                continue;
            qs_piece_pair pieces = qs_pair_pieces(&own, i, &other, j, tolerance);
            qs_cast cast = qs_cast_pieces(&pieces, move, speed, span);
            bool is_near = cast.start.gap <= touching;
            if ((skips_near && is_near) ||
                (is_one_way && (cast.start.gap < -QS_DEEP * tolerance ||
                                !qs_is_stopped_by(wall->one_way, &pieces.wall, cast.normal, move))))
                cast.touch = INFINITY;
            add_cast(&all, &cast, move, speed, is_near);
            /* Distance is a convex function of time. */
            if (cast.touch <= span)
                all.deepest =
                    qs_max(all.deepest, qs_dot(cast.start.normal, move) * span - cast.start.gap);
        }
    }
    return all;
}

double qs_next_rotating_check(const qs_block_probe *probe, const qs_wall_shape *wall, double span,
                              bool *is_near)
{
    double skin = qs_wall_skin(probe, wall);
    *is_near = false;
    double time = qs_safe_time(&probe->shape, &wall->shape, skin, 2 * skin, span, is_near);
    if (*is_near || time > span)
        return time;
    time =
        qs_checked_toi(&probe->block->swept, probe->body, &probe->shape, &wall->shape, skin, span);
    if (qs_spins(&probe->shape))
        qs_core_turn(probe->shape.core, probe->shape.angle);
    return time;
}

typedef struct wall_search {
    const qs_block_probe *probe;
    qs_vec2 move;
    double span;
    bool is_shift; /* nothing turns or moves, and walls that it touches count */
    qs_shape_cast first;
    uint32_t first_body;
} wall_search;

/* Ties go to the lowest body, since the order of neighbours depends on the broadphase. */
static void cast_at_wall(void *context, const qs_wall_shape *wall)
{
    wall_search *search = context;
    const qs_block_probe *probe = search->probe;
    if (!search->is_shift && qs_spins(&probe->shape)) {
        bool is_near;
        search->span =
            qs_min(search->span, qs_next_rotating_check(probe, wall, search->span, &is_near));
        return;
    }
    qs_shape_cast cast = qs_cast_shapes(probe, wall, search->move, qs_largest(search->move),
                                        search->span, !search->is_shift);
    if (cast.touch < search->span ||
        (cast.touch == search->span && wall->id.body <= search->first_body)) {
        search->span = cast.touch;
        search->first = cast;
        search->first_body = wall->id.body;
    }
}

static void cast_at_tiles_and_bounds(wall_search *search)
{
    const qs_block_probe *probe = search->probe;
    qs_world *world = probe->block->swept.world;
    qs_rect reach = reach_of(probe);
    qs_visit_bounds(world->bounds, swept_over(reach, qs_scale(search->move, search->span)), reach,
                    qs_max(probe->speed, qs_largest(search->move)), probe->block->sides,
                    cast_at_wall, search);
    qs_visit_tiles_along(&world->grid, world->bodies.filter[probe->body].layer, reach, search->move,
                         &search->span, cast_at_wall, search);
}

/* Each blocker gets the same span, so that none can change what another gives. */
static void cast_at_blockers(wall_search *search, qs_wall_role last_role)
{
    const qs_block_probe *probe = search->probe;
    const qs_swept *swept = &probe->block->swept;
    wall_search before = *search;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &swept->neighbours, probe->body) {
        if (role_of(probe, *neighbour) > last_role || !is_wall_for(probe, neighbour) ||
            !may_reach(probe, qs_scale(before.move, before.span), neighbour->other))
            continue;
        qs_wall_shape wall = qs_blocker_shape(probe, *neighbour);
        wall_search own = before;
        cast_at_wall(&own, &wall);
        if (own.span < search->span ||
            (own.span == search->span && own.first_body < search->first_body))
            *search = own;
    }
}

double qs_time_to_static_walls(const qs_block_probe *probe, double span)
{
    const qs_block *block = probe->block;
    wall_search search = {probe, probe->shape.rate, span, false, {.touch = INFINITY}, QS_NONE};
    if (qs_is_zero(search.move) && !qs_spins(&probe->shape))
        return span;
    cast_at_tiles_and_bounds(&search);
    if (!qs_mover_of(block, probe->body)->is_on_course)
        qs_cover_move(probe, qs_scale(search.move, search.span));
    cast_at_blockers(&search, QS_STATIC_WALL);
    return search.span;
}

qs_shape_cast qs_cast_shift(const qs_block_probe *probe, qs_vec2 shift, qs_wall_role last_role)
{
    wall_search search = {probe, shift, 1, true, {.touch = INFINITY}, QS_NONE};
    cast_at_tiles_and_bounds(&search);
    qs_cover_move(probe, qs_scale(shift, search.span));
    cast_at_blockers(&search, last_role);
    return search.first;
}
