/* Tests between large shapes skip most vertices and pieces. They must agree with plain loops over
 * all of them, to the bit where the arithmetic is the same. */
#include "base/trig.h"
#include "geometry/distance.h"
#include "geometry/near_pieces.h"
#include "geometry/orient.h"
#include "geometry/overlap.h"
#include "geometry/support.h"
#include "geometry/toi.h"
#include "tests/support/shape_pairs.h"
#include "tests/support/worlds.h"

typedef void pair_check(const qs_test_pair *pair);

static qs_shape draw_shape(qs_random *random, bool convex, double size)
{
    qs_test_outline outline =
        convex ? QS_TEST_CONVEX : qs_random_below(random, QS_TEST_OUTLINE_COUNT);
    bool is_small = qs_test_one_in(random, 4);
    uint32_t least = outline == QS_TEST_CONVEX ? 1 : 8;
    uint32_t vertices = is_small ? least + qs_random_below(random, 5)
                                 : 24 + qs_random_below(random, convex ? 300 : 500);
    return qs_test_shape(random, outline, vertices, qs_test_one_in(random, 4) ? size / 5 : size);
}

static void for_random_pairs(const char *name, uint64_t count, bool convex, pair_check *check)
{
    qs_random random = qs_random_stream(1, name);
    for (uint64_t i = 0; i < count * qs_test_setting("ROUNDS", 1); i++) {
        double size = qs_random_log_between(&random, 1e-9, 1e9);
        qs_shape a = draw_shape(&random, convex, size);
        qs_test_pair pair = qs_test_pair_of(&random, a, draw_shape(&random, convex, size), size);
        for (int move = 0; move < 4; move++) {
            qs_test_move_near(&random, &pair);
            check(&pair);
        }
        qs_test_release(&pair.a);
        qs_test_release(&pair.b);
    }
}

/* ---- Convex hulls ---- */

static double plain_least_along(const qs_hull *hull, qs_vec2 from, qs_vec2 direction)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < hull->count; i++)
        least = qs_min(least, qs_dot(qs_sub(qs_vertex(hull, i), from), direction));
    return least;
}

static void check_support(const qs_test_pair *pair)
{
    qs_hull a = qs_outline_of(&pair->a);
    qs_hull b = qs_outline_of(&pair->b);
    qs_support_hint hint = qs_hint_for(&b, a.count);
    for (uint32_t i = 0; i < a.count; i++) {
        qs_vec2 from = qs_vertex(&a, i);
        qs_vec2 normal = qs_edge_normal(from, qs_vertex_after(&a, i));
        ASSERT_NEAR(qs_least_along(&b, from, normal, &hint), plain_least_along(&b, from, normal),
                    0);
    }
    b.origin = (qs_vec2){0, 0};
    double furthest = -plain_least_along(&b, b.origin, qs_negate(pair->way));
    b.origin = pair->b.position;
    ASSERT_NEAR(qs_furthest_along(&b, pair->way), furthest, 0);
}

static bool plain_edge_separates(const qs_hull *edges, const qs_hull *other)
{
    for (uint32_t e = 0; e < edges->count; e++) {
        uint32_t v = 0;
        while (v < other->count &&
               qs_orient(qs_vertex(edges, e), qs_vertex_after(edges, e), qs_vertex(other, v)) < 0)
            v++;
        if (v == other->count)
            return true;
    }
    return false;
}

static bool plain_hulls_meet(const qs_hull *a, const qs_hull *b)
{
    return qs_rects_meet(a->box, b->box) && !plain_edge_separates(a, b) &&
           !plain_edge_separates(b, a);
}

