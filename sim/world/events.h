/* Begins and ends of contacts, in order, and the on_hit that a begin sets off. */
#ifndef QS_WORLD_EVENTS_H
#define QS_WORLD_EVENTS_H

#include "world/pairs.h"

/* One thread's working memory. */
typedef struct qs_event_worker {
    qs_keys changes;  /* the pairs that began or ended at the final test, packed as in events.c */
    qs_indices pairs; /* their handles, in no order */
    size_t begins;
    bool out_of_memory;
    char padding[64]; /* so that two threads never write to one cache line */
} qs_event_worker;

typedef struct qs_events {
    QS_ARRAY(qs_event) ordered; /* what the user reads */
    QS_ARRAY(qs_event) early;   /* begins found during the move */
    qs_timed_list early_times;
    qs_keys order, sort_scratch;
    qs_keys refused;       /* the keys of begins that turn out to be none */
    uint32_t lister_count; /* how many workers hold changes */
    QS_ARRAY(qs_event_worker) workers;

    QS_ARRAY(qs_wall_hit) wall_hits, unordered_wall_hits;
    qs_timed_list wall_hit_times;
} qs_events;

/* `events` must start zeroed. False when memory runs out; free it even then. */
bool qs_events_init(const qs_allocator *allocator, qs_events *events, uint32_t threads);
void qs_events_free(const qs_allocator *allocator, qs_events *events);

/* Records that a pair touches at time `t` of the move. If that is a begin, on_hit applies.
 * False if it is no contact after all. */
bool qs_pair_found(qs_world *world, uint32_t pair, double t);

/* Records a hit on a tile or the bounds, and fills in its `body`. */
void qs_wall_hit_found(qs_world *world, uint32_t body, qs_wall_hit hit);

/* The stage that compares this frame's contacts with the last one's. */
void qs_report_events(qs_world *world);

#endif
