/* Asks the broadphase about the boxes that changed, and files its pairs in the cache's lists. */
#include "broadphase/scan.h"
#include "world/world.h"

enum {
    MOST_PAIRS = 1 << 27
};

/* ---- Taking pairs from the broadphase ---- */

typedef struct collector {
    qs_pair_sink sink;
    qs_world *world;
} collector;

static bool admit_each_other(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    uint32_t group = bodies->body[a].group;
    return (bodies->filter[a].layer & bodies->filter[b].collides_with) &&
           (bodies->filter[b].layer & bodies->filter[a].collides_with) &&
           (group == 0 || group != bodies->body[b].group);
}

static bool is_wanted(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    unsigned both = bodies->flags[a] & bodies->flags[b];
    unsigned either = bodies->flags[a] | bodies->flags[b];
    return (a != b) & ((both & (QS_IS_ALIVE | QS_IS_STATIC)) == QS_IS_ALIVE) &
           ((either & QS_IS_CHANGED) != 0) & qs_boxes_meet(&bodies->box[a], &bodies->box[b]);
}

static void collect(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    qs_world *world = ((collector *)sink)->world;
    const qs_bodies *bodies = &world->bodies;
    qs_keys *fresh = &world->cache.fresh;
    if (fresh->count + world->cache.lists[QS_KEPT].count * !world->cache.rebuilding > MOST_PAIRS)
        qs_world_fail(world, QS_LIMIT, QS_NONE,
                      "more than 134217728 pairs of bodies are near each other; spread them out, "
                      "or keep them apart with layers");
    if (world->status != QS_OK || !qs_check_memory(world, QS_RESERVE(fresh, fresh->count + count)))
        return;
    size_t kept = fresh->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t low = a[i] < b[i] ? a[i] : b[i];
        uint32_t high = a[i] ^ b[i] ^ low;
        if (high >= bodies->count) {
            qs_world_fail(world, QS_INVALID, QS_NONE,
                          "the broadphase reported a slot that does not exist");
            return;
        }
        fresh->items[kept] = qs_pair_key(low, high);
        kept += (!world->any_filters || admit_each_other(bodies, low, high)) &&
                is_wanted(bodies, low, high);
    }
    fresh->count = kept;
}

static void ask_broadphase(qs_world *world)
{
    qs_cache *cache = &world->cache;
    const qs_bodies *bodies = &world->bodies;
    qs_slots slots = {.size = sizeof slots,
                      .count = bodies->count,
                      .boxes = bodies->box,
                      .flags = bodies->flags,
                      .filters = bodies->filter,
                      .ids = bodies->id,
                      .changed = cache->changed.items,
                      .changed_count = cache->changed.count,
                      .removed = cache->removed.items,
                      .removed_count = cache->removed.count,
                      .reset = cache->renumbered};
    collector pairs = {{sizeof pairs.sink, collect, 0}, world};
    cache->fresh.count = 0;
    qs_check_memory(world,
                    cache->broadphase->update(cache->broadphase_state, &slots) &&
                        cache->broadphase->pairs(cache->broadphase_state, &slots, &pairs.sink) &&
                        qs_sort_keys(&cache->fresh, &cache->scratch, bodies->count));
    world->stats.box_tests = pairs.sink.box_tests;
    cache->removed.count = 0;
    cache->renumbered = false;
}

/* ---- Filing them. A tagged key is a key shifted left, over a bit that says it was a contact. ----
 */

/* Contacts are always carried over, so that their ends are noticed. */
static void carry_contacts(qs_keys *carried, const qs_pairs *kept, const qs_pairs *recent)
{
    size_t other = qs_pairs_next_contact(recent, 0);
    for (size_t word = 0; word < qs_words_for(kept->count); word++) {
        uint32_t i;
        QS_EACH_BIT (i, kept->bits[word].was, word) {
            for (; other < recent->count && recent->keys[other] < kept->keys[i];
                 other = qs_pairs_next_contact(recent, other + 1))
                carried->items[carried->count++] = recent->keys[other] << 1 | 1;
            carried->items[carried->count++] = kept->keys[i] << 1 | 1;
        }
    }
    for (; other < recent->count; other = qs_pairs_next_contact(recent, other + 1))
        carried->items[carried->count++] = recent->keys[other] << 1 | 1;
}

/* Between rebuilds, so are the recent pairs that the broadphase was not asked about. */
static void carry_recent(qs_keys *carried, const qs_pairs *recent, const uint8_t *flags)
{
    for (size_t i = 0; i < recent->count; i++) {
        uint64_t key = recent->keys[i];
        unsigned a = flags[qs_key_a(key)];
        unsigned b = flags[qs_key_b(key)];
        uint64_t was = recent->bits[i / 64].was >> i % 64 & 1;
        carried->items[carried->count] = key << 1 | was;
        bool unasked = !((a | b) & QS_IS_CHANGED) & ((a & b & QS_IS_ALIVE) != 0);
        carried->count += was | unasked;
    }
}

