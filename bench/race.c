#include "race.h"

#include "base/error.h"

#include <inttypes.h>

/* Few enough that a contender's caches are warm for nearly all of its turn. */
enum {
    TURNS = 6
};

static qs_status start_and_take_turns(race *self, qs_error *error)
{
    for (size_t i = 0; i < self->count; i++) {
        self->contenders[i].contacts.count = 0;
        QS_TRY(self->contenders[i].start(&self->contenders[i], error));
    }
    for (uint64_t turn = 1; turn <= TURNS; turn++) {
        for (size_t i = 0; i < self->count; i++) {
            contender *next = &self->contenders[(i + turn + self->rounds) % self->count];
            QS_TRY(contender_run_to(next, (uint32_t)(next->frames * turn / TURNS), error));
        }
    }
    return QS_OK;
}

qs_status race_run_round(race *self, qs_error *error)
{
    qs_status status = start_and_take_turns(self, error);
    for (size_t i = 0; i < self->count; i++)
        self->contenders[i].stop(&self->contenders[i]);
    self->rounds++;
    return status;
}

bool race_counts_agree(const race *self, qs_error *error)
{
    const contender *first = &self->contenders[0];
    for (size_t frame = 0; frame < first->frames; frame++) {
        for (size_t i = 1; i < self->count; i++) {
            const contender *other = &self->contenders[i];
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

void race_free(race *self)
{
    for (size_t i = 0; i < self->count; i++)
        contender_free(&self->contenders[i]);
}
