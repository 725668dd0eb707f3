/* Which pieces of two concave shapes may be near each other.
 *
 * Splitting leaves long, thin pieces, whose boxes say little. But a piece is only near the other
 * shape if it is near that shape's outline or inside it, and an outline's edges search well. */
#ifndef QS_GEOMETRY_NEAR_PIECES_H
#define QS_GEOMETRY_NEAR_PIECES_H

#include "base/bits.h"
#include "geometry/shape_tree.h"
#include "geometry/support.h"

enum {
    QS_PIECE_WORDS = QS_MOST_VERTICES / 64 + 1,
    QS_LEAST_PAIRS_TO_CULL = 128 * 128 /* with fewer pairs of pieces, trying each box is faster */
};

typedef struct qs_near_pieces {
    qs_shape_tree first, second; /* of each shape's pieces */
    qs_near_query near_second;   /* the query for `first`; set only if that has boxes */
    bool is_culled;
    uint64_t kept[QS_PIECE_WORDS]; /* if so, the set of the first shape's pieces that are left */
    qs_tree_memory memory;
} qs_near_pieces;

void qs_cull_pieces(qs_near_pieces *near, const qs_shape *a, const qs_shape *b, double distance);

/* Leaves out only pieces that are further than `distance` from the other core, by more than
 * rounding. */
static inline void qs_find_near_pieces(qs_near_pieces *near, const qs_shape *a, const qs_shape *b,
                                       double distance)
{
    near->first = qs_tree_of_pieces(a);
    near->second = qs_tree_of_pieces(b);
    near->is_culled = qs_shape_tree_pays(qs_piece_count(b), qs_piece_count(a)) &&
                      qs_piece_count(a) * qs_piece_count(b) >= QS_LEAST_PAIRS_TO_CULL;
    if (qs_has_tree(a)) {
        qs_hull first = qs_outline_of(a);
        qs_hull second = qs_outline_of(b);
        near->near_second =
            (qs_near_query){second.box, qs_past_rounding(distance, &first, &second)};
    }
    if (near->is_culled)
        qs_cull_pieces(near, a, b, distance);
}

/* Declares `piece`, and loops it over those of the first shape that are left. */
#define QS_EACH_NEAR_PIECE(piece, near)                                              \
    QS_EACH_IN_TREE (piece, &(near)->first, 0, qs_box_is_near, &(near)->near_second) \
        if (!(near)->is_culled || qs_has_bit((near)->kept, piece))

/* A search for the nearest pieces goes in their order, so by itself it would narrow too late. It
 * therefore keeps within a range of the cores, which is infinite for shapes of few pieces. */
double qs_first_range(const qs_shape *a, const qs_shape *b);

/* After a search whose answer was a piece `needed` away, or infinity for none. False if that is so
 * far within the range that it stands; otherwise search again, with the new range. */
bool qs_widen_range(const qs_shape *a, const qs_shape *b, double needed, double *range);

#endif
