#include "base/sort.h"

enum {
    FEW_KEYS = 8,
    WIDEST_DIGIT = 14
};

/* An insertion sort is given up after this many moves, and a radix sort takes over. */
static size_t most_moves(size_t count)
{
    return 4 * count + 256;
}

/* False if it gave up. */
static bool insertion_sort(uint64_t *keys, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        if (keys[i - 1] <= key)
            continue;
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
        moves += i - at;
        if (moves > most_moves(count))
            return false;
    }
    return true;
}

/* One pass of a bubble sort. It needs no branches, and leaves an insertion sort few to mispredict.
 */
static void order_neighbours(uint64_t *keys, size_t count)
{
    uint64_t largest = keys[0];
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        keys[i - 1] = key < largest ? key : largest;
        largest = key < largest ? largest : key;
    }
    keys[count - 1] = largest;
}

/* Takes the places of eight keys before it stores any. Otherwise each count, as it is read, would
 * wait to learn where the key before was stored. */
static void scatter(qs_keys from, uint64_t *to, uint32_t *starts, unsigned shift, size_t mask)
{
    size_t i = 0;
    for (; i + 8 <= from.count; i += 8) {
        uint64_t keys[8];
        uint32_t places[8];
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++) {
            keys[k] = from.items[i + k];
            places[k] = starts[keys[k] >> shift & mask]++;
        }
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++)
            to[places[k]] = keys[k];
    }
    for (; i < from.count; i++)
        to[starts[from.items[i] >> shift & mask]++] = from.items[i];
}

/* A counting sort. The scratch must have room, and the two arrays trade their storage. */
static void sort_by_digit(qs_keys *keys, qs_keys *scratch, unsigned shift, unsigned width)
{
    uint32_t starts[1 << WIDEST_DIGIT];
    const qs_keys from = *keys;
    uint64_t *to = scratch->items;
    size_t mask = ((size_t)1 << width) - 1;
    memset(starts, 0, ((mask | 3) + 1) * sizeof *starts);
#pragma GCC unroll 2
    for (size_t i = 0; i < from.count; i++)
        starts[from.items[i] >> shift & mask]++;
    qs_counts_to_starts(starts, (mask | 3) + 1, 0);
    scatter(from, to, starts, shift, mask);
    *keys = (qs_keys){to, from.count, scratch->capacity};
    *scratch = from;
}

/* The width of a digit that has about one value for each key. */
static unsigned width_for(size_t count, unsigned bits)
{
    unsigned width = qs_bits_in(count) < WIDEST_DIGIT ? qs_bits_in(count) : WIDEST_DIGIT;
    return width < bits ? width : bits;
}

/* A radix sort. Digits are as few as may be, but have not many more values than there are keys. */
bool qs_sort_field(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                   unsigned first_bit, unsigned bits)
{
    size_t count = keys->count;
    if (!QS_RESERVE_IN(allocator, scratch, count))
        return false;
    unsigned widest = width_for(2 * count, WIDEST_DIGIT);
    unsigned digits = bits > widest ? (bits + widest - 1) / widest : 1;
    unsigned width = (bits + digits - 1) / digits;
    for (unsigned done = 0; done < bits; done += width)
        sort_by_digit(keys, scratch, first_bit + done, width < bits - done ? width : bits - done);
    return true;
}

/* Sorts by the first digit of the upper halves, which have `bits`. */
static void sort_roughly(qs_keys *keys, qs_keys *scratch, unsigned bits)
{
    unsigned width = width_for(keys->count, bits);
    sort_by_digit(keys, scratch, 32 + bits - width, width);
}

