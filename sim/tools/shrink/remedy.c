#include "tools/shrink/remedy.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/words.h"

/* In the order of the bits. */
static const struct {
    const char *name, *value;
    bool is_default;
} settings[] = {
    {"tile_test", "box", true}, {"narrowphase", "solid", true}, {"motion", "substep", true},
    {"motion", "swept", false}, {"response", "slide", false},
};

const qs_remedy qs_remedies[] = {
    QS_USE_BOX,
    QS_USE_SOLID,
    QS_USE_SUBSTEP,
    QS_USE_BOX | QS_USE_SUBSTEP,
    QS_USE_BOX | QS_USE_SOLID | QS_USE_SWEPT, /* swept refuses the other tests */
    QS_USE_SLIDE,
    QS_FULL_REMEDY,
    0,
};

qs_remedy qs_remedy_lacking(const json_t *draft, qs_remedy remedy)
{
    const json_t *pipeline = json_object_get(draft, "pipeline");
    for (size_t i = 0; i < QS_COUNT(settings); i++) {
        const char *value = json_string_value(json_object_get(pipeline, settings[i].name));
        if (value ? qs_same_word(value, settings[i].value) : settings[i].is_default)
            remedy &= ~(1U << i);
    }
    return remedy;
}

void qs_remedy_apply(json_t *draft, qs_remedy remedy)
{
    if (!json_object_get(draft, "pipeline"))
        json_object_set_new(draft, "pipeline", json_object());
    for (size_t i = 0; i < QS_COUNT(settings); i++)
        if (remedy >> i & 1)
            json_object_set_new(json_object_get(draft, "pipeline"), settings[i].name,
                                json_string(settings[i].value));
}

qs_remedy_text qs_describe_remedy(qs_remedy remedy)
{
    qs_remedy_text words = {0};
    size_t length = 0;
    for (size_t i = 0; i < QS_COUNT(settings); i++)
        if (remedy >> i & 1)
            length += (size_t)snprintf(words.text + length, sizeof words.text - length,
                                       "%s--set pipeline.%s=%s", length ? " " : "",
                                       settings[i].name, settings[i].value);
    return words;
}
