/* Reads a `tiles` object. */
#ifndef QS_IO_TILE_MAP_H
#define QS_IO_TILE_MAP_H

#include "io/field.h"
#include "io/scenario.h"

/* The caller frees map->cells, even if this fails. */
qs_status qs_read_tile_map(qs_field field, qs_tile_map *map);

#endif
