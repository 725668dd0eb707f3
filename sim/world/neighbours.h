/* The pair cache turned into a list for each body, for the few that are tested during their move.
 */
#ifndef QS_WORLD_NEIGHBOURS_H
#define QS_WORLD_NEIGHBOURS_H

#include "world/pair_cache.h"

typedef struct qs_neighbour {
    uint32_t other, pair;
} qs_neighbour;

typedef struct qs_neighbour_run {
    uint32_t begin, end;
} qs_neighbour_run;

/* One bit for each of 64 pairs, about its first body and about its second. */
typedef struct qs_pair_sides {
    uint64_t a, b;
} qs_pair_sides;

/* For one word of pairs: which bodies have `flag`, a single bit, in their byte of `flags`. */
static inline qs_pair_sides qs_sides_with(const qs_pairs *pairs, size_t word, const uint8_t *flags,
                                          unsigned flag)
{
    const uint64_t *keys = pairs->keys + 64 * word;
    qs_pair_sides sides = {0, 0};
#pragma GCC unroll 4
    for (size_t i = qs_pairs_in_word(pairs, word); i-- > 0;) {
        sides.a = 2 * sides.a + (flags[qs_key_a(keys[i])] & flag) / flag;
        sides.b = 2 * sides.b + (flags[qs_key_b(keys[i])] & flag) / flag;
    }
    return sides;
}

typedef struct qs_neighbours {
    QS_ARRAY(qs_neighbour) all;
    QS_ARRAY(qs_neighbour_run) runs; /* by body; only those of wanted bodies mean anything */
    QS_ARRAY(uint8_t) is_wanted;     /* by body: 0 or 1 */
    QS_ARRAY(qs_pair_sides) sides[QS_LIST_COUNT]; /* working memory: the same by pair */
    qs_indices wanted;
    size_t built; /* runs that start from here on have been moved, to make room */
} qs_neighbours;

/* Lists the candidates of each wanted body. False when memory runs out. */
bool qs_neighbours_build(qs_neighbours *neighbours, const qs_pair_cache *cache,
                         const qs_bodies *bodies, const qs_indices *wanted);

/* Adds to a body's list, if it has one. The lists may move. False when memory runs out. */
bool qs_neighbours_add(const qs_allocator *allocator, qs_neighbours *neighbours, uint32_t body,
                       qs_neighbour neighbour);

void qs_neighbours_free(const qs_allocator *allocator, qs_neighbours *neighbours);

/* Loops `near`, a const qs_neighbour *, over a body's neighbours, in no particular order. */
#define QS_EACH_NEIGHBOUR(near, neighbours, body)                                 \
    for ((near) = (neighbours)->all.items + (neighbours)->runs.items[body].begin; \
         (near) < (neighbours)->all.items + (neighbours)->runs.items[body].end; (near)++)

#endif
