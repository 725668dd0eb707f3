/* The `slide` response, in every motion. */
#include "base/trig.h"
#include "tests/support/worlds.h"

static const char *const motions[] = {"response=slide motion=swept", "response=slide",
                                      "response=slide motion=discrete"};

static void add_wall(qs_world *world, qs_body_def def)
{
    def.is_static = true;
    def.blocks = QS_ALL_LAYERS;
    qs_test_add(world, def);
}

static void add_outline(qs_world *world, qs_shape_kind shape, const qs_vec2 *points, size_t count)
{
    qs_body_def def = qs_body_defaults();
    def.shape = shape;
    def.points = points;
    def.point_count = count;
    add_wall(world, def);
}

static qs_vec2 push(qs_world *world, qs_body_id id, qs_vec2 move)
{
    assert_int_equal(qs_body_set_velocity(world, id, move, NULL), QS_OK);
    qs_test_step(world, 1);
    return qs_test_state(world, id).position;
}

/* ---- Pens: a star of sharp wedges, with walls of no thickness ---- */

enum {
    MOST_CORNERS = 14
};

typedef struct pen {
    qs_vec2 centre, corners[MOST_CORNERS];
    uint32_t count;
} pen;

static pen random_pen(qs_random *random)
{
    pen made = {.count = 3 + qs_random_below(random, MOST_CORNERS - 2)};
    made.centre = qs_test_vector(random, qs_random_log_between(random, 1, 1e6));
    for (uint32_t i = 0; i < made.count; i++)
        made.corners[i] = qs_along(made.centre, qs_direction(360.0 * i / made.count),
                                   qs_random_log_between(random, 30, 3000));
    return made;
}

static bool is_in_pen(const pen *fence, qs_vec2 point)
{
    bool inside = false;
    for (uint32_t i = 0; i < fence->count; i++) {
        qs_vec2 a = qs_sub(fence->corners[i], point);
        qs_vec2 b = qs_sub(fence->corners[(i + 1) % fence->count], point);
        if ((a.y > 0) != (b.y > 0))
            inside ^= ((long double)a.x * b.y > (long double)a.y * b.x) == (b.y > 0);
    }
    return inside;
}

static qs_body_def random_captive(const pen *fence, qs_random *random)
{
    static const qs_vec2 dart[] = {{-2, -2}, {2, 0}, {-2, 2}, {-1, 0}};
    qs_body_def def =
        qs_test_circle(fence->centre.x, fence->centre.y, qs_test_one_in(random, 2) ? 0 : 2);
    if (qs_test_one_in(random, 2)) {
        def.shape = qs_test_one_in(random, 2) ? QS_POLYGON : QS_BOX;
        def.extent = (qs_vec2){4, qs_random_below(random, 2)};
        def.points = dart;
        def.point_count = QS_COUNT(dart);
        def.angle = qs_random_between(random, 0, 360);
    }
    return def;
}

static void nothing_leaves_a_pen_at_any_speed(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "pens");
    for (int trial = 0; trial < 1500; trial++) {
        pen fence = random_pen(&random);
        qs_world *world = qs_test_world(qs_world_defaults(), motions[0]);
        qs_body_id id = qs_test_add(world, random_captive(&fence, &random));
        for (uint32_t i = 0; i < fence.count; i++)
            add_outline(world, QS_SEGMENT,
                        (qs_vec2[]){fence.corners[i], fence.corners[(i + 1) % fence.count]}, 2);
        qs_vec2 at = fence.centre;
        qs_vec2 move = {0, 0};
        for (int frame = 1; frame <= 30; frame++) {
            qs_vec2 way = qs_test_one_in(&random, 2)
                              ? qs_test_vector(&random, 100)
                              : qs_sub(fence.corners[qs_random_below(&random, fence.count)], at);
            if (qs_test_one_in(&random, 2))
                move = qs_scale(way, qs_random_log_between(&random, 1e-3, 1e12));
            at = push(world, id, move);
            if (!is_in_pen(&fence, at))
                fail_msg("trial %d escapes in frame %d", trial, frame);
        }
        qs_world_destroy(world);
    }
}

