/* Each variant's first play: it gives the memory and the counters, is checked frame by frame, and
 * is cut short if the variant is far too slow. A busy machine can make any one play slow, so none
 * is dropped on one alone: each frame counts for its fastest time in several. */
#include <math.h>

#include "base/error.h"
#include "base/vec.h"
#include "tools/compare/benchmark.h"
#include "tools/compare/lost_pairs.h"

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
    FEWEST_KEPT = 6,
    PLAYS_BEFORE_DROPPING = 2
};

/* A variant is dropped once it has taken this long, and so many times as long as the leader. */
static const struct drop_rule {
    double ns, times;
} FOR_SEARCHED = {1e9, 3}, FOR_REQUESTED = {5e9, 10};

/* A search whose round would take longer goes on with its fastest variants alone. */
static const double LONGEST_ROUND_NS = 2e10;

/* The variants of one simulation, whose hashes must all agree. */
typedef struct simulation_group {
    qs_benchmark *benchmark;
    qs_variant_run *variants;
    size_t count;
    const qs_variant_run *leader; /* the fastest so far */

    /* Each frame's hash. They are the first variant's until another disagrees, and then those of
     * the all-pairs test. Every variant that has been played and is not wrong agrees with them. */
    uint64_t *expected;
    bool decided;   /* by the all-pairs test */
    bool overruled; /* it found the first variant wrong */
    qs_all_pairs all_pairs;
    qs_error *error;
} simulation_group;

typedef struct warm_up_run {
    qs_variant_run *variant;
    qs_compare_run run;
    uint64_t *hashes; /* of each frame */
    double heap_before;
    const qs_variant_run *rival; /* that it must keep up with; or NULL */
    struct drop_rule rule;
    uint64_t rival_ns;
    bool too_slow;
} warm_up_run;

/* ---- Playing one variant ---- */

static void note_frame(simulation_group *self, warm_up_run *it)
{
    qs_variant_run *variant = it->variant;
    size_t index = it->run.played - 1;
    qs_measures measures = qs_measures_of(&it->run.stats);
    for (size_t i = 0; i < QS_COUNTER_COUNT; i++)
        variant->entry.counts[i] += (double)measures.counts[i];
    qs_frame_times *fastest = &variant->fastest[index];
    if (measures.ns[QS_TOTAL_NS] < fastest->total)
        *fastest = (qs_frame_times){measures.ns[QS_TOTAL_NS], measures.ns[QS_BROADPHASE_NS]};
    variant->warm_up_ns += fastest->total;
    if (index % FRAMES_A_HEAP_CHECK == 0 || it->run.played == it->run.frames)
        variant->entry.memory = qs_max(variant->entry.memory, heap_bytes() - it->heap_before);

    it->hashes[index] = qs_world_hash(qs_compare_run_world(&it->run));
    if (measures.counts[QS_BODIES] > self->all_pairs.most_bodies)
        self->all_pairs.most_bodies = measures.counts[QS_BODIES];

    it->rival_ns += it->rival ? it->rival->fastest[index].total : 0;
    it->too_slow = it->rival && (double)variant->warm_up_ns > it->rule.ns &&
                   (double)variant->warm_up_ns > it->rule.times * (double)it->rival_ns;
}

static qs_status play_warm_up(simulation_group *self, warm_up_run *it, const qs_scenario *scenario)
{
    const qs_compare_input *input = self->benchmark->input;
    qs_entry *entry = &it->variant->entry;
    size_t frames = input->is_trace ? input->recording.frames.count : scenario->frames;
    if ((!it->variant->fastest && !qs_start_fastest(it->variant, frames)) ||
        !qs_resize(&it->hashes, frames, sizeof(uint64_t)))
        return QS_OUT_OF_MEMORY(self->error);
    memset(entry->counts, 0, sizeof entry->counts);
    entry->memory = 0;
    it->variant->warm_up_ns = it->rival_ns = 0;
    it->too_slow = false;
    it->heap_before = heap_bytes();
    QS_TRY(qs_compare_run_start(&it->run, input, scenario, self->error));
    while (it->run.played < frames && !it->too_slow) {
        QS_TRY(qs_compare_run_step(&it->run, self->error));
        note_frame(self, it);
    }
    entry->frames = (double)it->run.played;
    entry->memory = entry->memory > 0 ? entry->memory : NAN;
    return QS_OK;
}

/* ---- Judging it ---- */

static qs_status drop(qs_variant_run *variant, double times, qs_error *error)
{
    qs_text_buffer reason =
        qs_format_text("%.1f times as slow as a faster variant in %.0f frame%s of warm-up", times,
                       variant->entry.frames, variant->entry.frames == 1 ? "" : "s");
    return qs_unrank(&variant->entry, QS_DROPPED, &reason, error);
}

