/* Tiles and bounds. Every world here ticks once a second, so a velocity is a move. */
#include "tests/support/worlds.h"

enum {
    SIDE = 13,
    MIDDLE = SIDE / 2
};

typedef struct level {
    qs_vec2 cell, origin;
    uint8_t solid[SIDE][SIDE];
} level;

/* How far a cell is from the middle; the walls are at MIDDLE. */
typedef int metric(int column, int row);

static const level grids[] = {
    {.cell = {16, 16}},
    {.cell = {0.1, 0.1}, .origin = {0.3, -0.7}},
    {.cell = {7, 23}, .origin = {-45.5, -1000}},
    {.cell = {1.0 / 3, 0.7}, .origin = {1234.567, 89.1}},
};

static int room(int column, int row)
{
    int across = abs(column - MIDDLE);
    int down = abs(row - MIDDLE);
    return across > down ? across : down;
}

static int diamond(int column, int row)
{
    return abs(column - MIDDLE) + abs(row - MIDDLE);
}

static level enclosure(level grid, metric *distance)
{
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            grid.solid[row][column] = distance(column, row) == MIDDLE;
    return grid;
}

static qs_world *world_of(const level *map, const char *settings)
{
    qs_world_def def = qs_world_defaults();
    def.tiles = (const uint8_t *)map->solid;
    def.tile_columns = def.tile_rows = SIDE;
    def.tile_size = map->cell;
    def.tile_origin = map->origin;
    return qs_test_world(def, settings);
}

static qs_vec2 place_of(const level *map, double column, double row)
{
    return qs_add(map->origin, (qs_vec2){column * map->cell.x, row * map->cell.y});
}

static qs_vec2 in_cells(const level *map, qs_vec2 place)
{
    return (qs_vec2){(place.x - map->origin.x) / map->cell.x,
                     (place.y - map->origin.y) / map->cell.y};
}

/* ---- Nothing gets out ---- */

/* Half the size of the box that meets walls. */
static qs_vec2 half_size(const qs_body_def *def)
{
    qs_vec2 half = qs_scale(def->extent, 0.5);
    if (def->spin != 0)
        half = (qs_vec2){qs_length(half), qs_length(half)};
    return qs_add(half, (qs_vec2){def->radius, def->radius});
}

static qs_body_def random_prisoner(const level *map, qs_random *random)
{
    static const double sizes[] = {0, 0, 1e-12, 1e-9, 1e-8, 0.01, 0.5, 1, 1, 1.7, 2};
    double width = sizes[qs_random_below(random, QS_COUNT(sizes))];
    double height = sizes[qs_random_below(random, QS_COUNT(sizes))];
    double unit = fmin(map->cell.x, map->cell.y);
    qs_body_def def = qs_test_box(0, 0, width * map->cell.x, height * map->cell.y);
    if (qs_test_one_in(random, 3)) {
        def = qs_test_circle(0, 0, width * unit / 2);
    } else if (qs_test_one_in(random, 3)) {
        def.extent = (qs_vec2){width * unit, height * unit};
        def.spin = qs_random_between(random, -500, 500);
    }
    def.position = place_of(map, MIDDLE + 0.5, MIDDLE + 0.5);
    def.on_wall = (qs_wall_action)qs_random_below(random, 4);
    def.collides_with = 0;
    return def;
}

/* Only a room has corners to start in; in a diamond, a body must fit the cell at its tip. */
static void start_flush(const level *map, metric *distance, qs_body_def *def, qs_random *random)
{
    qs_vec2 half = half_size(def);
    qs_vec2 low = qs_add(place_of(map, 1, 1), half);
    qs_vec2 high = qs_sub(place_of(map, SIDE - 1, SIDE - 1), half);
    qs_axis first = (qs_axis)qs_random_below(random, 2);
    qs_axis second = qs_other_axis(first);
    if (distance == room || 2 * qs_on(half, second) <= qs_on(map->cell, second))
        qs_set_on(&def->position, first, qs_on(qs_test_one_in(random, 2) ? low : high, first));
    if (distance == room && qs_test_one_in(random, 2))
        qs_set_on(&def->position, second, qs_on(qs_test_one_in(random, 2) ? low : high, second));
}

