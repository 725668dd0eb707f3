/* Sets up, runs and reports the race for one named workload. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "io/writer.h"

enum {
    MAX_VARIANTS = 12
};

typedef struct bench_options {
    /* Each is "KEY=VALUE", or several with commas between; NULL is the default pipeline. */
    const char *variants[MAX_VARIANTS];
    size_t variant_count;
    bool quick; /* a few frames, once, with untuned peers: a check, not a measurement */
} bench_options;

/* Ends with NULL. */
extern const char *const workload_names[];

/* Fails, with *disagreed set, if the contenders' contact counts differ in any frame. */
qs_status workload_run(const char *name, const bench_options *options, qs_writer *writer,
                       bool *disagreed, qs_error *error);

#endif
