/* A rectangle as four floats: how far it reaches to the left, the top, the right and the bottom.
 * Then a union is a maximum, and growing is adding. A point is a rectangle with no size. */
#ifndef QS_WORLD_SIDES_H
#define QS_WORLD_SIDES_H

#include "base/lanes.h"
#include "quadsweep_plugin.h"

/* For keeping them on the heap, which need not be aligned for vectors. */
typedef float qs_sides __attribute__((vector_size(16), aligned(4)));

/* From the order of a qs_box to sides, or back. */
QS_INLINE qs_floats qs_flip_minimums(qs_floats four)
{
    return (qs_floats)((qs_floats_mask)four ^ (qs_floats_mask){INT32_MIN, INT32_MIN, 0, 0});
}

QS_INLINE qs_floats qs_sides_of(qs_xy min, qs_xy max)
{
    return qs_flip_minimums(qs_xy_narrow(min, max));
}

QS_INLINE qs_floats qs_opposite_sides(qs_floats sides)
{
    return (qs_floats){sides[2], sides[3], sides[0], sides[1]};
}

/* With no negative zero, which qs_sides_meet would take for a gap. */
QS_INLINE qs_floats qs_sides_of_box(const qs_box *box)
{
    return qs_flip_minimums(qs_floats_load(box)) + 0;
}

/* A bit for each side on which there is a gap between them. That is exact, since rounding never
 * changes the sign of a sum. */
QS_INLINE uint8_t qs_gaps_between(qs_floats a, qs_floats b)
{
    return (uint8_t)qs_floats_signs(a + qs_opposite_sides(b));
}

QS_INLINE bool qs_sides_meet(qs_floats a, qs_floats b)
{
    return !qs_gaps_between(a, b);
}

#endif
