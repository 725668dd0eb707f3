/* qs_scan_portable, four boxes at a time. */
#include "base/bits.h"
#include "base/lanes.h"
#include "broadphase/scan.h"

QS_INLINE uint64_t meet_four(const qs_columns *run, size_t i, qs_box box)
{
    return qs_floats_bits((qs_floats_load(run->max_x + i) >= box.min_x) &
                          (qs_floats_load(run->min_x + i) <= box.max_x) &
                          (qs_floats_load(run->max_y + i) >= box.min_y) &
                          (qs_floats_load(run->min_y + i) <= box.max_y));
}

/* These vectors have no cheap way to pack their hits, so a word of them is gathered first. */
void qs_scan_128(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                 uint32_t slot, qs_batch *batch)
{
    size_t count = batch->count;
    for (; begin < end; begin += 64) {
        size_t length = end - begin < 64 ? end - begin : 64;
        uint64_t hits = 0;
        for (size_t i = 0; i < length; i += 4)
            hits |= meet_four(columns, begin + i, *box) << i;
        uint32_t hit;
        QS_EACH_BIT (hit, length < 64 ? hits & (qs_bit(length) - 1) : hits, 0) {
            batch->a[count] = slot;
            batch->b[count++] = columns->slots[begin + hit];
        }
    }
    batch->count = count;
}