static bool same_hashes(const uint64_t *one, const uint64_t *other, size_t frames)
{
    return memcmp(one, other, frames * sizeof *one) == 0;
}

static bool was_played(const qs_variant_run *variant)
{
    return !isnan(variant->entry.frames);
}

/* The variants before `latest` all gave the hashes that were expected, so if those are not right,
 * each that got as far as the first wrong one is wrong. */
static qs_status judge_earlier(simulation_group *self, const qs_variant_run *latest,
                               const uint64_t *right)
{
    for (qs_variant_run *variant = self->variants; variant < latest; variant++) {
        if (!was_played(variant) || variant->entry.status == QS_WRONG ||
            same_hashes(self->expected, right, (size_t)variant->entry.frames))
            continue;
        QS_TRY(qs_explain_divergence(&self->all_pairs, &variant->entry, self->error));
        self->overruled = true;
        self->leader = NULL; /* it played every frame, so it is wrong too */
    }
    return QS_OK;
}

static qs_status decide(simulation_group *self, const warm_up_run *it)
{
    uint64_t *right = calloc(it->run.frames, sizeof *right);
    if (!right)
        return QS_OUT_OF_MEMORY(self->error);
    qs_status status = qs_all_pairs_hashes(&self->all_pairs, right, self->error);
    if (status == QS_OK)
        status = judge_earlier(self, it->variant, right);
    free(self->expected);
    self->expected = right;
    self->decided = true;
    return status;
}

/* The first variant that is not wrong gives up its hashes, for the others to match. */
static qs_status check_hashes(simulation_group *self, warm_up_run *it)
{
    qs_entry *entry = &it->variant->entry;
    if (!self->expected && entry->status != QS_WRONG) {
        self->expected = it->hashes;
        it->hashes = NULL;
        return QS_OK;
    }
    if (!self->expected || same_hashes(it->hashes, self->expected, it->run.played))
        return QS_OK;
    if (!self->decided)
        QS_TRY(decide(self, it));
    if (entry->status == QS_WRONG || same_hashes(it->hashes, self->expected, it->run.played))
        return QS_OK;
    return qs_explain_divergence(&self->all_pairs, entry, self->error);
}

static qs_status judge_warm_up(simulation_group *self, warm_up_run *it)
{
    qs_variant_run *variant = it->variant;
    qs_entry *entry = &variant->entry;
    if (variant->kind == QS_PLUGIN)
        QS_TRY(qs_check_plugin(self->benchmark->input, entry, it->run.played, self->error));
    QS_TRY(check_hashes(self, it));
    if (entry->status == QS_WRONG)
        return QS_OK;
    if (it->too_slow)
        return drop(variant, (double)variant->warm_up_ns / qs_max((double)it->rival_ns, 1),
                    self->error);
    if (!self->leader || variant->warm_up_ns < self->leader->warm_up_ns)
        self->leader = variant;
    return QS_OK;
}

static bool is_ranked(const qs_variant_run *variant)
{
    return variant->in_shard && variant->entry.status == QS_RANKED;
}

/* The fastest so far of the same textbook broadphase, which may be the variant itself; or NULL. */
static const qs_variant_run *fastest_of_textbook(const simulation_group *self,
                                                 const qs_variant_run *variant)
{
    const char *textbook = qs_textbook_of(variant->entry.assignments);
    const qs_variant_run *fastest = NULL;
    for (const qs_variant_run *other = self->variants;
         textbook && other < self->variants + self->count; other++)
        if (was_played(other) && is_ranked(other) &&
            qs_textbook_of(other->entry.assignments) == textbook &&
            (!fastest || other->warm_up_ns < fastest->warm_up_ns))
            fastest = other;
    return fastest;
}

/* A textbook broadphase is expected to lose, and is wanted for its own best settings. */
static warm_up_run plan_warm_up(const simulation_group *self, qs_variant_run *variant)
{
    warm_up_run it = {.variant = variant, .rival = self->leader, .rule = FOR_REQUESTED};
    if (!self->benchmark->searching)
        return it;
    const qs_variant_run *alike = fastest_of_textbook(self, variant);
    it.rival = alike ? alike : self->leader;
    it.rule = alike || !qs_textbook_of(variant->entry.assignments) ? FOR_SEARCHED : FOR_REQUESTED;
    return it;
}

