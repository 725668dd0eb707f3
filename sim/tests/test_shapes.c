/* The three narrowphases, and polygon validation, against GEOS and exact arithmetic. */
#include "tests/support/figures.h"
#include "tests/support/worlds.h"

enum {
    SOLID,
    OUTLINE,
    VERTEX,
    NARROWPHASES
};

static const char *const settings[NARROWPHASES] = {"narrowphase=solid", "narrowphase=outline",
                                                   "narrowphase=vertex"};

/* Small enough to matter, and large enough that squares of lattice distances stay exact. */
static const double nudge = 0x1p-20;

typedef struct bench {
    GEOSContextHandle_t geos;
    qs_world *worlds[NARROWPHASES];
    size_t verdicts[NARROWPHASES][3];
    size_t faults;
} bench;

static int set_up(void **state)
{
    bench *self = test_calloc(1, sizeof *self);
    self->geos = GEOS_init_r();
    for (int i = 0; i < NARROWPHASES; i++)
        self->worlds[i] = qs_test_world(qs_world_defaults(), settings[i]);
    *state = self;
    return 0;
}

static int tear_down(void **state)
{
    bench *self = *state;
    for (int i = 0; i < NARROWPHASES; i++)
        qs_world_destroy(self->worlds[i]);
    GEOS_finish_r(self->geos);
    test_free(self);
    return 0;
}

/* The begin event of two bodies alone in `world`, or NULL. */
static const qs_event *meet(qs_world *world, qs_body_def a, qs_body_def b)
{
    qs_body_id first = qs_test_add(world, a);
    qs_body_id second = qs_test_add(world, b);
    qs_test_step(world, 60);
    assert_true(qs_body_remove(world, first) && qs_body_remove(world, second));
    size_t count;
    const qs_event *events = qs_world_events(world, &count);
    return count > 0 && events[count - 1].a == first ? &events[count - 1] : NULL;
}

static const char *fault_in_begin(const qs_event *begin, const qs_figure *a, const qs_figure *b)
{
    if (!(fabs(qs_length(begin->normal) - 1) < 1e-9))
        return "the normal is not a unit vector";
    if (!(qs_figure_distance(a, begin->point) < 1e-6 || qs_figure_distance(b, begin->point) < 1e-6))
        return "the point is in neither shape";
    if (!qs_figure_is_convex(a) || !qs_figure_is_convex(b))
        return NULL;
    qs_vec2 gap = qs_figures_gap(a, b);
    if (qs_length(gap) > 1e-3 && qs_dot(gap, begin->normal) < qs_length(gap) * (1 - 1e-6))
        return "the normal is not the shortest way from a to b";
    return NULL;
}

static void judge(bench *self, int narrowphase, const qs_figure *a, const qs_figure *b,
                  qs_verdict verdict)
{
    const qs_event *begin = meet(self->worlds[narrowphase], qs_figure_def(a), qs_figure_def(b));
    const char *fault = begin && narrowphase == SOLID ? fault_in_begin(begin, a, b) : NULL;
    if (verdict == (begin ? QS_APART : QS_TOUCHING))
        fault = begin ? "a contact between shapes that are apart" : "a missed contact";
    self->verdicts[narrowphase][verdict]++;
    if (fault && self->faults++ < 5) {
        print_error("%s: %s\n", settings[narrowphase], fault);
        qs_figure_print(a);
        qs_figure_print(b);
    }
}

/* Returns whether the solids touch. */
static bool check_pair(bench *self, qs_figure *a, qs_figure *b)
{
    qs_figure_place(a, self->geos);
    qs_figure_place(b, self->geos);
    bool touching = qs_figures_solid(a, b) == QS_TOUCHING;
    judge(self, SOLID, a, b, touching ? QS_TOUCHING : QS_APART);
    judge(self, OUTLINE, a, b, touching ? qs_figures_outline(a, b) : QS_APART);
    judge(self, VERTEX, a, b, touching ? qs_figures_vertex(a, b) : QS_APART);
    qs_figure_release(a);
    qs_figure_release(b);
    return touching;
}

static void assert_sound_and_varied(const bench *self)
{
    assert_int_equal(self->faults, 0);
    assert_true(self->verdicts[SOLID][QS_APART] > 5000);
    for (int i = 0; i < NARROWPHASES; i++)
        assert_true(self->verdicts[i][QS_TOUCHING] > 5000);
    assert_true(self->verdicts[OUTLINE][QS_APART] > self->verdicts[SOLID][QS_APART] + 500);
    assert_true(self->verdicts[VERTEX][QS_APART] > self->verdicts[SOLID][QS_APART] + 20);
}

static void random_pairs_agree_with_geos(void **state)
{
    bench *self = *state;
    qs_random random = qs_random_stream(1, "random pairs");
    for (int i = 0; i < 30000; i++) {
        qs_figure a = qs_figure_random(self->geos, &random, false);
        qs_figure b = qs_figure_random(self->geos, &random, false);
        check_pair(self, &a, &b);
    }
    assert_sound_and_varied(self);
}

