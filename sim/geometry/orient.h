/* Which side of a line a point is on, decided exactly, so that no test has a crack in it. */
#ifndef QS_GEOMETRY_ORIENT_H
#define QS_GEOMETRY_ORIENT_H

#include "base/vec.h"

int qs_orient_exactly(qs_vec2 from, qs_vec2 to, qs_vec2 point);

/* The sign of cross(to - from, point - from). Outlines wind so that their inside is positive. */
static inline int qs_orient(qs_vec2 from, qs_vec2 to, qs_vec2 point)
{
    double left = (to.x - from.x) * (point.y - from.y);
    double right = (to.y - from.y) * (point.x - from.x);
    /* Beyond this bound, rounding cannot have changed the sign. */
    if (fabs(left - right) > 0x1p-51 * (fabs(left) + fabs(right)))
        return left > right ? 1 : -1;
    return qs_orient_exactly(from, to, point);
}

/* Whether two closed segments share a point. */
bool qs_segments_meet(qs_vec2 a, qs_vec2 b, qs_vec2 c, qs_vec2 d);

#endif
