/* What the public header promises about errors, ids, settings and sizes. */
#include <string.h>

#include "tests/support/worlds.h"

static int set_up(void **state)
{
    *state = qs_test_world(qs_world_defaults(), "");
    return 0;
}

static int tear_down(void **state)
{
    qs_world_destroy(*state);
    return 0;
}

static void assert_mentions(const qs_error *error, const char *text)
{
    if (!strstr(error->message, text))
        fail_msg("expected '%s' in: %s", text, error->message);
}

static void assert_body_refused(qs_world *world, qs_body_def def)
{
    qs_error error = {0};
    assert_int_equal(qs_body_add(world, &def, NULL, &error), QS_INVALID);
    assert_true(strlen(error.message) > 0);
    assert_int_equal(qs_body_add(world, &def, NULL, NULL), QS_INVALID);
}

static void numbers_must_be_finite(void **state)
{
    qs_vec2 points[] = {{0, 0}, {4, 0}, {0, 4}};
    qs_body_def def = qs_body_defaults();
    def.shape = QS_POLYGON;
    def.points = points;
    def.point_count = QS_COUNT(points);
    double *const numbers[] = {
        &def.radius,         &def.position.x,     &def.position.y, &def.velocity.x, &def.velocity.y,
        &def.acceleration.x, &def.acceleration.y, &def.angle,      &def.spin,       &def.friction,
        &def.chase_speed,    &points[1].x,        &points[2].y};
    for (size_t i = 0; i < QS_COUNT(numbers); i++) {
        double good = *numbers[i];
        *numbers[i] = NAN;
        assert_body_refused(*state, def);
        *numbers[i] = INFINITY;
        assert_body_refused(*state, def);
        *numbers[i] = good;
    }
    assert_int_equal(qs_test_add(*state, def), 1);
}

static void bad_bodies_are_refused_and_change_nothing(void **state)
{
    static const qs_vec2 points[] = {{0, 0}, {4, 0}, {0, 4}};
    const qs_body_def bad[] = {
        qs_test_circle(0, 0, -1),
        qs_test_box(0, 0, -1, 1),
        qs_test_box(0, 0, 1, NAN),
        {.size = 0},
        {.size = sizeof *bad, .shape = (qs_shape_kind)99},
        {.size = sizeof *bad, .shape = QS_POLYGON, .point_count = 3},
        {.size = sizeof *bad, .shape = QS_POLYGON, .points = points, .point_count = 2},
        {.size = sizeof *bad, .shape = QS_SEGMENT, .points = points, .point_count = 1},
        {.size = sizeof *bad, .shape = QS_SEGMENT, .points = points, .point_count = 3},
        {.size = sizeof *bad, .layer = QS_LAYER_COUNT},
        {.size = sizeof *bad, .max_speed = -1},
        {.size = sizeof *bad, .max_speed = NAN},
        {.size = sizeof *bad, .on_hit = (qs_hit_action)99},
        {.size = sizeof *bad, .on_wall = (qs_wall_action)99},
    };
    uint64_t hash = qs_world_hash(*state);
    for (size_t i = 0; i < QS_COUNT(bad); i++)
        assert_body_refused(*state, bad[i]);
    assert_int_equal(qs_world_hash(*state), hash);
    assert_int_equal(qs_test_add(*state, qs_body_defaults()), 1);
}

static void bad_worlds_are_refused(void **state)
{
    (void)state;
    static const uint8_t tile = 1;
    qs_world_def bad[7];
    for (size_t i = 0; i < QS_COUNT(bad); i++) {
        bad[i] = qs_world_defaults();
        bad[i].tiles = &tile;
        bad[i].tile_columns = bad[i].tile_rows = 1;
    }
    bad[0].size = 0;
    bad[1].bounds = &(qs_rect){{10, 0}, {0, 10}};
    bad[2].bounds = &(qs_rect){{0, 0}, {10, NAN}};
    bad[3].tile_size.x = 0;
    bad[4].tile_size.y = -16;
    bad[5].tile_origin.x = INFINITY;
    bad[6].vector_path = "abacus";
    for (size_t i = 0; i < QS_COUNT(bad); i++) {
        qs_world *world = NULL;
        qs_error error = {0};
        assert_int_equal(qs_world_create(&bad[i], &world, &error), QS_INVALID);
        assert_null(world);
        assert_true(strlen(error.message) > 0);
    }
}

