#include "base/memory.h"

#include <stdint.h>
#include <string.h>

bool qs_resize(void *address, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size)
        return false;
    /* Copying the pointer's bytes serves every pointer type without breaking aliasing rules. */
    void *items;
    memcpy(&items, address, sizeof items);
    items = realloc(items, count ? count * item_size : 1);
    if (!items)
        return false;
    memcpy(address, &items, sizeof items);
    return true;
}

bool qs_grow(void *address, size_t *capacity, size_t total, size_t item_size)
{
    /* Headroom, so that a count which wavers from frame to frame soon stops growing the array. */
    size_t roomy = total + total / 2 + 16;
    if (roomy < total || !qs_resize(address, roomy, item_size))
        return false;
    *capacity = roomy;
    return true;
}
