/* The rules of the `block` response, one at a time. Every expected value is worked out in its test.
 */
#include "tests/support/worlds.h"

static const double G = 900;

static qs_world *open_world(void)
{
    return qs_test_world(qs_world_defaults(), "response=block");
}

/* `rows` is one string of equal rows. Its digits are the bytes of the grid. */
static qs_world *tiled_world(const char *rows, uint32_t columns, const qs_tile_kind *kinds,
                             size_t kind_count)
{
    uint8_t tiles[400];
    size_t count = strlen(rows);
    for (size_t i = 0; i < count; i++)
        tiles[i] = rows[i] == '#' ? 9 : rows[i] == '.' ? 0 : (uint8_t)(rows[i] - '0');
    qs_world_def def = qs_world_defaults();
    def.tiles = tiles;
    def.tile_columns = columns;
    def.tile_rows = (uint32_t)count / columns;
    def.tile_kinds = kinds;
    def.tile_kind_count = kind_count;
    return qs_test_world(def, "response=block");
}

static qs_body_def wall(qs_body_def def)
{
    def.blocks = 1;
    def.layer = 1;
    def.is_static = qs_is_zero(def.velocity) && def.spin == 0;
    return def;
}

static qs_body_def moving(qs_body_def def, double x, double y)
{
    def.velocity = (qs_vec2){x, y};
    return def;
}

static qs_body_def falling(qs_body_def def)
{
    def.acceleration.y = G;
    return def;
}

static qs_body_def mutual(qs_body_def def)
{
    def.blocks = 1;
    return def;
}

static qs_body_def shaped(qs_shape_kind kind, const qs_vec2 *points, size_t count, double x,
                          double y)
{
    qs_body_def def = qs_test_circle(x, y, 0);
    def.shape = kind;
    def.points = points;
    def.point_count = count;
    return def;
}

static void play(qs_world *world, int frames)
{
    for (int i = 0; i < frames; i++)
        qs_test_step(world, 60);
}

#define ASSERT_AT(world, id, expected_x, expected_y)                        \
    do {                                                                    \
        ASSERT_NEAR(qs_test_state(world, id).position.x, expected_x, 1e-6); \
        ASSERT_NEAR(qs_test_state(world, id).position.y, expected_y, 1e-6); \
    } while (0)

/* ---- Seams and gaps ---- */

/* The floor at y = 16 is tiles, two boxes, a chain, one-way tiles, a capsule and tiles again. */
static qs_world *patchwork_floor(void)
{
    static const qs_vec2 chain[] = {{96, 16}, {104, 16}, {128, 16}};
    static const qs_vec2 capsule[] = {{160, 20}, {192, 20}};
    qs_tile_kind ledge = qs_tile_kind_defaults();
    ledge.one_way.y = -1;
    qs_world *world = tiled_world("................####....11..####", 16, &ledge, 1);
    qs_test_add(world, wall(qs_test_box(72, 20, 16, 8)));
    qs_test_add(world, wall(qs_test_box(88, 116, 16, 200)));
    qs_test_add(world, wall(shaped(QS_CHAIN, chain, 3, 0, 0)));
    qs_body_def rod = shaped(QS_SEGMENT, capsule, 2, 0, 0);
    rod.radius = 4;
    qs_test_add(world, wall(rod));
    return world;
}

static void nothing_snags_on_a_patchwork_floor(void **state)
{
    (void)state;
    static const qs_vec2 post[] = {{0, -9}, {0, 0}};
    static const qs_vec2 ski[] = {{-4, 0}, {4, 0}};
    static const qs_vec2 arrow[] = {{-5, -9}, {0, -6}, {5, -9}, {0, 0}};
    const qs_body_def shapes[] = {
        qs_test_circle(8, 16, 0),          qs_test_circle(8, 10, 6),
        qs_test_box(8, 8, 16, 16),         shaped(QS_SEGMENT, post, 2, 8, 16),
        shaped(QS_SEGMENT, ski, 2, 8, 16), shaped(QS_POLYGON, arrow, 4, 8, 16)};
    static const int frames[] = {1, 7, 60, 240};
    for (size_t i = 0; i < QS_COUNT(shapes) * QS_COUNT(frames); i++) {
        qs_body_def def = shapes[i % QS_COUNT(shapes)];
        int count = frames[i / QS_COUNT(shapes)];
        qs_world *world = patchwork_floor();
        qs_body_id id = qs_test_add(world, falling(moving(def, 240.0 * 60 / count, 0)));
        play(world, count);
        ASSERT_NEAR(qs_test_state(world, id).position.x, 248, 1e-3);
        ASSERT_NEAR(qs_test_state(world, id).position.y, def.position.y, 1e-3);
        assert_true(qs_body_is_grounded(world, id));
        qs_world_destroy(world);
    }
}

