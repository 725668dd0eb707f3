#include "tools/audit/escort.h"

#define DIAGONAL 0.7071067811865476

static const qs_vec2 stations[QS_MOST_SHADOWS] = {
    {0, 0},
    {1, 0},
    {0, 1},
    {-1, 0},
    {0, -1},
    {DIAGONAL, DIAGONAL},
    {-DIAGONAL, DIAGONAL},
    {-DIAGONAL, -DIAGONAL},
    {DIAGONAL, -DIAGONAL},
};

/* Leaves the fractions of `way` that are within `margin` of one wall in the scratch list. */
static void probe(const qs_walls *walls, size_t wall, qs_stroke way, double margin)
{
    qs_stroke origin = {{0, 0}, {0, 0}};
    qs_silhouette point = {.model = {&origin, 1, 1}, .edges = &origin};
    qs_sliding_spells(&point, walls->shapes[wall], way, margin, walls->scratch);
}

static bool is_clear(const qs_walls *walls, qs_stroke way, double margin)
{
    for (size_t i = 0; i < walls->count; i++) {
        probe(walls, i, way, margin);
        if (walls->scratch->count > 0)
            return false;
    }
    return true;
}

/* A shadow on the surface itself could end up on either side, by rounding. */
static bool has_room(const qs_walls *walls, qs_vec2 station)
{
    return is_clear(walls, (qs_stroke){station, station}, walls->slack / 16);
}

/* Posts a shadow at each station that is outside the walls. */
static void muster(qs_escort *escort, const qs_walls *walls, qs_vec2 point)
{
    escort->shadow_count = 0;
    for (size_t i = 0; i < QS_COUNT(stations); i++) {
        qs_vec2 station = qs_along(point, stations[i], walls->slack);
        if (has_room(walls, station))
            escort->shadows[escort->shadow_count++] = station;
    }
}

static bool can_reach(const qs_escort *escort, const qs_walls *walls, qs_vec2 station)
{
    for (size_t i = 0; i < escort->shadow_count; i++)
        if (is_clear(walls, (qs_stroke){escort->shadows[i], station}, 0))
            return true;
    return false;
}

/* In a sharp wedge there may be no room at any station, but there is straight behind. */
static bool trail_behind(qs_escort *escort, const qs_walls *walls, qs_vec2 point)
{
    for (size_t i = 0; i < escort->shadow_count; i++) {
        qs_vec2 behind =
            qs_along(point, qs_heading(qs_sub(escort->shadows[i], point)), walls->slack);
        if (is_clear(walls, (qs_stroke){escort->shadows[i], behind}, 0)) {
            escort->shadows[0] = behind;
            escort->shadow_count = 1;
            return true;
        }
    }
    return false;
}

/* Moves the shadows to the stations around `point` that they can reach. False, with the shadows
 * left where they were, if none can follow. */
static bool keep_up(qs_escort *escort, const qs_walls *walls, qs_vec2 point)
{
    qs_vec2 reached[QS_MOST_SHADOWS];
    size_t count = 0;
    for (size_t i = 0; i < QS_COUNT(stations); i++) {
        qs_vec2 station = qs_along(point, stations[i], walls->slack);
        if (can_reach(escort, walls, station) && has_room(walls, station))
            reached[count++] = station;
    }
    if (count == 0)
        return trail_behind(escort, walls, point);
    memcpy(escort->shadows, reached, count * sizeof *reached);
    escort->shadow_count = count;
    return true;
}

/* Fills `inside` with the fractions of `way` that are in any wall, and returns their length. */
static double trace_inside(const qs_walls *walls, qs_stroke way)
{
    double length = qs_length(qs_sub(way.to, way.from)), total = 0;
    walls->inside->count = 0;
    for (size_t i = 0; i < walls->count; i++) {
        probe(walls, i, way, 0);
        for (size_t k = 0; k < walls->scratch->count; k++)
            qs_spells_add(walls->inside, walls->scratch->items[k]);
    }
    qs_spells_join(walls->inside, length > 0 ? walls->slack / length : 0);
    for (size_t k = 0; k < walls->inside->count; k++)
        total += walls->inside->items[k].to - walls->inside->items[k].from;
    return total * length;
}

/* The move as made by the shadow that has least to do with the walls, which sheds mere grazes. */
static qs_stroke least_blocked(const qs_escort *escort, const qs_walls *walls, qs_stroke move)
{
    qs_stroke best = move;
    size_t fewest = SIZE_MAX;
    double shortest = INFINITY;
    for (size_t i = 0; i < escort->shadow_count; i++) {
        qs_vec2 shadow = escort->shadows[i];
        qs_stroke way = {shadow, qs_add(move.to, qs_sub(shadow, move.from))};
        double length = trace_inside(walls, way);
        size_t count = walls->inside->count;
        if (count < fewest || (count == fewest && length < shortest - 1000 * walls->slack)) {
            best = way;
            fewest = count;
            shortest = length;
        }
    }
    return best;
}

