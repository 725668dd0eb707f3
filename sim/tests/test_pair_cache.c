/* Long games whose bodies steer, jump about, come and go, so that boxes are renewed in every way.
 */
#include <stdio.h>

#include "base/trig.h"
#include "tests/support/worlds.h"

enum {
    FIRST_BODIES = 240,
    MOST_BODIES = 2000,
    CROWD = 4000,
    FRAMES = 300 /* the frame in which a box is due is kept in one byte */
};

static const qs_rect BOUNDS = {{-300, -300}, {300, 300}};

typedef struct game {
    qs_world *world;
    qs_random random;
    qs_body_id last_id;
    double radii[MOST_BODIES];
    bool is_static[MOST_BODIES];
} game;

static void add_circle(game *self, bool is_static)
{
    qs_vec2 at = qs_test_vector(&self->random, 280);
    qs_body_def def = qs_test_circle(at.x, at.y, qs_random_log_between(&self->random, 2, 16));
    def.is_static = is_static;
    def.velocity = is_static ? def.velocity : qs_test_vector(&self->random, 120);
    def.on_wall = QS_WALL_BOUNCE;
    self->last_id = qs_test_add(self->world, def);
    assert_true(self->last_id < MOST_BODIES);
    self->radii[self->last_id] = def.radius;
    self->is_static[self->last_id] = is_static;
}

static void start(game *self, qs_world_def def, const char *settings)
{
    def.bounds = &BOUNDS;
    self->world = qs_test_world(def, settings);
    self->random = qs_random_stream(1, "pair cache");
    for (int i = 0; i < FIRST_BODIES; i++)
        add_circle(self, i % 8 == 0);
}

/* Each body flies straight, circles or jitters, and some are also moved by their position. */
static void steer(const game *self)
{
    static const double turns[] = {0, 0, 3, -10, 100};
    qs_body_state state = {.size = sizeof state};
    for (qs_body_id id = 1; id <= self->last_id; id++) {
        if (self->is_static[id] || !qs_body_get(self->world, id, &state) || state.life != QS_ALIVE)
            continue;
        qs_vec2 turn = qs_direction(turns[id % QS_COUNT(turns)]);
        qs_vec2 turned =
            qs_along(qs_scale(state.velocity, turn.x), qs_perpendicular(state.velocity), turn.y);
        assert_int_equal(qs_body_set_velocity(self->world, id, turned, NULL), QS_OK);
        if (id % 7 == 0)
            qs_body_set_position(self->world, id, qs_along(state.position, turned, 0.02), NULL);
    }
}

/* A call on a body that is gone or static is refused, and changes nothing. */
static void meddle(game *self, double top_speed)
{
    qs_body_id id = 1 + qs_random_below(&self->random, (uint32_t)self->last_id);
    switch (qs_random_below(&self->random, 24)) {
    case 0:
        qs_body_set_position(self->world, id, qs_test_vector(&self->random, 280), NULL);
        break;
    case 1:
        qs_body_set_velocity(self->world, id, qs_test_vector(&self->random, top_speed), NULL);
        break;
    case 2:
        qs_body_set_velocity(self->world, id, (qs_vec2){0, 0}, NULL);
        break;
    case 3:
        add_circle(self, true);
        break;
    default:
        if (qs_test_one_in(&self->random, 3) && qs_body_remove(self->world, id))
            add_circle(self, false);
    }
}

static void play_frame(game *self, double top_speed)
{
    steer(self);
    for (int i = 0; i < 4; i++)
        meddle(self, top_speed);
    qs_test_step(self->world, 60);
}

/* In creation order. */
static size_t list_touching(const game *self, qs_contact *contacts)
{
    qs_body_id ids[MOST_BODIES];
    qs_vec2 positions[MOST_BODIES];
    size_t living = 0;
    size_t count = 0;
    qs_body_state state = {.size = sizeof state};
    for (qs_body_id id = 1; id <= self->last_id; id++) {
        if (qs_body_get(self->world, id, &state) && state.life == QS_ALIVE) {
            ids[living] = id;
            positions[living++] = state.position;
        }
    }
    for (size_t a = 0; a < living; a++) {
        for (size_t b = a + 1; b < living; b++) {
            qs_vec2 offset = qs_sub(positions[b], positions[a]);
            double reach = self->radii[ids[a]] + self->radii[ids[b]];
            if (qs_dot(offset, offset) <= reach * reach &&
                !(self->is_static[ids[a]] && self->is_static[ids[b]]))
                contacts[count++] = (qs_contact){ids[a], ids[b]};
        }
    }
    return count;
}

