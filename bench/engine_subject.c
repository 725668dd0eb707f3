#include "engine_subject.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>

static qs_status start(subject *self, qs_error *error)
{
    (void)error;
    self->state = self->engine->create(self->scenario, self->turn, self->settings);
    return QS_OK;
}

static qs_status step(subject *self, frame_sample *sample, qs_error *error)
{
    (void)error;
    uint64_t started = qs_now_ns();
    uint64_t contacts = self->engine->step(self->state);
    *sample = (frame_sample){.ns = qs_now_ns() - started, .contacts = contacts};
    return QS_OK;
}

static void stop(subject *self)
{
    self->engine->destroy(self->state);
    self->state = NULL;
}

subject engine_subject(const outside_engine *library, const qs_scenario *scenario)
{
    subject self = subject_for(library->name, scenario);
    self.engine = library;
    self.start = start;
    self.step = step;
    self.stop = stop;
    for (size_t i = 0; i < ENGINE_SETTINGS; i++)
        self.settings[i] = library->settings[i].initial;
    return self;
}

/* The choices take turns, so that a busy moment on the machine slows them all alike. */
static qs_status run_trials(subject trials[SETTING_CHOICES], uint32_t round, qs_error *error)
{
    uint32_t turns = 3, frames_a_turn = 1 + trials[0].frames / 40, first = trials[0].warm_up;
    qs_status status = QS_OK;
    for (size_t i = 0; i < SETTING_CHOICES; i++) {
        trials[i].contacts.count = 0;
        start(&trials[i], error);
    }
    for (uint32_t turn = 1; turn <= turns; turn++) {
        uint32_t last = first + turn * frames_a_turn + (turn < turns ? round : 0);
        for (size_t i = 0; i < SETTING_CHOICES && status == QS_OK; i++)
            status = subject_run_to(&trials[i], last, error);
    }
    for (size_t i = 0; i < SETTING_CHOICES; i++)
        stop(&trials[i]);
    return status;
}

static qs_status tune_setting(subject *self, size_t setting, statistic goal, qs_error *error)
{
    subject trials[SETTING_CHOICES];
    for (size_t i = 0; i < SETTING_CHOICES; i++) {
        trials[i] = *self;
        trials[i].settings[setting] = self->engine->settings[setting].choices[i];
    }
    qs_status status = QS_OK;
    for (uint32_t round = 0; round < TRIAL_ROUNDS && status == QS_OK; round++)
        status = run_trials(trials, round, error);
    double best_ns = INFINITY;
    for (size_t i = 0; i < SETTING_CHOICES; i++) {
        double ns = status == QS_OK ? times_of(&trials[i].ns).ns[goal] : INFINITY;
        if (ns < best_ns) {
            best_ns = ns;
            self->settings[setting] = trials[i].settings[setting];
        }
        subject_free(&trials[i]);
    }
    return status;
}

qs_status engine_subject_tune(subject *self, statistic goal, qs_error *error)
{
    for (size_t i = 0; i < ENGINE_SETTINGS && self->engine->settings[i].name; i++)
        QS_TRY(tune_setting(self, i, goal, error));
    return QS_OK;
}
