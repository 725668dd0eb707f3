#include "tools/gate/advice.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "file/escape.h"

enum {
    FRAMES_AROUND = 30 /* a divergence, in the replay that is suggested */
};

/* Returns where its command goes. */
static qs_text_buffer *add_step(qs_next_steps *steps, const char *text)
{
    qs_next_step *step = &steps->items[steps->count++];
    *step = (qs_next_step){.text = qs_format_text("%s", text)};
    return &step->command;
}

static bool is_from_engine(const qs_series *series)
{
    return json_object_get(series->first.document, "engine_settings") != NULL;
}

/* No file may name a program to run, so the user fills these in. */
static const char *player_option(const qs_gate *gate, const qs_series *series)
{
    const json_t *pipeline = json_object_get(series->first.document, "pipeline");
    if (gate->has_plugins ||
        qs_is_plugin_path(json_string_value(json_object_get(pipeline, "broadphase"))))
        return " --set pipeline.broadphase=PLUGIN";
    return is_from_engine(series) ? " --engine COMMAND" : "";
}

static bool is_from_trace(const qs_series *series)
{
    return qs_is_external(series) && !is_from_engine(series);
}

static const char *input_word(const qs_series *series)
{
    return is_from_trace(series) ? "TRACE" : "SCENARIO";
}

/* ---- One scenario ---- */

static bool settings_changed(const qs_gate_verdict *verdict)
{
    for (size_t i = 0; i < verdict->changes.count; i++)
        if (strcmp(verdict->changes.items[i].setting, "name") != 0)
            return true;
    return false;
}

static void advise_on_edit(const qs_gate_verdict *verdict, qs_next_steps *steps)
{
    static const char *const numbers[] = {"seed", "tick_rate", "scale"};
    for (size_t i = 0; i < QS_COUNT(numbers) && verdict->scenario_changes == 1; i++) {
        const json_t *old = json_object_get(qs_definition_of(verdict->baseline), numbers[i]);
        char digits[QS_NUMBER_SIZE];
        if (!qs_scenario_change(verdict, numbers[i]).text[0] || !json_is_number(old))
            continue;
        qs_format_real(json_number_value(old), digits);
        add_step(steps, qs_format_text("The %s changed. To judge the code alone, run it again "
                                       "with --set %s=%s.",
                                       numbers[i], numbers[i], digits)
                            .text);
        return;
    }
    add_step(steps, "The scenario changed. To judge the code alone, run the scenario as it was "
                    "when the baseline was recorded.");
}

/* For other hashes or more work. */
static void advise_on_cause(const qs_gate *gate, const qs_gate_verdict *verdict,
                            qs_next_steps *steps)
{
    if (verdict->other_engine)
        add_step(steps, qs_format_text("The engine changed, and two engines seldom give the same "
                                       "hashes. Run it again with the baseline's: %s.",
                                       qs_engine_name(verdict->baseline))
                            .text);
    else if (verdict->scenario_changes > 0)
        advise_on_edit(verdict, steps);
    else if (gate->has_versions)
        add_step(steps, "Both versions played the same scenario, so look for the cause in what "
                        "changed between them.");
    else if (settings_changed(verdict))
        add_step(steps, "The settings changed. To see whether they are the cause, run it again "
                        "with the baseline's.");
    else if (verdict->has_definitions)
        add_step(steps, "The scenario and its settings are the same, so look for the cause in the "
                        "engine, the plugin or the version of quadsweep.");
    else if (is_from_trace(verdict->result))
        add_step(steps, "Check that the game was played as it was for the baseline: a trace does "
                        "not record its seed or its inputs.");
    else
        add_step(steps, qs_format_text("Check whether the scenario was edited: the %s does not "
                                       "record it, so the gate cannot tell.",
                                       qs_definition_of(verdict->baseline) ? "result" : "baseline")
                            .text);
}

static void advise_on_divergence(const qs_gate *gate, const qs_gate_verdict *verdict,
                                 qs_next_steps *steps)
{
    size_t frame = (size_t)verdict->diverged;
    size_t first = frame > FRAMES_AROUND ? frame - FRAMES_AROUND : 1;
    size_t last = frame + FRAMES_AROUND < verdict->frames ? frame + FRAMES_AROUND : verdict->frames;
    *add_step(steps, qs_format_text("Watch what happens around frame %zu.", frame).text) =
        qs_format_text("quadsweep view %s%s --frames %zu-%zu -o replay.html",
                       input_word(verdict->result), player_option(gate, verdict->result), first,
                       last);
}

