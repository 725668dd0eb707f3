/* When each moving body gets a new box. The world is cut into regions with equal shares of the
 * bodies, and the regions take turns, so that every frame does about the same work and asks the
 * broadphase about one neighbourhood. The schedule only decides speed: any would give the same
 * contacts. */
#ifndef QS_WORLD_REFIT_SCHEDULE_H
#define QS_WORLD_REFIT_SCHEDULE_H

#include "base/sort.h"
#include "broadphase/index_set.h"
#include "world/bodies.h"
#include "world/sides.h"

enum {
    QS_MOST_CUTS = 8, /* on each axis */
    QS_LONGEST_PERIOD = QS_MOST_CUTS * QS_MOST_CUTS
};
_Static_assert((int)QS_LONGEST_PERIOD <= (int)QS_LONGEST_BOX_LIFE, "a box lasts for a period");

typedef struct qs_refit_schedule {
    uint32_t period; /* in frames */
    uint32_t turn;   /* this frame's, below that */
    uint32_t region_count;

    /* Columns, each cut into rows. The cuts ascend, and unused ones are not numbers. */
    float x_cuts[QS_MOST_CUTS], y_cuts[QS_MOST_CUTS][QS_MOST_CUTS];
    uint8_t turns[QS_MOST_CUTS][QS_MOST_CUTS];

    /* By turn. Most bodies that are due are still in the region whose turn it is. */
    qs_sides regions[QS_LONGEST_PERIOD];

    qs_keys sample, column, sort_scratch; /* working memory */
} qs_refit_schedule;

void qs_refit_schedule_free(const qs_allocator *allocator, qs_refit_schedule *schedule);

/* Cuts the moving bodies into at most `period` regions. False when memory runs out. */
bool qs_plan_refits(qs_refit_schedule *schedule, const qs_bodies *bodies, uint32_t period,
                    uint32_t region_count);

QS_INLINE unsigned qs_cuts_below(const float *cuts, float place)
{
    unsigned below = qs_floats_bits(qs_floats_load(cuts) < place) |
                     qs_floats_bits(qs_floats_load(cuts + 4) < place) << 4;
    return (unsigned)__builtin_ctz(~below);
}

/* From 1 to the period. */
QS_INLINE uint32_t qs_frames_until_turn(const qs_refit_schedule *schedule, float x, float y)
{
    unsigned column = qs_cuts_below(schedule->x_cuts, x);
    uint32_t turn = schedule->turns[column][qs_cuts_below(schedule->y_cuts[column], y)];
    return turn - schedule->turn + (turn <= schedule->turn ? schedule->period : 0);
}

/* Lists the moving bodies whose `due` is the lowest byte of `frame`. False when memory runs out. */
bool qs_list_due_bodies(const qs_bodies *bodies, uint64_t frame, qs_indices *due);

#endif
