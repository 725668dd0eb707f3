#include "report.h"

#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "io/machine.h"

static const char peers_note[] = "Debian's builds of the peers keep their assertions on.";

qs_status report_begin(qs_writer *writer, qs_error *error)
{
    qs_world_def def = qs_world_defaults();
    qs_world *world = NULL;
    QS_TRY(qs_world_create(&def, &world, error));
    qs_begin_object(writer, NULL, QS_LINE_EACH);
    qs_write_machine(writer, "machine", world);
    qs_world_destroy(world);
    qs_write_text(writer, "note", peers_note);
    qs_begin_list(writer, "workloads", QS_LINE_EACH);

    printf("Microseconds a frame, on one thread. A ratio is the faster peer's time over ours.\n");
    printf("%s\n\n%-36s %9s %9s %13s %11s\n", peers_note, "", "median", "mean", "median ratio",
           "mean ratio");
    return QS_OK;
}

void report_end(qs_writer *writer)
{
    qs_end(writer);
    qs_end(writer);
}

static void begin_race(qs_writer *writer, const race *finished)
{
    const contender *first = &finished->contenders[0];
    double contacts = contender_mean_contacts(first);
    printf("%s: %.0f contacts a frame, %u frames, %u round%s\n", finished->workload, contacts,
           first->frames, finished->rounds, finished->rounds == 1 ? "" : "s");
    qs_begin_object(writer, NULL, QS_LINE_EACH);
    qs_write_text(writer, "name", finished->workload);
    qs_write_count(writer, "frames", first->frames);
    qs_write_count(writer, "rounds", finished->rounds);
    qs_write_real(writer, "mean_contacts", round(contacts));
    qs_begin_list(writer, "contenders", QS_LINE_EACH);
}

static void end_race(qs_writer *writer)
{
    qs_end(writer);
    qs_end(writer);
    fflush(stdout);
}

static void write_both(qs_writer *writer, const char *key, double median, double mean)
{
    qs_begin_object(writer, key, QS_ONE_LINE);
    qs_write_real(writer, "median", median);
    qs_write_real(writer, "mean", mean);
    qs_end(writer);
}

static frame_times begin_row(qs_writer *writer, contender *entrant)
{
    frame_times times = contender_times(entrant);
    printf("  %-34s %9.1f %9.1f", entrant->name, times.median_ns / 1000, times.mean_ns / 1000);
    qs_begin_object(writer, NULL, QS_ONE_LINE);
    qs_write_text(writer, "name", entrant->name);
    write_both(writer, "ns", round(times.median_ns), round(times.mean_ns));
    return times;
}

static void end_row(qs_writer *writer)
{
    printf("\n");
    qs_end(writer);
}

static void add_tuning(qs_writer *writer, const contender *entrant)
{
    const peer_knob *knobs = entrant->peer->knobs;
    qs_begin_object(writer, "tuning", QS_ONE_LINE);
    for (size_t i = 0; i < PEER_KNOBS && knobs[i].name; i++) {
        printf("%s%s %g", i ? ", " : "   ", knobs[i].name, entrant->knobs[i]);
        qs_write_real(writer, knobs[i].name, entrant->knobs[i]);
    }
    qs_end(writer);
}

static void add_quotient(qs_writer *writer, const char *key, frame_times above, frame_times below)
{
    double median = above.median_ns / below.median_ns, mean = above.mean_ns / below.mean_ns;
    printf(" %12.2fx %10.2fx", median, mean);
    write_both(writer, key, round(median * 100) / 100, round(mean * 100) / 100);
}

static frame_times faster_peer(race *finished)
{
    frame_times best = {INFINITY, INFINITY};
    for (size_t i = 0; i < finished->count; i++) {
        if (finished->contenders[i].peer) {
            frame_times times = contender_times(&finished->contenders[i]);
            best.median_ns = fmin(best.median_ns, times.median_ns);
            best.mean_ns = fmin(best.mean_ns, times.mean_ns);
        }
    }
    return best;
}

void report_against_peers(qs_writer *writer, race *finished)
{
    frame_times to_beat = faster_peer(finished);
    begin_race(writer, finished);
    for (size_t i = 0; i < finished->count; i++) {
        contender *entrant = &finished->contenders[i];
        frame_times times = begin_row(writer, entrant);
        if (entrant->peer)
            add_tuning(writer, entrant);
        else
            add_quotient(writer, "ratio", to_beat, times);
        end_row(writer);
    }
    end_race(writer);
}

void report_against_last(qs_writer *writer, race *finished)
{
    contender *last = &finished->contenders[finished->count - 1];
    frame_times unit = contender_times(last);
    begin_race(writer, finished);
    for (contender *entrant = finished->contenders; entrant <= last; entrant++) {
        frame_times times = begin_row(writer, entrant);
        if (entrant != last) {
            add_quotient(writer, "cost", times, unit);
            printf(" the cost of the last row");
        }
        end_row(writer);
    }
    end_race(writer);
}