/* Walks b away from a until they part, so that many pairs share just an edge or a vertex. */
static void lattice_pairs_agree_exactly(void **state)
{
    static const qs_vec2 ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    bench *self = *state;
    qs_random random = qs_random_stream(1, "lattice pairs");
    size_t grazes = 0;
    while (self->verdicts[SOLID][QS_APART] + self->verdicts[SOLID][QS_TOUCHING] < 70000) {
        qs_figure a = qs_figure_random(self->geos, &random, true);
        qs_figure b = qs_figure_random(self->geos, &random, true);
        qs_vec2 way = ways[qs_random_below(&random, QS_COUNT(ways))];
        int steps = 0;
        for (; check_pair(self, &a, &b); steps++)
            b.def.position = qs_add(b.def.position, way);
        b.def.position = qs_along(b.def.position, way, nudge - 1);
        if (steps > 0 && !check_pair(self, &a, &b))
            grazes++;
    }
    assert_sound_and_varied(self);
    assert_true(grazes > 2000);
}

/* However a polygon is split into convex pieces, the cuts join its vertices. */
static void inner_diagonals_are_solid_but_no_outline(void **state)
{
    bench *self = *state;
    qs_random random = qs_random_stream(1, "diagonals");
    for (int round = 0; round < 300; round++) {
        qs_figure polygon = qs_figure_random_polygon(self->geos, &random, true);
        for (size_t i = 0; i < polygon.def.point_count; i++) {
            for (size_t j = 0; j < i; j++) {
                qs_vec2 middle = qs_scale(qs_add(polygon.points[i], polygon.points[j]), 0.5);
                qs_figure dot = {.def = qs_test_circle(middle.x, middle.y, round % 2 * 0.125)};
                check_pair(self, &polygon, &dot);
            }
        }
    }
    assert_int_equal(self->faults, 0);
    assert_true(self->verdicts[OUTLINE][QS_APART] > self->verdicts[SOLID][QS_APART] + 1000);
}

static void pythagorean_distances_touch_exactly(void **state)
{
    static const double triples[][3] = {{3, 4, 5},    {5, 12, 13},  {8, 15, 17},
                                        {20, 21, 29}, {28, 45, 53}, {65, 72, 97}};
    bench *self = *state;
    for (size_t i = 0; i < QS_COUNT(triples); i++) {
        double x = triples[i][0];
        double y = triples[i][1];
        double length = triples[i][2];
        const qs_figure reached[] = {
            {.def = qs_test_circle(0, 0, 1)},
            {.def = qs_test_box(-1, -2, 2, 4)},
            {.def = qs_body_defaults(), .points = {{-y, x}, {2 * y, -2 * x}}},
        };
        for (size_t j = 0; j < QS_COUNT(reached); j++) {
            qs_figure a = reached[j];
            if (!qs_is_zero(a.points[0])) {
                a.def.shape = QS_SEGMENT;
                a.def.point_count = 2;
            }
            qs_figure b = {.def = qs_test_circle(x, y, length - a.def.radius)};
            assert_true(check_pair(self, &a, &b));
            b.def.position.x += nudge;
            assert_false(check_pair(self, &b, &a));
        }
        /* Outlines also meet from within. */
        qs_body_def ring = qs_test_circle(0, 0, length + 2);
        assert_non_null(meet(self->worlds[OUTLINE], ring, qs_test_circle(x, y, 2)));
        assert_null(meet(self->worlds[OUTLINE], ring, qs_test_circle(x - nudge, y, 2)));
    }
    assert_int_equal(self->faults, 0);
}

static void overlapping_boxes_part_by_the_shortest_way(void **state)
{
    static const qs_vec2 ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    bench *self = *state;
    for (size_t i = 0; i < QS_COUNT(ways); i++) {
        qs_vec2 at = qs_along((qs_vec2){0.25, 0.25}, ways[i], 4);
        const qs_body_def others[] = {qs_test_box(at.x, at.y, 2, 2), qs_test_circle(at.x, at.y, 1)};
        for (size_t j = 0; j < QS_COUNT(others); j++) {
            const qs_event *begin = meet(self->worlds[SOLID], qs_test_box(0, 0, 10, 10), others[j]);
            assert_true(begin && qs_equal(begin->normal, ways[i]));
            begin = meet(self->worlds[SOLID], others[j], qs_test_box(0, 0, 10, 10));
            assert_true(begin && qs_equal(begin->normal, qs_negate(ways[i])));
        }
    }
}

/* On so small a lattice most rings cross, touch or retrace themselves, or have no area. */
static void polygons_are_refused_as_geos_refuses_them(void **state)
{
    bench *self = *state;
    qs_random random = qs_random_stream(1, "validation");
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        qs_figure ring = {.def = qs_body_defaults()};
        ring.def.shape = QS_POLYGON;
        ring.def.point_count = 3 + qs_random_below(&random, 5);
        for (size_t i = 0; i < ring.def.point_count; i++) {
            ring.points[i].x = qs_random_below(&random, 4);
            ring.points[i].y = qs_random_below(&random, 4);
        }
        qs_body_def def = qs_figure_def(&ring);
        bool simple = qs_figure_is_simple(self->geos, def.points, def.point_count);
        if (qs_body_add(self->worlds[SOLID], &def, NULL, NULL) != (simple ? QS_OK : QS_INVALID)) {
            qs_figure_print(&ring);
            fail_msg("this polygon should be %s", simple ? "accepted" : "refused");
        }
        accepted += simple;
    }
    assert_in_range(accepted, 2000, 18000);
}

#define SHAPE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHAPE_TEST(random_pairs_agree_with_geos),
        SHAPE_TEST(lattice_pairs_agree_exactly),
        SHAPE_TEST(inner_diagonals_are_solid_but_no_outline),
        SHAPE_TEST(pythagorean_distances_touch_exactly),
        SHAPE_TEST(overlapping_boxes_part_by_the_shortest_way),
        SHAPE_TEST(polygons_are_refused_as_geos_refuses_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