/* Moves along the axes and the cells' diagonals aim straight at corners. */
static qs_vec2 random_move(const level *map, qs_random *random)
{
    qs_vec2 way = qs_test_vector(random, 1);
    if (qs_test_one_in(random, 2))
        way = (qs_vec2){round(way.x * 1.4) * map->cell.x, round(way.y * 1.4) * map->cell.y};
    if (qs_is_zero(way) || qs_test_one_in(random, 8))
        return way;
    double speed = qs_test_one_in(random, 8) ? 1e5 : qs_random_log_between(random, 1e-3, 1e5);
    return qs_scale(way, speed / qs_length(way));
}

static bool is_confined(const level *map, metric *distance, qs_vec2 position, qs_vec2 half)
{
    const double slack = 1e-7;
    qs_vec2 centre = in_cells(map, position);
    qs_rect box = {in_cells(map, qs_sub(position, half)), in_cells(map, qs_add(position, half))};
    bool inside = false;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            qs_rect cell = {{column, row}, {column + 1, row + 1}};
            if (map->solid[row][column] && qs_rects_meet(box, qs_rect_grow(cell, -slack)))
                return false;
            inside |= distance(column, row) < MIDDLE &&
                      qs_rects_meet((qs_rect){centre, centre}, qs_rect_grow(cell, slack));
        }
    }
    return inside;
}

static uint64_t rattle(const level *map, metric *distance, const char *settings, qs_random *random)
{
    qs_body_def def = random_prisoner(map, random);
    if (qs_test_one_in(random, 2))
        start_flush(map, distance, &def, random);
    qs_world *world = world_of(map, settings);
    qs_body_id id = qs_test_add(world, def);
    uint64_t wall_hits = 0;
    for (int frame = 1; frame <= 25; frame++) {
        /* A spinning body takes every sub-step even at rest, so few of its moves are long. */
        qs_vec2 move = random_move(map, random);
        if (def.spin != 0 && qs_length(move) > 50 * map->cell.x && !qs_test_one_in(random, 200))
            move = qs_scale(move, 0x1p-16);
        if (qs_body_set_velocity(world, id, move, NULL) != QS_OK)
            break;
        qs_test_step(world, 1);
        wall_hits += qs_test_stats(world).wall_hits;
        qs_vec2 at = qs_test_state(world, id).position;
        if (!is_confined(map, distance, at, half_size(&def)))
            fail_msg("frame %d: half size (%g, %g) from (%.17g, %.17g) is at cell (%.17g, %.17g)",
                     frame, half_size(&def).x, half_size(&def).y, def.position.x, def.position.y,
                     in_cells(map, at).x, in_cells(map, at).y);
    }
    qs_world_destroy(world);
    return wall_hits;
}

static void rattle_many(metric *distance)
{
    qs_random random = qs_random_stream(1, "prisoners");
    uint64_t wall_hits = 0;
    for (size_t i = 0; i < 4000; i++) {
        level map = enclosure(grids[i % QS_COUNT(grids)], distance);
        wall_hits += rattle(&map, distance, "", &random);
        wall_hits += rattle(&map, distance, "motion=swept", &random);
    }
    assert_true(wall_hits > 40000);
}

static void nothing_leaves_a_room(void **state)
{
    (void)state;
    rattle_many(room);
}

static void nothing_leaves_a_diamond(void **state)
{
    (void)state;
    rattle_many(diamond);
}

/* ---- Nothing snags ---- */

