#include "cli/compare_summary.h"

#include <math.h>

#include "cli/terminal.h"
#include "tools/compare/recommendation.h"
#include "tools/compare/textbook.h"

enum {
    WIDEST_LABEL = 48
};

/* A p99 has no interval, so only a large difference is pointed out. */
static const double NOTABLE_P99_RATIO = 0.75;

static qs_text_buffer time_text(double ns)
{
    return isnan(ns) ? (qs_text_buffer){"-"} : qs_duration((uint64_t)round(ns));
}

static qs_text_buffer count_text(double count)
{
    return count < 1e18 ? qs_grouped((uint64_t)round(count)) : (qs_text_buffer){"-"};
}

static qs_text_buffer memory_text(double bytes)
{
    if (bytes >= 1e6)
        return qs_format_text("%.1f MB", bytes / 1e6);
    return bytes > 0 ? qs_format_text("%.0f kB", bytes / 1e3) : (qs_text_buffer){"-"};
}

static int label_width(const qs_table *table)
{
    size_t width = strlen("variant");
    for (size_t i = 0; i < table->entries.count; i++) {
        size_t length = strlen(qs_label_of(table->entries.items[i].assignments).text);
        width = length > width && length <= WIDEST_LABEL ? length : width;
    }
    return (int)width;
}

static void print_figures(FILE *out, const qs_table *table, const qs_entry *entry)
{
    char interval[64] = "";
    if (entry != table->entries.items && isfinite(entry->high))
        snprintf(interval, sizeof interval, "%.2f-%.*f", entry->low, entry->high < 100 ? 2 : 0,
                 entry->high);
    fprintf(out, " %6.2f %12s", entry->ratio, interval);
    if (qs_has_misses(table))
        fprintf(out, " %8s", count_text(entry->misses).text);
    if (table->name)
        fprintf(out, " %8s %8s %8s", time_text(entry->mean).text, time_text(entry->median).text,
                time_text(entry->p99).text);
    if (table->name && !qs_has_misses(table))
        fprintf(out, " %10s %8s %10s %10s", time_text(entry->mean * entry->broadphase_share).text,
                memory_text(entry->memory).text,
                count_text(entry->counts[QS_BOX_TESTS] / entry->frames).text,
                count_text(entry->counts[QS_CANDIDATES] / entry->frames).text);
}

static void print_heading(FILE *out, const qs_table *table)
{
    size_t count = table->entries.count;
    size_t repeats = count ? table->entries.items[0].samples.count : 0;
    qs_print_text(out,
                  table->name ? json_string_value(table->name) : "Geometric mean over the inputs");
    fprintf(out, ": %zu variant%s", count, qs_plural(count));
    if (repeats > 0)
        fprintf(out, ", %zu repeat%s; times%s are for one frame", repeats, qs_plural(repeats),
                qs_has_misses(table) ? "" : " and counts");
    fputs("\n\n", out);
}

static void print_table(FILE *out, const qs_table *table)
{
    int width = label_width(table);
    bool with_simulation = qs_has_several_simulations(table);
    print_heading(out, table);
    fprintf(out, "  %-*s%s  verdict  ratio 95%% interval%s%s%s\n", width, "variant",
            with_simulation ? " simulation" : "", qs_has_misses(table) ? "   misses" : "",
            table->name ? "     mean   median      p99" : "",
            table->name && !qs_has_misses(table) ? " broadphase   memory  box tests candidates"
                                                 : "");
    for (size_t i = 0; i < table->entries.count; i++) {
        const qs_entry *entry = &table->entries.items[i];
        qs_text_buffer label = qs_label_of(entry->assignments);
        int length = (int)strlen(label.text);
        fputs("  ", out);
        qs_print_text(out, label.text);
        if (length > width) /* its figures go below it, in their columns */
            fprintf(out, "\n  %*s", width, "");
        else
            fprintf(out, "%*s", width - length, "");
        if (with_simulation)
            fprintf(out, " %10u", (unsigned)entry->simulation);
        fprintf(out, "  %-7s%s", qs_verdict_of(table, entry), entry->reason ? "  " : "");
        if (entry->reason)
            qs_print_text(out, json_string_value(entry->reason));
        else
            print_figures(out, table, entry);
        fputc('\n', out);
    }
    fputc('\n', out);
}

/* Frees the text. */
static void print_snippet(FILE *out, char *text)
{
    if (!text || *text) {
        fputs("  ", out);
        qs_print_text(out, text ? text : "(out of memory)");
        fputc('\n', out);
    }
    free(text);
}

/* The variant that makes only this assignment, if it ties. */
static const qs_entry *tie_with_only(const qs_table *table, const char *assignment)
{
    for (const qs_entry *it = table->entries.items;
         assignment && it < table->entries.items + table->entries.count; it++)
        if (it->tied && json_array_size(it->assignments) == 1 && qs_text_at(it->assignments, 0) &&
            strcmp(qs_text_at(it->assignments, 0), assignment) == 0)
            return it;
    return NULL;
}

/* The same broadphase as the scenario sets it, if that ties with a recommended setting of it. */
static const qs_entry *plainer_tie(const qs_table *table, const qs_entry *recommended)
{
    return json_array_size(recommended->assignments) > 1
               ? tie_with_only(table, qs_text_at(recommended->assignments, 0))
               : NULL;
}

