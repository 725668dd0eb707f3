/* Makes a broadphase of any index, by keeping three: boxes that never change, boxes that have not
 * changed lately, and the rest. A few bullets then cost a few queries, and no rebuild. */
#ifndef QS_BROADPHASE_TIERS_H
#define QS_BROADPHASE_TIERS_H

#include "broadphase/index.h"

/* Its state comes from qs_tiers_create, since it takes more than settings. */
extern const qs_broadphase qs_tiers;

/* NULL when memory runs out. */
void *qs_tiers_create(const qs_index_type *type, const double settings[QS_MOST_INDEX_SETTINGS],
                      qs_vector_path path);

void qs_tiers_cells(const void *state, qs_cells *cells);

#endif
