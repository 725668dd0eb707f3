#include "geometry/runs.h"

#include "geometry/orient.h"

enum {
    USUAL_RUN = 16
};

void qs_runs_build(qs_runs *runs, const qs_vec2 *points, uint32_t count)
{
    uint32_t total = 1;
    while (total < QS_MOST_RUNS && total * USUAL_RUN < count)
        total *= 2;
    uint32_t length = (count + total - 1) / total;
    runs->edges = count;
    runs->run_length = length;
    runs->run_count = total;
    for (uint32_t run = 0; run < total; run++) {
        qs_rect box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        for (uint32_t i = run * length; i <= (run + 1) * length && i <= count; i++) {
            qs_vec2 point = points[i < count ? i : 0];
            box = qs_rect_union(box, (qs_rect){point, point});
        }
        runs->boxes[total + run] = box;
    }
    for (size_t node = total - 1; node > 0; node--)
        runs->boxes[node] = qs_rect_union(runs->boxes[2 * node], runs->boxes[2 * node + 1]);
}

/* The largest box that starts where this one ends; 0 after the last. */
static uint32_t following(uint32_t node)
{
    while (node % 2 == 1)
        node /= 2;
    return node ? node + 1 : 0;
}

static bool has_side_between(const qs_vec2 triangle[3], qs_rect box)
{
    for (int i = 0; i < 3; i++) {
        qs_vec2 from = triangle[i];
        qs_vec2 to = triangle[(i + 1) % 3];
        qs_vec2 innermost = {to.y > from.y ? box.min.x : box.max.x,
                             to.x > from.x ? box.max.y : box.min.y};
        if (!qs_equal(from, to) && qs_orient(from, to, innermost) < 0)
            return true;
    }
    return false;
}

uint32_t qs_runs_next(const qs_runs *runs, const qs_vec2 triangle[3], uint32_t *first)
{
    if (runs->run_count == 1)
        return runs->edges;
    qs_rect box = qs_rect_union(qs_rect_between(triangle[0], triangle[1]),
                                (qs_rect){triangle[2], triangle[2]});
    uint32_t node = *first < runs->edges ? runs->run_count + *first / runs->run_length : 0;
    while (node) {
        if (!qs_rects_meet(box, runs->boxes[node]) ||
            has_side_between(triangle, runs->boxes[node])) {
            node = following(node);
        } else if (node < runs->run_count) {
            node *= 2;
        } else {
            uint32_t start = (node - runs->run_count) * runs->run_length;
            *first = start > *first ? start : *first;
            return start + runs->run_length < runs->edges ? start + runs->run_length : runs->edges;
        }
    }
    return 0;
}
