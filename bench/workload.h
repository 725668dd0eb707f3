/* Every race that the benchmark runs. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "lineup.h"

/* Workloads of one kind. */
typedef struct part {
    const char *name, *note;
    qs_status (*enter)(lineup *self, const char *subject, qs_error *error);
} part;

typedef struct workload {
    const char *name;
    const part *part;
    const char *subject; /* a scenario; for the cliffs, a broadphase */
} workload;

/* Ends with one that has no name. */
extern const workload workloads[];

#endif
