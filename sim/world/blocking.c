/* Static blockers in `swept`, which act from the instant of touching.
 *
 * A leg stops half a skin short of a blocker, and the next starts by restoring the whole skin.
 * Within two skins they count as touching. So a body that slides is never caught by the seam
 * between two blockers, and rounding never takes it through one. A body that comes from afar has a
 * thick skin, and so arrives in two legs. */
#include "geometry/cone.h"
#include "world/legs.h"

static qs_shape shape_of(const qs_moving *moving)
{
    return (qs_shape){moving->core, moving->radius, moving->position};
}

/* Lists the static blockers among its candidates in `met`, as (blocker, pair), in creation order.
 */
static void list_blockers(qs_world *world, uint32_t body)
{
    world->met.count = 0;
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &world->neighbours, body)
        if (qs_is_held_by_static(world, neighbour->pair, body, neighbour->other) &&
            (world->bodies.flags[neighbour->other] & QS_IS_ALIVE))
            qs_check_memory(world,
                            QS_PUSH(&world->met, qs_pair_key(neighbour->other, neighbour->pair)));
    qs_check_memory(world, qs_sort_keys(&world->met, &world->scratch, UINT32_MAX));
}

static void add_brushes(qs_world *world, const qs_moving *mover, uint32_t blocker, uint32_t pair,
                        double least_skin, double skins)
{
    qs_moving other = qs_moving_at(world, blocker, 0);
    qs_shape own_shape = shape_of(mover);
    qs_shape other_shape = shape_of(&other);
    double skin = qs_max(qs_skin(mover, &other), least_skin);
    double reach = skins * skin;
    double radii = mover->radius + other.radius;
    for (uint32_t i = 0; i < qs_piece_count(&own_shape); i++) {
        qs_hull own = qs_piece_of(&own_shape, i);
        for (uint32_t j = 0; j < qs_piece_count(&other_shape); j++) {
            qs_hull piece = qs_piece_of(&other_shape, j);
            if (qs_rects_beyond(own.box, piece.box, radii + reach))
                continue;
            qs_gap gap = qs_piece_gap(&own, mover->radius, &piece, other.radius);
            if (gap.distance <= reach)
                qs_check_memory(world, QS_PUSH(&world->sweep.brushes,
                                               (qs_brush){blocker, pair, i, j, gap.distance, skin,
                                                          gap.normal}));
        }
    }
}

/* Finds the pieces within some skins. */
static void find_brushes(qs_world *world, uint32_t body, double least_skin, double skins)
{
    qs_moving mover = qs_moving_at(world, body, world->sweep.legs.items[body].start);
    world->sweep.brushes.count = 0;
    for (size_t i = 0; i < world->met.count; i++)
        add_brushes(world, &mover, qs_key_a(world->met.items[i]), qs_key_b(world->met.items[i]),
                    least_skin, skins);
}

/* ---- Restoring the skin ---- */

static bool is_too_close(const qs_brush *brush)
{
    return brush->distance > -brush->skin && brush->distance < 0.75 * brush->skin;
}

/* Backs away from one piece, but never more than halfway to another. */
static qs_vec2 back_away(qs_sweep *sweep, const qs_brush *from)
{
    qs_vec2 away = qs_negate(from->normal);
    double length = from->skin - from->distance;
    for (size_t i = 0; i < sweep->brushes.count; i++) {
        const qs_brush *other = &sweep->brushes.items[i];
        double closing = qs_dot(away, other->normal);
        if (closing > 0x1p-20)
            length = qs_min(length, qs_max(other->distance, 0) / 2 / closing);
    }
    for (size_t i = 0; i < sweep->brushes.count; i++)
        sweep->brushes.items[i].distance -= length * qs_dot(away, sweep->brushes.items[i].normal);
    return qs_scale(away, length);
}

