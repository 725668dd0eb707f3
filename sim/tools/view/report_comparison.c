/* What web/report/comparison.js reads of a comparison's file. */
#include "tools/view/report.h"

static const qs_form times[] = {
    {"mean", .type = QS_FORM_NUMBER},
    {"median", .type = QS_FORM_NUMBER},
    {"p99", .type = QS_FORM_NUMBER},
    {"repeats", QS_FORM_LIST, .filled = true},
    {0},
};

static const qs_form counts[] = {
    {"box_tests", QS_FORM_NUMBER, .optional = true},
    {"candidates", QS_FORM_NUMBER, .optional = true},
    {0},
};

static const qs_form lost_pair[] = {
    {"frame", .type = QS_FORM_NUMBER},
    {"a", .type = QS_FORM_TEXT},
    {"b", .type = QS_FORM_TEXT},
    {"touching", .type = QS_FORM_FLAG},
    {0},
};

static const char *const verdicts[] = {"best",  "tie",     "slower", "dropped",
                                       "wrong", "skipped", NULL};

static const qs_form variant[] = {
    {"label", .type = QS_FORM_TEXT},
    {"values", .type = QS_FORM_OBJECT},
    {"simulation", .type = QS_FORM_NUMBER},
    {"verdict", QS_FORM_TEXT, .words = verdicts},
    {"ratio", QS_FORM_NUMBER, .optional = true},
    {"interval", QS_FORM_RANGE, .optional = true},
    {"reason", QS_FORM_TEXT, .optional = true},
    {"lost_pair", QS_FORM_OBJECT, .optional = true, .members = lost_pair},
    {"ns", QS_FORM_OBJECT, .optional = true, .members = times},
    {"memory_bytes", QS_FORM_NUMBER, .optional = true},
    {"frames", QS_FORM_NUMBER, .optional = true},
    {"counts", QS_FORM_OBJECT, .optional = true, .members = counts},
    {0},
};

static const qs_form advice[] = {
    {"set", .type = QS_FORM_TEXTS},
    {"pipeline", QS_FORM_OBJECT, .optional = true},
    {0},
};

static const qs_form ranking[] = {
    {"scenario", .type = QS_FORM_TEXT},
    {"variants", QS_FORM_LIST, .members = variant},
    {0},
};

static const qs_form overall[] = {
    {"variants", QS_FORM_LIST, .members = variant},
    {0},
};

static const qs_form machine[] = {
    {"machine", QS_FORM_OBJECT, .optional = true},
    {"recommendation", QS_FORM_OBJECT, .optional = true, .members = advice},
    {"rankings", QS_FORM_LIST, .filled = true, .members = ranking},
    {"overall", QS_FORM_OBJECT, .optional = true, .members = overall},
    {0},
};

static const qs_form shard[] = {
    {"index", .type = QS_FORM_NUMBER},
    {"count", .type = QS_FORM_NUMBER},
    {0},
};

/* With only one machine, what it found is at the top level. */
static const qs_form comparison[] = {
    {"comparison", .type = QS_FORM_OBJECT},
    {"shard", QS_FORM_OBJECT, .optional = true, .members = shard},
    {"missing_shards", QS_FORM_LIST, .optional = true},
    {"notes", QS_FORM_TEXTS, .optional = true},
    {"machines", QS_FORM_LIST, .optional = true, .filled = true, .members = machine},
    {"machine", QS_FORM_OBJECT, .optional = true},
    {"recommendation", QS_FORM_OBJECT, .optional = true, .members = advice},
    {"rankings", QS_FORM_LIST, .unless = "machines", .filled = true, .members = ranking},
    {"overall", QS_FORM_OBJECT, .optional = true, .members = overall},
    {0},
};

qs_status qs_view_comparison(const qs_view_request *request, qs_view_notes *notes, qs_error *error)
{
    return qs_report_file(request, "comparison", comparison, notes, error);
}
