/* A list of candidate pairs, in no order, with what is known of each.
 *
 * Every contact is in such a list. So begins and ends come from comparing bits, with no set to
 * search. */
#ifndef QS_WORLD_PAIRS_H
#define QS_WORLD_PAIRS_H

#include "base/sort.h"
#include "base/threads.h"
#include "world/bodies.h"

/* Two indices as one number. With a < b, it is the key of a pair, and sorts in creation order. */
static inline uint64_t qs_pair_key(uint32_t a, uint32_t b)
{
    return (uint64_t)a << 32 | b;
}
static inline uint64_t qs_key_for(uint32_t one, uint32_t other)
{
    uint32_t low = one < other ? one : other; /* so that it compiles with no branch */
    return qs_pair_key(low, one ^ other ^ low);
}
static inline uint32_t qs_key_a(uint64_t key)
{
    return (uint32_t)(key >> 32);
}
static inline uint32_t qs_key_b(uint64_t key)
{
    return (uint32_t)key;
}

/* One bit for each of 64 pairs. Those past the end of the list are zero. */
typedef struct qs_pair_bits {
    uint64_t was;      /* a contact of the latest finished frame */
    uint64_t found;    /* found touching on the way, in this frame */
    uint64_t touching; /* at the latest final test */
    uint64_t shaped;   /* either body has QS_IS_SHAPED */
    uint64_t a_blocked, b_blocked;
} qs_pair_bits;

enum {
    QS_PAIR_GROUP = 8 /* a vector loop may read to the end of such a group */
};

typedef struct qs_pairs {
    size_t count, capacity;
    uint64_t *keys;
    double *reach; /* the square of the distance at which their bounding circles touch */
    qs_pair_bits *bits;
    uint8_t *due; /* in the base list: the `due` of whichever body gets a new box first */
} qs_pairs;

static inline size_t qs_pairs_in_word(const qs_pairs *pairs, size_t word)
{
    return pairs->count - 64 * word < 64 ? pairs->count - 64 * word : 64;
}

void qs_pairs_free(const qs_allocator *allocator, qs_pairs *pairs);

/* Makes room for `count` pairs in all. False when memory runs out. */
bool qs_pairs_reserve(const qs_allocator *allocator, qs_pairs *pairs, size_t count);

/* Lengthens or shortens a list that has room. New places must be filled with qs_pairs_put. */
void qs_pairs_resize(qs_pairs *pairs, size_t count);

/* Puts pairs that are not contacts at some places, which must hold no contacts. */
void qs_pairs_put(const qs_pairs *pairs, const uint64_t *keys, const uint32_t *places, size_t count,
                  const qs_bodies *bodies);

/* Puts pairs that are not contacts at the end. False when memory runs out. */
bool qs_pairs_append(qs_pairs *pairs, const uint64_t *keys, size_t count, const qs_bodies *bodies);

/* A contact in one number: its key, with this bit if it touched at the latest final test. */
#define QS_STILL_TOUCHING ((uint64_t)1 << 63)

static inline uint64_t qs_contact_at(const qs_pairs *pairs, size_t at)
{
    return pairs->keys[at] | (pairs->bits[at / 64].touching & qs_bit(at) ? QS_STILL_TOUCHING : 0);
}

/* Puts such contacts at the end. False when memory runs out. */
bool qs_pairs_append_contacts(qs_pairs *pairs, const qs_keys *contacts, const qs_bodies *bodies);

/* Takes out the pairs at some ascending places, and fills those from the end. */
void qs_pairs_remove(qs_pairs *pairs, const uint32_t *places, size_t count);

/* After the bodies were compacted: drops the pairs of holes, and gives the rest their new indices.
 */
void qs_pairs_renumber(qs_pairs *pairs, const uint32_t *new_index);

/* Writes the keys of its contacts, and returns the end of them. */
uint64_t *qs_pairs_list_contacts(const qs_pairs *pairs, uint64_t *keys);

#endif
