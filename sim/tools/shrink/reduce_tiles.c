/* Clears ever smaller blocks of tiles, and crops the grid to those that are left. */
#include <string.h>

#include "base/error.h"
#include "tools/shrink/draft.h"
#include "tools/shrink/reduce.h"

/* Cells from x0, y0 up to but not including x1, y1. */
typedef struct block {
    size_t x0, y0, x1, y1;
} block;

typedef struct clearing {
    qs_lab *lab;
    qs_tile_map map;
    uint8_t *spare; /* as large as the map */
    bool changed;
} clearing;

static bool holds(block area, size_t x, size_t y)
{
    return x >= area.x0 && x < area.x1 && y >= area.y0 && y < area.y1;
}

/* The smallest block around the solid cells of `within` that are not in `hole`. */
static block solid_part(const qs_tile_map *map, block within, block hole)
{
    block solid = {SIZE_MAX, SIZE_MAX, 0, 0};
    for (size_t y = within.y0; y < within.y1; y++)
        for (size_t x = within.x0; x < within.x1; x++)
            if (map->cells[y * map->columns + x] && !holds(hole, x, y))
                solid = (block){x < solid.x0 ? x : solid.x0, y < solid.y0 ? y : solid.y0,
                                x < solid.x1 ? solid.x1 : x + 1, y + 1};
    return solid;
}

static bool offer_without(const clearing *work, block hole)
{
    const qs_tile_map *map = &work->map;
    block kept = solid_part(map, (block){0, 0, map->columns, map->rows}, hole);
    json_t *draft = qs_lab_copy(work->lab);
    json_object_del(draft, "tiles");
    if (kept.x1 == 0)
        return qs_lab_offer(work->lab, draft);
    qs_tile_map cropped = {.cells = work->spare,
                           .columns = (uint32_t)(kept.x1 - kept.x0),
                           .rows = (uint32_t)(kept.y1 - kept.y0),
                           .size = map->size,
                           .origin = {map->origin.x + (double)kept.x0 * map->size.x,
                                      map->origin.y + (double)kept.y0 * map->size.y}};
    uint8_t *cell = cropped.cells;
    for (size_t y = kept.y0; y < kept.y1; y++)
        for (size_t x = kept.x0; x < kept.x1; x++)
            *cell++ = map->cells[y * map->columns + x] && !holds(hole, x, y);
    qs_draft_set_tiles(draft, &cropped);
    return qs_lab_offer(work->lab, draft);
}

static void clear_block(clearing *work, block area)
{
    area = solid_part(&work->map, area, (block){0});
    if (area.x1 == 0 || qs_lab_spent(work->lab))
        return;
    size_t width = area.x1 - area.x0;
    size_t height = area.y1 - area.y0;
    if (offer_without(work, area)) {
        for (size_t y = area.y0; y < area.y1; y++)
            memset(&work->map.cells[y * work->map.columns + area.x0], 0, width);
        work->changed = true;
    } else if (width * height > 1) {
        block first = area;
        block second = area;
        if (width > height)
            first.x1 = second.x0 = area.x0 + width / 2;
        else
            first.y1 = second.y0 = area.y0 + height / 2;
        clear_block(work, first);
        clear_block(work, second);
    }
}

bool qs_reduce_tiles(qs_lab *lab)
{
    qs_scenario *scenario = NULL;
    if (!json_object_get(lab->best, "tiles") ||
        (lab->status = qs_scenario_parse(lab->best, "a draft", &scenario, lab->error)) != QS_OK)
        return false;
    /* Nobody else sees this scenario, so its cells can be cleared in place. */
    clearing work = {.lab = lab, .map = scenario->tiles};
    work.spare = malloc((size_t)work.map.columns * work.map.rows + 1);
    if (!work.spare) {
        lab->status = QS_OUT_OF_MEMORY(lab->error);
    } else if (work.map.cells) {
        offer_without(&work, (block){0});
        clear_block(&work, (block){0, 0, work.map.columns, work.map.rows});
    }
    free(work.spare);
    qs_scenario_destroy(scenario);
    return work.changed;
}
