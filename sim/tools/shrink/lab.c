#include "tools/shrink/lab.h"

#include "base/vec.h"
#include "tools/shrink/draft.h"
#include "tools/shrink/roundness.h"

enum {
    MOST_WORK = 200000000,
    WORK_TO_START = 2000 /* copying, parsing and making a world */
};

/* Expectations match within this, so a smaller difference proves nothing. */
static const double tolerance = 1e-6;

json_t *qs_lab_copy(const qs_lab *lab)
{
    return json_deep_copy(lab->best);
}

bool qs_lab_spent(const qs_lab *lab)
{
    return lab->status != QS_OK || (lab->best && lab->work > MOST_WORK);
}

bool qs_lab_watch(qs_lab *lab, json_t *draft, qs_remedy remedy, qs_sighting *sighting)
{
    if (lab->status != QS_OK)
        return false;
    json_t *variant = remedy ? json_deep_copy(draft) : json_incref(draft);
    if (remedy)
        qs_remedy_apply(variant, remedy);
    lab->status = qs_watch(variant, lab->wanted, lab->audit, sighting, lab->error);
    json_decref(variant);
    if (lab->status != QS_OK)
        return false;
    lab->work += WORK_TO_START + sighting->work;
    qs_report_progress(lab->progress, lab->work < MOST_WORK ? lab->work : MOST_WORK, MOST_WORK);
    return sighting->played;
}

bool qs_is_mended(const qs_sighting *sighting)
{
    return sighting->clean && !sighting->ruling.failed;
}

/* ---- The near side of a wall ---- */

/* How far a rectangle reaches along an axis, in the direction of `sign`. */
static double reach(qs_rect rect, qs_axis axis, double sign)
{
    return sign * qs_on(sign > 0 ? rect.max : rect.min, axis);
}

bool qs_near_side(const qs_sighting *seen, const qs_sighting *mended, qs_rect *side)
{
    qs_vec2 entry = seen->found.finding.a.position;
    qs_rect allowed = mended->travel;
    qs_rect all = qs_rect_union(allowed, seen->travel);
    double room = qs_max(all.max.x - all.min.x, all.max.y - all.min.y);
    qs_rect wide = {{qs_roundest(all.min.x - 2 * room, all.min.x - room),
                     qs_roundest(all.min.y - 2 * room, all.min.y - room)},
                    {qs_roundest(all.max.x + room, all.max.x + 2 * room),
                     qs_roundest(all.max.y + room, all.max.y + 2 * room)}};
    double widest = 10 * tolerance;
    bool found = false;
    for (int way = 0; way < 4; way++) {
        qs_axis axis = way < 2 ? QS_X : QS_Y;
        double sign = way % 2 ? -1 : 1;
        double stop = reach(allowed, axis, sign);
        double excess = reach(seen->travel, axis, sign) - stop;
        if (excess <= widest)
            continue;
        /* Draw the line at the wall's face if it can be, so that any right answer is within it. */
        double face = sign * qs_on(entry, axis);
        double limit = face >= stop && face < stop + excess - 2 * tolerance
                           ? qs_roundest(qs_max(stop, face - excess / 1000), face + tolerance / 2)
                           : qs_roundest(stop, stop + excess / 2);
        *side = wide;
        qs_set_on(sign > 0 ? &side->max : &side->min, axis, sign * limit);
        widest = excess;
        found = true;
    }
    return found;
}

/* ---- Judging ---- */

static bool is_breach(const qs_lab *lab)
{
    return lab->wanted && lab->wanted->kind == QS_BREACH;
}

static bool is_like_wanted(const qs_lab *lab, const qs_sighting *seen)
{
    const qs_finding *found = &seen->found.finding;
    /* To miss bodies that start out together is another bug. */
    bool approach = found->t > 0 || found->frame > 1;
    return seen->shown && found->depth >= lab->least_depth && (approach || lab->wanted->t == 0);
}

static bool shows_failure(const qs_lab *lab, const qs_sighting *seen)
{
    if (lab->wanted) /* a breach gets its expectation last, since that depends on every number */
        return is_like_wanted(lab, seen) && (is_breach(lab) || seen->ruling.failed);
    bool had_culprit = lab->original.ruling.culprits[0] != 0;
    return seen->ruling.failed && (seen->ruling.culprits[0] != 0) == had_culprit;
}

static bool mends(qs_lab *lab, json_t *draft, qs_remedy remedy, const qs_sighting *seen,
                  qs_sighting *mended)
{
    qs_rect side;
    return qs_remedy_lacking(draft, remedy) && qs_lab_watch(lab, draft, remedy, mended) &&
           qs_is_mended(mended) && (!is_breach(lab) || qs_near_side(seen, mended, &side));
}

/* The strongest comes first: a mild one may work by luck, which every later draft would then need.
 */
static bool find_remedy(qs_lab *lab, json_t *draft, const qs_sighting *seen, qs_sighting *mended)
{
    lab->remedy = QS_FULL_REMEDY;
    for (const qs_remedy *next = qs_remedies; lab->remedy; lab->remedy = *next++) {
        if (mends(lab, draft, lab->remedy, seen, mended))
            return true;
        if (*next == QS_FULL_REMEDY)
            break;
    }
    lab->remedy = 0;
    return false;
}

static bool watch_frozen(qs_lab *lab, const json_t *draft, qs_sighting *sighting)
{
    json_t *frozen = json_deep_copy(draft);
    qs_draft_freeze(frozen);
    bool played = qs_lab_watch(lab, frozen, 0, sighting);
    json_decref(frozen);
    return played;
}

static bool ends_as_before(const qs_lab *lab, const qs_sighting *seen)
{
    return seen->subjects == lab->original.subjects &&
           qs_length(qs_sub(seen->resting, lab->original.resting)) <= tolerance;
}

static bool passes_guard(qs_lab *lab, json_t *draft, const qs_sighting *seen, qs_sighting *mended)
{
    qs_rect side;
    switch (lab->guard) {
    case QS_GUARD_REMEDY:
        return lab->remedy ? mends(lab, draft, lab->remedy, seen, mended)
                           : find_remedy(lab, draft, seen, mended);
    case QS_GUARD_MOTION:
        return (seen->ruling.culprits[1] || ends_as_before(lab, seen)) &&
               watch_frozen(lab, draft, mended) && qs_is_mended(mended);
    case QS_GUARD_PLACES:
        return ends_as_before(lab, seen);
    case QS_GUARD_NONE:
        break;
    }
    return !is_breach(lab) ||
           (watch_frozen(lab, draft, mended) && qs_near_side(seen, mended, &side));
}

bool qs_lab_offer(qs_lab *lab, json_t *draft)
{
    qs_sighting seen;
    qs_sighting mended = {0};
    qs_draft_repair(draft);
    if (qs_lab_spent(lab) || !qs_lab_watch(lab, draft, 0, &seen) || !shows_failure(lab, &seen) ||
        !passes_guard(lab, draft, &seen, &mended)) {
        json_decref(draft);
        return false;
    }
    json_decref(lab->best);
    lab->best = draft;
    lab->seen = seen;
    lab->mended = mended;
    return true;
}