/* By projecting each vertex onto each edge. */
static double plain_vertex_distance(const qs_hull *edges, const qs_hull *vertices)
{
    double least = INFINITY;
    for (uint32_t e = 0; e < edges->count; e++) {
        qs_vec2 edge = qs_sub(qs_vertex_after(edges, e), qs_vertex(edges, e));
        for (uint32_t v = 0; v < vertices->count; v++) {
            qs_vec2 offset = qs_sub(qs_vertex(vertices, v), qs_vertex(edges, e));
            double along = qs_is_zero(edge) ? 0 : qs_dot(offset, edge) / qs_dot(edge, edge);
            qs_vec2 gap = qs_along(offset, edge, -qs_clamp(along, 0, 1));
            least = qs_min(least, qs_dot(gap, gap));
        }
    }
    return sqrt(least);
}

static double plain_gap_across_edges(const qs_hull *edges, const qs_hull *other)
{
    double most = -INFINITY;
    for (uint32_t e = 0; edges->count > 1 && e < edges->count; e++) {
        qs_vec2 from = qs_vertex(edges, e);
        most = qs_max(
            most, plain_least_along(other, from, qs_edge_normal(from, qs_vertex_after(edges, e))));
    }
    return most;
}

static double span_of(const qs_hull *a, const qs_hull *b)
{
    qs_rect both = qs_rect_union(a->box, b->box);
    return qs_length(qs_sub(both.max, both.min));
}

static void check_hulls(const qs_test_pair *pair)
{
    qs_hull a = qs_outline_of(&pair->a);
    qs_hull b = qs_outline_of(&pair->b);
    bool meet = plain_hulls_meet(&a, &b);
    assert_int_equal(qs_hulls_meet(&a, &b), meet);
    double distance = qs_hull_distance(&a, &b).distance;
    if (meet) {
        double gap = qs_max(plain_gap_across_edges(&a, &b), plain_gap_across_edges(&b, &a));
        ASSERT_NEAR(distance, isinf(gap) ? 0 : qs_min(gap, 0), 0);
        assert_false(qs_small_hull_is_beyond(&a, &b, 0));
        return;
    }
    double wanted = qs_min(plain_vertex_distance(&a, &b), plain_vertex_distance(&b, &a));
    double tolerance = 0x1p-48 * span_of(&a, &b);
    ASSERT_NEAR(distance, wanted, tolerance);
    assert_false(qs_small_hull_is_beyond(&a, &b, wanted));
    assert_true(tolerance == 0 || qs_edges_near(&a, &b, wanted + tolerance));
    assert_false(qs_edges_near(&a, &b, qs_max(wanted - tolerance, 0)));
}

/* Hulls that are apart first touch when an edge of the second does. */
static void check_time_of_impact(const qs_test_pair *pair)
{
    qs_hull a = qs_outline_of(&pair->a);
    qs_hull b = qs_outline_of(&pair->b);
    double reach = pair->a.radius + pair->b.radius;
    if (qs_solids_overlap(&pair->a, &pair->b) || qs_rounding_of(&a) > 1e-9 * span_of(&a, &b))
        return;
    qs_vec2 rate = qs_along(pair->way, qs_perpendicular(pair->way), 0.25);
    double wanted = INFINITY;
    for (uint32_t e = 0; e < b.count; e++) {
        qs_vec2 ends[] = {qs_vertex(&b, e), qs_vertex_after(&b, e)};
        qs_hull edge = {ends, NULL, 2, {0, 0}, qs_rect_between(ends[0], ends[1])};
        wanted = qs_min(wanted, qs_hull_toi(&a, rate, &edge, reach));
    }
    double time = qs_hull_toi(&a, rate, &b, reach);
    assert_true(time == wanted || fabs(time - wanted) < 1e-6 * span_of(&a, &b));
}

static void the_lowest_vertex_is_found(void **state)
{
    (void)state;
    for_random_pairs("support", 200, true, check_support);
}

static void convex_hulls_meet_and_part_as_in_plain_loops(void **state)
{
    (void)state;
    for_random_pairs("hulls", 200, true, check_hulls);
}

static void the_first_edge_to_be_hit_is_found(void **state)
{
    (void)state;
    for_random_pairs("impacts", 60, true, check_time_of_impact);
}

