#include "world/pair_cache.h"

#include "base/select.h"

enum {
    PREFETCH_AHEAD = 16, /* in pairs */
    CHUNK_WORDS = 32,
    CHUNK_ROOM = 64 * CHUNK_WORDS + QS_SELECT_SLACK
};

/* In place of a delta key whose pair has gone to the base list. No body has such an index. */
static const uint64_t MOVED_TO_BASE = (uint64_t)1 << 63;

qs_status qs_pair_cache_init(qs_pair_cache *cache, const qs_world_def *def,
                             const qs_settings *settings, qs_vector_path path, qs_error *error)
{
    cache->parted.items = qs_allocate(cache->allocator, def->threads, sizeof *cache->parted.items);
    if (!cache->parted.items)
        return QS_OUT_OF_MEMORY(error);
    cache->parted.count = def->threads;
    return qs_pair_finder_init(&cache->finder, def, settings, path, error);
}

void qs_pair_cache_free(qs_pair_cache *cache)
{
    qs_pair_finder_free(&cache->finder);
    for (int list = 0; list < QS_LIST_COUNT; list++)
        qs_pairs_free(cache->allocator, &cache->lists[list]);
    for (size_t i = 0; i < cache->parted.count; i++)
        qs_free(cache->allocator, cache->parted.items[i].places.items);
    QS_FREE_ALL_IN(cache->allocator, cache->parted.items, cache->delta_keys.items,
                   cache->delta_table.items, cache->ruled_out.items, cache->places.items);
}

bool qs_pair_cache_renumber(qs_pair_cache *cache, const qs_bodies *bodies,
                            const uint32_t *new_index)
{
    for (int list = 0; list < QS_LIST_COUNT; list++)
        qs_pairs_renumber(&cache->lists[list], new_index);
    return qs_pair_finder_renumber(&cache->finder, bodies, new_index);
}

static bool drop_pair(qs_pair_cache *cache, qs_pairs *pairs, uint32_t at, const qs_bodies *bodies)
{
    uint64_t key = pairs->keys[at];
    bool is_kept =
        !(pairs->bits[at / 64].was & qs_bit(at)) ||
        (qs_may_collide(bodies, qs_key_a(key), qs_key_b(key))
             ? QS_PUSH_IN(bodies->allocator, &cache->delta_keys, qs_contact_at(pairs, at))
             : QS_PUSH_IN(bodies->allocator, &cache->ruled_out, key));
    qs_pairs_remove(pairs, &at, 1);
    return is_kept;
}

bool qs_pair_cache_drop_altered(qs_pair_cache *cache, const qs_bodies *bodies)
{
    for (qs_pairs *pairs = cache->lists; pairs < cache->lists + QS_LIST_COUNT; pairs++) {
        for (uint32_t at = (uint32_t)pairs->count; at-- > 0;) {
            uint64_t key = pairs->keys[at];
            if (((bodies->traits[qs_key_a(key)] | bodies->traits[qs_key_b(key)]) &
                 QS_WAS_ALTERED) &&
                !drop_pair(cache, pairs, at, bodies))
                return false;
        }
    }
    bool has_room =
        qs_pairs_append_contacts(&cache->lists[QS_DELTA_PAIRS], &cache->delta_keys, bodies);
    cache->delta_keys.count = 0;
    return has_room;
}

/* What the steps of one update share. */
typedef struct cache_update {
    qs_pair_cache *cache;
    qs_bodies *bodies;
    qs_thread_pool *threads;
    uint8_t frame; /* its lowest byte */
} cache_update;

/* ---- Base pairs whose boxes have parted ---- */

/* A static body's `due` means nothing, and at worst has a pair tested early. */
static inline uint8_t first_due(const uint8_t *due, uint64_t key, uint8_t frame)
{
    uint8_t next = (uint8_t)(frame + 1);
    uint8_t a_wait = (uint8_t)(due[qs_key_a(key)] - next);
    uint8_t b_wait = (uint8_t)(due[qs_key_b(key)] - next);
    return (uint8_t)(next + (a_wait < b_wait ? a_wait : b_wait));
}