/* The shaft is one cell wide, and its floor is at y = 64. The circle starts off centre. */
static void a_body_fits_a_gap_of_its_own_width(void **state)
{
    (void)state;
    const qs_body_def shapes[] = {qs_test_box(24, -8, 16, 16), qs_test_circle(21, -9, 8)};
    for (size_t i = 0; i < QS_COUNT(shapes); i++) {
        qs_world *world = tiled_world("#.##.##.##.####", 3, NULL, 0);
        qs_body_id id = qs_test_add(world, falling(shapes[i]));
        play(world, 120);
        ASSERT_AT(world, id, 24, 56);
        qs_world_destroy(world);
    }
}

/* Its foot is exactly in the corner between floor and wall, which must not send it upwards. */
static void a_wedge_bounces_straight_back_along_a_floor(void **state)
{
    (void)state;
    static const qs_vec2 wedge[] = {{-9, 0}, {0, -9}, {9, 0}};
    qs_world *world = tiled_world("...#####", 4, NULL, 0);
    qs_body_def def = moving(shaped(QS_POLYGON, wedge, 3, 19, 16), 1800, 0);
    def.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, def);
    play(world, 1);
    ASSERT_AT(world, id, 29, 16);
    qs_world_destroy(world);
}

/* The ball has 90 units of play, so 1,000,030 is 5,555 round trips and 130 more. */
static void a_frame_holds_thousands_of_bounces(void **state)
{
    (void)state;
    static const qs_rect bounds = {{0, 0}, {100, 100}};
    qs_world_def room = qs_world_defaults();
    room.bounds = &bounds;
    qs_world *world = qs_test_world(room, "response=block");
    qs_body_def def = moving(qs_test_circle(5, 50, 5), 60 * 1000030.0, 0);
    def.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, def);
    play(world, 1);
    ASSERT_NEAR(qs_test_state(world, id).position.x, 55, 1e-4);
    size_t count;
    const qs_wall_hit *hits = qs_world_wall_hits(world, &count);
    assert_int_equal(count, 11111);
    ASSERT_NEAR(hits[0].point.x, 100, 1e-9);
    assert_true(hits[0].normal.x == -1 && hits[1].normal.x == 1 && hits[0].column == -1);
    qs_world_destroy(world);
}

static void no_speed_defeats_a_wall(void **state)
{
    (void)state;
    static const qs_vec2 line[] = {{0, -50}, {0, 50}};
    for (int power = 4; power <= 40; power += 4) {
        qs_world *world = open_world();
        qs_test_add(world, wall(shaped(QS_SEGMENT, line, 2, 100, 0)));
        qs_body_id id = qs_test_add(world, moving(qs_test_circle(0, 0, 0), pow(10, power), 0));
        play(world, 2);
        ASSERT_AT(world, id, 100, 0);
        assert_true(qs_test_state(world, id).position.x < 100);
        qs_world_destroy(world);
    }
}

/* ---- Slopes ---- */

