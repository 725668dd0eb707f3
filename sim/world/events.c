#include "base/select.h"
#include "geometry/distance.h"
#include "world/world.h"

enum {
    BATCH = 256
};

bool qs_events_init(const qs_allocator *allocator, qs_events *events, uint32_t threads)
{
    events->workers.items = qs_allocate(allocator, threads, sizeof *events->workers.items);
    events->workers.count = events->workers.items ? threads : 0;
    return events->workers.items;
}

void qs_events_free(const qs_allocator *allocator, qs_events *events)
{
    for (size_t i = 0; i < events->workers.count; i++)
        QS_FREE_ALL_IN(allocator, events->workers.items[i].changes.items,
                       events->workers.items[i].pairs.items);
    QS_FREE_ALL_IN(allocator, events->ordered.items, events->early.items, events->early_times.items,
                   events->order.items, events->sort_scratch.items, events->refused.items,
                   events->workers.items, events->wall_hits.items,
                   events->unordered_wall_hits.items, events->wall_hit_times.items);
}

/* A game may hash or compare whole events. */
QS_INLINE qs_event *clear_padding(qs_event *event)
{
    return memset(event, 0, offsetof(qs_event, a));
}

/* ---- One begin ---- */

QS_INLINE void locate_circles(const qs_bodies *bodies, uint64_t key, qs_event *begin)
{
    uint32_t a = qs_key_a(key);
    uint32_t b = qs_key_b(key);
    qs_separation gap = qs_circle_distance(bodies->position[a], bodies->extent[a],
                                           bodies->position[b], bodies->extent[b]);
    begin->point = gap.point;
    begin->normal = gap.normal;
}

static void locate_shapes(const qs_bodies *bodies, uint64_t key, qs_event *begin)
{
    qs_shape first = qs_shape_at(bodies, qs_key_a(key), bodies->position[qs_key_a(key)]);
    qs_shape second = qs_shape_at(bodies, qs_key_b(key), bodies->position[qs_key_b(key)]);
    qs_separation gap = qs_shape_distance(&first, &second);
    begin->point = gap.point;
    begin->normal = gap.normal;
}

/* Gives a begin its point and normal. */
QS_INLINE void locate(const qs_bodies *bodies, uint64_t key, qs_event *begin)
{
    if ((bodies->any_flags & QS_IS_SHAPED) &&
        ((bodies->flags[qs_key_a(key)] | bodies->flags[qs_key_b(key)]) & QS_IS_SHAPED))
        locate_shapes(bodies, key, begin);
    else
        locate_circles(bodies, key, begin);
}

static qs_hit_rule *rule_for(const qs_bodies *bodies, uint32_t index, uint32_t other)
{
    qs_body_extras *extras = bodies->body[index].extras;
    for (uint32_t i = 0; extras && i < extras->hit_rule_count; i++)
        if (bodies->filter[other].layer & qs_bit(extras->hit_rules[i].layer))
            return &extras->hit_rules[i];
    return NULL;
}

/* A step may carry a shot past the middle of its target before the two are tested. The normal then
 * points back the way that the shot came, and is mirrored to what it was as they met. */
static qs_vec2 way_from_hit(const qs_world *world, uint32_t index, uint32_t other, double t)
{
    const qs_bodies *bodies = &world->bodies;
    qs_event contact;
    locate(bodies, qs_key_for(index, other), &contact);
    qs_vec2 away = index < other ? qs_negate(contact.normal) : contact.normal;
    qs_vec2 velocity = qs_sub(bodies->velocity[other], bodies->velocity[index]);
    qs_vec2 offset_at_start = qs_along(qs_sub(bodies->position[index], bodies->position[other]),
                                       velocity, t / world->tick_rate);
    bool is_first_touch = world->settings.motion == QS_SWEPT && !world->is_external;
    if (is_first_touch || !(qs_dot(offset_at_start, velocity) > 0))
        return away;
    qs_vec2 course = qs_normalise(velocity);
    return qs_along(away, course, -2 * qs_min(qs_dot(away, course), 0));
}

static void apply_knockback(qs_world *world, uint32_t index, uint32_t other, double t)
{
    const qs_hit_rule *rule = rule_for(&world->bodies, index, other);
    if (!rule || !rule->knockback_frames)
        return;
    qs_steering *steering = &world->steering.all.items[world->bodies.body[index].steering];
    steering->knockback = qs_scale(way_from_hit(world, index, other, t), rule->knockback_speed);
    steering->knockback_frames = rule->knockback_frames;
}

