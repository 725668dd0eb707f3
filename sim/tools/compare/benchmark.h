/* The benchmark of the variants on one input: preparation, a warm-up that checks them, and then
 * timed rounds. */
#ifndef QS_TOOLS_COMPARE_BENCHMARK_H
#define QS_TOOLS_COMPARE_BENCHMARK_H

#include "file/progress.h"
#include "tools/compare/comparison.h"
#include "tools/compare/variants.h"

/* In the order in which they warm up, so that one that may be very slow can be dropped by the time
 * of a faster one. */
typedef enum qs_variant_kind {
    QS_BUILT_IN,
    QS_PLUGIN,
    QS_BRUTE_FORCE
} qs_variant_kind;

typedef struct qs_frame_times {
    uint64_t total, broadphase;
} qs_frame_times;

typedef struct qs_variant_run {
    qs_entry entry;
    qs_variant_kind kind;
    bool in_shard; /* this shard reports it: its own, the reference, or one that it found wrong */
    qs_frame_times *fastest; /* each frame's least so far, once it has warmed up */
    uint64_t warm_up_ns;     /* the sum of its fastest frames */
    double scenario_bytes;   /* of the heap, that its copy of the scenario takes */
    bool is_confirmed;       /* by a second play, as the slowest */
} qs_variant_run;

/* Fill the first group, and free it whatever happens. */
typedef struct qs_benchmark {
    const qs_compare_input *input;
    qs_shard shard;
    uint32_t repeats; /* 0 to fit them to a few seconds */
    bool searching;   /* nobody asked for these variants, so they are dropped more readily */
    qs_progress progress;

    QS_ARRAY(qs_variant_run)
    runs; /* in the order of the warm-up; the first is the reference */
} qs_benchmark;

/* Checks every variant, so that a mistake is found before any work is done. It names the table. */
qs_status qs_benchmark_prepare(qs_benchmark *benchmark, const qs_variants *variants,
                               qs_table *table, qs_error *error);

/* Plays each once, untimed, to drop those that are far too slow and catch those that lose pairs. */
qs_status qs_benchmark_warm_up(qs_benchmark *benchmark, qs_error *error);

/* Makes room for a variant's fastest times, of which it has none yet. False without memory. */
bool qs_start_fastest(qs_variant_run *variant, size_t frames);

/* Times the rest, and moves this shard's entries to the table. */
qs_status qs_benchmark_run(qs_benchmark *benchmark, qs_table *table, qs_error *error);

void qs_benchmark_free(qs_benchmark *benchmark);

#endif
