/* Trigonometry, numbers, words, random streams, errors and arrays. */
#include <float.h>
#include <string.h>

#include "base/error.h"
#include "base/number.h"
#include "base/select.h"
#include "base/sort.h"
#include "base/trig.h"
#include "base/words.h"
#include "tests/support/worlds.h"

static void directions_agree_with_libm(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "angles");
    for (int i = 0; i < 50000; i++) {
        double degrees = qs_random_log_between(&random, 1e-6, i % 4 < 2 ? 1e3 : 1e18);
        degrees = i % 2 ? degrees : -degrees;
        double radians = remainder(degrees, 360) * (M_PI / 180);
        ASSERT_NEAR(qs_direction(degrees).x, cos(radians), 4 * DBL_EPSILON);
        ASSERT_NEAR(qs_direction(degrees).y, sin(radians), 4 * DBL_EPSILON);
    }
}

static void right_angles_are_exact(void **state)
{
    (void)state;
    static const qs_vec2 expected[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int quarter = 0; quarter <= 24; quarter++)
        assert_true(qs_equal(qs_direction(90.0 * quarter - 1080), expected[quarter % 4]));
}

static void only_whole_finite_decimals_parse(void **state)
{
    (void)state;
    static const char *const bad[] = {"",    " 1",  "1 ",   "1,5",   "1.2.3", "1e",
                                      "nan", "inf", "0x10", "1e999", "-",     "."};
    double value = 0;
    for (size_t i = 0; i < QS_COUNT(bad); i++)
        assert_false(qs_parse_number(bad[i], &value));
    assert_true(qs_parse_number("-12.5e-1", &value));
    ASSERT_NEAR(value, -1.25, 0);
}

static void numbers_are_written_briefly(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},      {-0.0, "0"},       {-42, "-42"},
                 {0.1, "0.1"},  {1e300, "1e+300"}, {0.1 + 0.2, "0.30000000000000004"},
                 {-2.5, "-2.5"}};
    char text[QS_NUMBER_SIZE];
    for (size_t i = 0; i < QS_COUNT(cases); i++) {
        assert_int_equal(qs_format_real(cases[i].value, text), strlen(cases[i].text));
        assert_string_equal(text, cases[i].text);
    }
    assert_int_equal(qs_format_count(UINT64_MAX, text), 20);
    assert_string_equal(text, "18446744073709551615");
}

static void any_number_reads_back_as_written(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "numbers");
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = qs_random_bits(&random);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        char text[QS_NUMBER_SIZE];
        double read = 0;
        qs_format_real(value, text);
        assert_true(qs_parse_number(text, &read) && read == value);
    }
}

static void words_are_found_or_suggested(void **state)
{
    (void)state;
    static const char *const words[] = {"velocity", "position", "spin", NULL};
    static const char *const cases[][2] = {
        {"velocty", "; did you mean \"velocity\"?"}, {"psoition", "; did you mean \"position\"?"},
        {"pos", "; did you mean \"position\"?"},     {"mass", "; use velocity, position or spin"},
        {"", "; use velocity, position or spin"},
    };
    assert_int_equal(qs_find_word(words, "SPIN"), 2);
    assert_int_equal(qs_find_word(words, "spi"), -1);
    assert_int_equal(qs_find_word(words, "spins"), -1);
    for (size_t i = 0; i < QS_COUNT(cases); i++) {
        qs_error error = {0};
        qs_error_suggest(&error, cases[i][0], words);
        assert_string_equal(error.message, cases[i][1]);
    }
}

