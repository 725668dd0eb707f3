/* Memory, and growable arrays. Those keep their capacity, so a steady frame allocates nothing.
 *
 * The library allocates only through a world's allocator, with the forms that take one. NULL stands
 * for the C library's, which the short forms use. */
#ifndef QS_BASE_MEMORY_H
#define QS_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "quadsweep.h"

#define QS_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* Starts zeroed; free `items` when done. */
#define QS_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `total` items. False, with the array unchanged, when memory runs out. */
#define QS_RESERVE_IN(allocator, array, total) \
    ((total) <= (array)->capacity ||           \
     qs_grow(allocator, &(array)->items, &(array)->capacity, (total), sizeof *(array)->items))
#define QS_RESERVE(array, total) QS_RESERVE_IN(NULL, array, total)

/* Appends one item. False when memory runs out. */
#define QS_PUSH_IN(allocator, array, ...)                   \
    (QS_RESERVE_IN(allocator, array, (array)->count + 1) && \
     ((array)->items[(array)->count++] = __VA_ARGS__, true))
#define QS_PUSH(array, ...) QS_PUSH_IN(NULL, array, __VA_ARGS__)

/* Appends all the items of another array. False when memory runs out. */
#define QS_APPEND_IN(allocator, array, other)                                                    \
    ((other)->count == 0 || (QS_RESERVE_IN(allocator, array, (array)->count + (other)->count) && \
                             (memcpy((array)->items + (array)->count, (other)->items,            \
                                     (other)->count * sizeof *(array)->items),                   \
                              (array)->count += (other)->count, true)))

#define QS_SWAP(type, one, other) \
    do {                          \
        type swapped = *(one);    \
        *(one) = *(other);        \
        *(other) = swapped;       \
    } while (0)

/* Zeroed. NULL when memory runs out. */
void *qs_allocate(const qs_allocator *allocator, size_t count, size_t item_size);

static inline void qs_free(const qs_allocator *allocator, void *block)
{
    if (!allocator)
        free(block);
    else if (block)
        allocator->resize(allocator->context, block, 0);
}

/* Frees each pointer given. */
#define QS_FREE_ALL_IN(allocator, ...) \
    qs_free_all_in(allocator, (void *[]){__VA_ARGS__}, QS_COUNT(((void *[]){__VA_ARGS__})))
#define QS_FREE_ALL(...) QS_FREE_ALL_IN(NULL, __VA_ARGS__)

static inline void qs_free_all_in(const qs_allocator *allocator, void *const *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        qs_free(allocator, blocks[i]);
}

static inline void qs_free_all(void *const *blocks, size_t count)
{
    qs_free_all_in(NULL, blocks, count);
}

/* Reallocates the pointer at `address` to hold `count` items; on failure it is left as it was. */
bool qs_resize_in(const qs_allocator *allocator, void *address, size_t count, size_t item_size);

static inline bool qs_resize(void *address, size_t count, size_t item_size)
{
    return qs_resize_in(NULL, address, count, item_size);
}

/* The slow half of QS_RESERVE_IN. */
bool qs_grow(const qs_allocator *allocator, void *address, size_t *capacity, size_t total,
             size_t item_size);

#endif