static void a_character_stands_on_a_slope_and_walks_down_it(void **state)
{
    (void)state;
    static const qs_vec2 hill[] = {{-100, 0},  {0, 0},     {200, 100},
                                   {400, 100}, {400, 200}, {-100, 200}};
    qs_world *world = open_world();
    qs_test_add(world, wall(shaped(QS_POLYGON, hill, 6, 0, 0)));
    qs_body_def def = falling(qs_test_box(46, 8, 12, 24)); /* its left foot is at (40, 20) */
    qs_body_id slider = qs_test_add(world, def);
    def.stop_on_slope = true;
    def.floor_snap = 4;
    qs_body_id id = qs_test_add(world, def);
    play(world, 30);
    ASSERT_AT(world, id, 46, 8);
    assert_true(qs_test_state(world, slider).position.x > 80);
    for (int frame = 1; frame <= 150; frame++) {
        double foot = frame <= 30 ? 40 - 3.0 * frame : 3.0 * (frame - 30) - 50;
        qs_vec2 velocity = {frame <= 30 ? -180 : 180, qs_test_state(world, id).velocity.y};
        assert_int_equal(qs_body_set_velocity(world, id, velocity, NULL), QS_OK);
        play(world, 1);
        ASSERT_AT(world, id, foot + 6, qs_clamp(foot / 2, 0, 100) - 12);
        assert_true(qs_body_is_grounded(world, id));
    }
    assert_int_equal(qs_body_set_velocity(world, id, (qs_vec2){0, -75}, NULL), QS_OK);
    play(world, 1);
    ASSERT_NEAR(qs_test_state(world, id).position.y, 87, 1e-6); /* a jump is not snapped back */
    qs_world_destroy(world);
}

static void ground_is_at_most_fifty_degrees_steep(void **state)
{
    (void)state;
    for (int degrees = 49; degrees <= 51; degrees += 2) {
        qs_world *world = open_world();
        qs_body_def slope = qs_test_box(0, 0, 1000, 0);
        slope.angle = degrees;
        qs_test_add(world, wall(slope));
        qs_body_id id = qs_test_add(world, falling(qs_test_circle(0, -10, 5)));
        play(world, 20);
        assert_int_equal(qs_body_is_grounded(world, id), degrees < 50);
        qs_world_destroy(world);
    }
}

static void a_seam_in_a_wall_is_no_ground(void **state)
{
    (void)state;
    qs_world *world = tiled_world("####", 1, NULL, 0);
    qs_body_id id = qs_test_add(world, falling(qs_test_box(24, 24, 16, 16)));
    assert_false(qs_body_is_grounded(world, id));
    qs_world_destroy(world);
}

/* ---- Walls that move ---- */

static void a_rider_follows_a_lift_in_any_direction(void **state)
{
    (void)state;
    static const qs_vec2 velocities[] = {{0, 300}, {-90, 40}, {70, -50}, {6000, 0}};
    for (size_t i = 0; i < QS_COUNT(velocities); i++) {
        qs_vec2 v = velocities[i];
        qs_world *world = open_world();
        qs_body_id id = qs_test_add(world, falling(moving(qs_test_box(0, -16, 12, 24), 10, 0)));
        qs_test_add(world, wall(moving(qs_test_box(0, 0, 48, 8), v.x, v.y)));
        uint64_t begins = 0;
        for (int frame = 0; frame < 60; frame++) {
            play(world, 1);
            begins += qs_test_stats(world).begins;
        }
        ASSERT_AT(world, id, v.x + 10, v.y - 16);
        assert_int_equal(begins, 1);
        qs_world_destroy(world);
    }
}

static void a_cart_carries_its_load_once(void **state)
{
    (void)state;
    static const qs_vec2 cart[] = {{-6, -30}, {-6, 12}, {60, 12}};
    qs_world *world = open_world();
    qs_test_add(world, wall(moving(shaped(QS_CHAIN, cart, 3, 0, 0), 120, 0)));
    qs_body_id id = qs_test_add(world, falling(qs_test_box(0, 0, 12, 24)));
    play(world, 60);
    ASSERT_AT(world, id, 120, 0);
    qs_world_destroy(world);
}

/* They meet at x = 10, after 0.1 s. The ball leaves at twice the bat's speed plus its own. */
static void a_bounce_is_relative_to_the_wall(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def ball = moving(qs_test_circle(0, 0, 5), 100, 0);
    ball.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, ball);
    qs_test_add(world, wall(moving(qs_test_box(50, 0, 10, 100), -300, 0)));
    play(world, 12);
    ASSERT_AT(world, id, 10 - 70, 0);
    qs_world_destroy(world);
}