/* Leaves each fresh pair once, and only if the kept list lacks it. */
static void drop_known(qs_cache *cache, const uint8_t *flags)
{
    qs_keys *fresh = &cache->fresh;
    size_t count = 0;
    uint64_t previous = 0;
    for (size_t i = 0; i < fresh->count; i++) {
        uint64_t key = fresh->items[i];
        bool known =
            key == previous ||
            (!cache->rebuilding && (flags[qs_key_a(key)] & flags[qs_key_b(key)] & QS_IS_KEPT) &&
             qs_pairs_contain(&cache->lists[QS_KEPT], key));
        fresh->items[count] = previous = key;
        count += !known;
    }
    fresh->count = count;
}

/* A fast body's pairs last one frame, so they are never kept. */
static void mark_kept(qs_world *world)
{
    uint8_t *flags = world->bodies.flags;
    for (size_t i = 0; i < world->cache.changed.count; i++) {
        uint32_t body = world->cache.changed.items[i];
        flags[body] = (uint8_t)(flags[body] & QS_IS_FAST ? flags[body] & ~QS_IS_KEPT
                                                         : flags[body] | QS_IS_KEPT);
    }
}

/* Merges the fresh and carried pairs, each of which ends with a key larger than any other. */
static void file_pairs(qs_cache *cache, const uint8_t *flags)
{
    const uint64_t *fresh = cache->fresh.items;
    const uint64_t *carried = cache->carried.items;
    unsigned keeps = cache->rebuilding ? QS_IS_KEPT : 0;
    for (;;) {
        uint64_t carried_key = *carried >> 1;
        uint64_t key = *fresh < carried_key ? *fresh : carried_key;
        if (key == UINT64_MAX >> 1)
            return;
        bool is_carried = carried_key == key;
        bool keep = flags[qs_key_a(key)] & flags[qs_key_b(key)] & keeps;
        qs_pairs_append(&cache->lists[keep ? QS_KEPT : QS_RECENT], key, is_carried & *carried);
        fresh += *fresh == key;
        carried += is_carried;
    }
}

static bool refill_lists(qs_world *world)
{
    qs_cache *cache = &world->cache;
    qs_pairs *kept = &cache->lists[QS_KEPT];
    qs_pairs *recent = &cache->lists[QS_RECENT];
    const uint8_t *flags = world->bodies.flags;
    cache->carried.count = 0;
    if (!QS_RESERVE(&cache->carried,
                    1 + (cache->rebuilding ? world->stats.contacts : recent->count)))
        return false;
    drop_known(cache, flags);
    if (cache->rebuilding) {
        carry_contacts(&cache->carried, kept, recent);
        mark_kept(world);
    } else {
        carry_recent(&cache->carried, recent, flags);
    }
    size_t most = cache->fresh.count + cache->carried.count;
    if (!QS_PUSH(&cache->fresh, UINT64_MAX) || !QS_PUSH(&cache->carried, UINT64_MAX) ||
        !qs_pairs_restart(recent, most) || (cache->rebuilding && !qs_pairs_restart(kept, most)))
        return false;
    file_pairs(cache, flags);
    qs_pairs_describe(recent, &world->bodies);
    if (cache->rebuilding)
        qs_pairs_describe(kept, &world->bodies);
    return true;
}

void qs_find_candidates(qs_world *world)
{
    qs_cache *cache = &world->cache;
    if (cache->changed.count > 0 || cache->rebuilding) {
        ask_broadphase(world);
        if (world->status == QS_OK)
            qs_check_memory(world, refill_lists(world));
        for (size_t i = 0; i < cache->changed.count; i++)
            qs_clear_flags(&world->bodies, cache->changed.items[i], QS_IS_CHANGED);
        cache->changed.count = 0;
    }
    world->stats.candidates = cache->lists[QS_KEPT].count + cache->lists[QS_RECENT].count;
}

void qs_link_neighbours(qs_world *world, unsigned flag, bool any_kept)
{
    qs_links *links = &world->neighbours;
    const uint8_t *flags = world->bodies.flags;
    if (!qs_check_memory(world, qs_links_restart(links, world->bodies.count)))
        return;
    for (int list = any_kept ? QS_KEPT : QS_RECENT; list < QS_LIST_COUNT; list++) {
        const qs_pairs *pairs = &world->cache.lists[list];
        for (size_t i = 0; i < pairs->count; i++) {
            uint32_t a = qs_key_a(pairs->keys[i]);
            uint32_t b = qs_key_b(pairs->keys[i]);
            if (!((flags[a] | flags[b]) & flag))
                continue;
            if (!qs_check_memory(world, QS_RESERVE(&links->pool, links->pool.count + 2)))
                return;
            if (flags[a] & flag)
                qs_links_add(links, a, b, qs_pair_at(list, i));
            if (flags[b] & flag)
                qs_links_add(links, b, a, qs_pair_at(list, i));
        }
    }
}