/* ---- Shapes of many pieces ---- */

static bool plain_solids_overlap(const qs_shape *a, const qs_shape *b)
{
    double reach = a->radius + b->radius;
    for (uint32_t i = 0; i < qs_piece_count(a); i++) {
        qs_hull first = qs_piece_of(a, i);
        for (uint32_t j = 0; j < qs_piece_count(b); j++) {
            qs_hull second = qs_piece_of(b, j);
            if (!qs_rects_beyond(first.box, second.box, reach) &&
                (qs_hulls_meet(&first, &second) || qs_edges_near(&first, &second, reach)))
                return true;
        }
    }
    return false;
}

static qs_separation plain_shape_distance(const qs_shape *a, const qs_shape *b)
{
    qs_separation best = {.distance = INFINITY};
    for (uint32_t i = 0; i < qs_piece_count(a); i++) {
        qs_hull first = qs_piece_of(a, i);
        for (uint32_t j = 0; j < qs_piece_count(b); j++) {
            qs_hull second = qs_piece_of(b, j);
            if (qs_rects_beyond(first.box, second.box,
                                qs_max(best.distance + (a->radius + b->radius), 0)))
                continue;
            qs_separation gap = qs_piece_distance(&first, a->radius, &second, b->radius);
            best = gap.distance < best.distance ? gap : best;
        }
    }
    return best;
}

static void check_pieces(const qs_test_pair *pair)
{
    assert_int_equal(qs_solids_overlap(&pair->a, &pair->b),
                     plain_solids_overlap(&pair->a, &pair->b));
    if (!pair->a.core && !pair->b.core)
        return;
    qs_separation gap = qs_shape_distance(&pair->a, &pair->b);
    qs_separation wanted = plain_shape_distance(&pair->a, &pair->b);
    assert_memory_equal(&gap, &wanted, sizeof gap);
}

static void concave_shapes_meet_and_part_as_in_plain_loops(void **state)
{
    (void)state;
    for_random_pairs("pieces", 80, false, check_pieces);
}

static qs_moving_shape moving(const qs_shape *shape, qs_vec2 rate, double spin)
{
    qs_core *core = (qs_core *)shape->core;
    return (qs_moving_shape){core,
                             shape->radius,
                             shape->position,
                             rate,
                             core ? core->angle : 0,
                             spin,
                             shape->radius + (core ? core->extent : 0)};
}

/* Without its tree, a core's pieces are all visited in order. */
static void check_times(const qs_test_pair *pair, qs_core *large, qs_vec2 rate)
{
    qs_moving_shape a = moving(&pair->a, rate, 0);
    qs_moving_shape b = moving(&pair->b, (qs_vec2){0, 0}, 0);
    uint16_t leaf_count = large->leaf_count;
    double times[2][2];
    bool any_near[2] = {false, false};
    for (int is_plain = 0; is_plain <= 1; is_plain++) {
        large->leaf_count = is_plain ? 0 : leaf_count;
        times[is_plain][0] = qs_time_of_impact(&a, &b, 0, 1);
        times[is_plain][1] =
            qs_min(qs_safe_time(&a, &b, 0, qs_length(rate) / 8, 1, &any_near[is_plain]), 1);
    }
    large->leaf_count = leaf_count;
    assert_memory_equal(times[0], times[1], sizeof *times);
    assert_int_equal(any_near[0], any_near[1]);
}

static void a_small_shape_anywhere_near_a_large_one_gives_the_plain_answers(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "small and large");
    for (uint64_t i = 0; i < 60 * qs_test_setting("ROUNDS", 1); i++) {
        double size = qs_random_log_between(&random, 1e-6, 1e6);
        qs_shape large = qs_test_shape(&random, 1 + qs_random_below(&random, 3),
                                       24 + qs_random_below(&random, 400), size);
        qs_shape small =
            qs_test_shape(&random, QS_TEST_CONVEX, 1 + qs_random_below(&random, 5), size / 50);
        for (int move = 0; move < 12; move++) {
            small.position = qs_test_vector(&random, qs_random_log_between(&random, 0.5, 8) * size);
            qs_test_pair pair = {.a = move % 2 ? small : large, .b = move % 2 ? large : small};
            check_pieces(&pair);
            check_times(&pair, (qs_core *)large.core, qs_test_vector(&random, size / 4));
        }
        qs_test_release(&large);
        qs_test_release(&small);
    }
}