static void apply_on_hit(qs_world *world, uint32_t index, uint32_t other, double t)
{
    qs_bodies *bodies = &world->bodies;
    qs_body *body = &bodies->body[index];
    if (!(bodies->flags[index] & QS_IS_REACTIVE))
        return;
    qs_hit_rule *rule = rule_for(bodies, index, other);
    qs_hit_action action = rule ? rule->action : (qs_hit_action)body->on_hit;
    uint32_t *pierce = rule ? &rule->pierce : &body->pierce;
    if (*pierce > 0) {
        --*pierce;
    } else if (action == QS_HIT_STOP && !(bodies->traits[index] & QS_IS_ATTACHED)) {
        bodies->velocity[index] = (qs_vec2){0, 0};
        bodies->traits[index] |= QS_STOP_PENDING;
        if (body->steering != QS_NONE)
            world->steering.all.items[body->steering].resumed = (qs_vec2){0, 0};
    } else if (action == QS_HIT_REMOVE) {
        qs_note_waypoint(world, index, t, bodies->position[index]);
        qs_remove(world, index);
    }
}

/* False if the pair cannot begin, because one has been removed or is one-way and faces away. */
QS_INLINE bool hit_both(qs_world *world, uint64_t key, double t)
{
    const uint8_t *flags = world->bodies.flags;
    if (!(flags[qs_key_a(key)] & flags[qs_key_b(key)] & QS_IS_ALIVE) ||
        (qs_has_one_way(&world->bodies, key) && qs_is_passing(world, key)))
        return false;
    if (!((flags[qs_key_a(key)] | flags[qs_key_b(key)]) & QS_IS_REACTIVE))
        return true;
    /* These come first, since an action may stop or remove the other body. */
    apply_knockback(world, qs_key_a(key), qs_key_b(key), t);
    apply_knockback(world, qs_key_b(key), qs_key_a(key), t);
    apply_on_hit(world, qs_key_a(key), qs_key_b(key), t);
    apply_on_hit(world, qs_key_b(key), qs_key_a(key), t);
    return true;
}

static void note_early_begin(qs_world *world, uint64_t key, double t)
{
    qs_events *events = &world->events;
    size_t place = events->early.count;
    if (!qs_check_memory(
            world, QS_RESERVE_IN(world->allocator, &events->early, place + 1) &&
                       QS_PUSH_IN(world->allocator, &events->early_times, (qs_timed){t, key, 0})))
        return;
    /* In place, since a copy would have to wait for the point and the normal. */
    qs_event *begin = clear_padding(&events->early.items[events->early.count++]);
    begin->type = QS_BEGIN;
    begin->a = qs_id_of(&world->bodies, qs_key_a(key));
    begin->b = qs_id_of(&world->bodies, qs_key_b(key));
    begin->t = t;
    locate(&world->bodies, key, begin);
}

bool qs_pair_found(qs_world *world, uint32_t pair, double t)
{
    qs_pair_bits *bits = qs_bits_of(&world->cache, pair);
    QS_ASSERT(t >= 0 && t <= 1);
    if (!((bits->was | bits->found) & qs_pair_bit(pair))) {
        uint64_t key = qs_key_of(&world->cache, pair);
        if (!hit_both(world, key, t))
            return false;
        note_early_begin(world, key, t);
    }
    bits->found |= qs_pair_bit(pair);
    return true;
}

/* ---- The final test's begins and ends ---- */

/* A change is the key of its pair, with the second index doubled, and one more for an end. */
static inline uint64_t pack_change(uint64_t key, bool is_end)
{
    return key + qs_key_b(key) + is_end;
}

static inline uint64_t key_of_change(uint64_t change)
{
    return qs_pair_key(qs_key_a(change), qs_key_b(change) / 2);
}

/* Lists the pairs that begin at the final test, or end; then this frame's contacts become `was`. */
static bool list_changes(const qs_world *world, int list, qs_share share, qs_event_worker *worker)
{
    qs_pairs pairs = world->cache.lists[list];
    qs_slice words = qs_share_of(share, qs_words_for(pairs.count));
    size_t first = worker->pairs.count;
    size_t count = first;
    for (size_t word = words.begin; word < words.end; word++) {
        qs_pair_bits *bits = &pairs.bits[word];
        uint64_t changed = (bits->was ^ bits->touching) & ~bits->found;
        bits->was = bits->found | bits->touching;
        bits->found = 0;
        if (!QS_RESERVE_IN(world->allocator, &worker->pairs, count + 64))
            return false;
        count += qs_list_bits(worker->pairs.items + count, changed, word);
    }
    if (!QS_RESERVE_IN(world->allocator, &worker->changes, count))
        return false;
    uint64_t *changes = worker->changes.items;
    uint32_t *handles = worker->pairs.items;
    for (size_t i = first; i < count; i++) {
        uint32_t at = handles[i];
        handles[i] = qs_pair_at(list, at);
        changes[i] = pack_change(pairs.keys[at], !(pairs.bits[at / 64].was >> at % 64 & 1));
    }
    worker->changes.count = worker->pairs.count = count;
    return true;
}

