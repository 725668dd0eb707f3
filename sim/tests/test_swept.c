/* Continuous motion. Every world here ticks once a second, so a velocity is a move. */
#include "tests/support/figures.h"
#include "tests/support/worlds.h"

/* The time at which two bodies begin in the first frame; INFINITY if they do not. */
static double time_of_impact(qs_body_def a, qs_body_def b)
{
    qs_world *world = qs_test_world(qs_world_defaults(), "motion=swept");
    qs_test_add(world, a);
    qs_test_add(world, b);
    qs_test_step(world, 1);
    size_t count;
    const qs_event *events = qs_world_events(world, &count);
    double t = count ? events[0].t : INFINITY;
    qs_world_destroy(world);
    return t;
}

static double distance_at(GEOSContextHandle_t geos, qs_figure a, qs_figure b, double t)
{
    qs_figure *figures[] = {&a, &b};
    for (int i = 0; i < 2; i++) {
        qs_body_def *def = &figures[i]->def;
        def->position = qs_along(def->position, def->velocity, t);
        def->angle += def->spin * t;
        qs_figure_place(figures[i], geos);
    }
    double distance = 0;
    assert_true(GEOSDistance_r(geos, a.core, b.core, &distance));
    qs_figure_release(&a);
    qs_figure_release(&b);
    return distance - a.def.radius - b.def.radius;
}

static qs_figure random_mover(GEOSContextHandle_t geos, qs_random *random, bool spins)
{
    qs_figure figure = qs_figure_random(geos, random, false);
    figure.def.position = qs_test_vector(random, 30);
    figure.def.velocity = qs_add(qs_scale(figure.def.position, -1.5), qs_test_vector(random, 8));
    if (qs_test_one_in(random, 2)) /* close by, and heading anywhere */
        figure.def.position = qs_test_vector(random, 10);
    figure.def.spin = spins ? qs_random_between(random, -720, 720) : 0;
    return figure;
}

static void shapes_touch_at_the_time_of_impact_and_not_before(void **state)
{
    (void)state;
    GEOSContextHandle_t geos = GEOS_init_r();
    qs_random random = qs_random_stream(1, "impacts");
    int hits = 0;
    for (int i = 0; i < 4000; i++) {
        qs_figure a = random_mover(geos, &random, i % 3 > 0);
        qs_figure b = random_mover(geos, &random, i % 3 > 1);
        double t = time_of_impact(qs_figure_def(&a), qs_figure_def(&b));
        if (t <= 1) {
            hits++;
            assert_true(distance_at(geos, a, b, t) < 1e-9);
        }
        for (int sample = 0; t > 0 && sample <= 24; sample++)
            assert_true(distance_at(geos, a, b, fmin(t - 1e-7, 1) * sample / 24) > 0);
    }
    assert_in_range(hits, 1000, 3500);
    GEOS_finish_r(geos);
}

static void a_ball_that_leaves_a_corner_does_not_touch_it(void **state)
{
    (void)state;
    qs_body_def ball = qs_test_circle(16, -16, 8);
    ball.velocity = (qs_vec2){50, 10};
    assert_true(isinf(time_of_impact(ball, qs_test_box(0, 0, 20, 20))));
    ball.position = (qs_vec2){13, -17.5};
    assert_true(isinf(time_of_impact(ball, qs_test_box(0, 0, 20, 20))));
}

static void no_speed_skips_a_wall_of_no_thickness(void **state)
{
    (void)state;
    qs_body_def wall = qs_test_box(100, 0, 0, 2);
    wall.is_static = true;
    for (int digits = 3; digits < 300; digits += 7) {
        qs_body_def point = qs_test_circle(0, 0, 0);
        point.velocity.x = pow(10, digits);
        ASSERT_NEAR(time_of_impact(point, wall) * point.velocity.x, 100, 1e-9);
        point.position.y = 1.000001;
        assert_true(isinf(time_of_impact(point, wall)));
    }
}

static void touching_only_at_the_start_does_not_prolong_a_contact(void **state)
{
    (void)state;
    static const struct {
        double start; /* it moves 4 to the right, and then leaves */
        qs_vec2 leaving;
        uint64_t contacts;
    } cases[] = {{-6, {-4, 0}, 0},
                 {-6, {0, 4}, 0},
                 {-6, {0, 0}, 1},
                 {-6, {1, 4}, 1},
                 {-5.999, {-400, 0}, 1}};
    for (size_t i = 0; i < QS_COUNT(cases); i++) {
        qs_world *world = qs_test_world(qs_world_defaults(), "motion=swept");
        qs_body_def ball = qs_test_circle(cases[i].start, 0, 1);
        ball.velocity.x = 4;
        qs_body_id id = qs_test_add(world, ball);
        qs_test_add(world, qs_test_circle(0, 0, 1));
        qs_test_step(world, 1);
        assert_int_equal(qs_test_stats(world).begins, 1);
        assert_int_equal(qs_body_set_velocity(world, id, cases[i].leaving, NULL), QS_OK);
        qs_test_step(world, 1);
        assert_int_equal(qs_test_stats(world).contacts, cases[i].contacts);
        qs_world_destroy(world);
    }
}

