#include "tools/audit/neighbours.h"

enum {
    LEAF_SIZE = 8
};

/* A node of a tree that halves its members at each level; the children of n are 2n and 2n + 1. */
typedef struct branch {
    size_t node, from, to;
} branch;

static branch half(branch whole, bool upper)
{
    size_t middle = (whole.from + whole.to) / 2;
    return upper ? (branch){2 * whole.node + 1, middle, whole.to}
                 : (branch){2 * whole.node, whole.from, middle};
}

bool qs_neighbourhood_add(qs_neighbourhood *all, qs_subject *subject, double margin)
{
    const qs_body_def *def = subject->actor->def;
    qs_troop *troop = &all->troops[2 * def->layer + def->is_static];
    troop->admits |= def->collides_with;
    return QS_PUSH(&troop->members, (qs_neighbour){qs_rect_grow(subject->box, margin), subject});
}

static double place_of(const qs_neighbour *member, qs_axis axis)
{
    return qs_on(member->box.min, axis) + qs_on(member->box.max, axis);
}

/* Quickselect: leaves the lower half of the members along `axis` before the upper. */
static void split(qs_neighbour *members, ptrdiff_t count, qs_axis axis)
{
    ptrdiff_t low = 0, high = count - 1, middle = count / 2;
    while (low < high) {
        double pivot = place_of(&members[middle], axis);
        ptrdiff_t i = low, k = high;
        while (i <= k) {
            while (place_of(&members[i], axis) < pivot)
                i++;
            while (place_of(&members[k], axis) > pivot)
                k--;
            if (i <= k) {
                qs_neighbour swapped = members[i];
                members[i++] = members[k];
                members[k--] = swapped;
            }
        }
        low = k < middle ? i : low;
        high = middle < i ? k : high;
    }
}

static void build(qs_troop *troop, branch at)
{
    qs_neighbour *members = troop->members.items;
    qs_rect box = members[at.from].box;
    for (size_t i = at.from + 1; i < at.to; i++)
        box = qs_rect_union(box, members[i].box);
    troop->nodes.items[at.node] = box;
    if (at.to - at.from <= LEAF_SIZE)
        return;
    qs_vec2 size = qs_sub(box.max, box.min);
    split(members + at.from, (ptrdiff_t)(at.to - at.from), size.x > size.y ? QS_X : QS_Y);
    build(troop, half(at, false));
    build(troop, half(at, true));
}

static bool are_tested(const qs_body_def *a, const qs_body_def *b)
{
    return (a->collides_with >> b->layer & 1) && (b->collides_with >> a->layer & 1) &&
           (a->group == 0 || a->group != b->group);
}

typedef struct query {
    const qs_troop *troop;
    size_t first; /* members before this have been paired with the seeker already */
    const qs_neighbour *seeker;
    qs_neighbour_visitor *visit;
    void *context;
} query;

static void descend(const query *search, branch at)
{
    qs_rect box = search->seeker->box;
    if (at.to <= search->first || !qs_rects_meet(box, search->troop->nodes.items[at.node]))
        return;
    if (at.to - at.from > LEAF_SIZE) {
        descend(search, half(at, false));
        descend(search, half(at, true));
        return;
    }
    for (size_t i = at.from > search->first ? at.from : search->first; i < at.to; i++) {
        const qs_neighbour *member = &search->troop->members.items[i];
        qs_subject *a = search->seeker->subject, *b = member->subject;
        if (qs_rects_meet(box, member->box) && are_tested(a->actor->def, b->actor->def))
            search->visit(search->context, a->id < b->id ? a : b, a->id < b->id ? b : a);
    }
}

/* Only the smaller troop needs a tree, so a few targets among many bullets cost little. */
static bool pair_troops(qs_troop *one, qs_troop *other, query search)
{
    qs_troop *small = one->members.count < other->members.count ? one : other;
    const qs_troop *large = small == one ? other : one;
    branch root = {1, 0, small->members.count};
    if (small->nodes.count == 0) {
        if (!QS_RESERVE(&small->nodes, root.to + 1))
            return false;
        small->nodes.count = root.to + 1;
        build(small, root);
    }
    search.troop = small;
    for (size_t i = 0; i < large->members.count; i++) {
        search.seeker = &large->members.items[i];
        search.first = one == other ? i + 1 : 0;
        if (qs_rects_meet(search.seeker->box, small->nodes.items[root.node]))
            descend(&search, root);
    }
    return true;
}

bool qs_neighbourhood_visit(qs_neighbourhood *all, qs_neighbour_visitor *visit, void *context)
{
    for (size_t i = 0; i < QS_COUNT(all->troops); i++) {
        qs_troop *one = &all->troops[i];
        for (size_t k = i; k < QS_COUNT(all->troops) && one->members.count > 0; k++) {
            qs_troop *other = &all->troops[k];
            bool admitted = (one->admits >> k / 2 & 1) && (other->admits >> i / 2 & 1);
            bool both_static = i % 2 == 1 && k % 2 == 1;
            if (admitted && !both_static &&
                !pair_troops(one, other, (query){.visit = visit, .context = context}))
                return false;
        }
        one->members.count = one->nodes.count = 0;
        one->admits = 0;
    }
    return true;
}

void qs_neighbourhood_free(qs_neighbourhood *all)
{
    for (size_t i = 0; i < QS_COUNT(all->troops); i++)
        QS_FREE_ALL(all->troops[i].members.items, all->troops[i].nodes.items);
}
