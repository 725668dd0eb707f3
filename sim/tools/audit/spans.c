#include "tools/audit/spans.h"

void qs_spells_add(qs_spells *spells, qs_spell spell)
{
    if (!QS_PUSH(spells, spell))
        spells->failed = true;
}

static int by_start(const void *one, const void *other)
{
    double a = ((const qs_spell *)one)->from, b = ((const qs_spell *)other)->from;
    return (a > b) - (a < b);
}

void qs_spells_join(qs_spells *spells, double gap)
{
    if (spells->count < 2)
        return;
    qsort(spells->items, spells->count, sizeof *spells->items, by_start);
    qs_spell *last = spells->items;
    for (size_t i = 1; i < spells->count; i++) {
        if (spells->items[i].from <= last->to + gap)
            last->to = qs_max(last->to, spells->items[i].to);
        else
            *++last = spells->items[i];
    }
    spells->count = (size_t)(last - spells->items) + 1;
}

qs_cage qs_cage_of(qs_stroke moving, qs_stroke still, qs_vec2 offset)
{
    qs_vec2 ends[2][2] = {{moving.from, moving.to}, {still.from, still.to}};
    unsigned long_moving = !qs_equal(moving.from, moving.to);
    unsigned long_still = !qs_equal(still.from, still.to);
    qs_cage cage;
    cage.dimensions = long_moving + long_still;
    for (unsigned i = 0; i < 1U << cage.dimensions; i++)
        cage.corners[i] =
            qs_sub(qs_sub(ends[1][i >> long_moving], ends[0][i & long_moving]), offset);
    return cage;
}

/* The next three work in the line's own axes, where it is y = 0. */

static void widen(qs_spell *spell, double from, double to)
{
    spell->from = qs_min(spell->from, from);
    spell->to = qs_max(spell->to, to);
}

static void cross_segment(qs_spell *spell, qs_vec2 a, qs_vec2 b)
{
    if ((a.y < 0) == (b.y < 0))
        return;
    double x = qs_blend(a.x, b.x, a.y / (a.y - b.y));
    widen(spell, x, x);
}

static void cross_flanks(qs_spell *spell, qs_vec2 a, qs_vec2 b, double radius)
{
    if (qs_min(a.y, b.y) > radius || qs_max(a.y, b.y) < -radius)
        return;
    qs_vec2 out = qs_scale(qs_perpendicular(qs_heading(qs_sub(b, a))), radius);
    cross_segment(spell, qs_add(a, out), qs_add(b, out));
    cross_segment(spell, qs_sub(a, out), qs_sub(b, out));
}

/* A corner's side of the line is worked out in the same way for every edge that shares it, so the
 * line cannot slip between two edges. */
qs_spell qs_cage_crossing(const qs_cage *cage, qs_vec2 heading, double radius)
{
    qs_spell spell = {INFINITY, -INFINITY};
    qs_vec2 seen[8];
    for (unsigned i = 0; i < 1U << cage->dimensions; i++) {
        seen[i] = (qs_vec2){qs_dot(heading, cage->corners[i]), qs_cross(heading, cage->corners[i])};
        if (fabs(seen[i].y) <= radius) {
            double half = sqrt((radius - seen[i].y) * (radius + seen[i].y));
            widen(&spell, seen[i].x - half, seen[i].x + half);
        }
        for (unsigned bit = 1; bit <= i; bit *= 2)
            if (i & bit)
                cross_flanks(&spell, seen[i ^ bit], seen[i], radius);
    }
    return spell;
}

bool qs_silhouettes_nest(const qs_silhouette *moving, const qs_silhouette *still, qs_vec2 offset)
{
    return qs_silhouette_encloses(still, qs_add(moving->edges[0].from, offset)) ||
           qs_silhouette_encloses(moving, qs_sub(still->edges[0].from, offset));
}

static void add_edge_spells(const qs_silhouette *moving, const qs_silhouette *still, qs_stroke way,
                            double margin, qs_spells *spells)
{
    qs_vec2 move = qs_sub(way.to, way.from);
    double length = qs_length(move), radius = moving->radius + still->radius + margin;
    qs_vec2 heading = length > 0 ? qs_divide(move, length) : (qs_vec2){1, 0};
    qs_rect offsets = qs_rect_between(way.from, way.to);
    qs_rect swept = qs_rect_grow(qs_rect_sum(offsets, moving->box), still->radius + margin);
    for (size_t i = 0; i < still->model.count; i++) {
        if (!qs_rects_meet(swept, qs_rect_between(still->edges[i].from, still->edges[i].to)))
            continue;
        for (size_t j = 0; j < moving->model.count; j++) {
            qs_cage cage = qs_cage_of(moving->edges[j], still->edges[i], way.from);
            qs_spell spell = qs_cage_crossing(&cage, heading, radius);
            if (spell.to >= 0 && spell.from <= length)
                qs_spells_add(spells, (qs_spell){spell.from <= 0 ? 0 : spell.from / length,
                                                 spell.to >= length ? 1 : spell.to / length});
        }
    }
    qs_spells_join(spells, 0);
}

/* Between the times at which edges touch, one shape is either wholly in the other or clear of it.
 */
static void add_nested_spells(const qs_silhouette *moving, const qs_silhouette *still,
                              qs_stroke way, qs_spells *spells)
{
    size_t count = spells->count;
    for (size_t i = 0; i <= count; i++) {
        qs_spell gap = {i > 0 ? spells->items[i - 1].to : 0, i < count ? spells->items[i].from : 1};
        qs_vec2 middle = qs_blend_points(way.from, way.to, (gap.from + gap.to) / 2);
        if (gap.from < gap.to && qs_silhouettes_nest(moving, still, middle))
            qs_spells_add(spells, gap);
    }
    if (spells->count > count)
        qs_spells_join(spells, 0);
}

void qs_sliding_spells(const qs_silhouette *moving, const qs_silhouette *still, qs_stroke way,
                       double margin, qs_spells *spells)
{
    spells->count = 0;
    qs_rect swept = qs_rect_sum(qs_rect_between(way.from, way.to), moving->box);
    if (!qs_rects_meet(qs_rect_grow(swept, margin), still->box))
        return;
    add_edge_spells(moving, still, way, margin, spells);
    if (moving->filled || still->filled)
        add_nested_spells(moving, still, way, spells);
}