/* A bar that turns at w about its end gives a resting ball at distance d a speed of 2 w d. */
static void a_spinning_wall_hits_with_the_speed_of_its_surface(void **state)
{
    (void)state;
    static const qs_vec2 bar[] = {{0, 0}, {80, 0}};
    qs_world *world = open_world();
    qs_body_def ball = qs_test_circle(60, 0, 0);
    ball.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, ball);
    qs_body_def flipper = shaped(QS_SEGMENT, bar, 2, 0, 0);
    flipper.angle = 10;
    flipper.spin = -1200;
    qs_test_add(world, wall(flipper));
    play(world, 1);
    ASSERT_NEAR(qs_test_state(world, id).velocity.y, -2 * 60 * 1200 * M_PI / 180, 1);
    qs_world_destroy(world);
}

static void a_wedged_body_stops_spinning(void **state)
{
    (void)state;
    qs_world *world = tiled_world("######......######", 6, NULL, 0);
    qs_body_def def = qs_test_box(48, 24, 32, 0);
    def.spin = 360;
    qs_body_id id = qs_test_add(world, def);
    play(world, 60);
    ASSERT_NEAR(qs_test_state(world, id).angle, 30, 0.5); /* where 32 sin(angle) is 16 */
    qs_world_destroy(world);
}

static void a_crushed_ball_keeps_its_side_and_a_sane_speed(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def ball = moving(qs_test_circle(20, 0, 5), 300, 0);
    ball.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, ball);
    qs_test_add(world, wall(moving(qs_test_box(-100, 0, 200, 400), 50, 0)));
    qs_test_add(world, wall(qs_test_box(40, 0, 0, 800)));
    for (int frame = 0; frame < 120; frame++) {
        play(world, 1);
        assert_true(qs_test_state(world, id).position.x <= 35 + 1e-6);
    }
    assert_true(qs_length(qs_test_state(world, id).velocity) < 1e5);
    qs_world_destroy(world);
}

static void a_ball_bounces_off_the_brick_that_it_breaks(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def ball = moving(qs_test_circle(0, 0, 5), 6000, 0);
    ball.on_wall = QS_WALL_BOUNCE;
    qs_body_id id = qs_test_add(world, ball);
    qs_body_def brick = wall(qs_test_box(50, 0, 10, 10));
    brick.on_hit = QS_HIT_REMOVE;
    qs_body_id brick_id = qs_test_add(world, brick);
    play(world, 1);
    ASSERT_AT(world, id, -20, 0);
    assert_int_equal(qs_test_state(world, brick_id).life, QS_REMOVED);
    qs_world_destroy(world);
}

/* ---- Bodies that block each other ---- */

static void mutual_blockers_meet_and_do_not_push(void **state)
{
    (void)state;
    for (int boxes = 0; boxes <= 1; boxes++) {
        qs_world *world = open_world();
        qs_body_def def = mutual(boxes ? qs_test_box(0, 0, 10, 10) : qs_test_circle(0, 0, 5));
        qs_body_id left = qs_test_add(world, moving(def, 18000, 0));
        def.position.x = 210;
        qs_body_id right = qs_test_add(world, moving(def, -6000, 0));
        for (int frame = 0; frame < 5; frame++) {
            play(world, 1);
            ASSERT_AT(world, left, 150, 0);
            ASSERT_AT(world, right, 160, 0);
            assert_int_equal(qs_body_set_velocity(world, left, (qs_vec2){9000, 0}, NULL), QS_OK);
        }
        qs_world_destroy(world);
    }
}

static void a_box_walks_over_a_row_of_crates(void **state)
{
    (void)state;
    qs_world *world = tiled_world("................########", 8, NULL, 0);
    for (int i = 0; i < 8; i++)
        qs_test_add(world, falling(mutual(qs_test_box(8 + 16 * i, 24, 16, 16))));
    qs_body_id id = qs_test_add(world, falling(moving(mutual(qs_test_box(8, 8, 16, 16)), 60, 0)));
    play(world, 100);
    ASSERT_AT(world, id, 108, 8);
    qs_world_destroy(world);
}

