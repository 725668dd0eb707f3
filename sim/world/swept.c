#include <string.h>

#include "world/swept.h"
#include "world/validate.h"

/* In the queue, the touches of an instant come first, then moving walls, then the ends of segments.
 */
static const uint64_t WALL_EVENT = (uint64_t)1 << 62;
static const uint64_t SEGMENT_END = (uint64_t)1 << 63;

void qs_start_first_segment(const qs_swept *swept, uint32_t body)
{
    const qs_bodies *bodies = &swept->world->bodies;
    qs_vec2 rate = qs_divide(bodies->velocity[body], swept->world->tick_rate);
    /* Every field is named, or the compiler would first zero the whole with a slow instruction. */
    swept->segments.items[body] =
        (qs_swept_segment){.start = 0,
                           .end = 1,
                           .from = bodies->position[body],
                           .to = qs_add(bodies->position[body], rate),
                           .rate = rate,
                           .angle = bodies->body[body].angle,
                           .spin = bodies->body[body].spin / swept->world->tick_rate,
                           .number = 0,
                           .mover = QS_NONE,
                           .sequence = 0,
                           .ending = QS_ENDS_WITH_FRAME};
    qs_set_bit(swept->has_segment.items, body);
    qs_take_stop(bodies, body); /* an earlier stop is already in its velocity */
}

/* Changes whenever either body starts a segment, which voids what was expected of the pair. */
static uint64_t stamp_of(const qs_swept *swept, uint32_t pair)
{
    const qs_swept_segment *a =
        qs_segment_of(swept, qs_key_a(qs_key_of(&swept->world->cache, pair)));
    const qs_swept_segment *b =
        qs_segment_of(swept, qs_key_b(qs_key_of(&swept->world->cache, pair)));
    return qs_pair_key((a ? a->number : 0) + (b ? b->number : 0), pair);
}

static void expect(qs_swept *swept, uint64_t kind, uint32_t pair, double t)
{
    QS_ASSERT(t >= 0 && t <= 1);
    qs_timed entry = {t, kind | qs_key_of(&swept->world->cache, pair), stamp_of(swept, pair)};
    qs_check_memory(swept->world, qs_queue_push(swept->allocator, &swept->toi_queue, entry));
}

void qs_expect_touch(qs_swept *swept, uint32_t pair, double t)
{
    expect(swept, 0, pair, t);
}

void qs_expect_wall(qs_swept *swept, uint32_t pair, double t)
{
    expect(swept, WALL_EVENT, pair, t);
}

static void expect_end(qs_swept *swept, uint32_t body)
{
    const qs_swept_segment *segment = qs_segment_of(swept, body);
    if (segment->ending != QS_ENDS_WITH_FRAME)
        qs_check_memory(swept->world, qs_queue_push(swept->allocator, &swept->toi_queue,
                                                    (qs_timed){segment->end, SEGMENT_END | body,
                                                               segment->number}));
}

qs_moving_shape qs_moving_shape_at(const qs_swept *swept, uint32_t body, double t)
{
    const qs_bodies *bodies = &swept->world->bodies;
    qs_moving_shape moving = {.radius = bodies->extent[body],
                              .position = bodies->position[body],
                              .extent = bodies->extent[body]};
    if (bodies->flags[body] & QS_IS_SHAPED) {
        moving.core = bodies->body[body].core;
        moving.radius = bodies->body[body].radius;
    }
    if (bodies->flags[body] & QS_IS_STATIC)
        return moving;
    const qs_swept_segment *segment = &swept->segments.items[body];
    moving.position = qs_along(segment->from, segment->rate, t - segment->start);
    moving.rate = segment->rate;
    moving.angle = segment->angle + segment->spin * (t - segment->start);
    moving.spin = segment->spin;
    if (moving.core)
        qs_core_turn(moving.core, moving.angle);
    return moving;
}

double qs_checked_toi(qs_swept *swept, uint32_t body, const qs_moving_shape *a,
                      const qs_moving_shape *b, double slack, double span)
{
    double time = qs_time_of_impact(a, b, slack, span);
    if (!isnan(time))
        return time;
    qs_world_fail(swept->world, QS_LIMIT, body,
                  "it, or a body beside it, spins too many times in one frame; slow the spin");
    return INFINITY;
}

/* ---- Starting segments ---- */

/* Only a body that is on the slow path, spins, may be blocked or stops on a hit can start a second
 * segment. Attached bodies are always on the slow path. */
