/* Bodies that start a frame inside a wall: new or teleported ones, those under a new wall, and
 * those that were crushed. */
#include "base/random.h"
#include "base/trig.h"
#include "world/block.h"

enum {
    MOST_WAYS = 4096, /* that are tried in the search for the shortest */
    MOST_MARCHES = 1 << 20,
    MOST_RETURNS = 8, /* to the bounds in a march, which only rounding takes out of them */
    ROUND_SIDES = 16, /* that stand for a round wall */
};

static bool is_wall(const qs_wall_contact *contact, qs_wall_role last_role)
{
    return contact->id.role <= last_role && qs_is_zero(contact->one_way);
}

/* It has only one way out, though it is made of a box. */
static bool is_bounds(const qs_wall_contact *contact)
{
    return contact->id.body == QS_NONE && contact->id.column < 0;
}

static qs_block_probe shifted(qs_block_probe probe, qs_vec2 shift)
{
    probe.shape.position = qs_add(probe.shape.position, shift);
    return probe;
}

const qs_wall_contact *qs_deepest_contact(const qs_block *block, qs_wall_role last_role,
                                          double least)
{
    const qs_wall_contact *deepest = NULL;
    for (size_t i = 0; i < block->contacts.count; i++) {
        const qs_wall_contact *contact = &block->contacts.items[i];
        if (is_wall(contact, last_role) && contact->axis.gap < -least * contact->pieces.tolerance &&
            (!deepest || contact->axis.gap < deepest->axis.gap))
            deepest = contact;
    }
    return deepest;
}

static const qs_wall_contact *deepest_at(const qs_block_probe *probe, qs_vec2 shift,
                                         qs_wall_role last_role)
{
    qs_block_probe there = shifted(*probe, shift);
    qs_cover_move(probe, shift);
    qs_find_wall_contacts(&there);
    return qs_deepest_contact(probe->block, last_role, 0.5);
}

/* A padded body on the seam between two walls is deep in neither, yet has no room. */
static const qs_wall_contact *wall_around(const qs_block_probe *probe, qs_wall_role last_role)
{
    qs_vec2 nudge;
    qs_find_wall_contacts(probe);
    bool has_room = qs_find_nudge(probe->block, &nudge);
    return qs_deepest_contact(probe->block, last_role, has_room ? QS_DEEP : 4);
}

/* ---- The shortest way out ---- */

static double room_in(qs_half_plane plane, qs_vec2 shift)
{
    return plane.limit - qs_dot(plane.normal, shift);
}

/* Keeps the newest plane, and the tighter of the old ones if the shift lies on it. */
static void drop_slack_planes(qs_way_out *way, double length)
{
    qs_half_plane *planes = way->planes;
    qs_half_plane newest = planes[way->plane_count];
    if (way->plane_count == 2 && room_in(planes[1], way->shift) < room_in(planes[0], way->shift))
        planes[0] = planes[1];
    uint32_t kept = way->plane_count > 0 && room_in(planes[0], way->shift) <= 0x1p-30 * length;
    planes[kept] = newest;
    way->plane_count = kept + 1;
}

/* Ways with the same shift and planes get the same key. Of equally short ones, the highest and then
 * the leftmost sorts first. */
static uint64_t key_of(const qs_way_out *way, double length)
{
    uint64_t planes = 0;
    for (uint32_t i = 0; i < way->plane_count; i++)
        planes += qs_mix((uint64_t)((way->planes[i].normal.x + 2) * 0x1p20) << 32 |
                         (uint64_t)((way->planes[i].normal.y + 2) * 0x1p20));
    return (uint64_t)((way->shift.y / length + 2) * 0x1p20) << 42 |
           (uint64_t)((way->shift.x / length + 2) * 0x1p20) << 20 | planes >> 44;
}

/* Adds the shortest shift that also leaves a wall by one of its sides. */
static void add_way(qs_block *block, qs_way_out way, qs_axis_gap side, double longest)
{
    way.planes[way.plane_count] =
        (qs_half_plane){side.normal, side.gap + qs_dot(side.normal, way.shift)};
    if (!qs_obey_half_plane(way.planes, way.plane_count, (qs_vec2){0, 0}, &way.shift))
        return;
    double length = qs_length(way.shift);
    if (!(length > 0 && length <= longest))
        return;
    drop_slack_planes(&way, length);
    qs_timed entry = {length, key_of(&way, length), block->ways_out.count};
    qs_check_memory(block->swept.world,
                    QS_PUSH_IN(block->swept.allocator, &block->ways_out, way) &&
                        qs_queue_push(block->swept.allocator, &block->shortest_ways, entry));
}

