#include "cli/gate_checks.h"

#include <math.h>

#include "base/error.h"

/* With digits enough that a change never reads as none. */
static qs_figure percent(double change)
{
    qs_figure figure;
    snprintf(figure.text, sizeof figure.text, fabs(change) < 0.1 ? "%+.1g%%" : "%+.1f%%", change);
    return figure;
}

qs_figure qs_work_change(const qs_work *work)
{
    if (work->baseline == work->result)
        return (qs_figure){"same"};
    if (work->baseline == 0)
        return (qs_figure){"up from none"};
    return percent(100 * ((double)work->result - (double)work->baseline) / (double)work->baseline);
}

qs_figure qs_time_change(const qs_pace *pace)
{
    return percent(100 * (pace->ratio - 1));
}

/* Returns where its message goes. */
static qs_error *add_check(qs_gate_checks *checks, const char *name, bool failed)
{
    checks->tests[checks->count] =
        (qs_test_case){name, failed ? QS_TEST_FAILED : QS_TEST_PASSED, NULL};
    checks->words[checks->count].message[0] = '\0';
    return &checks->words[checks->count++];
}

static void check_settings(qs_gate_checks *checks, const qs_ruling *ruling)
{
    qs_error *words = add_check(checks, "settings", false);
    for (size_t i = 0; i < ruling->changes.count; i++) {
        const qs_setting_change *change = &ruling->changes.items[i];
        qs_error_append(words, "%s%s was %s, now %s", i ? "; " : "", change->setting.text,
                        change->baseline.text, change->result.text);
    }
}

static void check_frames(qs_gate_checks *checks, const qs_ruling *ruling)
{
    qs_error *words = add_check(checks, "frames", ruling->frames_differ);
    if (ruling->frames_differ)
        qs_error_set(words, "was %s, now %s; only the first %s can be compared",
                     qs_grouped(ruling->baseline->first.frames.count).text,
                     qs_grouped(ruling->result->first.frames.count).text,
                     qs_grouped(ruling->frames).text);
}

static void check_hash(qs_gate_checks *checks, const qs_ruling *ruling)
{
    static const qs_counter outcomes[] = {QS_BODIES, QS_CONTACTS,  QS_BEGINS,
                                          QS_ENDS,   QS_WALL_HITS, QS_SUBSTEPS};
    qs_error *words = add_check(checks, "hash", ruling->diverged != 0);
    if (!ruling->diverged)
        return;
    const uint64_t *old = qs_counts_at_divergence(ruling, ruling->baseline);
    const uint64_t *now = qs_counts_at_divergence(ruling, ruling->result);
    qs_error_set(words, "first differs in frame %zu", (size_t)ruling->diverged);
    size_t shown = 0;
    for (size_t i = 0; i < QS_COUNT(outcomes); i++)
        if (old[outcomes[i]] != now[outcomes[i]])
            qs_error_append(words, "%s %s went from %s to %s", shown++ ? "," : ":",
                            qs_counter_names[outcomes[i]], qs_grouped(old[outcomes[i]]).text,
                            qs_grouped(now[outcomes[i]]).text);
    if (shown == 0)
        qs_error_append(words, ": as many bodies and contacts, but in another state");
}

static void check_work(qs_gate_checks *checks, const qs_work *work, double limit)
{
    qs_error *words = add_check(checks, qs_counter_names[work->counter], work->failed);
    if (work->baseline == work->result)
        return;
    qs_error_set(words, "was %s, now %s (%s", qs_grouped(work->baseline).text,
                 qs_grouped(work->result).text, qs_work_change(work).text);
    if (work->result > work->baseline)
        qs_error_append(words, "; the limit is %g%%", limit);
    qs_error_append(words, "), first differing in frame %zu", (size_t)work->first_frame);
}

static void check_time(qs_gate_checks *checks, const qs_ruling *ruling, double limit)
{
    const qs_pace *pace = &ruling->pace;
    qs_error *words = add_check(checks, "time", ruling->too_slow);
    qs_error_set(words, "%s", qs_time_change(pace).text);
    if (pace->paired)
        qs_error_append(words, " over %zu rounds", ruling->result->times.count);
    qs_error_append(words, " (the limit is %g%%); at best a frame took %s, now %s", limit,
                    qs_duration((uint64_t)(pace->baseline_ns / (double)ruling->frames)).text,
                    qs_duration((uint64_t)(pace->result_ns / (double)ruling->frames)).text);
}

void qs_list_checks(const qs_ruling *ruling, qs_gate_limits limits, qs_gate_checks *checks)
{
    checks->count = 0;
    if (!ruling->result) {
        qs_error_set(add_check(checks, "scenario", true), "is in the baseline, but not the result");
    } else if (!ruling->baseline) {
        qs_error_set(add_check(checks, "scenario", false), "has no baseline, so was not judged");
        checks->tests[0].outcome = QS_TEST_SKIPPED;
    } else {
        if (ruling->changes.count > 0)
            check_settings(checks, ruling);
        check_frames(checks, ruling);
        check_hash(checks, ruling);
        for (size_t i = 0; i < QS_WORK_KINDS; i++)
            check_work(checks, &ruling->work[i], limits.max_work);
        if (limits.timed)
            check_time(checks, ruling, limits.max_slowdown);
    }
    for (size_t i = 0; i < checks->count; i++)
        if (checks->words[i].message[0])
            checks->tests[i].message = checks->words[i].message;
}