static void restore_skin(qs_world *world, uint32_t body, const qs_walls *walls)
{
    qs_sweep *sweep = &world->sweep;
    /* The thickest serves for all, so that a small slab holds it high enough to clear a large one.
     */
    double skin = 0;
    for (size_t i = 0; i < sweep->brushes.count; i++)
        skin = qs_max(skin, sweep->brushes.items[i].skin);
    if (skin == 0)
        return;
    find_brushes(world, body, skin, 4);
    qs_vec2 shift = {0, 0};
    for (size_t i = 0; i < sweep->brushes.count; i++)
        if (is_too_close(&sweep->brushes.items[i]))
            shift = qs_add(shift, back_away(sweep, &sweep->brushes.items[i]));
    qs_vec2 *from = &sweep->legs.items[body].from;
    *from = qs_walls_allow(walls, *from, qs_add(*from, shift));
    find_brushes(world, body, skin, 2);
}

/* ---- Sliding ---- */

static double piece_impact(const qs_moving *mover, uint32_t own_piece, const qs_moving *other,
                           uint32_t piece, double slack)
{
    qs_shape own_shape = shape_of(mover);
    qs_shape other_shape = shape_of(other);
    qs_hull own = qs_piece_of(&own_shape, own_piece);
    qs_hull hull = qs_piece_of(&other_shape, piece);
    return qs_hull_impact(&own, mover->rate, &hull, mover->radius + other->radius + slack);
}

/* A corner that the body passes within its skin is no obstacle, whichever way its normal points. */
static bool is_way_clear(const qs_world *world, uint32_t body, qs_vec2 rate)
{
    qs_moving mover = qs_moving_at(world, body, world->sweep.legs.items[body].start);
    mover.rate = rate;
    for (size_t i = 0; i < world->sweep.brushes.count; i++) {
        const qs_brush *brush = &world->sweep.brushes.items[i];
        if (!qs_points_into(rate, brush->normal))
            continue;
        qs_moving other = qs_moving_at(world, brush->blocker, 0);
        if (brush->distance < brush->skin / 4 ||
            !isinf(piece_impact(&mover, brush->own_piece, &other, brush->piece, brush->skin / 8)))
            return false;
    }
    return true;
}

/* The longest clear slide. `normals` always apply, and have room for one more. */
static qs_vec2 best_slide(const qs_world *world, uint32_t body, qs_vec2 wanted, qs_vec2 *normals,
                          size_t count)
{
    qs_vec2 best = qs_slide_along(wanted, normals, count);
    if (is_way_clear(world, body, best))
        return best;
    best = (qs_vec2){0, 0};
    qs_vec2 way = qs_divide(wanted, fabs(wanted.x) + fabs(wanted.y));
    for (size_t i = 0; i < world->sweep.brushes.count; i++) {
        normals[count] = world->sweep.brushes.items[i].normal;
        qs_vec2 rate = qs_slide_along(wanted, normals, count + 1);
        if (qs_dot(rate, way) > qs_dot(best, way) && is_way_clear(world, body, rate))
            best = rate;
    }
    return best;
}

static void slide(qs_world *world, uint32_t body, const qs_course *course)
{
    size_t first = world->normals.count;
    if (!qs_check_memory(world, QS_RESERVE(&world->normals, first + course->normal_count + 5)))
        return;
    qs_vec2 *normals = world->normals.items;
    for (uint32_t i = 0; i < course->normal_count; i++)
        normals[world->normals.count++] = normals[course->first_normal + i];
    for (qs_axis axis = QS_X; axis <= QS_Y; axis++)
        for (int sign = -1; course->walls.rests[axis] && sign <= 1; sign += 2)
            normals[world->normals.count++] =
                axis == QS_X ? (qs_vec2){sign, 0} : (qs_vec2){0, sign};

    qs_leg *leg = &world->sweep.legs.items[body];
    leg->rate = best_slide(world, body, leg->rate, normals + first, world->normals.count - first);
    world->normals.count = first;
}

/* ---- A leg's start and end ---- */

static bool brushes(const qs_sweep *sweep, uint32_t blocker, uint32_t own_piece, uint32_t piece)
{
    for (size_t i = 0; i < sweep->brushes.count; i++) {
        const qs_brush *brush = &sweep->brushes.items[i];
        if (brush->blocker == blocker &&
            (own_piece == QS_NONE || (brush->own_piece == own_piece && brush->piece == piece)))
            return true;
    }
    return false;
}

