#include "peer_contender.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>

typedef struct peer_run {
    crowd bodies;
    void *index;
} peer_run;

static qs_status start(contender *self, qs_error *error)
{
    peer_run *run = self->state = calloc(1, sizeof *run);
    if (!run || !crowd_copy(self->input, &run->bodies))
        return QS_OUT_OF_MEMORY(error);
    run->index = self->peer->create(&run->bodies, self->knobs);
    return run->index ? QS_OK : QS_OUT_OF_MEMORY(error);
}

static qs_status step(contender *self, frame_sample *sample, qs_error *error)
{
    (void)error;
    peer_run *run = self->state;
    uint64_t started = qs_now_ns();
    crowd_advance(&run->bodies);
    sample->contacts = self->peer->count_contacts(run->index);
    sample->ns = qs_now_ns() - started;
    return QS_OK;
}

static void stop(contender *self)
{
    peer_run *run = self->state;
    if (!run)
        return;
    if (run->index)
        self->peer->destroy(run->index);
    crowd_free(&run->bodies);
    free(run);
    self->state = NULL;
}

contender peer_contender(const peer *library, const crowd *bodies, uint32_t frames)
{
    contender self = {.name = library->name, .frames = frames, .peer = library, .input = bodies};
    self.start = start;
    self.step = step;
    self.stop = stop;
    for (size_t i = 0; i < PEER_KNOBS; i++)
        self.knobs[i] = library->knobs[i].initial;
    return self;
}

/* The choices take turns, so that a busy moment on the machine slows them all alike. */
static qs_status run_trials(contender trials[KNOB_CHOICES], qs_error *error)
{
    const crowd *bodies = trials[0].input;
    uint32_t turns = 3, frames_a_turn = 1 + 60000 / (bodies->moving_count + 100);
    for (size_t i = 0; i < KNOB_CHOICES; i++)
        QS_TRY(start(&trials[i], error));
    for (uint32_t turn = 1; turn <= turns; turn++)
        for (size_t i = 0; i < KNOB_CHOICES; i++)
            QS_TRY(contender_run_to(&trials[i], WARM_UP_FRAMES + turn * frames_a_turn, error));
    return QS_OK;
}

static qs_status tune_knob(contender *self, size_t knob, qs_error *error)
{
    contender trials[KNOB_CHOICES];
    for (size_t i = 0; i < KNOB_CHOICES; i++) {
        trials[i] = *self;
        trials[i].knobs[knob] = self->peer->knobs[knob].choices[i];
    }
    qs_status status = run_trials(trials, error);
    double best_ns = INFINITY;
    for (size_t i = 0; i < KNOB_CHOICES; i++) {
        double ns = status == QS_OK ? contender_times(&trials[i]).median_ns : INFINITY;
        if (ns < best_ns) {
            best_ns = ns;
            self->knobs[knob] = trials[i].knobs[knob];
        }
        stop(&trials[i]);
        contender_free(&trials[i]);
    }
    return status;
}

qs_status peer_contender_tune(contender *self, qs_error *error)
{
    for (size_t knob = 0; knob < PEER_KNOBS && self->peer->knobs[knob].name; knob++)
        QS_TRY(tune_knob(self, knob, error));
    return QS_OK;
}
