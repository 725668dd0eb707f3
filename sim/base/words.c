#include "base/words.h"

#include <string.h>

#include "base/error.h"

enum {
    LONGEST_COMPARED = 64
};

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool qs_same_word(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

int qs_find_word(const char *const *words, const char *word)
{
    for (int i = 0; words && words[i]; i++)
        if (qs_same_word(words[i], word))
            return i;
    return -1;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours each cost one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t replace = cost[i - 1][j - 1] + (size_t)(lower(a[i - 1]) != lower(b[j - 1]));
                best = least(replace, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void qs_suggestion_offer(qs_suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t length = strlen(candidate);
    if (typed_length > LONGEST_COMPARED || length > LONGEST_COMPARED)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    bool abbreviates =
        typed_length >= 3 && strncmp(candidate, suggestion->typed, typed_length) == 0;
    bool close = distance < typed_length && distance <= 1 + typed_length / 5;
    if ((close || abbreviates) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void qs_error_suggest(qs_error *error, const char *typed, const char *const *words)
{
    qs_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; words[i]; i++)
        qs_suggestion_offer(&suggestion, words[i]);
    if (suggestion.best) {
        qs_error_append(error, "; did you mean \"%s\"?", suggestion.best);
        return;
    }
    for (size_t i = 0; words[i]; i++) {
        const char *joint = words[i + 1] ? ", " : " or ";
        qs_error_append(error, "%s%s", i == 0 ? "; use " : joint, words[i]);
    }
}