static double depth_of(qs_vec2 a, qs_vec2 b, bool boxes)
{
    return boxes ? 16 - qs_largest(qs_sub(a, b)) : 16 - qs_length(qs_sub(a, b));
}

/* They start in a heap. Once they have parted, they press towards its middle for five seconds. */
static void a_crowd_overlaps_by_at_most_a_tenth(void **state)
{
    (void)state;
    enum {
        COUNT = 120
    };
    for (int boxes = 0; boxes <= 1; boxes++) {
        qs_random random = qs_random_stream(1, "crowd");
        qs_world *world = open_world();
        qs_test_add(world, qs_test_circle(0, 0, 0));
        for (int i = 0; i < COUNT; i++) {
            qs_body_def def = mutual(boxes ? qs_test_box(0, 0, 16, 16) : qs_test_circle(0, 0, 8));
            def.position = qs_test_vector(&random, i < 10 ? 0 : 120);
            def.layer = 2;
            def.blocks = 4;
            def.chase = 1;
            def.chase_speed = i % 10 ? 70 : 400;
            qs_test_add(world, def);
        }
        play(world, 30);
        double deepest = 0;
        for (int frame = 0; frame < 300; frame++) {
            play(world, 1);
            for (qs_body_id a = 2; a < 2 + COUNT; a++)
                for (qs_body_id b = 2; b < a; b++)
                    deepest = fmax(deepest, depth_of(qs_test_state(world, a).position,
                                                     qs_test_state(world, b).position, boxes));
        }
        assert_true(deepest <= 1.6 && qs_test_stats(world).contacts > COUNT);
        qs_world_destroy(world);
    }
}

/* ---- Starting inside ---- */

static void a_body_in_a_wall_is_put_out_by_the_shortest_way(void **state)
{
    (void)state;
    const struct {
        qs_body_def def;
        qs_vec2 out;
    } cases[] = {{qs_test_box(14, 35, 8, 8), {20, 28}},  /* in the corner of a floor and a wall */
                 {qs_test_circle(32, 37, 0), {32, 32}},  /* on a seam */
                 {qs_test_circle(44, 58, 4), {44, 68}}}; /* nearer to the underside */
    for (size_t i = 0; i < QS_COUNT(cases); i++) {
        qs_world *world = tiled_world("#....#....##########", 5, NULL, 0);
        qs_body_id id = qs_test_add(world, cases[i].def);
        play(world, 1);
        ASSERT_AT(world, id, cases[i].out.x, cases[i].out.y);
        qs_world_destroy(world);
    }
}

static void a_new_wall_puts_a_body_out(void **state)
{
    (void)state;
    qs_world *world = tiled_world("....", 2, NULL, 0);
    qs_body_id id = qs_test_add(world, qs_test_box(14, 8, 8, 8));
    qs_body_id post = qs_test_add(world, wall(qs_test_circle(500, 0, 10)));
    play(world, 3);
    assert_int_equal(qs_world_set_tile(world, 0, 0, 1, NULL), QS_OK);
    play(world, 1);
    ASSERT_AT(world, id, 20, 8);
    assert_int_equal(qs_body_set_position(world, post, (qs_vec2){20, 20}, NULL), QS_OK);
    play(world, 1);
    ASSERT_AT(world, id, 20, 6);
    assert_int_equal(qs_world_set_tile(world, 2, 0, 1, NULL), QS_INVALID);
    qs_world_destroy(world);
}

static void a_body_far_outside_the_bounds_comes_to_their_nearest_corner(void **state)
{
    (void)state;
    static const qs_rect bounds = {{0, 0}, {300, 200}};
    static const double distances[] = {1e6, 4e14, 1e17, 1e30, 3e175, 1e300};
    for (size_t x = 0; x < QS_COUNT(distances); x++) {
        for (size_t y = 0; y < QS_COUNT(distances); y++) {
            qs_world_def def = qs_world_defaults();
            def.bounds = &bounds;
            qs_world *world = qs_test_world(def, "response=block");
            qs_body_id body = qs_test_add(world, qs_test_circle(distances[x], -distances[y], 8));
            qs_test_step(world, 60);
            ASSERT_NEAR(qs_test_state(world, body).position.x, 292, 1e-3);
            ASSERT_NEAR(qs_test_state(world, body).position.y, 8, 1e-3);
            qs_world_destroy(world);
        }
    }
}

