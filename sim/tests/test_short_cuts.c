/* Pairs that a short cut in the search might lose, and ones that it must spare. A frame is a
 * second. */
#include "tests/support/worlds.h"

static qs_body_def bullet(qs_vec2 from, qs_vec2 move)
{
    qs_body_def def = qs_test_circle(from.x, from.y, 2);
    def.velocity = move;
    return def;
}

static bool has_begun(const qs_world *world, qs_body_id a, qs_body_id b)
{
    size_t count;
    const qs_event *events = qs_world_events(world, &count);
    for (size_t i = 0; i < count; i++)
        if (events[i].type == QS_BEGIN && events[i].a == a && events[i].b == b)
            return true;
    return false;
}

/* The root moves first, and so the shield is at (128, 64) by the time that the bullet is. */
static void a_bullet_meets_a_later_body_that_its_root_has_moved(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "");
    qs_body_def shield = qs_test_circle(0, 64, 2);
    shield.attach = qs_test_add(world, bullet((qs_vec2){0, 0}, (qs_vec2){128, 0}));
    qs_body_id shot = qs_test_add(world, bullet((qs_vec2){128, 16}, (qs_vec2){0, 128}));
    qs_body_id target = qs_test_add(world, shield);
    qs_test_step(world, 1);
    assert_true(has_begun(world, shot, target));
    qs_world_destroy(world);
}

/* The arrow stops at (64, 0), half way along its move. */
static void a_bullet_meets_another_where_a_hit_has_stopped_it(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "");
    qs_body_def arrow = bullet((qs_vec2){0, 0}, (qs_vec2){128, 0});
    arrow.on_hit = QS_HIT_STOP;
    qs_body_id first = qs_test_add(world, arrow);
    qs_body_id second = qs_test_add(world, bullet((qs_vec2){64, -64}, (qs_vec2){0, 128}));
    qs_test_add(world, qs_test_circle(70, 0, 5));
    qs_test_step(world, 1);
    assert_true(has_begun(world, first, second));
    qs_world_destroy(world);
}

/* Each sub-step is (3, 4), and each target is exactly 5 to the side of one. */
static void a_bullet_meets_all_that_it_only_grazes(void **state)
{
    (void)state;
    for (int steps = 2; steps < 100; steps += 7) {
        qs_world *world = qs_test_world(qs_world_defaults(), "step=7");
        for (int i = 1; i <= steps; i++)
            qs_test_add(world, qs_test_circle(3 * i + 4, 4 * i - 3, 3));
        qs_body_id shot =
            qs_test_add(world, bullet((qs_vec2){0, 0}, (qs_vec2){3 * steps, 4 * steps}));
        qs_test_step(world, 1);
        for (qs_body_id target = 1; target < shot; target++)
            assert_true(has_begun(world, target, shot));
        qs_world_destroy(world);
    }
}

/* The first is held at y = 98 from x = 48 on, and ends at (256, 98). Its line ends at (256, 306).
 */
static void a_bullet_that_runs_along_a_bound_meets_what_is_there(void **state)
{
    (void)state;
    qs_world_def def = qs_world_defaults();
    def.bounds = &(qs_rect){{-100, -100}, {1000, 100}};
    qs_world *world = qs_test_world(def, "");
    qs_body_id first = qs_test_add(world, bullet((qs_vec2){0, 50}, (qs_vec2){256, 256}));
    qs_body_id second = qs_test_add(world, bullet((qs_vec2){320, 97}, (qs_vec2){-128, 0}));
    qs_body_id target = qs_test_add(world, qs_test_circle(160, 96, 3));
    qs_test_step(world, 1);
    assert_true(has_begun(world, first, target));
    assert_true(has_begun(world, first, second));
    qs_world_destroy(world);
}

/* All the targets are in the box around its move, and only those on the diagonal are in its way. */
static void only_what_is_near_a_bullets_line_is_a_candidate(void **state)
{
    (void)state;
    for (int is_removed = 0; is_removed <= 1; is_removed++) {
        qs_world_def def = qs_world_defaults();
        def.bounds = is_removed ? &(qs_rect){{-10, -10}, {60, 60}} : NULL;
        qs_world *world = qs_test_world(def, "");
        for (int row = 1; row <= 3; row++)
            for (int column = 1; column <= 3; column++)
                qs_test_add(world, qs_test_circle(16 * column, 16 * row, 1));
        qs_body_def shot = bullet((qs_vec2){0, 0}, (qs_vec2){96, 96});
        shot.on_wall = QS_WALL_REMOVE;
        qs_test_add(world, shot);
        qs_test_step(world, 1);
        assert_int_equal(qs_test_stats(world).begins, 3);
        assert_int_equal(qs_test_stats(world).candidates, 3);
        qs_world_destroy(world);
    }
}

/* Bouncing takes the ball out of its box, again and again. */
static void a_body_that_leaves_its_box_is_not_tested_against_a_whole_level(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "response=block");
    for (int i = 0; i < 5000; i++) {
        qs_body_def wall = qs_test_box(200 * i, 0, 20, 100);
        wall.is_static = true;
        wall.blocks = QS_ALL_LAYERS;
        qs_test_add(world, wall);
    }
    qs_body_def ball = qs_test_circle(100, 0, 5);
    ball.on_wall = QS_WALL_BOUNCE;
    ball.velocity = (qs_vec2){15, 0};
    qs_body_id id = qs_test_add(world, ball);
    for (int frame = 1; frame <= 200; frame++) {
        qs_test_step(world, 1);
        assert_in_range(qs_test_state(world, id).position.x, 14, 186);
        assert_true(frame < 3 || qs_test_stats(world).box_tests < 1000);
    }
    qs_world_destroy(world);
}

static void a_rod_that_is_turned_away_and_back_has_one_contact(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "margin=0");
    qs_body_id rod = qs_test_add(world, qs_test_box(0, 0, 100, 2));
    qs_test_add(world, qs_test_circle(45, 0, 3));
    for (int frame = 0; frame < 9; frame++) {
        bool is_away = frame == 5;
        assert_int_equal(qs_body_set_angle(world, rod, is_away ? 90 : 0, NULL), QS_OK);
        qs_test_step(world, 1);
        assert_int_equal(qs_test_stats(world).contacts, !is_away);
    }
    qs_world_destroy(world);
}

static void circles_beyond_the_range_of_floats_touch(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "margin=0");
    qs_test_add(world, qs_test_circle(1e50, 0, 3));
    for (int i = 1; i < 6; i++)
        qs_test_add(world, qs_test_circle(1e50, 5 * i, 3));
    qs_test_step(world, 1);
    assert_int_equal(qs_test_stats(world).contacts, 5);
    qs_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bullet_meets_a_later_body_that_its_root_has_moved),
        cmocka_unit_test(a_bullet_meets_another_where_a_hit_has_stopped_it),
        cmocka_unit_test(a_bullet_meets_all_that_it_only_grazes),
        cmocka_unit_test(a_bullet_that_runs_along_a_bound_meets_what_is_there),
        cmocka_unit_test(only_what_is_near_a_bullets_line_is_a_candidate),
        cmocka_unit_test(a_body_that_leaves_its_box_is_not_tested_against_a_whole_level),
        cmocka_unit_test(a_rod_that_is_turned_away_and_back_has_one_contact),
        cmocka_unit_test(circles_beyond_the_range_of_floats_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