static void start_movers(qs_swept *swept)
{
    const qs_bodies *bodies = &swept->world->bodies;
    bool any = bodies->blocked_layers || (bodies->any_traits & QS_STOPS);
    for (size_t at = 0; at < bodies->moving_words.count; at++) {
        size_t word = bodies->moving_words.items[at];
        uint32_t body;
        uint64_t slow = bodies->slow_path[word] | (bodies->spinning[word] & bodies->moving[word]);
        QS_EACH_BIT (body, any ? bodies->moving[word] : slow, word) {
            bool deflectable = (slow & qs_bit(body)) || qs_is_blockable(bodies, body);
            if (!deflectable && !(bodies->traits[body] & QS_STOPS))
                continue;
            qs_start_first_segment(swept, body);
            qs_check_memory(swept->world, QS_PUSH_IN(swept->allocator, &swept->replanned, body));
            if (deflectable && !(bodies->traits[body] & QS_IGNORES_WALLS))
                swept->segments.items[body].mover = swept->planner->add_mover(swept, body);
        }
    }
}

static void place(qs_swept *swept, uint32_t body, double t)
{
    const qs_swept_segment *segment = qs_segment_of(swept, body);
    if (!segment)
        return;
    qs_xy position = qs_xy_load(&segment->to);
    if (t < segment->end) {
        qs_xy from = qs_xy_load(&segment->from);
        qs_xy free = from + qs_xy_load(&segment->rate) * (t - segment->start);
        /* Rounding must not take it past either end. */
        position = qs_xy_min(qs_xy_max(free, qs_xy_min(position, from)), qs_xy_max(position, from));
    }
    memcpy(&swept->world->bodies.position[body], &position, sizeof position);
    if (segment->spin != 0)
        qs_bodies_turn(&swept->world->bodies, body,
                       segment->angle + segment->spin * (t - segment->start));
}

static void test_neighbours(qs_swept *swept, uint32_t body)
{
    if (!swept->neighbours.is_wanted.items[body])
        return;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &swept->neighbours, body)
        qs_test_swept_pair(swept, neighbour->pair, swept->segments.items[body].start);
}

/* Gives the bodies attached to a root the same segment; they stand still once it is removed. */
static void follow(qs_swept *swept, uint32_t root, bool is_first)
{
    qs_world *world = swept->world;
    if (!(world->bodies.traits[root] & QS_HAS_ATTACHED))
        return;
    qs_slice attached = qs_attached_to(&world->attachments, root);
    for (size_t i = attached.begin; i < attached.end; i++) {
        const qs_attachment *it = qs_attachment_at(&world->attachments, i);
        if (!(world->bodies.flags[it->body] & QS_IS_ALIVE))
            continue;
        qs_swept_segment *own = qs_segment_of(swept, it->body);
        qs_swept_segment copy = swept->segments.items[root];
        copy.from = qs_add(copy.from, it->root_offset);
        copy.to = qs_add(copy.to, it->root_offset);
        copy.angle = own->angle + own->spin * (copy.start - own->start);
        copy.spin = own->spin;
        copy.number = own->number + 1;
        copy.mover = QS_NONE;
        bool has_jumped = !qs_equal(copy.from, own->from);
        *own = copy;
        place(swept, it->body, own->start);
        if (own->start > 0 || has_jumped)
            qs_note_waypoint(world, it->body, own->start, own->from);
        if (swept->planner->cover)
            swept->planner->cover(swept, it->body);
    }
    for (size_t i = attached.begin; !is_first && i < attached.end; i++)
        test_neighbours(swept, qs_attachment_at(&world->attachments, i)->body);
}

static void plan(qs_swept *swept, uint32_t body, bool halted)
{
    qs_swept_segment *segment = &swept->segments.items[body];
    segment->sequence = ++swept->sequence;
    if (segment->mover != QS_NONE && (swept->world->bodies.flags[body] & QS_IS_ALIVE))
        swept->planner->plan(swept, body, halted);
    if (!(swept->world->bodies.flags[body] & QS_IS_ALIVE)) {
        segment->rate = (qs_vec2){0, 0};
        segment->to = segment->from;
        segment->end = 1;
        segment->ending = QS_ENDS_WITH_FRAME;
    }
    expect_end(swept, body);
}

