#include "io/index.h"

#include "base/error.h"
#include "base/words.h"

const char *qs_index_add(json_t *index, const char *name, int64_t number)
{
    if (json_object_set_new_nocheck(index, name, json_integer(number)) != 0)
        return NULL;
    return json_object_iter_key(json_object_iter_at(index, name));
}

int64_t qs_index_find(const json_t *index, const char *name)
{
    return json_integer_value(json_object_get(index, name));
}

bool qs_index_suggest(json_t *index, const char *typed, qs_error *error)
{
    qs_suggestion suggestion = {.typed = typed};
    for (void *at = json_object_iter(index); at; at = json_object_iter_next(index, at))
        qs_suggestion_offer(&suggestion, json_object_iter_key(at));
    if (suggestion.best)
        qs_error_append(error, "; did you mean \"%s\"?", suggestion.best);
    return suggestion.best != NULL;
}
