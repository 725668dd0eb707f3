/* The candidates: the pairs of bodies whose boxes overlap and whose filters admit each other.
 *
 * Boxes last for several frames (fat_boxes.h), so a frame asks the broadphase about few bodies.
 * The base list holds exactly the pairs of slow and static bodies whose boxes meet, though a
 * removed body's may linger. So a pair that the broadphase reports is new if the two boxes did not
 * meet before, and needs no lookup. The delta list is made anew in each frame. It has the pairs of
 * fast bodies, less any that the motion mode rules out, and every contact that is not in the base
 * list, so that its end is noticed. No pair is in both lists. */
#ifndef QS_WORLD_PAIR_CACHE_H
#define QS_WORLD_PAIR_CACHE_H

#include "world/new_pairs.h"

enum {
    QS_BASE_PAIRS,
    QS_DELTA_PAIRS,
    QS_LIST_COUNT
};

/* What one thread finds among its share of the base list. */
typedef struct qs_parted_pairs {
    qs_indices places;
    bool out_of_memory;
    char padding[64]; /* so that two threads never write to one cache line */
} qs_parted_pairs;

typedef struct qs_pair_cache {
    const qs_allocator *allocator;
    qs_pairs lists[QS_LIST_COUNT];
    qs_pair_finder finder;
    qs_keys ruled_out; /* contacts that a new filter ends in this frame, and that no list has */

    /* Working memory of an update. */
    QS_ARRAY(qs_parted_pairs) parted; /* by thread */
    qs_keys delta_keys;               /* the contacts that it carries over come first */
    qs_indices places;      /* of the pairs that qs_pair_cache_list was given, in the delta list */
    qs_indices delta_table; /* a hash table of places in that, counted from 1 */
} qs_pair_cache;

/* The cache must start zeroed. Free it even if this fails. */
qs_status qs_pair_cache_init(qs_pair_cache *cache, const qs_world_def *def,
                             const qs_settings *settings, qs_vector_path path, qs_error *error);
void qs_pair_cache_free(qs_pair_cache *cache);

/* After the bodies were compacted. False when memory runs out. */
bool qs_pair_cache_renumber(qs_pair_cache *cache, const qs_bodies *bodies,
                            const uint32_t *new_index);

/* Takes out the pairs of bodies with QS_WAS_ALTERED. Their contacts go to the delta list, or to
 * `ruled_out`. False when memory runs out. */
bool qs_pair_cache_drop_altered(qs_pair_cache *cache, const qs_bodies *bodies);

/* Asks the broadphase about the boxes that changed, and brings the base list up to date. It sets
 * `box_tests`. */
qs_status qs_pair_cache_update(qs_pair_cache *cache, qs_bodies *bodies, qs_thread_pool *threads,
                               qs_frame_stats *stats, qs_error *error);

/* The pairs with a fast body that the update found. They may repeat. */
static inline qs_keys *qs_unlisted_fast_pairs(const qs_pair_cache *cache)
{
    return &cache->finder.found->fast;
}

/* Must follow each update, to make the delta list from those pairs, or from as many as may touch.
 * It fills `places`. False when memory runs out. */
bool qs_pair_cache_list(qs_pair_cache *cache, const qs_bodies *bodies, const qs_keys *pairs);

static inline size_t qs_candidate_count(const qs_pair_cache *cache)
{
    return cache->lists[QS_BASE_PAIRS].count + cache->lists[QS_DELTA_PAIRS].count;
}

/* In place of an update and the final test, for a world whose contacts another engine finds: these
 * are the pairs that touch. False when memory runs out. */
bool qs_pair_cache_set_touching(qs_pair_cache *cache, qs_bodies *bodies, const qs_keys *touching);

/* Forgets every box and pair, and takes over a list of contacts, giving its own in return. */
void qs_pair_cache_restart(qs_pair_cache *cache, qs_pairs *contacts);

/* Writes the keys of all contacts, in no order. */
void qs_pair_cache_contact_keys(const qs_pair_cache *cache, uint64_t *keys);

/* Copies the first `count` of the `total` contacts, in creation order. */
void qs_pair_cache_contacts(const qs_pair_cache *cache, const qs_bodies *bodies,
                            qs_contact *contacts, size_t count, size_t total);

/* ---- A `pair` is a handle: a list and an index in it. It lasts until the next update. ---- */

static inline uint32_t qs_pair_at(int list, size_t index)
{
    return (uint32_t)index * QS_LIST_COUNT + (uint32_t)list;
}

/* Its bit in each word of qs_bits_of. */
static inline uint64_t qs_pair_bit(uint32_t pair)
{
    return qs_bit(pair / QS_LIST_COUNT);
}

static inline qs_pair_bits *qs_bits_of(const qs_pair_cache *cache, uint32_t pair)
{
    QS_ASSERT(pair / QS_LIST_COUNT < cache->lists[pair % QS_LIST_COUNT].count);
    return &cache->lists[pair % QS_LIST_COUNT].bits[pair / QS_LIST_COUNT / 64];
}

static inline uint64_t qs_key_of(const qs_pair_cache *cache, uint32_t pair)
{
    return cache->lists[pair % QS_LIST_COUNT].keys[pair / QS_LIST_COUNT];
}

/* Whether `other` blocks `body`, of the two in a pair. */
static inline bool qs_is_blocked_by(const qs_pair_cache *cache, uint32_t pair, uint32_t body,
                                    uint32_t other)
{
    const qs_pair_bits *bits = qs_bits_of(cache, pair);
    return (body < other ? bits->a_blocked : bits->b_blocked) & qs_pair_bit(pair);
}

#endif
