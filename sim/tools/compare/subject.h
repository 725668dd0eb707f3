/* An input of a comparison, scenario or trace, and one play of it under a variant. */
#ifndef QS_TOOLS_COMPARE_SUBJECT_H
#define QS_TOOLS_COMPARE_SUBJECT_H

#include "tools/compare/recording.h"

typedef struct qs_subject {
    const char *source;
    json_t *document; /* for a trace, a scenario with no bodies that holds the pipeline */
    json_t *sets;     /* assignments that come before every variant's */
    bool is_trace;
    qs_recording recording;
    qs_error warning; /* empty if there is none */
} qs_subject;

/* Fills a zeroed subject, which keeps `path` and a reference to `sets`. Close it even if this
 * fails. */
qs_status qs_subject_open(const char *path, json_t *sets, qs_subject *subject, qs_error *error);
void qs_subject_close(qs_subject *subject);

/* On success the caller owns *scenario. `variant` may be NULL. */
qs_status qs_subject_stage(const qs_subject *subject, const json_t *variant, qs_scenario **scenario,
                           qs_error *error);

typedef struct qs_take {
    const qs_subject *subject;
    const qs_scenario *scenario;
    qs_player *player; /* NULL for a trace */
    qs_world *world;   /* NULL for a scenario */
    size_t next_cue;
    size_t played, frames;
    qs_frame_stats stats; /* of the latest frame */
} qs_take;

/* The scenario must outlive the take. End the take even if this fails. */
qs_status qs_take_start(qs_take *take, const qs_subject *subject, const qs_scenario *scenario,
                        qs_error *error);
void qs_take_end(qs_take *take);

qs_status qs_take_step(qs_take *take, qs_error *error);
const qs_world *qs_take_world(const qs_take *take);

/* The latest frame's number, as the input counts. */
uint64_t qs_take_frame(const qs_take *take);

/* The result may be in `buffer`. */
const char *qs_take_name(const qs_take *take, qs_body_id id, qs_name_buffer *buffer);

#endif
