#include "tools/compare/race.h"

#include <math.h>

#include "base/error.h"
#include "base/vec.h"
#include "base/words.h"
#include "tools/compare/losses.h"

enum {
    FEWEST_REPEATS = 5,
    MOST_REPEATS = 30,

    /* Every repeat does the same work, so a frame that takes over this many times its own fastest
     * was interrupted, and counts as no longer. */
    LONGEST_STRETCH = 2
};

static const double TIME_TO_FILL_NS = 2e9;

/* ---- Entering ---- */

static qs_breed breed_of(const qs_scenario *scenario)
{
    for (size_t i = 0; i < scenario->settings.count; i++)
        if (strcmp(scenario->settings.items[i].name, "broadphase") == 0 &&
            strcmp(scenario->settings.items[i].value, "brute") == 0)
            return QS_BRUTE_FORCE;
    return scenario->plugin.table ? QS_PLUG_IN : QS_BUILT_IN;
}

/* Settings clash only under some motions. A variant that is fine under another has no mistake in
 * it; it merely does not apply. */
static bool only_clashes(const qs_subject *subject, json_t *assignments)
{
    json_t *milder = json_copy(assignments);
    json_t *chosen = qs_pipeline_of(assignments);
    const json_t *motion = json_object_get(json_object_get(chosen, "pipeline"), "motion");
    bool clashes =
        (!motion || (json_is_string(motion) && qs_same_word(json_string_value(motion), "swept"))) &&
        json_array_append_new(milder, json_string("pipeline.motion=substep")) == 0;
    qs_scenario *scenario = NULL;
    qs_error ignored;
    clashes = clashes && qs_subject_stage(subject, milder, &scenario, &ignored) == QS_OK;
    qs_scenario_destroy(scenario);
    json_decref(chosen);
    json_decref(milder);
    return clashes;
}

static qs_status examine(const qs_race *race, qs_runner *runner, qs_table *table, qs_error *error)
{
    qs_scenario *scenario = NULL;
    qs_status status = qs_subject_stage(race->subject, runner->entry.assignments, &scenario, error);
    if (status == QS_INVALID && only_clashes(race->subject, runner->entry.assignments)) {
        qs_error reason;
        const char *cause = strstr(error->message, "motion \"");
        qs_error_set(&reason, "%.*s", (int)strcspn(cause ? cause : "", ";"), cause ? cause : "");
        return qs_set_aside(&runner->entry, QS_SKIPPED, &reason, error);
    }
    QS_TRY(status);
    runner->breed = breed_of(scenario);
    if (!table->name)
        table->name = json_string_nocheck(scenario->name);
    qs_scenario_destroy(scenario);
    return table->name ? QS_OK : (qs_status)QS_OUT_OF_MEMORY(error);
}

static uint64_t place_of(const qs_runner *runner)
{
    return (uint64_t)(runner->entry.standing == QS_SKIPPED) << 60 |
           (uint64_t)runner->entry.simulation << 36 | (uint64_t)runner->breed << 32 |
           runner->entry.number;
}

static int by_place(const void *one, const void *other)
{
    return (place_of(one) > place_of(other)) - (place_of(one) < place_of(other));
}

qs_status qs_race_enter(qs_race *race, const qs_variants *variants, qs_table *table,
                        qs_error *error)
{
    table->source = json_string_nocheck(race->subject->source);
    if (!table->source || !QS_RESERVE(&race->runners, variants->count))
        return QS_OUT_OF_MEMORY(error);
    qs_runner *runners = race->runners.items;
    for (uint32_t i = 0; i < variants->count; i++) {
        const qs_variant *variant = &variants->items[i];
        runners[race->runners.count++] =
            (qs_runner){.entry = qs_new_entry(i, variant->simulation, variant->assignments),
                        .competes = qs_shard_owns(race->shard, i)};
        runners[i].entry.shard = race->shard.index;
        QS_TRY(examine(race, &runners[i], table, error));
    }
    if (!table->name) { /* the error is still the last variant's */
        qs_error_append(error, "; no variant is left to compare");
        return QS_INVALID;
    }
    qsort(runners, variants->count, sizeof *runners, by_place);
    runners[0].competes = true;
    table->reference = runners[0].entry.number;
    return QS_OK;
}

/* ---- Timing ---- */

