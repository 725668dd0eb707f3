#include "tools/import/placement.h"

#include "base/trig.h"
#include "base/vec.h"

static qs_vec2 times(qs_vec2 a, qs_vec2 b)
{
    return (qs_vec2){a.x * b.x, a.y * b.y};
}

static qs_vec2 swapped(qs_vec2 v)
{
    return (qs_vec2){v.y, v.x};
}

static qs_vec2 carry(qs_placement placement, qs_vec2 step)
{
    return qs_along(qs_scale(placement.x, step.x), placement.y, step.y);
}

qs_placement qs_placement_at(qs_vec2 origin)
{
    return (qs_placement){origin, {1, 0}, {0, 1}};
}

qs_vec2 qs_place(qs_placement placement, qs_vec2 point)
{
    return qs_add(placement.origin, carry(placement, point));
}

static qs_placement within(qs_placement outer, qs_placement inner)
{
    return (qs_placement){qs_place(outer, inner.origin), carry(outer, inner.x),
                          carry(outer, inner.y)};
}

qs_placement qs_place_object(qs_placement outer, const qs_object *object)
{
    qs_vec2 turn = qs_direction(object->rotation);
    return within(outer, (qs_placement){object->position, turn, qs_perpendicular(turn)});
}

/* Stretches the image to `size`, and stands it on `foot`, its bottom-left corner. */
static qs_placement stand(const qs_tileset *tileset, qs_vec2 image, uint32_t gid, qs_vec2 foot,
                          qs_vec2 size)
{
    qs_vec2 scale = {size.x / image.x, size.y / image.y};
    if (tileset->keeps_aspect)
        scale.x = scale.y = qs_min(scale.x, scale.y);
    qs_placement flipped = {{0, 0}, {scale.x, 0}, {0, scale.y}};
    if (gid & QS_FLIP_DIAGONAL) {
        flipped = (qs_placement){{0, 0}, swapped(flipped.x), swapped(flipped.y)};
        size = swapped(size);
    }
    qs_vec2 mirror = {gid & QS_FLIP_X ? -1 : 1, gid & QS_FLIP_Y ? -1 : 1};
    flipped.x = times(flipped.x, mirror);
    flipped.y = times(flipped.y, mirror);
    /* Flips turn it about its centre, and leave the tileset's offset alone. */
    qs_vec2 centre =
        qs_add(qs_add(foot, (qs_vec2){size.x / 2, -size.y / 2}), times(tileset->offset, scale));
    flipped.origin = qs_sub(centre, carry(flipped, qs_scale(image, 0.5)));
    return flipped;
}

static qs_vec2 size_or(qs_vec2 size, qs_vec2 fallback)
{
    return (qs_vec2){size.x >= 1 ? size.x : fallback.x, size.y >= 1 ? size.y : fallback.y};
}

qs_placement qs_place_cell_tile(const qs_tileset *tileset, qs_vec2 image, uint32_t gid,
                                qs_rect area)
{
    qs_vec2 cell = qs_sub(area.max, area.min);
    image = size_or(image, cell);
    return stand(tileset, image, gid, (qs_vec2){area.min.x, area.max.y},
                 tileset->fits_grid ? cell : image);
}

qs_placement qs_place_object_tile(qs_placement outer, const qs_object *object, qs_vec2 *image)
{
    static const qs_tileset plain = {.anchor = {0, 1}};
    const qs_tileset *tileset = object->tileset ? object->tileset : &plain;
    const qs_tile *tile = qs_tileset_tile(tileset, object->gid);
    *image =
        size_or(tile ? tile->size : tileset->tile_size, size_or(object->size, (qs_vec2){1, 1}));
    qs_vec2 size = {object->size.x != 0 ? object->size.x : image->x,
                    object->size.y != 0 ? object->size.y : image->y};
    qs_vec2 foot = times(qs_sub((qs_vec2){0, 1}, tileset->anchor), size);
    return within(qs_place_object(outer, object), stand(tileset, *image, object->gid, foot, size));
}
