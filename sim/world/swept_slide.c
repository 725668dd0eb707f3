/* Static blockers in `swept`, which act from the instant of touching.
 *
 * A segment stops half a skin short of a blocker, and the next starts by restoring the whole skin.
 * Within two skins they count as touching. So a body that slides is never caught by the seam
 * between two blockers, and rounding never takes it through one. A body that comes from afar has a
 * thick skin, and so arrives in two segments. */
#include "geometry/distance.h"
#include "geometry/shape_tree.h"
#include "geometry/slide.h"
#include "world/swept.h"

/* ---- Finding them among the candidates ---- */

/* Those of a word's pairs in which a static body blocks the other. */
static uint64_t blocked_by_static(const qs_pairs *pairs, size_t word, const uint8_t *flags)
{
    const qs_pair_bits *bits = &pairs->bits[word];
    if (!(bits->a_blocked | bits->b_blocked))
        return 0;
    qs_pair_sides is_static = qs_sides_with(pairs, word, flags, QS_IS_STATIC);
    return (bits->a_blocked & is_static.b) | (bits->b_blocked & is_static.a);
}

static bool find_in_list(qs_swept *swept, int list)
{
    const qs_pairs *pairs = &swept->world->cache.lists[list];
    const uint8_t *flags = swept->world->bodies.flags;
    qs_blocker_lists *lists = &swept->static_pairs;
    size_t words = qs_words_for(pairs->count);
    if (!QS_RESERVE_IN(swept->allocator, &swept->has_static_blocker[list], words))
        return false;
    swept->has_static_blocker[list].count = words;
    for (size_t word = 0; word < words; word++) {
        uint64_t blocked = blocked_by_static(pairs, word, flags);
        swept->has_static_blocker[list].items[word] = blocked;
        if (!QS_RESERVE_IN(swept->allocator, &lists->pool, lists->pool.count + 64))
            return false;
        uint32_t i;
        QS_EACH_BIT (i, blocked, word) {
            uint32_t a = qs_key_a(pairs->keys[i]);
            qs_blocker_lists_add(lists, flags[a] & QS_IS_STATIC ? qs_key_b(pairs->keys[i]) : a,
                                 qs_pair_at(list, i));
        }
    }
    return true;
}

bool qs_find_static_blockers(qs_swept *swept)
{
    const qs_bodies *bodies = &swept->world->bodies;
    if (!bodies->blocked_layers)
        return true;
    bool any = bodies->any_flags & QS_IS_STATIC;
    return qs_blocker_lists_restart(swept->allocator, &swept->static_pairs, bodies->count) &&
           (!any || (find_in_list(swept, QS_BASE_PAIRS) && find_in_list(swept, QS_DELTA_PAIRS)));
}

static bool is_passing(const qs_swept *swept, uint32_t body, const qs_neighbour *blocker)
{
    const qs_bodies *bodies = &swept->world->bodies;
    const qs_pair_bits *bits = qs_bits_of(&swept->world->cache, blocker->pair);
    if (!(bodies->traits[blocker->other] & QS_IS_ONE_WAY) ||
        ((bits->was | bits->found) & qs_pair_bit(blocker->pair)))
        return false;
    qs_moving_shape moving = qs_moving_shape_at(swept, body, swept->segments.items[body].start);
    qs_shape own = qs_shape_of(&moving);
    qs_shape wall = qs_shape_at(bodies, blocker->other, bodies->position[blocker->other]);
    return qs_is_behind_face(&wall, bodies->body[blocker->other].extras->one_way, &own,
                             moving.rate);
}

/* Lists the static blockers among its candidates in `static_blockers`, as (blocker, pair), in
 * creation order.
 */
