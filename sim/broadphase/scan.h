/* The inner loop of every built-in broadphase: one box against a run of boxes. */
#ifndef QS_BROADPHASE_SCAN_H
#define QS_BROADPHASE_SCAN_H

#include "base/bits.h"
#include "base/cpu.h"
#include "base/lanes.h"
#include "base/threads.h"
#include "quadsweep_plugin.h"

static inline bool qs_boxes_meet(const qs_box *a, const qs_box *b)
{
    qs_floats first = qs_floats_load(a);
    qs_floats second = qs_floats_load(b);
    return qs_floats_bits(QS_SHUFFLE(first, second, 0, 1, 4, 5) <=
                          QS_SHUFFLE(second, first, 2, 3, 6, 7)) == 15;
}

static inline bool qs_box_contains(const qs_box *outer, const qs_box *inner)
{
    return (outer->min_x <= inner->min_x) & (outer->min_y <= inner->min_y) &
           (inner->max_x <= outer->max_x) & (inner->max_y <= outer->max_y);
}

static inline float qs_minf(float a, float b)
{
    return a < b ? a : b;
}
static inline float qs_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline qs_box qs_box_union(qs_box a, qs_box b)
{
    return (qs_box){qs_minf(a.min_x, b.min_x), qs_minf(a.min_y, b.min_y), qs_maxf(a.max_x, b.max_x),
                    qs_maxf(a.max_y, b.max_y)};
}

/* The union of many boxes, kept in vectors. Only the first two of `min` and the last two of `max`
 * mean anything. */
typedef struct qs_box_sum {
    qs_floats min, max;
} qs_box_sum;

QS_INLINE qs_box_sum qs_box_sum_of(const qs_box *box)
{
    return (qs_box_sum){qs_floats_load(box), qs_floats_load(box)};
}
QS_INLINE qs_box_sum qs_box_sum_add(qs_box_sum sum, const qs_box *box)
{
    return (qs_box_sum){qs_floats_min(sum.min, qs_floats_load(box)),
                        qs_floats_max(sum.max, qs_floats_load(box))};
}
QS_INLINE qs_box qs_box_sum_total(qs_box_sum sum)
{
    return (qs_box){sum.min[0], sum.min[1], sum.max[2], sum.max[3]};
}

#define QS_NO_FILTER ((qs_filter){QS_ALL_LAYERS, QS_ALL_LAYERS})

/* Either filter may be the union of several bodies' filters. */
static inline bool qs_filters_admit(qs_filter a, qs_filter b)
{
    return ((a.layer & b.collides_with) != 0) & ((b.layer & a.collides_with) != 0);
}

static inline qs_filter qs_filter_union(qs_filter a, qs_filter b)
{
    return (qs_filter){a.layer | b.layer, a.collides_with | b.collides_with};
}

/* A kernel may read and write this many items past the end of a run. */
enum {
    QS_SCAN_SLACK = 8
};

/* Boxes, one array a side, so that a vector instruction tests several. */
typedef struct qs_columns {
    float *min_x, *min_y, *max_x, *max_y;
    uint32_t *slots;
    size_t capacity;
} qs_columns;

/* Makes room, losing the contents. False when memory runs out. */
bool qs_columns_reserve(const qs_allocator *allocator, qs_columns *columns, size_t count);
void qs_columns_free(const qs_allocator *allocator, qs_columns *columns);

static inline void qs_columns_put(const qs_columns *columns, size_t at, qs_box box, uint32_t slot)
{
    columns->min_x[at] = box.min_x;
    columns->min_y[at] = box.min_y;
    columns->max_x[at] = box.max_x;
    columns->max_y[at] = box.max_y;
    columns->slots[at] = slot;
}

/* Gives a run whose slots are in place the boxes of those slots, and returns their bounds. */
qs_box qs_columns_fill(const qs_columns *columns, qs_slice run, const qs_box *boxes);

static inline qs_columns qs_columns_from(const qs_columns *columns, size_t first)
{
    return (qs_columns){columns->min_x + first, columns->min_y + first, columns->max_x + first,
                        columns->max_y + first, columns->slots + first, columns->capacity - first};
}

static inline qs_box qs_columns_box(const qs_columns *columns, size_t at)
{
    return (qs_box){columns->min_x[at], columns->min_y[at], columns->max_x[at], columns->max_y[at]};
}

enum {
    QS_BATCH = 512,
    QS_LARGEST_BATCH = 2 * QS_BATCH,
    QS_MOST_ASKERS = QS_BATCH / QS_SCAN_SLACK
};

/* A few boxes that are put to an index together. */
typedef struct qs_askers {
    size_t count;
    qs_columns columns; /* in the arrays below */
    float sides[4][QS_MOST_ASKERS];
    uint32_t slots[QS_MOST_ASKERS];
} qs_askers;

void qs_askers_start(qs_askers *askers);

/* How many of some boxes can ask at once. */
static inline size_t qs_askers_among(size_t count)
{
    return count < QS_MOST_ASKERS ? count : QS_MOST_ASKERS;
}

