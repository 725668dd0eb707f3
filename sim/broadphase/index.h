/* The folder `broadphase` finds the boxes that overlap, with one file for each algorithm.
 *
 * An algorithm is an index: it is built from some boxes, and then asked for their pairs, or for the
 * boxes that meet another. index_set.c turns any index into the interface of quadsweep_plugin.h. To
 * add one, write one file and add a row to the table in index.c; bvh.c is a short example. */
#ifndef QS_BROADPHASE_INDEX_H
#define QS_BROADPHASE_INDEX_H

#include "base/memory.h"
#include "broadphase/scan.h"

enum {
    QS_MOST_INDEX_SETTINGS = 4
};

/* The words of a qs_setting_info. */
#define QS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Working memory for a build, which any number of indexes can share. */
typedef QS_ARRAY(char) qs_index_scratch;

typedef struct qs_index_input {
    const double *settings;   /* in the order of the type's table; 0 stands for "auto" */
    const qs_box *boxes;      /* by slot */
    const qs_filter *filters; /* by slot; NULL if every pair is admitted */
    const uint32_t *slots;    /* the ones to index */
    uint32_t count;           /* at least 1 */
    qs_index_scratch *scratch;
    const qs_allocator *allocator;
} qs_index_input;

/* Regions to draw. All are counted, and those that fit are kept. */
typedef struct qs_region_list {
    qs_rect *items;
    size_t capacity, count;
} qs_region_list;

static inline void qs_region_list_add(qs_region_list *cells, qs_box box)
{
    if (cells->count < cells->capacity)
        cells->items[cells->count] = (qs_rect){{box.min_x, box.min_y}, {box.max_x, box.max_y}};
    cells->count++;
}

typedef struct qs_index_type {
    qs_setting_info
        settings[QS_MOST_INDEX_SETTINGS]; /* named "NAME.setting", with the main one first */
    size_t state_size;                    /* the state starts zeroed */

    bool is_textbook; /* it is there to be compared with, and is never tuned */

    /* Replaces the contents. False when memory runs out. */
    bool (*build)(void *state, const qs_index_input *input);
    /* Finds the pairs of the scanner's share. Like the queries, it must report each exactly once.
     */
    void (*pair_up)(const void *state, qs_scanner *scanner);
    void (*query)(const void *state, const qs_box *box, uint32_t slot, qs_scanner *scanner);
    /* The same as a query by each asker. May be NULL. */
    void (*query_many)(const void *state, const qs_askers *askers, qs_scanner *scanner);
    qs_box (*bounds)(const void *state);                     /* of its boxes; may be NULL */
    void (*cells)(const void *state, qs_region_list *cells); /* may be NULL */
    void (*release)(const qs_allocator *allocator, void *state);
} qs_index_type;

/* Ends with NULL. The first is the default. */
extern const char *const qs_index_names[];

/* In the order of the names; NULL past the last. */
const qs_index_type *qs_index_type_at(size_t index);

#endif
