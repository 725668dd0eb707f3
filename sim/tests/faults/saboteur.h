/* Makes one chosen allocation or write go wrong. It replaces malloc for the whole process, so it
 * reaches jansson, expat, zlib, zstd and libc too. */
#ifndef QS_TESTS_FAULTS_SABOTEUR_H
#define QS_TESTS_FAULTS_SABOTEUR_H

#include <stdbool.h>
#include <stddef.h>

enum {
    QS_MOST_SITES = 1 << 14
};

typedef enum qs_call {
    QS_ALLOCATION,
    QS_WRITE
} qs_call;

/* Keep it in shared memory, to read it after the process has gone. */
typedef struct qs_sabotage {
    qs_call call;
    size_t doomed; /* counts from 1; with 0, `sites` is filled instead */
    int signal;    /* raised at the doomed call; with 0, the call fails */
    size_t calls;
    size_t sites[QS_MOST_SITES]; /* the first call from each place, scattered among zeros */
} qs_sabotage;

/* NULL ends it. */
void qs_start_sabotage(qs_sabotage *sabotage);

#endif
