/* Work that is split evenly among threads. */
#ifndef QS_BASE_THREADS_H
#define QS_BASE_THREADS_H

#include <stddef.h>
#include <stdint.h>

/* One of `count` equal parts of a job. */
typedef struct qs_share {
    uint32_t index, count;
} qs_share;

typedef struct qs_slice {
    size_t begin, end;
} qs_slice;

static inline qs_slice qs_share_of(qs_share share, size_t items)
{
    return (qs_slice){(size_t)((uint64_t)items * share.index / share.count),
                    (size_t)((uint64_t)items * (share.index + 1) / share.count)};
}

#endif