/* Fires a point at two posts that it reaches at the same instant; returns how many it hits. */
static uint64_t hits_on_twin_posts(qs_hit_action action, qs_body_id *first)
{
    qs_world *world = qs_test_world(qs_world_defaults(), "motion=swept response=slide");
    qs_body_def bullet = qs_test_circle(0, 0, 0);
    bullet.velocity.x = 70;
    bullet.on_hit = action;
    qs_test_add(world, bullet);
    for (int i = 0; i < 2; i++) {
        qs_body_def post = qs_test_box(31, 0, 2, 10 + 1000 * i);
        post.is_static = true;
        post.blocks = i ? QS_ALL_LAYERS : 0;
        qs_test_add(world, post);
    }
    qs_test_step(world, 1);
    size_t count;
    *first = qs_world_events(world, &count)->b;
    ASSERT_NEAR(qs_test_state(world, 1).position.x, 30, 1e-9);
    qs_world_destroy(world);
    return count;
}

static void ties_go_in_creation_order(void **state)
{
    (void)state;
    qs_body_id first;
    assert_int_equal(hits_on_twin_posts(QS_HIT_REMOVE, &first), 1);
    assert_int_equal(first, 2);
    assert_int_equal(hits_on_twin_posts(QS_HIT_STOP, &first), 2);
    assert_int_equal(first, 2);
}

static void a_stopped_body_is_met_where_it_stopped(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "motion=swept");
    qs_body_def first = qs_test_circle(0, 0, 1);
    first.velocity.x = 100;
    first.on_hit = QS_HIT_STOP;
    qs_body_def late = qs_test_circle(20, -82, 0.5);
    late.velocity.y = 100;
    qs_test_add(world, first);
    qs_test_add(world, qs_test_circle(22, 0, 1));
    qs_test_add(world, late);
    qs_test_step(world, 1);
    size_t count;
    const qs_event *events = qs_world_events(world, &count);
    assert_int_equal(count, 2);
    ASSERT_NEAR(events[0].t, 0.2, 1e-12);
    ASSERT_NEAR(events[1].t, 0.805, 1e-12);
    ASSERT_NEAR(events[1].point.y, -1, 1e-9);
    ASSERT_NEAR(events[1].normal.y, -1, 1e-9);
    qs_world_destroy(world);
}

static void clamp_applies_from_the_instant_of_touching(void **state)
{
    (void)state;
    for (int radius = 0; radius <= 2; radius += 2) {
        qs_world *world = qs_test_world(qs_world_defaults(), "motion=swept");
        qs_body_def ball = qs_test_circle(0.1, 0, radius);
        ball.velocity = (qs_vec2){1000, 30};
        qs_body_def wall = qs_test_box(102, 0, 4, 400);
        wall.is_static = true;
        wall.blocks = QS_ALL_LAYERS;
        qs_test_add(world, ball);
        qs_test_add(world, wall);
        for (int frame = 1; frame <= 3; frame++) {
            qs_test_step(world, 1);
            ASSERT_NEAR(qs_test_state(world, 1).position.x, 100, 0);
            ASSERT_NEAR(qs_test_state(world, 1).position.y, 30 * frame, 1e-9);
        }
        qs_world_destroy(world);
    }
}

static void the_shortcuts_of_sampling_are_refused(void **state)
{
    (void)state;
    static const char *const refused[] = {"motion=swept narrowphase=outline",
                                          "motion=swept narrowphase=vertex",
                                          "motion=swept tile_test=point"};
    for (size_t i = 0; i < QS_COUNT(refused); i++) {
        qs_world *world;
        assert_int_equal(qs_test_create(qs_world_defaults(), refused[i], &world, NULL), QS_INVALID);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_touch_at_the_time_of_impact_and_not_before),
        cmocka_unit_test(a_ball_that_leaves_a_corner_does_not_touch_it),
        cmocka_unit_test(no_speed_skips_a_wall_of_no_thickness),
        cmocka_unit_test(touching_only_at_the_start_does_not_prolong_a_contact),
        cmocka_unit_test(ties_go_in_creation_order),
        cmocka_unit_test(a_stopped_body_is_met_where_it_stopped),
        cmocka_unit_test(clamp_applies_from_the_instant_of_touching),
        cmocka_unit_test(the_shortcuts_of_sampling_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