static void a_shot_from_afar_stops_on_the_near_side(void **state)
{
    (void)state;
    static const qs_vec2 vee[] = {{-30.1, -20.3}, {0.7, 0.1}, {-30.3, 20.9}};
    qs_random random = qs_random_stream(1, "afar");
    for (int trial = 0; trial < 1000; trial++) {
        qs_world *world = qs_test_world(qs_world_defaults(), motions[0]);
        qs_vec2 way = qs_scale(qs_direction(qs_random_between(&random, -25, 25)),
                               qs_random_log_between(&random, 100, 1e11));
        qs_vec2 start = qs_sub(qs_along(vee[1], qs_test_vector(&random, 1), trial % 2), way);
        qs_body_id id = qs_test_add(world, qs_test_circle(start.x, start.y, 0));
        add_outline(world, QS_SEGMENT, vee, 2);
        add_outline(world, QS_SEGMENT, vee + 1, 2);
        qs_vec2 at = push(world, id, qs_scale(way, 3));
        ASSERT_NEAR(at.x, vee[1].x - 1e-9, 1e-9);
        ASSERT_NEAR(at.y, vee[1].y, 1e-9);
        qs_world_destroy(world);
    }
}

/* ---- Sliding ---- */

/* A floor through the origin, of slabs whose depths differ greatly. */
static void add_slabs(qs_world *world, double angle)
{
    qs_vec2 along = qs_direction(angle);
    for (int i = 0; i < 130; i++) {
        qs_body_def slab = qs_test_box(0, 0, 8, i % 5 == 4 ? 9000.1 : 8);
        slab.position =
            qs_along(qs_scale(qs_perpendicular(along), slab.extent.y / 2), along, 8 * i);
        slab.angle = angle;
        add_wall(world, slab);
    }
}

static void a_long_slide_over_seams_neither_snags_nor_sinks(void **state)
{
    (void)state;
    static const double angles[] = {0, 90, 33.3};
    for (size_t i = 0; i < 3 * QS_COUNT(angles); i++) {
        qs_vec2 along = qs_direction(angles[i / 3]);
        qs_vec2 down = qs_perpendicular(along);
        double half = i % 3 ? 2 : 0;
        qs_world *world = qs_test_world(qs_world_defaults(), motions[0]);
        qs_body_def def = i % 3 == 1 ? qs_test_box(0, 0, 4, 4) : qs_test_circle(0, 0, half);
        def.position = qs_scale(down, angles[i / 3] == 0 ? -half : -half - 1);
        def.angle = angles[i / 3];
        qs_body_id id = qs_test_add(world, def);
        add_slabs(world, angles[i / 3]);
        for (int frame = 1; frame <= 2000; frame++) {
            qs_vec2 at = push(world, id, qs_along(qs_scale(down, 3), along, 0.5));
            ASSERT_NEAR(qs_dot(at, along), frame * 0.5, 1e-6);
            ASSERT_NEAR(qs_dot(at, down), -half, 1e-6);
            assert_true(qs_test_stats(world).contacts > 0);
        }
        qs_world_destroy(world);
    }
}

static void nothing_squeezes_through_a_narrow_gap(void **state)
{
    (void)state;
    static const qs_vec2 funnel[] = {{-60, -40}, {0, -7}, {0, -40}};
    static const qs_vec2 vee[] = {{-60, -40}, {20, -40}, {20, 40}, {-60, 40}, {10, 0}};
    static const qs_rect floor = {{-500, -500}, {500, 7}};
    for (size_t i = 0; i < 3 * QS_COUNT(motions); i++) {
        qs_world_def def = qs_world_defaults();
        def.bounds = i % 3 == 1 ? &floor : NULL;
        qs_world *world = qs_test_world(def, motions[i / 3]);
        qs_body_id id = qs_test_add(world, qs_test_circle(-70, -3, 8));
        if (i % 3 == 0) {
            add_wall(world, qs_test_circle(0, -27, 20));
            add_wall(world, qs_test_circle(0, 27, 20));
        } else {
            add_outline(world, QS_POLYGON, i % 3 == 1 ? funnel : vee, i % 3 == 1 ? 3 : 5);
        }
        qs_vec2 at = {0, 0};
        for (int frame = 0; frame < 1000; frame++)
            at = push(world, id, (qs_vec2){1, 0});
        assert_true(at.x > -12 && at.x < 0);
        qs_world_destroy(world);
    }
}

