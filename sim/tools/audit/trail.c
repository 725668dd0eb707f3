#include "tools/audit/trail.h"

#include "tools/audit/depth.h"

enum {
    MOST_STRETCHES = 64, /* a longer path is measured in parts */
    OVERLAP = 8,         /* that the parts share, so that no crossing falls between two */
    DEGREES_A_CHORD = 4,
    CHORDS_A_TOUCH = 8,
    DEGREES_AROUND_A_TOUCH = 40
};

void qs_trail_measure(qs_trail *trail, qs_course *course)
{
    if (trail->path.count > 0)
        trail->depth = qs_path_depth(course, &trail->path, trail->depth);
    trail->path.count = 0;
}

/* Lengthens `last` to take in `next`, if the two lie along one line. */
static bool absorb(qs_stretch *last, const qs_stretch *next, double rounding)
{
    if (qs_stretch_turn(last) > 0 || qs_stretch_turn(next) > 0)
        return false;
    qs_vec2 joint = last->to.offset;
    qs_vec2 nearest = qs_stroke_nearest((qs_stroke){last->from.offset, next->to.offset}, joint);
    if (qs_length(qs_sub(nearest, joint)) > 4 * rounding)
        return false;
    last->to = next->to;
    return true;
}

static void append(qs_trail *trail, qs_course *course, qs_stretch next)
{
    qs_stretches *path = &trail->path;
    if (path->count > 0) {
        qs_stretch *last = &path->items[path->count - 1];
        if (qs_length(qs_sub(last->to.offset, next.from.offset)) > 4 * course->rounding)
            qs_trail_measure(trail, course); /* a teleport */
        else if (absorb(last, &next, course->rounding))
            return;
    }
    if (path->count == MOST_STRETCHES) {
        qs_trail_measure(trail, course);
        memmove(path->items, path->items + MOST_STRETCHES - OVERLAP, OVERLAP * sizeof *path->items);
        path->count = OVERLAP;
    }
    if (!QS_PUSH(path, next))
        course->scratch.failed = true;
}

/* Adds some fractions of a stretch. Turns are cut into chords, no fewer than `fewest`. */
static void append_part(qs_trail *trail, qs_course *course, const qs_stretch *stretch,
                        qs_spell part, double fewest)
{
    double wanted = ceil(qs_stretch_turn(stretch) * (part.to - part.from) / DEGREES_A_CHORD);
    int chords = (int)qs_clamp(wanted, fewest, 4 * MOST_STRETCHES);
    for (int i = 0; i < chords; i++) {
        double from = qs_blend(part.from, part.to, (double)i / chords);
        double to = qs_blend(part.from, part.to, (double)(i + 1) / chords);
        append(trail, course, (qs_stretch){qs_stance_at(stretch, from), qs_stance_at(stretch, to)});
    }
}

static qs_spell fractions_of(const qs_stretch *stretch, qs_spell times)
{
    double start = stretch->from.t, duration = stretch->to.t - start;
    if (duration <= 0)
        return (qs_spell){0, 1};
    return (qs_spell){qs_clamp((times.from - start) / duration, 0, 1),
                      qs_clamp((times.to - start) / duration, 0, 1)};
}

/* A brief touch gets short chords, since it may be a graze that long ones would miss. */
static void append_turn(qs_trail *trail, qs_course *course, const qs_stretch *stretch,
                        qs_spell window, qs_spell touch)
{
    double around = DEGREES_AROUND_A_TOUCH / qs_stretch_turn(stretch);
    bool brief = touch.from < touch.to && touch.to - touch.from < 1;
    append_part(trail, course, stretch,
                (qs_spell){qs_max(window.from, touch.from - around), touch.from}, 0);
    append_part(trail, course, stretch, touch, brief ? CHORDS_A_TOUCH : 0);
    append_part(trail, course, stretch, (qs_spell){touch.to, qs_min(window.to, touch.to + around)},
                0);
}

void qs_trail_extend(qs_trail *trail, qs_course *course, qs_spell window, qs_spell touch)
{
    for (size_t i = 0; i < course->stretches.count; i++) {
        const qs_stretch *stretch = &course->stretches.items[i];
        if (stretch->to.t < window.from || stretch->from.t > window.to)
            continue;
        qs_spell part = fractions_of(stretch, window);
        if (qs_stretch_turn(stretch) > 0)
            append_turn(trail, course, stretch, part, fractions_of(stretch, touch));
        else
            append_part(trail, course, stretch, part, 1);
    }
}
