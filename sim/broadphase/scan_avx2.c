/* The kernels of scan.c, eight boxes at a time. */
#include "base/lanes.h"
#include "broadphase/scan.h"

#ifdef QS_HAS_X86
#include <immintrin.h>

enum {
    FEW_ASKERS = 4
};

/* For each set of hits among eight lanes, the numbers of those lanes, one to a hexadecimal digit.
 * Each macro doubles the table by putting one more lane in front. */
#define LANES1(later) (later), (later) << 4
#define LANES2(later) LANES1(later), LANES1((later) << 4 | 1)
#define LANES3(later) LANES2(later), LANES2((later) << 4 | 2)
#define LANES4(later) LANES3(later), LANES3((later) << 4 | 3)
#define LANES5(later) LANES4(later), LANES4((later) << 4 | 4)
#define LANES6(later) LANES5(later), LANES5((later) << 4 | 5)
#define LANES7(later) LANES6(later), LANES6((later) << 4 | 6)
static const uint32_t hit_lanes[256] = {LANES7(0U), LANES7(7U)};

/* Eight boxes, or one box eight times. */
typedef struct wide_box {
    __m256 min_x, min_y, max_x, max_y;
} wide_box;

QS_AVX2 QS_INLINE wide_box load_eight(const qs_columns *columns, size_t i)
{
    return (wide_box){_mm256_loadu_ps(columns->min_x + i), _mm256_loadu_ps(columns->min_y + i),
                      _mm256_loadu_ps(columns->max_x + i), _mm256_loadu_ps(columns->max_y + i)};
}

QS_AVX2 QS_INLINE wide_box repeat(qs_box box)
{
    return (wide_box){_mm256_set1_ps(box.min_x), _mm256_set1_ps(box.min_y),
                      _mm256_set1_ps(box.max_x), _mm256_set1_ps(box.max_y)};
}

QS_AVX2 QS_INLINE unsigned meet(wide_box a, wide_box b)
{
    __m256 x = _mm256_and_ps(_mm256_cmp_ps(a.min_x, b.max_x, _CMP_LE_OQ),
                             _mm256_cmp_ps(a.max_x, b.min_x, _CMP_GE_OQ));
    __m256 y = _mm256_and_ps(_mm256_cmp_ps(a.min_y, b.max_y, _CMP_LE_OQ),
                             _mm256_cmp_ps(a.max_y, b.min_y, _CMP_GE_OQ));
    return (unsigned)_mm256_movemask_ps(_mm256_and_ps(x, y));
}

QS_AVX2 QS_INLINE __m256i load_slots(const qs_columns *columns, size_t i)
{
    return _mm256_loadu_si256((const __m256i *)(columns->slots + i));
}

/* The lanes that hit come first. A permutation reads only the lowest three bits of each. */
QS_AVX2 QS_INLINE __m256i lanes_of(unsigned hits)
{
    return _mm256_srlv_epi32(_mm256_set1_epi32((int)hit_lanes[hits]),
                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

/* Writes eight pairs, with those that hit first, and returns the count with only those added. */
QS_AVX2 QS_INLINE size_t append_hits(qs_batch *batch, size_t count, uint32_t slot, __m256i slots,
                                     unsigned hits)
{
    _mm256_storeu_si256((__m256i *)(batch->a + count), _mm256_set1_epi32((int)slot));
    _mm256_storeu_si256((__m256i *)(batch->b + count),
                        _mm256_permutevar8x32_epi32(slots, lanes_of(hits)));
    return count + (size_t)__builtin_popcount(hits);
}

/* For the first `size` of some boxes, which is at least 1. */
QS_AVX2 QS_INLINE size_t scan_run(qs_batch *batch, size_t count, const qs_columns *run, size_t size,
                                  wide_box asker, uint32_t slot)
{
    size_t last = (size - 1) / 8 * 8;
    for (size_t i = 0; i < last; i += 8)
        count =
            append_hits(batch, count, slot, load_slots(run, i), meet(asker, load_eight(run, i)));
    return append_hits(batch, count, slot, load_slots(run, last),
                       meet(asker, load_eight(run, last)) & (unsigned)qs_low_bits(size - last));
}

QS_AVX2 static void scan_one(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                             uint32_t slot, qs_batch *batch)
{
    qs_columns run = qs_columns_from(columns, begin);
    if (begin < end)
        batch->count = scan_run(batch, batch->count, &run, end - begin, repeat(*box), slot);
}

/* For so few askers that the batch has room for all their pairs. */
QS_AVX2 static void scan_each(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                              const qs_columns *askers, size_t first, uint64_t chosen)
{
    qs_columns boxes = qs_columns_from(columns, run.begin);
    size_t count = scanner->batch.count;
    for (; chosen; chosen &= chosen - 1) {
        size_t i = first + _tzcnt_u64(chosen);
        count = scan_run(&scanner->batch, count, &boxes, run.end - run.begin,
                         repeat(qs_columns_box(askers, i)), askers->slots[i]);
    }
    qs_scanner_set_count(scanner, count);
}

QS_AVX2 static uint64_t select_boxes(const qs_columns *columns, size_t first, size_t count,
                                     const qs_box *box)
{
    wide_box asker = repeat(*box);
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i += 8)
        hits |= (uint64_t)meet(asker, load_eight(columns, first + i)) << i;
    return hits & qs_low_bits(count);
}

/* ---- In the rest, eight boxes stay in registers while the askers go by ---- */

typedef struct wide_run {
    wide_box boxes;
    __m256i slots;
} wide_run;

/* Lanes past the end get a side that is not a number, so that they meet nothing. */
QS_AVX2 QS_INLINE wide_run load_run(const qs_columns *columns, size_t at, size_t end)
{
    __m256i past = _mm256_cmpgt_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8),
                                      _mm256_set1_epi32((int)(end - at)));
    wide_run run = {load_eight(columns, at), load_slots(columns, at)};
    run.boxes.min_x = _mm256_or_ps(run.boxes.min_x, _mm256_castsi256_ps(past));
    return run;
}

