/* The worst of an audit's findings, for a replay's list. */
#ifndef QS_TOOLS_VIEW_SHORTLIST_H
#define QS_TOOLS_VIEW_SHORTLIST_H

#include "tools/audit/audit.h"

enum {
    QS_MOST_LISTED = 300
};

/* Start it zeroed, and free it whatever happens. */
typedef struct qs_shortlist {
    uint64_t offered;
    size_t count;
    struct qs_listed {
        qs_finding finding; /* without its names */
        json_t *entry;
    } worst[QS_MOST_LISTED];
} qs_shortlist;

/* `number` is the finding's place in the audit. False when memory runs out. */
bool qs_shortlist_offer(qs_shortlist *list, const qs_finding *finding, uint64_t number,
                        const qs_scenario *scenario);

/* Worst first. The caller owns it; NULL when memory runs out. */
json_t *qs_shortlist_json(const qs_shortlist *list);
void qs_shortlist_free(qs_shortlist *list);

#endif
