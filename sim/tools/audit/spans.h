/* When shapes that move in a straight line touch, in closed form. */
#ifndef QS_TOOLS_AUDIT_SPANS_H
#define QS_TOOLS_AUDIT_SPANS_H

#include "tools/audit/silhouette.h"

/* A closed interval; empty if from > to. */
typedef struct qs_spell {
    double from, to;
} qs_spell;

/* Start it zeroed. An allocation failure is remembered, so that geometry need not pass it on. */
typedef struct qs_spells {
    qs_spell *items;
    size_t count, capacity;
    bool failed;
} qs_spells;

void qs_spells_add(qs_spells *spells, qs_spell spell);

/* Sorts the spells, and joins those no more than `gap` apart. */
void qs_spells_join(qs_spells *spells, double gap);

/* A point, a segment, a parallelogram or the outline of a box: 2^dimensions corners, joined where
 * their indices differ in one bit. It holds the offsets at which one edge touches another. */
typedef struct qs_cage {
    qs_vec2 corners[8];
    unsigned dimensions;
} qs_cage;

/* Each point of `still` less each point of `moving`, less `offset`. */
qs_cage qs_cage_of(qs_stroke moving, qs_stroke still, qs_vec2 offset);

/* Where the whole line through the origin along `heading` is within `radius` of the cage. */
qs_spell qs_cage_crossing(const qs_cage *cage, qs_vec2 heading, double radius);

/* Whether either placed shape, with `moving` shifted by `offset`, holds a corner of the other.
 * While their edges are apart, that says whether they overlap. */
bool qs_silhouettes_nest(const qs_silhouette *moving, const qs_silhouette *still, qs_vec2 offset);

/* Replaces `spells` with the fractions of `way`, in order, at which the placed shapes are within
 * `margin` of each other, as `moving` is shifted along it. */
void qs_sliding_spells(const qs_silhouette *moving, const qs_silhouette *still, qs_stroke way,
                       double margin, qs_spells *spells);

#endif
