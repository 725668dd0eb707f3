/* What the two adapters share: numeric settings, and pairs sent in batches. */
#ifndef BENCH_PLUGINS_ADAPTER_H
#define BENCH_PLUGINS_ADAPTER_H

#include <quadsweep_plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct number_setting {
    const char *name; /* NULL ends a list */
    double *value;
    double min, max;
} number_setting;

static inline bool read_setting(const number_setting *known, const char *name, const char *text)
{
    while (known->name && strcmp(known->name, name) != 0)
        known++;
    if (!known->name)
        return false;
    char *end;
    *known->value = strtod(text, &end);
    return end != text && !*end && *known->value >= known->min && *known->value <= known->max;
}

/* False after describing the fault, and the settings that there are, in `message`. */
static inline bool read_settings(const number_setting *known, const char *const *given,
                                 char *message, size_t size)
{
    while (*given && read_setting(known, given[0], given[1]))
        given += 2;
    if (!*given)
        return true;
    snprintf(message, size, "it cannot take %s=%s", given[0], given[1]);
    for (; known->name; known++) {
        size_t used = strlen(message);
        snprintf(message + used, size - used, "; %s is from %g to %g", known->name, known->min,
                 known->max);
    }
    return false;
}

enum {
    BATCH_SIZE = 512
};

typedef struct batch {
    qs_pair_sink *sink;
    size_t count;
    uint32_t a[BATCH_SIZE], b[BATCH_SIZE];
} batch;

static inline void batch_flush(batch *self)
{
    self->sink->emit(self->sink, self->a, self->b, self->count);
    self->count = 0;
}

static inline void batch_add(batch *self, uint32_t a, uint32_t b)
{
    self->a[self->count] = a;
    self->b[self->count] = b;
    if (++self->count == BATCH_SIZE)
        batch_flush(self);
}

#endif
