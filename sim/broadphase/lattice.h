/* What the broadphases that cut space into equal parts have in common. */
#ifndef QS_BROADPHASE_LATTICE_H
#define QS_BROADPHASE_LATTICE_H

#include "broadphase/index.h"

/* The part that holds a coordinate, counted from far below zero, so that no outlier moves the rest.
 * All beyond 2^30 parts either way are as one. */
static inline uint32_t qs_part_at(float coordinate, double parts_per_unit)
{
    double part = coordinate * parts_per_unit + 0x1p30;
    part = part > 1 ? part : 1;
    return (uint32_t)(part < 0x1p31 ? part : 0x1p31);
}

static inline float qs_part_start(uint32_t part, double parts_per_unit)
{
    return (float)((part - 0x1p30) / parts_per_unit);
}

static inline float qs_box_size(qs_box box)
{
    return qs_maxf(box.max_x - box.min_x, box.max_y - box.min_y);
}

/* A size that nearly all the boxes fit in, however large the few others are. */
float qs_usual_size(const qs_index_input *input);

#endif
