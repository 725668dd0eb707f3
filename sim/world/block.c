#include "world/block.h"

/* A body stands still for the rest of the frame after this many segments, or this many in a row
 * that get it nowhere. */
enum {
    MOST_SEGMENTS = 1 << 16,
    MOST_STALLS = 48
};

static uint32_t add_mover(qs_swept *swept, uint32_t body)
{
    qs_block *block = (qs_block *)swept;
    qs_block_mover mover = {.body = body,
                            .down = qs_down_for(swept->world, body),
                            .ground = QS_NONE,
                            .removed_at = -1,
                            .is_on_course = true};
    return qs_check_memory(swept->world, QS_PUSH_IN(swept->allocator, &block->movers, mover))
               ? (uint32_t)block->movers.count - 1
               : QS_NONE;
}

/* ---- Planning ---- */

static void count_stalls(qs_block_mover *mover, const qs_swept_segment *segment, double wall_scale)
{
    double distance = qs_largest(qs_sub(segment->from, mover->last_from));
    bool stalled = segment->number > 0 && segment->start - mover->last_start < 0x1p-30 &&
                   distance < 0x1p-32 * qs_max(wall_scale, qs_largest(segment->from));
    mover->stalls = stalled ? mover->stalls + 1 : 0;
    mover->last_start = segment->start;
    mover->last_from = segment->from;
    mover->last_distance = distance;
    mover->is_stuck |= mover->stalls >= MOST_STALLS || segment->number >= MOST_SEGMENTS;
}

static void nudge(qs_block_probe *probe, qs_vec2 shift)
{
    qs_swept *swept = &probe->block->swept;
    probe->shape.position = qs_add(probe->shape.position, shift);
    swept->segments.items[probe->body].from = probe->shape.position;
    swept->world->bodies.position[probe->body] = probe->shape.position;
    /* The path of a body that is thinner than the shift must show it, or would cut the wall. */
    qs_shape shape = qs_shape_of(&probe->shape);
    if (qs_least_width(&shape) < qs_largest(shift) && probe->t + 0x1p-50 < 1)
        qs_note_waypoint(swept->world, probe->body, probe->t + 0x1p-50, probe->shape.position);
    qs_cover_move(probe, (qs_vec2){0, 0}); /* a vast wall's tolerance can take it out of its box */
    qs_find_wall_contacts(probe);
}

static void find_contacts_and_nudge(qs_block_probe *probe)
{
    qs_vec2 shift;
    qs_find_wall_contacts(probe);
    if (qs_find_nudge(probe->block, &shift) && !qs_is_zero(shift))
        nudge(probe, shift);
    shift = qs_find_exact_gap(probe->block);
    if (!qs_is_zero(shift)) {
        nudge(probe, shift);
        qs_find_exact_gap(probe->block);
    }
}

static void stand_still(qs_block *block, uint32_t body)
{
    qs_swept_segment *segment = &block->swept.segments.items[body];
    segment->rate = (qs_vec2){0, 0};
    segment->spin = 0;
    segment->to = segment->from;
    block->swept.world->bodies.traits[body] |= QS_MAY_OVERLAP | QS_IS_CROWDED;
}

static void end_at_static_walls(qs_block_probe *probe, double longest)
{
    qs_world *world = probe->block->swept.world;
    qs_swept_segment *segment = &probe->block->swept.segments.items[probe->body];
    double remaining = 1 - segment->start;
    probe->shape.rate = segment->rate;
    double span = qs_time_to_static_walls(probe, qs_min(longest, remaining));
    segment->to = qs_along(segment->from, segment->rate, span);
    segment->end = span < remaining ? qs_min(segment->start + span, 1) : 1;
    segment->ending = span < remaining ? QS_ENDS_AT_BLOCKER : QS_ENDS_WITH_FRAME;
    /* It may end the frame against a wall or outside its box, and must then be looked at in the
     * next. */
    if (!qs_is_in_safe_range(&world->bodies, probe->body, segment->to))
        qs_empty_safe_range(&world->bodies, probe->body);
    if (!qs_is_finite(segment->to) || !qs_is_finite(world->bodies.velocity[probe->body]))
        qs_world_fail(world, QS_LIMIT, probe->body,
                      "its position is no longer finite; slow it down");
}

