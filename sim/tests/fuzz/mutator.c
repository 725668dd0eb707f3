/* Mutations that keep JSON well formed. Random bytes alone seldom get past the parser. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);

typedef struct span {
    const uint8_t *start;
    size_t length;
} span;

typedef struct draft {
    uint8_t *bytes;
    size_t size, capacity;
    qs_random random;
} draft;

static size_t below(draft *it, size_t limit)
{
    return qs_random_below(&it->random, (uint32_t)limit);
}

static bool is_one_of(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Does nothing if there is no room. `with` may be part of the draft. */
static void replace(draft *it, span old, span with)
{
    uint8_t copy[1024];
    if (!old.start || !with.start || with.length > sizeof copy ||
        it->size - old.length + with.length > it->capacity)
        return;
    size_t at = (size_t)(old.start - it->bytes);
    memcpy(copy, with.start, with.length);
    memmove(it->bytes + at + with.length, old.start + old.length, it->size - at - old.length);
    memcpy(it->bytes + at, copy, with.length);
    it->size += with.length - old.length;
}

static span span_of(const char *text)
{
    return (span){(const uint8_t *)text, strlen(text)};
}

/* ---- Finding a piece at random. Each gives a span with no start if there is none. ---- */

static span pick_number(draft *it, span text)
{
    span chosen = {0};
    for (size_t at = 0, seen = 0; at < text.length; at++) {
        size_t start = at;
        if (!isdigit(text.start[at]) && text.start[at] != '-')
            continue;
        while (at < text.length && is_one_of(text.start[at], "0123456789+-.e"))
            at++;
        if ((start == 0 || !isalpha(text.start[start - 1])) && below(it, ++seen) == 0)
            chosen = (span){text.start + start, at - start};
    }
    return chosen;
}

/* Up to the comma or the bracket that ends it. */
static span item_from(span text, size_t start)
{
    size_t end = start;
    for (int depth = 0; end < text.length; end++) {
        depth += is_one_of(text.start[end], "[{") - is_one_of(text.start[end], "]}");
        if (depth < 0 || (depth == 0 && text.start[end] == ','))
            break;
    }
    return (span){text.start + start, end - start};
}

/* An item of a list, or a member of an object. */
static span pick_item(draft *it, span text)
{
    size_t start = 0;
    for (size_t at = 0, seen = 0; at < text.length; at++)
        if (is_one_of(text.start[at], "[{,") && below(it, ++seen) == 0)
            start = at + 1;
    return start ? item_from(text, start) : (span){0};
}

/* The name of the member that holds text[at] most closely, with its quotes and colon. */
static span key_around(span text, size_t at)
{
    int depth = 0;
    for (size_t i = at; i-- > 1;) {
        depth += is_one_of(text.start[i], "]}") - is_one_of(text.start[i], "[{");
        if (depth >= 0 || text.start[i] != ':')
            continue;
        size_t start = i > 1 ? i - 2 : 0;
        while (start > 0 && text.start[start] != '"')
            start--;
        return (span){text.start + start, i + 1 - start};
    }
    return (span){text.start, 0};
}

static bool same(span a, span b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

/* ---- Mutations ---- */

static span whole(const draft *it)
{
    return (span){it->bytes, it->size};
}

static void change_number(draft *it)
{
    static const char *const extremes[] = {
        "0",      "0",     "1",          "2",          "0.5",        "16",
        "90",     "360",   "65536",      "16777217",   "2147483647", "2147483648",
        "1e10",   "1e15",  "4294967295", "4294967296", "1e19",       "9007199254740992",
        "3.5e38", "1e60",  "1e155",      "1e300",      "1.7e308",    "1e-9",
        "1e-17",  "1e-46", "1e-100",     "1e-170",     "1e-308",     "5e-324"};
    char number[64];
    const char *sign = below(it, 4) ? "" : "-";
    if (below(it, 3))
        snprintf(number, sizeof number, "%s%s", sign, extremes[below(it, QS_COUNT(extremes))]);
    else
        snprintf(number, sizeof number, "%s%zue%d", sign, below(it, 100), (int)below(it, 8) - 3);
    /* Equal numbers make shapes touch exactly. */
    span with = below(it, 5) ? span_of(number) : pick_number(it, whole(it));
    replace(it, pick_number(it, whole(it)), with);
}

static void drop_item(draft *it)
{
    span item = pick_item(it, whole(it));
    if (!item.start)
        return;
    item.length +=
        item.start + item.length < it->bytes + it->size && item.start[item.length] == ',';
    replace(it, item, span_of(""));
}

/* Puts one of the donor's items beside, or in place of, one that is under the same key. */
static void graft_item(draft *it, span donor)
{
    enum {
        TRIES = 16
    };
    span item = pick_item(it, donor);
    if (!item.start)
        return;
    span key = key_around(donor, (size_t)(item.start - donor.start));
    span place = {0};
    for (int i = 0; i < TRIES; i++) {
        place = pick_item(it, whole(it));
        if (!place.start || same(key, key_around(whole(it), (size_t)(place.start - it->bytes))))
            break;
    }
    if (!place.start || below(it, 3) == 0) {
        replace(it, place, item);
        return;
    }
    replace(it, (span){place.start, 0}, item);
    if (place.start + item.length <= it->bytes + it->size)
        replace(it, (span){place.start + item.length, 0}, span_of(","));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    draft it = {data, size, capacity, qs_random_stream(seed, "mutate")};
    size_t choice = below(&it, 10);
    if (choice < 2 || size == 0 || size > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    if (choice == 2)
        drop_item(&it);
    else if (choice == 3)
        graft_item(&it, whole(&it));
    else
        change_number(&it);
    return it.size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed)
{
    /* Declining makes libFuzzer mutate instead, which pays more often. */
    if (size > capacity || seed % 2)
        return 0;
    memcpy(out, data, size);
    draft it = {out, size, capacity, qs_random_stream(seed, "cross")};
    graft_item(&it, (span){other, other_size});
    return it.size;
}