/* Once, and again while it seems too slow. */
static qs_status play(simulation_group *self, warm_up_run *it)
{
    qs_scenario *scenario = NULL;
    double heap_before = heap_bytes();
    QS_TRY(qs_load_variant(self->benchmark->input, it->variant->entry.assignments, &scenario,
                           self->error));
    it->variant->scenario_bytes = heap_bytes() - heap_before;
    qs_status status = QS_OK;
    for (int i = 0; status == QS_OK && i < PLAYS_BEFORE_DROPPING && (i == 0 || it->too_slow); i++) {
        status = play_warm_up(self, it, scenario);
        qs_compare_run_end(&it->run);
    }
    qs_scenario_destroy(scenario);
    return status;
}

static qs_status warm_up(simulation_group *self, qs_variant_run *variant)
{
    const qs_benchmark *benchmark = self->benchmark;
    warm_up_run it = plan_warm_up(self, variant);
    qs_status status = play(self, &it);
    if (status == QS_OK)
        status = judge_warm_up(self, &it);
    free(it.hashes);
    qs_report_progress(benchmark->progress, (size_t)(variant - benchmark->runs.items) + 1,
                       benchmark->runs.count);
    return status;
}

/* ---- All the variants ---- */

/* Every shard checks against the same first variant. If that proves wrong, other shards' variants
 * may have passed by agreeing with it, so this shard judges them too, and reports the wrong. */
static qs_status warm_up_group(simulation_group *self)
{
    qs_variant_run *variants = self->variants;
    for (size_t i = 0; i < self->count; i++) {
        if (i > 0 && variants[i].in_shard && !was_played(variants))
            QS_TRY(warm_up(self, variants));
        if (variants[i].in_shard)
            QS_TRY(warm_up(self, &variants[i]));
    }
    for (size_t i = 0; i < self->count && self->overruled; i++) {
        if (!was_played(&variants[i]))
            QS_TRY(warm_up(self, &variants[i]));
        variants[i].in_shard |= variants[i].entry.status == QS_WRONG;
    }
    return QS_OK;
}

static double round_ns(const simulation_group *self, size_t *ranked)
{
    double sum = 0;
    *ranked = 0;
    for (size_t i = 0; i < self->count; i++) {
        *ranked += is_ranked(&self->variants[i]);
        sum += is_ranked(&self->variants[i]) ? (double)self->variants[i].warm_up_ns : 0;
    }
    return sum;
}

/* The reference, a plugin and each textbook broadphase's best must stay. */
static qs_variant_run *slowest_droppable(const simulation_group *self)
{
    qs_variant_run *slowest = NULL;
    for (qs_variant_run *variant = self->variants + 1; variant < self->variants + self->count;
         variant++)
        if (is_ranked(variant) && variant->kind != QS_PLUGIN &&
            fastest_of_textbook(self, variant) != variant &&
            (!slowest || variant->warm_up_ns > slowest->warm_up_ns))
            slowest = variant;
    return slowest;
}

static qs_status drop_slowest(simulation_group *self)
{
    size_t ranked;
    qs_variant_run *slowest;
    while (round_ns(self, &ranked) > LONGEST_ROUND_NS && ranked > FEWEST_KEPT &&
           (slowest = slowest_droppable(self))) {
        if (slowest->is_confirmed) {
            QS_TRY(drop(slowest, (double)slowest->warm_up_ns / (double)self->leader->warm_up_ns,
                        self->error));
            continue;
        }
        warm_up_run again = {.variant = slowest};
        qs_status status = play(self, &again);
        free(again.hashes);
        QS_TRY(status);
        slowest->is_confirmed = true;
    }
    return QS_OK;
}

/* The variants of one simulation are together, and the skipped ones come last. */
static size_t group_size(const qs_variant_run *first, const qs_variant_run *end)
{
    const qs_variant_run *next = first;
    while (next < end && next->entry.status != QS_SKIPPED &&
           next->entry.simulation == first->entry.simulation)
        next++;
    return (size_t)(next - first);
}

qs_status qs_benchmark_warm_up(qs_benchmark *benchmark, qs_error *error)
{
    qs_variant_run *first = benchmark->runs.items;
    const qs_variant_run *end = first + benchmark->runs.count;
    for (size_t count; (count = group_size(first, end)) > 0; first += count) {
        simulation_group group = {.benchmark = benchmark,
                                  .variants = first,
                                  .count = count,
                                  .all_pairs = {benchmark->input, first->entry.assignments, 0},
                                  .error = error};
        qs_status status = warm_up_group(&group);
        free(group.expected);
        QS_TRY(status);
        if (benchmark->searching && group.leader) /* a search has one group */
            QS_TRY(drop_slowest(&group));
    }
    return QS_OK;
}
