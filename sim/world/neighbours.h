/* Each body's candidates, for the bodies that must look around during their move. */
#ifndef QS_WORLD_NEIGHBOURS_H
#define QS_WORLD_NEIGHBOURS_H

#include "base/memory.h"
#include "world/bodies.h"

typedef struct qs_neighbour {
    uint32_t other, pair;
} qs_neighbour;

typedef struct qs_neighbour_run {
    uint32_t begin, end;
} qs_neighbour_run;

typedef struct qs_neighbours {
    QS_ARRAY(qs_neighbour) all;
    QS_ARRAY(qs_neighbour_run) runs; /* by body; only those of fast bodies mean anything */
} qs_neighbours;

/* Loops `near`, a const qs_neighbour *, over a body's neighbours, in no particular order. */
#define QS_EACH_NEIGHBOUR(near, neighbours, body)                                 \
    for ((near) = (neighbours)->all.items + (neighbours)->runs.items[body].begin; \
         (near) < (neighbours)->all.items + (neighbours)->runs.items[body].end; (near)++)

#endif
