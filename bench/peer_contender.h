#ifndef BENCH_PEER_CONTENDER_H
#define BENCH_PEER_CONTENDER_H

#include "contender.h"

/* A peer's frame is: move the bodies, update the index, make the exact tests. */
contender peer_contender(const peer *library, const qs_scenario *scenario);

/* Sets each knob in turn to the choice that is fastest in a short trial. */
qs_status peer_contender_tune(contender *self, qs_error *error);

#endif