static void set_dues(const cache_update *update, const uint32_t *places, size_t count)
{
    qs_pairs base = update->cache->lists[QS_BASE_PAIRS];
    const uint8_t *due = update->bodies->due;
    uint8_t frame = update->frame;
    for (size_t i = 0; i < count; i++)
        base.due[places[i]] = first_due(due, base.keys[places[i]], frame);
}

/* Boxes only grow between their turns, so as a rule only the pairs that are due can have parted.
 * Boxes that last for one frame are always due, but hold where two circles have just touched. The
 * suspects are counted from the first word. */
static size_t list_suspects(const cache_update *update, qs_slice words, uint16_t *suspects)
{
    const qs_pairs base = update->cache->lists[QS_BASE_PAIRS];
    bool all = update->cache->finder.any_shrank_early;
    bool boxes_last = update->cache->finder.boxes_last;
    uint8_t frame = update->frame;
    qs_bit_lister lister = {0};
    for (size_t word = words.begin; word < words.end; word++) {
        uint64_t bits = all          ? UINT64_MAX
                        : boxes_last ? qs_bytes_equal(base.due + 64 * word, frame)
                                     : ~base.bits[word].touching | base.bits[word].shaped;
        qs_list_next_word(&lister, suspects,
                          word == base.count / 64 ? bits & (qs_bit(base.count) - 1) : bits);
    }
    return lister.count;
}

QS_INLINE void test_suspects(const cache_update *update, size_t first, const uint16_t *suspects,
                             size_t count, uint8_t *gaps, bool renews_due)
{
    const qs_pairs *base = &update->cache->lists[QS_BASE_PAIRS];
    const qs_sides *listed = update->cache->finder.listed.items;
    const uint64_t *keys = base->keys + first;
    const uint8_t *body_due = update->bodies->due;
    uint8_t *pair_due = base->due + first;
    uint8_t frame = update->frame;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        size_t at = suspects[i];
        uint64_t key = keys[at];
        gaps[i] = qs_gaps_between(listed[qs_key_a(key)], listed[qs_key_b(key)]);
        if (renews_due)
            pair_due[at] = first_due(body_due, key, frame);
    }
}

static size_t list_parted(const cache_update *update, qs_slice words, uint32_t *places)
{
    uint16_t suspects[CHUNK_ROOM];
    uint16_t parted[CHUNK_ROOM];
    uint8_t gaps[CHUNK_ROOM];
    size_t count = list_suspects(update, words, suspects);
    if (update->cache->finder.boxes_last)
        test_suspects(update, 64 * words.begin, suspects, count, gaps, true);
    else
        test_suspects(update, 64 * words.begin, suspects, count, gaps, false);
    count = qs_select(parted, gaps, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint32_t)(64 * words.begin) + suspects[parted[i]];
    return count;
}

static void find_parted_share(void *context, qs_share share)
{
    const cache_update *update = context;
    qs_parted_pairs *parted = &update->cache->parted.items[share.index];
    qs_indices *places = &parted->places;
    qs_slice own = qs_share_of(share, qs_words_for(update->cache->lists[QS_BASE_PAIRS].count));
    places->count = 0;
    for (; own.begin < own.end && !parted->out_of_memory; own.begin += CHUNK_WORDS) {
        qs_slice words = {own.begin,
                          own.end - own.begin < CHUNK_WORDS ? own.end : own.begin + CHUNK_WORDS};
        parted->out_of_memory =
            !QS_RESERVE_IN(update->cache->allocator, places, places->count + CHUNK_ROOM);
        if (!parted->out_of_memory)
            places->count += list_parted(update, words, places->items + places->count);
    }
}

/* Leaves all their places, in order, with the first thread. */
static bool find_parted(cache_update *update)
{
    qs_pair_cache *cache = update->cache;
    uint32_t shares = qs_parallel_for(update->threads, cache->lists[QS_BASE_PAIRS].count / 3,
                                      find_parted_share, update);
    qs_indices *all = &cache->parted.items->places;
    for (uint32_t i = 1; i < shares; i++) {
        const qs_parted_pairs *own = &cache->parted.items[i];
        if (own->out_of_memory || !QS_APPEND_IN(cache->allocator, all, &own->places))
            return false;
    }
    return !cache->parted.items->out_of_memory;
}

