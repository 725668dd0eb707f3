/* The plain geometry of rooms.h, which judges whether a shot meets a wall. */
#include "tests/support/rooms.h"

static qs_vec2 turn_of(const qs_room_part *part, double angle)
{
    return angle == part->def.angle ? part->turn : qs_room_polar(1, angle);
}

size_t qs_room_corners(const qs_room_part *part, qs_vec2 position, double angle, qs_vec2 *corners)
{
    qs_vec2 turn = turn_of(part, angle);
    for (size_t i = 0; i < part->count; i++)
        corners[i] = qs_add(position, qs_rotate(part->points[i], turn));
    return part->count;
}

static double squared_distance(qs_vec2 point, qs_vec2 from, qs_vec2 to)
{
    qs_vec2 edge = qs_sub(to, from);
    double length = qs_dot(edge, edge);
    double share = length > 0 ? qs_clamp(qs_dot(qs_sub(point, from), edge) / length, 0, 1) : 0;
    qs_vec2 offset = qs_sub(qs_along(from, edge, share), point);
    return qs_dot(offset, offset);
}

static bool straddles(qs_vec2 a, qs_vec2 b, qs_vec2 c, qs_vec2 d)
{
    return qs_cross(qs_sub(b, a), qs_sub(c, a)) * qs_cross(qs_sub(b, a), qs_sub(d, a)) < 0;
}

static bool edges_within(qs_vec2 a, qs_vec2 b, qs_vec2 c, qs_vec2 d, double gap)
{
    if (!qs_rects_meet(qs_rect_grow(qs_rect_between(a, b), gap), qs_rect_between(c, d)))
        return false;
    double least = qs_min(qs_min(squared_distance(a, c, d), squared_distance(b, c, d)),
                          qs_min(squared_distance(c, a, b), squared_distance(d, a, b)));
    return least < gap * gap || (straddles(a, b, c, d) && straddles(c, d, a, b));
}

typedef struct placed_outline {
    qs_vec2 corners[QS_ROOM_POINTS];
    size_t count;
    bool is_filled;
    qs_rect box;
} placed_outline;

static size_t edge_count(const placed_outline *it)
{
    return it->is_filled || it->count == 1 ? it->count : it->count - 1;
}

static qs_vec2 corner_after(const placed_outline *it, size_t i)
{
    return it->corners[i + 1 < it->count ? i + 1 : 0];
}

