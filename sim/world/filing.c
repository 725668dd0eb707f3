/* Files the broadphase's pairs in the cache's lists, with the old pairs that must be carried over.
 * Each thread takes a range of keys. */
#include <string.h>

#include "world/world.h"

typedef struct key_range {
    uint64_t begin, end;
} key_range;

/* A pair's first body is the earlier of two, so early bodies lead more pairs. */
static uint64_t first_key_of(const qs_world *world, uint32_t index, uint32_t count)
{
    return qs_pair_key((uint32_t)(world->bodies.count * (1 - sqrt(1 - (double)index / count))), 0);
}

static qs_slice slice_of(const qs_pairs *pairs, key_range range)
{
    return (qs_slice){qs_pairs_find(pairs, range.begin), qs_pairs_find(pairs, range.end)};
}

/* ---- Fresh pairs ---- */

static bool gather_fresh(const qs_world *world, qs_worker *worker, key_range range)
{
    worker->fresh.count = 0;
    for (uint32_t searcher = 0; searcher < world->cache.searchers; searcher++) {
        qs_keys found = world->workers[searcher].found;
        size_t count = worker->fresh.count;
        if (!QS_RESERVE(&worker->fresh, count + found.count))
            return false;
        for (size_t i = 0; i < found.count; i++) {
            worker->fresh.items[count] = found.items[i];
            count += found.items[i] - range.begin < range.end - range.begin;
        }
        worker->fresh.count = count;
    }
    return true;
}

static void drop_kept(qs_keys *fresh, const qs_pairs *kept, const uint8_t *flags)
{
    size_t count = 0;
    for (size_t i = 0; i < fresh->count; i++) {
        uint64_t key = fresh->items[count] = fresh->items[i];
        count += !(flags[qs_key_a(key)] & flags[qs_key_b(key)] & QS_IS_KEPT) ||
                 !qs_pairs_contain(kept, key);
    }
    fresh->count = count;
}

/* ---- Carried pairs, as tagged keys ---- */

/* Contacts are always carried over, so that their ends are noticed. */
static uint64_t *carry_contacts(uint64_t *carried, const qs_pairs *kept, qs_slice own,
                                const qs_pairs *recent, qs_slice own_recent)
{
    size_t other = qs_pairs_next_contact(recent, own_recent.begin);
    for (size_t word = own.begin / 64; word < qs_words_for(own.end); word++) {
        uint32_t i;
        QS_EACH_BIT (i, kept->bits[word].was, word) {
            if (i < own.begin || i >= own.end)
                continue;
            for (; other < own_recent.end && recent->keys[other] < kept->keys[i];
                 other = qs_pairs_next_contact(recent, other + 1))
                *carried++ = qs_tag(recent->keys[other], true);
            *carried++ = qs_tag(kept->keys[i], true);
        }
    }
    for (; other < own_recent.end; other = qs_pairs_next_contact(recent, other + 1))
        *carried++ = qs_tag(recent->keys[other], true);
    return carried;
}

/* Between rebuilds, so are the recent pairs that the broadphase was not asked about. */
static uint64_t *carry_recent(uint64_t *carried, const qs_pairs *recent, qs_slice own,
                              const uint8_t *flags)
{
    for (size_t i = own.begin; i < own.end; i++) {
        uint64_t key = recent->keys[i];
        unsigned a = flags[qs_key_a(key)];
        unsigned b = flags[qs_key_b(key)];
        bool was = recent->bits[i / 64].was & qs_bit(i);
        bool unasked = (((a | b) & QS_IS_CHANGED) | (a & b & QS_IS_ALIVE)) == QS_IS_ALIVE;
        *carried = qs_tag(key, was);
        carried += was | unasked;
    }
    return carried;
}

/* ---- Merging the two ---- */

/* Each input ends with a key of all ones. Fresh pairs may repeat. Returns how many it wrote. */
static size_t merge(uint64_t *merged, const uint64_t *fresh, const uint64_t *carried)
{
    for (size_t count = 0;; count++) {
        uint64_t carried_key = *carried >> 1;
        uint64_t key = *fresh < carried_key ? *fresh : carried_key;
        if (key == UINT64_MAX >> 1)
            return count;
        uint64_t is_carried = carried_key == key;
        merged[count] = key << 1 | (is_carried & *carried);
        carried += is_carried;
        fresh += *fresh == key;
        while (*fresh == key)
            fresh++;
    }
}

