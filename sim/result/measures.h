/* A frame's counters and stage times as arrays, with the names that files give them, and their
 * statistics. */
#ifndef QS_RESULT_MEASURES_H
#define QS_RESULT_MEASURES_H

#include "quadsweep.h"

typedef enum qs_counter {
    QS_BODIES,
    QS_CANDIDATES,
    QS_BOX_TESTS,
    QS_CONTACTS,
    QS_BEGINS,
    QS_ENDS,
    QS_WALL_HITS,
    QS_SUBSTEPS,
    QS_COUNTER_COUNT
} qs_counter;

enum {
    /* The way in which work (candidates, box tests and sub-steps) is counted. Raise it when a
     * change to the engine alters those counts, so that users' baselines do not fail on it. */
    QS_WORK_VERSION = 5
};

typedef enum qs_timing {
    QS_TOTAL_NS,
    QS_MOVE_NS,
    QS_BROADPHASE_NS,
    QS_NARROWPHASE_NS,
    QS_EVENTS_NS,
    QS_TIMING_COUNT
} qs_timing;

extern const char *const qs_counter_names[QS_COUNTER_COUNT];
extern const char *const qs_timing_names[QS_TIMING_COUNT];

typedef struct qs_measures {
    uint64_t counts[QS_COUNTER_COUNT];
    uint64_t ns[QS_TIMING_COUNT];
} qs_measures;

qs_measures qs_measures_of(const qs_frame_stats *stats);

/* Percentiles are by nearest rank, so each is a value that was measured. */
typedef struct qs_spread {
    uint64_t median, p95, p99, max, mean;
} qs_spread;

/* These three reorder the values, which must be finite. */
qs_spread qs_spread_of(double *ns, size_t count);

/* Of at least one value: the one with `rank` others before it, in ascending order; and the middle
 * one, or the mean of the middle two. */
double qs_value_at_rank(double *values, size_t count, size_t rank);
double qs_median(double *values, size_t count);

#endif
