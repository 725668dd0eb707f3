/* The timed rounds of a benchmark, in each of which every variant is played once. */
#include <limits.h>
#include <math.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/vec.h"
#include "tools/compare/benchmark.h"
#include "tools/compare/lost_pairs.h"

enum {
    FEWEST_REPEATS = 5,
    MOST_REPEATS = 30,
    FEWEST_FRAMES_IN_A_TURN = 16,
    FEWEST_TURNS = 8, /* fewer gain too little to be worth sharing the heap and the caches */

    /* Every repeat does the same work, so a frame that takes over this many times its own fastest
     * was disturbed, by a virtual machine's host for one, and counts as no longer. */
    MOST_TIMES_FASTEST = 2
};

static const double TIME_TO_FILL_NS = 2e9;
static const double SHORTEST_TURN_NS = 1e6;
static const double MOST_BYTES_AT_ONCE = 256e6;

bool qs_start_fastest(qs_variant_run *variant, size_t frames)
{
    if (!qs_resize(&variant->fastest, frames, sizeof *variant->fastest))
        return false;
    for (size_t i = 0; i < frames; i++)
        variant->fastest[i] = (qs_frame_times){UINT64_MAX, UINT64_MAX};
    return true;
}

/* Keeps a frame's fastest time, and returns what this one counts for. */
static double clamp_to_fastest(uint64_t *fastest, uint64_t ns, double most_times)
{
    *fastest = ns < *fastest ? ns : *fastest;
    return qs_min((double)ns, most_times * (double)*fastest);
}

/* One repeat of one variant. It starts zeroed but for `variant`. */
typedef struct timed_play {
    qs_variant_run *variant;
    qs_scenario *scenario;
    qs_compare_run run;
    double *ns; /* by frame */
    double total, broadphase, contacts;
} timed_play;

static qs_status start_play(timed_play *play, const qs_compare_input *input, qs_error *error)
{
    QS_TRY(qs_load_variant(input, play->variant->entry.assignments, &play->scenario, error));
    QS_TRY(qs_compare_run_start(&play->run, input, play->scenario, error));
    return qs_resize(&play->ns, play->run.frames, sizeof *play->ns)
               ? QS_OK
               : (qs_status)QS_OUT_OF_MEMORY(error);
}

static void end_play(timed_play *play)
{
    free(play->ns);
    qs_compare_run_end(&play->run);
    qs_scenario_destroy(play->scenario);
}

/* Plays up to `frames` more. After the others' turns the caches are cold, which is no fault of this
 * variant, so the first frame counts for its fastest time. */
static qs_status take_turn(timed_play *play, size_t frames, qs_error *error)
{
    qs_compare_run *run = &play->run;
    for (size_t first = run->played, i = first; i < run->frames && i - first < frames; i++) {
        qs_frame_times *fastest = &play->variant->fastest[i];
        double most_times = i == first && i > 0 ? 1 : MOST_TIMES_FASTEST;
        QS_TRY(qs_compare_run_step(run, error));
        play->ns[i] = clamp_to_fastest(&fastest->total, run->stats.total_ns, most_times);
        play->broadphase +=
            clamp_to_fastest(&fastest->broadphase, run->stats.broadphase_ns, most_times);
        play->total += play->ns[i];
        play->contacts += (double)run->stats.contacts;
    }
    return QS_OK;
}

static qs_status note_play(const timed_play *play, qs_error *error)
{
    qs_entry *entry = &play->variant->entry;
    qs_sample sample = {qs_max(play->total / (double)play->run.frames, 1), 0};
    if (!QS_PUSH(&entry->samples, sample))
        return QS_OUT_OF_MEMORY(error);

    /* Until the last round these are sums of logarithms, for geometric means. */
    qs_spread spread = qs_spread_of(play->ns, play->run.frames);
    entry->mean += log(sample.ns);
    entry->broadphase_share += log(qs_max(play->broadphase, 1) / qs_max(play->total, 1));
    entry->median += log(qs_max((double)spread.median, 1));
    entry->p99 += log(qs_max((double)spread.p99, 1));
    if (entry->status != QS_RANKED || play->contacts == entry->counts[QS_CONTACTS])
        return QS_OK;
    qs_text_buffer reason = {"found other contacts when it was run again"};
    return qs_unrank(entry, QS_WRONG, &reason, error);
}

typedef struct timed_rounds {
    qs_benchmark *benchmark;
    size_t *timed; /* places among its runs */
    timed_play *plays;
    size_t count; /* of each */
    size_t turns; /* in a play */
    size_t turns_taken, all_turns;
} timed_rounds;

static qs_variant_run *timed_variant(const timed_rounds *self, size_t i)
{
    return &self->benchmark->runs.items[self->timed[i]];
}

/* A machine's speed can change several times in a round, so the variants take short turns, and all
 * meet the same changes. They cannot if they would not fit in memory together. Nor if one is a
 * plugin or another engine, which may allow only one world at a time. */