/* Pairs that wait to be handed over. */
typedef struct qs_batch {
    size_t count;
    uint32_t a[QS_LARGEST_BATCH + QS_SCAN_SLACK], b[QS_LARGEST_BATCH + QS_SCAN_SLACK];
} qs_batch;

/* Up to QS_SCAN_SLACK boxes in a row, which are paired with each other, and with two later runs. */
typedef struct qs_scan_block {
    uint32_t begin, end;
    uint32_t near_end;           /* the first run follows the block */
    uint32_t far_begin, far_end; /* and the second does not overlap that */
} qs_scan_block;

typedef struct qs_scanner qs_scanner;

/* Every vector path has these loops, and they find the same pairs. */
typedef struct qs_scan_kernels {
    /* Appends (slot, s) for each slot s of the run whose box meets `box`, in order. */
    void (*one)(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                uint32_t slot, qs_batch *batch);
    /* A bit for each of up to QS_MOST_ASKERS boxes from `first` on, set if it meets `box`. */
    uint64_t (*select)(const qs_columns *columns, size_t first, size_t count, const qs_box *box);
    /* Pairs the boxes of `askers` that have a bit in `chosen`, counted from `first`, with the run.
     */
    void (*many)(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                 const qs_columns *askers, size_t first, uint64_t chosen);
    /* Pairs up the boxes of a run of at most QS_MOST_ASKERS. */
    void (*within)(qs_scanner *scanner, const qs_columns *columns, qs_slice run);
    void (*blocks)(qs_scanner *scanner, const qs_columns *columns, const qs_scan_block *blocks,
                   size_t count);
} qs_scan_kernels;

extern const qs_scan_kernels qs_scan_128, qs_scan_avx2;
const qs_scan_kernels *qs_scan_kernels_for(qs_vector_path path);

struct qs_scanner {
    const qs_scan_kernels *kernels;
    qs_pair_sink *sink;
    qs_share share;
    const uint32_t *owners; /* if set, the numbers found are indices into this, which gives slots */
    const uint8_t *part_of; /* if set, a pair is kept only if this gives `part` for its second */
    uint8_t part;
    size_t checked;   /* how many of the batch are past that test */
    qs_filter filter; /* of the boxes that are being queried, for an index that can use it */
    uint64_t box_tests;
    qs_batch batch;
};

void qs_scanner_start(qs_scanner *scanner, const qs_scan_kernels *kernels, qs_share share,
                      qs_pair_sink *sink);

/* Sets `part_of` and `part` for the pairs that are found from now on. */
void qs_scanner_keep_only(qs_scanner *scanner, const uint8_t *part_of, uint8_t part);

/* Hands over what has been found so far. */
void qs_scanner_flush(qs_scanner *scanner);

/* After at most QS_BATCH pairs have been appended to the batch. */
static inline void qs_scanner_set_count(qs_scanner *scanner, size_t count)
{
    scanner->batch.count = count;
    if (count >= QS_BATCH)
        qs_scanner_flush(scanner);
}

static inline void qs_scanner_add(qs_scanner *scanner, uint32_t a, uint32_t b)
{
    scanner->batch.a[scanner->batch.count] = a;
    scanner->batch.b[scanner->batch.count] = b;
    qs_scanner_set_count(scanner, scanner->batch.count + 1);
}

static inline void qs_scan_uncounted(qs_scanner *scanner, const qs_columns *columns, size_t begin,
                                     size_t end, const qs_box *box, uint32_t slot)
{
    for (; begin < end && !scanner->sink->full; begin += QS_BATCH) {
        scanner->kernels->one(columns, begin, end - begin > QS_BATCH ? begin + QS_BATCH : end, box,
                              slot, &scanner->batch);
        qs_scanner_set_count(scanner, scanner->batch.count);
    }
}

/* Pairs `slot` with each slot of the run whose box meets `box`. */
static inline void qs_scan(qs_scanner *scanner, const qs_columns *columns, size_t begin, size_t end,
                           const qs_box *box, uint32_t slot)
{
    scanner->box_tests += end - begin;
    qs_scan_uncounted(scanner, columns, begin, end, box, slot);
}

/* The kernels of the same names, with the counting of tests. */
static inline uint64_t qs_scan_select(qs_scanner *scanner, const qs_columns *columns, size_t first,
                                      size_t count, const qs_box *box)
{
    scanner->box_tests += count;
    return scanner->kernels->select(columns, first, count, box);
}
static inline void qs_scan_many(qs_scanner *scanner, const qs_columns *columns, qs_slice run,
                                const qs_columns *askers, size_t first, uint64_t chosen)
{
    scanner->box_tests += qs_count_bits(chosen) * (run.end - run.begin);
    if (chosen)
        scanner->kernels->many(scanner, columns, run, askers, first, chosen);
}

/* The kernel `blocks`, by way of the others. */
void qs_scan_blocks_in_parts(qs_scanner *scanner, const qs_columns *columns,
                             const qs_scan_block *blocks, size_t count);

/* Pairs each box of [begin, end) with those after it, up to `last`. */
void qs_scan_onwards(qs_scanner *scanner, const qs_columns *columns, size_t begin, size_t end,
                     size_t last);

#endif
