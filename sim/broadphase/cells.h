/* What the broadphases that cut space into equal cells have in common. */
#ifndef QS_BROADPHASE_CELLS_H
#define QS_BROADPHASE_CELLS_H

#include "broadphase/index.h"

/* The column and row of a point's cell, counted from far below zero, so that no outlier moves the
 * rest. Coordinates beyond 2^30 cells either way share the outermost cell. Both are to be rounded
 * down. */
QS_INLINE qs_xy qs_cell_of(qs_xy point, double cells_per_unit)
{
    return qs_xy_min(qs_xy_max(point * cells_per_unit + 0x1p30, (qs_xy){1, 1}),
                     (qs_xy){INT32_MAX, INT32_MAX});
}

static inline uint32_t qs_cell_at(float coordinate, double cells_per_unit)
{
    return (uint32_t)qs_cell_of((qs_xy){coordinate, 0}, cells_per_unit)[0];
}

static inline float qs_cell_start(uint32_t cell, double cells_per_unit)
{
    return (float)((cell - 0x1p30) / cells_per_unit);
}

static inline float qs_box_size(qs_box box)
{
    return qs_maxf(box.max_x - box.min_x, box.max_y - box.min_y);
}

/* A size that nearly all the boxes fit in, however large the few others are. */
float qs_usual_size(const qs_index_input *input);

#endif
