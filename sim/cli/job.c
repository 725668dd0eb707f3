#include "cli/job.h"

#include "base/error.h"

static qs_status open_named(qs_job *job, const qs_arguments *arguments, const char *option,
                            qs_output **output, qs_error *error)
{
    const char *path = qs_option_text(arguments, option);
    if (!path)
        return QS_OK;
    if (!*path)
        return QS_FAIL(error, QS_INVALID, "--%s: the file's name is empty", option);
    QS_TRY(qs_output_open(path, output, error));
    if (qs_output_is_stdout(*output))
        job->summary = stderr;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (qs_output_replaces(*output, arguments->operands.items[i]))
            return QS_FAIL(error, QS_INVALID, "%s: is also an input; write to another file", path);
    return QS_OK;
}

qs_status qs_job_open_output(qs_job *job, const qs_arguments *arguments, qs_error *error)
{
    job->summary = stdout;
    return open_named(job, arguments, "output", &job->output, error);
}

qs_status qs_job_open_second_output(qs_job *job, const qs_arguments *arguments, const char *option,
                                    qs_error *error)
{
    QS_TRY(open_named(job, arguments, option, &job->second_output, error));
    if (job->output && job->second_output && qs_outputs_collide(job->output, job->second_output))
        return QS_FAIL(error, QS_INVALID, "--output and --%s both name %s; give each its own file",
                       option, qs_option_text(arguments, option));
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
    qs_output_close(job->second_output);
}
