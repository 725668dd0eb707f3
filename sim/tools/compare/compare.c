#include "tools/compare/compare.h"

#include "scenario/sections.h"
#include "tools/compare/engine_variants.h"

typedef struct compare_state {
    const qs_compare_options *options;
    qs_comparison *comparison;
    json_t *varies, *sets, *axes;
    QS_ARRAY(qs_compare_input) inputs;
    QS_ARRAY(qs_benchmark) benchmarks; /* one an input */
    qs_variants *variants;
    qs_error *error;
} compare_state;

static qs_status list_texts(const char *option, const char *const *texts, size_t count,
                            json_t **list, qs_error *error)
{
    *list = json_array();
    for (size_t i = 0; *list && i < count; i++)
        if (json_array_append_new(*list, json_string(texts[i])) != 0)
            return QS_FAIL(error, QS_INVALID, "--%s %.200s: it is not UTF-8", option, texts[i]);
    return *list ? QS_OK : QS_OUT_OF_MEMORY(error);
}

static qs_status add_note(compare_state *self, const char *text)
{
    return json_array_append_new(self->comparison->notes, json_string_nocheck(text)) == 0
               ? QS_OK
               : QS_OUT_OF_MEMORY(self->error);
}

static bool any_sets_margin(const json_t *assignments)
{
    for (size_t i = 0; i < json_array_size(assignments); i++) {
        const char *text = qs_text_at(assignments, i);
        if (qs_assigns(text, "pipeline.margin") || strstr(text, "pipeline=") == text)
            return true;
    }
    return false;
}

static const char *first_within(const json_t *assignments, const char *key)
{
    for (size_t i = 0; i < json_array_size(assignments); i++)
        if (qs_assigns(qs_text_at(assignments, i), key))
            return qs_text_at(assignments, i);
    return NULL;
}

static qs_status check_varies(const compare_state *self)
{
    bool has_engine = self->options->engine;
    const char *idle = first_within(self->varies, has_engine ? "pipeline" : "engine");
    if (!idle)
        return QS_OK;
    return QS_FAIL(self->error, QS_INVALID, "--vary %.200s: this has no effect %s", idle,
                   has_engine ? "with --engine; vary engine.NAME" : "without --engine COMMAND");
}

static qs_status note_engine(compare_state *self)
{
    if (json_object_set(self->comparison->options, "engine",
                        json_object_get(self->options->engine->greeting, "engine")) != 0)
        return QS_OUT_OF_MEMORY(self->error);
    return add_note(self,
                    qs_format_text("Times are those of %.100s itself. Misses are the findings "
                                   "that would fail an audit.",
                                   self->options->engine->name)
                        .text);
}

static qs_status read_options(compare_state *self)
{
    const qs_compare_options *options = self->options;
    qs_comparison *comparison = self->comparison;
    QS_TRY(list_texts("vary", options->varies, options->vary_count, &self->varies, self->error));
    QS_TRY(list_texts("set", options->sets, options->set_count, &self->sets, self->error));
    QS_TRY(qs_read_axes(self->varies, &self->axes, self->error));
    comparison->shard = options->shard;
    comparison->notes = json_array();
    comparison->options = json_pack("{sOso}", "vary", self->varies, "set", json_copy(self->sets));
    if (!comparison->notes || !comparison->options)
        return QS_OUT_OF_MEMORY(self->error);
    QS_TRY(check_varies(self));
    if (options->engine)
        return note_engine(self);
    if (any_sets_margin(self->varies) || any_sets_margin(self->sets))
        return QS_OK;
    if (json_array_insert_new(self->sets, 0, json_string("pipeline.margin=0")) != 0 ||
        json_object_set_new(comparison->options, "margin", json_real(0)) != 0)
        return QS_OUT_OF_MEMORY(self->error);
    return add_note(self,
                    "Ranked with margin 0, whatever the scenario says, since the pair cache hides "
                    "the broadphase. To rank margins, add --vary pipeline.margin=auto,0,4,16.");
}

