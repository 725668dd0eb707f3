/* Makes an index do the job that quadsweep_plugin.h describes, by keeping several: of boxes that
 * never change, of boxes that have not changed lately, and of the rest. A few bullets then cost a
 * few queries, and no rebuild. */
#ifndef QS_BROADPHASE_TIERS_H
#define QS_BROADPHASE_TIERS_H

#include "base/memory.h"
#include "broadphase/index.h"

typedef struct qs_tiers qs_tiers;

/* Further boxes of some changed slots, for one update. Each is paired with every slot's box, but of
 * the other streaks' boxes only with the `targets`. */
typedef struct qs_streaks {
    QS_ARRAY(qs_box) boxes;
    QS_ARRAY(uint32_t) owners;
    QS_ARRAY(uint32_t) targets; /* places in the other two */
} qs_streaks;

/* NULL when memory runs out. */
qs_tiers *qs_tiers_create(const qs_index_type *type, const double settings[QS_MOST_INDEX_SETTINGS],
                          qs_vector_path path);
void qs_tiers_destroy(qs_tiers *all);

/* False when memory runs out. The streaks must last until the pairs have been found. */
bool qs_tiers_update(qs_tiers *all, const qs_slots *slots, const qs_streaks *streaks,
                     bool any_filters);

/* Several threads may each find a share at once. */
void qs_tiers_pairs(const qs_tiers *all, const qs_slots *slots, qs_share share, qs_pair_sink *sink);

void qs_tiers_cells(const qs_tiers *all, qs_cells *cells);

#endif
