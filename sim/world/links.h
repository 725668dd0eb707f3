/* For some of the bodies, a list of other bodies. */
#ifndef QS_WORLD_LINKS_H
#define QS_WORLD_LINKS_H

#include "base/memory.h"
#include "world/bodies.h"

typedef struct qs_link {
    uint32_t other;
    uint32_t next; /* 0 ends a list */
} qs_link;

typedef struct qs_links {
    QS_ARRAY(qs_link) pool;
    QS_ARRAY(uint32_t) first;  /* by body */
    QS_ARRAY(uint64_t) owners; /* the set of bodies that have a list, to empty them by */
} qs_links;

/* Empties every list. False when memory runs out. */
bool qs_links_restart(qs_links *links, size_t body_count);
void qs_links_free(qs_links *links);

/* There must be room in the pool. */
static inline void qs_links_add(qs_links *links, uint32_t owner, uint32_t other)
{
    uint32_t at = (uint32_t)links->pool.count++;
    links->pool.items[at] = (qs_link){other, links->first.items[owner]};
    links->first.items[owner] = at;
    qs_set_bit(links->owners.items, owner);
}

/* Loops `link`, a const qs_link *, over a body's list, in no particular order. */
#define QS_EACH_LINK(link, links, owner)                             \
    for ((link) = &(links)->pool.items[(links)->first.items[owner]]; \
         (link) != (links)->pool.items; (link) = &(links)->pool.items[(link)->next])

#endif
