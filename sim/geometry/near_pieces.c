#include "geometry/near_pieces.h"

#include "geometry/distance.h"
#include "geometry/orient.h"
#include "geometry/support.h"

/* ---- Near an outline ---- */

/* The points near a piece lie in both a box and a band. */
typedef struct piece_query {
    qs_near_query box;
    qs_band_query band;
} piece_query;

static bool box_is_near_piece(const qs_rect *box, const void *query)
{
    const piece_query *piece = query;
    return qs_box_is_near(box, &piece->box) && qs_box_meets_band(box, &piece->band);
}

static qs_vec2 normal_of_longest_edge(const qs_hull *piece)
{
    qs_vec2 longest = {0, 0};
    for (uint32_t i = 0; i < piece->count; i++) {
        qs_vec2 edge = qs_sub(qs_vertex_after(piece, i), qs_vertex(piece, i));
        longest = qs_dot(edge, edge) > qs_dot(longest, longest) ? edge : longest;
    }
    return qs_edge_normal((qs_vec2){0, 0}, longest);
}

static qs_band_query band_around(const qs_hull *piece, double distance)
{
    qs_band_query band = {qs_vertex(piece, 0), normal_of_longest_edge(piece), 0, 0};
    for (uint32_t i = 1; i < piece->count; i++) {
        double height = qs_dot(qs_sub(qs_vertex(piece, i), band.start), band.normal);
        band.low = qs_min(band.low, height);
        band.high = qs_max(band.high, height);
    }
    band.low -= distance;
    band.high += distance;
    return band;
}

static bool may_be_near(const qs_hull *piece, const qs_hull *outline, const qs_shape_tree *edges,
                        double distance)
{
    piece_query query = {{piece->box, distance}, band_around(piece, distance)};
    QS_EACH_IN_TREE (i, edges, 0, box_is_near_piece, &query) {
        qs_rect edge = qs_rect_between(qs_vertex(outline, i), qs_vertex_after(outline, i));
        if (box_is_near_piece(&edge, &query))
            return true;
    }
    return false;
}

/* ---- Inside an outline ---- */

/* Whether one of two points is inside and the other outside. Neither may be on the outline. */
static bool are_on_opposite_sides(qs_vec2 a, qs_vec2 b, const qs_hull *outline,
                                  const qs_shape_tree *edges)
{
    bool is_odd = false;
    QS_EACH_ALONG (i, edges, 0, a, b) {
        qs_vec2 from = qs_vertex(outline, i);
        qs_vec2 to = qs_vertex_after(outline, i);
        /* A vertex on the line counts as being to one side, so its two edges agree. */
        is_odd ^= (qs_orient(a, b, from) > 0) != (qs_orient(a, b, to) > 0) &&
                  qs_orient(from, to, a) != qs_orient(from, to, b);
    }
    return is_odd;
}

/* Each piece is placed from the one before, since the way between them crosses few edges. */
static void mark_near(const qs_shape *shape, const qs_hull *outline, double distance,
                      qs_tree_memory *memory, uint64_t *near)
{
    qs_shape_tree edges = qs_tree_of_edges(outline, qs_piece_count(shape), memory);
    memset(near, 0, qs_words_for(qs_piece_count(shape)) * sizeof *near);
    qs_vec2 known = qs_rect_grow(outline->box, distance).min;
    bool is_inside = false;
    for (uint32_t i = 0; i < qs_piece_count(shape); i++) {
        qs_hull piece = qs_piece_of(shape, i);
        if (qs_rects_beyond(piece.box, outline->box, distance))
            continue;
        bool is_near = may_be_near(&piece, outline, &edges, distance);
        if (!is_near) {
            is_inside ^= are_on_opposite_sides(known, qs_vertex(&piece, 0), outline, &edges);
            known = qs_vertex(&piece, 0);
        }
        if (is_near || is_inside)
            qs_set_bit(near, i);
    }
}

void qs_cull_pieces(qs_near_pieces *near, const qs_shape *a, const qs_shape *b, double distance)
{
    qs_hull first = qs_outline_of(a);
    qs_hull second = qs_outline_of(b);
    uint64_t second_kept[QS_PIECE_WORDS];
    distance = qs_past_rounding(distance, &first, &second);
    mark_near(a, &second, distance, &near->memory, near->kept);
    mark_near(b, &first, distance, &near->memory, second_kept);
    near->second = qs_build_tree_of_pieces(b, second_kept, &near->memory);
}

/* ---- Searching further and further ---- */

/* About the size of a piece, if they are strung out. */
static double first_range_in(const qs_shape *shape)
{
    return qs_has_tree(shape) ? 2 * shape->core->extent / shape->core->piece_count : 0;
}

double qs_first_range(const qs_shape *a, const qs_shape *b)
{
    if (!qs_has_tree(a) && !qs_has_tree(b))
        return INFINITY;
    qs_hull first = qs_outline_of(a);
    qs_hull second = qs_outline_of(b);
    return first_range_in(a) + first_range_in(b) + 0x1p-20 * (a->radius + b->radius) +
           0x1p16 * (qs_rounding_of(&first) + qs_rounding_of(&second));
}

bool qs_widen_range(const qs_shape *a, const qs_shape *b, double needed, double *range)
{
    if (!(needed > 0.9 * *range))
        return false;
    double both = (a->core ? a->core->extent : 0) + (b->core ? b->core->extent : 0);
    *range = needed < INFINITY ? 1.25 * needed : *range < both ? 2 * *range : INFINITY;
    return true;
}