/* The surface's normal at a point on it. At a corner, the one that best agrees with `outside`. */
static qs_vec2 outward_at(const qs_walls *walls, qs_vec2 point, qs_vec2 outside)
{
    qs_vec2 best = outside;
    double agreement = -1;
    for (size_t i = 0; i < walls->count; i++) {
        const qs_silhouette *wall = walls->shapes[i];
        for (size_t k = 0; k < wall->model.count; k++) {
            qs_stroke edge = wall->edges[k];
            qs_vec2 away = qs_sub(point, qs_stroke_nearest(edge, point));
            if (fabs(qs_length(away) - wall->radius) > 3 * walls->slack)
                continue;
            bool round = wall->radius > 8 * walls->slack;
            qs_vec2 normal =
                qs_heading(round ? away : qs_perpendicular(qs_sub(edge.to, edge.from)));
            if (!round && qs_dot(normal, outside) < 0)
                normal = qs_negate(normal);
            if (qs_dot(normal, outside) > agreement) {
                agreement = qs_dot(normal, outside);
                best = normal;
            }
        }
    }
    return best;
}

static bool is_another_side(qs_doorway entry, qs_doorway exit, double slack)
{
    /* Surfaces that face each other, as in a room's corner, are one side. */
    qs_vec2 across = qs_sub(exit.point, entry.point);
    double exit_ahead = qs_dot(across, entry.outward), entry_ahead = -qs_dot(across, exit.outward);
    if (qs_min(exit_ahead, entry_ahead) > -4 * slack && qs_max(exit_ahead, entry_ahead) > 4 * slack)
        return false;
    bool undeflected =
        qs_dot(exit.heading, entry.heading) > 0.99 && qs_dot(exit.heading, entry.outward) < 0;
    return undeflected || qs_dot(entry.outward, exit.outward) < 0.1;
}

static void enter(qs_escort *escort, const qs_walls *walls, qs_vec2 point, qs_vec2 heading)
{
    escort->entered = true;
    escort->entry = (qs_doorway){point, outward_at(walls, point, qs_negate(heading)), heading};
    escort->travelled = 0;
}

static void leave(qs_escort *escort, const qs_walls *walls, qs_vec2 point, qs_vec2 heading,
                  qs_vec2 outside)
{
    if (!escort->entered)
        return;
    qs_doorway exit = {point, outward_at(walls, point, outside), heading};
    escort->entered = false;
    walls->leave(walls->context, is_another_side(escort->entry, exit, walls->slack),
                 escort->travelled);
}

static void note_visits(const qs_walls *walls, qs_stroke way, qs_spell inside)
{
    for (size_t i = 0; i < walls->count; i++) {
        probe(walls, i, way, 0);
        for (size_t k = 0; k < walls->scratch->count; k++) {
            double from = walls->scratch->items[k].from;
            if (from >= inside.from && from <= inside.to)
                walls->visit(walls->context, i, from);
        }
    }
}

/* A move that ends in a wall has left it all the same if it ends on the surface. */
static void surface(qs_escort *escort, const qs_walls *walls, qs_vec2 point, qs_vec2 heading)
{
    muster(escort, walls, point);
    qs_vec2 outside = {0, 0};
    for (size_t i = 0; i < escort->shadow_count; i++)
        outside = qs_add(outside, qs_sub(escort->shadows[i], point));
    if (escort->shadow_count > 0)
        leave(escort, walls, point, heading, qs_heading(outside));
}

static void pass_through(qs_escort *escort, const qs_walls *walls, qs_stroke move)
{
    qs_stroke way = least_blocked(escort, walls, move);
    qs_vec2 heading = qs_heading(qs_sub(move.to, move.from));
    double length = qs_length(qs_sub(move.to, move.from));
    trace_inside(walls, way);
    for (size_t i = 0; i < walls->inside->count; i++) {
        qs_spell inside = walls->inside->items[i];
        if (inside.from > 0 && !escort->entered)
            enter(escort, walls, qs_blend_points(way.from, way.to, inside.from), heading);
        if (escort->entered)
            note_visits(walls, way, inside);
        escort->travelled += (inside.to - inside.from) * length;
        if (inside.to == 1) {
            surface(escort, walls, move.to, heading);
            return;
        }
        leave(escort, walls, qs_blend_points(way.from, way.to, inside.to), heading, heading);
    }
    leave(escort, walls, move.from, heading, heading);
    escort->shadows[0] = way.to;
    escort->shadow_count = 1;
    if (!keep_up(escort, walls, move.to))
        muster(escort, walls, move.to);
}

void qs_escort_move(qs_escort *escort, const qs_walls *walls, qs_stroke move)
{
    if (is_clear(walls, move, 2 * walls->slack)) {
        if (escort->entered) /* the wall has gone */
            walls->leave(walls->context, false, escort->travelled);
        escort->entered = false;
        escort->shadow_count = 0;
        return;
    }
    if (qs_equal(move.from, move.to))
        return;
    if (escort->shadow_count == 0 && !escort->entered)
        muster(escort, walls, move.from);
    if (!keep_up(escort, walls, move.to))
        pass_through(escort, walls, move);
}