static void random_bits_are_splitmix64(void **state)
{
    (void)state;
    qs_random random = {0};
    assert_int_equal(qs_random_bits(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(qs_random_bits(&random), 0x6e789e6aa1b965f4);
    assert_int_not_equal(qs_random_stream(1, "ab").state, qs_random_stream(1, "ba").state);
    assert_int_not_equal(qs_random_stream(1, "ab").state, qs_random_stream(2, "ab").state);
}

static void random_draws_are_even(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "even");
    int counts[3][4] = {0};
    for (int i = 0; i < 40000; i++) {
        const double draws[] = {qs_random_below(&random, 4), qs_random_between(&random, -1, 3) + 1,
                                log10(qs_random_log_between(&random, 1, 1e4))};
        for (size_t kind = 0; kind < QS_COUNT(draws); kind++) {
            assert_true(draws[kind] >= 0 && draws[kind] < 4);
            counts[kind][(int)draws[kind]]++;
        }
    }
    /* The standard deviation is 87. */
    for (int i = 0; i < 12; i++)
        assert_in_range(counts[i / 4][i % 4], 9600, 10400);
}

static void errors_grow_at_both_ends_and_never_overflow(void **state)
{
    (void)state;
    qs_error error;
    qs_error_set(&error, "cause %d", 1);
    qs_error_prepend(&error, "place: ");
    qs_error_append(&error, "; way out");
    assert_string_equal(error.message, "place: cause 1; way out");
    qs_error_prepend(&error, "%2000s", "wide");
    qs_error_append(&error, "more");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

static void arrays_grow_and_refuse_absurd_sizes(void **state)
{
    (void)state;
    QS_ARRAY(size_t) numbers = {0};
    for (size_t i = 0; i < 1000; i++)
        assert_true(QS_PUSH(&numbers, i));
    assert_false(QS_RESERVE(&numbers, SIZE_MAX / 4));
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(numbers.items[i], i);
    assert_int_equal(numbers.count, 1000);
    free(numbers.items);
}

static void the_portable_fold_equals_the_wide_multiply(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "fold");
    assert_int_equal(qs_fold_portable(UINT64_MAX, UINT64_MAX), 1 ^ (UINT64_MAX - 1));
    for (int i = 0; i < 10000; i++) {
        uint64_t a = qs_random_bits(&random);
        uint64_t b = qs_random_bits(&random);
        assert_int_equal(qs_fold_portable(a, b), qs_fold(a, b));
    }
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int compare_timed(const void *a, const void *b)
{
    const qs_timed *first = a;
    const qs_timed *second = b;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    return compare_keys(&first->key, &second->key);
}

/* Keys and times are spread out in some rounds, and bunched in others, which takes another sort. */
static void sorts_agree_with_qsort(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "sorts");
    qs_keys keys = {0};
    qs_keys scratch = {0};
    for (int round = 0; round < 400; round++) {
        uint64_t plain[600];
        qs_timed entries[QS_COUNT(plain)];
        size_t count = qs_random_below(&random, round % 2 ? 20 : QS_COUNT(plain));
        uint32_t limit = 1000U << qs_random_below(&random, 17);
        uint32_t spread = limit >> qs_random_below(&random, qs_bits_in(limit));
        double tick = 1 / qs_random_log_between(&random, 8, 1e12);
        assert_true(QS_RESERVE(&keys, count + 1));
        for (keys.count = 0; keys.count < count; keys.count++) {
            uint64_t key = (uint64_t)qs_random_below(&random, spread) << 32 | keys.count * 7 % 601;
            keys.items[keys.count] = plain[keys.count] = key;
            entries[keys.count] = (qs_timed){tick * qs_random_below(&random, 9), key, keys.count};
        }
        qsort(plain, count, sizeof *plain, compare_keys);
        assert_true(qs_sort_keys(NULL, &keys, &scratch, limit));
        assert_memory_equal(keys.items, plain, count * sizeof *plain);

        assert_true(
            qs_sort_timed(NULL, &(qs_timed_list){entries, count, count}, limit, &keys, &scratch));
        qsort(entries, count, sizeof *entries, compare_timed);
        for (size_t i = 0; i < count; i++)
            assert_int_equal((uint32_t)keys.items[i], entries[i].item);
    }
    QS_FREE_ALL(keys.items, scratch.items);
}

static void selecting_lists_each_verdict_that_is_not_zero(void **state)
{
    (void)state;
    qs_random random = qs_random_stream(1, "select");
    for (uint32_t count = 0; count < 300; count++) {
        uint8_t verdicts[300 + QS_SELECT_SLACK];
        uint16_t places[QS_COUNT(verdicts)];
        for (size_t i = 0; i < QS_COUNT(verdicts); i++)
            verdicts[i] = qs_random_below(&random, 8) < count % 9 ? (uint8_t)(1 + i % 255) : 0;
        size_t selected = qs_select(places, verdicts, count);
        size_t expected = 0;
        for (size_t i = 0; i < count; i++)
            if (verdicts[i])
                assert_int_equal(places[expected++], i);
        assert_int_equal(selected, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_portable_fold_equals_the_wide_multiply),
        cmocka_unit_test(directions_agree_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(only_whole_finite_decimals_parse),
        cmocka_unit_test(numbers_are_written_briefly),
        cmocka_unit_test(any_number_reads_back_as_written),
        cmocka_unit_test(words_are_found_or_suggested),
        cmocka_unit_test(random_bits_are_splitmix64),
        cmocka_unit_test(random_draws_are_even),
        cmocka_unit_test(sorts_agree_with_qsort),
        cmocka_unit_test(selecting_lists_each_verdict_that_is_not_zero),
        cmocka_unit_test(errors_grow_at_both_ends_and_never_overflow),
        cmocka_unit_test(arrays_grow_and_refuse_absurd_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
