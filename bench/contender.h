/* Whatever can be raced over a workload's frames: our engine under some settings, or a peer. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "base/memory.h"
#include "peer.h"

typedef struct frame_sample {
    uint64_t ns, contacts;
} frame_sample;

typedef struct contender contender;

struct contender {
    const char *name;
    uint32_t frames;
    const peer *peer; /* NULL for ours */
    double knobs[PEER_KNOBS];
    const void *input; /* what `start` starts from */

    /* Goes back to the first frame. `stop` follows, even if this fails. */
    qs_status (*start)(contender *self, qs_error *error);
    qs_status (*step)(contender *self, frame_sample *sample, qs_error *error);
    void (*stop)(contender *self);
    void *state;

    QS_ARRAY(uint64_t) contacts; /* in each frame of the latest round */
    QS_ARRAY(uint64_t) ns;       /* of each timed frame, in every round */
};

typedef struct frame_times {
    double median_ns, mean_ns;
} frame_times;

/* Runs it up to frame `last`. The first few frames warm it up, and are not timed. */
qs_status contender_run_to(contender *self, uint32_t last, qs_error *error);

/* Of the timed frames so far, which it sorts. */
frame_times contender_times(contender *self);

double contender_mean_contacts(const contender *self);
void contender_free(contender *self);

enum {
    WARM_UP_FRAMES = 3
};

#endif