/* Presses a body against one side of a corridor along `axis`, and drives it to the far end. */
static void drive_along(level map, const char *settings, qs_axis axis, double size, double press,
                        double speed)
{
    qs_axis across = qs_other_axis(axis);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            map.solid[row][column] =
                room(column, row) == MIDDLE || (axis == QS_X ? row : column) != MIDDLE;
    qs_body_def def = qs_test_box(0, 0, size * map.cell.x, size * map.cell.y);
    def.position = place_of(&map, MIDDLE + 0.5, MIDDLE + 0.5);
    qs_vec2 move = {0, 0};
    qs_set_on(&move, axis, speed * qs_on(map.cell, axis));
    qs_set_on(&move, across, press * qs_on(map.cell, across));

    qs_world *world = world_of(&map, settings);
    qs_body_id id = qs_test_add(world, def);
    double room_to_move = MIDDLE - 0.5 - size / 2;
    for (int frame = 1; frame <= 20; frame++) {
        assert_int_equal(qs_body_set_velocity(world, id, move, NULL), QS_OK);
        qs_test_step(world, 1);
        ASSERT_NEAR(qs_on(in_cells(&map, qs_test_state(world, id).position), axis),
                    MIDDLE + 0.5 + qs_clamp(frame * speed, -room_to_move, room_to_move), 1e-7);
    }
    qs_world_destroy(world);
}

static void nothing_snags_on_a_seam_or_in_a_corridor_of_its_size(void **state)
{
    (void)state;
    static const double sizes[] = {0, 1e-9, 0.3, 1};
    static const double speeds[] = {-1000, -0.5, -0.37, 0.1, 1, 2.3};
    for (size_t i = 0; i < 4 * QS_COUNT(grids); i++)
        for (size_t size = 0; size < QS_COUNT(sizes); size++)
            for (size_t speed = 0; speed < QS_COUNT(speeds); speed++)
                for (int press = -1; press <= 1; press++)
                    drive_along(grids[i / 4], i / 2 % 2 ? "motion=swept" : "", (qs_axis)(i % 2),
                                sizes[size], 0.7 * press, speeds[speed]);
}

static qs_body_state after_a_frame(qs_world *world, qs_body_def def, qs_vec2 move)
{
    def.velocity = move;
    qs_body_id id = qs_test_add(world, def);
    qs_test_step(world, 1);
    qs_body_state result = qs_test_state(world, id);
    qs_world_destroy(world);
    return result;
}

static void cells_already_overlapped_do_not_stop_a_body(void **state)
{
    (void)state;
    level map = grids[0];
    map.solid[0][2] = map.solid[0][6] = 1;
    for (int size = 0; size <= 8; size += 8) {
        qs_body_def buried = qs_test_box(36, 8, size, size);
        qs_body_state out = after_a_frame(world_of(&map, ""), buried, (qs_vec2){200, 0});
        ASSERT_NEAR(out.position.x, 96 - size / 2.0, 1e-6);
        out = after_a_frame(world_of(&map, ""), buried, (qs_vec2){-200, 0});
        ASSERT_NEAR(out.position.x, -164, 1e-6);
    }
}

static void each_wall_action_does_as_it_says(void **state)
{
    (void)state;
    /* Eight sub-steps of (12, 4): the wall at x = 192 is met in the fourth. */
    static const qs_body_state expected[] = {
        [QS_WALL_SLIDE] = {.life = QS_ALIVE, .position = {188, 132}, .velocity = {0, 32}},
        [QS_WALL_BOUNCE] = {.life = QS_ALIVE, .position = {188, 132}, .velocity = {-96, 32}},
        [QS_WALL_STOP] = {.life = QS_ALIVE, .position = {188, 112}},
        [QS_WALL_REMOVE] = {.life = QS_REMOVED, .position = {188, 112}},
    };
    level map = enclosure(grids[0], room);
    for (size_t action = 0; action < QS_COUNT(expected); action++) {
        qs_body_def def = qs_test_circle(150, 100, 4);
        def.on_wall = (qs_wall_action)action;
        qs_body_state out = after_a_frame(world_of(&map, ""), def, (qs_vec2){96, 32});
        assert_int_equal(out.life, expected[action].life);
        assert_true(qs_equal(out.position, expected[action].position));
        assert_true(out.life == QS_REMOVED || qs_equal(out.velocity, expected[action].velocity));
    }
}

