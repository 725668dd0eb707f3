#include "broadphase/scan.h"

#include <stdlib.h>

bool qs_columns_reserve(qs_columns *columns, size_t count)
{
    if (count + QS_SCAN_SLACK <= columns->capacity)
        return true;
    size_t capacity = count + count / 4 + 2 * (size_t)QS_SCAN_SLACK;
    float *sides = calloc(capacity, 4 * sizeof(float) + sizeof(uint32_t));
    if (!sides)
        return false;
    qs_columns_free(columns);
    *columns = (qs_columns){sides,
                            sides + capacity,
                            sides + 2 * capacity,
                            sides + 3 * capacity,
                            (uint32_t *)(sides + 4 * capacity),
                            capacity};
    return true;
}

void qs_columns_free(qs_columns *columns)
{
    free(columns->min_x);
}

void qs_scan_portable(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                      uint32_t slot, qs_batch *batch)
{
    size_t count = batch->count;
    for (size_t i = begin; i < end; i++) {
        /* Writing every pair, and keeping only hits, costs less than a mispredicted branch. */
        batch->a[count] = slot;
        batch->b[count] = columns->slots[i];
        bool meets = (box->min_x <= columns->max_x[i]) & (columns->min_x[i] <= box->max_x) &
                     (box->min_y <= columns->max_y[i]) & (columns->min_y[i] <= box->max_y);
        count += meets;
    }
    batch->count = count;
}

qs_scan_kernel *qs_scan_kernel_for(qs_vector_path path)
{
#ifdef QS_HAS_X86
    if (path == QS_PATH_AVX2)
        return qs_scan_avx2;
#endif
    return path == QS_PATH_128 ? qs_scan_128 : qs_scan_portable;
}

void qs_scanner_start(qs_scanner *scanner, qs_scan_kernel *kernel, qs_share share,
                      qs_pair_sink *sink)
{
    scanner->kernel = kernel;
    scanner->sink = sink;
    scanner->share = share;
    scanner->owners = NULL;
    scanner->box_tests = scanner->batch.count = 0;
}

void qs_scanner_flush(qs_scanner *scanner)
{
    qs_batch *batch = &scanner->batch;
    for (size_t i = 0; scanner->owners && i < batch->count; i++) {
        batch->a[i] = scanner->owners[batch->a[i]];
        batch->b[i] = scanner->owners[batch->b[i]];
    }
    if (batch->count > 0)
        scanner->sink->emit(scanner->sink, batch->a, batch->b, batch->count);
    batch->count = 0;
}

void qs_scan_onwards(qs_scanner *scanner, const qs_columns *columns, size_t begin, size_t end,
                     size_t last)
{
    for (size_t i = begin; i < end; i++) {
        qs_box box = qs_columns_box(columns, i);
        qs_scan(scanner, columns, i + 1, last, &box, columns->slots[i]);
    }
}
