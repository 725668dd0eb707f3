/* Work that is split evenly among threads. */
#ifndef QS_BASE_THREADS_H
#define QS_BASE_THREADS_H

#include <stdbool.h>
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

typedef void qs_job(void *context, qs_share share);

/* Threads that help the caller. If the system refuses some, the rest do their work. */
typedef struct qs_crew qs_crew;

/* NULL when memory runs out. */
qs_crew *qs_crew_create(uint32_t helpers);
void qs_crew_destroy(qs_crew *crew);

/* Returns when every share is done. */
void qs_crew_run(qs_crew *crew, uint32_t shares, qs_job *job, void *context);

#endif