static void add_ways_out_of(qs_block *block, qs_way_out way, const qs_wall_contact *wall,
                            double longest, int round_sides)
{
    qs_axis_gap side;
    if (is_bounds(wall)) {
        add_way(block, way, wall->axis, longest);
        return;
    }
    for (int i = 0; wall->pieces.radius > 0 && i < round_sides; i++) {
        side.normal = qs_rotate(wall->axis.normal, qs_direction(360.0 * i / round_sides));
        side.gap = i == 0 ? wall->axis.gap : qs_gap_along(&wall->pieces, side.normal);
        add_way(block, way, side, longest);
    }
    for (uint32_t i = 0; i < qs_axis_count(&wall->pieces); i++)
        if (qs_axis_at(&wall->pieces, i, &side) && side.gap < 0)
            add_way(block, way, side, longest);
}

/* A best-first search: take the shortest shift so far, and if a wall is in the way there, try each
 * of its sides. A way out of a moving wall may not cross a static one. */
static bool search_ways(const qs_block_probe *probe, qs_wall_role last_role, double longest,
                        int round_sides, qs_vec2 *shift)
{
    qs_block *block = probe->block;
    qs_way_out way = {0};
    qs_timed entry = {0};
    block->ways_out.count = block->shortest_ways.count = 0;
    for (int tries = 0; tries < MOST_WAYS && block->swept.world->status == QS_OK; tries++) {
        const qs_wall_contact *wall = deepest_at(probe, way.shift, last_role);
        if (wall && block->ways_out.count < 64 * (size_t)MOST_WAYS)
            add_ways_out_of(block, way, wall, longest, round_sides);
        *shift = way.shift;
        if (!wall && (last_role == QS_STATIC_WALL ||
                      qs_cast_shift(probe, way.shift, QS_STATIC_WALL).touch > 1 - 0x1p-20))
            return true;
        for (qs_timed tried = entry; entry.time == tried.time && entry.key == tried.key;)
            if (!qs_queue_pop(&block->shortest_ways, INFINITY, &entry))
                return false;
        way = block->ways_out.items[entry.item];
    }
    return false;
}

/* Round walls need many sides to be left by the shortest way, which makes the search much longer.
 * So a rough search comes first, and sets a limit. */
static bool find_shortest_way(const qs_block_probe *probe, qs_wall_role last_role, double longest,
                              qs_vec2 *shift)
{
    qs_vec2 better;
    if (!search_ways(probe, last_role, longest, 1, shift))
        return false;
    if (search_ways(probe, last_role, 0.95 * qs_length(*shift), ROUND_SIDES, &better))
        *shift = better;
    return true;
}

/* The sides that stand for a round wall lie outside it, which in a narrow wedge makes the way much
 * too long. Sliding back towards the start takes that up. */
static qs_vec2 shorten_way(const qs_block_probe *probe, qs_vec2 shift)
{
    qs_vec2 shorter = shift;
    qs_vec2 move = qs_negate(shift);
    for (int i = 0; i < QS_SLIDES_IN_A_SHIFT && !qs_is_zero(move); i++) {
        qs_block_probe there = shifted(*probe, shorter);
        qs_shape_cast cast = qs_cast_shift(&there, move, QS_STATIC_WALL);
        shorter = qs_along(shorter, move, qs_min(cast.touch, 1));
        move = qs_slide_along(qs_scale(move, qs_max(1 - cast.touch, 0)), &cast.normal, 1);
    }
    bool is_better = qs_length(shorter) < 0.99 * qs_length(shift);
    return is_better && !deepest_at(probe, shorter, QS_STATIC_WALL) ? shorter : shift;
}

static qs_vec2 shift_into_bounds(const qs_block_probe *probe)
{
    qs_shape shape = qs_shape_of(&probe->shape);
    qs_rect box = qs_box_of(&shape);
    qs_rect bounds = probe->block->swept.world->bounds;
    return qs_lower(qs_upper((qs_vec2){0, 0}, qs_sub(bounds.min, box.min)),
                    qs_sub(bounds.max, box.max));
}