static size_t choose_turns(const timed_rounds *self)
{
    double bytes = 0;
    double turns = INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        const qs_variant_run *variant = timed_variant(self, i);
        if (variant->kind == QS_PLUGIN || self->benchmark->input->engine)
            return 1;
        bytes += variant->scenario_bytes + variant->entry.memory;
        turns = qs_min(turns, qs_min((double)variant->warm_up_ns / SHORTEST_TURN_NS,
                                     variant->entry.frames / FEWEST_FRAMES_IN_A_TURN));
    }
    return self->count > 1 && bytes < MOST_BYTES_AT_ONCE && turns >= FEWEST_TURNS ? (size_t)turns
                                                                                  : 1;
}

static size_t choose_repeats(const timed_rounds *self)
{
    double round_ns = 1;
    for (size_t i = 0; i < self->count; i++)
        round_ns += (double)timed_variant(self, i)->warm_up_ns;
    return self->benchmark->repeats
               ? self->benchmark->repeats
               : (size_t)qs_clamp(TIME_TO_FILL_NS / round_ns, FEWEST_REPEATS, MOST_REPEATS);
}

/* Each plays the same share of its frames in a turn, so that all end together. */
static qs_status play_in_turns(timed_rounds *self, timed_play *plays, size_t count, qs_error *error)
{
    for (size_t i = 0; i < count; i++)
        QS_TRY(start_play(&plays[i], self->benchmark->input, error));
    for (size_t turn = 0; turn < self->turns; turn++) {
        for (size_t i = 0; i < count; i++)
            QS_TRY(
                take_turn(&plays[i], (plays[i].run.frames + self->turns - 1) / self->turns, error));
        self->turns_taken += count;
        qs_report_progress(self->benchmark->progress, self->turns_taken, self->all_turns);
    }
    return QS_OK;
}

/* Each round starts one further along, and odd ones run backwards, so that neither a place in the
 * round nor a drift in the machine's speed favours any variant. */
static qs_status play_round(timed_rounds *self, size_t round, bool is_kept, qs_error *error)
{
    size_t count = self->count;
    size_t together = self->turns > 1 ? count : 1;
    for (size_t i = 0; i < count; i++)
        self->plays[i] = (timed_play){
            .variant = timed_variant(self, (round / 2 + (round % 2 ? count - 1 - i : i)) % count)};
    qs_status status = QS_OK;
    for (size_t first = 0; first < count && status == QS_OK; first += together) {
        status = play_in_turns(self, self->plays + first, together, error);
        for (size_t i = first; i < first + together; i++) {
            if (status == QS_OK && is_kept)
                status = note_play(&self->plays[i], error);
            end_play(&self->plays[i]);
        }
    }
    return status;
}

/* Otherwise the heap shrinks after each round, and some variants pay to make it grow again. */
static void keep_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

static qs_status play_rounds(timed_rounds *self, qs_error *error)
{
    size_t repeats = choose_repeats(self);
    self->turns = choose_turns(self);
    /* The heap grows when they are first played together, at the cost of all but the first. */
    bool needs_practice = self->turns > 1;
    self->all_turns = (repeats + needs_practice) * self->count * self->turns;
    if (needs_practice) {
        keep_heap();
        QS_TRY(play_round(self, 1, false, error));
    }
    for (size_t round = 0; round < repeats; round++)
        QS_TRY(play_round(self, round, true, error));
    for (size_t i = 0; i < self->count; i++) {
        qs_entry *entry = &timed_variant(self, i)->entry;
        entry->mean = exp(entry->mean / (double)repeats);
        entry->broadphase_share =
            self->benchmark->input->engine ? NAN : exp(entry->broadphase_share / (double)repeats);
        entry->median = exp(entry->median / (double)repeats);
        entry->p99 = exp(entry->p99 / (double)repeats);
    }
    return QS_OK;
}

static qs_status time_ranked(qs_benchmark *benchmark, qs_error *error)
{
    timed_rounds self = {.benchmark = benchmark,
                         .timed = calloc(benchmark->runs.count, sizeof *self.timed),
                         .plays = calloc(benchmark->runs.count, sizeof *self.plays)};
    for (size_t i = 0; self.timed && i < benchmark->runs.count; i++) {
        qs_variant_run *variant = &benchmark->runs.items[i];
        if (i == 0 || (variant->in_shard && variant->entry.status == QS_RANKED)) {
            variant->entry.mean = variant->entry.median = variant->entry.p99 = 0;
            variant->entry.broadphase_share = 0;
            self.timed[self.count++] = i;
        }
    }
    qs_status status =
        self.timed && self.plays ? play_rounds(&self, error) : (qs_status)QS_OUT_OF_MEMORY(error);
    QS_FREE_ALL(self.timed, self.plays);
    return status;
}

qs_status qs_benchmark_run(qs_benchmark *benchmark, qs_table *table, qs_error *error)
{
    QS_TRY(time_ranked(benchmark, error));
    for (size_t i = 0; i < benchmark->runs.count; i++) {
        qs_variant_run *variant = &benchmark->runs.items[i];
        if (!variant->in_shard)
            continue;
        if (!QS_PUSH(&table->entries, variant->entry))
            return QS_OUT_OF_MEMORY(error);
        variant->entry = (qs_entry){0};
    }
    qs_sort_by_number(table);
    qs_relate_samples(table);
    return QS_OK;
}