static void list_share(void *context, qs_share share)
{
    qs_world *world = context;
    qs_event_worker *worker = &world->events.workers.items[share.index];
    worker->pairs.count = 0;
    worker->out_of_memory = !list_changes(world, QS_BASE_PAIRS, share, worker) ||
                            !list_changes(world, QS_DELTA_PAIRS, share, worker);
}

/* Leaves all the changes, in order, with the first worker. */
static bool gather_changes(qs_world *world)
{
    qs_events *events = &world->events;
    qs_keys *all = &events->workers.items->changes;
    unsigned index_bits = qs_bits_in(world->bodies.count);
    events->lister_count =
        qs_parallel_for(world->threads, (size_t)world->stats.candidates / 4, list_share, world);
    for (uint32_t i = 1; i < events->lister_count; i++) {
        const qs_event_worker *worker = &events->workers.items[i];
        if (worker->out_of_memory || !QS_APPEND_IN(world->allocator, all, &worker->changes))
            return false;
    }
    for (qs_keys *ended = &world->cache.ruled_out; ended->count > 0; ended->count--)
        if (!QS_PUSH_IN(world->allocator, all, pack_change(ended->items[ended->count - 1], true)))
            return false;
    return !events->workers.items->out_of_memory &&
           qs_sort_halves(world->allocator, all, &events->sort_scratch, index_bits, index_bits + 1);
}

static void undo_refused_begins(qs_world *world)
{
    const qs_events *events = &world->events;
    for (uint32_t worker = 0; worker < events->lister_count; worker++) {
        const qs_indices *pairs = &events->workers.items[worker].pairs;
        for (const uint32_t *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
            if (qs_has_key(&events->refused, qs_key_of(&world->cache, *pair))) {
                qs_bits_of(&world->cache, *pair)->was &= ~qs_pair_bit(*pair);
                qs_bits_of(&world->cache, *pair)->touching &= ~qs_pair_bit(*pair);
            }
        }
    }
}

/* A body that one hit removes begins nothing later in the order. */
static void apply_hits(qs_world *world, qs_keys *changes)
{
    const uint8_t *flags = world->bodies.flags;
    size_t count = 0;
    world->events.refused.count = 0;
    for (size_t i = 0; i < changes->count; i++) {
        uint64_t change = changes->items[i];
        uint64_t key = key_of_change(change);
        bool reactive = (flags[qs_key_a(key)] | flags[qs_key_b(key)]) & QS_IS_REACTIVE;
        if ((reactive || qs_has_one_way(&world->bodies, key)) && !(change & 1) &&
            !hit_both(world, key, 1))
            qs_check_memory(world, QS_PUSH_IN(world->allocator, &world->events.refused, key));
        else
            changes->items[count++] = change;
    }
    changes->count = count;
    if (world->events.refused.count > 0)
        undo_refused_begins(world);
}

/* Writes all but the points and normals of begins, and marks which are begins. */
QS_INLINE void write_pairs(const qs_body_id *ids, const uint64_t *changes, size_t count,
                           qs_event *events, uint8_t *is_begin)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t a = qs_key_a(changes[i]);
        uint64_t b = qs_key_b(changes[i]) / 2;
        unsigned is_end = changes[i] & 1;
        qs_event *event = clear_padding(&events[i]);
        event->type = is_end ? QS_END : QS_BEGIN;
        event->a = ids ? ids[a] : a + 1;
        event->b = ids ? ids[b] : b + 1;
        event->t = 1;
        memset(&event->point, 0, sizeof event->point);
        memset(&event->normal, 0, sizeof event->normal);
        is_begin[i] = (uint8_t)(is_end - 1);
    }
}

/* A branch on the type of each change would be mispredicted half the time. So this lists the
 * begins of a batch first, and then locates them. */
static size_t write_batch(const qs_bodies *restrict bodies, const uint64_t *restrict changes,
                          size_t count, qs_event *restrict events)
{
    uint8_t is_begin[BATCH + QS_SELECT_SLACK];
    uint16_t begins[BATCH + QS_SELECT_SLACK];
    if (qs_ids_follow_indices(bodies))
        write_pairs(NULL, changes, count, events, is_begin);
    else
        write_pairs(bodies->id, changes, count, events, is_begin);
    size_t begun = qs_select(begins, is_begin, count);
    if (!(bodies->any_flags & QS_IS_SHAPED)) {
        for (size_t i = 0; i < begun; i++)
            locate_circles(bodies, key_of_change(changes[begins[i]]), &events[begins[i]]);
        return begun;
    }
    for (size_t i = 0; i < begun; i++)
        qs_prefetch_shapes(bodies, key_of_change(changes[begins[i]]));
    for (size_t i = 0; i < begun; i++)
        locate(bodies, key_of_change(changes[begins[i]]), &events[begins[i]]);
    return begun;
}

