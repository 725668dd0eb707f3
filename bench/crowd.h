/* The peers' copy of a workload: circles that bounce inside bounds, moved as the engine moves them.
 */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "quadsweep.h"

typedef struct circle {
    double x, y, radius;
} circle;

typedef struct crowd {
    circle *circles; /* the moving ones come first */
    qs_vec2 *moves;  /* of those, in a frame */
    uint32_t count, moving_count;
    qs_rect bounds;
} crowd;

/* False when memory runs out. Free the copy either way. */
bool crowd_copy(const crowd *original, crowd *copy);
void crowd_free(crowd *bodies);

/* Moves it on by one frame. */
void crowd_advance(crowd *bodies);

static inline bool circles_touch(const circle *a, const circle *b)
{
    double dx = b->x - a->x, dy = b->y - a->y, reach = a->radius + b->radius;
    return dx * dx + dy * dy <= reach * reach;
}

#endif
