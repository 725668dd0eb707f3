/* Whatever can be timed over a workload's frames: our engine under some settings, or an outside
 * one. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "base/memory.h"
#include "engines/engine.h"

/* For a trial of an outside engine's settings. Each frame counts with its fastest round. */
enum {
    TRIAL_ROUNDS = 2
};

typedef struct frame_sample {
    uint64_t ns, contacts;
    bool has_wave; /* a spawner made bodies in it */
} frame_sample;

typedef QS_ARRAY(double) frame_ns;

typedef struct subject subject;

struct subject {
    char name[128];
    uint32_t frames, warm_up;     /* the first `warm_up` frames are not timed */
    bool is_baseline;             /* ratios are to the fastest of these */
    bool must_agree;              /* in every frame's contact count, with the first subject */
    uint32_t threads;             /* of ours */
    const outside_engine *engine; /* NULL for ours */
    double settings[ENGINE_SETTINGS];
    const qs_scenario *scenario;
    double turn;       /* degrees a frame, as in engines/steering.h; or 0 */
    uint32_t vertices; /* of each polygon, for polygon_subject.h */
    uint32_t rays;     /* in each frame, for library_subjects.h */

    /* Goes back to the first frame. `stop` follows, even if this fails. */
    qs_status (*start)(subject *self, qs_error *error);
    qs_status (*step)(subject *self, frame_sample *sample, qs_error *error);
    void (*stop)(subject *self);
    void *state;

    QS_ARRAY(uint64_t) contacts; /* in each frame of the latest round */
    frame_ns ns;                 /* each timed frame's fastest, over the rounds */
    frame_ns ns_without_waves;   /* the same, less the frames in which a wave spawns */
    uint32_t wave_frames;        /* timed so far in this round */
};

/* The median is left out, since it ignores the dearest frames. */
typedef enum statistic {
    MEAN,
    P99,
    STATISTICS
} statistic;

extern const char *const statistic_names[STATISTICS];

typedef struct frame_times {
    double ns[STATISTICS];
} frame_times;

/* One with no functions yet. It keeps the scenario. */
subject subject_for(const char *name, const qs_scenario *scenario);

/* Runs it up to frame `last`. */
qs_status subject_run_to(subject *self, uint32_t last, qs_error *error);

/* It reorders the frames, so call it after the last round. */
frame_times times_of(frame_ns *frames);

double subject_mean_contacts(const subject *self);
void subject_free(subject *self);

#endif
