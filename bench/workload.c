#include "workload.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine_contender.h"
#include "peer_contender.h"
#include "race.h"
#include "report.h"
#include "scenario_crowd.h"

const char *const workload_names[] = {"uniform-500",  "dense-500", "uniform-10k",
                                      "dense-10k",    "mixed-10k", "static-10k",
                                      "uniform-100k", "horde",     NULL};

static const peer *const peers[] = {&box2d_peer, &chipmunk_peer};
_Static_assert(MAX_VARIANTS + QS_COUNT(peers) <= MAX_CONTENDERS, "a race must hold them all");

/* Small workloads are over in a blink, so they go on for more rounds. */
static const uint64_t least_race_ns = 3000000000;

typedef struct workload {
    const bench_options *options;
    race race;
    qs_scenario *scenarios[MAX_CONTENDERS];
    crowd bodies;
    bool disagreed;
} workload;

static qs_status enter_engine(workload *self, const char *name, const char *path,
                              const char *variant, qs_error *error)
{
    char text[512], *rest = NULL;
    const char *overrides[sizeof text / 2 + 1];
    size_t count = 0;
    if (snprintf(text, sizeof text, "%s", variant ? variant : "") >= (int)sizeof text)
        return QS_FAIL(error, QS_INVALID, "a variant may have at most %zu bytes", sizeof text - 1);
    for (char *part = strtok_r(text, ",", &rest); part; part = strtok_r(NULL, ",", &rest)) {
        if (strstr(part, "pipeline.") != part)
            return QS_FAIL(error, QS_INVALID,
                           "the variant \"%s\" would change the workload; use pipeline.KEY=VALUE",
                           part);
        overrides[count++] = part;
    }
    if (self->options->quick)
        overrides[count++] = "frames=20";
    qs_scenario **scenario = &self->scenarios[self->race.count];
    QS_TRY(qs_scenario_load(path, overrides, count, scenario, error));
    self->race.contenders[self->race.count++] = engine_contender(name, *scenario);
    return QS_OK;
}

static qs_status enter_variants(workload *self, const char *path, qs_error *error)
{
    for (size_t i = 0; i < self->options->variant_count; i++) {
        const char *variant = self->options->variants[i];
        QS_TRY(enter_engine(self, variant ? variant : "quadsweep", path, variant, error));
    }
    return QS_OK;
}

static qs_status enter_peers(workload *self, qs_error *error)
{
    QS_TRY(scenario_crowd(self->scenarios[0], &self->bodies, error));
    for (size_t i = 0; i < QS_COUNT(peers); i++) {
        contender *entrant = &self->race.contenders[self->race.count++];
        *entrant = peer_contender(peers[i], &self->bodies, self->scenarios[0]->frames);
        if (!self->options->quick)
            QS_TRY(peer_contender_tune(entrant, error));
    }
    return QS_OK;
}

static qs_status run_rounds(workload *self, qs_error *error)
{
    uint64_t deadline = qs_now_ns() + least_race_ns;
    do {
        QS_TRY(race_run_round(&self->race, error));
    } while (!self->options->quick && qs_now_ns() < deadline);
    return QS_OK;
}

static qs_status race_the_peers(workload *self, qs_writer *writer, qs_error *error)
{
    char path[64];
    snprintf(path, sizeof path, "scenarios/bench/%s.json", self->race.workload);
    QS_TRY(enter_variants(self, path, error));
    QS_TRY(enter_peers(self, error));
    QS_TRY(run_rounds(self, error));
    self->disagreed = !race_counts_agree(&self->race, error);
    if (self->disagreed)
        return QS_INVALID;
    report_against_peers(writer, &self->race);
    return QS_OK;
}

/* The peers cannot play the horde, so it is measured against as many plain circles. */
static qs_status race_the_horde(workload *self, qs_writer *writer, qs_error *error)
{
    QS_TRY(enter_variants(self, "scenarios/horde.json", error));
    QS_TRY(enter_engine(self, "dense-500", "scenarios/bench/dense-500.json", NULL, error));
    QS_TRY(run_rounds(self, error));
    report_against_last(writer, &self->race);
    return QS_OK;
}

qs_status workload_run(const char *name, const bench_options *options, qs_writer *writer,
                       bool *disagreed, qs_error *error)
{
    workload self = {.options = options, .race.workload = name};
    qs_status status = strcmp(name, "horde") == 0 ? race_the_horde(&self, writer, error)
                                                  : race_the_peers(&self, writer, error);
    *disagreed = self.disagreed;
    race_free(&self.race);
    crowd_free(&self.bodies);
    for (size_t i = 0; i < MAX_CONTENDERS; i++)
        qs_scenario_destroy(self.scenarios[i]);
    return status;
}