/* ---- The delta list ---- */

/* Empties a list, and carries its contacts over. */
static bool carry_all(qs_pair_cache *cache, qs_pairs *pairs)
{
    qs_keys *carried = &cache->delta_keys;
    if (pairs->count == 0)
        return true;
    if (!QS_RESERVE_IN(cache->allocator, carried, carried->count + pairs->count))
        return false;
    carried->count =
        (size_t)(qs_pairs_list_contacts(pairs, carried->items + carried->count) - carried->items);
    qs_pairs_resize(pairs, 0);
    return true;
}

static bool carry_parted(qs_pair_cache *cache)
{
    const qs_pairs *base = &cache->lists[QS_BASE_PAIRS];
    qs_indices parted = cache->parted.items->places;
    for (size_t i = 0; i < parted.count; i++) {
        uint32_t place = parted.items[i];
        if (base->bits[place / 64].was & qs_bit(place)) {
            base->bits[place / 64].was &= ~qs_bit(place);
            if (!QS_PUSH_IN(cache->allocator, &cache->delta_keys, base->keys[place]))
                return false;
        }
    }
    return true;
}

static inline size_t home_of(const qs_pair_cache *cache, uint64_t key)
{
    return (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & (cache->delta_table.count - 1);
}

/* The entry of the table that has a key, or the empty one where it would go. */
static inline uint32_t *entry_for(const qs_pair_cache *cache, uint64_t key)
{
    uint32_t *table = cache->delta_table.items;
    size_t mask = cache->delta_table.count - 1;
    size_t at = home_of(cache, key);
    while (table[at] && cache->delta_keys.items[table[at] - 1] != key)
        at = (at + 1) & mask;
    return &table[at];
}

/* Enters the carried contacts, and leaves room for `more` keys. */
static bool start_table(qs_pair_cache *cache, size_t more)
{
    qs_keys *keys = &cache->delta_keys;
    size_t size = (size_t)4 << qs_bits_in(keys->count + more);
    if (!QS_RESERVE_IN(cache->allocator, &cache->delta_table, size) ||
        !QS_RESERVE_IN(cache->allocator, keys, keys->count + more + 1))
        return false;
    cache->delta_table.count = size;
    memset(cache->delta_table.items, 0, size * sizeof *cache->delta_table.items);
    for (size_t i = 0; i < keys->count; i++)
        *entry_for(cache, keys->items[i]) = (uint32_t)i + 1;
    return true;
}

/* Returns the key's place among the delta keys. */
static inline uint32_t enter(qs_pair_cache *cache, uint64_t key)
{
    uint32_t *entry = entry_for(cache, key);
    if (!*entry) {
        cache->delta_keys.items[cache->delta_keys.count++] = key;
        *entry = (uint32_t)cache->delta_keys.count;
    }
    return *entry - 1;
}

bool qs_pair_cache_list(qs_pair_cache *cache, const qs_bodies *bodies, const qs_keys *pairs)
{
    qs_pairs *delta = &cache->lists[QS_DELTA_PAIRS];
    qs_keys *keys = &cache->delta_keys;
    size_t contacts = keys->count;
    if (!QS_RESERVE_IN(cache->allocator, &cache->places, pairs->count) ||
        (pairs->count > 0 && !start_table(cache, pairs->count)))
        return false;
    cache->places.count = pairs->count;
    for (size_t i = 0; i < pairs->count; i++) {
        if (i + PREFETCH_AHEAD < pairs->count)
            __builtin_prefetch(
                &cache->delta_table.items[home_of(cache, pairs->items[i + PREFETCH_AHEAD])]);
        cache->places.items[i] = enter(cache, pairs->items[i]);
    }
    if (keys->count > 0 && !qs_pairs_append(delta, keys->items, keys->count, bodies))
        return false;
    for (size_t i = 0; i < contacts; i += 64)
        delta->bits[i / 64].was = qs_low_bits(contacts - i < 64 ? contacts - i : 64);
    keys->count = 0;
    return true;
}

/* ---- The base list ---- */

/* A pair that is new to the base list may be a contact already: one of a body that was fast. */
static void take_contacts(qs_pair_cache *cache, const qs_keys *added, const uint32_t *places)
{
    for (size_t i = 0; i < added->count; i++) {
        uint32_t entry = *entry_for(cache, added->items[i]);
        if (entry) {
            cache->lists[QS_BASE_PAIRS].bits[places[i] / 64].was |= qs_bit(places[i]);
            cache->delta_keys.items[entry - 1] = MOVED_TO_BASE;
        }
    }
}

/* Lengthens the list until there are `wanted` free places. */
static bool add_places(const qs_allocator *allocator, qs_pairs *base, qs_indices *places,
                       size_t wanted)
{
    if (wanted <= places->count)
        return true;
    size_t place = base->count;
    if (!QS_RESERVE_IN(allocator, places, wanted) ||
        !qs_pairs_reserve(allocator, base, place + wanted - places->count))
        return false;
    while (places->count < wanted)
        places->items[places->count++] = (uint32_t)place++;
    qs_pairs_resize(base, place);
    return true;
}

/* New pairs take the places of those that parted, as far as they go. */
static bool refill_base(const cache_update *update, size_t new_count, bool takes_contacts)
{
    qs_pair_cache *cache = update->cache;
    qs_pairs *base = &cache->lists[QS_BASE_PAIRS];
    qs_indices *places = &cache->parted.items->places;
    if (!add_places(cache->allocator, base, places, new_count))
        return false;
    for (size_t i = 0, filled = 0; filled < new_count; i++) {
        const qs_keys *added = &cache->finder.found[i].slow;
        qs_pairs_put(base, added->items, places->items + filled, added->count, update->bodies);
        if (takes_contacts)
            take_contacts(cache, added, places->items + filled);
        filled += added->count;
    }
    if (cache->finder.boxes_last)
        set_dues(update, places->items, new_count);
    if (new_count < places->count)
        qs_pairs_remove(base, places->items + new_count, places->count - new_count);
    return true;
}

/* ---- An update ---- */

static bool any_may_be_base_pair(const qs_keys *keys, const uint8_t *flags)
{
    for (size_t i = 0; i < keys->count; i++)
        if (flags[qs_key_a(keys->items[i])] & flags[qs_key_b(keys->items[i])] & QS_IN_BASE_PAIRS)
            return true;
    return false;
}

/* Leaves the contacts that are not in the base list as the delta keys. */
static bool refill_lists(const cache_update *update, size_t slow_pairs)
{
    qs_pair_cache *cache = update->cache;
    qs_keys *carried = &cache->delta_keys;
    if (!carry_parted(cache) || !carry_all(cache, &cache->lists[QS_DELTA_PAIRS]))
        return false;
    if (slow_pairs == 0 || !any_may_be_base_pair(carried, update->bodies->flags))
        return refill_base(update, slow_pairs, false);
    if (!start_table(cache, 0) || !refill_base(update, slow_pairs, true))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < carried->count; i++)
        if (carried->items[i] != MOVED_TO_BASE)
            carried->items[kept++] = carried->items[i];
    carried->count = kept;
    return true;
}

