/* The linker sends the library's allocations through here. The sanitizers watch for leaks. */
#include <stdio.h>
#include <string.h>

#include "tests/support/random_game.h"

static size_t allocations;
static size_t doomed_allocation; /* counts from 1; 0 for none */

static bool may_allocate(void)
{
    return ++allocations != doomed_allocation;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return may_allocate() ? __real_realloc(memory, size) : NULL;
}

static qs_world_def arena(void)
{
    static const qs_rect bounds = {{-300, -300}, {300, 300}};
    static const uint8_t tiles[] = {1, 0, 0, 1};
    qs_world_def def = qs_world_defaults();
    def.bounds = &bounds;
    def.tiles = tiles;
    def.tile_columns = def.tile_rows = 2;
    return def;
}

static qs_body_def random_body(qs_random *random)
{
    static const qs_vec2 dart[] = {{0, 0}, {20, 10}, {0, 20}, {8, 10}};
    qs_vec2 at = qs_test_vector(random, 270);
    qs_body_def def = qs_test_circle(at.x, at.y, 8);
    if (qs_test_one_in(random, 8)) {
        def.shape = QS_POLYGON;
        def.points = dart;
        def.point_count = QS_COUNT(dart);
    }
    def.is_static = qs_test_one_in(random, 8);
    if (!def.is_static)
        def.velocity = qs_test_vector(random, qs_test_one_in(random, 20) ? 3000 : 100);
    def.on_wall = QS_WALL_BOUNCE;
    return def;
}

static void for_each_broadphase(void (*check)(const char *settings))
{
    size_t index = 0;
    while (strcmp(qs_setting_at(index)->name, "broadphase") != 0)
        index++;
    for (const char *const *word = qs_setting_at(index)->words; *word; word++) {
        char settings[100];
        (void)snprintf(settings, sizeof settings, "broadphase=%s", *word);
        check(settings);
        (void)snprintf(settings, sizeof settings, "broadphase=%s margin=0", *word);
        check(settings);
    }
}

static void check_steady_frames(const char *settings)
{
    qs_random random = qs_random_stream(1, "steady");
    qs_world *world = qs_test_world(arena(), settings);
    for (int i = 0; i < 300; i++)
        qs_test_add(world, random_body(&random));
    for (int frame = 0; frame < 1000; frame++)
        qs_test_step(world, 60);
    allocations = 0;
    for (int frame = 0; frame < 200; frame++)
        qs_test_step(world, 60);
    qs_world_destroy(world);
    if (allocations > 0)
        fail_msg("%s allocated %zu times", settings, (size_t)allocations);
}

static void steady_frames_allocate_nothing(void **state)
{
    (void)state;
    for_each_broadphase(check_steady_frames);
    check_steady_frames("motion=swept");
    check_steady_frames("response=block");
}

/* Adds bodies and steps, until something fails. */
static qs_status play(qs_world *world, qs_error *error)
{
    qs_random random = qs_random_stream(1, "failures");
    qs_status status = QS_OK;
    for (int i = 1; i <= 200 && status == QS_OK; i++) {
        qs_body_def def = random_body(&random);
        def.blocks = QS_ALL_LAYERS;
        def.on_hit = (qs_hit_action)qs_random_below(&random, 3);
        def.pierce = 1;
        qs_hit_rule rule = {sizeof rule, 0, def.on_hit, 1, 2, 100};
        if (i % 5 == 0 && !def.is_static) {
            def.hit_rules = &rule;
            def.hit_rule_count = 1;
            def.on_hit = QS_HIT_NONE;
            def.pierce = 0;
        }
        def.one_way.y = i % 7 ? 0 : -1;
        def.spawn_frame = qs_random_below(&random, 8);
        def.lifetime = qs_random_below(&random, 8);
        status = qs_body_add(world, &def, NULL, error);
        if (status == QS_OK && i >= 100 && i % 10 == 0)
            status = qs_world_step(world, 60, error);
    }
    return status;
}

static void check_each_failure(const char *settings)
{
    qs_world_def def = arena();
    def.record_paths = true;
    for (size_t doomed = 1;; doomed++) {
        qs_world *world = NULL;
        qs_error error = {0};
        allocations = 0;
        doomed_allocation = doomed;
        qs_status status = qs_test_create(def, settings, &world, &error);
        if (status == QS_OK) {
            status = play(world, &error);
            qs_world_destroy(world);
        }
        doomed_allocation = 0;
        if (allocations < doomed) {
            assert_int_equal(status, QS_OK);
            assert_true(doomed > 10);
            return;
        }
        assert_int_equal(status, QS_NO_MEMORY);
        assert_non_null(strstr(error.message, "memory"));
    }
}

static void every_failed_allocation_is_reported(void **state)
{
    (void)state;
    for_each_broadphase(check_each_failure);
    check_each_failure("response=slide");
    check_each_failure("motion=swept response=slide");
    check_each_failure("response=block");
}

/* ---- A game's own allocator ---- */

typedef struct own_heap {
    size_t blocks, calls, doomed_call;
} own_heap;

