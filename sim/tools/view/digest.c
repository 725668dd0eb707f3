#include "tools/view/digest.h"

#include <math.h>
#include <string.h>

enum {
    STEPS_A_DOUBLING = 8
};

static qs_digest_point point_of(const qs_measures *frame)
{
    qs_digest_point point = {.peak = *frame};
    for (size_t i = 0; i < QS_COUNTER_COUNT; i++)
        point.counts[i] = (double)frame->counts[i];
    for (size_t i = 0; i < QS_TIMING_COUNT; i++)
        point.ns[i] = (double)frame->ns[i];
    return point;
}

static void join(qs_digest_point *point, const qs_digest_point *next)
{
    for (size_t i = 0; i < QS_COUNTER_COUNT; i++) {
        point->counts[i] += next->counts[i];
        if (next->peak.counts[i] > point->peak.counts[i])
            point->peak.counts[i] = next->peak.counts[i];
    }
    for (size_t i = 0; i < QS_TIMING_COUNT; i++)
        point->ns[i] += next->ns[i];
    /* Each stage's own peak would add up to a frame that never happened. */
    if (next->peak.ns[QS_TOTAL_NS] > point->peak.ns[QS_TOTAL_NS])
        memcpy(point->peak.ns, next->peak.ns, sizeof point->peak.ns);
}

static void halve(qs_digest *digest)
{
    qs_digest_point *points = digest->points.items;
    for (size_t i = 1; i < digest->points.count; i++) {
        if (i % 2 == 0)
            points[i / 2] = points[i];
        else
            join(&points[i / 2], &points[i]);
    }
    digest->points.count = (digest->points.count + 1) / 2;
    digest->halvings++;
}

static bool add_to_bin(qs_digest *digest, const qs_digest_point *frame)
{
    int step = (int)(STEPS_A_DOUBLING * log2(fmax(frame->ns[QS_TOTAL_NS], 1)));
    size_t at = 0;
    while (at < digest->bins.count && digest->bins.items[at].step < step)
        at++;
    if (at == digest->bins.count || digest->bins.items[at].step != step) {
        if (!QS_RESERVE(&digest->bins, digest->bins.count + 1))
            return false;
        qs_digest_bin *place = &digest->bins.items[at];
        memmove(place + 1, place, (digest->bins.count++ - at) * sizeof *place);
        *place = (qs_digest_bin){.step = step};
    }
    digest->bins.items[at].frames++;
    for (size_t i = 0; i < QS_TIMING_COUNT; i++)
        digest->bins.items[at].ns[i] += frame->ns[i];
    return true;
}

bool qs_digest_add(qs_digest *digest, const qs_measures *frame, size_t most_points)
{
    qs_digest_point point = point_of(frame);
    if (digest->frames >> digest->halvings == most_points)
        halve(digest);
    size_t index = digest->frames++ >> digest->halvings;
    if (index < digest->points.count)
        join(&digest->points.items[index], &point);
    else if (!QS_PUSH(&digest->points, point))
        return false;
    return add_to_bin(digest, &point);
}

void qs_digest_thin(qs_digest *digest, size_t most_points)
{
    while (digest->points.count > most_points)
        halve(digest);
    if (digest->points.capacity > most_points &&
        qs_resize(&digest->points.items, most_points, sizeof *digest->points.items))
        digest->points.capacity = most_points;
}

void qs_digest_free(qs_digest *digest)
{
    QS_FREE_ALL(digest->points.items, digest->bins.items);
}

/* ---- As JSON. Each of these gives NULL if any part of it is NULL. ---- */

static json_t *with_item(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *with_member(json_t *object, const char *key, json_t *member)
{
    if (json_object_set_new(object, key, member) == 0)
        return object;
    json_decref(object);
    return NULL;
}

typedef enum measure_kind {
    COUNTER,
    TIMING
} measure_kind;

static json_t *peaks_of(const qs_digest *digest, measure_kind kind, size_t which)
{
    json_t *list = json_array();
    for (size_t i = 0; i < digest->points.count; i++) {
        const qs_measures *peak = &digest->points.items[i].peak;
        uint64_t value = kind == COUNTER ? peak->counts[which] : peak->ns[which];
        list = with_item(list, json_integer((json_int_t)value));
    }
    return list;
}

/* To sixteenths, which print in few digits. */
static json_t *means_of(const qs_digest *digest, measure_kind kind, size_t which)
{
    size_t stride = (size_t)1 << digest->halvings;
    json_t *list = json_array();
    for (size_t i = 0; i < digest->points.count; i++) {
        const qs_digest_point *point = &digest->points.items[i];
        size_t frames = i + 1 < digest->points.count ? stride : digest->frames - i * stride;
        double mean = (kind == COUNTER ? point->counts[which] : point->ns[which]) / (double)frames;
        list = with_item(list, mean < 1000 ? json_real(round(16 * mean) / 16)
                                           : json_integer((json_int_t)round(mean)));
    }
    return list;
}

static json_t *counter_json(const qs_digest *digest, size_t which)
{
    double total = 0;
    for (size_t i = 0; i < digest->points.count; i++)
        total += digest->points.items[i].counts[which];
    json_t *counter = json_pack("{sfso}", "total", total, "peak", peaks_of(digest, COUNTER, which));
    return digest->halvings ? with_member(counter, "mean", means_of(digest, COUNTER, which))
                            : counter;
}

static json_t *stages_json(const qs_digest *digest,
                           json_t *(*curve_of)(const qs_digest *, measure_kind, size_t))
{
    json_t *stages = json_object();
    for (size_t i = 0; i < QS_TIMING_COUNT; i++)
        stages = with_member(stages, qs_timing_names[i], curve_of(digest, TIMING, i));
    return stages;
}

static json_t *bin_json(const qs_digest_bin *bin)
{
    json_t *ns = json_object();
    for (size_t i = 0; i < QS_TIMING_COUNT; i++)
        ns = with_member(ns, qs_timing_names[i], json_real(bin->ns[i]));
    return json_pack("{sfsfsIso}", "from", exp2((double)bin->step / STEPS_A_DOUBLING), "to",
                     exp2((double)(bin->step + 1) / STEPS_A_DOUBLING), "frames",
                     (json_int_t)bin->frames, "ns", ns);
}

static json_t *times_json(const qs_digest *digest, json_t *spreads)
{
    json_t *bins = json_array();
    for (size_t i = 0; i < digest->bins.count; i++)
        bins = with_item(bins, bin_json(&digest->bins.items[i]));
    json_t *times = json_pack("{sOsoso}", "spreads", spreads, "bins", bins, "costliest",
                              stages_json(digest, peaks_of));
    return digest->halvings ? with_member(times, "mean", stages_json(digest, means_of)) : times;
}

json_t *qs_digest_json(const qs_digest *digest, json_t *spreads)
{
    json_t *counters = json_object();
    for (size_t i = 0; i < QS_COUNTER_COUNT; i++)
        counters = with_member(counters, qs_counter_names[i], counter_json(digest, i));
    json_t *run = json_pack("{sIsIso}", "frames", (json_int_t)digest->frames, "frames_per_point",
                            (json_int_t)1 << digest->halvings, "counters", counters);
    return spreads ? with_member(run, "times", times_json(digest, spreads)) : run;
}