static qs_status catch_up(cache_update *update, uint64_t *box_tests, qs_error *error)
{
    qs_pair_cache *cache = update->cache;
    qs_pair_finder *finder = &cache->finder;
    qs_pairs *base = &cache->lists[QS_BASE_PAIRS];
    QS_TRY(qs_find_new_pairs(finder, update->bodies, update->threads, box_tests, error));
    if ((finder->is_reset && !carry_all(cache, base)) || !find_parted(update))
        return QS_OUT_OF_MEMORY(error);
    size_t slow_pairs = 0;
    for (uint32_t i = 0; i < finder->searcher_count; i++)
        slow_pairs += finder->found[i].slow.count;
    size_t fast_pairs = qs_unlisted_fast_pairs(cache)->count;
    if (base->count - cache->parted.items->places.count + slow_pairs + fast_pairs > QS_MOST_PAIRS)
        return QS_FAIL(error, QS_LIMIT,
                       "more than %d pairs of bodies are near each other; spread them out, or keep "
                       "them apart with layers",
                       QS_MOST_PAIRS);
    if (!refill_lists(update, slow_pairs))
        return QS_OUT_OF_MEMORY(error);
    qs_forget_changes(finder);
    return QS_OK;
}

qs_status qs_pair_cache_update(qs_pair_cache *cache, qs_bodies *bodies, qs_thread_pool *threads,
                               qs_frame_stats *stats, qs_error *error)
{
    cache_update update = {cache, bodies, threads, (uint8_t)stats->frame};
    return catch_up(&update, &stats->box_tests, error);
}

