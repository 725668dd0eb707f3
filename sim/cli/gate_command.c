/* quadsweep gate */
#include <string.h>

#include "base/error.h"
#include "base/number.h"
#include "cli/command.h"
#include "cli/gate_reports.h"
#include "cli/job.h"

/* Takes "5" or "5%". Leaves *percent alone if the option was not given. */
static qs_status read_percent(const qs_arguments *arguments, const char *name, double *percent,
                              qs_error *error)
{
    const char *text = qs_option_text(arguments, name);
    if (!text)
        return QS_OK;
    char digits[2 * QS_NUMBER_SIZE];
    size_t length = strcspn(text, "%");
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    if (length >= sizeof digits || strlen(text) > length + 1 || !qs_parse_number(digits, percent) ||
        *percent < 0)
        return QS_FAIL(error, QS_INVALID,
                       "--%s: expected a percentage of 0 or more, such as 5, found \"%s\"", name,
                       text);
    return QS_OK;
}

static qs_status check_operands(qs_text_list operands, qs_error *error)
{
    if (operands.count != 2)
        return QS_FAIL(error, QS_INVALID,
                       "gate takes a BASELINE and a RESULT, but %zu %s given; for several runs, "
                       "name two folders",
                       operands.count, operands.count == 1 ? "was" : "were");
    if (strcmp(operands.items[0], "-") == 0 && strcmp(operands.items[1], "-") == 0)
        return QS_FAIL(error, QS_INVALID, "only one of BASELINE and RESULT can be standard input");
    return QS_OK;
}

/* The job knows the operands, but not what is in a folder. */
static qs_status protect_inputs(const qs_job *job, const qs_side *side, qs_error *error)
{
    for (size_t i = 0; i < side->files.count; i++)
        for (size_t k = 0; k < job->file_count; k++)
            if (qs_output_replaces(job->files[k].output, side->files.items[i]))
                return QS_FAIL(error, QS_INVALID, "%s: is also an input; write to another file",
                               side->files.items[i]);
    return QS_OK;
}

static qs_status gate_job(qs_job *job, const qs_arguments *arguments, qs_gate *gate,
                          qs_error *error)
{
    qs_gate_limits limits = {.timed = qs_option_given(arguments, "max-slowdown")};
    qs_output *junit = NULL;
    qs_output *markdown = NULL;
    QS_TRY(read_percent(arguments, "max-work", &limits.max_work, error));
    QS_TRY(read_percent(arguments, "max-slowdown", &limits.max_slowdown, error));
    QS_TRY(check_operands(arguments->operands, error));
    QS_TRY(qs_job_open_output(job, arguments, error));
    QS_TRY(qs_job_open_file(job, arguments, "junit", &junit, error));
    QS_TRY(qs_job_open_file(job, arguments, "markdown", &markdown, error));

    const char *const *paths = arguments->operands.items;
    QS_TRY(qs_gate_judge(paths[0], paths[1], limits, gate, error));
    QS_TRY(protect_inputs(job, &gate->baseline, error));
    QS_TRY(protect_inputs(job, &gate->result, error));
    qs_print_gate_summary(job->summary, gate);
    if (job->output)
        qs_gate_write(&(qs_writer){.output = job->output}, gate);
    if (junit)
        qs_write_gate_junit(junit, gate);
    if (markdown)
        qs_write_gate_markdown(markdown, gate);
    return qs_job_commit(job, error);
}

static qs_status run_gate(const qs_arguments *arguments, bool *found, qs_error *error)
{
    qs_job job = {0};
    qs_gate gate = {0};
    qs_status status = gate_job(&job, arguments, &gate, error);
    *found = gate.failures > 0;
    qs_gate_free(&gate);
    qs_job_close(&job);
    return status;
}

static const qs_option gate_options[] = {
    QS_OUTPUT_OPTION,
    {"max-work", 0, "PERCENT", "allow this much more of each work counter (0)"},
    {"max-slowdown", 0, "PERCENT", "judge time too, and allow this much more"},
    {"junit", 0, "FILE", "write the checks as JUnit XML"},
    {"markdown", 0, "FILE", "write a summary in Markdown"},
    QS_HELP_OPTION,
    {0},
};

static const qs_example gate_examples[] = {
    {"Fail if a hash changed, or there is more work", "baseline.json result.json"},
    {"Allow a little more work, and report to CI",
     "baseline.json result.json --max-work 2 --junit gate.xml"},
    {"Judge time too, from two folders of runs made in turn", "old/ new/ --max-slowdown 5"},
    {0},
};

const qs_command qs_gate_command = {
    .name = "gate",
    .operands = "BASELINE RESULT",
    .summary = "fail if results differ from a baseline, or cost more",
    .description =
        "Matches scenarios by name, and fails on a changed hash or more candidates, box tests or\n"
        "sub-steps. These repeat exactly on any machine. Time is judged only with --max-slowdown.\n"
        "Each operand is a file from \"run -o\", a folder of them, or - for standard input.",
    .options = gate_options,
    .examples = gate_examples,
    .run = run_gate,
};
