#include "peer_contender.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>

static qs_status start(contender *self, qs_error *error)
{
    (void)error;
    self->state = self->peer->create(self->scenario, self->knobs);
    return QS_OK;
}

static qs_status step(contender *self, frame_sample *sample, qs_error *error)
{
    (void)error;
    uint64_t started = qs_now_ns();
    sample->contacts = self->peer->step(self->state);
    sample->ns = qs_now_ns() - started;
    return QS_OK;
}

static void stop(contender *self)
{
    self->peer->destroy(self->state);
    self->state = NULL;
}

contender peer_contender(const peer *library, const qs_scenario *scenario)
{
    contender self = contender_for(library->name, scenario);
    self.peer = library;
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
    uint32_t turns = 3, frames_a_turn = 1 + trials[0].frames / 40, first = trials[0].warm_up;
    for (size_t i = 0; i < KNOB_CHOICES; i++)
        QS_TRY(start(&trials[i], error));
    for (uint32_t turn = 1; turn <= turns; turn++)
        for (size_t i = 0; i < KNOB_CHOICES; i++)
            QS_TRY(contender_run_to(&trials[i], first + turn * frames_a_turn, error));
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
