#include "broadphase/scan.h"

#include <string.h>

#include "base/memory.h"

bool qs_columns_reserve(const qs_allocator *allocator, qs_columns *columns, size_t count)
{
    if (count + QS_SCAN_SLACK <= columns->capacity)
        return true;
    size_t capacity = count + count / 4 + QS_MOST_ASKERS;
    float *sides = qs_allocate(allocator, capacity, 4 * sizeof(float) + sizeof(uint32_t));
    if (!sides)
        return false;
    qs_columns_free(allocator, columns);
    *columns = (qs_columns){sides,
                            sides + capacity,
                            sides + 2 * capacity,
                            sides + 3 * capacity,
                            (uint32_t *)(sides + 4 * capacity),
                            capacity};
    return true;
}

void qs_columns_free(const qs_allocator *allocator, qs_columns *columns)
{
    qs_free(allocator, columns->min_x);
}

qs_box qs_columns_fill(const qs_columns *columns, qs_slice run, const qs_box *boxes)
{
    const qs_columns to = *columns; /* a copy that stores cannot alias */
    qs_box_sum bounds = qs_box_sum_of(&boxes[to.slots[run.begin]]);
    size_t i = run.begin;
    for (; i + 4 <= run.end; i += 4) {
        qs_floats four[4];
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++) {
            four[lane] = qs_floats_load(&boxes[to.slots[i + lane]]);
            bounds = qs_box_sum_add(bounds, &boxes[to.slots[i + lane]]);
        }
        qs_floats_transpose(four);
        qs_floats_store(to.min_x + i, four[0]);
        qs_floats_store(to.min_y + i, four[1]);
        qs_floats_store(to.max_x + i, four[2]);
        qs_floats_store(to.max_y + i, four[3]);
    }
    for (; i < run.end; i++) {
        bounds = qs_box_sum_add(bounds, &boxes[to.slots[i]]);
        qs_columns_put(&to, i, boxes[to.slots[i]], to.slots[i]);
    }
    return qs_box_sum_total(bounds);
}

void qs_askers_start(qs_askers *askers)
{
    askers->count = 0;
    memset(askers->sides, 0, sizeof askers->sides); /* vector loops read past the count */
    askers->columns = (qs_columns){askers->sides[0], askers->sides[1], askers->sides[2],
                                   askers->sides[3], askers->slots,    QS_MOST_ASKERS};
}

/* ---- The portable kernels ---- */

static inline bool meets(const qs_columns *columns, size_t i, const qs_box *box)
{
    return (box->min_x <= columns->max_x[i]) & (columns->min_x[i] <= box->max_x) &
           (box->min_y <= columns->max_y[i]) & (columns->min_y[i] <= box->max_y);
}

static void scan_one(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                     uint32_t slot, qs_batch *batch)
{
    size_t count = batch->count;
    for (size_t i = begin; i < end; i++) {
        /* Writing every pair, and keeping only hits, costs less than a mispredicted branch. */
        batch->a[count] = slot;
        batch->b[count] = columns->slots[i];
        count += meets(columns, i, box);
    }
    batch->count = count;
}

static uint64_t select_boxes(const qs_columns *columns, size_t first, size_t count,
                             const qs_box *box)
{
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++)
        hits |= (uint64_t)meets(columns, first + i, box) << i;
    return hits;
}

static void scan_many(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                      const qs_columns *askers, size_t first, uint64_t chosen)
{
    uint32_t i;
    QS_EACH_BIT (i, chosen, 0) {
        qs_box box = qs_columns_box(askers, first + i);
        qs_scan_uncounted(scanner, columns, run.begin, run.end, &box, askers->slots[first + i]);
    }
}

static void scan_within(qs_scanner *scanner, const qs_columns *columns, qs_slice run)
{
    for (size_t i = run.begin; i < run.end; i++)
        scan_many(scanner, columns, (qs_slice){i + 1, run.end}, columns, i, 1);
}

static void ask_block(qs_scanner *scanner, const qs_columns *columns, qs_slice block,
                      qs_slice askers)
{
    for (size_t first = askers.begin; first < askers.end; first += QS_MOST_ASKERS)
        scanner->kernels->many(scanner, columns, block, columns, first,
                               qs_low_bits(qs_askers_among(askers.end - first)));
}

void qs_scan_blocks_in_parts(qs_scanner *scanner, const qs_columns *columns,
                             const qs_scan_block *blocks, size_t count)
{
    for (const qs_scan_block *it = blocks; it < blocks + count; it++) {
        qs_slice block = {it->begin, it->end};
        scanner->kernels->within(scanner, columns, block);
        ask_block(scanner, columns, block, (qs_slice){it->end, it->near_end});
        ask_block(scanner, columns, block, (qs_slice){it->far_begin, it->far_end});
    }
}

const qs_scan_kernels *qs_scan_kernels_for(qs_vector_path path)
{
    static const qs_scan_kernels portable = {scan_one, select_boxes, scan_many, scan_within,
                                             qs_scan_blocks_in_parts};
#ifdef QS_HAS_X86
    if (path == QS_PATH_AVX2)
        return &qs_scan_avx2;
#endif
    return path == QS_PATH_128 ? &qs_scan_128 : &portable;
}

/* ---- The scanner ---- */

void qs_scanner_start(qs_scanner *scanner, const qs_scan_kernels *kernels, qs_share share,
                      qs_pair_sink *sink)
{
    scanner->kernels = kernels;
    scanner->sink = sink;
    scanner->share = share;
    scanner->owners = NULL;
    scanner->part_of = NULL;
    scanner->filter = QS_NO_FILTER;
    scanner->box_tests = scanner->batch.count = scanner->checked = 0;
}

static void check_parts(qs_scanner *scanner)
{
    qs_batch *batch = &scanner->batch;
    const uint8_t *part_of = scanner->part_of;
    if (part_of) {
        size_t kept = scanner->checked;
        for (size_t i = kept, count = batch->count; i < count; i++) {
            batch->a[kept] = batch->a[i];
            uint32_t slot = batch->b[kept] = batch->b[i];
            kept += part_of[slot] == scanner->part;
        }
        batch->count = kept;
    }
    scanner->checked = batch->count;
}

void qs_scanner_keep_only(qs_scanner *scanner, const uint8_t *part_of, uint8_t part)
{
    check_parts(scanner);
    scanner->part_of = part_of;
    scanner->part = part;
}

void qs_scanner_flush(qs_scanner *scanner)
{
    qs_batch *batch = &scanner->batch;
    check_parts(scanner);
    for (size_t i = 0; scanner->owners && i < batch->count; i++) {
        batch->a[i] = scanner->owners[batch->a[i]];
        batch->b[i] = scanner->owners[batch->b[i]];
    }
    if (batch->count > 0)
        scanner->sink->emit(scanner->sink, batch->a, batch->b, batch->count);
    batch->count = scanner->checked = 0;
}

void qs_scan_onwards(qs_scanner *scanner, const qs_columns *columns, size_t begin, size_t end,
                     size_t last)
{
    for (; begin < end && !scanner->sink->full; begin += QS_MOST_ASKERS) {
        size_t count = qs_askers_among(end - begin);
        scanner->box_tests += count * (count - 1) / 2;
        scanner->kernels->within(scanner, columns, (qs_slice){begin, begin + count});
        if (begin + count < last)
            qs_scan_many(scanner, columns, (qs_slice){begin + count, last}, columns, begin,
                         qs_low_bits(count));
    }
}
