/* Keeps up with boxes that change, using indexes that can only be built whole. Each group of boxes
 * that change together gets a new index, called a part, and their older entries are ignored from
 * then on. A part is reused once none of its entries is current. So an update costs what its own
 * boxes do, and least if each group is in one region. */
#ifndef QS_BROADPHASE_INDEX_SET_H
#define QS_BROADPHASE_INDEX_SET_H

#include "base/memory.h"
#include "broadphase/index.h"

/* A box that is not static must change at least once in this many updates, which limits the number
 * of parts. So does the number of groups in an update: three as a rule, and two more than this if
 * every such box changes. */
enum {
    QS_LONGEST_BOX_LIFE = 64
};

typedef struct qs_index_set qs_index_set;

/* A run of the changed slots. They are all static, or none is. */
typedef struct qs_box_group {
    uint32_t end;
    bool is_scattered; /* over the whole world, so that its cells are not worth drawing */
} qs_box_group;

typedef struct qs_box_groups {
    qs_box_group *items;
    size_t count, capacity;
    bool has_all_moving; /* every present slot that is not static is known to be in one */
} qs_box_groups;

/* Extra boxes along the moves of some changed slots, for one update. Each is paired with every
 * slot's box, but with other swept boxes only if they are `targets`. */
typedef struct qs_swept_boxes {
    QS_ARRAY(qs_box) boxes;
    QS_ARRAY(uint32_t) owners;
    QS_ARRAY(uint32_t) targets; /* indices into the other two */
} qs_swept_boxes;

/* NULL when memory runs out. */
qs_index_set *qs_index_set_create(const qs_allocator *allocator, const qs_index_type *type,
                                  const double settings[QS_MOST_INDEX_SETTINGS],
                                  qs_vector_path path);
void qs_index_set_destroy(qs_index_set *set);

/* False when memory runs out. The swept boxes must last until the pairs have been found. */
bool qs_index_set_update(qs_index_set *set, const qs_slots *slots, const qs_box_groups *groups,
                         const qs_swept_boxes *swept_boxes, bool any_filters);

/* Between updates, after slots were dropped and the rest closed up in order. `new_slot` gives each
 * old slot's new one, or UINT32_MAX; those that went must have been removed in an update. False
 * when memory runs out. */
bool qs_index_set_renumber(qs_index_set *set, const qs_slots *slots, const uint32_t *new_slot);

/* Reports the pairs of present slots whose boxes meet, if one changed and not both are static. It
 * may add some in which neither changed. Only the pairs of swept boxes can repeat. Several threads
 * may each find a share at once. If `for_last_group` is given, it becomes the sink's function for
 * the pairs with a slot of the last group, and those of swept boxes. */
typedef void qs_pair_taker(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count);
void qs_index_set_pairs(const qs_index_set *set, const qs_slots *slots, qs_share share,
                        qs_pair_sink *sink, qs_pair_taker *for_last_group);

/* Does the same job in one piece with filtered_search.h, after the search above was given up.
 * `group_of` gives a slot's collision group. False when memory runs out. */
typedef uint32_t qs_group_getter(const void *context, uint32_t slot);
bool qs_index_set_filtered_pairs(qs_index_set *set, const qs_slots *slots,
                                 qs_group_getter *group_of, const void *context,
                                 qs_pair_sink *sink);

/* Between updates: reports, as the second of a pair, each slot whose box met this one when it last
 * changed. It may leave out those whose filters admit nothing. */
void qs_index_set_query(const qs_index_set *set, const qs_box *box, qs_pair_sink *sink);

void qs_index_set_cells(const qs_index_set *set, qs_region_list *cells);

#endif
