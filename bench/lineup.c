#include "lineup.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "engine_contender.h"
#include "peer_contender.h"

qs_status enter_engine(lineup *self, entry what, qs_error *error)
{
    const char *overrides[MAX_OVERRIDES + 2];
    size_t count = 0;
    if (self->options->quick)
        overrides[count++] = "spawners.0.count=500";
    for (size_t i = 0; i < MAX_OVERRIDES && what.set[i]; i++)
        overrides[count++] = what.set[i];
    if (self->options->quick)
        overrides[count++] = "frames=6";
    char path[64];
    snprintf(path, sizeof path, "scenarios/%s.json", what.scenario);
    qs_scenario **scenario = &self->scenarios[self->race.count];
    QS_TRY(qs_scenario_load(path, overrides, count, scenario, error));

    contender *entrant = &self->race.contenders[self->race.count++];
    *entrant = engine_contender(what.name, *scenario);
    entrant->threads = what.threads;
    entrant->is_yardstick = what.is_yardstick;
    entrant->must_agree = what.must_agree;
    return QS_OK;
}

static qs_status enter_variant(lineup *self, const char *scenario, const char *variant,
                               qs_error *error)
{
    entry what = {variant, scenario, .must_agree = true};
    char text[512], *rest = NULL;
    size_t count = 0;
    if (snprintf(text, sizeof text, "%s", variant) >= (int)sizeof text)
        return QS_FAIL(error, QS_INVALID, "a variant may have at most %zu bytes", sizeof text - 1);
    for (char *part = strtok_r(text, ",", &rest); part; part = strtok_r(NULL, ",", &rest)) {
        if (strstr(part, "pipeline.") != part || count == MAX_OVERRIDES)
            return QS_FAIL(error, QS_INVALID,
                           "the variant \"%s\" must be up to %d of pipeline.KEY=VALUE", variant,
                           MAX_OVERRIDES);
        what.set[count++] = part;
    }
    return enter_engine(self, what, error);
}

qs_status enter_pipelines(lineup *self, const char *scenario, qs_error *error)
{
    QS_TRY(enter_engine(self, (entry){"default", .scenario = scenario}, error));
    QS_TRY(enter_variant(self, scenario, "pipeline.margin=0", error));
    for (size_t i = 0; i < self->options->variant_count; i++)
        QS_TRY(enter_variant(self, scenario, self->options->variants[i], error));
    return QS_OK;
}

qs_status enter_peer(lineup *self, const peer *library, bool must_agree, qs_error *error)
{
    contender *entrant = &self->race.contenders[self->race.count++];
    *entrant = peer_contender(library, self->scenarios[0]);
    entrant->is_yardstick = library != &known_pairs;
    entrant->must_agree = must_agree;
    return self->options->quick ? QS_OK : peer_contender_tune(entrant, error);
}

void lineup_free(lineup *self)
{
    race_free(&self->race);
    for (size_t i = 0; i < MAX_CONTENDERS; i++)
        qs_scenario_destroy(self->scenarios[i]);
}
