/* Each variant's first play: it gives the memory and the counters, is checked frame by frame, and
 * is cut short if the variant is hopeless. */
#include <math.h>

#include "base/error.h"
#include "base/vec.h"
#include "tools/compare/losses.h"
#include "tools/compare/race.h"

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
#include <malloc.h>
static double heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}
#else
static double heap_bytes(void)
{
    return 0;
}
#endif

enum {
    FRAMES_A_HEAP_CHECK = 16,
    FINALISTS = 6
};

/* A variant is hopeless once it has taken this long, and so many times as long as the leader. */
static const struct patience {
    double ns, times;
} FOR_SEARCHED = {1e8, 3}, FOR_REQUESTED = {5e9, 10};

/* A search whose round would take longer goes on with its finalists alone. */
static const double LONGEST_ROUND_NS = 1e9;

/* The variants of one simulation. */
typedef struct heat {
    qs_race *race;
    const qs_runner *leader;  /* the fastest so far */
    const qs_runner *witness; /* the built-in whose hashes the others must match */
    QS_ARRAY(uint64_t) hashes;
    qs_error *error;
} heat;

typedef struct lap {
    qs_runner *runner;
    qs_take take;
    double heap_before;
    uint64_t leader_ns;
    bool diverged, hopeless;
} lap;

static void note_frame(heat *self, lap *it)
{
    qs_runner *runner = it->runner;
    size_t index = it->take.played - 1;
    qs_measures measures = qs_measures_of(&it->take.stats);
    for (size_t i = 0; i < QS_COUNTER_COUNT; i++)
        runner->entry.counts[i] += (double)measures.counts[i];
    runner->fastest[index] = measures.ns[QS_TOTAL_NS];
    runner->warm_up_ns += measures.ns[QS_TOTAL_NS];
    if (index % FRAMES_A_HEAP_CHECK == 0 || it->take.played == it->take.frames)
        runner->entry.memory = qs_max(runner->entry.memory, heap_bytes() - it->heap_before);

    uint64_t hash = qs_world_hash(qs_take_world(&it->take));
    if (self->witness)
        it->diverged |= hash != self->hashes.items[index];
    else
        self->hashes.items[index] = hash;

    struct patience patience = self->race->searching ? FOR_SEARCHED : FOR_REQUESTED;
    it->leader_ns += self->leader ? self->leader->fastest[index] : 0;
    it->hopeless = self->leader && (double)runner->warm_up_ns > patience.ns &&
                   (double)runner->warm_up_ns > patience.times * (double)it->leader_ns;
}

static qs_status play_lap(heat *self, lap *it, const qs_scenario *scenario)
{
    const qs_subject *subject = self->race->subject;
    qs_entry *entry = &it->runner->entry;
    size_t frames = subject->is_trace ? subject->recording.frames.count : scenario->frames;
    if (!qs_resize(&it->runner->fastest, frames, sizeof(uint64_t)) ||
        !QS_RESERVE(&self->hashes, frames))
        return QS_OUT_OF_MEMORY(self->error);
    memset(entry->counts, 0, sizeof entry->counts);
    entry->memory = 0;
    it->heap_before = heap_bytes();
    QS_TRY(qs_take_start(&it->take, subject, scenario, self->error));
    while (it->take.played < frames && !it->hopeless) {
        QS_TRY(qs_take_step(&it->take, self->error));
        note_frame(self, it);
    }
    entry->frames = (double)it->take.played;
    entry->memory = entry->memory > 0 ? entry->memory : NAN;
    return QS_OK;
}

static qs_status drop(qs_runner *runner, double times, qs_error *error)
{
    qs_error reason;
    qs_error_set(&reason, "%.1f times as slow as the leader in %.0f frame%s of warm-up", times,
                 runner->entry.frames, runner->entry.frames == 1 ? "" : "s");
    return qs_set_aside(&runner->entry, QS_DROPPED, &reason, error);
}

static qs_status judge_lap(heat *self, const lap *it)
{
    qs_runner *runner = it->runner;
    qs_entry *entry = &runner->entry;
    const qs_subject *subject = self->race->subject;
    if (runner->breed == QS_PLUG_IN)
        QS_TRY(qs_check_plugin(subject, entry, it->take.played, self->error));
    if (entry->standing == QS_WRONG)
        return QS_OK;
    if (it->diverged)
        return qs_explain_divergence(subject, entry, &self->witness->entry, self->error);
    if (it->hopeless)
        return drop(runner, (double)runner->warm_up_ns / qs_max((double)it->leader_ns, 1),
                    self->error);
    if (!self->witness && runner->breed != QS_PLUG_IN)
        self->witness = runner;
    if (!self->leader || runner->warm_up_ns < self->leader->warm_up_ns)
        self->leader = runner;
    return QS_OK;
}

static qs_status warm_up(heat *self, qs_runner *runner)
{
    qs_scenario *scenario = NULL;
    lap it = {.runner = runner};
    QS_TRY(
        qs_subject_stage(self->race->subject, runner->entry.assignments, &scenario, self->error));
    qs_status status = play_lap(self, &it, scenario);
    qs_take_end(&it.take);
    if (status == QS_OK)
        status = judge_lap(self, &it);
    qs_scenario_destroy(scenario);
    return status;
}

static qs_status run_heats(heat *self)
{
    qs_runner *runners = self->race->runners.items;
    qs_runner *first = runners;
    for (size_t i = 0; i < self->race->runners.count && runners[i].entry.standing != QS_SKIPPED;
         i++) {
        if (runners[i].entry.simulation != first->entry.simulation) {
            first = &runners[i];
            self->leader = self->witness = NULL;
        }
        if (!runners[i].competes)
            continue;

        /* Every shard checks against the same witness, even if another shard times it. */
        if (!self->witness && !first->competes && first->breed == QS_BUILT_IN)
            QS_TRY(warm_up(self, first));
        QS_TRY(warm_up(self, &runners[i]));
        qs_report_progress(self->race->progress, i + 1, self->race->runners.count);
    }
    return QS_OK;
}

static bool is_running(const qs_runner *runner)
{
    return runner->competes && runner->entry.standing == QS_RANKED;
}

static qs_status keep_finalists(qs_race *race, const qs_runner *leader, qs_error *error)
{
    for (;;) {
        qs_runner *slowest = NULL;
        size_t count = 0;
        double round_ns = 0;
        for (size_t i = 0; i < race->runners.count; i++) {
            qs_runner *runner = &race->runners.items[i];
            if (!is_running(runner))
                continue;
            count++;
            round_ns += (double)runner->warm_up_ns;
            if (i > 0 && runner->breed != QS_PLUG_IN &&
                (!slowest || runner->warm_up_ns > slowest->warm_up_ns))
                slowest = runner;
        }
        if (count <= FINALISTS || round_ns <= LONGEST_ROUND_NS || !slowest)
            return QS_OK;
        QS_TRY(drop(slowest, (double)slowest->warm_up_ns / (double)leader->warm_up_ns, error));
    }
}

qs_status qs_race_warm_up(qs_race *race, qs_error *error)
{
    heat self = {.race = race, .error = error};
    qs_status status = run_heats(&self);
    free(self.hashes.items);
    QS_TRY(status);
    return race->searching && self.leader ? keep_finalists(race, self.leader, error) : QS_OK;
}
