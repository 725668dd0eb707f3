/* Boxes around runs of an outline's edges, halved again and again. Neighbours in an outline are
 * near each other, so a search for what lies in a triangle skips most of a large polygon. */
#ifndef QS_GEOMETRY_RUNS_H
#define QS_GEOMETRY_RUNS_H

#include "base/vec.h"

enum {
    QS_MOST_RUNS = 512
};

typedef struct qs_runs {
    uint32_t edges, run_length, run_count;
    qs_rect boxes[2 * QS_MOST_RUNS]; /* box n holds boxes 2n and 2n + 1; the runs' come last */
} qs_runs;

/* Edge i leads from point i to the next. */
void qs_runs_build(qs_runs *runs, const qs_vec2 *points, uint32_t count);

/* Moves *first on to the next edge whose run may meet the triangle, and returns where that run
 * ends. With no such edge, the result is no greater than *first. The triangle is wound positively,
 * or flat. */
uint32_t qs_runs_next(const qs_runs *runs, const qs_vec2 triangle[3], uint32_t *first);

#endif
