#include "tools/import/walls.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/vec.h"

typedef struct builder {
    qs_walls *walls;
    const qs_level *level;
    qs_rule *rule;
    qs_layer_part *part;
    qs_error *error;
} builder;

typedef struct label {
    char text[256];
} label;

static qs_status require(builder job, const char *fault)
{
    return fault ? QS_FAIL(job.error, QS_IO, "it needs %s", fault) : QS_OK;
}

static qs_status add_box(builder job, const char *name, qs_vec2 size, qs_placement placement)
{
    qs_object box = {.kind = QS_OBJECT_RECTANGLE, .size = size};
    return qs_blockers_add(&job.walls->blockers, name, &box, placement, job.error);
}

/* Leaves out any shape that fills `cell`, if there is one. */
static qs_status add_tile_shapes(builder job, const char *name, const qs_tile *tile,
                                 qs_placement image, const qs_rect *cell)
{
    for (size_t i = 0; i < tile->shapes.count; i++) {
        const qs_object *shape = &tile->shapes.items[i];
        qs_placement placement = qs_place_object(image, shape);
        QS_TRY(require(job, shape->fault));
        if (!cell || !qs_shape_fills(shape, placement, *cell))
            QS_TRY(qs_blockers_add(&job.walls->blockers, name, shape, placement, job.error));
    }
    return QS_OK;
}

/* ---- Objects ---- */

static qs_status add_object(builder job, const qs_object *object)
{
    const qs_layer *layer = job.part->layer;
    const char *tileset_fault = object->tileset ? object->tileset->fault : NULL;
    if (job.rule->kind != QS_SOLID_VALUES)
        QS_TRY(require(job, object->fault ? object->fault : tileset_fault));
    if (!qs_rule_takes_object(job.rule, layer, object))
        return QS_OK;
    if (object->kind == QS_OBJECT_MARKER) {
        job.part->markers++;
        return QS_OK;
    }
    label name;
    snprintf(name.text, sizeof name.text, "%.200s-%u", *layer->name ? layer->name : "object",
             object->id);
    const char *wanted = *object->name ? object->name : name.text;
    qs_placement outer = qs_placement_at(layer->offset);
    if (object->kind != QS_OBJECT_TILE)
        return qs_blockers_add(&job.walls->blockers, wanted, object, qs_place_object(outer, object),
                               job.error);
    qs_vec2 size;
    qs_placement image = qs_place_object_tile(outer, object, &size);
    if (job.rule->kind != QS_SOLID_SHAPES)
        return add_box(job, wanted, size, image);
    return add_tile_shapes(job, wanted, qs_tileset_tile(object->tileset, object->gid), image, NULL);
}

/* ---- Cells ---- */

typedef struct verdict {
    const qs_tileset *tileset;
    const qs_tile *tile;
    uint32_t gid;
    bool whole;   /* the cell is solid */
    bool partial; /* its tile has other shapes */
} verdict;

static qs_rect cell_area(const qs_layer *layer, int64_t x, int64_t y)
{
    qs_vec2 corner = {(double)x * layer->cell.x, (double)y * layer->cell.y};
    return qs_rect_shift((qs_rect){corner, qs_add(corner, layer->cell)}, layer->offset);
}

static label cell_name(const qs_layer *layer, int64_t x, int64_t y)
{
    label name;
    snprintf(name.text, sizeof name.text, "%.150s@%" PRId64 "_%" PRId64, layer->name, x, y);
    return name;
}

static verdict judge(builder job, uint32_t value)
{
    const qs_layer *layer = job.part->layer;
    verdict cell = {.gid = value};
    cell.tileset = qs_level_tileset(job.level, &cell.gid);
    cell.tile = qs_tileset_tile(cell.tileset, cell.gid);
    if (job.rule->kind != QS_SOLID_SHAPES) {
        cell.whole = qs_rule_takes_cell(job.rule, layer, value, cell.tile);
        return cell;
    }
    qs_rect area = {{0, 0}, layer->cell};
    for (size_t i = 0; cell.tile && i < cell.tile->shapes.count; i++) {
        const qs_object *shape = &cell.tile->shapes.items[i];
        qs_placement image = qs_place_cell_tile(cell.tileset, cell.tile->size, cell.gid, area);
        bool fills = !shape->fault && qs_shape_fills(shape, qs_place_object(image, shape), area);
        cell.whole |= fills;
        cell.partial |= !fills;
    }
    return cell;
}

/* How many of the grid's cells the layer is shifted by. */
static qs_vec2 shift_on_grid(const qs_layer *layer, const qs_layer *grid)
{
    qs_vec2 shift = qs_sub(layer->offset, grid->offset);
    return (qs_vec2){shift.x / grid->cell.x, shift.y / grid->cell.y};
}

static bool lines_up(const qs_layer *layer, const qs_layer *grid)
{
    qs_vec2 shift = shift_on_grid(layer, grid);
    return qs_equal(layer->cell, grid->cell) && shift.x == floor(shift.x) &&
           shift.y == floor(shift.y);
}

static void cover(builder job, int64_t x, int64_t y, size_t width, size_t height)
{
    qs_vec2 corner =
        qs_add((qs_vec2){(double)x, (double)y}, shift_on_grid(job.part->layer, job.walls->grid));
    qs_rect cells = {corner, qs_add(corner, (qs_vec2){(double)width, (double)height})};
    job.walls->extent = qs_rect_union(job.walls->extent, cells);
}

