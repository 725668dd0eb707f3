#include "benchmark.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>

/* Few enough that a subject's caches are warm for nearly all of its turn. */
enum {
    TURNS = 6
};

/* Caches take several frames to warm up after a change of turn, so each round changes at frames far
 * from those of the rounds before. The golden ratio spreads them. */
static uint32_t shift_of_turns(uint32_t round, uint32_t frames)
{
    uint32_t length = frames / TURNS;
    return (uint32_t)(fmod(round * 0.618034, 1) * length);
}

static qs_status start_and_take_turns(benchmark *self, qs_error *error)
{
    for (size_t i = 0; i < self->count; i++) {
        self->subjects[i].contacts.count = 0;
        QS_TRY(self->subjects[i].start(&self->subjects[i], error));
    }
    for (uint64_t turn = 1; turn <= TURNS; turn++) {
        for (size_t i = 0; i < self->count; i++) {
            subject *next = &self->subjects[(i + turn + self->rounds) % self->count];
            uint32_t shift = turn < TURNS ? shift_of_turns(self->rounds, next->frames) : 0;
            QS_TRY(subject_run_to(next, (uint32_t)(next->frames * turn / TURNS) + shift, error));
        }
    }
    return QS_OK;
}

qs_status benchmark_run_round(benchmark *self, qs_error *error)
{
    qs_status status = start_and_take_turns(self, error);
    for (size_t i = 0; i < self->count; i++)
        self->subjects[i].stop(&self->subjects[i]);
    self->rounds++;
    return status;
}

bool benchmark_counts_agree(const benchmark *self, qs_error *error)
{
    const subject *first = &self->subjects[0];
    for (size_t frame = 0; frame < first->frames; frame++) {
        for (size_t i = 1; i < self->count; i++) {
            const subject *other = &self->subjects[i];
            if (!other->must_agree)
                continue;
            uint64_t expected = first->contacts.items[frame], found = other->contacts.items[frame];
            if (found != expected) {
                qs_error_set(error, "%s: frame %zu: %s found %" PRIu64 " contacts, but %s %" PRIu64,
                             self->workload, frame + 1, first->name, expected, other->name, found);
                return false;
            }
        }
    }
    return true;
}

void benchmark_free(benchmark *self)
{
    for (size_t i = 0; i < self->count; i++)
        subject_free(&self->subjects[i]);
}
