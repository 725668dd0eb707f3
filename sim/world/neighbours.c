#include "world/neighbours.h"

static void count_sides(const qs_neighbours *neighbours, const qs_pairs *pairs, size_t word,
                        qs_pair_sides sides)
{
    qs_neighbour_run *runs = neighbours->runs.items;
    uint32_t i;
    QS_EACH_BIT (i, sides.a | sides.b, word) {
        runs[qs_key_a(pairs->keys[i])].end += (sides.a & qs_bit(i)) != 0;
        runs[qs_key_b(pairs->keys[i])].end += (sides.b & qs_bit(i)) != 0;
    }
}

/* These two count the neighbours in a word of pairs, and return which sides are wanted. The first
 * is quicker when most pairs have no wanted body. */
static qs_pair_sides count_few(const qs_neighbours *neighbours, const qs_pairs *pairs, size_t word)
{
    qs_pair_sides sides = qs_sides_with(pairs, word, neighbours->is_wanted.items, 1);
    count_sides(neighbours, pairs, word, sides);
    return sides;
}

static qs_pair_sides count_many(const qs_neighbours *neighbours, const qs_pairs *pairs, size_t word)
{
    qs_neighbour_run *runs = neighbours->runs.items;
    const uint8_t *is_wanted = neighbours->is_wanted.items;
    const uint64_t *keys = pairs->keys + 64 * word;
    qs_pair_sides sides = {0, 0};
    for (size_t i = qs_pairs_in_word(pairs, word); i-- > 0;) {
        uint32_t a = is_wanted[qs_key_a(keys[i])];
        uint32_t b = is_wanted[qs_key_b(keys[i])];
        sides = (qs_pair_sides){2 * sides.a + a, 2 * sides.b + b};
        runs[qs_key_a(keys[i])].end += a;
        runs[qs_key_b(keys[i])].end += b;
    }
    return sides;
}

static void write_neighbours(const qs_neighbours *neighbours, const qs_pairs *pairs, int list)
{
    const qs_pair_sides *sides = neighbours->sides[list].items;
    qs_neighbour_run *runs = neighbours->runs.items;
    qs_neighbour *all = neighbours->all.items;
    const uint64_t *keys = pairs->keys;
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        uint32_t i;
        QS_EACH_BIT (i, sides[word].a, word)
            all[runs[qs_key_a(keys[i])].end++] =
                (qs_neighbour){qs_key_b(keys[i]), qs_pair_at(list, i)};
        QS_EACH_BIT (i, sides[word].b, word)
            all[runs[qs_key_b(keys[i])].end++] =
                (qs_neighbour){qs_key_a(keys[i]), qs_pair_at(list, i)};
    }
}

static bool make_room(qs_neighbours *neighbours, const qs_bodies *bodies, size_t wanted)
{
    const qs_allocator *allocator = bodies->allocator;
    size_t count = bodies->count;
    if (!QS_RESERVE_IN(allocator, &neighbours->wanted, wanted) ||
        !QS_RESERVE_IN(allocator, &neighbours->runs, count) ||
        !QS_RESERVE_IN(allocator, &neighbours->is_wanted, count))
        return false;
    for (; neighbours->runs.count < count; neighbours->runs.count++) {
        neighbours->runs.items[neighbours->runs.count] = (qs_neighbour_run){0, 0};
        neighbours->is_wanted.items[neighbours->runs.count] = 0;
    }
    return true;
}

/* Gives the wanted bodies empty runs. Returns whether any may be in the base list. */
static bool set_wanted(qs_neighbours *neighbours, const qs_bodies *bodies, const qs_indices *wanted)
{
    for (size_t i = 0; i < neighbours->wanted.count; i++)
        neighbours->is_wanted.items[neighbours->wanted.items[i]] = 0;
    neighbours->wanted.count = wanted->count;
    unsigned flags = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        uint32_t body = neighbours->wanted.items[i] = wanted->items[i];
        neighbours->runs.items[body].end = 0;
        neighbours->is_wanted.items[body] = 1;
        flags |= bodies->flags[body];
    }
    return flags & QS_IN_BASE_PAIRS;
}