/* ---- The point test ---- */

static bool is_solid(const level *map, double column, double row)
{
    return column >= 0 && column < SIDE && row >= 0 && row < SIDE &&
           map->solid[(int)row][(int)column];
}

static qs_vec2 sweep_point(const level *map, qs_vec2 at, qs_vec2 move)
{
    double count = fmax(1, ceil((fabs(move.x) + fabs(move.y)) / fmin(map->cell.x, map->cell.y)));
    qs_vec2 stride = qs_divide(move, count);
    for (int k = 0; k < count; k++) {
        double column = floor(in_cells(map, at).x);
        double row = floor(in_cells(map, at).y);
        if (is_solid(map, column + copysign(1, stride.x), row))
            stride.x = 0;
        if (is_solid(map, column, row + copysign(1, stride.y)))
            stride.y = 0;
        at = qs_add(at, stride);
    }
    return at;
}

static void the_point_test_is_the_tutorials(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "point test");
    for (size_t i = 0; i < 4000; i++) {
        level map = grids[i % QS_COUNT(grids)];
        for (int cell = 0; cell < SIDE * SIDE; cell++)
            map.solid[cell / SIDE][cell % SIDE] = qs_test_one_in(&random, 6);
        qs_vec2 offset = qs_test_vector(&random, SIDE * 0.7);
        qs_vec2 from = place_of(&map, MIDDLE + offset.x, MIDDLE + offset.y);
        qs_vec2 move =
            qs_test_vector(&random, map.cell.x * qs_random_log_between(&random, 0.1, 50));
        qs_body_state out = after_a_frame(world_of(&map, "tile_test=point"),
                                          qs_test_circle(from.x, from.y, 3), move);
        ASSERT_NEAR(out.position.x, sweep_point(&map, from, move).x, 1e-9);
        ASSERT_NEAR(out.position.y, sweep_point(&map, from, move).y, 1e-9);
    }
}

/* ---- Any speed ---- */

static void walls_make_an_absurd_speed_cheap(void **state)
{
    (void)state;
    static const qs_vec2 moves[] = {{1e12, 0}, {0, -1e12}, {-1e12, 3e11}, {1e12, 1e12}};
    level map = enclosure(grids[0], room);
    qs_world_def bounded = qs_world_defaults();
    bounded.bounds = &(qs_rect){{16, 16}, {192, 192}};
    for (size_t i = 0; i < QS_COUNT(moves); i++) {
        qs_world *worlds[] = {world_of(&map, ""), qs_test_world(bounded, ""),
                              qs_test_world(bounded, "motion=discrete"),
                              world_of(&map, "motion=swept"),
                              qs_test_world(bounded, "motion=swept")};
        for (size_t j = 0; j < QS_COUNT(worlds); j++) {
            qs_body_def ball = qs_test_circle(100, 100, 4);
            ball.spin = i % 2 ? 90 : 0;
            qs_body_state out = after_a_frame(worlds[j], ball, moves[i]);
            ASSERT_NEAR(out.angle, ball.spin, 1e-9);
            ASSERT_NEAR(out.position.x, qs_clamp(100 + moves[i].x, 20, 188), 0);
            ASSERT_NEAR(out.position.y, qs_clamp(100 + moves[i].y, 20, 188), 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_leaves_a_room),
        cmocka_unit_test(nothing_leaves_a_diamond),
        cmocka_unit_test(nothing_snags_on_a_seam_or_in_a_corridor_of_its_size),
        cmocka_unit_test(cells_already_overlapped_do_not_stop_a_body),
        cmocka_unit_test(each_wall_action_does_as_it_says),
        cmocka_unit_test(the_point_test_is_the_tutorials),
        cmocka_unit_test(walls_make_an_absurd_speed_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
