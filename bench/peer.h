/* Another library's broadphase, driven as well as we know how. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "crowd.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PEER_KNOBS = 2,
    KNOB_CHOICES = 8
};

/* A setting that is tuned for each workload by trying every choice. */
typedef struct peer_knob {
    const char *name; /* NULL if unused */
    double initial;
    double choices[KNOB_CHOICES];
} peer_knob;

typedef struct peer {
    const char *name;
    peer_knob knobs[PEER_KNOBS];
    /* Indexes `bodies`, which must outlive the index. NULL when memory runs out. */
    void *(*create)(const crowd *bodies, const double knobs[PEER_KNOBS]);
    /* Catches up with the bodies' moves, and counts the pairs that touch. */
    uint64_t (*count_contacts)(void *index);
    void (*destroy)(void *index);
} peer;

extern const peer box2d_peer, chipmunk_peer;

#ifdef __cplusplus
}
#endif

#endif