QS_AVX2 QS_INLINE size_t ask(qs_batch *batch, size_t count, wide_run run, const qs_columns *askers,
                             size_t asker)
{
    return append_hits(batch, count, askers->slots[asker], run.slots,
                       meet(repeat(qs_columns_box(askers, asker)), run.boxes));
}

QS_AVX2 QS_INLINE size_t ask_all(qs_batch *batch, size_t count, wide_run run,
                                 const qs_columns *askers, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        count = ask(batch, count, run, askers, i);
    return count;
}

/* Pairs up the eight themselves. Each is tested against the four after it, counted round the eight,
 * which takes half as many steps as each asking in turn. */
QS_AVX2 QS_INLINE size_t pair_eight(qs_batch *batch, size_t count, wide_run run)
{
    __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
#pragma GCC unroll 4
    for (int step = 1; step <= 4; step++) {
        lanes = _mm256_add_epi32(lanes, _mm256_set1_epi32(1));
        wide_box others = {_mm256_permutevar8x32_ps(run.boxes.min_x, lanes),
                           _mm256_permutevar8x32_ps(run.boxes.min_y, lanes),
                           _mm256_permutevar8x32_ps(run.boxes.max_x, lanes),
                           _mm256_permutevar8x32_ps(run.boxes.max_y, lanes)};
        unsigned hits = meet(others, run.boxes) & (step < 4 ? 0xff : 0x0f);
        __m256i first = lanes_of(hits);
        __m256i second = _mm256_add_epi32(first, _mm256_set1_epi32(step));
        _mm256_storeu_si256((__m256i *)(batch->a + count),
                            _mm256_permutevar8x32_epi32(run.slots, first));
        _mm256_storeu_si256((__m256i *)(batch->b + count),
                            _mm256_permutevar8x32_epi32(run.slots, second));
        count += (size_t)__builtin_popcount(hits);
    }
    return count;
}

QS_AVX2 static void scan_together(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                                  const qs_columns *askers, size_t first, uint64_t chosen)
{
    qs_columns from = qs_columns_from(askers, first);
    for (size_t at = run.begin; at < run.end && !scanner->sink->full; at += 8) {
        wide_run eight = load_run(columns, at, run.end);
        size_t count = scanner->batch.count;
        for (uint64_t left = chosen; left; left &= left - 1)
            count = ask(&scanner->batch, count, eight, &from, _tzcnt_u64(left));
        qs_scanner_set_count(scanner, count);
    }
}

QS_AVX2 static void scan_many(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                              const qs_columns *askers, size_t first, uint64_t chosen)
{
    bool are_few = __builtin_popcountll(chosen) <= FEW_ASKERS &&
                   run.end - run.begin - 1 < QS_BATCH / FEW_ASKERS;
    (are_few ? scan_each : scan_together)(scanner, columns, run, askers, first, chosen);
}

QS_AVX2 static void scan_within(qs_scanner *scanner, const qs_columns *columns, qs_slice run)
{
    qs_columns from = *columns;
    for (size_t at = run.begin; at < run.end; at += 8) {
        wide_run eight = load_run(&from, at, run.end);
        size_t count = pair_eight(&scanner->batch, scanner->batch.count, eight);
        qs_scanner_set_count(scanner,
                             ask_all(&scanner->batch, count, eight, &from, at + 8, run.end));
    }
}

QS_AVX2 static void scan_blocks(qs_scanner *scanner, const qs_columns *columns,
                                const qs_scan_block *blocks, size_t count)
{
    qs_columns from = *columns;
    qs_batch *batch = &scanner->batch;
    for (const qs_scan_block *it = blocks; it < blocks + count; it++) {
        if (it->near_end - it->begin + it->far_end - it->far_begin > QS_MOST_ASKERS) {
            qs_scan_blocks_in_parts(scanner, columns, it, 1); /* the batch might overflow */
            continue;
        }
        wide_run eight = load_run(&from, it->begin, it->end);
        size_t found = pair_eight(batch, batch->count, eight);
        found = ask_all(batch, found, eight, &from, it->end, it->near_end);
        qs_scanner_set_count(scanner,
                             ask_all(batch, found, eight, &from, it->far_begin, it->far_end));
    }
}

const qs_scan_kernels qs_scan_avx2 = {scan_one, select_boxes, scan_many, scan_within, scan_blocks};
#endif
