#include "tests/faults/saboteur.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"

/* The loader allocates before AddressSanitizer has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread")))
#define REPLACEMENT UNCHECKED __attribute__((visibility("default")))

enum {
    SITE_DEPTH = 8 /* enough to see past a sanitizer, this file and base/memory.c */
};

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
__attribute__((weak)) void *__interceptor_malloc(size_t size);
__attribute__((weak)) void *__interceptor_calloc(size_t count, size_t size);
__attribute__((weak)) void *__interceptor_realloc(void *block, size_t size);
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
ssize_t __real_write(int file, const void *bytes, size_t count);
ssize_t __wrap_write(int file, const void *bytes, size_t count);

static qs_sabotage *current;

/* The first backtrace loads a library. The leak checker would excuse what the loader keeps, but
 * cannot tell that it called, with our malloc in between. */
__attribute__((constructor)) static void load_unwinder(void)
{
    void *frame;
    if (__lsan_disable)
        __lsan_disable();
    backtrace(&frame, 1);
    if (__lsan_enable)
        __lsan_enable();
}

void qs_start_sabotage(qs_sabotage *sabotage)
{
    current = sabotage;
}

static void note_site(void)
{
    void *frames[SITE_DEPTH];
    uint64_t hash = 0;
    for (int i = backtrace(frames, SITE_DEPTH); i-- > 0;)
        hash = qs_mix(hash + (uintptr_t)frames[i] % 4096); /* the same wherever code is loaded */
    if (!current->sites[hash % QS_MOST_SITES])
        current->sites[hash % QS_MOST_SITES] = current->calls;
}

UNCHECKED static bool fails(qs_call call)
{
    if (!current || current->call != call)
        return false;
    current->calls++;
    if (!current->doomed)
        note_site();
    if (current->calls != current->doomed)
        return false;
    if (current->signal)
        raise(current->signal);
    errno = call == QS_WRITE ? ENOSPC : ENOMEM;
    return !current->signal;
}

REPLACEMENT void *malloc(size_t size)
{
    if (fails(QS_ALLOCATION))
        return NULL;
    return (__interceptor_malloc ? __interceptor_malloc : __libc_malloc)(size);
}

REPLACEMENT void *calloc(size_t nmemb, size_t size)
{
    if (fails(QS_ALLOCATION))
        return NULL;
    return (__interceptor_calloc ? __interceptor_calloc : __libc_calloc)(nmemb, size);
}

REPLACEMENT void *realloc(void *ptr, size_t size)
{
    if (fails(QS_ALLOCATION))
        return NULL;
    return (__interceptor_realloc ? __interceptor_realloc : __libc_realloc)(ptr, size);
}

ssize_t __wrap_write(int file, const void *bytes, size_t count)
{
    return fails(QS_WRITE) ? -1 : __real_write(file, bytes, count);
}
