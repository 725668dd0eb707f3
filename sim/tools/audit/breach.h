/* Watches each body's position for entering the tiles, or the static bodies that block it. */
#ifndef QS_TOOLS_AUDIT_BREACH_H
#define QS_TOOLS_AUDIT_BREACH_H

#include "tools/audit/audit.h"
#include "tools/audit/cast.h"

typedef struct qs_intruder qs_intruder;

void qs_intruder_destroy(qs_intruder *intruder);

/* Notes that a wall is near a body in this frame. */
void qs_note_wall(qs_auditor *auditor, qs_subject *body, qs_subject *wall);

/* Follows a body through the frame, once its meetings with other bodies are known. */
void qs_find_breaches(qs_auditor *auditor, qs_subject *body);

/* For a body whose path stops here: whatever it is inside, it did not come out. */
void qs_end_breaches(qs_subject *body);

/* Has the body's meeting with the tiles followed into the next frame. */
void qs_keep_watching_tiles(qs_subject *body);

#endif
