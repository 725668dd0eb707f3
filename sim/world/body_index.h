/* A quadtree over some bodies' boxes, for the questions that the broadphase cannot answer. */
#ifndef QS_WORLD_BODY_INDEX_H
#define QS_WORLD_BODY_INDEX_H

#include "broadphase/index_set.h"
#include "world/bodies.h"

enum {
    QS_SCANS_PER_BUILD = 24 /* building one costs about this many scans of all bodies */
};

typedef struct qs_body_index {
    void *state;
    qs_index_scratch scratch;
    qs_indices members; /* the caller lists them; with none, it is empty */
} qs_body_index;

typedef void qs_body_visitor(void *context, uint32_t body);

void qs_body_index_free(const qs_allocator *allocator, qs_body_index *index);

/* `boxes` is by body. If memory runs out, it is left empty and this returns false. */
bool qs_body_index_build(const qs_allocator *allocator, qs_body_index *index, const qs_box *boxes);

/* Visits the members whose boxes met this one when it was built, in no particular order. Returns
 * the number of box tests. */
uint64_t qs_body_index_query(const qs_body_index *index, qs_vector_path path, qs_box box,
                             qs_body_visitor *visit, void *context);

/* The same with the broadphase's own indexes. */
uint64_t qs_visit_index_set(const qs_index_set *set, qs_box box, qs_body_visitor *visit,
                            void *context);

#endif
