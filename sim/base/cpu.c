#include "base/cpu.h"

#include "base/error.h"
#include "base/words.h"

#if defined(__x86_64__)
#define BASELINE "sse2"
#elif defined(__aarch64__)
#define BASELINE "neon"
#else
#define BASELINE ""
#endif

const char *qs_vector_path_name(qs_vector_path path)
{
    static const char *const names[QS_PATH_COUNT] = {"portable", BASELINE, "avx2"};
    return names[path];
}

bool qs_vector_path_works(qs_vector_path path)
{
#ifdef QS_HAS_X86
    if (path == QS_PATH_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#endif
    return path == QS_PATH_PORTABLE || (path == QS_PATH_128 && sizeof BASELINE > 1);
}

qs_status qs_vector_path_choose(const char *name, qs_vector_path *path, qs_error *error)
{
    bool best = !name || qs_same_word(name, "auto");
    const char *usable[QS_PATH_COUNT + 1] = {0};
    size_t count = 0;
    for (int i = QS_PATH_COUNT; i-- > 0;) {
        *path = (qs_vector_path)i;
        if (!qs_vector_path_works(*path))
            continue;
        usable[count++] = qs_vector_path_name(*path);
        if (best || qs_same_word(name, qs_vector_path_name(*path)))
            return QS_OK;
    }
    qs_error_set(error, "this machine has no vector path \"%s\"", name);
    qs_error_suggest(error, "", usable);
    return QS_INVALID;
}