/* A gear, or without teeth a circle. */
static qs_shape wheel(uint32_t vertices, double radius, double teeth)
{
    static qs_vec2 points[QS_MOST_VERTICES];
    for (uint32_t i = 0; i < vertices; i++)
        points[i] = qs_scale(qs_direction(360.0 * i / vertices), radius - (i / 2 % 2 ? teeth : 0));
    qs_body_def def = qs_body_defaults();
    def.shape = QS_POLYGON;
    def.points = points;
    def.point_count = vertices;
    qs_core *core;
    assert_int_equal(qs_core_create(NULL, &def, NULL, &core, NULL), QS_OK);
    return (qs_shape){core, 0, {0, 0}};
}

static void a_gear_inside_another_touches_it_only_as_a_solid(void **state)
{
    (void)state;
    qs_shape large = wheel(600, 100, 2);
    qs_shape small = wheel(600, 10, 1);
    for (int degrees = 0; degrees < 360; degrees += 5) {
        /* Inside, across the outline, and outside. */
        for (int place = 0; place < 3; place++) {
            small.position = qs_scale(qs_direction(degrees), 80 + 17 * place);
            assert_int_equal(qs_solids_overlap(&large, &small), place < 2);
            assert_int_equal(qs_solids_overlap(&small, &large), place < 2);
            assert_int_equal(qs_vertices_overlap(&small, &large), place < 2);
            assert_int_equal(qs_outlines_overlap(&large, &small), place == 1);
        }
    }
    qs_test_release(&large);
    qs_test_release(&small);
}

/* ---- How much is skipped ---- */

static void gears_that_all_but_touch_leave_fewer_pairs_than_vertices(void **state)
{
    (void)state;
    qs_shape a = wheel(4000, 100, 0.2);
    qs_shape b = {a.core, 0, qs_scale(qs_direction(40), 200.01)};
    qs_near_pieces near;
    qs_find_near_pieces(&near, &a, &b, 0.1);
    size_t pairs = 0;
    QS_EACH_NEAR_PIECE (i, &near)
        QS_EACH_NEAR (j, &near.second, qs_piece_of(&a, i).box, 0.1)
            pairs++;
    assert_in_range(pairs, 1, 4000);
    qs_test_release(&a);
}

static void a_point_on_a_turned_gear_is_near_few_of_its_pieces(void **state)
{
    (void)state;
    qs_shape gear = wheel(4000, 100, 0.2);
    qs_core_turn((qs_core *)gear.core, 77);
    gear.position = (qs_vec2){500, -300};
    qs_hull outline = qs_outline_of(&gear);
    size_t visited = 0;
    for (uint32_t vertex = 0; vertex < outline.count; vertex += 40) {
        qs_hull point = qs_point_hull(qs_vertex(&outline, vertex));
        bool is_held = false;
        QS_EACH_PIECE_NEAR (i, &gear, point.box, 0) {
            qs_hull piece = qs_piece_of(&gear, i);
            is_held |= qs_hulls_meet(&point, &piece);
            visited++;
        }
        assert_true(is_held);
    }
    assert_in_range(visited / 100, 1, qs_piece_count(&gear) / 10);
    qs_test_release(&gear);
}

