#include "world/pairs.h"

#include <string.h>

bool qs_pairs_restart(qs_pairs *pairs, size_t count)
{
    pairs->count = 0;
    if (count >= pairs->capacity) {
        size_t words = qs_words_for(count + count / 2) + 1;
        if (!qs_resize(&pairs->keys, 64 * words, sizeof *pairs->keys) ||
            !qs_resize(&pairs->reach, 64 * words, sizeof *pairs->reach) ||
            !qs_resize(&pairs->bits, words, sizeof *pairs->bits))
            return false;
        pairs->capacity = 64 * words;
    }
    memset(pairs->bits, 0, qs_words_for(count) * sizeof *pairs->bits);
    return true;
}

void qs_pairs_free(qs_pairs *pairs)
{
    free(pairs->keys);
    free(pairs->reach);
    free(pairs->bits);
}

static uint64_t is_blocked(const qs_bodies *bodies, uint32_t mover, uint32_t blocker)
{
    return !(bodies->flags[mover] & QS_IS_STATIC) &&
           (bodies->body[blocker].blocks & bodies->filter[mover].layer);
}

static void describe_word(qs_pairs *pairs, size_t word, const qs_bodies *bodies)
{
    size_t first = 64 * word;
    size_t count = pairs->count - first < 64 ? pairs->count - first : 64;
    uint64_t shaped = 0;
    uint64_t a_blocked = 0;
    uint64_t b_blocked = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = qs_key_a(pairs->keys[first + i]);
        uint32_t b = qs_key_b(pairs->keys[first + i]);
        double reach = bodies->extent[a] + bodies->extent[b];
        pairs->reach[first + i] = reach * reach;
        unsigned either = bodies->flags[a] | bodies->flags[b];
        shaped |= (uint64_t)((either & QS_IS_SHAPED) != 0) << i;
        if (either & QS_IS_BLOCKER) {
            a_blocked |= is_blocked(bodies, a, b) << i;
            b_blocked |= is_blocked(bodies, b, a) << i;
        }
    }
    pairs->bits[word].shaped = shaped;
    pairs->bits[word].a_blocked = a_blocked;
    pairs->bits[word].b_blocked = b_blocked;
}

void qs_pairs_describe(qs_pairs *pairs, const qs_bodies *bodies)
{
    for (size_t word = 0; word < qs_words_for(pairs->count); word++)
        describe_word(pairs, word, bodies);
    /* Vector loops read whole groups, so the last is filled with pairs that cannot touch. */
    for (size_t i = pairs->count; i % 8 != 0; i++) {
        pairs->keys[i] = 0;
        pairs->reach[i] = -1;
    }
}

bool qs_pairs_contain(const qs_pairs *pairs, uint64_t key)
{
    const uint64_t *first = pairs->keys;
    size_t count = pairs->count;
    for (; count > 1; count -= count / 2)
        first += first[count / 2] <= key ? count / 2 : 0;
    return count > 0 && *first == key;
}

void qs_pairs_renumber(qs_pairs *pairs, const qs_bodies *bodies, const uint32_t *new_index)
{
    size_t words = qs_words_for(pairs->count);
    pairs->count = 0;
    for (size_t word = 0; word < words; word++) {
        qs_pair_bits old = pairs->bits[word];
        pairs->bits[word] = (qs_pair_bits){0};
        uint32_t i;
        QS_EACH_BIT (i, old.was, word) {
            uint64_t key = pairs->keys[i];
            if (old.touching & qs_bit(i))
                pairs->bits[pairs->count / 64].touching |= qs_bit(pairs->count);
            qs_pairs_append(pairs, qs_pair_key(new_index[qs_key_a(key)], new_index[qs_key_b(key)]),
                            true);
        }
    }
    qs_pairs_describe(pairs, bodies);
}

size_t qs_pairs_next_contact(const qs_pairs *pairs, size_t from)
{
    for (; from < pairs->count; from = (from | 63) + 1) {
        uint64_t later = pairs->bits[from / 64].was >> from % 64;
        if (later)
            return from + (size_t)__builtin_ctzll(later);
    }
    return pairs->count;
}
