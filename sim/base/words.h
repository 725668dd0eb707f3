/* Matching what a person typed against the words that we know. */
#ifndef QS_BASE_WORDS_H
#define QS_BASE_WORDS_H

#include "quadsweep.h"

/* Equality that ignores the case of ASCII letters, whatever the locale. */
bool qs_same_word(const char *a, const char *b);

/* The index of `word` in a NULL-terminated list, by qs_same_word; -1 if it is not there. */
int qs_find_word(const char *const *words, const char *word);

/* Finds the likeliest intended word: set `typed`, offer each candidate, then read `best`. */
typedef struct qs_suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    size_t distance;
} qs_suggestion;

void qs_suggestion_offer(qs_suggestion *suggestion, const char *candidate);

/* Appends the way out to an error: `; did you mean "x"?`, or else `; use a, b or c`. */
void qs_error_suggest(qs_error *error, const char *typed, const char *const *words);

#endif