bool qs_pair_cache_set_touching(qs_pair_cache *cache, qs_bodies *bodies, const qs_keys *touching)
{
    qs_pairs *delta = &cache->lists[QS_DELTA_PAIRS];
    if (!carry_all(cache, delta) || !qs_pair_cache_list(cache, bodies, touching))
        return false;
    for (size_t i = 0; i < touching->count; i++) {
        uint32_t place = cache->places.items[i];
        delta->bits[place / 64].touching |= qs_bit(place);
    }
    qs_forget_changes(&cache->finder);
    return true;
}

void qs_pair_cache_restart(qs_pair_cache *cache, qs_pairs *contacts)
{
    QS_SWAP(qs_pairs, &cache->lists[QS_DELTA_PAIRS], contacts);
    qs_pairs_resize(&cache->lists[QS_BASE_PAIRS], 0);
    qs_reset_boxes(&cache->finder);
}

/* ---- Reading ---- */

void qs_pair_cache_contact_keys(const qs_pair_cache *cache, uint64_t *keys)
{
    for (int list = 0; list < QS_LIST_COUNT; list++)
        keys = qs_pairs_list_contacts(&cache->lists[list], keys);
}

/* Counts the contacts whose keys are below `limit`, and lists them if there is somewhere to. */
static size_t contacts_below(const qs_pair_cache *cache, uint64_t limit, uint64_t *keys)
{
    size_t count = 0;
    for (const qs_pairs *pairs = cache->lists; pairs < cache->lists + QS_LIST_COUNT; pairs++) {
        for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
            uint32_t i;
            QS_EACH_BIT (i, pairs->bits[word].was, word) {
                if (keys && pairs->keys[i] < limit)
                    keys[count] = pairs->keys[i];
                count += pairs->keys[i] < limit;
            }
        }
    }
    return count;
}

/* The limit that exactly `count` contacts are below, by bisection. */
static uint64_t limit_for(const qs_pair_cache *cache, uint32_t body_count, size_t count)
{
    uint64_t low = 0;
    for (uint64_t high = qs_pair_key(body_count, 0);;) {
        uint64_t middle = low + (high - low) / 2;
        size_t below = contacts_below(cache, middle, NULL);
        if (below == count)
            return middle;
        *(below < count ? &low : &high) = middle;
    }
}

/* The world is only read, so nothing may be allocated. A contact is the size of two keys, so the
 * keys are sorted between the two halves of the caller's array. */
void qs_pair_cache_contacts(const qs_pair_cache *cache, const qs_bodies *bodies,
                            qs_contact *contacts, size_t count, size_t total)
{
    if (count == 0)
        return;
    uint64_t *halves = (void *)contacts;
    qs_keys keys = {halves, count, count};
    qs_keys scratch = {halves + count, 0, count};
    contacts_below(cache, count < total ? limit_for(cache, bodies->count, count) : UINT64_MAX,
                   keys.items);
    qs_sort_keys(bodies->allocator, &keys, &scratch, bodies->count);
    memmove(halves + count, keys.items, count * sizeof *halves);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = halves[count + i];
        contacts[i] = (qs_contact){bodies->id[qs_key_a(key)], bodies->id[qs_key_b(key)]};
    }
}