/* Another's hit may have halted it already, and its next segment is then in the queue. */
void qs_plan_first_segment(qs_swept *swept, uint32_t body)
{
    if (swept->segments.items[body].ending == QS_ENDS_HALTED)
        return;
    plan(swept, body, false);
    follow(swept, body, true);
}

static void start_next_segment(qs_swept *swept, uint32_t body, bool halted)
{
    qs_swept_segment *segment = qs_segment_of(swept, body);
    bool alive = swept->world->bodies.flags[body] & QS_IS_ALIVE;
    if (segment->end > 0 || !alive)
        qs_note_waypoint(swept->world, body, segment->end, segment->to);
    *segment = (qs_swept_segment){.start = segment->end,
                                  .end = 1,
                                  .from = segment->to,
                                  .to = segment->to,
                                  .angle = swept->world->bodies.body[body].angle,
                                  .spin = halted ? 0 : segment->spin,
                                  .number = segment->number + 1,
                                  .mover = segment->mover,
                                  .ending = QS_ENDS_WITH_FRAME};
    swept->world->stats.substeps += alive;
    plan(swept, body, halted);
    follow(swept, body, false);
    test_neighbours(swept, body);
}

void qs_cut_segment(qs_swept *swept, uint32_t body, double t)
{
    qs_swept_segment *segment = &swept->segments.items[body];
    place(swept, body, t);
    segment->to = swept->world->bodies.position[body];
    segment->end = t;
    start_next_segment(swept, body, segment->ending == QS_ENDS_HALTED);
}

/* ---- The queue ---- */

/* If on_hit has just stopped a body, or removed a root, its segment ends after this instant's
 * touches. */
static void notice_stop(qs_swept *swept, uint32_t body, double t)
{
    const qs_bodies *bodies = &swept->world->bodies;
    qs_swept_segment *segment = qs_segment_of(swept, body);
    bool alive = bodies->flags[body] & QS_IS_ALIVE;
    if (!segment || !(alive ? qs_take_stop(bodies, body) : bodies->traits[body] & QS_HAS_ATTACHED))
        return;
    segment->to = bodies->position[body];
    segment->end = t;
    segment->ending = QS_ENDS_HALTED;
    expect_end(swept, body);
}

void qs_touch_now(qs_swept *swept, uint32_t pair, double t)
{
    uint32_t a = qs_key_a(qs_key_of(&swept->world->cache, pair));
    uint32_t b = qs_key_b(qs_key_of(&swept->world->cache, pair));
    if (!(swept->world->bodies.flags[a] & swept->world->bodies.flags[b] & QS_IS_ALIVE))
        return;
    place(swept, a, t);
    place(swept, b, t);
    qs_pair_found(swept->world, pair, t);
    notice_stop(swept, a, t);
    notice_stop(swept, b, t);
}

void qs_touch_ahead(qs_swept *swept, uint32_t pair, double t)
{
    qs_vec2 *position = swept->world->bodies.position;
    uint32_t a = qs_key_a(qs_key_of(&swept->world->cache, pair));
    uint32_t b = qs_key_b(qs_key_of(&swept->world->cache, pair));
    qs_vec2 before[] = {position[a], position[b]};
    place(swept, a, t);
    place(swept, b, t);
    qs_pair_found(swept->world, pair, t);
    position[a] = before[0];
    position[b] = before[1];
}

static void end_segment(qs_swept *swept, const qs_timed *entry)
{
    uint32_t body = qs_key_b(entry->key);
    const qs_swept_segment *segment = qs_segment_of(swept, body);
    bool halted = segment->ending == QS_ENDS_HALTED;
    if (entry->item != segment->number ||
        !(halted || (swept->world->bodies.flags[body] & QS_IS_ALIVE)))
        return;
    place(swept, body, segment->end);
    QS_ASSERT(qs_boxes_hold(swept->world, body, segment->to));
    if (segment->ending == QS_ENDS_AT_X || segment->ending == QS_ENDS_AT_Y) {
        qs_axis axis = (qs_axis)segment->ending;
        qs_walls *walls = &swept->movers.items[segment->mover].walls;
        walls->t = segment->end;
        qs_walls_hit(swept->world, walls, segment->to, axis, qs_on(segment->rate, axis) > 0);
        halted = walls->ended;
    }
    start_next_segment(swept, body, halted);
}