/* Its blocks start after a header, so the C library would choke on one. */
static void *resize_own(void *context, void *block, size_t size)
{
    own_heap *heap = context;
    char *start = block ? (char *)block - sizeof(max_align_t) : NULL;
    if (size == 0 && start) {
        size_t old_size;
        memcpy(&old_size, start, sizeof old_size);
        for (volatile char *byte = block; old_size > 0; old_size--)
            *byte++ = 0x55; /* so that a later use of it crashes */
        heap->blocks--;
        free(start);
        return NULL;
    }
    start = ++heap->calls == heap->doomed_call ? NULL
                                               : __real_realloc(start, size + sizeof(max_align_t));
    heap->blocks += start && !block;
    if (start)
        memcpy(start, &size, sizeof size);
    return start ? start + sizeof(max_align_t) : NULL;
}

static qs_world *world_on(own_heap *heap, const char *settings)
{
    qs_world_def def = qs_world_defaults();
    def.allocator = (qs_allocator){resize_own, heap};
    def.record_paths = true;
    return qs_random_game_world_from(def, settings);
}

/* Enough questions for an index to be built. */
static uint64_t digest_of_queries(qs_world *world)
{
    uint64_t digest = 0;
    for (int i = 0; i < 40; i++) {
        qs_hit hit = {.size = sizeof hit};
        qs_overlap last = {0};
        qs_world_cast_ray(world, (qs_vec2){i, -i}, (qs_vec2){-90, 4 * i - 80}, QS_ALL_LAYERS, &hit);
        digest +=
            qs_world_query_box(world, (qs_rect){{-90, -90}, {2 * i, 90}}, QS_ALL_LAYERS, &last, 1);
        digest = qs_mix(digest + hit.body + 1000 * last.body);
    }
    return digest;
}

static char snapshot[1 << 17];

static void check_own_allocator(const char *settings)
{
    own_heap heap = {0};
    allocations = 0;
    qs_random_game game = qs_start_random_game(world_on(&heap, settings), 1, 100);
    for (int frame = 0; frame < 30; frame++) {
        for (int i = 0; i < 20; i++)
            qs_meddle(&game);
        qs_test_step(game.world, 60);
    }
    size_t size = qs_world_save(game.world, snapshot, sizeof snapshot);
    assert_int_equal(qs_world_restore(game.world, snapshot, size, NULL), QS_OK);
    digest_of_queries(game.world);
    qs_end_random_game(&game);
    assert_int_equal(allocations, 1); /* the game's figures */
    assert_true(heap.calls > 100);
    assert_int_equal(heap.blocks, 0);
}

static void all_memory_comes_from_the_worlds_allocator(void **state)
{
    (void)state;
    for_each_broadphase(check_own_allocator);
    check_own_allocator("motion=swept response=slide");
    check_own_allocator("response=block");
}

static void a_restore_or_a_query_without_memory_does_no_harm(void **state)
{
    (void)state;
    qs_random_game game = qs_start_random_game(qs_random_game_world("", NULL), 1, 60);
    qs_test_step(game.world, 60);
    assert_int_equal(qs_world_set_tile(game.world, 0, 0, 9, NULL), QS_OK);
    size_t size = qs_world_save(game.world, snapshot, sizeof snapshot);
    uint64_t answers = digest_of_queries(game.world);
    own_heap heap = {0};
    for (size_t doomed = 1; heap.calls >= heap.doomed_call; doomed++) {
        heap = (own_heap){0};
        qs_world *world = world_on(&heap, "");
        uint64_t empty = qs_world_hash(world);
        heap.doomed_call = heap.calls + doomed;
        qs_status status = qs_world_restore(world, snapshot, size, NULL);
        assert_true(status == QS_OK || (status == QS_NO_MEMORY && qs_world_hash(world) == empty));
        if (status != QS_OK)
            assert_int_equal(qs_world_restore(world, snapshot, size, NULL), QS_OK);
        assert_int_equal(qs_world_hash(world), qs_world_hash(game.world));
        assert_int_equal(digest_of_queries(world), answers);
        qs_world_destroy(world);
        assert_int_equal(heap.blocks, 0);
    }
    qs_end_random_game(&game);
}

/* Their padding would show under ASan, which fills new memory with bytes that are not zero. */
static void events_can_be_compared_byte_for_byte(void **state)
{
    (void)state;
    qs_world *world = qs_test_world(qs_world_defaults(), "");
    qs_body_def shot = qs_test_circle(-50, 0, 2);
    shot.velocity = (qs_vec2){100, 0};
    qs_test_add(world, shot);
    qs_test_add(world, qs_test_circle(0, 0, 10));
    qs_test_add(world, qs_test_circle(0, 19, 10));
    qs_test_step(world, 1);
    size_t count;
    const qs_event *events = qs_world_events(world, &count);
    assert_int_equal(count, 2);
    for (const qs_event *it = events; it < events + count; it++)
        for (size_t byte = sizeof it->type; byte < offsetof(qs_event, a); byte++)
            assert_int_equal(((const uint8_t *)it)[byte], 0);
    qs_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_frames_allocate_nothing),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(all_memory_comes_from_the_worlds_allocator),
        cmocka_unit_test(events_can_be_compared_byte_for_byte),
        cmocka_unit_test(a_restore_or_a_query_without_memory_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
