/* Which vector instructions to use, decided at run time. Every path gives the same results. */
#ifndef QS_BASE_CPU_H
#define QS_BASE_CPU_H

#include "quadsweep.h"

#if defined(__x86_64__)
#define QS_HAS_X86 1
#define QS_AVX2 __attribute__((target("avx2,popcnt,bmi")))
#endif

/* Slowest first. */
typedef enum qs_vector_path {
    QS_PATH_PORTABLE,
    QS_PATH_128, /* SSE2 or NEON */
    QS_PATH_AVX2,
    QS_PATH_COUNT
} qs_vector_path;

const char *qs_vector_path_name(qs_vector_path path);
bool qs_vector_path_works(qs_vector_path path);

/* The path called `name`, or the best that works here if that is NULL or "auto". */
qs_status qs_vector_path_choose(const char *name, qs_vector_path *path, qs_error *error);

#endif