static void bad_settings_say_what_was_meant(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"brodphase=brute", "did you mean \"broadphase\"?"},
        {"broadphase=quadtre", "did you mean \"quadtree\"?"},
        {"quadtree.capcity=8", "did you mean \"quadtree.capacity\"?"},
        {"motion=zzzzzz", "discrete"},
        {"quadtree.capacity=0", "quadtree.capacity"},
        {"quadtree.capacity=2.5", "quadtree.capacity"},
        {"step=0", "step"},
        {"step=nan", "step"},
        {"step=", "step"},
        {"margin=-1", "margin"},
    };
    for (size_t i = 0; i < QS_COUNT(cases); i++) {
        qs_world *world = NULL;
        qs_error error = {0};
        assert_int_equal(qs_test_create(qs_world_defaults(), cases[i][0], &world, &error),
                         QS_INVALID);
        assert_mentions(&error, cases[i][1]);
    }
}

static void settings_read_back_as_resolved(void **state)
{
    static const qs_setting defaults[] = {
        {"broadphase", "quadtree"}, {"narrowphase", "solid"}, {"response", "clamp"},
        {"motion", "substep"},      {"tile_test", "box"},     {"step", "16"},
        {"margin", "auto"},
    };
    for (size_t i = 0; i < QS_COUNT(defaults); i++)
        assert_string_equal(qs_world_setting(*state, defaults[i].name), defaults[i].value);
    assert_null(qs_world_setting(*state, "gravity"));

    qs_world_def def = qs_world_defaults();
    def.tiles = &(uint8_t){1};
    def.tile_columns = def.tile_rows = 1;
    def.tile_size = (qs_vec2){24, 0.5};
    def.vector_path = "portable";
    qs_world *world = qs_test_world(def, "quadtree.capacity=7");
    assert_string_equal(qs_world_setting(world, "step"), "0.5");
    assert_string_equal(qs_world_setting(world, "quadtree.capacity"), "7");
    assert_string_equal(qs_world_setting(world, "vector_path"), "portable");
    qs_world_destroy(world);
}

static void every_setting_is_described_and_takes_its_default(void **state)
{
    (void)state;
    for (size_t i = 0; qs_setting_at(i); i++) {
        const qs_setting_info *info = qs_setting_at(i);
        assert_true(strlen(info->help) > 0);
        qs_world_def def = qs_world_defaults();
        def.settings = &(qs_setting){info->name, info->initial};
        def.setting_count = 1;
        qs_world *world = NULL;
        assert_int_equal(qs_world_create(&def, &world, NULL), QS_OK);
        qs_world_destroy(world);
    }
}

static void stale_ids_are_noticed(void **state)
{
    qs_world *world = *state;
    qs_body_id gone = qs_test_add(world, qs_test_circle(0, 0, 1));
    qs_test_step(world, 60);
    assert_true(qs_body_remove(world, gone));
    qs_test_step(world, 60);
    qs_body_id next = qs_test_add(world, qs_test_circle(0, 0, 1));
    assert_int_equal(next, gone + 1);

    const qs_body_id stale[] = {0, gone, next + 1, next + (1ULL << 32), UINT64_MAX};
    for (size_t i = 0; i < QS_COUNT(stale); i++) {
        qs_body_state body = {.size = sizeof body};
        size_t waypoints = 1;
        assert_false(qs_body_get(world, stale[i], &body));
        assert_false(qs_body_remove(world, stale[i]));
        assert_int_equal(qs_body_set_velocity(world, stale[i], (qs_vec2){1, 1}, NULL), QS_INVALID);
        qs_body_path(world, stale[i], &waypoints);
        assert_int_equal(waypoints, 0);
    }
    assert_int_equal(qs_test_state(world, next).life, QS_WAITING);
}

static void bad_steps_and_steering_leave_the_world_usable(void **state)
{
    static const double rates[] = {0, -60, NAN, INFINITY};
    qs_body_id id = qs_test_add(*state, qs_test_circle(0, 0, 1));
    for (size_t i = 0; i < QS_COUNT(rates); i++)
        assert_int_equal(qs_world_step(*state, rates[i], NULL), QS_INVALID);
    assert_int_equal(qs_body_set_velocity(*state, id, (qs_vec2){NAN, 0}, NULL), QS_INVALID);
    assert_int_equal(qs_body_set_acceleration(*state, id, (qs_vec2){0, INFINITY}, NULL),
                     QS_INVALID);
    qs_test_step(*state, 60);
    assert_int_equal(qs_test_stats(*state).frame, 1);
    assert_true(qs_is_zero(qs_test_state(*state, id).position));
}