static bool count_neighbours(const qs_allocator *allocator, qs_neighbours *neighbours,
                             const qs_pairs *pairs, int list, bool is_few)
{
    size_t words = qs_words_for(pairs->count);
    if (!QS_RESERVE_IN(allocator, &neighbours->sides[list], words))
        return false;
    for (size_t word = 0; word < words; word++)
        neighbours->sides[list].items[word] =
            is_few ? count_few(neighbours, pairs, word) : count_many(neighbours, pairs, word);
    return true;
}

/* Turns each count into an empty run with that much room after it. */
static bool lay_out_runs(const qs_allocator *allocator, qs_neighbours *neighbours)
{
    uint32_t total = 0;
    for (size_t i = 0; i < neighbours->wanted.count; i++) {
        qs_neighbour_run *run = &neighbours->runs.items[neighbours->wanted.items[i]];
        uint32_t count = run->end;
        *run = (qs_neighbour_run){total, total};
        total += count;
    }
    /* One more, so that even an empty run starts before `built`. */
    if (!QS_RESERVE_IN(allocator, &neighbours->all, (size_t)total + 1))
        return false;
    neighbours->all.count = neighbours->built = (size_t)total + 1;
    return true;
}

bool qs_neighbours_build(qs_neighbours *neighbours, const qs_pair_cache *cache,
                         const qs_bodies *bodies, const qs_indices *wanted)
{
    if (!make_room(neighbours, bodies, wanted->count))
        return false;
    int first_list = set_wanted(neighbours, bodies, wanted) ? QS_BASE_PAIRS : QS_DELTA_PAIRS;
    for (int list = first_list; wanted->count > 0 && list < QS_LIST_COUNT; list++) {
        /* Most of the delta list is the pairs of fast bodies, which are wanted as a rule. */
        bool is_few = list == QS_BASE_PAIRS && wanted->count < bodies->moving_count / 4;
        if (!count_neighbours(bodies->allocator, neighbours, &cache->lists[list], list, is_few))
            return false;
    }
    if (!lay_out_runs(bodies->allocator, neighbours))
        return false;
    for (int list = first_list; wanted->count > 0 && list < QS_LIST_COUNT; list++)
        write_neighbours(neighbours, &cache->lists[list], list);
    return true;
}

/* A run that has been moved has room up to the next power of two. */
bool qs_neighbours_add(const qs_allocator *allocator, qs_neighbours *neighbours, uint32_t body,
                       qs_neighbour neighbour)
{
    qs_neighbour_run *run = &neighbours->runs.items[body];
    if (!neighbours->is_wanted.items[body])
        return true;
    uint32_t count = run->end - run->begin;
    if (run->begin < neighbours->built || (count & (count - 1)) == 0) {
        size_t room = 1;
        while (room <= count)
            room *= 2;
        uint32_t begin = (uint32_t)neighbours->all.count;
        if (begin + room > UINT32_MAX || !QS_RESERVE_IN(allocator, &neighbours->all, begin + room))
            return false;
        memcpy(neighbours->all.items + begin, neighbours->all.items + run->begin,
               count * sizeof neighbour);
        neighbours->all.count += room;
        *run = (qs_neighbour_run){begin, begin + count};
    }
    neighbours->all.items[run->end++] = neighbour;
    return true;
}

void qs_neighbours_free(const qs_allocator *allocator, qs_neighbours *neighbours)
{
    QS_FREE_ALL_IN(allocator, neighbours->all.items, neighbours->runs.items,
                   neighbours->is_wanted.items, neighbours->wanted.items,
                   neighbours->sides[QS_BASE_PAIRS].items, neighbours->sides[QS_DELTA_PAIRS].items);
}
