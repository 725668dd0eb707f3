/* The solid parts of some layers, as one grid of tiles and a list of blockers. */
#ifndef QS_TOOLS_IMPORT_WALLS_H
#define QS_TOOLS_IMPORT_WALLS_H

#include "tools/import/blockers.h"
#include "tools/import/rule.h"

/* A layer, and what became of it. */
typedef struct qs_layer_part {
    const qs_layer *layer;
    json_t *survey;
    bool chosen;
    uint64_t tiles, blockers;
    uint64_t markers; /* points and texts, skipped */
    bool off_grid;    /* its cells became boxes */
} qs_layer_part;

typedef QS_ARRAY(qs_layer_part) qs_layer_parts;

/* Start it zeroed, and free it whatever happens. */
typedef struct qs_walls {
    const qs_layer *grid; /* the first with a solid cell, whose grid all tiles share */
    qs_rect extent;       /* in that layer's cells */
    uint64_t solid_cells;
    json_t *tiles; /* as in a scenario; NULL without any */
    qs_blockers blockers;
} qs_walls;

/* Takes the parts that are chosen, and fills in their counts. */
qs_status qs_walls_build(qs_walls *walls, const qs_level *level, qs_layer_parts parts,
                         qs_rule *rule, qs_error *error);
void qs_walls_free(qs_walls *walls);

#endif
