#include "world/refit_schedule.h"

enum {
    SAMPLES_PER_REGION = 256
};

void qs_refit_schedule_free(const qs_allocator *allocator, qs_refit_schedule *schedule)
{
    QS_FREE_ALL_IN(allocator, schedule->sample.items, schedule->column.items,
                   schedule->sort_scratch.items);
}

/* A key that sorts bodies along an axis. */
static uint64_t key_along(const qs_bodies *bodies, uint32_t body, qs_axis axis)
{
    return (uint64_t)qs_sortable((float)qs_on(bodies->position[body], axis)) << 32 | body;
}

static float place_of(const qs_bodies *bodies, uint64_t key, qs_axis axis)
{
    return (float)qs_on(bodies->position[(uint32_t)key], axis);
}

static bool take_sample(qs_refit_schedule *schedule, const qs_bodies *bodies)
{
    uint32_t stride = bodies->moving_count / (SAMPLES_PER_REGION * schedule->region_count) | 1;
    qs_keys *sample = &schedule->sample;
    if (!QS_RESERVE_IN(bodies->allocator, sample, bodies->moving_count / stride + 1))
        return false;
    sample->count = 0;
    for (size_t word = 0, skipped = 0; word < qs_words_for(bodies->count); word++) {
        uint32_t body;
        QS_EACH_BIT (body, bodies->moving[word], word) {
            if (++skipped == stride) {
                sample->items[sample->count++] = key_along(bodies, body, QS_X);
                skipped = 0;
            }
        }
    }
    return qs_sort_field(bodies->allocator, sample, &schedule->sort_scratch, 32, 32);
}

/* Cuts a column that holds the regions in `regions`, and that share of the sample. */
static bool cut_column(qs_refit_schedule *schedule, const qs_bodies *bodies, uint32_t column,
                       qs_slice regions)
{
    size_t begin = schedule->sample.count * regions.begin / schedule->region_count;
    size_t end = schedule->sample.count * regions.end / schedule->region_count;
    qs_keys *members = &schedule->column;
    if (!QS_RESERVE_IN(bodies->allocator, members, end - begin))
        return false;
    for (members->count = 0; begin + members->count < end; members->count++)
        members->items[members->count] =
            key_along(bodies, (uint32_t)schedule->sample.items[begin + members->count], QS_Y);
    if (!qs_sort_field(bodies->allocator, members, &schedule->sort_scratch, 32, 32))
        return false;
    if (column > 0)
        schedule->x_cuts[column - 1] = place_of(bodies, schedule->sample.items[begin], QS_X);
    for (size_t row = 0, rows = regions.end - regions.begin; row < rows; row++) {
        schedule->turns[column][row] =
            (uint8_t)((regions.begin + row) * schedule->period / schedule->region_count);
        if (row > 0)
            schedule->y_cuts[column][row - 1] =
                place_of(bodies, members->items[members->count * row / rows], QS_Y);
    }
    return true;
}

/* A cut that is not a number leaves that side open. */
static void outline_regions(qs_refit_schedule *schedule, uint32_t column, size_t rows)
{
    const float *x_cuts = schedule->x_cuts;
    const float *y_cuts = schedule->y_cuts[column];
    for (size_t row = 0; row < rows; row++)
        schedule->regions[schedule->turns[column][row]] =
            (qs_floats){column > 0 ? -x_cuts[column - 1] : NAN, row > 0 ? -y_cuts[row - 1] : NAN,
                        x_cuts[column], y_cuts[row]};
}

bool qs_plan_refits(qs_refit_schedule *schedule, const qs_bodies *bodies, uint32_t period,
                    uint32_t region_count)
{
    QS_ASSERT(region_count >= 1 && region_count <= period && period <= QS_LONGEST_PERIOD);
    QS_ASSERT(region_count == 1 || region_count <= bodies->moving_count);
    schedule->period = period;
    schedule->turn = schedule->turns[0][0] = 0;
    schedule->region_count = region_count;
    for (int cut = 0; cut < QS_MOST_CUTS; cut++) {
        schedule->x_cuts[cut] = NAN;
        for (int column = 0; column < QS_MOST_CUTS; column++)
            schedule->y_cuts[column][cut] = NAN;
    }
    for (uint32_t turn = 0; turn < period; turn++)
        schedule->regions[turn] = qs_floats_of(-INFINITY);
    uint32_t columns = (uint32_t)(sqrt(region_count) + 0.6);
    if (region_count > 1 && !take_sample(schedule, bodies))
        return false;
    for (uint32_t column = columns; column-- > 0;) {
        qs_slice regions = qs_share_of((qs_share){column, columns}, region_count);
        if (region_count > 1 && !cut_column(schedule, bodies, column, regions))
            return false;
        outline_regions(schedule, column, regions.end - regions.begin);
    }
    return true;
}

bool qs_list_due_bodies(const qs_bodies *bodies, uint64_t frame, qs_indices *due)
{
    size_t count = 0;
    for (size_t at = 0; at < bodies->moving_words.count; at++) {
        size_t word = bodies->moving_words.items[at];
        if (!QS_RESERVE_IN(bodies->allocator, due, count + 64))
            return false;
        uint64_t matches = qs_bytes_equal(bodies->due + 64 * word, (uint8_t)frame);
        count += qs_list_bits(due->items + count, matches & bodies->moving[word], word);
    }
    due->count = count;
    return true;
}
