#include "tools/compare/losses.h"

#include <inttypes.h>

#include "base/error.h"
#include "tools/compare/referee.h"

/* A small scene is played again and again, so that a rare loss has its chance. */
enum {
    ENOUGH_PAIRS = 100000,
    MOST_PASSES = 50
};

typedef QS_ARRAY(qs_contact) contact_list;

typedef struct loss {
    uint64_t frame;
    bool touching;
    qs_name_buffer a, b;
} loss;

qs_status qs_set_aside(qs_entry *entry, qs_standing standing, const qs_error *reason,
                       qs_error *error)
{
    json_decref(entry->reason);
    entry->standing = standing;
    entry->reason = json_string_nocheck(reason->message); /* whatever prints it mends its bytes */
    return entry->reason ? QS_OK : (qs_status)QS_OUT_OF_MEMORY(error);
}

static void note_loss(loss *it, const qs_take *take, qs_contact pair, bool touching)
{
    qs_name_buffer name;
    it->frame = qs_take_frame(take);
    it->touching = touching;
    stpcpy(it->a.text, qs_take_name(take, pair.a, &name));
    stpcpy(it->b.text, qs_take_name(take, pair.b, &name));
}

static void describe(const loss *it, qs_error *reason)
{
    qs_error_append(reason, "the pair %.200s and %.200s in frame %" PRIu64 ", where %s", it->a.text,
                    it->b.text, it->frame, it->touching ? "they touch" : "their boxes overlap");
}

static qs_status convict(qs_entry *entry, const loss *it, const qs_error *reason, qs_error *error)
{
    entry->lost_pair = json_pack("{sfsssssb}", "frame", (double)it->frame, "a", it->a.text, "b",
                                 it->b.text, "touching", it->touching);
    return entry->lost_pair ? qs_set_aside(entry, QS_WRONG, reason, error)
                            : (qs_status)QS_OUT_OF_MEMORY(error);
}

static bool read_contacts(const qs_take *take, contact_list *contacts)
{
    if (!QS_RESERVE(contacts, take->stats.contacts + 1))
        return false;
    contacts->count = qs_world_contacts(qs_take_world(take), contacts->items, contacts->capacity);
    return true;
}

static int by_creation(const void *one, const void *other)
{
    const qs_contact *x = one;
    const qs_contact *y = other;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

static bool holds(const contact_list *contacts, qs_contact pair)
{
    return bsearch(&pair, contacts->items, contacts->count, sizeof pair, by_creation) != NULL;
}

/* ---- Plugins ---- */

typedef struct inquiry {
    qs_referee referee;
    contact_list contacts;
    bool found;
    loss first, clearest; /* the clearest is the first that touches, if any does */
} inquiry;

static bool judge_frame(inquiry *self, const qs_take *take)
{
    const qs_contact *lost = self->referee.lost.items;
    size_t count = self->referee.lost.count;
    self->referee.lost.count = 0;
    if (count == 0)
        return true;
    if (!read_contacts(take, &self->contacts))
        return false;
    size_t touching = 0;
    while (touching < count && !holds(&self->contacts, lost[touching]))
        touching++;
    if (touching < count || !self->found)
        note_loss(&self->clearest, take, lost[touching % count], touching < count);
    if (!self->found)
        self->first = self->clearest;
    self->found = true;
    return true;
}

static qs_status play_refereed(inquiry *self, const qs_subject *subject, size_t frames,
                               qs_error *error)
{
    qs_take take;
    qs_status status = qs_take_start(&take, subject, &self->referee.scenario, error);
    while (status == QS_OK && take.played < frames && !self->clearest.touching) {
        status = qs_take_step(&take, error);
        if (status == QS_OK && !judge_frame(self, &take))
            status = QS_OUT_OF_MEMORY(error);
    }
    qs_take_end(&take);
    return status;
}

static qs_status inquire(inquiry *self, const qs_subject *subject, qs_entry *entry, size_t frames,
                         qs_error *error)
{
    for (int pass = 0; !self->found && pass < MOST_PASSES && self->referee.pairs < ENOUGH_PAIRS;
         pass++) {
        QS_TRY(play_refereed(self, subject, frames, error));
        if (self->referee.pairs == 0)
            break;
    }
    if (!self->found)
        return QS_OK;
    qs_error reason = {.message = "lost "};
    describe(&self->clearest, &reason);
    if (self->clearest.touching && !self->first.touching) {
        qs_error_append(&reason, "; before that, ");
        describe(&self->first, &reason);
    }
    return convict(entry, &self->clearest, &reason, error);
}

qs_status qs_check_plugin(const qs_subject *subject, qs_entry *entry, size_t frames,
                          qs_error *error)
{
    qs_scenario *scenario = NULL;
    inquiry self = {0};
    QS_TRY(qs_subject_stage(subject, entry->assignments, &scenario, error));
    qs_status status = qs_referee_start(&self.referee, scenario)
                           ? inquire(&self, subject, entry, frames, error)
                           : (qs_status)QS_OUT_OF_MEMORY(error);
    qs_referee_free(&self.referee);
    free(self.contacts.items);
    qs_scenario_destroy(scenario);
    return status;
}

/* ---- Variants that disagree ---- */

typedef struct side {
    qs_scenario *scenario;
    qs_take take;
    contact_list contacts;
} side;

static qs_status start_side(side *it, const qs_subject *subject, const qs_entry *entry,
                            qs_error *error)
{
    QS_TRY(qs_subject_stage(subject, entry->assignments, &it->scenario, error));
    return qs_take_start(&it->take, subject, it->scenario, error);
}

static void end_side(side *it)
{
    qs_take_end(&it->take);
    qs_scenario_destroy(it->scenario);
    free(it->contacts.items);
}

static bool agree(const side *one, const side *other)
{
    return qs_world_hash(qs_take_world(&one->take)) == qs_world_hash(qs_take_world(&other->take));
}

static qs_status name_difference(side *own, side *right, qs_entry *entry, qs_error *error)
{
    qs_error reason = {.message = "lost "};
    if (!read_contacts(&own->take, &own->contacts) ||
        !read_contacts(&right->take, &right->contacts))
        return QS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < right->contacts.count; i++) {
        if (holds(&own->contacts, right->contacts.items[i]))
            continue;
        loss it;
        note_loss(&it, &right->take, right->contacts.items[i], true);
        describe(&it, &reason);
        return convict(entry, &it, &reason, error);
    }
    qs_error_set(&reason, "first differs from the other variants in frame %" PRIu64,
                 qs_take_frame(&own->take));
    return qs_set_aside(entry, QS_WRONG, &reason, error);
}

static qs_status play_in_step(side *own, side *right, qs_entry *entry, qs_error *error)
{
    while (own->take.played < own->take.frames) {
        QS_TRY(qs_take_step(&own->take, error));
        QS_TRY(qs_take_step(&right->take, error));
        if (!agree(own, right))
            return name_difference(own, right, entry, error);
    }
    qs_error reason = {.message = "found other contacts in one run, but not when it was run again"};
    return qs_set_aside(entry, QS_WRONG, &reason, error);
}

qs_status qs_explain_divergence(const qs_subject *subject, qs_entry *entry, const qs_entry *witness,
                                qs_error *error)
{
    side own = {0};
    side right = {0};
    qs_status status = start_side(&own, subject, entry, error);
    if (status == QS_OK)
        status = start_side(&right, subject, witness, error);
    if (status == QS_OK)
        status = play_in_step(&own, &right, entry, error);
    end_side(&own);
    end_side(&right);
    return status;
}
