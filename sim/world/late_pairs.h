/* Candidates that are found during the move. A body that is pushed, carried or put out of a wall
 * can go where its box did not foresee. Its box is then grown for the rest of the frame, and put to
 * the broadphase. It is also compared with the boxes that the broadphase does not know; through an
 * index, once there have been many such searches. */
#ifndef QS_WORLD_LATE_PAIRS_H
#define QS_WORLD_LATE_PAIRS_H

#include "world/body_index.h"
#include "world/neighbours.h"

/* The bits of `marks`. */
enum {
    QS_HAS_LATE_BOX = 1,
    QS_HAS_GROWN = 2,
    QS_IS_NEIGHBOUR = 4 /* only during one search */
};

typedef struct qs_late_pairs {
    bool started;            /* the rest is filled in for this frame */
    QS_ARRAY(uint8_t) marks; /* by body */
    QS_ARRAY(qs_box) boxes;  /* by body, for those with QS_HAS_LATE_BOX: all that it may cover */
    qs_indices owners;       /* those bodies */
    qs_body_index index;     /* of their boxes */
    qs_indices unindexed;    /* those whose boxes have come or grown since it was built */
    uint64_t scanned;        /* boxes looked at without it since then */
} qs_late_pairs;

void qs_late_pairs_free(const qs_allocator *allocator, qs_late_pairs *late);

static inline bool qs_has_left_its_box(const qs_late_pairs *late, uint32_t body)
{
    return late->started && (late->marks.items[body] & QS_HAS_GROWN);
}

/* Makes every body that may be within `rect` a neighbour of this one, which must have a list. */
void qs_find_late_pairs(qs_world *world, qs_late_pairs *late, qs_neighbours *neighbours,
                        uint32_t body, qs_rect rect);

/* After the move. */
static inline void qs_finish_late_pairs(qs_late_pairs *late)
{
    late->started = false;
}

#endif