/* The least --max-work that would pass, to a tenth; infinite if some work rose from none. */
static double needed_work_limit(const qs_gate_verdict *verdict)
{
    double most = 0;
    for (const qs_work *work = verdict->work; work < verdict->work + QS_WORK_KINDS; work++) {
        if (work->failed && work->baseline == 0)
            return INFINITY;
        if (work->failed)
            most = fmax(most, (double)(work->result - work->baseline) / (double)work->baseline);
    }
    return (floor(1000 * most) + 1) / 10;
}

static void advise_on_work(const qs_gate_verdict *verdict, qs_next_steps *steps)
{
    qs_text_buffer text = {"Only the work grew: the contacts are the same."};
    double limit = needed_work_limit(verdict);
    if (isfinite(limit))
        qs_append_text(&text, " To allow this much, add --max-work %.1f.", limit);
    add_step(steps, text.text);
}

static void advise_on_time(const qs_gate_verdict *verdict, qs_next_steps *steps)
{
    if (!verdict->slowdown.paired)
        add_step(steps, "A machine's speed can drift between two runs. To be sure, run the two "
                        "builds in turn, 30 times or more, and gate on both sets of runs.");
    else
        add_step(steps, "Gate again, to rule out a busy machine. If it is still slower, add -o "
                        "FILE and view that file to see which frames cost more.");
}

void qs_advise_on_verdict(const qs_gate *gate, const qs_gate_verdict *verdict, qs_next_steps *steps)
{
    if (!verdict->result) {
        add_step(steps, "Add it to the run. If it was renamed, give it back its name: scenarios "
                        "are matched by name.");
        return;
    }
    bool outcome_differs = verdict->diverged || verdict->counts_differ;
    if (verdict->frames_differ)
        add_step(steps, qs_format_text("Run it for as many frames as the baseline has: %zu.",
                                       qs_frame_count(&verdict->baseline->first))
                            .text);
    if (outcome_differs || verdict->too_much_work)
        advise_on_cause(gate, verdict, steps);
    if (verdict->diverged && verdict->scenario_changes == 0 && !verdict->other_engine)
        advise_on_divergence(gate, verdict, steps);
    if (verdict->too_much_work && !outcome_differs)
        advise_on_work(verdict, steps);
    if (verdict->too_slow)
        advise_on_time(verdict, steps);
}

/* ---- The whole gate ---- */

static bool only_time_failed(const qs_gate *gate)
{
    for (size_t i = 0; i < gate->verdicts.count; i++) {
        const qs_gate_verdict *verdict = &gate->verdicts.items[i];
        if (!verdict->result || verdict->frames_differ || verdict->diverged ||
            verdict->counts_differ || verdict->too_much_work)
            return false;
    }
    return true;
}

/* It keeps the baseline's form, since a script may read that file too. */
static qs_text_buffer record_command(const qs_gate *gate)
{
    const qs_saved_result *old = &gate->baseline.series.items[0].first;
    const qs_series *now = &gate->result.series.items[0];
    const char *path = gate->baseline.files.items[0];
    const char *form = qs_is_compact(old) ? " --compact" : old->timed ? "" : " --no-timings";
    char *word = qs_shell_word(path);
    bool fits = word && gate->baseline.is_file && strlen(word) < sizeof(qs_text_buffer) / 2;
    qs_text_buffer command = qs_format_text("quadsweep run %s%s%s%s -o %s", input_word(now),
                                            gate->verdicts.count > 1 ? "..." : "",
                                            player_option(gate, now), form, fits ? word : "FILE");
    free(word);
    return command;
}

void qs_advise_on_gate(const qs_gate *gate, qs_next_steps *steps)
{
    if (gate->failures == 0)
        return;
    if (only_time_failed(gate))
        add_step(steps, "If the slowdown is acceptable, raise --max-slowdown.");
    else if (gate->has_versions || gate->baseline.is_folder)
        add_step(steps, "If the change is meant, take the baseline from the new version.");
    else
        *add_step(steps, "If the change is meant, record the baseline again, and commit it.") =
            record_command(gate);
}