static void check_contacts(const char *settings)
{
    game self;
    start(&self, qs_world_defaults(), settings);
    for (int frame = 0; frame < FRAMES; frame++) {
        qs_contact expected[MOST_BODIES];
        qs_contact actual[MOST_BODIES];
        play_frame(&self, 200);
        size_t count = list_touching(&self, expected);
        size_t wanted = frame % 2 ? count : count / 3;
        assert_true(wanted > 0);
        assert_int_equal(qs_world_contacts(self.world, actual, wanted), count);
        assert_memory_equal(actual, expected, wanted * sizeof *actual);
    }
    qs_world_destroy(self.world);
}

static void contacts_are_the_circles_that_touch(void **state)
{
    (void)state;
    static const char *const margins[] = {"auto", "0", "3"};
    for (const char *const *broadphase = qs_test_broadphases(); *broadphase; broadphase++) {
        for (size_t i = 0; i < QS_COUNT(margins); i++) {
            char settings[100];
            (void)snprintf(settings, sizeof settings, "broadphase=%s margin=%s", *broadphase,
                           margins[i]);
            check_contacts(settings);
        }
    }
}

/* The second world also records paths, which takes every sub-step one by one. */
static void bodies_that_turn_fast_and_slow_keep_their_contacts(void **state)
{
    (void)state;
    game cached;
    game plain;
    qs_world_def def = qs_world_defaults();
    start(&cached, def, "");
    def.plugin = &qs_test_every_pair;
    def.record_paths = true;
    start(&plain, def, "broadphase=plugin margin=0");
    for (int frame = 0; frame < FRAMES; frame++) {
        play_frame(&cached, 6000);
        play_frame(&plain, 6000);
        assert_int_equal(qs_world_hash(cached.world), qs_world_hash(plain.world));
        assert_int_equal(qs_test_stats(cached.world).begins, qs_test_stats(plain.world).begins);
        assert_int_equal(qs_test_stats(cached.world).substeps, qs_test_stats(plain.world).substeps);
    }
    qs_world_destroy(cached.world);
    qs_world_destroy(plain.world);
}

static void add_flyer(qs_world *world, qs_random *random, double top_speed)
{
    qs_vec2 at = qs_test_vector(random, 990);
    qs_body_def body = qs_test_circle(at.x, at.y, 8);
    body.velocity = qs_test_vector(random, top_speed);
    body.on_wall = QS_WALL_BOUNCE;
    qs_test_add(world, body);
}

typedef void crowd_change(qs_world *world, qs_random *random, qs_body_id frame);

static void check_even_work(double top_speed, crowd_change *change, uint64_t share)
{
    static const qs_rect bounds = {{-1000, -1000}, {1000, 1000}};
    qs_world_def def = qs_world_defaults();
    def.bounds = &bounds;
    qs_world *world = qs_test_world(def, "");
    qs_random random = qs_random_stream(1, "even work");
    for (int i = 0; i < CROWD; i++)
        add_flyer(world, &random, top_speed);
    qs_test_step(world, 60);
    uint64_t whole_search = qs_test_stats(world).box_tests;
    for (qs_body_id frame = 0; frame < FRAMES; frame++) {
        if (change)
            change(world, &random, frame);
        qs_test_step(world, 60);
        if (frame > 0)
            assert_in_range(qs_test_stats(world).box_tests, 0, whole_search / share);
    }
    qs_world_destroy(world);
}

/* Enough for the holes to be closed twice. */
static void replace_oldest(qs_world *world, qs_random *random, qs_body_id frame)
{
    for (qs_body_id id = 10 * frame + 1; id <= 10 * frame + 10; id++) {
        assert_true(qs_body_remove(world, id));
        add_flyer(world, random, 80);
    }
}

static void move_by_position(qs_world *world, qs_random *random, qs_body_id frame)
{
    (void)random;
    qs_body_state state = {.size = sizeof state};
    for (qs_body_id id = 1; id <= CROWD; id++) {
        qs_vec2 hop = qs_direction((double)(137 * id + frame));
        assert_true(qs_body_get(world, id, &state));
        assert_int_equal(qs_body_set_position(world, id, qs_add(state.position, hop), NULL), QS_OK);
    }
}

static void later_frames_do_a_fraction_of_the_first_ones_search(void **state)
{
    (void)state;
    check_even_work(80, NULL, 3);
    check_even_work(80, replace_oldest, 2);
    check_even_work(0, move_by_position, 2);
}

