/* How much longer one build takes than another, from noisy runs of the very same frames. */
#ifndef QS_TOOLS_GATE_PACE_H
#define QS_TOOLS_GATE_PACE_H

#include "tools/gate/side.h"

typedef struct qs_pace {
    double baseline_ns, result_ns; /* the sums of each frame's fastest */
    double ratio;                  /* result over baseline; docs/ci.md gives the method */
    bool paired;                   /* the runs were taken as rounds */
} qs_pace;

/* Over the first `frames` of two timed series. False when memory runs out. */
bool qs_measure_pace(const qs_series *baseline, const qs_series *result, size_t frames,
                     qs_pace *pace);

uint64_t qs_fastest(const qs_series *series, size_t frame_index);

#endif
