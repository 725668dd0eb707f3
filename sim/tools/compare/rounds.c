/* The timed rounds of a benchmark, in each of which every variant is played once. */
#include <math.h>

#include "base/error.h"
#include "base/vec.h"
#include "tools/compare/benchmark.h"
#include "tools/compare/lost_pairs.h"

enum {
    FEWEST_REPEATS = 5,
    MOST_REPEATS = 30,
    FEWEST_FRAMES_IN_A_TURN = 16,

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

/* Each plays the same share of its frames in a turn, so that all end together. */
static qs_status play_in_turns(const qs_compare_input *input, timed_play *plays, size_t count,
                               size_t turns, qs_error *error)
{
    for (size_t i = 0; i < count; i++)
        QS_TRY(start_play(&plays[i], input, error));
    for (size_t turn = 0; turn < turns; turn++)
        for (size_t i = 0; i < count; i++)
            QS_TRY(take_turn(&plays[i], (plays[i].run.frames + turns - 1) / turns, error));
    for (size_t i = 0; i < count; i++)
        QS_TRY(note_play(&plays[i], error));
    return QS_OK;
}

/* A machine's speed can change several times in a round, so the variants take short turns, and all
 * meet the same changes. They cannot if they would not fit in memory together. Nor if one is a
 * plugin or another engine, which may allow only one world at a time. */
static size_t choose_turns(const qs_benchmark *benchmark, const size_t *timed, size_t count)
{
    double bytes = 0;
    double turns = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const qs_variant_run *variant = &benchmark->runs.items[timed[i]];
        if (variant->kind == QS_PLUGIN || benchmark->input->engine)
            return 1;
        bytes += variant->scenario_bytes + variant->entry.memory;
        turns = qs_min(turns, qs_min((double)variant->warm_up_ns / SHORTEST_TURN_NS,
                                     variant->entry.frames / FEWEST_FRAMES_IN_A_TURN));
    }
    return bytes < MOST_BYTES_AT_ONCE ? (size_t)qs_max(turns, 1) : 1;
}

static size_t choose_repeats(const qs_benchmark *benchmark, const size_t *timed, size_t count)
{
    double round_ns = 1;
    for (size_t i = 0; i < count; i++)
        round_ns += (double)benchmark->runs.items[timed[i]].warm_up_ns;
    return benchmark->repeats
               ? benchmark->repeats
               : (size_t)qs_clamp(TIME_TO_FILL_NS / round_ns, FEWEST_REPEATS, MOST_REPEATS);
}

/* Each round starts one further along, and odd ones run backwards, so that neither a place in the
 * round nor a drift in the machine's speed favours any variant. */
static size_t place_in_round(size_t round, size_t i, size_t count)
{
    return (round / 2 + (round % 2 ? count - 1 - i : i)) % count;
}

static qs_status run_rounds(qs_benchmark *benchmark, const size_t *timed, timed_play *plays,
                            size_t count, qs_error *error)
{
    size_t repeats = choose_repeats(benchmark, timed, count);
    size_t turns = choose_turns(benchmark, timed, count);
    size_t together = turns > 1 ? count : 1;
    for (size_t done = 0; done < repeats * count; done += together) {
        for (size_t i = 0; i < together; i++)
            plays[i] = (timed_play){
                .variant =
                    &benchmark->runs
                         .items[timed[place_in_round(done / count, done % count + i, count)]]};
        qs_status status = play_in_turns(benchmark->input, plays, together, turns, error);
        for (size_t i = 0; i < together; i++)
            end_play(&plays[i]);
        QS_TRY(status);
        qs_report_progress(benchmark->progress, done + together, repeats * count);
    }
    for (size_t i = 0; i < count; i++) {
        qs_entry *entry = &benchmark->runs.items[timed[i]].entry;
        entry->mean = exp(entry->mean / (double)repeats);
        entry->broadphase_share =
            benchmark->input->engine ? NAN : exp(entry->broadphase_share / (double)repeats);
        entry->median = exp(entry->median / (double)repeats);
        entry->p99 = exp(entry->p99 / (double)repeats);
    }
    return QS_OK;
}

static qs_status time_ranked(qs_benchmark *benchmark, qs_error *error)
{
    size_t count = 0;
    size_t *timed = calloc(benchmark->runs.count, sizeof *timed);
    timed_play *plays = calloc(benchmark->runs.count, sizeof *plays);
    for (size_t i = 0; timed && i < benchmark->runs.count; i++) {
        qs_variant_run *variant = &benchmark->runs.items[i];
        if (i == 0 || (variant->in_shard && variant->entry.status == QS_RANKED)) {
            variant->entry.mean = variant->entry.median = variant->entry.p99 = 0;
            variant->entry.broadphase_share = 0;
            timed[count++] = i;
        }
    }
    qs_status status = timed && plays ? run_rounds(benchmark, timed, plays, count, error)
                                      : (qs_status)QS_OUT_OF_MEMORY(error);
    QS_FREE_ALL(timed, plays);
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
