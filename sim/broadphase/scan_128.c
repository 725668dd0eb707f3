/* The kernels of scan.c, four boxes at a time. */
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

QS_INLINE uint64_t meet_word(const qs_columns *columns, size_t first, size_t count, qs_box box)
{
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i += 4)
        hits |= meet_four(columns, first + i, box) << i;
    return hits & qs_low_bits(count);
}

static uint64_t select_boxes(const qs_columns *columns, size_t first, size_t count,
                             const qs_box *box)
{
    return meet_word(columns, first, count, *box);
}

/* These vectors have no cheap way to pack their hits, so a word of them is gathered first. */
static void scan_one(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                     uint32_t slot, qs_batch *batch)
{
    size_t count = batch->count;
    for (; begin < end; begin += 64) {
        uint32_t hit;
        QS_EACH_BIT (hit, meet_word(columns, begin, qs_askers_among(end - begin), *box), 0) {
            batch->a[count] = slot;
            batch->b[count++] = columns->slots[begin + hit];
        }
    }
    batch->count = count;
}

/* A word holds the hits of sixteen askers on four boxes, so that few words are empty. `counted` has
 * a bit for each pair that counts. */
QS_INLINE void scan_tile(qs_scanner *scanner, const qs_columns *columns, size_t at,
                         const qs_columns *askers, const uint8_t *which, size_t count,
                         uint64_t counted)
{
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++)
        hits |= meet_four(columns, at, qs_columns_box(askers, which[i])) << 4 * i;
    size_t found = scanner->batch.count;
    uint32_t hit;
    QS_EACH_BIT (hit, hits & counted, 0) {
        scanner->batch.a[found] = askers->slots[which[hit / 4]];
        scanner->batch.b[found++] = columns->slots[at + hit % 4];
    }
    qs_scanner_set_count(scanner, found);
}

QS_INLINE uint64_t lanes_for(size_t left)
{
    return qs_low_bits(left < 4 ? left : 4) * 0x1111111111111111;
}

static void scan_many(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                      const qs_columns *askers, size_t first, uint64_t chosen)
{
    qs_columns from = qs_columns_from(askers, first);
    while (chosen) {
        uint8_t which[16];
        size_t count = 0;
        for (uint32_t i; count < 16 && qs_take_bit(&chosen, 0, &i);)
            which[count++] = (uint8_t)i;
        for (size_t at = run.begin; at < run.end && !scanner->sink->full; at += 4)
            scan_tile(scanner, columns, at, &from, which, count, lanes_for(run.end - at));
    }
}

/* Each four boxes are asked by those before them, last first. The nearest three are among the four,
 * and count only for the lanes after their own. */
static void scan_within(qs_scanner *scanner, const qs_columns *columns, qs_slice run)
{
    uint8_t descending[QS_MOST_ASKERS];
    for (size_t i = 0; i < QS_MOST_ASKERS; i++)
        descending[i] = (uint8_t)(QS_MOST_ASKERS - 1 - i);
    qs_columns from = qs_columns_from(columns, run.begin);
    for (size_t at = 0, length = run.end - run.begin; at < length; at += 4) {
        uint64_t counted = ~(uint64_t)0x137;
        for (size_t i = QS_MOST_ASKERS - 3 - at; i < QS_MOST_ASKERS; i += 16) {
            scan_tile(scanner, &from, at, &from, descending + i,
                      QS_MOST_ASKERS - i < 16 ? QS_MOST_ASKERS - i : 16,
                      counted & lanes_for(length - at));
            counted = UINT64_MAX;
        }
    }
}

const qs_scan_kernels qs_scan_128 = {scan_one, select_boxes, scan_many, scan_within,
                                     qs_scan_blocks_in_parts};
