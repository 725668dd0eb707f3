/* The settings that mend a pipeline's shortcuts. */
#ifndef QS_TOOLS_SHRINK_REMEDY_H
#define QS_TOOLS_SHRINK_REMEDY_H

#include <jansson.h>

/* A set of these; 0 changes nothing. */
typedef unsigned qs_remedy;
enum {
    QS_USE_BOX = 1 << 0,
    QS_USE_SOLID = 1 << 1,
    QS_USE_SUBSTEP = 1 << 2,
    QS_USE_SWEPT = 1 << 3,
    QS_USE_SLIDE = 1 << 4,
    QS_FULL_REMEDY = QS_USE_BOX | QS_USE_SOLID | QS_USE_SWEPT | QS_USE_SLIDE
};

/* Those worth trying, the mildest first. It ends with 0. */
extern const qs_remedy qs_remedies[];

/* The part of `remedy` that the draft does not have already. */
qs_remedy qs_remedy_lacking(const json_t *draft, qs_remedy remedy);

void qs_remedy_apply(json_t *draft, qs_remedy remedy);

/* As arguments: "--set pipeline.motion=swept". */
typedef struct qs_remedy_text {
    char text[160];
} qs_remedy_text;
qs_remedy_text qs_describe_remedy(qs_remedy remedy);

#endif
