/* Whatever can be raced over a workload's frames: our engine under some settings, or a peer. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "base/memory.h"
#include "peers/peer.h"

typedef struct frame_sample {
    uint64_t ns, contacts;
} frame_sample;

typedef struct contender contender;

struct contender {
    char name[128];
    uint32_t frames, warm_up; /* the first `warm_up` frames are not timed */
    bool is_yardstick;        /* ratios are to the fastest of these */
    bool must_agree;          /* in every frame's contact count, with the first contender */
    uint32_t threads;         /* of ours */
    const peer *peer;         /* NULL for ours */
    double knobs[PEER_KNOBS];
    const qs_scenario *scenario;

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

/* One with no functions yet. It keeps the scenario. */
contender contender_for(const char *name, const qs_scenario *scenario);

/* Runs it up to frame `last`. */
qs_status contender_run_to(contender *self, uint32_t last, qs_error *error);

/* Of the timed frames so far, which it sorts. */
frame_times contender_times(contender *self);

double contender_mean_contacts(const contender *self);
void contender_free(contender *self);

#endif
