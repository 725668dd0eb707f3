/* Runs whole commands with one allocation or write going wrong, or with a signal arriving at it.
 * FAULTS=sites fails the first allocation from each place in the code, and FAULTS=all every one.
 * FAULTS_IN=NAME keeps to one command. */
#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "tests/faults/saboteur.h"
#include "tests/support/tour.h"

/* The linker starts the process here, which leaves the program's own main to be called. */
int __wrap_main(void);
int __real_main(int argc, char **argv);

enum {
    SAMPLED_SITES = 16
};

typedef struct ending {
    int status;
    uint64_t files; /* a digest of the names and bytes in out/ */
    char errors[4096];
} ending;

static qs_sabotage *sabotage;
static size_t injected;

static void become_command(const qs_stop *stop)
{
    static char line[512];
    char *words[32] = {0};
    int count = 0;
    snprintf(line, sizeof line, "quadsweep %s " QS_TOUR_FOLDER "/%s %s", stop->command, stop->input,
             stop->options);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(open("errors", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
    static const int signals[] = {SIGINT, SIGTERM, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < QS_COUNT(signals); i++)
        signal(signals[i], SIG_DFL); /* or cmocka would go on with its tests in this process */
    qs_start_sabotage(sabotage);
    int status = __real_main(count, words);
    qs_start_sabotage(NULL);
    exit(status); /* where the sanitizer looks for leaks */
}

static size_t read_file(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY);
    ssize_t length = read(file, text, size - 1);
    if (length < 0)
        abort();
    text[length] = '\0';
    close(file);
    return (size_t)length;
}

/* Notes what is in out/, and then makes every file there an old one again. */
static void collect_files(const qs_stop *stop, ending *end)
{
    static char text[1 << 20];
    glob_t found = {0};
    glob("out/{*,.??*}", GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        read_file(found.gl_pathv[i], text, sizeof text);
        bool is_old = strcmp(text, "old") == 0;
        qs_random digest = qs_random_stream(end->files, found.gl_pathv[i]);
        digest = qs_random_stream(qs_random_bits(&digest), stop->timed && !is_old ? "" : text);
        end->files = qs_random_bits(&digest);
        if (!is_old)
            qs_save_json(found.gl_pathv[i], "old");
    }
    globfree(&found);
}

static ending attempt(const qs_stop *stop, qs_call call, size_t doomed, int signal)
{
    sabotage->call = call;
    sabotage->doomed = doomed;
    sabotage->signal = signal;
    sabotage->calls = 0;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become_command(stop);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    ending end = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    read_file("errors", end.errors, sizeof end.errors);
    collect_files(stop, &end);
    return end;
}

typedef struct trial {
    const qs_stop *stop;
    qs_call call;
    ending clean, before;
    size_t calls, failures;
} trial;

static trial start_trial(const qs_stop *stop, qs_call call)
{
    qs_shell(0, "rm -r out; mkdir out");
    memset(sabotage->sites, 0, sizeof sabotage->sites);
    trial it = {.stop = stop, .call = call, .clean = attempt(stop, call, 0, 0)};
    if (it.clean.status != stop->status || strstr(it.clean.errors, "Sanitizer") ||
        sabotage->calls == 0)
        fail_msg("%s %s: exit %d\n%s", stop->command, stop->input, it.clean.status,
                 it.clean.errors);
    it.calls = sabotage->calls;
    collect_files(stop, &it.before);
    return it;
}

/* A command either stops with every file as it was, or gets by and writes them all as usual. */
static void inject(trial *it, size_t doomed, int signal)
{
    ending end = attempt(it->stop, it->call, doomed, signal);
    bool kept = end.files == it->before.files;
    bool wrote = end.files == it->clean.files;
    bool explained = strstr(end.errors, it->call == QS_WRITE ? "No space left" : "memory");
    bool got_by = wrote && end.status == it->clean.status &&
                  (sabotage->calls < doomed || (!signal && it->call == QS_ALLOCATION));
    bool stopped = signal ? end.status == 128 + signal && (kept || wrote)
                          : end.status == 2 && kept && explained;
    injected++;
    if ((got_by || stopped) && !strstr(end.errors, "Sanitizer"))
        return;
    if (it->failures++ < 5)
        print_error("%s %s, call %zu, signal %d: exit %d, files %s\n%s\n", it->stop->command,
                    it->stop->input, doomed, signal, end.status,
                    kept ? "kept" : (wrote ? "written" : "wrong"), end.errors);
}

static void fail_allocations(trial *it)
{
    const char *depth = getenv("FAULTS");
    if (depth && strcmp(depth, "all") == 0) {
        for (size_t doomed = 1; doomed <= it->calls; doomed++)
            inject(it, doomed, 0);
        return;
    }
    QS_ARRAY(size_t) sites = {0};
    for (size_t i = 0; i < QS_MOST_SITES; i++)
        assert_true(!sabotage->sites[i] || QS_PUSH(&sites, sabotage->sites[i]));
    for (size_t i = 0; i < sites.count && (depth || i < SAMPLED_SITES); i++)
        inject(it, sites.items[i], 0);
    free(sites.items);
}

static void interrupt_the_work(trial *it)
{
    inject(it, it->calls / 2, SIGINT);
    inject(it, it->calls - it->calls / 8, SIGTERM);
}

static void spoil_writes(trial *it)
{
    for (size_t doomed = 1; doomed <= it->calls; doomed++) {
        inject(it, doomed, 0);
        inject(it, doomed, doomed % 2 ? SIGINT : SIGTERM);
    }
}

static void take_tour(qs_call call, void (*spoil)(trial *))
{
    const char *only = getenv("FAULTS_IN");
    size_t failures = 0;
    injected = 0;
    qs_prepare_tour("Zoë, whose name outgrows the first buffer");
    for (const qs_stop *stop = qs_tour; stop->command; stop++) {
        if (only && strcmp(only, stop->command) != 0)
            continue;
        trial it = start_trial(stop, call);
        spoil(&it);
        failures += it.failures;
        print_message("%s %s: %zu calls\n", stop->command, stop->input, it.calls);
    }
    print_message("%zu faults injected\n", injected);
    assert_int_equal(failures, 0);
}

static void memory_runs_out(void **state)
{
    (void)state;
    take_tour(QS_ALLOCATION, fail_allocations);
}

static void a_signal_comes_in_mid_run(void **state)
{
    (void)state;
    take_tour(QS_ALLOCATION, interrupt_the_work);
}

static void each_write_fails_or_is_interrupted(void **state)
{
    (void)state;
    take_tour(QS_WRITE, spoil_writes);
}

int __wrap_main(void)
{
    const struct CMUnitTest tests[] = {
        QS_SCRATCH_TEST(memory_runs_out),
        QS_SCRATCH_TEST(a_signal_comes_in_mid_run),
        QS_SCRATCH_TEST(each_write_fails_or_is_interrupted),
    };
    sabotage =
        mmap(NULL, sizeof *sabotage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return sabotage == MAP_FAILED ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
