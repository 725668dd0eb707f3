/* The two views of a scenario or trace. */
#ifndef QS_TOOLS_VIEW_REPLAY_H
#define QS_TOOLS_VIEW_REPLAY_H

#include "tools/view/view.h"

qs_status qs_write_replay(const qs_view_request *request, qs_view_notes *notes, qs_error *error);
qs_status qs_write_picture(const qs_view_request *request, qs_view_notes *notes, qs_error *error);

#endif