static void from_afar_only_a_body_that_fits_enters_a_long_level(void **state)
{
    (void)state;
    static const qs_rect bounds = {{0, 0}, {1e9, 200}};
    for (int power = 6; power < 40; power++) {
        qs_world_def def = qs_world_defaults();
        def.bounds = &bounds;
        qs_world *world = qs_test_world(def, "response=block");
        qs_body_id ball = qs_test_add(world, qs_test_circle(50, pow(10, power), 8));
        qs_body_id tower = qs_test_add(world, qs_test_box(900, pow(10, power), 20, 1000));
        qs_test_step(world, 60);
        ASSERT_NEAR(qs_test_state(world, ball).position.x, 50, 0.01);
        ASSERT_NEAR(qs_test_state(world, ball).position.y, 192, 0.01);
        ASSERT_NEAR(qs_test_state(world, tower).position.y, pow(10, power), 0);
        qs_world_destroy(world);
    }
}

/* ---- One-way walls ---- */

static void the_corner_of_a_ledge_stops_only_what_comes_down(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def ledge = wall(qs_test_box(0, 4, 60, 8));
    ledge.one_way.y = -1;
    qs_test_add(world, ledge);
    qs_body_id across = qs_test_add(world, moving(qs_test_circle(-100, -3, 5), 200, 0));
    play(world, 60);
    ASSERT_AT(world, across, 100, -3);
    assert_int_equal(qs_test_stats(world).contacts, 0);
    qs_body_def dropped = moving(qs_test_circle(33, -50, 5), 0, 200);
    dropped.on_wall = QS_WALL_STOP;
    qs_body_id down = qs_test_add(world, dropped);
    play(world, 60);
    ASSERT_AT(world, down, 33, -4);
    qs_world_destroy(world);
}

/* The ram gains 10 a frame, which is more than a crate's width. */
static void a_ram_pushes_a_row_of_crates_in_order(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_id crates[3];
    for (int i = 0; i < 3; i++)
        crates[i] = qs_test_add(world, mutual(qs_test_box(16 - 8 * i, 0, 8, 8)));
    qs_test_add(world, wall(moving(qs_test_box(-14, 0, 20, 40), 600, 0)));
    play(world, 30);
    for (int i = 0; i < 3; i++)
        ASSERT_AT(world, crates[i], 316 - 8 * i, 0);
    qs_world_destroy(world);
}

static void a_stack_rides_a_platform_whole(void **state)
{
    (void)state;
    for (int rise = 0; rise <= 120; rise += 120) {
        qs_world *world = open_world();
        qs_body_id crates[3];
        for (int i = 0; i < 3; i++)
            crates[i] = qs_test_add(world, falling(mutual(qs_test_box(0, 10 * i - 25, 10, 10))));
        qs_test_add(world, wall(moving(qs_test_box(0, 2, 40, 4), 90, -rise)));
        play(world, 60);
        for (int i = 0; i < 3; i++)
            ASSERT_AT(world, crates[i], 90, 10 * i - 25 - rise);
        qs_world_destroy(world);
    }
}

static void crates_at_one_place_part_beside_a_wall(void **state)
{
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        qs_world *world = open_world();
        qs_test_add(world, wall(qs_test_box(9 * side, 0, 10, 100)));
        qs_body_id a = qs_test_add(world, mutual(qs_test_box(0, 0, 8, 20)));
        qs_body_id b = qs_test_add(world, mutual(qs_test_box(0, 0, 8, 20)));
        play(world, 1);
        assert_true(fabs(qs_test_state(world, a).position.x - qs_test_state(world, b).position.x) >
                    7.2);
        qs_world_destroy(world);
    }
}

