/* Every command, on a tiny file of each kind that it reads, with every output that it can write. */
#ifndef QS_TESTS_SUPPORT_TOUR_H
#define QS_TESTS_SUPPORT_TOUR_H

#include <stdbool.h>

#include "tests/support/program.h"

typedef struct qs_stop {
    const char *command, *input; /* the input is in the folder named by QS_TOUR_FOLDER */
    const char *options;         /* words with one space between; outputs are named out/... */
    int status;
    bool timed; /* so its outputs differ from run to run */
} qs_stop;

#define QS_TOUR_FOLDER "día😀"

/* Ends with a zeroed stop. */
extern const qs_stop qs_tour[];

/* Puts the inputs in a scratch folder. `name` replaces a name in each: it is a replacement for sed,
 * giving text that suits JSON. */
void qs_prepare_tour(const char *name);

#endif
