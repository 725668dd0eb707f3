/* Sets of small numbers, 64 to a word. */
#ifndef QS_BASE_BITS_H
#define QS_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t qs_words_for(size_t bits)
{
    return (bits + 63) / 64;
}

/* The bit for `index`, within its word. */
static inline uint64_t qs_bit(size_t index)
{
    return (uint64_t)1 << (index % 64);
}

static inline bool qs_has_bit(const uint64_t *set, size_t index)
{
    return set[index / 64] & qs_bit(index);
}
static inline void qs_set_bit(uint64_t *set, size_t index)
{
    set[index / 64] |= qs_bit(index);
}
static inline void qs_clear_bit(uint64_t *set, size_t index)
{
    set[index / 64] &= ~qs_bit(index);
}

/* Takes the lowest member out of a set's word, and gives its index in the whole set. */
static inline bool qs_take_bit(uint64_t *word, size_t word_index, uint32_t *index)
{
    if (!*word)
        return false;
    *index = (uint32_t)(word_index * 64) + (uint32_t)__builtin_ctzll(*word);
    *word &= *word - 1;
    return true;
}

/* Loops `index`, a uint32_t, over the members of one word of a set, in ascending order. */
#define QS_EACH_BIT(index, word, word_index) \
    for (uint64_t rest_of_word = (word); qs_take_bit(&rest_of_word, word_index, &(index));)

#endif
