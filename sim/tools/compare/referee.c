#include "tools/compare/referee.h"

#include <stdio.h>

typedef struct qs_placed_box {
    qs_box box;
    uint32_t slot;
} placed_box;

static uint64_t key_of(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* ---- The pairs that are due. This shares no code with the built-in broadphases. ---- */

static int by_left_side(const void *one, const void *other)
{
    float a = ((const placed_box *)one)->box.min_x;
    float b = ((const placed_box *)other)->box.min_x;
    return (a > b) - (a < b);
}

static bool is_due(const qs_slots *slots, uint32_t a, uint32_t b)
{
    return ((slots->flags[a] | slots->flags[b]) & QS_SLOT_CHANGED) &&
           !(slots->flags[a] & slots->flags[b] & QS_SLOT_STATIC) &&
           (slots->filters[a].layer & slots->filters[b].collides_with) &&
           (slots->filters[b].layer & slots->filters[a].collides_with);
}

static bool sweep(qs_referee *self, const qs_slots *slots)
{
    self->boxes.count = self->due.count = 0;
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if ((slots->flags[slot] & QS_SLOT_PRESENT) &&
            !QS_PUSH(&self->boxes, (placed_box){slots->boxes[slot], slot}))
            return false;
    if (self->boxes.count == 0)
        return true;
    qsort(self->boxes.items, self->boxes.count, sizeof(placed_box), by_left_side);
    const placed_box *end = self->boxes.items + self->boxes.count;
    for (const placed_box *a = self->boxes.items; a < end; a++)
        for (const placed_box *b = a + 1; b < end && b->box.min_x <= a->box.max_x; b++)
            if (((b->box.min_y <= a->box.max_y) & (a->box.min_y <= b->box.max_y)) &&
                is_due(slots, a->slot, b->slot) && !QS_PUSH(&self->due, key_of(a->slot, b->slot)))
                return false;
    return qs_sort_keys(&self->due, &self->scratch, (uint32_t)slots->count);
}

/* ---- The pairs that were reported ---- */

typedef struct tap {
    qs_pair_sink sink;
    qs_pair_sink *engine;
    qs_keys *reported;
    size_t slot_count;
    bool out_of_memory;
} tap;

/* A slot that does not exist is left for the engine to refuse. */
static void overhear(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    tap *self = (tap *)sink;
    for (size_t i = 0; i < count && !self->out_of_memory; i++)
        if (a[i] < self->slot_count && b[i] < self->slot_count)
            self->out_of_memory = !QS_PUSH(self->reported, key_of(a[i], b[i]));
    self->engine->emit(self->engine, a, b, count);
}

static bool make_up_losses(qs_referee *self, const qs_slots *slots, qs_pair_sink *engine)
{
    const qs_keys *reported = &self->reported;
    size_t next = 0;
    for (size_t i = 0; i < self->due.count; i++) {
        uint64_t key = self->due.items[i];
        while (next < reported->count && reported->items[next] < key)
            next++;
        if (next < reported->count && reported->items[next] == key)
            continue;
        uint32_t a = (uint32_t)(key >> 32);
        uint32_t b = (uint32_t)key;
        if (!QS_PUSH(&self->lost, (qs_contact){slots->ids[a], slots->ids[b]}))
            return false;
        engine->emit(engine, &a, &b, 1);
    }
    self->pairs += self->due.count;
    return true;
}

/* ---- The referee as a plugin ---- */

/* Settings are all that a plugin is given, so the first carries the referee's address. */
static void *create(const char *const *settings, char *message, size_t message_size)
{
    void *address = NULL;
    if (sscanf(settings[1], "%p", &address) != 1)
        return NULL;
    qs_referee *self = address;
    self->state = self->plugin->create(settings + 2, message, message_size);
    return self->state ? self : NULL;
}

static bool update(void *state, const qs_slots *slots)
{
    qs_referee *self = state;
    return sweep(self, slots) && self->plugin->update(self->state, slots);
}

static bool pairs(void *state, const qs_slots *slots, qs_pair_sink *engine)
{
    qs_referee *self = state;
    tap heard = {{.size = sizeof heard.sink, .emit = overhear},
                 engine,
                 &self->reported,
                 slots->count,
                 false};
    self->reported.count = 0;
    return self->plugin->pairs(self->state, slots, &heard.sink) && !heard.out_of_memory &&
           qs_sort_keys(&self->reported, &self->scratch, (uint32_t)slots->count) &&
           make_up_losses(self, slots, engine);
}

static void destroy(void *state)
{
    qs_referee *self = state;
    self->plugin->destroy(self->state);
}

bool qs_referee_start(qs_referee *referee, const qs_scenario *scenario)
{
    static const qs_broadphase table = {sizeof table, create, update, pairs, destroy};
    qs_setting_list *settings = &referee->scenario.settings;
    referee->plugin = scenario->plugin.table;
    referee->scenario = *scenario;
    referee->scenario.plugin.table = &table;
    *settings = (qs_setting_list){0};
    snprintf(referee->address, sizeof referee->address, "%p", (void *)referee);
    bool copied = QS_PUSH(settings, (qs_setting){"plugin.referee", referee->address});
    for (size_t i = 0; copied && i < scenario->settings.count; i++)
        copied = QS_PUSH(settings, scenario->settings.items[i]);
    return copied;
}

void qs_referee_free(qs_referee *referee)
{
    QS_FREE_ALL(referee->scenario.settings.items, referee->lost.items, referee->reported.items,
                referee->due.items, referee->scratch.items, referee->boxes.items);
}
