/* What web/report/gate.js reads of a gate's file. */
#include "tools/view/report.h"

static const qs_form settings[] = {
    {"baseline", .type = QS_FORM_TEXT},
    {"result", .type = QS_FORM_TEXT},
    {"max_work", .type = QS_FORM_NUMBER},
    {"max_slowdown", QS_FORM_NUMBER, .optional = true},
    {0},
};

static const qs_form frames[] = {
    {"baseline", .type = QS_FORM_NUMBER},
    {"result", .type = QS_FORM_NUMBER},
    {0},
};

static const qs_form changed_setting[] = {
    {"setting", .type = QS_FORM_TEXT},
    {"baseline", .type = QS_FORM_TEXT},
    {"result", .type = QS_FORM_TEXT},
    {0},
};

static const qs_form frame[] = {
    {"hash", .type = QS_FORM_TEXT},         {"bodies", .type = QS_FORM_NUMBER},
    {"candidates", .type = QS_FORM_NUMBER}, {"box_tests", .type = QS_FORM_NUMBER},
    {"contacts", .type = QS_FORM_NUMBER},   {"begins", .type = QS_FORM_NUMBER},
    {"ends", .type = QS_FORM_NUMBER},       {"wall_hits", .type = QS_FORM_NUMBER},
    {"substeps", .type = QS_FORM_NUMBER},   {0},
};

static const qs_form divergence[] = {
    {"frame", .type = QS_FORM_NUMBER},
    {"baseline", QS_FORM_OBJECT, .members = frame},
    {"result", QS_FORM_OBJECT, .members = frame},
    {0},
};

static const qs_form check[] = {
    {"passed", .type = QS_FORM_FLAG},
    {"baseline", .type = QS_FORM_NUMBER},
    {"result", .type = QS_FORM_NUMBER},
    {"first_frame", QS_FORM_NUMBER, .optional = true},
    {"ratio", QS_FORM_NUMBER, .optional = true},
    {0},
};

static const qs_form work[] = {
    {"candidates", QS_FORM_OBJECT, .members = check},
    {"box_tests", QS_FORM_OBJECT, .members = check},
    {"substeps", QS_FORM_OBJECT, .members = check},
    {0},
};

static const qs_form curves[] = {
    {"contacts", .type = QS_FORM_LIST},     {"candidates", .type = QS_FORM_LIST},
    {"box_tests", .type = QS_FORM_LIST},    {"substeps", .type = QS_FORM_LIST},
    {"ns", QS_FORM_LIST, .optional = true}, {0},
};

static const qs_form plot[] = {
    {"frames_per_point", .type = QS_FORM_NUMBER},
    {"baseline", QS_FORM_OBJECT, .members = curves},
    {"result", QS_FORM_OBJECT, .members = curves},
    {0},
};

static const char *const outcomes[] = {"passed", "failed", "missing", "new", NULL};

static const qs_form ruling[] = {
    {"scenario", .type = QS_FORM_TEXT},
    {"outcome", QS_FORM_TEXT, .words = outcomes},
    {"frames", QS_FORM_OBJECT, .optional = true, .members = frames},
    {"settings", QS_FORM_LIST, .optional = true, .members = changed_setting},
    {"diverged", QS_FORM_OBJECT, .optional = true, .members = divergence},
    {"work", QS_FORM_OBJECT, .optional = true, .members = work},
    {"time", QS_FORM_OBJECT, .optional = true, .members = check},
    {"plot", QS_FORM_OBJECT, .optional = true, .members = plot},
    {0},
};

static const qs_form gate[] = {
    {"gate", QS_FORM_OBJECT, .members = settings},
    {"passed", .type = QS_FORM_FLAG},
    {"scenarios", QS_FORM_LIST, .filled = true, .members = ruling},
    {0},
};

qs_status qs_view_gate(const qs_view_request *request, qs_view_notes *notes, qs_error *error)
{
    return qs_report_file(request, "gate", gate, notes, error);
}