/* Each step is 40 wide and 10 lower than the one before. */
static qs_world *world_with_stairs(const char *settings)
{
    static qs_vec2 points[5000];
    for (int step = 0; step < 2500; step++) {
        points[2 * (size_t)step] = (qs_vec2){40 * step, 10 * step};
        points[2 * (size_t)step + 1] = (qs_vec2){40 * step + 40, 10 * step};
    }
    qs_body_def stairs = qs_body_defaults();
    stairs.shape = QS_CHAIN;
    stairs.points = points;
    stairs.point_count = QS_COUNT(points);
    stairs.is_static = true;
    stairs.blocks = QS_ALL_LAYERS;
    qs_world *world = qs_test_world(qs_world_defaults(), settings);
    qs_test_add(world, stairs);
    return world;
}

static void bodies_land_on_any_step_of_a_long_chain(void **state)
{
    (void)state;
    static const char *const pipelines[] = {"response=block", "motion=swept response=slide"};
    for (size_t i = 0; i < QS_COUNT(pipelines); i++) {
        qs_world *world = world_with_stairs(pipelines[i]);
        for (int step = 0; step < 2500; step += 49) {
            qs_vec2 above = {40 * step + 20, 10 * step - 30};
            qs_body_def def = step % 2 ? qs_test_circle(above.x, above.y, 4)
                                       : qs_test_box(above.x, above.y, 8, 8);
            def.velocity = (qs_vec2){0, 100};
            qs_body_id id = qs_test_add(world, def);
            qs_test_step(world, 1);
            ASSERT_NEAR(qs_test_state(world, id).position.y, 10 * step - 4, 1e-3);
        }
        qs_world_destroy(world);
    }
}

/* At y = 10 n - 5, the only thing to meet is the riser at x = 40 n. */
static void a_long_ray_meets_the_first_riser_in_its_way(void **state)
{
    (void)state;
    qs_world *world = world_with_stairs("");
    qs_test_step(world, 1);
    for (int step = 1; step < 2500; step += 83) {
        for (int from = 30; from < 1000000; from *= 7) {
            qs_hit hit = {.size = sizeof hit};
            qs_vec2 start = {40 * step + from, 10 * step - 5};
            assert_true(
                qs_world_cast_ray(world, start, (qs_vec2){-100, start.y}, QS_ALL_LAYERS, &hit));
            ASSERT_NEAR(hit.point.x, 40 * step, 1e-6);
            ASSERT_NEAR(hit.normal.x, 1, 1e-9);
        }
    }
    qs_world_destroy(world);
}

static void a_small_hull_beside_a_large_one_is_ruled_out(void **state)
{
    (void)state;
    qs_shape circle = wheel(4000, 100, 0);
    qs_hull large = qs_outline_of(&circle);
    static const qs_vec2 corners[] = {{-1, -1}, {1, -1}, {0, 1}};
    for (int degrees = 0; degrees < 360; degrees++) {
        qs_vec2 at = qs_scale(qs_direction(degrees), 101.5);
        qs_hull small = {corners, NULL, 3, at, qs_rect_grow((qs_rect){at, at}, 1)};
        assert_true(qs_small_hull_is_beyond(&small, &large, 0));
    }
    qs_test_release(&circle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_vertex_is_found),
        cmocka_unit_test(convex_hulls_meet_and_part_as_in_plain_loops),
        cmocka_unit_test(the_first_edge_to_be_hit_is_found),
        cmocka_unit_test(concave_shapes_meet_and_part_as_in_plain_loops),
        cmocka_unit_test(a_small_shape_anywhere_near_a_large_one_gives_the_plain_answers),
        cmocka_unit_test(a_gear_inside_another_touches_it_only_as_a_solid),
        cmocka_unit_test(gears_that_all_but_touch_leave_fewer_pairs_than_vertices),
        cmocka_unit_test(a_point_on_a_turned_gear_is_near_few_of_its_pieces),
        cmocka_unit_test(bodies_land_on_any_step_of_a_long_chain),
        cmocka_unit_test(a_long_ray_meets_the_first_riser_in_its_way),
        cmocka_unit_test(a_small_hull_beside_a_large_one_is_ruled_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
