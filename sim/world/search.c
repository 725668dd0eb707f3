/* Asks the broadphase about the boxes that changed, and gathers the pairs that are wanted. */
#include "world/world.h"

enum {
    MOST_PAIRS = 1 << 26
};

static bool share_a_group(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    return bodies->body[a].group != 0 && bodies->body[a].group == bodies->body[b].group;
}

/* Appends the pairs of living bodies, not both static, of which one changed. */
static size_t append_changed(uint64_t *keys, const uint8_t *flags, const uint32_t *a,
                             const uint32_t *b, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t low = a[i] < b[i] ? a[i] : b[i];
        uint32_t high = a[i] ^ b[i] ^ low;
        unsigned both = flags[low] & flags[high] & (QS_IS_ALIVE | QS_IS_STATIC);
        unsigned either = (flags[low] | flags[high]) & QS_IS_CHANGED;
        keys[kept] = qs_pair_key(low, high);
        kept += ((both | either) == (QS_IS_ALIVE | QS_IS_CHANGED)) & (low != high);
    }
    return kept;
}

static size_t keep_admitted(uint64_t *keys, size_t count, const qs_world *world)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        keys[kept] = key;
        kept += (unsigned)qs_filters_admit(world->bodies.filter[qs_key_a(key)],
                                           world->bodies.filter[qs_key_b(key)]) &
                !(world->any_groups && share_a_group(&world->bodies, qs_key_a(key), qs_key_b(key)));
    }
    return kept;
}

static void collect(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    qs_worker *worker = (qs_worker *)sink;
    const qs_world *world = worker->world;
    qs_keys *found = &worker->found;
    worker->out_of_memory |= !sink->full && !QS_RESERVE(found, found->count + count + 1);
    sink->full = worker->out_of_memory || found->count > MOST_PAIRS;
    if (sink->full)
        return;
    uint64_t *keys = found->items + found->count;
    count = append_changed(keys, world->bodies.flags, a, b, count);
    found->count += world->any_filters ? keep_admitted(keys, count, world) : count;
}

/* A plugin's pairs are taken on no trust. */
static void collect_from_plugin(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b,
                                size_t count)
{
    qs_worker *worker = (qs_worker *)sink;
    const qs_bodies *bodies = &worker->world->bodies;
    for (size_t i = 0; i < count; i++) {
        if (!a || !b || a[i] >= bodies->count || b[i] >= bodies->count) {
            qs_world_fail(worker->world, QS_INVALID, QS_NONE,
                          "the broadphase reported a slot that does not exist");
            return;
        }
    }
    size_t kept = worker->found.count;
    collect(sink, a, b, count);
    for (size_t i = kept; i < worker->found.count; i++) {
        uint64_t key = worker->found.items[kept] = worker->found.items[i];
        kept += qs_boxes_meet(&bodies->box[qs_key_a(key)], &bodies->box[qs_key_b(key)]);
    }
    worker->found.count = kept;
}

static qs_slots slots_of(const qs_world *world)
{
    const qs_cache *cache = &world->cache;
    const qs_bodies *bodies = &world->bodies;
    return (qs_slots){.size = sizeof(qs_slots),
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
}

static void search_share(void *context, qs_share share)
{
    qs_world *world = context;
    qs_worker *worker = &world->workers[share.index];
    qs_slots slots = slots_of(world);
    worker->sink = (qs_pair_sink){sizeof worker->sink,
                                  world->cache.tiers ? collect : collect_from_plugin, 0, false};
    worker->found.count = 0;
    if (world->cache.tiers)
        qs_tiers_pairs(world->cache.tiers, &slots, share, &worker->sink);
    else if (!world->cache.plugin->pairs(world->cache.plugin_state, &slots, &worker->sink))
        worker->out_of_memory = true;
}

static void search(qs_world *world)
{
    qs_cache *cache = &world->cache;
    qs_slots slots = slots_of(world);
    if (!qs_check_memory(world, cache->tiers ? qs_tiers_update(cache->tiers, &slots,
                                                               &cache->streaks, world->any_filters)
                                             : cache->plugin->update(cache->plugin_state, &slots)))
        return;
    size_t ns = cache->tiers ? (cache->rebuilding ? 20 : 100) * cache->changed.count : 0;
    cache->searchers = qs_share_out(world, ns, search_share);
    size_t pairs =
        cache->rebuilding ? 0 : cache->lists[QS_KEPT].count + cache->lists[QS_RECENT].count;
    for (uint32_t i = 0; i < cache->searchers; i++) {
        world->stats.box_tests += world->workers[i].sink.box_tests;
        pairs += world->workers[i].found.count;
    }
    if (pairs > MOST_PAIRS)
        qs_world_fail(world, QS_LIMIT, QS_NONE,
                      "more than 67108864 pairs of bodies are near each other; spread them out, "
                      "or keep them apart with layers");
}

static void forget_changes(qs_world *world)
{
    qs_cache *cache = &world->cache;
    uint8_t *flags = world->bodies.flags;
    const uint32_t *changed = cache->changed.items;
    unsigned kept = cache->rebuilding ? QS_IS_KEPT : 0;
    for (size_t i = 0, count = cache->changed.count; i < count; i++) {
        unsigned others = flags[changed[i]] & ~(kept | QS_IS_CHANGED);
        flags[changed[i]] = (uint8_t)(others & QS_IS_FAST ? others : others | kept);
    }
    cache->changed.count = cache->removed.count = 0;
    cache->renumbered = false;
}

void qs_find_candidates(qs_world *world)
{
    qs_cache *cache = &world->cache;
    if (cache->changed.count > 0 || cache->rebuilding) {
        search(world);
        if (world->status == QS_OK)
            qs_file_pairs(world);
        forget_changes(world);
    }
    world->stats.candidates = cache->lists[QS_KEPT].count + cache->lists[QS_RECENT].count;
}