/* Keys are spread out as a rule, so that one digit leaves them nearly in order. */
bool qs_sort_halves(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                    unsigned upper_bits, unsigned lower_bits)
{
    if (keys->count <= FEW_KEYS && insertion_sort(keys->items, keys->count))
        return true;
    if (!QS_RESERVE_IN(allocator, scratch, keys->count))
        return false;
    if (keys->count <= (size_t)4 << width_for(keys->count, upper_bits)) {
        sort_roughly(keys, scratch, upper_bits);
        order_neighbours(keys->items, keys->count);
        if (insertion_sort(keys->items, keys->count))
            return true;
    }
    return qs_sort_field(allocator, keys, scratch, 0, lower_bits) &&
           qs_sort_field(allocator, keys, scratch, 32, upper_bits);
}

size_t qs_first_key_from(const qs_keys *keys, uint64_t key)
{
    size_t low = 0;
    for (size_t high = keys->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (keys->items[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool precedes(const qs_timed *a, const qs_timed *b)
{
    bool by_rest = (a->key < b->key) | ((a->key == b->key) & (a->item < b->item));
    return (a->time < b->time) | ((a->time == b->time) & by_rest);
}

/* The 32 bits that one round of the sort goes by, least significant first. */
static uint64_t quarter_of(const qs_timed *entry, int round)
{
    double time = entry->time + 0.0;
    uint64_t bits = entry->key;
    if (round >= 2)
        memcpy(&bits, &time, sizeof bits);
    return round % 2 ? bits >> 32 : bits & UINT32_MAX;
}

/* As insertion_sort, for places among the entries. */
static bool insert_timed(const qs_timed *entries, uint64_t *order, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count && moves <= most_moves(count); i++) {
        uint32_t place = (uint32_t)order[i];
        size_t at = i;
        for (; at > 0 && precedes(&entries[place], &entries[(uint32_t)order[at - 1]]); at--)
            order[at] = order[at - 1];
        order[at] = place;
        moves += i - at;
    }
    return moves <= most_moves(count);
}

/* By one digit of the keys, and then one of the times. */
static void sort_timed_roughly(const qs_timed *entries, uint32_t limit, qs_keys *order,
                               qs_keys *scratch)
{
    sort_roughly(order, scratch, qs_bits_in(limit - 1));
    for (uint64_t *it = order->items, *end = it + order->count; it < end; it++) {
        double time = entries[(uint32_t)*it].time;
        *it = (uint64_t)(int32_t)((time < 1 ? time : 1) * INT32_MAX) << 32 | (uint32_t)*it;
    }
    sort_roughly(order, scratch, 31);
}

bool qs_sort_timed(const qs_allocator *allocator, const qs_timed_list *entries, uint32_t limit,
                   qs_keys *order, qs_keys *scratch)
{
    size_t count = entries->count;
    order->count = 0;
    if (count == 0)
        return true;
    if (!QS_RESERVE_IN(allocator, order, count) || !QS_RESERVE_IN(allocator, scratch, count))
        return false;
    order->count = count;
    for (size_t i = 0; i < count; i++)
        order->items[i] = entries->items[i].key >> 32 << 32 | i;
    if (count > FEW_KEYS)
        sort_timed_roughly(entries->items, limit, order, scratch);
    if (insert_timed(entries->items, order->items, count))
        return true;
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t place = round == 0 ? (uint32_t)i : (uint32_t)order->items[i];
            order->items[i] = quarter_of(&entries->items[place], round) << 32 | place;
        }
        if (!qs_sort_field(allocator, order, scratch, 32, round < 2 ? qs_bits_in(limit - 1) : 32))
            return false;
    }
    return true;
}

bool qs_queue_push(const qs_allocator *allocator, qs_queue *queue, qs_timed entry)
{
    if (!QS_RESERVE_IN(allocator, queue, queue->count + 1))
        return false;
    size_t at = queue->count++;
    for (; at > 0 && precedes(&entry, &queue->items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = entry;
    return true;
}

bool qs_queue_pop(qs_queue *queue, double until, qs_timed *entry)
{
    qs_timed *heap = queue->items;
    if (queue->count == 0 || heap[0].time > until)
        return false;
    *entry = heap[0];
    qs_timed last = heap[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
        child += child + 1 < queue->count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return true;
}
