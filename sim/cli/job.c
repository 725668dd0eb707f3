#include "cli/job.h"

#include "base/error.h"

qs_status qs_job_open_output(qs_job *job, const qs_arguments *arguments, qs_error *error)
{
    const char *path = qs_option_text(arguments, "output");
    job->summary = stdout;
    if (!path)
        return QS_OK;
    if (!*path)
        return QS_FAIL(error, QS_INVALID, "--output: the file's name is empty");
    QS_TRY(qs_output_open(path, &job->output, error));
    if (qs_output_is_stdout(job->output))
        job->summary = stderr;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (qs_output_replaces(job->output, arguments->operands.items[i]))
            return QS_FAIL(error, QS_INVALID, "%s: is also an input; write to another file", path);
    return QS_OK;
}

qs_status qs_job_load_scenarios(qs_job *job, const qs_arguments *arguments, qs_error *error)
{
    qs_text_list overrides = qs_option_values(arguments, "set");
    if (!QS_RESERVE(&job->scenarios, arguments->operands.count))
        return QS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < arguments->operands.count; i++) {
        QS_TRY(qs_scenario_load(arguments->operands.items[i], overrides.items, overrides.count,
                                &job->scenarios.items[i], error));
        job->scenarios.count++;
    }
    return QS_OK;
}

void qs_job_close(qs_job *job)
{
    for (size_t i = 0; i < job->scenarios.count; i++)
        qs_scenario_destroy(job->scenarios.items[i]);
    free(job->scenarios.items);
    qs_output_close(job->output);
}
