/* Times the engine against other libraries, and against itself. */
#include <getopt.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "report.h"
#include "workload.h"

enum {
    EXIT_DISAGREED = 1,
    EXIT_BAD_USAGE = 2
};

/* With fewer, some frames are disturbed in every round, and decide p99. */
enum {
    FEWEST_ROUNDS = 4
};

/* Small workloads are soon over, so they go on for more rounds. */
static const uint64_t LEAST_BENCHMARK_NS = 2000000000;

static void print_usage(FILE *stream)
{
    fputs("usage: ratios [--quick] [--variant KEY=VALUE[,KEY=VALUE]]... FOLDER [PART|WORKLOAD]...\n"
          "\n"
          "Run it from the project's root. It writes FOLDER/WORKLOAD.json for each workload, and\n"
          "exits 1 if contact counts differ in any frame.\n"
          "  --variant  also time these settings, such as pipeline.quadtree.capacity=32\n"
          "  --quick    a few frames with untuned engines: a check, not a measurement\n"
          "\nParts and their workloads:",
          stream);
    for (const workload *it = workloads; it->name; it++) {
        if (it == workloads || strcmp(it->part->name, it[-1].part->name) != 0)
            fprintf(stream, "\n  %-9s", it->part->name);
        fprintf(stream, " %s", it->name);
    }
    fputs("\n", stream);
}

/* Leaves `optind` at the folder. */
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
            fputs("ratios: too many variants; time them in several runs\n", stderr);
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

static bool goes_by(const workload *it, const char *name)
{
    return strcmp(it->name, name) == 0 || strcmp(it->part->name, name) == 0;
}

static void check_names(char **names)
{
    for (; *names; names++) {
        const workload *it = workloads;
        while (it->name && !goes_by(it, *names))
            it++;
        if (!it->name) {
            fprintf(stderr, "ratios: no part or workload is called \"%s\"\n\n", *names);
            print_usage(stderr);
            exit(EXIT_BAD_USAGE);
        }
    }
}

static bool is_chosen(const workload *it, char **names)
{
    bool chosen = !*names;
    for (; *names; names++)
        chosen |= goes_by(it, *names);
    return chosen;
}

static qs_status run_rounds(bench_setup *setup, const workload *it, qs_error *error)
{
    QS_TRY(it->part->add_subjects(setup, it->argument, error));
    uint64_t deadline = qs_now_ns() + LEAST_BENCHMARK_NS;
    do {
        QS_TRY(benchmark_run_round(&setup->benchmark, error));
    } while (!setup->options->quick &&
             (setup->benchmark.rounds < FEWEST_ROUNDS || qs_now_ns() < deadline));
    return QS_OK;
}

/* Returns an exit status. */
static int run(const workload *it, const bench_options *options, const char *folder)
{
    qs_error error;
    bench_setup setup = {.options = options, .turn = it->turn, .benchmark.workload = it->name};
    qs_status status = run_rounds(&setup, it, &error);
    bool disagreed = status == QS_OK && !benchmark_counts_agree(&setup.benchmark, &error);
    if (status == QS_OK && !disagreed)
        status = report_benchmark(&setup.benchmark, it->part->note, folder, &error);
    setup_free(&setup);
    if (status == QS_OK && !disagreed)
        return EXIT_SUCCESS;
    fprintf(stderr, "ratios: %s\n", error.message);
    return disagreed ? EXIT_DISAGREED : EXIT_BAD_USAGE;
}

/* Each benchmark gets a fresh heap. The outside engines allocate body by body, and would suffer
 * from the holes that earlier ones left. */
static int run_apart(const workload *it, const bench_options *options, const char *folder)
{
    int status;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        exit(run(it, options, folder));
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status))
        return WEXITSTATUS(status);
    fprintf(stderr, "ratios: %s did not finish; memory may have run out\n", it->name);
    return EXIT_BAD_USAGE;
}

int main(int argc, char **argv)
{
    bench_options options = {0};
    read_options(argc, argv, &options);
    char **names = argv + optind + 1;
    check_names(names);
    report_heading();
    int status = EXIT_SUCCESS;
    for (const workload *it = workloads; it->name && status == EXIT_SUCCESS; it++)
        if (is_chosen(it, names))
            status = run_apart(it, &options, argv[optind]);
    return status;
}
