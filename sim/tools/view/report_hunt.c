/* What web/report/hunt.js reads of a hunt's file. */
#include "tools/view/report.h"

static const qs_form settings[] = {
    {"seed", .type = QS_FORM_NUMBER},
    {"own_speed", .type = QS_FORM_NUMBER},
    {"crowd_share", .type = QS_FORM_NUMBER},
    {"probes", .type = QS_FORM_NUMBER},
    {"probe_radius", QS_FORM_NUMBER, .optional = true},
    {0},
};

static const qs_form band[] = {
    {"speeds", .type = QS_FORM_RANGE},
    {"trials", .type = QS_FORM_NUMBER},
    {"misses", .type = QS_FORM_NUMBER},
    {0},
};

static const qs_form shrunk_case[] = {
    {"kind", QS_FORM_TEXT, .words = qs_finding_kind_names},
    {"misses", .type = QS_FORM_NUMBER},
    {"lowest_speed", .type = QS_FORM_NUMBER},
    {"scenario", QS_FORM_OBJECT, .optional = true},
    {0},
};

static const qs_form hunt[] = {
    {"hunt", QS_FORM_OBJECT, .members = settings},
    {"scenario", .type = QS_FORM_TEXT},
    {"missing_shards", QS_FORM_LIST, .optional = true},
    {"pipeline", QS_FORM_OBJECT, .optional = true},
    {"trials", .type = QS_FORM_NUMBER},
    {"misses", .type = QS_FORM_NUMBER},
    {"skipped", .type = QS_FORM_NUMBER},
    {"shortened", .type = QS_FORM_NUMBER},
    {"lowest_speed", QS_FORM_NUMBER, .optional = true},
    {"bands", QS_FORM_LIST, .filled = true, .members = band},
    {"cases", QS_FORM_LIST, .members = shrunk_case},
    {0},
};

qs_status qs_view_hunt(const qs_view_request *request, qs_view_notes *notes, qs_error *error)
{
    return qs_report_file(request, "hunt", hunt, notes, error);
}
