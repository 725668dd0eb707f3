/* Stands in for libFuzzer: gives a target each file named, so that any compiler can run it. */
#include <stdio.h>

#include "tests/fuzz/fuzz.h"

int main(int count, char **paths)
{
    static uint8_t data[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file) {
            perror(paths[i]);
            return 2;
        }
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        fprintf(stderr, "%s\n", paths[i]);
        LLVMFuzzerTestOneInput(data, size);
    }
    return count > 1 ? 0 : 2;
}
