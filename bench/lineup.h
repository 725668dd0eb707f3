/* Enters contenders for a race, and owns their scenarios. */
#ifndef BENCH_LINEUP_H
#define BENCH_LINEUP_H

#include "race.h"

enum {
    MAX_VARIANTS = 12,
    MAX_OVERRIDES = 8
};

typedef struct bench_options {
    const char *variants[MAX_VARIANTS]; /* each is "KEY=VALUE", or several with commas between */
    size_t variant_count;
    bool quick; /* fewer bodies and frames, once, with untuned peers: a check, not a measurement */
} bench_options;

typedef struct lineup {
    const bench_options *options;
    race race;
    qs_scenario *scenarios[MAX_CONTENDERS];
} lineup;

/* Our engine on one scenario. */
typedef struct entry {
    const char *name;
    const char *scenario; /* its path from scenarios/, without ".json" */
    const char *set[MAX_OVERRIDES];
    uint32_t threads;
    bool is_yardstick, must_agree;
} entry;

qs_status enter_engine(lineup *self, entry what, qs_error *error);

/* The default pipeline, then without its pair cache, then each variant in the options. */
qs_status enter_pipelines(lineup *self, const char *scenario, qs_error *error);

/* A tuned peer, on the first contender's scenario. */
qs_status enter_peer(lineup *self, const peer *library, bool must_agree, qs_error *error);

void lineup_free(lineup *self);

#endif