/* For a body so deep that the search gave up: straight along x or y. */
static bool find_straight_way(const qs_block_probe *probe, qs_vec2 *shift)
{
    double shortest = INFINITY;
    for (uint32_t side = 0; side < 4; side++) {
        qs_vec2 way = shift_into_bounds(probe);
        for (int step = 0, returns = 0;
             step < MOST_MARCHES && returns < MOST_RETURNS && qs_largest(way) < shortest; step++) {
            const qs_wall_contact *wall = deepest_at(probe, way, QS_STATIC_WALL);
            qs_axis_gap axis;
            if (!wall) {
                shortest = qs_largest(way);
                *shift = way;
            }
            if (!wall || !qs_axis_at(&wall->pieces, side, &axis) ||
                (is_bounds(wall) && qs_dot(axis.normal, wall->axis.normal) < -0.5))
                break;
            axis = is_bounds(wall) ? wall->axis : axis;
            returns += is_bounds(wall);
            way = qs_along(way, axis.normal, axis.gap);
        }
    }
    return isfinite(shortest);
}

/* ---- Moving a body ---- */

qs_block_probe qs_still_probe(qs_block *block, uint32_t body)
{
    qs_block_probe probe = qs_probe_at(block, body, 0);
    probe.shape.spin = 0;
    return probe;
}

void qs_shift_body(qs_block_probe *probe, qs_vec2 shift)
{
    qs_block *block = probe->block;
    qs_swept_segment *segment = &block->swept.segments.items[probe->body];
    *probe = shifted(*probe, shift);
    segment->from = block->swept.world->bodies.position[probe->body] = probe->shape.position;
    segment->to = qs_add(segment->from, segment->rate);
    qs_mover_of(block, probe->body)->is_on_course = false;
    qs_note_waypoint(block->swept.world, probe->body, 0, segment->from);
    if (!qs_is_in_safe_range(&block->swept.world->bodies, probe->body, segment->from))
        qs_cover_move(probe, (qs_vec2){0, 0});
}

static bool fits_in_bounds(const qs_block_probe *probe)
{
    qs_shape shape = qs_shape_of(&probe->shape);
    shape.position = (qs_vec2){0, 0}; /* far out, rounding would erase its size */
    qs_rect box = qs_box_of(&shape);
    qs_rect bounds = probe->block->swept.world->bounds;
    return box.max.x - box.min.x <= (bounds.max.x - bounds.min.x) * (1 + 0x1p-44) &&
           box.max.y - box.min.y <= (bounds.max.y - bounds.min.y) * (1 + 0x1p-44);
}

/* From very far outside the bounds, rounding would lose any way to a place within them. So such a
 * body first jumps to the nearest point of their edge, and the search starts there. */