/* A body that a hit has halted has no velocity, but walls may still push it. */
static void plan(qs_swept *swept, uint32_t body, bool halted)
{
    (void)halted;
    qs_block *block = (qs_block *)swept;
    qs_swept_segment *segment = &swept->segments.items[body];
    qs_block_mover *mover = qs_mover_of(block, body);
    count_stalls(mover, segment, swept->world->wall_scale);
    if (mover->is_stuck) {
        stand_still(block, body);
        return;
    }
    qs_vec2 first_rate = segment->rate;
    qs_crowd_plan crowd = segment->number == 0 ? qs_plan_in_crowd(block, body) : QS_NOT_PLANNED;
    if (crowd == QS_PLANNED)
        return;
    qs_block_probe probe = qs_probe_at(block, body, segment->start);
    double longest = INFINITY;
    if (crowd == QS_NOT_PLANNED) {
        find_contacts_and_nudge(&probe);
        longest = qs_solve_contacts(&probe);
    }
    if (!(swept->world->bodies.flags[body] & QS_IS_ALIVE))
        mover->removed_at = probe.t;
    if (mover->removed_at >= 0 || segment->ending == QS_ENDS_HALTED)
        return;
    mover->is_on_course &= segment->number == 0 && qs_equal(segment->rate, first_rate);
    mover->speed = qs_largest(segment->rate);
    end_at_static_walls(&probe, longest);
}

static void cover(qs_swept *swept, uint32_t body)
{
    const qs_swept_segment *segment = &swept->segments.items[body];
    qs_block_probe probe = qs_probe_at((qs_block *)swept, body, segment->start);
    qs_cover_move(&probe, qs_sub(segment->to, segment->from));
}

/* ---- The start and the end of a frame ---- */

static void raise_wall_scale(qs_world *world, double size)
{
    world->wall_scale = qs_max(world->wall_scale, qs_min(size, QS_LARGEST_WALL_SCALE));
}

/* One tolerance for all static walls keeps a padded body level as it slides from one to the next.
 */
static void note_new_walls(qs_world *world)
{
    const qs_grid *grid = &world->grid;
    raise_wall_scale(world, 0x1p-20);
    for (qs_axis axis = QS_X; grid->solid && axis <= QS_Y; axis++)
        raise_wall_scale(world, qs_max(fabs(qs_grid_line(grid, axis, 0)),
                                       fabs(qs_grid_line(grid, axis, grid->count[axis]))));
    for (size_t i = 0; i < world->lifecycle.placed.count; i++) {
        uint32_t body = world->lifecycle.placed.items[i];
        unsigned wanted = QS_IS_ALIVE | QS_IS_STATIC | QS_IS_BLOCKER;
        if ((world->bodies.flags[body] & wanted) == wanted)
            raise_wall_scale(world,
                             qs_largest(world->bodies.position[body]) + world->bodies.extent[body]);
    }
}

static void start(qs_swept *swept)
{
    qs_block *block = (qs_block *)swept;
    note_new_walls(swept->world);
    qs_put_bodies_out(block);
    if (!qs_survey_crowd(block))
        return;
    for (int rank = 0; rank < QS_RANK_COUNT; rank++)
        for (size_t i = 0; i < block->movers.count && swept->world->status == QS_OK; i++)
            if (qs_rank_of(&swept->world->bodies, block->movers.items[i].body) == rank)
                qs_plan_first_segment(swept, block->movers.items[i].body);
    if (swept->world->status == QS_OK)
        qs_test_first_wall_pairs(block);
}

/* A body that walks downhill never runs into the tiles, yet is on them as much as on a level. */
static void report_ground(const qs_block_probe *probe, qs_vec2 normal)
{
    const qs_block *block = probe->block;
    const qs_wall_contact *ground = NULL;
    if (qs_mover_of(block, probe->body)->has_hit || !qs_touches_tiles_or_bounds(probe))
        return;
    for (size_t i = 0; i < block->contacts.count; i++)
        if (qs_gap_along(&block->contacts.items[i].pieces, normal) >=
            -QS_DEEP * block->contacts.items[i].pieces.tolerance)
            ground = &block->contacts.items[i];
    if (ground)
        qs_report_wall_hit(probe, ground, normal);
}

