#include "tiles/grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MOST_CELLS = 1 << 28,
    MOST_CELLS_TO_SCAN = 1 << 14
};

qs_status qs_grid_create(const qs_world_def *def, qs_grid *grid, qs_error *error)
{
    *grid = (qs_grid){.origin = def->tile_origin, .cell = def->tile_size};
    uint64_t cells = (uint64_t)def->tile_columns * def->tile_rows;
    if (!def->tiles)
        return QS_OK;
    if (!(grid->cell.x > 0 && grid->cell.y > 0) || !qs_is_finite(grid->cell) ||
        !qs_is_finite(grid->origin))
        return QS_FAIL(error, QS_INVALID, "tiles need a positive size and a finite origin");
    if (cells > MOST_CELLS)
        return QS_FAIL(error, QS_LIMIT, "the tile grid has more than %d cells", MOST_CELLS);
    if (cells == 0)
        return QS_OK;
    grid->solid = malloc(cells);
    if (!grid->solid)
        return QS_OUT_OF_MEMORY(error);
    memcpy(grid->solid, def->tiles, cells);
    grid->count[QS_X] = (int32_t)def->tile_columns;
    grid->count[QS_Y] = (int32_t)def->tile_rows;
    return QS_OK;
}

bool qs_grid_blocks(const qs_grid *grid, qs_axis axis, int32_t index, qs_span across)
{
    if (index < 0 || index >= grid->count[axis])
        return false;
    qs_axis other = qs_other_axis(axis);
    int32_t strides[] = {1, grid->count[QS_X]};
    int32_t last = across.last < grid->count[other] ? across.last : grid->count[other] - 1;
    for (int32_t i = across.first > 0 ? across.first : 0; i <= last; i++)
        if (grid->solid[index * strides[axis] + i * strides[other]])
            return true;
    return false;
}

static qs_span span_near(const qs_grid *grid, qs_axis axis, qs_rect rect, double cells)
{
    return (qs_span){
        qs_grid_index(grid, axis, qs_grid_units(grid, axis, qs_on(rect.min, axis)) - cells),
        qs_grid_index(grid, axis, qs_grid_units(grid, axis, qs_on(rect.max, axis)) + cells)};
}

bool qs_grid_near(const qs_grid *grid, qs_rect rect, double cells)
{
    qs_span columns = span_near(grid, QS_X, rect, cells);
    qs_span rows = span_near(grid, QS_Y, rect, cells);
    /* The wall tests that this would spare look only at a body's edges, and so cost less. */
    if ((int64_t)(columns.last - columns.first) * (rows.last - rows.first) > MOST_CELLS_TO_SCAN)
        return true;
    for (int32_t row = rows.first; row <= rows.last; row++)
        if (qs_grid_blocks(grid, QS_Y, row, columns))
            return true;
    return false;
}

bool qs_grid_solid_ahead(const qs_grid *grid, qs_vec2 position, qs_axis axis, bool forwards)
{
    qs_rect point = {position, position};
    int32_t next = span_near(grid, axis, point, 0).first + (forwards ? 1 : -1);
    return qs_grid_blocks(grid, axis, next, span_near(grid, qs_other_axis(axis), point, 0));
}