static void list_blockers(qs_swept *swept, uint32_t body)
{
    const qs_blocker_link *link;
    QS_EACH_BLOCKER (link, &swept->static_pairs, body) {
        uint64_t key = qs_key_of(&swept->world->cache, link->other);
        qs_neighbour blocker = {qs_key_a(key) == body ? qs_key_b(key) : qs_key_a(key), link->other};
        if ((swept->world->bodies.flags[blocker.other] & QS_IS_ALIVE) &&
            !is_passing(swept, body, &blocker))
            qs_check_memory(swept->world, QS_PUSH_IN(swept->allocator, &swept->static_blockers,
                                                     qs_pair_key(blocker.other, blocker.pair)));
    }
    qs_check_memory(swept->world, qs_sort_keys(swept->allocator, &swept->static_blockers,
                                               &swept->sort_scratch, UINT32_MAX));
}

static void add_near_contacts(qs_swept *swept, const qs_moving_shape *moving, uint32_t blocker,
                              uint32_t pair, double least_skin, double skins)
{
    qs_moving_shape other = qs_moving_shape_at(swept, blocker, 0);
    qs_shape own_shape = qs_shape_of(moving);
    qs_shape other_shape = qs_shape_of(&other);
    double skin = qs_max(qs_skin(moving, &other), least_skin);
    double reach = skins * skin;
    double radii = moving->radius + other.radius;
    for (uint32_t i = 0; i < qs_piece_count(&own_shape); i++) {
        qs_hull own = qs_piece_of(&own_shape, i);
        QS_EACH_PIECE_NEAR (j, &other_shape, own.box, radii + reach) {
            qs_hull piece = qs_piece_of(&other_shape, j);
            if (qs_rects_beyond(own.box, piece.box, radii + reach))
                continue;
            qs_separation gap = qs_piece_distance(&own, moving->radius, &piece, other.radius);
            if (gap.distance <= reach)
                qs_check_memory(swept->world,
                                QS_PUSH_IN(swept->allocator, &swept->near_contacts,
                                           (qs_near_contact){blocker, pair, i, j, gap.distance,
                                                             skin, gap.normal}));
        }
    }
}

/* Finds the pieces within some skins. */
static void find_near_contacts(qs_swept *swept, uint32_t body, double least_skin, double skins)
{
    qs_moving_shape moving = qs_moving_shape_at(swept, body, swept->segments.items[body].start);
    swept->near_contacts.count = 0;
    for (size_t i = 0; i < swept->static_blockers.count; i++)
        add_near_contacts(swept, &moving, qs_key_a(swept->static_blockers.items[i]),
                          qs_key_b(swept->static_blockers.items[i]), least_skin, skins);
}

/* ---- Restoring the skin ---- */

static bool is_too_close(const qs_near_contact *near)
{
    return near->distance > -near->skin && near->distance < 0.75 * near->skin;
}

/* Backs away from one piece, but never more than halfway to another. */
static qs_vec2 back_away(qs_swept *swept, const qs_near_contact *from)
{
    qs_vec2 away = qs_negate(from->normal);
    double length = from->skin - from->distance;
    for (size_t i = 0; i < swept->near_contacts.count; i++) {
        const qs_near_contact *other = &swept->near_contacts.items[i];
        double closing = qs_dot(away, other->normal);
        if (closing > 0x1p-20)
            length = qs_min(length, qs_max(other->distance, 0) / 2 / closing);
    }
    for (size_t i = 0; i < swept->near_contacts.count; i++)
        swept->near_contacts.items[i].distance -=
            length * qs_dot(away, swept->near_contacts.items[i].normal);
    return qs_scale(away, length);
}

static void restore_skin(qs_swept *swept, uint32_t body, qs_swept_mover *mover)
{
    /* Use the thickest skin for all, so that a body on a small slab clears a large one beside it.
     */
    double skin = 0;
    for (size_t i = 0; i < swept->near_contacts.count; i++)
        skin = qs_max(skin, swept->near_contacts.items[i].skin);
    if (skin == 0)
        return;
    find_near_contacts(swept, body, skin, 4);
    qs_vec2 shift = {0, 0};
    for (size_t i = 0; i < swept->near_contacts.count; i++)
        if (is_too_close(&swept->near_contacts.items[i]))
            shift = qs_add(shift, back_away(swept, &swept->near_contacts.items[i]));
    qs_vec2 *from = &swept->segments.items[body].from;
    *from = qs_walls_allow(qs_walls_of(swept, mover), *from, qs_add(*from, shift));
    find_near_contacts(swept, body, skin, 2);
}