static bool holds(const placed_outline *it, qs_vec2 point)
{
    bool inside = false;
    for (size_t i = 0; it->is_filled && i < it->count; i++) {
        qs_vec2 a = it->corners[i];
        qs_vec2 b = corner_after(it, i);
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

static bool line_within(qs_vec2 from, qs_vec2 to, const placed_outline *it, double gap)
{
    if (!qs_rects_meet(qs_rect_grow(qs_rect_between(from, to), gap), it->box))
        return false;
    for (size_t i = 0; i < edge_count(it); i++)
        if (edges_within(from, to, it->corners[i], corner_after(it, i), gap))
            return true;
    return false;
}

static void place(placed_outline *outline, const qs_room_part *part, qs_vec2 position, qs_vec2 turn,
                  double scale)
{
    outline->is_filled = part->def.shape == QS_POLYGON;
    outline->count = part->count;
    turn = outline->is_filled ? qs_scale(turn, scale) : turn;
    outline->box = (qs_rect){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < part->count; i++) {
        qs_vec2 corner = outline->corners[i] = qs_add(position, qs_rotate(part->points[i], turn));
        outline->box = qs_rect_union(outline->box, (qs_rect){corner, corner});
    }
}

/* A move, with the cosine and sine of the angle at each end. */
typedef struct turning_move {
    qs_room_move move;
    qs_vec2 from_turn, to_turn;
} turning_move;

/* Outlines that start apart first meet where a corner of one reaches an edge of the other. Both
 * ends of the move are as the other sees them from the start of its own. */
static bool corners_reach(const turning_move *own, double scale, const turning_move *seen_from,
                          double other_scale, double gap)
{
    const qs_room_move *it = &own->move, *other = &seen_from->move;
    placed_outline start, end, still;
    qs_vec2 back = {1, 0};
    if (other->from_angle != other->to_angle)
        back =
            qs_rotate(seen_from->from_turn, (qs_vec2){seen_from->to_turn.x, -seen_from->to_turn.y});
    place(&start, it->part, qs_sub(it->from, other->from), own->from_turn, scale);
    place(&end, it->part, qs_rotate(qs_sub(it->to, other->to), back), qs_rotate(own->to_turn, back),
          scale);
    place(&still, other->part, (qs_vec2){0, 0}, seen_from->from_turn, other_scale);
    for (size_t i = 0; i < start.count; i++)
        if (line_within(start.corners[i], end.corners[i], &still, gap) ||
            (i < edge_count(&start) &&
             line_within(start.corners[i], corner_after(&start, i), &still, gap)))
            return true;
    return start.count > 0 && holds(&still, start.corners[0]);
}

static qs_rect box_during(const qs_room_move *it)
{
    const qs_room_part *part = it->part;
    bool is_as_made = it->from_angle == part->def.angle && it->to_angle == part->def.angle;
    return is_as_made ? part->box : qs_rect_grow((qs_rect){{0, 0}, {0, 0}}, part->extent);
}

static void halve(const turning_move *whole, turning_move halves[2])
{
    const qs_room_move *it = &whole->move;
    halves[0] = halves[1] = *whole;
    halves[0].move.to = halves[1].move.from = qs_scale(qs_add(it->from, it->to), 0.5);
    if (it->from_angle == it->to_angle)
        return;
    halves[0].move.to_angle = halves[1].move.from_angle = (it->from_angle + it->to_angle) / 2;
    halves[0].to_turn = halves[1].from_turn = qs_room_polar(1, halves[0].move.to_angle);
}

static bool may_meet(const qs_room_move *shot, const qs_room_move *wall, double gap)
{
    double reach = shot->part->extent + wall->part->extent + gap;
    qs_vec2 start = qs_sub(shot->from, wall->from);
    qs_vec2 end = qs_sub(shot->to, wall->to);
    qs_rect own = qs_rect_grow(box_during(shot), gap + 1e-9);
    return qs_rects_meet(qs_rect_union(qs_rect_shift(own, start), qs_rect_shift(own, end)),
                         box_during(wall)) &&
           squared_distance((qs_vec2){0, 0}, start, end) <= reach * reach;
}

/* A move that turns is halved until its chords are as good as its arcs, wherever it comes close. */
static bool moves_meet(const turning_move *own, const turning_move *other, double gap)
{
    const qs_room_move *shot = &own->move, *wall = &other->move;
    double reach = shot->part->extent + wall->part->extent + gap;
    qs_vec2 start = qs_sub(shot->from, wall->from);
    qs_vec2 end = qs_sub(shot->to, wall->to);
    double radii = shot->part->def.radius + wall->part->def.radius;
    double within = gap > 0 ? radii + gap : fmax(radii - 1e-6, 0);
    double scale = gap > 0 ? 1 : 1 - 1e-6;
    double turn =
        (fabs(shot->to_angle - shot->from_angle) + fabs(wall->to_angle - wall->from_angle)) * M_PI /
        180;
    /* A curve strays from its chord by at most an eighth of its greatest acceleration. */
    double bulge = turn *
                   (turn * (reach + qs_max(qs_length(start), qs_length(end))) +
                    2 * qs_length(qs_sub(end, start))) /
                   8;
    bool is_straight = bulge < 1e-9;
    within += is_straight ? 0 : bulge;
    if (!corners_reach(own, scale, other, 1, within) &&
        !corners_reach(other, 1, own, scale, within))
        return false;
    if (is_straight)
        return true;
    turning_move shots[2], walls[2];
    halve(own, shots);
    halve(other, walls);
    for (int i = 0; i < 2; i++)
        if (may_meet(&shots[i].move, &walls[i].move, gap) && moves_meet(&shots[i], &walls[i], gap))
            return true;
    return false;
}

static turning_move with_turns(qs_room_move move)
{
    qs_vec2 from_turn = turn_of(move.part, move.from_angle);
    return (turning_move){move, from_turn,
                          move.to_angle == move.from_angle ? from_turn
                                                           : qs_room_polar(1, move.to_angle)};
}

/* The tiny shift keeps a corner from passing exactly through a corner, which no edge would notice.
 */
bool qs_room_meet(qs_room_move shot, qs_room_move wall, double gap)
{
    const qs_vec2 shift = {3e-12, 7e-12};
    shot.from = qs_add(shot.from, shift);
    shot.to = qs_add(shot.to, shift);
    if (!may_meet(&shot, &wall, gap))
        return false;
    turning_move own = with_turns(shot);
    turning_move other = with_turns(wall);
    return moves_meet(&own, &other, gap);
}
