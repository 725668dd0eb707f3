/* Turns the difference between two frames' contacts into ordered events. */
#include "world/world.h"

/* Lists the pairs that begin at the final test, or end; then this frame's contacts become `was`. */
static bool list_changes(qs_pairs *pairs, int list, qs_changes *changes)
{
    changes->count = 0;
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        qs_pair_bits *bits = &pairs->bits[word];
        uint64_t was = bits->was;
        uint64_t changed = (was ^ bits->touching) & ~bits->found;
        bits->was = bits->found | bits->touching;
        bits->found = 0;
        if (!QS_RESERVE(changes, changes->count + 64))
            return false;
        qs_change *change = changes->items + changes->count;
        uint32_t i;
        QS_EACH_BIT (i, changed, word)
            *change++ = (qs_change){pairs->keys[i], qs_pair_at(list, i),
                                    was >> i % 64 & 1 ? QS_END : QS_BEGIN};
        changes->count = (size_t)(change - changes->items);
    }
    return true;
}

/* Merges from the back, so that it works in place. */
static bool merge_changes(qs_changes *into, const qs_changes *from)
{
    if (!QS_RESERVE(into, into->count + from->count))
        return false;
    size_t left = into->count;
    into->count += from->count;
    for (size_t right = from->count; right > 0; right--) {
        for (; left > 0 && into->items[left - 1].key > from->items[right - 1].key; left--)
            into->items[left + right - 1] = into->items[left - 1];
        into->items[left + right - 1] = from->items[right - 1];
    }
    return true;
}

/* A body that one hit removes begins nothing later in the order. */
static void apply_hits(qs_world *world, qs_changes *changes)
{
    const uint8_t *flags = world->bodies.flags;
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++) {
        qs_change change = changes->items[i];
        bool reactive =
            (flags[qs_key_a(change.key)] | flags[qs_key_b(change.key)]) & QS_IS_REACTIVE;
        if (reactive && change.type == QS_BEGIN && !qs_pair_hits(world, change.key, 1)) {
            qs_bits_of(world, change.pair)->was &= ~qs_pair_bit(change.pair);
            qs_bits_of(world, change.pair)->touching &= ~qs_pair_bit(change.pair);
        } else {
            changes->items[count++] = change;
        }
    }
    changes->count = count;
}

/* Writes the early begins that come before the final event of the pair `key`. */
static void write_early(qs_events *events, uint64_t key)
{
    qs_queue *order = &events->early_order;
    qs_timed entry;
    while (order->count > 0 && (order->items[0].time < 1 || order->items[0].key < key) &&
           qs_queue_pop(order, 1, &entry))
        events->ordered.items[events->ordered.count++] = events->early.items[entry.item];
}

/* Begins and ends alternate at random, so the begins are only listed here, without a branch. */
static void write_events(qs_events *events, const qs_body_id *ids)
{
    size_t begun = 0;
    for (size_t i = 0; i < events->changes.count; i++) {
        qs_change change = events->changes.items[i];
        write_early(events, change.key);
        events->begun.items[begun] = (uint64_t)events->ordered.count << 32 | i;
        begun += change.type == QS_BEGIN;
        events->ordered.items[events->ordered.count++] =
            (qs_event){.type = (qs_event_type)change.type,
                       .a = ids[qs_key_a(change.key)],
                       .b = ids[qs_key_b(change.key)],
                       .t = 1};
    }
    write_early(events, UINT64_MAX);
    events->begun.count = begun;
}

static void locate_begins(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    qs_events *events = &world->events;
    for (size_t i = 0; i < events->begun.count; i++) {
        qs_event *event = &events->ordered.items[events->begun.items[i] >> 32];
        uint64_t key = events->changes.items[(uint32_t)events->begun.items[i]].key;
        uint32_t a = qs_key_a(key);
        uint32_t b = qs_key_b(key);
        qs_gap gap = (bodies->flags[a] | bodies->flags[b]) & QS_IS_SHAPED
                         ? qs_pair_gap(world, a, b)
                         : qs_circle_gap(bodies->position[a], bodies->extent[a],
                                         bodies->position[b], bodies->extent[b]);
        event->point = gap.point;
        event->normal = gap.normal;
    }
}

void qs_report_events(qs_world *world)
{
    qs_events *events = &world->events;
    qs_pairs *lists = world->cache.lists;
    events->ordered.count = 0;
    if (!qs_check_memory(
            world, list_changes(&lists[QS_KEPT], QS_KEPT, &events->changes) &&
                       list_changes(&lists[QS_RECENT], QS_RECENT, &events->recent_changes) &&
                       merge_changes(&events->changes, &events->recent_changes) &&
                       QS_RESERVE(&events->begun, events->changes.count) &&
                       QS_RESERVE(&events->ordered, events->changes.count + events->early.count)))
        return;
    if (world->any_flags & QS_IS_REACTIVE)
        apply_hits(world, &events->changes);
    write_events(events, world->bodies.id);
    locate_begins(world);

    qs_frame_stats *stats = &world->stats;
    stats->begins = events->early.count + events->begun.count;
    stats->ends = events->ordered.count - stats->begins;
    stats->contacts += stats->begins - stats->ends;
    events->early.count = 0;
}

const qs_event *qs_world_events(const qs_world *world, size_t *count)
{
    *count = world->events.ordered.count;
    return world->events.ordered.items;
}
