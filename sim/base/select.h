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

/* Lists the places of the verdicts that are not zero, and returns how many. */
QS_INLINE size_t qs_select(uint32_t *places, const uint8_t *verdicts, size_t count)
{
    size_t selected = 0;
    for (size_t word = 0; 64 * word < count; word++) {
        uint64_t bits = ~qs_bytes_equal(verdicts + 64 * word, 0);
        if (count - 64 * word < 64)
            bits &= qs_low_bits(count - 64 * word);
        selected += qs_list_bits(places + selected, bits, word);
    }
    return selected;
}

#endif
