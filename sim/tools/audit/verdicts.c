/* Decides what each meeting comes to. */
#include "tools/audit/auditor.h"
#include "tools/audit/breach.h"

/* Keeps a draft for as long as a meeting between bodies goes unreported. */
static void update_draft(qs_auditor *auditor, qs_meeting *meeting)
{
    if (meeting->reported && meeting->draft && meeting->draft->finding.kind == QS_TUNNEL) {
        free(meeting->draft);
        meeting->draft = NULL;
    }
    bool is_new = meeting->first == auditor->frame->index && meeting->pair.b != 0;
    if (is_new && !meeting->reported && !meeting->muted && !meeting->draft)
        meeting->draft = qs_start_draft(auditor, QS_TUNNEL, meeting->touch.from,
                                        meeting->subjects[0], meeting->subjects[1]);
}

static void extend_trail(qs_auditor *auditor, qs_meeting *meeting)
{
    qs_plot_pair(auditor, meeting->subjects[0], meeting->subjects[1]);
    qs_trail_extend(&meeting->trail, &auditor->course, meeting->window, meeting->touch);
    if (meeting->pair.b == 0)
        qs_keep_watching_tiles(meeting->subjects[0]);
}

static void end_meeting(qs_auditor *auditor, qs_meeting *meeting)
{
    if (meeting->draft || meeting->visit) {
        auditor->course.shapes[0] = &meeting->subjects[0]->shape;
        auditor->course.shapes[1] = &meeting->subjects[1]->shape;
        auditor->course.rounding = meeting->rounding;
        qs_trail_measure(&meeting->trail, &auditor->course);
    }
    meeting->subjects[0] = meeting->subjects[1] = NULL;
}

static void follow(qs_auditor *auditor, qs_meeting *meeting)
{
    bool touched = meeting->last == auditor->frame->index;
    update_draft(auditor, meeting);
    if (!meeting->subjects[0])
        return;
    if (touched && (meeting->draft || meeting->visit) && !meeting->is_phantom)
        extend_trail(auditor, meeting);
    if (!touched || meeting->touch.to < 1 || meeting->subjects[0]->actor->removed ||
        meeting->subjects[1]->actor->removed)
        end_meeting(auditor, meeting);
}

static bool fails_by_default(const qs_auditor *auditor, const qs_finding *finding)
{
    if (finding->kind == QS_PHANTOM)
        return auditor->scene->scenario != NULL;
    return finding->through || !finding->reported;
}

static void judge(qs_auditor *auditor, qs_meeting *meeting)
{
    if (!meeting->draft)
        return;
    qs_finding *finding = &meeting->draft->finding;
    if (finding->kind == QS_TUNNEL && meeting->saw_frame_end)
        finding->kind = QS_BLIND;
    finding->last_frame = meeting->last_number;
    finding->depth = meeting->trail.depth > 2 * meeting->rounding ? meeting->trail.depth : 0;
    finding->reported = meeting->reported;
    finding->fails = auditor->options.kinds != 0 || fails_by_default(auditor, finding);
    if (!qs_lists_kind(auditor, finding->kind) ||
        (finding->depth < auditor->options.min_depth && !finding->through))
        return;
    if (qs_ledger_file(&auditor->ledger, meeting->draft))
        meeting->draft = NULL;
    else
        auditor->failed = true;
}

static uint64_t earlier(uint64_t index, const qs_draft *draft)
{
    return draft && draft->index < index ? draft->index : index;
}

void qs_settle_frame(qs_auditor *auditor)
{
    qs_meetings *meetings = &auditor->ledger.meetings;
    uint64_t now = auditor->frame->index, horizon = now + 1;
    size_t kept = 0;
    for (size_t i = 0; i < meetings->count; i++) {
        qs_meeting *meeting = meetings->items[i];
        follow(auditor, meeting);
        if (meeting->subjects[0] || meeting->visit || meeting->last + auditor->options.lag > now) {
            horizon = earlier(earlier(horizon, meeting->draft), meeting->visit);
            meetings->items[kept++] = meeting;
        } else {
            judge(auditor, meeting);
            qs_ledger_forget(&auditor->ledger, meeting);
        }
    }
    meetings->count = kept;
    auditor->stopped = !qs_ledger_publish(&auditor->ledger, horizon, &auditor->options);
}

void qs_settle_all(qs_auditor *auditor)
{
    qs_meetings *meetings = &auditor->ledger.meetings;
    for (size_t i = 0; i < auditor->subjects.count; i++)
        qs_end_breaches(auditor->subjects.items[i]);
    for (size_t i = 0; i < meetings->count; i++) {
        if (meetings->items[i]->subjects[0])
            end_meeting(auditor, meetings->items[i]);
        judge(auditor, meetings->items[i]);
        qs_ledger_forget(&auditor->ledger, meetings->items[i]);
    }
    meetings->count = 0;
    auditor->stopped = !qs_ledger_publish(&auditor->ledger, UINT64_MAX, &auditor->options);
}
