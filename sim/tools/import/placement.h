/* Where the editor draws an object or a tile. */
#ifndef QS_TOOLS_IMPORT_PLACEMENT_H
#define QS_TOOLS_IMPORT_PLACEMENT_H

#include "tools/import/level.h"

/* Takes a point p to origin + p.x * x + p.y * y. */
typedef struct qs_placement {
    qs_vec2 origin, x, y;
} qs_placement;

qs_placement qs_placement_at(qs_vec2 origin);
qs_vec2 qs_place(qs_placement placement, qs_vec2 point);

/* From an object's own coordinates, through those that `outer` places. */
qs_placement qs_place_object(qs_placement outer, const qs_object *object);

/* From a tile's image, whose size is `image`, to the cell `area` of a layer. */
qs_placement qs_place_cell_tile(const qs_tileset *tileset, qs_vec2 image, uint32_t gid,
                                qs_rect area);

/* From the image of a tile object's tile, through `outer`. *image gets its size. */
qs_placement qs_place_object_tile(qs_placement outer, const qs_object *object, qs_vec2 *image);

#endif
