/* The engine against the plain model of a frame, bit for bit, on random scenes. */
#include <stdio.h>

#include "tests/support/model.h"
#include "tests/support/worlds.h"

/* How often something happens: once in so many chances, or never for 0. */
typedef struct recipe {
    const char *name;
    uint32_t bullets, statics, reactions, churn;
} recipe;

typedef struct scene {
    recipe recipe;
    uint32_t seed;
    qs_random random;
    double reach;
    qs_rect bounds;
    char settings[200];
    qs_world *world;
    qs_model *model;
} scene;

static bool happens(scene *self, uint32_t odds)
{
    return odds > 0 && qs_test_one_in(&self->random, odds);
}

static double between(scene *self, double low, double high)
{
    return qs_random_between(&self->random, low, high);
}

static uint32_t below(scene *self, uint32_t count)
{
    return qs_random_below(&self->random, count);
}

static qs_vec2 random_velocity(scene *self)
{
    return qs_test_vector(&self->random, happens(self, self->recipe.bullets) ? 5000 : 90);
}

static void give_motion(scene *self, qs_body_def *def)
{
    def->velocity = happens(self, 10) ? (qs_vec2){0, 0} : random_velocity(self);
    if (happens(self, 4))
        def->acceleration = qs_test_vector(&self->random, 200);
    if (happens(self, 4))
        def->friction = between(self, 0.9, 1);
    if (happens(self, 5))
        def->max_speed = between(self, 20, 1500);
    if (happens(self, 3)) {
        def->chase = 1 + below(self, (uint32_t)self->model->body_count + 3);
        def->chase_speed = between(self, 20, happens(self, self->recipe.bullets) ? 3000 : 120);
    }
    def->on_wall = (qs_wall_action)below(self, happens(self, self->recipe.reactions) ? 4 : 2);
}

static void give_rules(scene *self, qs_body_def *def)
{
    static const uint32_t layers[] = {0, 1, 33, 63};
    def->layer = layers[below(self, QS_COUNT(layers))];
    if (happens(self, 4))
        def->collides_with = qs_random_bits(&self->random);
    if (happens(self, 2))
        def->blocks = happens(self, 2) ? QS_ALL_LAYERS : qs_random_bits(&self->random);
    if (happens(self, 4))
        def->group = 1 + below(self, 2);
    if (happens(self, self->recipe.reactions)) {
        def->on_hit = happens(self, 2) ? QS_HIT_STOP : QS_HIT_REMOVE;
        def->pierce = below(self, 3);
    }
    if (happens(self, self->recipe.churn))
        def->spawn_frame = below(self, self->model->frame + 30);
    if (happens(self, self->recipe.churn))
        def->lifetime = 1 + below(self, 40);
}

static void add_body(scene *self)
{
    qs_vec2 at = qs_test_vector(&self->random, self->reach);
    double size = between(self, 2, happens(self, 12) ? 50 : 14);
    qs_body_def def = happens(self, 3) ? qs_test_box(at.x, at.y, 2 * size, between(self, 1, 30))
                                       : qs_test_circle(at.x, at.y, size);
    def.is_static = happens(self, self->recipe.statics);
    if (!def.is_static)
        give_motion(self, &def);
    give_rules(self, &def);
    qs_model_add(self->model, def);
    assert_int_equal(qs_test_add(self->world, def), self->model->body_count);
}

/* What a game does between frames. */
static void meddle(scene *self)
{
    for (int i = 0; i < 3; i++)
        if (happens(self, self->recipe.churn) && self->model->body_count < QS_MODEL_BODIES)
            add_body(self);

    qs_body_id id = 1 + below(self, (uint32_t)self->model->body_count);
    qs_model_body *body = &self->model->bodies[id - 1];
    qs_status expected = body->life == QS_REMOVED || body->def.is_static ? QS_INVALID : QS_OK;
    if (happens(self, self->recipe.churn)) {
        assert_int_equal(qs_body_remove(self->world, id), body->life != QS_REMOVED);
        body->life = QS_REMOVED;
    } else if (happens(self, 3)) {
        qs_vec2 velocity = random_velocity(self);
        assert_int_equal(qs_body_set_velocity(self->world, id, velocity, NULL), expected);
        if (expected == QS_OK)
            body->def.velocity = velocity;
    } else if (happens(self, 6)) {
        body->def.acceleration = qs_test_vector(&self->random, 200);
        assert_int_equal(qs_body_set_acceleration(self->world, id, body->def.acceleration, NULL),
                         expected);
    }
}

static void require(const scene *self, bool same, const char *what, uint64_t which)
{
    if (!same)
        fail_msg("%s scene %u (%s), frame %u: %s %llu differs", self->recipe.name, self->seed,
                 self->settings, self->model->frame, what, (unsigned long long)which);
}

static void compare_bodies(const scene *self)
{
    for (qs_body_id id = 1; id <= self->model->body_count; id++) {
        const qs_model_body *body = &self->model->bodies[id - 1];
        qs_body_state state = {.size = sizeof state};
        bool known = body->life != QS_REMOVED || body->last_frame == self->model->frame;
        require(self, qs_body_get(self->world, id, &state) == known, "the presence of body", id);
        if (!known)
            continue;
        require(self, state.life == body->life, "the life of body", id);
        require(self, qs_equal(state.position, body->def.position), "the position of body", id);
        if (body->life != QS_REMOVED)
            require(self, qs_equal(state.velocity, body->def.velocity), "the velocity of body", id);
    }
}

