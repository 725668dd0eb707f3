/* Tells the broadphase which boxes changed, and picks out of its answer the pairs that the pair
 * cache lacks. */
#ifndef QS_WORLD_NEW_PAIRS_H
#define QS_WORLD_NEW_PAIRS_H

#include "base/error.h"
#include "broadphase/index_set.h"
#include "world/pairs.h"
#include "world/settings.h"
#include "world/sides.h"

enum {
    QS_MOST_PAIRS = 1 << 26
};

/* What one thread finds. */
typedef struct qs_found_pairs {
    qs_pair_sink sink; /* first, so that a pointer to the sink is one to this */
    const qs_bodies *bodies;
    const qs_sides *listed;
    qs_keys slow;                 /* pairs whose boxes have come to meet, each once */
    qs_keys fast;                 /* pairs with a fast body, which may repeat */
    size_t rejects, most_rejects; /* pairs that filters ruled out */
    bool out_of_memory, saw_bad_slot;
    char padding[64]; /* so that two threads never write to one cache line */
} qs_found_pairs;

typedef struct qs_pair_finder {
    const qs_allocator *allocator;
    qs_index_set *indexes; /* a built-in broadphase, or else a plugin */
    const qs_broadphase *plugin;
    void *plugin_state;

    /* What the next search has to catch up with. */
    qs_indices changed, removed;
    qs_box_groups groups;
    qs_swept_boxes swept_boxes;
    bool is_reset;         /* all boxes are forgotten, and every living body's must be noted anew */
    bool boxes_last;       /* for more than one frame. When it is set, all must change */
    bool any_shrank_early; /* a listed box was replaced before it was due, or its body jumped */

    /* By body: the sides of its box as the base list knows it, or one that meets nothing. */
    QS_ARRAY(qs_sides) listed;

    qs_found_pairs *found; /* by thread */
    uint32_t thread_count, searcher_count;
    qs_keys sort_scratch;
} qs_pair_finder;

/* The finder must start zeroed. Free it even if this fails. */
qs_status qs_pair_finder_init(qs_pair_finder *finder, const qs_world_def *def,
                              const qs_settings *settings, qs_vector_path path, qs_error *error);
void qs_pair_finder_free(qs_pair_finder *finder);

/* Notes a group of bodies with new boxes (index_set.h), which have QS_IS_CHANGED. The fast bodies
 * must be the last group of every frame. False when memory runs out. */
bool qs_note_boxes(qs_pair_finder *finder, const uint32_t *group, size_t count, bool is_scattered);

static inline void qs_reset_boxes(qs_pair_finder *finder)
{
    finder->is_reset = true;
    finder->removed.count = 0;
}

/* For a body whose pairs have been taken out of the base list. It needs a new box. */
void qs_unlist(qs_pair_finder *finder, qs_bodies *bodies, uint32_t body);

/* Between two searches, after the bodies were compacted. False when memory runs out. */
bool qs_pair_finder_renumber(qs_pair_finder *finder, const qs_bodies *bodies,
                             const uint32_t *new_index);

/* Fills the first `searcher_count` of `found`, with all fast pairs in the first, and then brings
 * `listed` and the bodies' flags up to date. */
qs_status qs_find_new_pairs(qs_pair_finder *finder, qs_bodies *bodies, qs_thread_pool *threads,
                            uint64_t *box_tests, qs_error *error);
void qs_forget_changes(qs_pair_finder *finder);

#endif