static void approach_bounds(qs_block_probe *probe)
{
    qs_rect bounds = probe->block->swept.world->bounds;
    qs_vec2 nearest = qs_lower(qs_upper(probe->shape.position, bounds.min), bounds.max);
    double side = qs_min(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    double farthest = 0x1p16 * ((isfinite(side) ? side : 0) + probe->shape.extent);
    if (qs_largest(qs_sub(nearest, probe->shape.position)) > farthest && fits_in_bounds(probe)) {
        probe->shape.position = nearest;
        qs_shift_body(probe, (qs_vec2){0, 0});
        *probe = qs_still_probe(probe->block, probe->body);
    }
}

/* One that is being crushed is not thrown clear: it leaves only by a way about as short as its
 * depth, and no longer than its own reach. */
static void leave_walls(qs_block_probe *probe, bool is_new)
{
    qs_vec2 shift;
    approach_bounds(probe);
    if (wall_around(probe, QS_STATIC_WALL) && fits_in_bounds(probe) &&
        (find_shortest_way(probe, QS_STATIC_WALL, INFINITY, &shift) ||
         find_straight_way(probe, &shift)))
        qs_shift_body(probe, shorten_way(probe, shift));
    const qs_wall_contact *pusher = wall_around(probe, QS_PUSHER);
    if (pusher && pusher->id.role == QS_PUSHER &&
        find_shortest_way(probe, QS_PUSHER,
                          is_new ? INFINITY : qs_min(-2 * pusher->axis.gap, probe->shape.extent),
                          &shift))
        qs_shift_body(probe, shift);
}

/* Returns whether the body stays where it is, or is gone. */
static bool stop_or_remove(const qs_block_probe *probe, bool is_new)
{
    qs_block *block = probe->block;
    qs_world *world = block->swept.world;
    qs_wall_action action = (qs_wall_action)world->bodies.body[probe->body].on_wall;
    const qs_wall_contact *wall =
        action < QS_WALL_STOP
            ? NULL
            : wall_around(probe, is_new || action == QS_WALL_REMOVE ? QS_MUTUAL : QS_PUSHER);
    if (!wall)
        return false;
    qs_report_wall_hit(probe, wall, wall->axis.normal);
    if (action == QS_WALL_STOP) {
        world->bodies.velocity[probe->body] = (qs_vec2){0, 0};
        qs_mover_of(block, probe->body)->is_stuck = true;
    } else if (world->bodies.flags[probe->body] & QS_IS_ALIVE) {
        qs_note_waypoint(world, probe->body, 0, probe->shape.position);
        qs_remove(world, probe->body);
    }
    if (!(world->bodies.flags[probe->body] & QS_IS_ALIVE))
        qs_mover_of(block, probe->body)->removed_at = 0;
    return true;
}

/* ---- All bodies ---- */

/* Being a candidate is not enough: that depends on the broadphase, and a body that could not get
 * out of another wall would get one more try. */
static void suspect_if_covered(const qs_bodies *bodies, uint32_t body, uint32_t wall)
{
    if (qs_bounds_meet(bodies, body, wall))
        bodies->traits[body] |= QS_MAY_OVERLAP;
}

/* A blocker that has just been placed may lie over any of its neighbours. */
static void suspect_neighbours_of_new_walls(const qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    bool any = false;
    for (size_t i = 0; i < world->lifecycle.placed.count; i++)
        any |= (bodies->flags[world->lifecycle.placed.items[i]] & QS_IS_BLOCKER) != 0;
    for (int list = 0; any && list < QS_LIST_COUNT; list++) {
        const qs_pairs *pairs = &world->cache.lists[list];
        for (size_t i = 0; i < pairs->count; i++) {
            uint32_t a = qs_key_a(pairs->keys[i]);
            uint32_t b = qs_key_b(pairs->keys[i]);
            const qs_pair_bits *bits = &pairs->bits[i / 64];
            if ((bits->a_blocked & ~bits->b_blocked & qs_bit(i)) &&
                (bodies->traits[b] & QS_WAS_PLACED))
                suspect_if_covered(bodies, a, b);
            if ((bits->b_blocked & ~bits->a_blocked & qs_bit(i)) &&
                (bodies->traits[a] & QS_WAS_PLACED))
                suspect_if_covered(bodies, b, a);
        }
    }
}

static inline bool may_overlap(const qs_block *block, uint32_t body, unsigned traits)
{
    const qs_bodies *bodies = &block->swept.world->bodies;
    return (bodies->traits[body] & traits) && (bodies->flags[body] & QS_IS_ALIVE) &&
           !qs_mover_of(block, body)->is_stuck;
}

static void put_out_of_walls(qs_block *block, uint32_t body)
{
    qs_world *world = block->swept.world;
    qs_block_probe probe = qs_still_probe(block, body);
    qs_vec2 before = probe.shape.position;
    bool is_new = world->bodies.traits[body] & QS_WAS_PLACED;
    if (stop_or_remove(&probe, is_new))
        return;
    leave_walls(&probe, is_new);
    bool has_moved = !qs_equal(before, probe.shape.position);
    world->bodies.traits[body] &= (uint16_t)~QS_MAY_OVERLAP;
    if ((has_moved || is_new) && (world->bodies.flags[body] & QS_IS_BLOCKER))
        world->bodies.traits[body] |= QS_IS_CROWDED;
    if (!has_moved)
        return;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &block->swept.neighbours, body)
        if (qs_is_blocked_by(&world->cache, neighbour->pair, neighbour->other, body) &&
            !qs_is_blocked_by(&world->cache, neighbour->pair, body, neighbour->other))
            suspect_if_covered(&world->bodies, neighbour->other, body);
}

void qs_put_bodies_out(qs_block *block)
{
    qs_world *world = block->swept.world;
    suspect_neighbours_of_new_walls(world);
    unsigned ranks = 0;
    unsigned traits = 0;
    for (size_t i = 0; i < block->movers.count; i++) {
        uint32_t body = block->movers.items[i].body;
        world->bodies.traits[body] |= world->tiles_changed ? QS_MAY_OVERLAP : 0;
        traits |= world->bodies.traits[body];
        if (world->bodies.traits[body] & (QS_MAY_OVERLAP | QS_WAS_PLACED))
            ranks |= ~0U << qs_rank_of(&world->bodies, body); /* it may move on to later ones */
    }
    for (int rank = 0; rank < QS_RANK_COUNT; rank++) {
        for (size_t i = 0; (ranks >> rank & 1) && i < block->movers.count && world->status == QS_OK;
             i++) {
            uint32_t body = block->movers.items[i].body;
            if (may_overlap(block, body, QS_MAY_OVERLAP | QS_WAS_PLACED) &&
                qs_rank_of(&world->bodies, body) == rank)
                put_out_of_walls(block, body);
        }
    }
    if ((traits & QS_IS_CROWDED) || (ranks & 2))
        qs_part_crowds(block);
}