static qs_status time_frames(qs_runner *runner, qs_take *take, uint64_t *ns, qs_error *error)
{
    qs_entry *entry = &runner->entry;
    double total = 0;
    double contacts = 0;
    for (size_t i = 0; i < take->frames; i++) {
        QS_TRY(qs_take_step(take, error));
        ns[i] = take->stats.total_ns;
        if (ns[i] < runner->fastest[i])
            runner->fastest[i] = ns[i];
        if (ns[i] > LONGEST_STRETCH * runner->fastest[i])
            ns[i] = LONGEST_STRETCH * runner->fastest[i];
        total += (double)ns[i];
        contacts += (double)take->stats.contacts;
    }
    qs_sample sample = {qs_max(total / (double)take->frames, 1), 0};
    if (!QS_PUSH(&entry->samples, sample))
        return QS_OUT_OF_MEMORY(error);

    /* Until the race ends these are sums of logarithms, for geometric means. */
    qs_spread spread = qs_spread_of(ns, take->frames);
    entry->mean += log(sample.ns);
    entry->median += log(qs_max((double)spread.median, 1));
    entry->p99 += log(qs_max((double)spread.p99, 1));
    if (entry->standing != QS_RANKED || contacts == entry->counts[QS_CONTACTS])
        return QS_OK;
    qs_error reason = {.message = "found other contacts when it was run again"};
    return qs_set_aside(entry, QS_WRONG, &reason, error);
}

static qs_status time_once(const qs_race *race, qs_runner *runner, qs_error *error)
{
    qs_scenario *scenario = NULL;
    qs_take take;
    uint64_t *ns = NULL;
    QS_TRY(qs_subject_stage(race->subject, runner->entry.assignments, &scenario, error));
    qs_status status = qs_take_start(&take, race->subject, scenario, error);
    if (status == QS_OK)
        status = qs_resize(&ns, take.frames, sizeof *ns) ? time_frames(runner, &take, ns, error)
                                                         : (qs_status)QS_OUT_OF_MEMORY(error);
    free(ns);
    qs_take_end(&take);
    qs_scenario_destroy(scenario);
    return status;
}

static size_t choose_repeats(const qs_race *race, const size_t *field, size_t count)
{
    double round_ns = 1;
    for (size_t i = 0; i < count; i++)
        round_ns += (double)race->runners.items[field[i]].warm_up_ns;
    return race->repeats
               ? race->repeats
               : (size_t)qs_clamp(TIME_TO_FILL_NS / round_ns, FEWEST_REPEATS, MOST_REPEATS);
}

/* Each round starts one further along, and odd ones run backwards, so that neither a place in the
 * round nor a drift in the machine's speed favours any variant. */
static qs_status run_rounds(qs_race *race, const size_t *field, size_t count, qs_error *error)
{
    size_t repeats = choose_repeats(race, field, count);
    for (size_t round = 0; round < repeats; round++) {
        for (size_t i = 0; i < count; i++) {
            size_t turn = (round / 2 + (round % 2 ? count - 1 - i : i)) % count;
            QS_TRY(time_once(race, &race->runners.items[field[turn]], error));
            qs_report_progress(race->progress, round * count + i + 1, repeats * count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        qs_entry *entry = &race->runners.items[field[i]].entry;
        entry->mean = exp(entry->mean / (double)repeats);
        entry->median = exp(entry->median / (double)repeats);
        entry->p99 = exp(entry->p99 / (double)repeats);
    }
    return QS_OK;
}

static qs_status time_field(qs_race *race, qs_error *error)
{
    size_t count = 0;
    size_t *field = calloc(race->runners.count, sizeof *field);
    if (!field)
        return QS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < race->runners.count; i++) {
        qs_runner *runner = &race->runners.items[i];
        if (i == 0 || (runner->competes && runner->entry.standing == QS_RANKED)) {
            runner->entry.mean = runner->entry.median = runner->entry.p99 = 0;
            field[count++] = i;
        }
    }
    qs_status status = run_rounds(race, field, count, error);
    free(field);
    return status;
}

qs_status qs_race_run(qs_race *race, qs_table *table, qs_error *error)
{
    QS_TRY(time_field(race, error));
    for (size_t i = 0; i < race->runners.count; i++) {
        qs_runner *runner = &race->runners.items[i];
        if (!runner->competes)
            continue;
        if (!QS_PUSH(&table->entries, runner->entry))
            return QS_OUT_OF_MEMORY(error);
        runner->entry = (qs_entry){0};
    }
    qs_sort_by_number(table);
    qs_relate_samples(table);
    return QS_OK;
}

void qs_race_free(qs_race *race)
{
    for (size_t i = 0; i < race->runners.count; i++) {
        qs_entry_free(&race->runners.items[i].entry);
        free(race->runners.items[i].fastest);
    }
    free(race->runners.items);
}