static void snap_to_ground(qs_block *block, const qs_block_mover *mover)
{
    qs_world *world = block->swept.world;
    qs_block_probe probe = qs_probe_at(block, mover->body, 1);
    qs_vec2 drop = qs_scale(mover->down, mover->snap * (1 + 0x1p-20));
    qs_shape_cast cast = qs_cast_shift(&probe, drop, QS_MUTUAL);
    if (cast.touch > 1 || !qs_is_ground(cast.normal, mover->down))
        return;
    probe.shape.position = qs_along(probe.shape.position, drop, cast.touch);
    report_ground(&probe, cast.normal);
    if (cast.touch == 0)
        return;
    const qs_body_extras *extras = world->bodies.body[mover->body].extras;
    qs_vec2 *velocity = &world->bodies.velocity[mover->body];
    if (extras && extras->floor_snap > 0 && qs_dot(*velocity, mover->down) < 0)
        *velocity = qs_along(*velocity, mover->down, -qs_dot(*velocity, mover->down));
    qs_swept_segment *segment = &block->swept.segments.items[mover->body];
    /* Its path shows the drop as a last, very short segment. */
    double before = qs_max(1 - 0x1p-30, (1 + segment->start) / 2);
    double elapsed = before - segment->start;
    qs_bodies_turn(&world->bodies, mover->body, segment->angle + segment->spin * elapsed);
    qs_note_waypoint(world, mover->body, before < 1 ? before : 1 - 0x1p-30,
                     qs_along(segment->from, segment->rate, elapsed));
    segment->to = qs_along(segment->to, drop, cast.touch);
    qs_cut_segment(&block->swept, mover->body, 1);
}

/* So that its next box has room for the same again. */
static void note_ride(qs_world *world, const qs_block_mover *mover)
{
    qs_steering *steering = &world->steering.all.items[world->bodies.body[mover->body].steering];
    float ride = (float)qs_min(1.01 * qs_max(qs_largest(mover->carry), mover->snap), 1e30);
    if (ride > steering->ride)
        qs_empty_safe_range(&world->bodies, mover->body);
    steering->ride = ride;
}

static void finish(qs_swept *swept)
{
    qs_block *block = (qs_block *)swept;
    for (size_t i = 0; i < block->movers.count; i++) {
        const qs_block_mover *mover = &block->movers.items[i];
        if (qs_is_zero(mover->down) || !(swept->world->bodies.flags[mover->body] & QS_IS_ALIVE))
            continue;
        note_ride(swept->world, mover);
        if (mover->snap > 0 && !mover->is_stuck)
            snap_to_ground(block, mover);
    }
}

static void advance(qs_world *world, void *state)
{
    static const qs_planner planner = {add_mover,    start, plan,  qs_test_wall_pair,
                                       qs_meet_wall, cover, finish};
    qs_block *block = state;
    block->swept.world = world;
    block->swept.allocator = world->allocator;
    block->swept.planner = &planner;
    block->movers.count = block->yielded.count = block->passed_at.count = 0;
    qs_sweep_frame(&block->swept);
    qs_end_shoves(block);
    qs_finish_late_pairs(&block->late_pairs);
}

static void release(const qs_allocator *allocator, void *state)
{
    qs_block *block = state;
    qs_swept_free(allocator, &block->swept);
    qs_crowd_free(allocator, &block->crowd);
    qs_late_pairs_free(allocator, &block->late_pairs);
    QS_FREE_ALL_IN(allocator, block->movers.items, block->yielded.items, block->passed_at.items,
                   block->shoved.items, block->near_blockers.items, block->sort_scratch.items,
                   block->contacts.items, block->constraints.items, block->bounces.items,
                   block->planes.items, block->ways_out.items, block->shortest_ways.items,
                   block->wave.items);
}

const qs_motion_mode qs_block_mode = {
    .state_size = sizeof(qs_block), .advance = advance, .release = release};
