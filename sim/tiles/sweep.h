/* A box that moves through the grid in a straight line. */
#ifndef QS_TILES_SWEEP_H
#define QS_TILES_SWEEP_H

#include "tiles/box.h"

typedef struct qs_tile_hit {
    double time;
    qs_axis axis;
    qs_vec2 position; /* flush, and clear */
} qs_tile_hit;

/* Whether it enters a solid cell before `span`. At an exact corner, x goes first. */
bool qs_tile_box_sweep(const qs_tile_box *box, qs_vec2 position, qs_vec2 rate, double span,
                       qs_tile_hit *hit);

#endif