static bool brushes_any_of(const qs_sweep *sweep, uint32_t blocker)
{
    return brushes(sweep, blocker, QS_NONE, QS_NONE);
}

/* Touching only at the frame's start does not prolong a contact, but pressing does. */
static void report_brushes(qs_world *world, const qs_leg *leg)
{
    for (size_t i = 0; i < world->sweep.brushes.count; i++) {
        const qs_brush *brush = &world->sweep.brushes.items[i];
        bool was = qs_bits_of(world, brush->pair)->was & qs_pair_bit(brush->pair);
        if (leg->start > 0 || !was || qs_points_into(leg->rate, brush->normal))
            qs_expect_touch(world, brush->pair, leg->start);
    }
}

void qs_obey_blockers(qs_world *world, uint32_t body)
{
    const qs_leg *leg = &world->sweep.legs.items[body];
    qs_course *course = &world->sweep.courses.items[leg->course];
    bool slides = world->settings.response == QS_SLIDE;
    list_blockers(world, body);
    find_brushes(world, body, 0, 2);
    if (slides && !qs_is_zero(leg->rate))
        restore_skin(world, body, &course->walls);
    report_brushes(world, leg);
    if (slides)
        slide(world, body, course);
    for (size_t i = 0; !slides && i < world->sweep.brushes.count; i++) {
        uint32_t blocker = world->sweep.brushes.items[i].blocker;
        course->limits.min = qs_clamp_for(world, blocker, leg->from, course->limits.min);
        course->limits.max = qs_clamp_for(world, blocker, leg->from, course->limits.max);
    }
}

/* When it comes within `slack` of a piece that it does not brush already. */
static double time_to_pieces(const qs_world *world, const qs_moving *mover, uint32_t blocker,
                             double slack, double span)
{
    qs_moving other = qs_moving_at(world, blocker, 0);
    qs_shape own_shape = shape_of(mover);
    qs_shape other_shape = shape_of(&other);
    qs_rect way = qs_rect_between((qs_vec2){0, 0}, qs_scale(mover->rate, span));
    double first = INFINITY;
    for (uint32_t i = 0; i < qs_piece_count(&own_shape); i++) {
        qs_rect swept = qs_rect_sum(way, qs_piece_of(&own_shape, i).box);
        for (uint32_t j = 0; j < qs_piece_count(&other_shape); j++)
            if (!qs_rects_beyond(swept, qs_piece_of(&other_shape, j).box,
                                 mover->radius + other.radius + 2 * slack) &&
                !brushes(&world->sweep, blocker, i, j))
                first = qs_min(first, piece_impact(mover, i, &other, j, slack));
    }
    return first;
}

static double time_to(qs_world *world, uint32_t body, uint32_t blocker, double skins, double span,
                      double *skin)
{
    qs_moving mover = qs_moving_at(world, body, world->sweep.legs.items[body].start);
    qs_moving other = qs_moving_at(world, blocker, 0);
    *skin = qs_skin(&mover, &other);
    if (brushes_any_of(&world->sweep, blocker))
        return time_to_pieces(world, &mover, blocker, skins * *skin, span);
    return qs_checked_impact(world, body, &mover, &other, skins * *skin, span);
}

qs_approach qs_approach_blocker(qs_world *world, uint32_t body, double span)
{
    qs_approach first = {INFINITY, INFINITY, 0};
    uint32_t met = QS_NONE;
    for (size_t i = 0; i < world->met.count; i++) {
        double skin;
        double time = time_to(world, body, qs_key_a(world->met.items[i]), 0.5, span, &skin);
        if (time < first.stop) {
            first = (qs_approach){time, time, skin};
            met = qs_key_a(world->met.items[i]);
        }
    }
    /* The leg lasts until the true touch, so that hits at that instant keep their order. After a
     * graze that would be a visible pause. */
    double touch = met == QS_NONE ? INFINITY : time_to(world, body, met, 0, span, &first.skin);
    if (touch <= first.stop * (1 + 0x1p-30) + 0x1p-40)
        first.touch = qs_max(touch, first.stop);
    return first;
}