/* A move is at most 2.4, and a turn of 100 degrees keeps a body within 1.6 of a centre. */
static void bodies_that_jitter_keep_their_boxes_for_long(void **state)
{
    (void)state;
    static const char *const margins[] = {"margin=auto", "margin=4"};
    qs_vec2 turn = qs_direction(100);
    for (size_t i = 0; i < QS_COUNT(margins); i++) {
        qs_world *world = qs_test_world(qs_world_defaults(), margins[i]);
        qs_random random = qs_random_stream(1, "jitter");
        for (int body = 0; body < CROWD; body++)
            add_flyer(world, &random, 100);
        qs_test_step(world, 60);
        uint64_t whole_search = qs_test_stats(world).box_tests;
        uint64_t total = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            for (qs_body_id id = 1; id <= CROWD; id++)
                qs_body_set_velocity(world, id, qs_rotate(qs_test_state(world, id).velocity, turn),
                                     NULL);
            qs_test_step(world, 60);
            total += qs_test_stats(world).box_tests;
        }
        assert_in_range(total / FRAMES, 0, whole_search / 10);
        qs_world_destroy(world);
    }
}

/* Boxes that were fitted at rest are not due for a long time. */
static void bodies_that_set_off_together_leave_no_trail_of_candidates(void **state)
{
    (void)state;
    enum {
        COUNT = 2000
    };
    static const char *const margins[] = {"margin=auto", "margin=4"};
    static const qs_rect bounds = {{-1000, -1000}, {1000, 1000}};
    qs_world_def def = qs_world_defaults();
    def.bounds = &bounds;
    for (size_t i = 0; i < QS_COUNT(margins); i++) {
        qs_world *world = qs_test_world(def, margins[i]);
        qs_random random = qs_random_stream(1, "setting off");
        for (int body = 0; body < COUNT; body++) {
            qs_vec2 at = qs_test_vector(&random, 990);
            qs_test_add(world, qs_test_circle(at.x, at.y, 4));
        }
        for (int frame = 0; frame < 80; frame++) {
            for (qs_body_id id = 1; frame == 10 && id <= COUNT; id++)
                qs_body_set_velocity(world, id, qs_test_vector(&random, 450), NULL);
            qs_test_step(world, 60);
            /* What boxes 100 wide would give. These bodies travel up to 500. */
            assert_in_range(qs_test_stats(world).candidates, 0, 10 * COUNT);
        }
        qs_world_destroy(world);
    }
}

/* All are fast at first, so none shows how long a box should be. */
static void the_pieces_of_an_explosion_get_short_boxes_as_they_slow_down(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "");
    qs_random random = qs_random_stream(1, "explosion");
    for (int i = 0; i < CROWD; i++) {
        qs_vec2 at = qs_test_vector(&random, 1400);
        qs_body_def body = qs_test_circle(at.x, at.y, 4);
        body.velocity = qs_scale(qs_direction(i), 2000);
        body.friction = 0.97;
        qs_test_add(world, body);
    }
    for (int frame = 0; frame < 80; frame++) {
        qs_test_step(world, 60);
        assert_in_range(qs_test_stats(world).candidates, 0, 10 * CROWD);
    }
    qs_world_destroy(world);
}

/* A bar's bounding circle touches many whose boxes meet its own only with a margin. */
static uint64_t hash_of_bars_dropped_in_a_heap(const char *settings)
{
    qs_world *world = qs_test_world(qs_world_defaults(), settings);
    qs_random random = qs_random_stream(1, "bars");
    for (int frame = 0; frame < 60; frame++) {
        qs_body_def bar = qs_body_defaults();
        bar.shape = QS_BOX;
        bar.extent = frame % 2 ? (qs_vec2){40, 4} : (qs_vec2){4, 40};
        bar.position = qs_test_vector(&random, 40);
        bar.blocks = QS_ALL_LAYERS;
        qs_test_add(world, bar);
        qs_test_step(world, 60);
    }
    uint64_t hash = qs_world_hash(world);
    qs_world_destroy(world);
    return hash;
}

static void newcomers_part_a_crowd_alike_under_any_margin(void **state)
{
    (void)state;
    assert_int_equal(hash_of_bars_dropped_in_a_heap("response=block margin=0"),
                     hash_of_bars_dropped_in_a_heap("response=block margin=40"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contacts_are_the_circles_that_touch),
        cmocka_unit_test(bodies_that_turn_fast_and_slow_keep_their_contacts),
        cmocka_unit_test(later_frames_do_a_fraction_of_the_first_ones_search),
        cmocka_unit_test(bodies_that_jitter_keep_their_boxes_for_long),
        cmocka_unit_test(bodies_that_set_off_together_leave_no_trail_of_candidates),
        cmocka_unit_test(the_pieces_of_an_explosion_get_short_boxes_as_they_slow_down),
        cmocka_unit_test(newcomers_part_a_crowd_alike_under_any_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
