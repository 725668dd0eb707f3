/* Audits a scenario or a trace, and keeps what was found. */
#ifndef QS_TESTS_SUPPORT_FINDINGS_H
#define QS_TESTS_SUPPORT_FINDINGS_H

#include "tools/audit/audit.h"

enum {
    QS_FINDINGS_KEPT = 16
};

/* The first findings, without their names, and a line of text that sums them up, such as
 * "breach b w 1 through; tunnel a b 3": kind, names, frame, and "through" and "reported". */
typedef struct qs_findings {
    qs_finding items[QS_FINDINGS_KEPT];
    size_t count; /* of all */
    char text[1024];
} qs_findings;

/* Each fails the running test on an error. The document is not kept. */
qs_findings qs_audit_document(json_t *document, qs_audit_options options);

/* `text` is written as for qs_requote, and saved in the current folder. */
qs_findings qs_audit_text(const char *text, qs_audit_options options);

#endif
