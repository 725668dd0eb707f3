/* A brute-force plugin with faults to order: `drop` loses every Nth pair, `stray` reports a
 * slot that does not exist, and `nap` sleeps for so many milliseconds in each search. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "quadsweep_plugin.h"

typedef struct faults {
    unsigned long drop, stray, nap, seen;
} faults;

static void *create(const char *const *settings, char *message, size_t size)
{
    faults *self = calloc(1, sizeof *self);
    for (; self && *settings; settings += 2) {
        if (strcmp(*settings, "drop") == 0) {
            self->drop = strtoul(settings[1], NULL, 10);
        } else if (strcmp(*settings, "stray") == 0) {
            self->stray = strtoul(settings[1], NULL, 10);
        } else if (strcmp(*settings, "nap") == 0) {
            self->nap = strtoul(settings[1], NULL, 10);
        } else {
            snprintf(message, size, "no setting %s", *settings);
            free(self);
            return NULL;
        }
    }
    return self;
}

static bool update(void *state, const qs_slots *slots)
{
    return state && slots;
}

static bool meet(const qs_slots *slots, uint32_t a, uint32_t b)
{
    qs_box one = slots->boxes[a];
    qs_box other = slots->boxes[b];
    return (slots->flags[a] & slots->flags[b] & QS_SLOT_PRESENT) && one.min_x <= other.max_x &&
           other.min_x <= one.max_x && one.min_y <= other.max_y && other.min_y <= one.max_y;
}

static bool pairs(void *state, const qs_slots *slots, qs_pair_sink *sink)
{
    faults *self = state;
    poll(NULL, 0, (int)self->nap);
    for (uint32_t a = 0; a < slots->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            uint32_t named = a + (uint32_t)self->stray;
            if (meet(slots, a, b) && !(self->drop && ++self->seen % self->drop == 0))
                sink->emit(sink, &named, &b, 1);
        }
    }
    return true;
}

const qs_broadphase *qs_broadphase_v1(void)
{
    static const qs_broadphase table = {sizeof table, create, update, pairs, free};
    return &table;
}