static qs_status open_inputs(compare_state *self)
{
    uint64_t *fingerprint = &self->comparison->fingerprint;
    *fingerprint = qs_fingerprint(self->options->repeats, self->comparison->options);
    if (!QS_ALLOCATE(&self->inputs, self->options->input_count))
        return QS_OUT_OF_MEMORY(self->error);
    for (size_t i = 0; i < self->inputs.count; i++) {
        qs_compare_input *input = &self->inputs.items[i];
        input->engine = self->options->engine;
        QS_TRY(qs_compare_input_open(self->options->inputs[i], self->sets, input, self->error));
        *fingerprint = qs_fingerprint(*fingerprint + input->recording.fingerprint, input->document);
        if (input->warning.text[0])
            QS_TRY(add_note(self, input->warning.text));
    }
    return QS_OK;
}

/* Another version may search other variants under the same numbers, so they are part of what makes
 * two shards one campaign. */
static qs_status search_variants(compare_state *self)
{
    uint64_t *fingerprint = &self->comparison->fingerprint;
    const qs_engine *engine = self->options->engine;
    QS_TRY(engine ? qs_list_engine_variants(engine, self->variants, self->error)
                  : qs_search_variants(self->inputs.items, self->inputs.count, self->variants,
                                       self->error));
    for (size_t i = 0; i < self->variants->count; i++)
        *fingerprint = qs_fingerprint(*fingerprint, self->variants->items[i].assignments);
    return QS_OK;
}

static qs_status choose_variants(compare_state *self)
{
    qs_variants *variants = self->variants;
    if (self->options->vary_count == 0)
        return search_variants(self);
    QS_TRY(qs_combine(self->axes, self->inputs.items, self->inputs.count, variants,
                      self->comparison->notes, self->error));
    for (size_t i = 0; i < variants->count && !self->options->engine; i++)
        if (variants->items[i].simulation != 1)
            return add_note(
                self, "These variants change the simulation itself, so they do different "
                      "work. Only those of the same simulation were checked against each other.");
    return QS_OK;
}

static qs_status run_benchmarks(compare_state *self)
{
    const qs_compare_options *options = self->options;
    if (!QS_ALLOCATE(&self->comparison->rankings, 1))
        return QS_OUT_OF_MEMORY(self->error);
    qs_ranking *ranking = self->comparison->rankings.items;
    if (!QS_ALLOCATE(&ranking->tables, self->inputs.count) ||
        !QS_ALLOCATE(&self->benchmarks, self->inputs.count))
        return QS_OUT_OF_MEMORY(self->error);
    qs_benchmark *benchmarks = self->benchmarks.items;
    for (size_t i = 0; i < self->benchmarks.count; i++) {
        benchmarks[i] = (qs_benchmark){.input = &self->inputs.items[i],
                                       .shard = options->shard,
                                       .repeats = options->repeats,
                                       .searching = options->vary_count == 0,
                                       .progress = options->progress};
        QS_TRY(qs_benchmark_prepare(&benchmarks[i], self->variants, &ranking->tables.items[i],
                                    self->error));
    }
    for (size_t i = 0; i < self->benchmarks.count; i++) {
        QS_TRY(options->engine ? qs_benchmark_count_misses(&benchmarks[i], self->error)
                               : qs_benchmark_warm_up(&benchmarks[i], self->error));
        QS_TRY(qs_benchmark_run(&benchmarks[i], &ranking->tables.items[i], self->error));
    }
    return qs_rank(ranking) ? QS_OK : QS_OUT_OF_MEMORY(self->error);
}

static qs_status run_comparison(compare_state *self)
{
    QS_TRY(read_options(self));
    QS_TRY(open_inputs(self));
    QS_TRY(choose_variants(self));
    if (self->options->repeats == 1)
        QS_TRY(add_note(self, "One repeat gives no interval, so nothing can be called slower."));
    return run_benchmarks(self);
}

qs_status qs_compare(const qs_compare_options *options, qs_comparison *comparison, qs_error *error)
{
    qs_variants variants = {0};
    compare_state self = {
        .options = options, .variants = &variants, .comparison = comparison, .error = error};
    qs_status status = run_comparison(&self);
    for (size_t i = 0; i < self.benchmarks.count; i++)
        qs_benchmark_free(&self.benchmarks.items[i]);
    for (size_t i = 0; i < self.inputs.count; i++)
        qs_compare_input_close(&self.inputs.items[i]);
    QS_FREE_ALL(self.benchmarks.items, self.inputs.items);
    qs_variants_free(&variants);
    json_decref(self.varies);
    json_decref(self.sets);
    json_decref(self.axes);
    return status;
}
