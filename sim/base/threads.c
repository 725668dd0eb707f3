#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"

/* Waking a thread costs more than most jobs, so it stays awake through the gaps within a run. */
enum {
    PATIENCE_NS = 1000000
};

struct qs_crew {
    qs_job *job;
    void *context;
    uint32_t shares;
    atomic_uint unclaimed, unfinished, sleepers;
    atomic_bool dismissed;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    uint32_t thread_count;
    pthread_t threads[];
};

/* Shares are claimed, not assigned, so a thread that is slow to wake holds nothing up. */
static bool do_a_share(qs_crew *crew)
{
    unsigned left = atomic_load(&crew->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&crew->unclaimed, &left, left - 1)) {
            crew->job(crew->context, (qs_share){left, crew->shares});
            atomic_fetch_sub(&crew->unfinished, 1);
            return true;
        }
    }
    return false;
}

static void sleep_until_needed(qs_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    atomic_fetch_add(&crew->sleepers, 1);
    if (!atomic_load(&crew->unclaimed) && !atomic_load(&crew->dismissed))
        pthread_cond_wait(&crew->wake, &crew->lock);
    atomic_fetch_sub(&crew->sleepers, 1);
    pthread_mutex_unlock(&crew->lock);
}

static void *work(void *argument)
{
    qs_crew *crew = argument;
    uint64_t patient_until = 0;
    while (!atomic_load(&crew->dismissed)) {
        if (do_a_share(crew)) {
            patient_until = qs_now_ns() + PATIENCE_NS;
        } else if (qs_now_ns() > patient_until) {
            sleep_until_needed(crew);
            patient_until = qs_now_ns() + PATIENCE_NS;
        }
        sched_yield();
    }
    return NULL;
}

static void wake_all(qs_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->wake);
    pthread_mutex_unlock(&crew->lock);
}

qs_crew *qs_crew_create(uint32_t helpers)
{
    qs_crew *crew = calloc(1, sizeof *crew + helpers * sizeof(pthread_t));
    if (!crew)
        return NULL;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->wake, NULL);
    /* Signals are for the program's own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (crew->thread_count < helpers &&
           pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) == 0)
        crew->thread_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return crew;
}

void qs_crew_destroy(qs_crew *crew)
{
    if (!crew)
        return;
    atomic_store(&crew->dismissed, true);
    wake_all(crew);
    for (uint32_t i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->wake);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

void qs_crew_run(qs_crew *crew, uint32_t shares, qs_job *job, void *context)
{
    crew->job = job;
    crew->context = context;
    crew->shares = shares;
    atomic_store(&crew->unfinished, shares - 1);
    atomic_store(&crew->unclaimed, shares - 1);
    if (atomic_load(&crew->sleepers))
        wake_all(crew);
    job(context, (qs_share){0, shares});
    while (atomic_load(&crew->unfinished))
        if (!do_a_share(crew))
            sched_yield();
}