/* ---- Sliding ---- */

static double piece_toi(const qs_moving_shape *moving, uint32_t own_piece,
                        const qs_moving_shape *other, uint32_t piece, double slack)
{
    qs_shape own_shape = qs_shape_of(moving);
    qs_shape other_shape = qs_shape_of(other);
    qs_hull own = qs_piece_of(&own_shape, own_piece);
    qs_hull hull = qs_piece_of(&other_shape, piece);
    return qs_hull_toi(&own, moving->rate, &hull, moving->radius + other->radius + slack);
}

/* A corner that the body passes within its skin is no obstacle, whichever way its normal points. */
static bool is_way_clear(const qs_swept *swept, uint32_t body, qs_vec2 rate)
{
    qs_moving_shape moving = qs_moving_shape_at(swept, body, swept->segments.items[body].start);
    moving.rate = rate;
    for (size_t i = 0; i < swept->near_contacts.count; i++) {
        const qs_near_contact *near = &swept->near_contacts.items[i];
        if (!qs_points_into(rate, near->normal))
            continue;
        qs_moving_shape other = qs_moving_shape_at(swept, near->blocker, 0);
        if (near->distance < near->skin / 4 ||
            !isinf(piece_toi(&moving, near->own_piece, &other, near->piece, near->skin / 8)))
            return false;
    }
    return true;
}

/* The longest clear slide. `normals` always apply, and have room for one more. */
static qs_vec2 best_slide(const qs_swept *swept, uint32_t body, qs_vec2 wanted, qs_vec2 *normals,
                          size_t count)
{
    qs_vec2 best = qs_slide_along(wanted, normals, count);
    if (is_way_clear(swept, body, best))
        return best;
    best = (qs_vec2){0, 0};
    qs_vec2 way = qs_divide(wanted, fabs(wanted.x) + fabs(wanted.y));
    for (size_t i = 0; i < swept->near_contacts.count; i++) {
        normals[count] = swept->near_contacts.items[i].normal;
        qs_vec2 rate = qs_slide_along(wanted, normals, count + 1);
        if (qs_dot(rate, way) > qs_dot(best, way) && is_way_clear(swept, body, rate))
            best = rate;
    }
    return best;
}

static void slide(qs_swept *swept, uint32_t body, const qs_swept_mover *mover)
{
    size_t first = swept->normals.count;
    if (!qs_check_memory(swept->world, QS_RESERVE_IN(swept->allocator, &swept->normals,
                                                     first + mover->normal_count + 5)))
        return;
    qs_vec2 *normals = swept->normals.items;
    for (uint32_t i = 0; i < mover->normal_count; i++)
        normals[swept->normals.count++] = normals[mover->first_normal + i];
    for (qs_axis axis = QS_X; axis <= QS_Y; axis++)
        for (int sign = -1; mover->walls.rests[axis] && sign <= 1; sign += 2)
            normals[swept->normals.count++] =
                axis == QS_X ? (qs_vec2){sign, 0} : (qs_vec2){0, sign};

    qs_swept_segment *segment = &swept->segments.items[body];
    segment->rate =
        best_slide(swept, body, segment->rate, normals + first, swept->normals.count - first);
    swept->normals.count = first;
}

/* ---- A segment's start and end ---- */

static bool is_near(const qs_swept *swept, uint32_t blocker, uint32_t own_piece, uint32_t piece)
{
    for (size_t i = 0; i < swept->near_contacts.count; i++) {
        const qs_near_contact *near = &swept->near_contacts.items[i];
        if (near->blocker == blocker &&
            (own_piece == QS_NONE || (near->own_piece == own_piece && near->piece == piece)))
            return true;
    }
    return false;
}

static bool is_near_blocker(const qs_swept *swept, uint32_t blocker)
{
    return is_near(swept, blocker, QS_NONE, QS_NONE);
}