static void compare_events(const scene *self)
{
    size_t count;
    const qs_event *events = qs_world_events(self->world, &count);
    size_t expected_count = self->model->stats.begins + self->model->stats.ends;
    for (size_t i = 0; i < count && i < expected_count; i++) {
        const qs_event *expected = &self->model->events[i];
        require(self, events[i].a == expected->a && events[i].b == expected->b, "event", i);
        require(self, events[i].type == expected->type, "the type of event", i);
        require(self, events[i].t == expected->t, "the time of event", i);
    }
    require(self, count == expected_count, "the event count", count);
}

static void compare_contacts(const scene *self)
{
    qs_contact contacts[QS_MODEL_PAIRS];
    size_t count = qs_world_contacts(self->world, contacts, QS_COUNT(contacts));
    require(self, count == self->model->stats.contacts, "the contact count", count);
    for (size_t i = 0; i < count; i++) {
        qs_contact expected = self->model->contacts[i];
        require(self, contacts[i].a == expected.a && contacts[i].b == expected.b, "contact", i);
    }
}

static void compare_stats(const scene *self)
{
    qs_frame_stats stats = qs_test_stats(self->world);
    const qs_frame_stats *expected = &self->model->stats;
    require(self, stats.frame == expected->frame, "stats.frame", stats.frame);
    require(self, stats.bodies == expected->bodies, "stats.bodies", stats.bodies);
    require(self, stats.contacts == expected->contacts, "stats.contacts", stats.contacts);
    require(self, stats.begins == expected->begins, "stats.begins", stats.begins);
    require(self, stats.ends == expected->ends, "stats.ends", stats.ends);
    require(self, stats.wall_hits == expected->wall_hits, "stats.wall_hits", stats.wall_hits);
}

static void create_worlds(scene *self)
{
    static const char *const margins[] = {"auto", "auto", "0", "3", "40"};
    static const double steps[] = {16, 16, 5, 40};
    bool discrete = happens(self, 5);
    double step = steps[below(self, QS_COUNT(steps))];

    self->reach = between(self, 80, 200);
    self->bounds = (qs_rect){{-self->reach, -self->reach}, {self->reach, self->reach}};
    self->model = test_calloc(1, sizeof *self->model);
    self->model->step = discrete ? INFINITY : step;
    self->model->clamps = !happens(self, 5);
    self->model->bounds = happens(self, 5) ? NULL : &self->bounds;

    (void)snprintf(self->settings, sizeof self->settings, "motion=%s step=%g response=%s margin=%s",
                   discrete ? "discrete" : "substep", step, self->model->clamps ? "clamp" : "none",
                   margins[self->seed % QS_COUNT(margins)]);
    qs_world_def def = qs_world_defaults();
    def.bounds = self->model->bounds;
    def.record_paths = happens(self, 4);
    self->world = qs_test_world(def, self->settings);
}

/* Returns how many contacts began. */
static uint64_t play(recipe kind, uint32_t seed)
{
    scene self = {.recipe = kind, .seed = seed, .random = qs_random_stream(seed, kind.name)};
    create_worlds(&self);
    for (uint32_t count = 10 + below(&self, 60); count > 0; count--)
        add_body(&self);

    uint64_t begins = 0;
    for (int frame = 1; frame <= 200; frame++) {
        double tick_rate = happens(&self, 50) ? 7 : 60;
        qs_model_step(self.model, tick_rate);
        qs_test_step(self.world, tick_rate);
        compare_bodies(&self);
        compare_events(&self);
        compare_contacts(&self);
        compare_stats(&self);
        begins += self.model->stats.begins;
        meddle(&self);
    }
    qs_world_destroy(self.world);
    test_free(self.model);
    return begins;
}

static void play_many(recipe kind)
{
    uint64_t begins = 0;
    for (uint32_t seed = 0; seed < 15; seed++)
        begins += play(kind, seed);
    assert_true(begins > 1000);
}

static void calm_crowds_match_the_model(void **state)
{
    (void)state;
    play_many((recipe){"calm", .statics = 8});
}

static void bullets_match_the_model(void **state)
{
    (void)state;
    play_many((recipe){"bullets", .bullets = 5, .statics = 3});
}

static void coming_and_going_matches_the_model(void **state)
{
    (void)state;
    play_many((recipe){"churn", .statics = 5, .reactions = 3, .churn = 2});
}

static void everything_at_once_matches_the_model(void **state)
{
    (void)state;
    play_many((recipe){"everything", .bullets = 3, .statics = 6, .reactions = 2, .churn = 2});
    play_many((recipe){"now and then", .bullets = 20, .statics = 6, .reactions = 8, .churn = 20});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calm_crowds_match_the_model),
        cmocka_unit_test(bullets_match_the_model),
        cmocka_unit_test(coming_and_going_matches_the_model),
        cmocka_unit_test(everything_at_once_matches_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
