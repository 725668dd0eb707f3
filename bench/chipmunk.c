/* Chipmunk's cpSpaceHash. Moving bodies are rehashed and paired in one pass; static ones sit in a
 * hash of their own, built once. */
#include "peer.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

typedef struct hashes {
    cpSpatialIndex *moving, *fixed;
} hashes;

static cpBB box_of(void *object)
{
    const circle *body = object;
    return cpBBNewForCircle(cpv(body->x, body->y), body->radius);
}

static cpCollisionID test_pair(void *a, void *b, cpCollisionID id, void *contacts)
{
    *(uint64_t *)contacts += circles_touch(a, b);
    return id;
}

static double mean_diameter(const crowd *bodies)
{
    double sum = 0;
    for (uint32_t i = 0; i < bodies->count; i++)
        sum += 2 * bodies->circles[i].radius;
    return sum / bodies->count;
}

static void *create(const crowd *bodies, const double knobs[PEER_KNOBS])
{
    hashes *index = malloc(sizeof *index);
    if (!index)
        return NULL;
    double cell = knobs[0] * mean_diameter(bodies);
    uint32_t moving = bodies->moving_count, fixed = bodies->count - moving;
    /* The static table is never cleared, so room in it costs nothing. */
    index->fixed = cpSpaceHashNew(cell, (int)(8 * fixed + 1), box_of, NULL);
    index->moving = cpSpaceHashNew(cell, (int)(knobs[1] * moving + 1), box_of, index->fixed);
    for (uint32_t i = 0; i < bodies->count; i++)
        cpSpatialIndexInsert(i < moving ? index->moving : index->fixed, &bodies->circles[i], i);
    return index;
}

static uint64_t count_contacts(void *state)
{
    hashes *index = state;
    uint64_t contacts = 0;
    cpSpatialIndexReindexQuery(index->moving, test_pair, &contacts);
    return contacts;
}

static void destroy(void *state)
{
    hashes *index = state;
    cpSpatialIndexFree(index->moving);
    cpSpatialIndexFree(index->fixed);
    free(index);
}

const peer chipmunk_peer = {
    .name = "Chipmunk cpSpaceHash",
    .knobs = {{"cell_in_diameters", 2, {1, 1.5, 2, 2.5, 3, 4, 5, 6}},
              {"slots_per_body", 2, {0.25, 0.5, 1, 2, 4, 8, 16, 32}}},
    .create = create,
    .count_contacts = count_contacts,
    .destroy = destroy,
};