static qs_status add_whole_cells(builder job, qs_cell_run run)
{
    const qs_layer *layer = job.part->layer;
    if (!job.walls->grid)
        job.walls->grid = layer;
    job.part->off_grid = !lines_up(layer, job.walls->grid);
    if (job.part->off_grid)
        return add_box(job, cell_name(layer, run.x, run.y).text,
                       (qs_vec2){layer->cell.x * (double)run.length, layer->cell.y},
                       qs_placement_at(cell_area(layer, run.x, run.y).min));
    job.part->tiles += run.length;
    cover(job, run.x, run.y, run.length, 1);
    return QS_OK;
}

static qs_status add_run(builder job, qs_cell_run run)
{
    const qs_layer *layer = job.part->layer;
    verdict cell = judge(job, run.value);
    if (cell.tileset && qs_rule_reads_tiles(job.rule, layer))
        QS_TRY(require(job, cell.tileset->fault));
    for (int64_t x = run.x; cell.partial && x < run.x + (int64_t)run.length; x++) {
        qs_rect area = cell_area(layer, x, run.y);
        qs_placement image = qs_place_cell_tile(cell.tileset, cell.tile->size, cell.gid, area);
        QS_TRY(add_tile_shapes(job, cell_name(layer, x, run.y).text, cell.tile, image, &area));
    }
    return cell.whole ? add_whole_cells(job, run) : QS_OK;
}

static qs_status add_layer(builder job)
{
    const qs_layer *layer = job.part->layer;
    size_t before = json_array_size(job.walls->blockers.bodies);
    qs_rule_bind(job.rule, layer, NULL);
    for (size_t i = 0; i < layer->objects.count; i++)
        QS_TRY(add_object(job, &layer->objects.items[i]));
    for (qs_cell_run run = {0}; qs_next_run(layer, &run);)
        QS_TRY(add_run(job, run));
    /* A finite layer keeps its empty margins, so that its rows are those of the editor. */
    const qs_chunk *whole = layer->chunks.items;
    if (job.part->tiles > 0 && !layer->infinite)
        cover(job, whole->x, whole->y, whole->width, whole->height);
    job.part->blockers = json_array_size(job.walls->blockers.bodies) - before;
    return QS_OK;
}

/* ---- The grid ---- */

static void paint(builder job, char *cells, size_t columns)
{
    const qs_layer *layer = job.part->layer;
    qs_vec2 shift = qs_sub(shift_on_grid(layer, job.walls->grid), job.walls->extent.min);
    qs_rule_bind(job.rule, layer, NULL);
    for (qs_cell_run run = {0}; qs_next_run(layer, &run);) {
        if (!judge(job, run.value).whole)
            continue;
        char *start =
            cells + (size_t)(run.y + (int64_t)shift.y) * columns + run.x + (int64_t)shift.x;
        for (char *at = start; at < start + run.length; at++) {
            job.walls->solid_cells += *at != '#';
            *at = '#';
        }
    }
}

static json_t *describe_grid(const qs_walls *walls, const char *cells, size_t columns, size_t rows)
{
    json_t *list = json_array();
    for (size_t y = 0; y < rows; y++) {
        if (json_array_append_new(list, json_stringn_nocheck(cells + y * columns, columns)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    qs_vec2 cell = walls->grid->cell;
    qs_vec2 origin =
        cell_area(walls->grid, (int64_t)walls->extent.min.x, (int64_t)walls->extent.min.y).min;
    return json_pack("{sososo}", "cell", cell.x == cell.y ? json_real(cell.x) : qs_tidy_pair(cell),
                     "origin", qs_tidy_pair(origin), "rows", list);
}

static qs_status make_grid(builder job, qs_layer_parts parts)
{
    qs_vec2 size = qs_sub(job.walls->extent.max, job.walls->extent.min);
    if (size.x * size.y > QS_IMPORT_CELLS || size.y > QS_IMPORT_ROWS)
        return QS_FAIL(job.error, QS_LIMIT,
                       "the solid cells span %.0f by %.0f, which is over the limit of %d cells or "
                       "%d rows; is there a stray tile far from the rest?",
                       size.x, size.y, QS_IMPORT_CELLS, QS_IMPORT_ROWS);
    size_t columns = (size_t)size.x;
    size_t rows = (size_t)size.y;
    char *cells = malloc(columns * rows);
    if (!cells)
        return QS_OUT_OF_MEMORY(job.error);
    memset(cells, '.', columns * rows);
    for (job.part = parts.items; job.part < parts.items + parts.count; job.part++)
        if (job.part->tiles > 0)
            paint(job, cells, columns);
    job.walls->tiles = describe_grid(job.walls, cells, columns, rows);
    free(cells);
    return job.walls->tiles ? QS_OK : QS_OUT_OF_MEMORY(job.error);
}

qs_status qs_walls_build(qs_walls *walls, const qs_level *level, qs_layer_parts parts,
                         qs_rule *rule, qs_error *error)
{
    builder job = {walls, level, rule, NULL, error};
    walls->extent = (qs_rect){QS_EVERYWHERE.max, QS_EVERYWHERE.min};
    QS_TRY(qs_blockers_init(&walls->blockers, error));
    for (size_t i = 0; i < parts.count; i++) {
        job.part = &parts.items[i];
        qs_status status = job.part->chosen ? add_layer(job) : QS_OK;
        if (status != QS_OK) {
            qs_error_prepend(error, "layer \"%.200s\": ", job.part->layer->path);
            return status;
        }
    }
    return walls->grid ? make_grid(job, parts) : QS_OK;
}

void qs_walls_free(qs_walls *walls)
{
    json_decref(walls->tiles);
    qs_blockers_free(&walls->blockers);
}
