/* quadsweep hunt */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/number.h"
#include "cli/audit_options.h"
#include "cli/case_summary.h"
#include "cli/command.h"
#include "cli/hunt_summary.h"
#include "cli/job.h"
#include "cli/progress_bar.h"

enum {
    MOST_TRIALS = 1000000000
};

/* Far enough inside a double's range that no product of a speed or a radius leaves it. */
static const double smallest_speed = 1e-30;
static const double largest_value = 1e30;

typedef struct request {
    qs_job job;
    qs_hunt_options options;
    qs_hunt_report report;
    char *paths[QS_FINDING_KINDS]; /* of the cases, with --save */
    qs_output *cases[QS_FINDING_KINDS];
} request;

static qs_status read_speeds(const char *text, qs_range *speeds, qs_error *error)
{
    char low[2 * QS_NUMBER_SIZE];
    if (!text)
        return QS_OK;
    size_t length = strcspn(text, ",");
    snprintf(low, sizeof low, "%.*s", (int)length, text);
    const char *high = text + length + strspn(text + length, ", ");
    if (length >= sizeof low || !qs_parse_number(low, &speeds->min) ||
        !qs_parse_number(high, &speeds->max) || speeds->min < smallest_speed ||
        speeds->min > speeds->max || speeds->max > largest_value)
        return QS_FAIL(error, QS_INVALID,
                       "--speeds %.80s: expected MIN,MAX, as in 100,5000: two speeds from 1e-30 to "
                       "1e30, the lower first",
                       text);
    return QS_OK;
}

static qs_status read_options(qs_hunt_options *options, const qs_arguments *arguments,
                              qs_error *error)
{
    const char *probe = qs_option_text(arguments, "probe");
    uint32_t seed = 1;
    if (arguments->operands.count > 1)
        return QS_FAIL(error, QS_INVALID, "hunt takes one scenario, not %zu",
                       arguments->operands.count);
    QS_TRY(qs_option_count(arguments, "seed", 0, UINT32_MAX, &seed, error));
    QS_TRY(qs_option_count(arguments, "trials", 1, MOST_TRIALS, &options->trials, error));
    QS_TRY(read_speeds(qs_option_text(arguments, "speeds"), &options->speeds, error));
    options->seed = seed;
    options->probe_radius = NAN;
    if (probe && (!qs_parse_number(probe, &options->probe_radius) || options->probe_radius < 0 ||
                  options->probe_radius > largest_value))
        return QS_FAIL(error, QS_INVALID, "--probe %.80s: expected a radius from 0 to 1e30", probe);
    return qs_read_audit_options(arguments, &options->audit, error);
}

/* Makes the folders that lead to a file. */
static qs_status make_folders(char *path, qs_error *error)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return QS_FAIL(error, QS_IO, "%s: cannot make the folder: %s", path, strerror(errno));
        *slash = '/';
    }
    return QS_OK;
}

static qs_status open_cases(request *ask, const qs_arguments *arguments, qs_error *error)
{
    const char *folder = qs_option_text(arguments, "save");
    if (!folder)
        return QS_OK;
    if (!*folder)
        return QS_FAIL(error, QS_INVALID, "--save: the folder's name is empty");
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (size_t kind = 0; kind < QS_FINDING_KINDS; kind++) {
        size_t size = strlen(folder) + strlen(qs_finding_kind_names[kind]) + sizeof "/.json";
        char *path = ask->paths[kind] = malloc(size);
        if (!path)
            return QS_OUT_OF_MEMORY(error);
        snprintf(path, size, "%s%s%s.json", folder, separator, qs_finding_kind_names[kind]);
        QS_TRY(make_folders(path, error));
        QS_TRY(qs_output_open(path, &ask->cases[kind], error));
        if (qs_output_replaces(ask->cases[kind], arguments->operands.items[0]))
            return QS_FAIL(error, QS_INVALID, "%s: is also the input; save to another folder",
                           path);
    }
    return QS_OK;
}

static qs_status write_files(const request *ask, const qs_scenario *scenario, qs_error *error)
{
    qs_writer writer = {.output = ask->job.output};
    for (size_t kind = 0; kind < QS_FINDING_KINDS; kind++)
        if (ask->cases[kind] && ask->report.kinds[kind].shrunk.document)
            QS_TRY(qs_save_case(ask->cases[kind], &ask->report.kinds[kind].shrunk, error));
    if (!writer.output)
        return QS_OK;
    QS_TRY(qs_write_hunt(&writer, scenario, &ask->options, &ask->report, error));
    return qs_output_commit(writer.output, error);
}

static qs_status serve(request *ask, const qs_arguments *arguments, qs_error *error)
{
    qs_progress_bar bar;
    QS_TRY(read_options(&ask->options, arguments, error));
    QS_TRY(qs_job_load_scenarios(&ask->job, arguments, error));
    QS_TRY(open_cases(ask, arguments, error));
    QS_TRY(qs_job_open_output(&ask->job, arguments, error));
    const qs_scenario *scenario = ask->job.scenarios.items[0];
    ask->options.progress = qs_progress_bar_start(&bar);
    qs_status status = qs_hunt(scenario, &ask->options, &ask->report, error);
    qs_progress_bar_clear(&bar);
    QS_TRY(status);
    QS_TRY(write_files(ask, scenario, error));
    qs_print_hunt_summary(ask->job.summary, scenario, &ask->report, ask->paths);
    if (ask->report.misses > 0 && !qs_option_given(arguments, "save"))
        fputs("\nAdd --save DIR to keep each case as a scenario file.\n", ask->job.summary);
    return QS_OK;
}

static qs_status run(const qs_arguments *arguments, bool *found, qs_error *error)
{
    request ask = {0};
    qs_status status = serve(&ask, arguments, error);
    *found = ask.report.misses > 0;
    for (size_t kind = 0; kind < QS_FINDING_KINDS; kind++) {
        qs_output_close(ask.cases[kind]);
        free(ask.paths[kind]);
    }
    qs_hunt_report_free(&ask.report);
    qs_job_close(&ask.job);
    return status;
}

static const qs_option hunt_options[] = {
    QS_OUTPUT_OPTION,
    {"save", 0, "DIR", "save a shrunk case of each kind, as DIR/KIND.json"},
    {"trials", 0, "N", "run N trials, in place of a few seconds' worth"},
    {"speeds", 0, "MIN,MAX", "try these speeds, in units a second"},
    {"seed", 0, "N", "draw another set of trials (1)"},
    {"probe", 0, "RADIUS", "fire circles of this radius at the walls, and keep all else still"},
    QS_SET_OPTION,
    QS_AUDIT_OPTIONS,
    QS_HELP_OPTION,
    {0},
};

static const qs_example hunt_examples[] = {
    {"Find the speed at which a bullet starts to miss a wall",
     "scenarios/cases/thin-wall-substep.json"},
    {"Look for leaks in a level's tiles, and keep them",
     "scenarios/cases/diagonal-wall-point.json --probe 1 --save leaks"},
    {0},
};

const qs_command qs_hunt_command = {
    .name = "hunt",
    .operands = "SCENARIO",
    .summary = "search seeds, speeds and angles for missed collisions",
    .description =
        "Audits many variations of a scenario, prints the miss rate by speed, and shrinks a case\n"
        "of each kind. If nothing in the scenario moves, probes are fired at its walls.\n"
        "Exits 1 if it finds a miss.",
    .options = hunt_options,
    .examples = hunt_examples,
    .run = run,
};