/* Touching only at the frame's start does not prolong a contact, but pressing does. */
static void report_near_contacts(qs_swept *swept, const qs_swept_segment *segment)
{
    for (size_t i = 0; i < swept->near_contacts.count; i++) {
        const qs_near_contact *near = &swept->near_contacts.items[i];
        bool was = qs_bits_of(&swept->world->cache, near->pair)->was & qs_pair_bit(near->pair);
        if (segment->start > 0 || !was || qs_points_into(segment->rate, near->normal))
            qs_expect_touch(swept, near->pair, segment->start);
    }
}

void qs_obey_blockers(qs_swept *swept, uint32_t body)
{
    const qs_swept_segment *segment = &swept->segments.items[body];
    qs_swept_mover *mover = &swept->movers.items[segment->mover];
    bool slides = swept->world->settings.response == QS_SLIDE;
    swept->static_blockers.count = swept->near_contacts.count = 0;
    if (qs_has_static_blockers(swept, body)) {
        list_blockers(swept, body);
        find_near_contacts(swept, body, 0, 2);
    }
    if (slides && !qs_is_zero(segment->rate))
        restore_skin(swept, body, mover);
    report_near_contacts(swept, segment);
    if (slides)
        slide(swept, body, mover);
    for (size_t i = 0; !slides && i < swept->near_contacts.count; i++)
        qs_narrow_limits(&mover->limits, &segment->from, &swept->world->bodies,
                         swept->near_contacts.items[i].blocker);
}

/* When it comes within `slack` of a piece that it is not near already. */
static double time_to_pieces(const qs_swept *swept, const qs_moving_shape *moving, uint32_t blocker,
                             double slack, double span)
{
    qs_moving_shape other = qs_moving_shape_at(swept, blocker, 0);
    qs_shape own_shape = qs_shape_of(moving);
    qs_shape other_shape = qs_shape_of(&other);
    qs_rect way = qs_rect_between((qs_vec2){0, 0}, qs_scale(moving->rate, span));
    double reach = moving->radius + other.radius + 2 * slack;
    double first = INFINITY;
    for (uint32_t i = 0; i < qs_piece_count(&own_shape); i++) {
        qs_rect covered = qs_rect_sum(way, qs_piece_of(&own_shape, i).box);
        QS_EACH_PIECE_NEAR (j, &other_shape, covered, reach)
            if (!qs_rects_beyond(covered, qs_piece_of(&other_shape, j).box, reach) &&
                !is_near(swept, blocker, i, j))
                first = qs_min(first, piece_toi(moving, i, &other, j, slack));
    }
    return first;
}

static double time_to(qs_swept *swept, uint32_t body, uint32_t blocker, double skins, double span,
                      double *skin)
{
    qs_moving_shape moving = qs_moving_shape_at(swept, body, swept->segments.items[body].start);
    qs_moving_shape other = qs_moving_shape_at(swept, blocker, 0);
    *skin = qs_skin(&moving, &other);
    if (is_near_blocker(swept, blocker))
        return time_to_pieces(swept, &moving, blocker, skins * *skin, span);
    return qs_checked_toi(swept, body, &moving, &other, skins * *skin, span);
}

qs_approach qs_approach_blocker(qs_swept *swept, uint32_t body, double span)
{
    qs_approach first = {INFINITY, INFINITY, 0};
    uint32_t met = QS_NONE;
    for (size_t i = 0; i < swept->static_blockers.count; i++) {
        double skin;
        double time =
            time_to(swept, body, qs_key_a(swept->static_blockers.items[i]), 0.5, span, &skin);
        if (time < first.stop) {
            first = (qs_approach){time, time, skin};
            met = qs_key_a(swept->static_blockers.items[i]);
        }
    }
    /* The segment lasts until the true touch, so that hits at that instant keep their order. After
     * a graze that would be a visible pause. */
    double touch = met == QS_NONE ? INFINITY : time_to(swept, body, met, 0, span, &first.skin);
    if (touch <= first.stop * (1 + 0x1p-30) + 0x1p-40)
        first.touch = qs_max(touch, first.stop);
    return first;
}