static const char *own_broadphase(const qs_table *table)
{
    return json_string_value(json_object_get(table->pipeline, "broadphase"));
}

/* The scenario's own broadphase as it sets it, or else the default, if that ties. */
static const qs_entry *unchanged_tie(const qs_table *table)
{
    if (json_is_false(table->pipeline)) /* the inputs' differ */
        return NULL;
    const char *own = own_broadphase(table);
    qs_text_buffer assignment = qs_format_text("pipeline.broadphase=%s",
                                               own ? own : qs_setting_named("broadphase")->initial);
    return tie_with_only(table, assignment.text);
}

/* The variant with the lowest p99, if that is far below the recommended one's. */
static const qs_entry *steadier(const qs_table *table, const qs_entry *recommended)
{
    const qs_entry *best = recommended;
    for (const qs_entry *it = table->entries.items;
         it < table->entries.items + table->entries.count; it++)
        if (it->status == QS_RANKED && it->simulation == recommended->simulation &&
            it->p99 < best->p99)
            best = it;
    return best->p99 < NOTABLE_P99_RATIO * recommended->p99 ? best : NULL;
}

static void print_alternatives(FILE *out, const qs_table *table)
{
    const qs_entry *recommended = qs_recommended_entry(table);
    const qs_entry *own = unchanged_tie(table);
    const qs_entry *other = plainer_tie(table, recommended);
    if (own) {
        fprintf(out, "A change may gain nothing: the %s ",
                own_broadphase(table) ? "scenario's own" : "default");
        qs_print_text(out, qs_label_of(own->assignments).text);
        fputs(" ties.\n", out);
    } else if (other) {
        fputs("That setting may gain nothing: ", out);
        qs_print_text(out, qs_label_of(other->assignments).text);
        fputs(" ties without it.\n", out);
    }
    other = steadier(table, recommended);
    if (other) {
        fputs("For the worst frames: ", out);
        qs_print_text(out, qs_label_of(other->assignments).text);
        fprintf(out, ", with a p99 of %s against %s.\n", time_text(other->p99).text,
                time_text(recommended->p99).text);
    }
}

static void print_recommendation(FILE *out, const qs_comparison *comparison, const qs_table *table)
{
    json_t *recommendation = qs_recommend(comparison, table);
    size_t ties = 0;
    if (!recommendation)
        return;
    for (size_t i = 0; i < table->entries.count; i++)
        ties += table->entries.items[i].tied;
    fputs("Recommended: ", out);
    qs_print_text(out, qs_label_of(qs_recommended_entry(table)->assignments).text);
    if (qs_has_misses(table))
        fputs(", the fastest of those with the fewest misses", out);
    else if (ties > 0)
        fprintf(out, ", in a tie with %zu other%s", ties, qs_plural(ties));
    fputc('\n', out);
    print_snippet(out, qs_recommendation_as_json(recommendation));
    print_snippet(out, qs_recommendation_as_flags(recommendation));
    if (!qs_has_misses(table))
        print_alternatives(out, table);
    qs_text_buffer textbook = qs_describe_textbook(recommendation);
    if (*textbook.text)
        fprintf(out, "For a game's own, by the broadphase's time:\n  %s\n", textbook.text);
    fputc('\n', out);
    json_decref(recommendation);
}

static void print_comparison(FILE *out, const qs_comparison *comparison)
{
    for (size_t i = 0; i < comparison->rankings.count; i++) {
        const qs_ranking *ranking = &comparison->rankings.items[i];
        if (comparison->rankings.count > 1) {
            fprintf(out, "Machine %zu: ", i + 1);
            qs_print_text(out, qs_describe_machine(ranking->machine).text);
            fputs("\n\n", out);
        }
        for (size_t j = 0; qs_table_at(ranking, j); j++)
            print_table(out, qs_table_at(ranking, j));
        if (comparison->shard.count == 0)
            print_recommendation(out, comparison, qs_deciding_table(ranking));
    }
    for (size_t i = 0; i < json_array_size(comparison->notes); i++) {
        qs_print_text(out, qs_text_at(comparison->notes, i));
        fputc('\n', out);
    }
    if (qs_any_pair_lost(comparison))
        fputs("A variant marked \"wrong\" loses pairs, so it is not ranked.\n", out);
}

qs_status qs_open_table_files(qs_cli_job *job, qs_table_files *tables, qs_error *error)
{
    QS_TRY(qs_job_open_output(job, error));
    QS_TRY(qs_job_open_file(job, "csv", &tables->csv, error));
    return qs_job_open_file(job, "markdown", &tables->markdown, error);
}

qs_status qs_report_comparison(const qs_cli_job *job, qs_table_files tables,
                               const qs_comparison *comparison, qs_error *error)
{
    if (job->output)
        QS_TRY(qs_write_comparison(job->output, comparison, error));
    if (tables.csv)
        qs_write_comparison_csv(tables.csv, comparison);
    if (tables.markdown)
        qs_write_comparison_markdown(tables.markdown, comparison);
    print_comparison(job->summary, comparison);
    return qs_job_commit(job, error);
}
