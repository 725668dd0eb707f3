/* Picks out the items of a list that pass a test, in two passes: the first stores each verdict as a
 * byte, and the second lists the items. A single loop would either mispredict, or store to an
 * address that waits for the test before, which holds up every later load. */
#ifndef QS_BASE_SELECT_H
#define QS_BASE_SELECT_H

#include "base/bits.h"
#include "base/lanes.h"

/* Both arrays need room for this many items past the count. */
enum {
    QS_SELECT_SLACK = 64
};

/* For each value of a byte: which of its bits are set, and how many. */
typedef uint16_t qs_eight_places __attribute__((vector_size(16)));
extern const qs_eight_places qs_places_of_bits[256];
extern const uint8_t qs_counts_of_bits[256];

/* Lists the members of a set of fewer than 65,536, word after word. It is quicker than qs_list_bits
 * when words have many members. It starts zeroed. */
typedef struct qs_bit_lister {
    size_t count;
    qs_eight_places first; /* of the next word, in every lane */
} qs_bit_lister;

QS_INLINE void qs_list_next_word(qs_bit_lister *lister, uint16_t *members, uint64_t word)
{
    qs_eight_places first = lister->first;
    lister->first += 64;
    if (!word)
        return;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, word >>= 8, first += 8) {
        qs_eight_places places = qs_places_of_bits[word & 255] + first;
        memcpy(members + lister->count, &places, sizeof places);
        lister->count += qs_counts_of_bits[word & 255];
    }
}

/* Lists the places of the verdicts that are not zero, and returns how many. */
QS_INLINE size_t qs_select(uint16_t *places, const uint8_t *verdicts, size_t count)
{
    qs_bit_lister lister = {0};
    for (size_t i = 0; i < count; i += 64)
        qs_list_next_word(&lister, places,
                          ~qs_bytes_equal(verdicts + i, 0) &
                              (count - i < 64 ? qs_low_bits(count - i) : UINT64_MAX));
    return lister.count;
}

#endif
