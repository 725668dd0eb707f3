/* qs_scan_portable, eight boxes at a time. */
#include "base/lanes.h"
#include "broadphase/scan.h"

#ifdef QS_HAS_X86
#include <immintrin.h>

/* For each set of hits among eight lanes, the numbers of those lanes, one to a hexadecimal digit.
 * Each macro doubles the table by putting one more lane in front. */
#define LANES1(later) (later), (later) << 4
#define LANES2(later) LANES1(later), LANES1((later) << 4 | 1)
#define LANES3(later) LANES2(later), LANES2((later) << 4 | 2)
#define LANES4(later) LANES3(later), LANES3((later) << 4 | 3)
#define LANES5(later) LANES4(later), LANES4((later) << 4 | 4)
#define LANES6(later) LANES5(later), LANES5((later) << 4 | 5)
#define LANES7(later) LANES6(later), LANES6((later) << 4 | 6)
static const uint32_t hit_lanes[256] = {LANES7(0U), LANES7(7U)};

/* Moves the slots of the lanes that hit to the front. */
QS_AVX2 QS_INLINE __m256i pack_hits(const uint32_t *slots, unsigned hits)
{
    __m256i lanes = _mm256_srlv_epi32(_mm256_set1_epi32((int)hit_lanes[hits]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    return _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)slots), lanes);
}

QS_AVX2 void qs_scan_avx2(const qs_columns *columns, size_t begin, size_t end, const qs_box *box,
                          uint32_t slot, qs_batch *batch)
{
    qs_columns run = *columns;
    __m256 min_x = _mm256_set1_ps(box->min_x);
    __m256 min_y = _mm256_set1_ps(box->min_y);
    __m256 max_x = _mm256_set1_ps(box->max_x);
    __m256 max_y = _mm256_set1_ps(box->max_y);
    size_t count = batch->count;
    for (size_t i = begin; i < end; i += 8) {
        __m256 x = _mm256_and_ps(_mm256_cmp_ps(min_x, _mm256_loadu_ps(run.max_x + i), _CMP_LE_OQ),
                                 _mm256_cmp_ps(max_x, _mm256_loadu_ps(run.min_x + i), _CMP_GE_OQ));
        __m256 y = _mm256_and_ps(_mm256_cmp_ps(min_y, _mm256_loadu_ps(run.max_y + i), _CMP_LE_OQ),
                                 _mm256_cmp_ps(max_y, _mm256_loadu_ps(run.min_y + i), _CMP_GE_OQ));
        unsigned in_run = end - i < 8 ? (1U << (end - i)) - 1 : 0xff;
        unsigned hits = (unsigned)_mm256_movemask_ps(_mm256_and_ps(x, y)) & in_run;
        _mm256_storeu_si256((__m256i *)(batch->a + count), _mm256_set1_epi32((int)slot));
        _mm256_storeu_si256((__m256i *)(batch->b + count), pack_hits(run.slots + i, hits));
        count += (size_t)__builtin_popcount(hits);
    }
    batch->count = count;
}
#endif