/* Walks a body of width 16 at a corridor between two boxes and back; gives how far it got. */
static double walk_at_corridor(const char *settings, qs_body_def walker, double width)
{
    qs_world *world = qs_test_world(qs_world_defaults(), settings);
    qs_body_id id = qs_test_add(world, walker);
    add_wall(world, qs_test_box(20, -20 - width / 2, 40, 40));
    add_wall(world, qs_test_box(20, 20 + width / 2, 40, 40));
    double furthest = 0;
    for (int frame = 0; frame < 50; frame++)
        furthest = push(world, id, (qs_vec2){3, 0}).x;
    double back = furthest;
    for (int frame = 0; frame < 10; frame++)
        back = push(world, id, (qs_vec2){-0.5, 0}).x;
    ASSERT_NEAR(back, furthest - 5, 1e-9);
    qs_world_destroy(world);
    return furthest;
}

static void a_corridor_admits_only_what_fits(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * QS_COUNT(motions); i++) {
        qs_body_def walker = i % 2 ? qs_test_box(-40.5, 0, 16, 16) : qs_test_circle(-40.5, 0, 8);
        assert_true(walk_at_corridor(motions[i / 2], walker, 15.9) < 3);
        assert_true(walk_at_corridor(motions[i / 2], walker, 15) < 3);
        ASSERT_NEAR(walk_at_corridor(motions[i / 2], walker, 16.001), 109.5, 1e-9);
    }
}

/* The most contacts a body in any frame, for a crowd that chases a circling target. */
static double peak_crowding(const char *settings)
{
    qs_random random = qs_random_stream(1, "crowd");
    qs_world *world = qs_test_world(qs_world_defaults(), settings);
    qs_body_id target = qs_test_add(world, qs_test_circle(100, 0, 10));
    for (int i = 0; i < 300; i++) {
        int row = i / 20;
        qs_body_def def =
            qs_test_circle(i % 20 * 36 - 360, row * 36 - 270, qs_random_between(&random, 6, 16));
        def.chase = target;
        def.chase_speed = 60;
        def.blocks = QS_ALL_LAYERS;
        qs_test_add(world, def);
    }
    uint64_t most = 0;
    for (int frame = 0; frame < 3600; frame++) {
        assert_int_equal(
            qs_body_set_velocity(world, target, qs_scale(qs_direction(90 + frame * 0.5), 52), NULL),
            QS_OK);
        qs_test_step(world, 60);
        most = qs_test_stats(world).contacts > most ? qs_test_stats(world).contacts : most;
    }
    qs_world_destroy(world);
    return 2.0 * (double)most / 300;
}

static void crowds_of_mixed_sizes_stay_apart(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        double crowding = peak_crowding(motions[i]);
        print_message("%s: at most %.1f contacts a body\n", motions[i], crowding);
        assert_true(crowding > 2 && crowding < 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_leaves_a_pen_at_any_speed),
        cmocka_unit_test(a_shot_from_afar_stops_on_the_near_side),
        cmocka_unit_test(a_long_slide_over_seams_neither_snags_nor_sinks),
        cmocka_unit_test(nothing_squeezes_through_a_narrow_gap),
        cmocka_unit_test(a_corridor_admits_only_what_fits),
        cmocka_unit_test(crowds_of_mixed_sizes_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