static void a_shorter_definition_takes_defaults_for_the_rest(void **state)
{
    qs_body_def def = qs_test_circle(0, 0, 1);
    def.velocity.x = 60;
    def.size = offsetof(qs_body_def, friction);
    memset((char *)&def + def.size, 0xff, sizeof def - def.size);
    qs_body_id id = qs_test_add(*state, def);
    qs_test_add(*state, qs_test_circle(2, 0, 1));
    qs_test_step(*state, 60);
    ASSERT_NEAR(qs_test_state(*state, id).velocity.x, 60, 0);
    assert_int_equal(qs_test_stats(*state).contacts, 1);

    qs_world_def older = qs_world_defaults();
    older.size = offsetof(qs_world_def, vector_path);
    older.vector_path = "never read";
    qs_world_destroy(qs_test_world(older, ""));
}

static void results_stop_at_the_size_given(void **state)
{
    for (int i = 0; i < 3; i++)
        qs_test_add(*state, qs_test_circle(5, 0, 1));
    qs_test_step(*state, 60);

    qs_body_state body = {.size = offsetof(qs_body_state, velocity), .velocity = {7, 7}};
    assert_true(qs_body_get(*state, 1, &body));
    assert_true(body.position.x == 5 && body.velocity.x == 7);
    assert_int_equal(body.size, offsetof(qs_body_state, velocity));

    qs_frame_stats stats = {.size = offsetof(qs_frame_stats, contacts), .contacts = 77};
    qs_world_stats(*state, &stats);
    assert_true(stats.bodies == 3 && stats.contacts == 77);

    qs_contact contacts[3] = {0};
    assert_int_equal(qs_world_contacts(*state, NULL, 0), 3);
    assert_int_equal(qs_world_contacts(*state, contacts, 2), 3);
    assert_true(contacts[1].a == 1 && contacts[1].b == 3 && contacts[2].a == 0);
}

static void assert_step_blames(const char *settings, qs_body_def culprit)
{
    qs_world *world = qs_test_world(qs_world_defaults(), settings);
    qs_test_add(world, qs_test_box(0, 0, 1e13, 10));
    qs_body_id id = qs_test_add(world, culprit);
    qs_error error = {0};
    assert_int_equal(qs_world_step(world, 1, &error), QS_LIMIT);
    assert_int_equal(error.body, id);
    assert_int_not_equal(qs_world_step(world, 1, NULL), QS_OK);
    qs_world_destroy(world);
}

static void a_runaway_body_is_named(void **state)
{
    (void)state;
    qs_body_def endless = qs_test_circle(0, 0, 1);
    endless.velocity.x = 1e12;
    assert_step_blames("", endless);

    qs_body_def overflowing[4];
    for (size_t i = 0; i < QS_COUNT(overflowing); i++)
        overflowing[i] = qs_test_box(0, 0, 1, 1);
    overflowing[0].velocity.y = overflowing[0].acceleration.y = 1e308;
    overflowing[1].position.x = overflowing[1].velocity.x = 1e308;
    overflowing[2].angle = overflowing[2].spin = 1e308;
    overflowing[3].velocity.x = 10;
    overflowing[3].friction = 1e308;
    for (size_t i = 0; i < QS_COUNT(overflowing); i++) {
        assert_step_blames("motion=discrete", overflowing[i]);
        assert_step_blames("motion=substep", overflowing[i]);
    }
}

static void a_path_shows_where_a_body_stopped(void **state)
{
    (void)state;
    qs_world_def def = qs_world_defaults();
    def.record_paths = true;
    qs_world *world = qs_test_world(def, "");
    qs_body_def bullet = qs_test_circle(0, 0, 1);
    bullet.velocity.x = 64;
    bullet.on_hit = QS_HIT_STOP;
    qs_body_id id = qs_test_add(world, bullet);
    qs_test_add(world, qs_test_circle(32, 0, 1));
    qs_test_step(world, 1);

    size_t count = 0;
    const qs_waypoint *path = qs_body_path(world, id, &count);
    assert_true(count >= 2);
    assert_true(path[count - 2].t == 0.5 && path[count - 2].position.x == 32);
    assert_true(path[count - 1].t == 1 && path[count - 1].position.x == 32);
    qs_world_destroy(world);
}

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(numbers_must_be_finite),
        WORLD_TEST(bad_bodies_are_refused_and_change_nothing),
        cmocka_unit_test(bad_worlds_are_refused),
        cmocka_unit_test(bad_settings_say_what_was_meant),
        WORLD_TEST(settings_read_back_as_resolved),
        cmocka_unit_test(every_setting_is_described_and_takes_its_default),
        WORLD_TEST(stale_ids_are_noticed),
        WORLD_TEST(bad_steps_and_steering_leave_the_world_usable),
        WORLD_TEST(a_shorter_definition_takes_defaults_for_the_rest),
        WORLD_TEST(results_stop_at_the_size_given),
        cmocka_unit_test(a_runaway_body_is_named),
        cmocka_unit_test(a_path_shows_where_a_body_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
