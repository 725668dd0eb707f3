/* Contenders take turns in blocks of frames, so that a machine's drifting speed cancels in ratios.
 */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "contender.h"

enum {
    MAX_CONTENDERS = 24
};

typedef struct race {
    const char *workload;
    contender contenders[MAX_CONTENDERS];
    size_t count;
    uint32_t rounds; /* run so far */
} race;

/* Runs each contender once through all its frames, from a fresh start. */
qs_status race_run_round(race *self, qs_error *error);

/* False, naming the first frame and contender, if a contact count differed in the latest round. */
bool race_counts_agree(const race *self, qs_error *error);

void race_free(race *self);

#endif
