#include "tools/view/packer.h"

#include <string.h>

enum {
    BATCH_BYTES = 1 << 15
};

static void deflate_waiting(qs_packer *packer, int flush)
{
    z_stream *stream = &packer->stream;
    if (!packer->started)
        packer->started = deflateInit(stream, Z_DEFAULT_COMPRESSION) == Z_OK;
    packer->failed |= !packer->started;
    stream->next_in = packer->waiting.items;
    stream->avail_in = (uInt)packer->waiting.count;
    packer->waiting.count = 0;
    do {
        packer->failed |= !QS_RESERVE(&packer->packed, packer->packed.count + BATCH_BYTES);
        if (packer->failed)
            return;
        stream->next_out = packer->packed.items + packer->packed.count;
        stream->avail_out = BATCH_BYTES;
        (void)deflate(stream, flush); /* it allocates nothing more, so it cannot fail */
        packer->packed.count += BATCH_BYTES - stream->avail_out;
    } while (stream->avail_out == 0);
}

static void pack_byte(qs_packer *packer, uint8_t byte)
{
    packer->failed |= !QS_PUSH(&packer->waiting, byte);
    if (packer->waiting.count == BATCH_BYTES)
        deflate_waiting(packer, Z_NO_FLUSH);
}

void qs_pack_count(qs_packer *packer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        pack_byte(packer, (uint8_t)(value | 0x80));
    pack_byte(packer, (uint8_t)value);
}

void qs_pack_signed(qs_packer *packer, int64_t value)
{
    qs_pack_count(packer, value < 0 ? 2 * ~(uint64_t)value + 1 : 2 * (uint64_t)value);
}

void qs_pack_real(qs_packer *packer, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8)
        pack_byte(packer, (uint8_t)(bits >> shift));
}

void qs_pack_text(qs_packer *packer, const char *text)
{
    qs_pack_count(packer, strlen(text));
    for (; *text; text++)
        pack_byte(packer, (uint8_t)*text);
}

json_t *qs_packer_finish(qs_packer *packer)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    deflate_waiting(packer, Z_FINISH);
    size_t count = packer->packed.count, length = 0;
    char *text = packer->failed ? NULL : malloc(count / 3 * 4 + 4);
    if (!text)
        return NULL;
    for (size_t at = 0; at < count; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < count ? packer->packed.items[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text[length++] = digits[at + i <= count ? group >> (18 - 6 * i) & 63 : 64];
    }
    json_t *string = json_stringn_nocheck(text, length);
    free(text);
    return string;
}

void qs_packer_free(qs_packer *packer)
{
    if (packer->started)
        (void)deflateEnd(&packer->stream);
    QS_FREE_ALL(packer->waiting.items, packer->packed.items);
}
