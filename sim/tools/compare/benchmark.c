#include "tools/compare/benchmark.h"

#include "base/error.h"
#include "base/words.h"
#include "tools/compare/lost_pairs.h"

static qs_variant_kind kind_of(const qs_scenario *scenario)
{
    for (size_t i = 0; i < scenario->settings.count; i++)
        if (strcmp(scenario->settings.items[i].name, "broadphase") == 0 &&
            strcmp(scenario->settings.items[i].value, "brute") == 0)
            return QS_BRUTE_FORCE;
    return scenario->plugin.table ? QS_PLUGIN : QS_BUILT_IN;
}

/* The part of an error that says which two settings the engine refuses together; empty if it is
 * about something else. */
static qs_text_buffer clash_in(const qs_error *error)
{
    const char *cause = strstr(error->message, "response \"block\"");
    cause = cause ? cause : strstr(error->message, "motion \"swept\"");
    if (!cause || !strstr(cause, "cannot be used with"))
        return (qs_text_buffer){0};
    return qs_format_text("%.*s", (int)strcspn(cause, ";"), cause);
}

static qs_status check_variant(const qs_benchmark *benchmark, qs_variant_run *variant,
                               qs_table *table, qs_error *error)
{
    qs_scenario *scenario = NULL;
    qs_status status =
        qs_load_variant(benchmark->input, variant->entry.assignments, &scenario, error);
    /* Settings are checked together last, so such a variant has no other mistake in it; it merely
     * does not apply. */
    qs_text_buffer clash = status == QS_INVALID ? clash_in(error) : (qs_text_buffer){0};
    if (*clash.text)
        return qs_unrank(&variant->entry, QS_SKIPPED, &clash, error);
    QS_TRY(status);
    variant->kind = kind_of(scenario);
    if (!table->name)
        table->name = json_string_nocheck(scenario->name);
    qs_scenario_destroy(scenario);
    return table->name ? QS_OK : (qs_status)QS_OUT_OF_MEMORY(error);
}

static uint64_t warm_up_order(const qs_variant_run *variant)
{
    return (uint64_t)(variant->entry.status == QS_SKIPPED) << 60 |
           (uint64_t)variant->entry.simulation << 36 | (uint64_t)variant->kind << 32 |
           variant->entry.number;
}

static int by_warm_up_order(const void *one, const void *other)
{
    return (warm_up_order(one) > warm_up_order(other)) -
           (warm_up_order(one) < warm_up_order(other));
}

qs_status qs_benchmark_prepare(qs_benchmark *benchmark, const qs_variants *variants,
                               qs_table *table, qs_error *error)
{
    table->source = json_string_nocheck(benchmark->input->source);
    if (!table->source || !QS_RESERVE(&benchmark->runs, variants->count))
        return QS_OUT_OF_MEMORY(error);
    if (!benchmark->input->is_trace && !benchmark->input->engine)
        table->pipeline = json_incref(json_object_get(benchmark->input->document, "pipeline"));
    qs_variant_run *runs = benchmark->runs.items;
    for (uint32_t i = 0; i < variants->count; i++) {
        const qs_variant *given = &variants->items[i];
        runs[benchmark->runs.count++] =
            (qs_variant_run){.entry = qs_new_entry(i, given->simulation, given->assignments),
                             .in_shard = qs_shard_owns(benchmark->shard, i)};
        runs[i].entry.shard = benchmark->shard.index;
        QS_TRY(check_variant(benchmark, &runs[i], table, error));
    }
    if (!table->name) { /* the error is still the last variant's */
        qs_error_append(error, "; no variant is left to compare");
        return QS_INVALID;
    }
    qsort(runs, variants->count, sizeof *runs, by_warm_up_order);
    runs[0].in_shard = true;
    table->reference = runs[0].entry.number;
    return QS_OK;
}

void qs_benchmark_free(qs_benchmark *benchmark)
{
    for (size_t i = 0; i < benchmark->runs.count; i++) {
        qs_entry_free(&benchmark->runs.items[i].entry);
        free(benchmark->runs.items[i].fastest);
    }
    free(benchmark->runs.items);
}