static void a_character_does_not_climb_a_cliff(void **state)
{
    (void)state;
    static const qs_vec2 ground[] = {{-100, 0}, {20, 0}, {120, -200}};
    qs_world *world = open_world();
    qs_test_add(world, wall(shaped(QS_CHAIN, ground, 3, 0, 0)));
    qs_body_def def = falling(qs_test_box(0, -5, 10, 10));
    def.stop_on_slope = true;
    qs_body_id hero = qs_test_add(world, def);
    for (int frame = 0; frame < 60; frame++) {
        qs_vec2 run = {400, qs_test_state(world, hero).velocity.y};
        assert_int_equal(qs_body_set_velocity(world, hero, run, NULL), QS_OK);
        play(world, 1);
    }
    ASSERT_AT(world, hero, 15, -5);
    qs_world_destroy(world);
}

static void a_walk_downhill_hits_a_tile_in_every_frame(void **state)
{
    (void)state;
    static const qs_vec2 slope[] = {{0, 0}, {1, 1}, {0, 1}};
    qs_tile_kind kind = qs_tile_kind_defaults();
    kind.points = slope;
    kind.point_count = 3;
    qs_world *world = tiled_world("1..#1.##1", 3, &kind, 1);
    qs_body_def def = falling(moving(qs_test_box(4, 0, 4, 4), 120, 0));
    def.stop_on_slope = true;
    def.floor_snap = 4;
    qs_body_id hero = qs_test_add(world, def);
    for (int frame = 0; frame < 20; frame++) {
        play(world, 1);
        assert_true(qs_test_stats(world).wall_hits > 0);
    }
    ASSERT_AT(world, hero, 44, 40);
    qs_world_destroy(world);
}

static void a_shield_is_no_wall_for_its_bearer(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def shield = mutual(qs_test_circle(3, 0, 10));
    shield.attach = qs_test_add(world, qs_test_circle(8, 28, 5));
    qs_body_id id = qs_test_add(world, shield);
    ASSERT_AT(world, id, 11, 28);
    assert_int_equal(qs_world_find_nearest(world, (qs_vec2){12, 28}, QS_ALL_LAYERS, 0), id);
    play(world, 10);
    ASSERT_AT(world, shield.attach, 8, 28);
    qs_world_destroy(world);
}

/* They meet at x = 50 after half a second, whichever was made first. */
static void both_of_two_blockers_react_when_one_is_removed(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        qs_world *world = open_world();
        qs_body_def defs[] = {mutual(moving(qs_test_circle(0, 0, 5), 90, 0)),
                              mutual(moving(qs_test_circle(100, 0, 5), -90, 0))};
        qs_body_id ids[2];
        defs[0].on_wall = QS_WALL_REMOVE;
        defs[1].on_wall = QS_WALL_BOUNCE;
        for (int i = 0; i < 2; i++)
            ids[i ^ first] = qs_test_add(world, defs[i ^ first]);
        play(world, 60);
        ASSERT_AT(world, ids[1], 100, 0);
        assert_false(qs_body_remove(world, ids[0]));
        qs_world_destroy(world);
    }
}

static void a_spinning_body_does_not_rattle_without_end(void **state)
{
    (void)state;
    qs_world *world = tiled_world("########........########", 8, NULL, 0);
    qs_body_def def = moving(qs_test_box(40, 24, 20, 6), 60, 200);
    def.on_wall = QS_WALL_BOUNCE;
    def.spin = 200;
    qs_test_add(world, def);
    for (int frame = 0; frame < 30; frame++) {
        play(world, 1);
        assert_true(qs_test_stats(world).substeps < 1000);
    }
    qs_world_destroy(world);
}

static void riders_cost_no_search_of_all_bodies(void **state)
{
    (void)state;
    enum {
        RIDERS = 2000
    };
    qs_world *world = open_world();
    for (int i = 0; i < RIDERS; i++) {
        qs_test_add(world, wall(moving(qs_test_box(0, 100 * i + 2, 40, 4), 300, 0)));
        qs_test_add(world, falling(qs_test_box(0, 100 * i - 5, 10, 10)));
    }
    play(world, 1);
    assert_true(qs_test_stats(world).box_tests < RIDERS * RIDERS / 2);
    play(world, 2);
    assert_true(qs_test_stats(world).box_tests < RIDERS * 200);
    ASSERT_AT(world, 2, 15, -5);
    qs_world_destroy(world);
}

