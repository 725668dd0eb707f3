#include "crowd.h"

#include <stdlib.h>
#include <string.h>

bool crowd_copy(const crowd *original, crowd *copy)
{
    *copy = *original;
    copy->circles = calloc(original->count, sizeof *copy->circles);
    copy->moves = calloc(original->count, sizeof *copy->moves);
    if (!copy->circles || !copy->moves)
        return false;
    memcpy(copy->circles, original->circles, original->count * sizeof *copy->circles);
    memcpy(copy->moves, original->moves, original->moving_count * sizeof *copy->moves);
    return true;
}

void crowd_free(crowd *bodies)
{
    free(bodies->circles);
    free(bodies->moves);
}

/* A body stops flush with a wall; one that is already past it only may not go further. */
static inline void advance_axis(double *position, double *move, double lowest, double highest)
{
    double from = *position, to = from + *move;
    if (to > highest && *move > 0) {
        to = from > highest ? from : highest;
        *move = -*move;
    } else if (to < lowest && *move < 0) {
        to = from < lowest ? from : lowest;
        *move = -*move;
    }
    *position = to;
}

void crowd_advance(crowd *bodies)
{
    qs_vec2 min = bodies->bounds.min, max = bodies->bounds.max;
    for (uint32_t i = 0; i < bodies->moving_count; i++) {
        circle *body = &bodies->circles[i];
        advance_axis(&body->x, &bodies->moves[i].x, min.x + body->radius, max.x - body->radius);
        advance_axis(&body->y, &bodies->moves[i].y, min.y + body->radius, max.y - body->radius);
    }
}
