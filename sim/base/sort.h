/* Sorting without allocation. (The C library's qsort may allocate, and is several times slower.) */
#ifndef QS_BASE_SORT_H
#define QS_BASE_SORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/lanes.h"
#include "base/memory.h"

typedef QS_ARRAY(uint64_t) qs_keys;

/* How many bits a number has, and at least one. */
static inline unsigned qs_bits_in(uint64_t value)
{
    return 64 - (unsigned)__builtin_clzll(value | 1);
}

/* Sorts keys whose two 32-bit halves have at most so many bits. The two arrays may trade their
 * storage. False when memory runs out. */
bool qs_sort_halves(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                    unsigned upper_bits, unsigned lower_bits);

/* The same, for halves that are each below `limit`. */
static inline bool qs_sort_keys(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                                uint32_t limit)
{
    return qs_sort_halves(allocator, keys, scratch, qs_bits_in(limit - 1), qs_bits_in(limit - 1));
}

/* The index of the first of some sorted keys that is not below `key`. */
size_t qs_first_key_from(const qs_keys *keys, uint64_t key);

static inline bool qs_has_key(const qs_keys *sorted, uint64_t key)
{
    size_t at = qs_first_key_from(sorted, key);
    return at < sorted->count && sorted->items[at] == key;
}

/* Sorts by some bits alone, keeping equal keys in their order. */
bool qs_sort_field(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                   unsigned first_bit, unsigned bits);

/* The middle step of a counting sort: replaces each count with `first` plus the sum of those before
 * it. Their number must be a multiple of four. */
static inline void qs_counts_to_starts(uint32_t *counts, size_t number, uint32_t first)
{
    const qs_ints none = {0};
    qs_ints total = none + (int32_t)first;
    for (size_t i = 0; i < number; i += 4) {
        qs_ints own = qs_ints_load(counts + i);
        qs_ints sums = own + QS_SHUFFLE(none, own, 3, 4, 5, 6);
        sums += QS_SHUFFLE(none, sums, 2, 3, 4, 5);
        qs_ints starts = sums - own + total;
        memcpy(counts + i, &starts, sizeof starts);
        total += QS_SHUFFLE(sums, sums, 3, 3, 3, 3);
    }
}

/* A float's bits, changed so that they sort as it does. */
static inline uint32_t qs_sortable(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >> 31 ? UINT32_MAX : 1U << 31);
}

/* An item ordered by time, then by key. */
typedef struct qs_timed {
    double time;
    uint64_t key;
    uint64_t item;
} qs_timed;

typedef QS_ARRAY(qs_timed) qs_timed_list;

/* Fills `order` with the indices of the entries, by time and then key, in its low halves. No time
 * is negative, and each half of a key is below `limit`. False when memory runs out. */
bool qs_sort_timed(const qs_allocator *allocator, const qs_timed_list *entries, uint32_t limit,
                   qs_keys *order, qs_keys *scratch);

/* A binary heap, which gives back the earliest item first. */
typedef QS_ARRAY(qs_timed) qs_queue;

/* False when memory runs out. */
bool qs_queue_push(const qs_allocator *allocator, qs_queue *queue, qs_timed entry);

/* Takes the first entry, if there is one no later than `until`. */
bool qs_queue_pop(qs_queue *queue, double until, qs_timed *entry);

#endif