static void run_queue(qs_swept *swept)
{
    qs_timed entry;
    while (swept->world->status == QS_OK && qs_queue_pop(&swept->toi_queue, 1, &entry)) {
        uint32_t pair = qs_key_b(entry.item);
        if (entry.key & SEGMENT_END)
            end_segment(swept, &entry);
        else if (entry.item == stamp_of(swept, pair))
            (entry.key & WALL_EVENT ? swept->planner->meet_wall : qs_touch_now)(swept, pair,
                                                                                entry.time);
    }
}

/* ---- The frame ---- */

static void finish_segments(qs_swept *swept)
{
    qs_bodies *bodies = &swept->world->bodies;
    for (size_t word = 0; word < qs_words_for(bodies->count); word++) {
        uint32_t body;
        QS_EACH_BIT (body, swept->has_segment.items[word], word) {
            if (bodies->flags[body] & QS_IS_ALIVE)
                place(swept, body, 1);
            bodies->next[body] = bodies->position[body];
        }
    }
    qs_bodies_arrive(bodies);
}

static bool start_frame(qs_swept *swept)
{
    qs_world *world = swept->world;
    size_t words = qs_words_for(world->bodies.count) + 1;
    swept->movers.count = swept->normals.count = swept->replanned.count = swept->sequence = 0;
    world->stats.substeps = world->bodies.moving_count;
    if (!qs_check_memory(world,
                         QS_RESERVE_IN(world->allocator, &swept->segments, world->bodies.count) &&
                             QS_RESERVE_IN(world->allocator, &swept->has_segment, words)))
        return false;
    memset(swept->has_segment.items, 0, words * sizeof(uint64_t));
    if (world->settings.response == QS_SLIDE)
        qs_list_blockers(world, QS_IS_ALIVE);
    if (world->status == QS_OK)
        start_movers(swept);
    return world->status == QS_OK;
}

static bool list_neighbours(qs_swept *swept)
{
    qs_world *world = swept->world;
    return world->status == QS_OK &&
           qs_check_memory(world, qs_neighbours_build(&swept->neighbours, &world->cache,
                                                      &world->bodies, &swept->replanned));
}

/* Under qs_shortcut_planner, only a hit or a root can cut short a segment that is planned. */
static void drop_finished_movers(qs_swept *swept)
{
    size_t kept = 0;
    for (size_t i = 0; i < swept->replanned.count; i++) {
        uint32_t body = swept->replanned.items[kept] = swept->replanned.items[i];
        kept += swept->segments.items[body].ending != QS_ENDS_WITH_FRAME ||
                (swept->world->bodies.traits[body] & (QS_STOPS | QS_IS_ATTACHED));
    }
    swept->replanned.count = kept;
}

/* `block` plans with the neighbours. The other planner needs them only for second segments. */
static bool plan_first_segments(qs_swept *swept)
{
    if (swept->planner != &qs_shortcut_planner) {
        if (list_neighbours(swept))
            swept->planner->start(swept);
        return swept->world->status == QS_OK;
    }
    swept->planner->start(swept);
    drop_finished_movers(swept);
    return list_neighbours(swept);
}

void qs_sweep_frame(qs_swept *swept)
{
    if (!start_frame(swept) || !plan_first_segments(swept))
        return;
    qs_test_candidates(swept);
    run_queue(swept);
    if (swept->planner->finish && swept->world->status == QS_OK) {
        swept->planner->finish(swept);
        run_queue(swept);
    }
    finish_segments(swept);
}

void qs_swept_free(const qs_allocator *allocator, qs_swept *swept)
{
    qs_neighbours_free(allocator, &swept->neighbours);
    qs_blocker_lists_free(allocator, &swept->static_pairs);
    for (int list = 0; list < QS_LIST_COUNT; list++)
        qs_free(allocator, swept->has_static_blocker[list].items);
    QS_FREE_ALL_IN(allocator, swept->segments.items, swept->has_segment.items, swept->movers.items,
                   swept->normals.items, swept->replanned.items, swept->toi_queue.items,
                   swept->static_blockers.items, swept->sort_scratch.items,
                   swept->near_contacts.items, swept->rays.items);
}

static void advance(qs_world *world, void *state)
{
    qs_swept *swept = state;
    swept->world = world;
    swept->allocator = world->allocator;
    swept->planner = &qs_shortcut_planner;
    qs_sweep_frame(swept);
}

static void release(const qs_allocator *allocator, void *state)
{
    qs_swept_free(allocator, state);
}

const qs_motion_mode qs_swept_mode = {
    .state_size = sizeof(qs_swept), .advance = advance, .release = release};
