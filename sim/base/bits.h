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

/* The lowest `count` bits, from 1 to 64. */
static inline uint64_t qs_low_bits(size_t count)
{
    return UINT64_MAX >> (64 - count) % 64;
}

/* Written out, since the compiler's own calls a slow function on plain x86-64. */
static inline uint64_t qs_count_bits(uint64_t word)
{
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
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

/* Writes the members of one word of a set, and returns how many. It may write up to 64 items. It
 * takes four at a time, since a branch after each would be mispredicted. */
static inline size_t qs_list_bits(uint32_t *members, uint64_t word, size_t word_index)
{
    size_t count = 0;
    do {
        uint32_t *next = members + count;
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++, word &= word - 1) {
            next[i] =
                (uint32_t)(word_index * 64) + (uint32_t)__builtin_ctzll(word | (uint64_t)1 << 63);
            count += word != 0;
        }
    } while (word);
    return count;
}

/* Loops `index`, a uint32_t, over the members of one word of a set, in ascending order. */
#define QS_EACH_BIT(index, word, word_index) \
    for (uint64_t rest_of_word = (word); qs_take_bit(&rest_of_word, word_index, &(index));)

#endif
