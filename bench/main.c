/* Races the engine against other libraries' broadphases, in one process. */
#include <getopt.h>
#include <stdio.h>

#include "base/error.h"
#include "base/words.h"
#include "report.h"
#include "workload.h"

enum {
    EXIT_DISAGREED = 1,
    EXIT_BAD_USAGE = 2
};

static void print_usage(FILE *stream)
{
    fputs("usage: ratios [--quick] [--variant KEY=VALUE[,KEY=VALUE]]... OUTPUT.json [WORKLOAD...]\n"
          "\n"
          "Run it from the project's root. It exits 1 if contact counts differ in any frame.\n"
          "  --variant  also race these settings, such as pipeline.quadtree.capacity=32\n"
          "  --quick    a few frames with untuned peers: a check, not a measurement\n"
          "Workloads:",
          stream);
    for (const char *const *name = workload_names; *name; name++)
        fprintf(stream, " %s", *name);
    fputs("\n", stream);
}

/* Leaves `optind` at the output's path. */
static void read_options(int argc, char **argv, bench_options *options)
{
    static const struct option known[] = {{"variant", required_argument, NULL, 'v'},
                                          {"quick", no_argument, NULL, 'q'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int flag; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == 'q') {
            options->quick = true;
        } else if (flag == 'v' && options->variant_count < MAX_VARIANTS) {
            options->variants[options->variant_count++] = optarg;
        } else if (flag == 'v') {
            fputs("ratios: too many variants; race them in several runs\n", stderr);
            exit(EXIT_BAD_USAGE);
        } else {
            print_usage(flag == 'h' ? stdout : stderr);
            exit(flag == 'h' ? EXIT_SUCCESS : EXIT_BAD_USAGE);
        }
    }
    if (optind == argc) {
        print_usage(stderr);
        exit(EXIT_BAD_USAGE);
    }
}

static qs_status check_names(const char *const *names, qs_error *error)
{
    for (; *names; names++) {
        if (qs_find_word(workload_names, *names) < 0) {
            qs_error_set(error, "unknown workload \"%s\"", *names);
            qs_error_suggest(error, *names, workload_names);
            return QS_INVALID;
        }
    }
    return QS_OK;
}

static qs_status run_all(const char *const *names, const bench_options *options, qs_output *output,
                         bool *disagreed, qs_error *error)
{
    qs_writer writer = {.output = output};
    QS_TRY(check_names(names, error));
    QS_TRY(report_begin(&writer, error));
    for (; *names; names++) {
        const char *name = workload_names[qs_find_word(workload_names, *names)];
        QS_TRY(workload_run(name, options, &writer, disagreed, error));
    }
    report_end(&writer);
    return qs_output_commit(output, error);
}

int main(int argc, char **argv)
{
    bench_options options = {.variants = {NULL, "pipeline.margin=0"}, .variant_count = 2};
    read_options(argc, argv, &options);
    const char *const *names = (const char *const *)argv + optind + 1;

    qs_error error;
    qs_output *output = NULL;
    bool disagreed = false;
    qs_status status = qs_output_open(argv[optind], &output, &error);
    if (status == QS_OK) {
        status = run_all(*names ? names : workload_names, &options, output, &disagreed, &error);
        qs_output_close(output);
    }
    if (status == QS_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "ratios: %s\n", error.message);
    return disagreed ? EXIT_DISAGREED : EXIT_BAD_USAGE;
}