static void a_point_is_grounded_on_a_large_wheel(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def wheel = qs_test_box(0, 5, 2000, 10);
    wheel.spin = 1;
    qs_test_add(world, wall(wheel));
    qs_body_id id = qs_test_add(world, falling(qs_test_circle(0, -1, 0)));
    play(world, 10);
    assert_true(qs_body_is_grounded(world, id));
    qs_world_destroy(world);
}

static void a_drop_through_a_floor_ends_its_contact(void **state)
{
    (void)state;
    qs_world *world = open_world();
    qs_body_def floor = wall(qs_test_box(0, 4, 60, 8));
    floor.one_way.y = -1;
    qs_test_add(world, floor);
    qs_body_id id = qs_test_add(world, falling(qs_test_box(0, -12, 12, 24)));
    play(world, 3);
    assert_int_equal(qs_test_stats(world).contacts, 1);
    assert_int_equal(qs_body_set_position(world, id, (qs_vec2){0, -11}, NULL), QS_OK);
    for (int frame = 0; frame < 10; frame++) {
        play(world, 1);
        assert_int_equal(qs_test_stats(world).contacts, 0);
    }
    ASSERT_AT(world, id, 0, -11 + G / 3600 * 55);
    qs_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_snags_on_a_patchwork_floor),
        cmocka_unit_test(a_body_fits_a_gap_of_its_own_width),
        cmocka_unit_test(a_wedge_bounces_straight_back_along_a_floor),
        cmocka_unit_test(a_frame_holds_thousands_of_bounces),
        cmocka_unit_test(no_speed_defeats_a_wall),
        cmocka_unit_test(a_character_stands_on_a_slope_and_walks_down_it),
        cmocka_unit_test(ground_is_at_most_fifty_degrees_steep),
        cmocka_unit_test(a_seam_in_a_wall_is_no_ground),
        cmocka_unit_test(a_rider_follows_a_lift_in_any_direction),
        cmocka_unit_test(a_cart_carries_its_load_once),
        cmocka_unit_test(a_bounce_is_relative_to_the_wall),
        cmocka_unit_test(a_spinning_wall_hits_with_the_speed_of_its_surface),
        cmocka_unit_test(a_wedged_body_stops_spinning),
        cmocka_unit_test(a_crushed_ball_keeps_its_side_and_a_sane_speed),
        cmocka_unit_test(a_ball_bounces_off_the_brick_that_it_breaks),
        cmocka_unit_test(mutual_blockers_meet_and_do_not_push),
        cmocka_unit_test(a_box_walks_over_a_row_of_crates),
        cmocka_unit_test(a_crowd_overlaps_by_at_most_a_tenth),
        cmocka_unit_test(a_body_in_a_wall_is_put_out_by_the_shortest_way),
        cmocka_unit_test(a_new_wall_puts_a_body_out),
        cmocka_unit_test(the_corner_of_a_ledge_stops_only_what_comes_down),
        cmocka_unit_test(a_ram_pushes_a_row_of_crates_in_order),
        cmocka_unit_test(a_stack_rides_a_platform_whole),
        cmocka_unit_test(crates_at_one_place_part_beside_a_wall),
        cmocka_unit_test(a_character_does_not_climb_a_cliff),
        cmocka_unit_test(a_walk_downhill_hits_a_tile_in_every_frame),
        cmocka_unit_test(a_shield_is_no_wall_for_its_bearer),
        cmocka_unit_test(both_of_two_blockers_react_when_one_is_removed),
        cmocka_unit_test(a_spinning_body_does_not_rattle_without_end),
        cmocka_unit_test(riders_cost_no_search_of_all_bodies),
        cmocka_unit_test(a_point_is_grounded_on_a_large_wheel),
        cmocka_unit_test(a_body_far_outside_the_bounds_comes_to_their_nearest_corner),
        cmocka_unit_test(from_afar_only_a_body_that_fits_enters_a_long_level),
        cmocka_unit_test(a_drop_through_a_floor_ends_its_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