/* The final events are written after room for the early ones. */
static void write_share(void *context, qs_share share)
{
    qs_world *world = context;
    const qs_keys *changes = &world->events.workers.items->changes;
    qs_slice own = qs_share_of(share, changes->count);
    size_t begins = 0;
    for (size_t i = own.begin; i < own.end; i += BATCH)
        begins += write_batch(&world->bodies, changes->items + i,
                              own.end - i < BATCH ? own.end - i : BATCH,
                              world->events.ordered.items + world->events.early.count + i);
    world->events.workers.items[share.index].begins = begins;
}

/* Early begins go first, but for those at t = 1, which take their place among the final events. */
static void merge_early(qs_events *events, const qs_keys *changes)
{
    qs_event *ordered = events->ordered.items;
    size_t written = 0;
    size_t final = 0;
    for (size_t i = 0; i < events->early.count; i++) {
        uint32_t place = (uint32_t)events->order.items[i];
        qs_timed entry = events->early_times.items[place];
        for (; entry.time == 1 && final < changes->count &&
               key_of_change(changes->items[final]) < entry.key;
             final++)
            ordered[written++] = ordered[events->early.count + final];
        ordered[written++] = events->early.items[place];
    }
}

/* ---- Hits on tiles and bounds ---- */

void qs_wall_hit_found(qs_world *world, uint32_t body, qs_wall_hit hit)
{
    qs_events *events = &world->events;
    qs_timed entry = {hit.t, qs_pair_key(body, (uint32_t)events->wall_hit_times.count), 0};
    hit.body = qs_id_of(&world->bodies, body);
    world->stats.wall_hits++;
    qs_check_memory(world, QS_PUSH_IN(world->allocator, &events->unordered_wall_hits, hit) &&
                               QS_PUSH_IN(world->allocator, &events->wall_hit_times, entry));
}

static bool order_wall_hits(const qs_allocator *allocator, qs_events *events, uint32_t body_count)
{
    size_t count = events->wall_hit_times.count;
    if (!QS_RESERVE_IN(allocator, &events->wall_hits, count) ||
        !qs_sort_timed(allocator, &events->wall_hit_times, body_count + (uint32_t)count,
                       &events->order, &events->sort_scratch))
        return false;
    for (size_t i = 0; i < count; i++)
        events->wall_hits.items[i] =
            events->unordered_wall_hits.items[(uint32_t)events->order.items[i]];
    events->wall_hits.count = count;
    events->wall_hit_times.count = events->unordered_wall_hits.count = 0;
    return true;
}

const qs_wall_hit *qs_world_wall_hits(const qs_world *world, size_t *count)
{
    *count = world->events.wall_hits.count;
    return world->events.wall_hits.items;
}

/* ---- The stage ---- */

void qs_report_events(qs_world *world)
{
    qs_events *events = &world->events;
    qs_keys *changes = &world->events.workers.items->changes;
    qs_frame_stats *stats = &world->stats;
    events->ordered.count = 0;
    if (!qs_check_memory(world, order_wall_hits(world->allocator, events, world->bodies.count) &&
                                    gather_changes(world) &&
                                    qs_sort_timed(world->allocator, &events->early_times,
                                                  world->bodies.count, &events->order,
                                                  &events->sort_scratch) &&
                                    QS_RESERVE_IN(world->allocator, &events->ordered,
                                                  changes->count + events->early.count)))
        return;
    if ((world->bodies.any_flags & QS_IS_REACTIVE) || (world->bodies.any_traits & QS_IS_ONE_WAY))
        apply_hits(world, changes);
    stats->begins = events->early.count;
    for (uint32_t share = qs_parallel_for(world->threads, 15 * changes->count, write_share, world);
         share-- > 0;)
        stats->begins += world->events.workers.items[share].begins;
    merge_early(events, changes);

    events->ordered.count = changes->count + events->early.count;
    events->early.count = events->early_times.count = 0;
    stats->ends = events->ordered.count - stats->begins;
    stats->contacts += stats->begins - stats->ends;
}

const qs_event *qs_world_events(const qs_world *world, size_t *count)
{
    *count = world->events.ordered.count;
    return world->events.ordered.items;
}
