/* A stream of numbers, deflated as it grows. web/replay/unpack.js reads it. */
#ifndef QS_TOOLS_VIEW_PACKER_H
#define QS_TOOLS_VIEW_PACKER_H

#include <jansson.h>
#include <stdint.h>
#include <zlib.h>

#include "base/memory.h"

/* Start it zeroed, and free it whatever happens. Running out of memory is remembered. */
typedef struct qs_packer {
    QS_ARRAY(uint8_t) waiting, packed;
    z_stream stream;
    bool started, failed;
} qs_packer;

void qs_pack_count(qs_packer *packer, uint64_t value); /* seven bits a byte, low bits first */
void qs_pack_signed(qs_packer *packer, int64_t value); /* as the count 0, -1, 1, -2, ... */
void qs_pack_real(qs_packer *packer, double value);    /* eight bytes, low bits first */
void qs_pack_text(qs_packer *packer, const char *text);

/* Ends the stream, and gives it as a base64 string; NULL if memory ran out at any time. */
json_t *qs_packer_finish(qs_packer *packer);
void qs_packer_free(qs_packer *packer);

#endif
