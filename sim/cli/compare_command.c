/* quadsweep compare */
#include "tools/compare/compare.h"

#include "cli/command.h"
#include "cli/compare_summary.h"
#include "cli/progress_bar.h"
#include "cli/shard_option.h"

static qs_status compare_job(qs_cli_job *job, const qs_arguments *arguments,
                             qs_comparison *comparison, qs_error *error)
{
    qs_text_list varies = qs_option_values(arguments, "vary");
    qs_text_list sets = qs_option_values(arguments, "set");
    qs_compare_options options = {.inputs = arguments->operands.items,
                                  .input_count = arguments->operands.count,
                                  .varies = varies.items,
                                  .vary_count = varies.count,
                                  .sets = sets.items,
                                  .set_count = sets.count};
    qs_table_files tables;
    qs_progress_bar bar;
    QS_TRY(
        qs_option_count(arguments, "repeat", 1, QS_MAX_COMPARE_REPEATS, &options.repeats, error));
    QS_TRY(qs_parse_shard(qs_option_text(arguments, "shard"), &options.shard, error));
    QS_TRY(qs_open_table_files(job, &tables, error));
    QS_TRY(qs_job_start_engine(job, error));
    options.engine = job->engine;
    options.progress = qs_progress_bar_start(&bar);
    qs_status status = qs_compare(&options, comparison, error);
    qs_progress_bar_clear(&bar);
    QS_TRY(status);
    QS_TRY(qs_report_comparison(job, tables, comparison, error));
    qs_print_shard(job->summary, options.shard);
    return QS_OK;
}

static qs_status run(qs_cli_job *job, bool *found, qs_error *error)
{
    qs_comparison comparison = {0};
    qs_status status = compare_job(job, job->arguments, &comparison, error);
    *found = qs_any_pair_lost(&comparison);
    qs_comparison_free(&comparison);
    return status;
}

static const qs_option compare_options[] = {
    {"vary", 0, "KEY=A,B,C", "try each of these values; may be repeated, for every combination"},
    QS_SET_OPTION,
    QS_ENGINE_OPTIONS,
    {"repeat", 0, "N", "time each variant N times, in place of 5 to 30"},
    QS_OUTPUT_OPTION,
    QS_TABLE_OPTIONS,
    QS_SHARD_OPTION,
    QS_HELP_OPTION,
    {0},
};

static const qs_example compare_examples[] = {
    {"Find the broadphase and settings that suit a scene", "scenarios/horde.json"},
    {"Rank a quadtree and two grids",
     "scenarios/horde.json --vary pipeline.broadphase=quadtree,grid --vary "
     "pipeline.grid.cell=16,32"},
    {0},
};

const qs_command qs_compare_command = {
    .name = "compare",
    .operands = "SCENARIO|TRACE...",
    .summary = "rank broadphases and settings by their time a frame",
    .description =
        "Times each variant in interleaved repeats, and gives its ratio to the best with a 95%\n"
        "confidence interval. Without --vary it searches the built-in broadphases and their\n"
        "settings. A broadphase may be the path of a plugin. Exits 1 if a variant loses a pair.\n"
        "With --engine it tries that engine's settings, and shows what each misses beside its "
        "time.",
    .options = compare_options,
    .examples = compare_examples,
    .run = run,
};
