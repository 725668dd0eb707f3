#include "world/body_index.h"

void qs_body_index_free(const qs_allocator *allocator, qs_body_index *index)
{
    if (index->state)
        qs_index_type_at(0)->release(allocator, index->state);
    QS_FREE_ALL_IN(allocator, index->state, index->members.items, index->scratch.items);
}

bool qs_body_index_build(const qs_allocator *allocator, qs_body_index *index, const qs_box *boxes)
{
    static const double settings[QS_MOST_INDEX_SETTINGS] = {32, 64};
    const qs_index_type *type = qs_index_type_at(0);
    qs_index_input input = {
        settings,        boxes,    NULL, index->members.items, (uint32_t)index->members.count,
        &index->scratch, allocator};
    if (!index->state)
        index->state = qs_allocate(allocator, 1, type->state_size);
    if (index->state && (input.count == 0 || type->build(index->state, &input)))
        return true;
    index->members.count = 0;
    return false;
}

typedef struct index_search {
    qs_pair_sink sink; /* first, so that a pointer to the sink is one to the search */
    qs_body_visitor *visit;
    void *context;
} index_search;

static void visit_all(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    (void)a;
    const index_search *search = (const index_search *)sink;
    for (size_t i = 0; i < count; i++)
        search->visit(search->context, b[i]);
}

uint64_t qs_body_index_query(const qs_body_index *index, qs_vector_path path, qs_box box,
                             qs_body_visitor *visit, void *context)
{
    index_search search = {{sizeof search.sink, visit_all, 0, false}, visit, context};
    qs_scanner scanner;
    if (index->members.count == 0)
        return 0;
    qs_scanner_start(&scanner, qs_scan_kernels_for(path), (qs_share){0, 1}, &search.sink);
    qs_index_type_at(0)->query(index->state, &box, 0, &scanner);
    qs_scanner_flush(&scanner);
    return search.sink.box_tests;
}

uint64_t qs_visit_index_set(const qs_index_set *set, qs_box box, qs_body_visitor *visit,
                            void *context)
{
    index_search search = {{sizeof search.sink, visit_all, 0, false}, visit, context};
    qs_index_set_query(set, &box, &search.sink);
    return search.sink.box_tests;
}