static bool merge_range(const qs_world *world, qs_worker *worker, qs_share share)
{
    const qs_cache *cache = &world->cache;
    const qs_pairs *kept = &cache->lists[QS_KEPT];
    const qs_pairs *recent = &cache->lists[QS_RECENT];
    key_range range = {first_key_of(world, share.index, share.count),
                       first_key_of(world, share.index + 1, share.count)};
    /* A lone worker has no need of a copy. */
    bool alone = share.count == 1 && cache->searchers == 1;
    qs_keys *fresh = alone ? &worker->found : &worker->fresh;
    if (!alone && !gather_fresh(world, worker, range))
        return false;
    if (!cache->rebuilding)
        drop_kept(fresh, kept, world->bodies.flags);
    size_t most_carried = cache->rebuilding ? world->stats.contacts : recent->count;
    if (!qs_sort_keys(fresh, &worker->merged, world->bodies.count) || !QS_PUSH(fresh, UINT64_MAX) ||
        !QS_RESERVE(&worker->carried, most_carried + 1) ||
        !QS_RESERVE(&worker->merged, fresh->count + most_carried))
        return false;
    uint64_t *carried = worker->carried.items;
    uint64_t *end =
        cache->rebuilding
            ? carry_contacts(carried, kept, slice_of(kept, range), recent, slice_of(recent, range))
            : carry_recent(carried, recent, slice_of(recent, range), world->bodies.flags);
    *end = UINT64_MAX;
    worker->merged.count = merge(worker->merged.items, fresh->items, carried);
    return true;
}

static void merge_share(void *context, qs_share share)
{
    qs_world *world = context;
    qs_worker *worker = &world->workers[share.index];
    worker->out_of_memory = !merge_range(world, worker, share);
}

/* ---- Into the lists ---- */

/* A fast body's pairs last for one frame, so a rebuild does not keep them. */
static void deal(qs_pairs *kept, qs_pairs *recent, const qs_keys *merged, const uint8_t *flags)
{
    size_t kept_count = kept->count;
    size_t recent_count = recent->count;
    for (size_t i = 0; i < merged->count; i++) {
        uint64_t tagged = kept->keys[kept_count] = recent->keys[recent_count] = merged->items[i];
        bool fleeting = (flags[qs_key_a(tagged >> 1)] | flags[qs_key_b(tagged >> 1)]) & QS_IS_FAST;
        recent_count += fleeting;
        kept_count += !fleeting;
    }
    kept->count = kept_count;
    recent->count = recent_count;
}

static void describe_share(void *context, qs_share share)
{
    qs_world *world = context;
    for (int list = world->cache.rebuilding ? QS_KEPT : QS_RECENT; list < QS_LIST_COUNT; list++) {
        const qs_pairs *pairs = &world->cache.lists[list];
        qs_pairs_describe(pairs, qs_share_of(share, qs_words_for(pairs->count)), &world->bodies);
    }
}

void qs_file_pairs(qs_world *world)
{
    qs_cache *cache = &world->cache;
    qs_pairs *kept = &cache->lists[QS_KEPT];
    qs_pairs *recent = &cache->lists[QS_RECENT];
    size_t total = recent->count;
    for (uint32_t i = 0; i < cache->searchers; i++)
        total += world->workers[i].found.count;
    uint32_t shares = qs_share_out(world, 10 * total, merge_share);
    total = 0;
    for (uint32_t i = 0; i < shares; i++)
        total += world->workers[i].merged.count;
    if (world->status != QS_OK ||
        !qs_check_memory(world, qs_pairs_restart(recent, total) &&
                                    (!cache->rebuilding || qs_pairs_restart(kept, total))))
        return;

    qs_pairs *whole = cache->rebuilding ? kept : recent;
    for (const qs_worker *worker = world->workers; worker < world->workers + shares; worker++) {
        if (cache->rebuilding && world->fast.count > 0) {
            deal(kept, recent, &worker->merged, world->bodies.flags);
        } else {
            memcpy(whole->keys + whole->count, worker->merged.items,
                   worker->merged.count * sizeof(uint64_t));
            whole->count += worker->merged.count;
        }
    }
    qs_share_out(world, 3 * total, describe_share);
}
