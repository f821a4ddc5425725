/* The AVX-512 intrinsics that doall writes and SIMDe 0.7.4 lacks or gets wrong. A lane that a mask
 * leaves out touches no memory. */
#pragma once

#define EMULATED static inline
#define EACH_LANE(vector) for (int k = 0; k < (int)(sizeof(vector) / sizeof(vector)[0]); k++)
#define EACH_CHOSEN(vector) EACH_LANE(vector) if (mask >> k & 1)

typedef double f64x8_lanes __attribute__((vector_size(64)));
typedef float f32x16_lanes __attribute__((vector_size(64)));
typedef float f32x8_lanes __attribute__((vector_size(32)));
typedef long i64x8_lanes __attribute__((vector_size(64)));
typedef int i32x16_lanes __attribute__((vector_size(64)));
typedef int i32x8_lanes __attribute__((vector_size(32)));

/* V is the intrinsics' type for lanes L of elements E, and I is that of their offsets, as lanes J.
 */
#define EMULATE_MEMORY(name, V, L, E, I, J)                                             \
    EMULATED V name##_load(unsigned mask, const void *base)                             \
    {                                                                                   \
        L x = {0};                                                                      \
        EACH_CHOSEN(x) x[k] = ((const E *)base)[k];                                     \
        return (V)x;                                                                    \
    }                                                                                   \
    EMULATED V name##_expand(unsigned mask, const void *base)                           \
    {                                                                                   \
        const E *next = base;                                                           \
        L x = {0};                                                                      \
        EACH_CHOSEN(x) x[k] = *next++;                                                  \
        return (V)x;                                                                    \
    }                                                                                   \
    EMULATED void name##_put(void *base, unsigned mask, V a)                            \
    {                                                                                   \
        L x = (L)a;                                                                     \
        EACH_CHOSEN(x)((E *)base)[k] = x[k];                                            \
    }                                                                                   \
    EMULATED V name##_pick(V others, unsigned mask, I at, const void *base, long scale) \
    {                                                                                   \
        L x = (L)others;                                                                \
        EACH_CHOSEN(x) x[k] = *(const E *)((const char *)base + ((J)at)[k] * scale);    \
        return (V)x;                                                                    \
    }                                                                                   \
    EMULATED void name##_strew(void *base, unsigned mask, I at, V a, long scale)        \
    {                                                                                   \
        L x = (L)a;                                                                     \
        EACH_CHOSEN(x) * (E *)((char *)base + ((J)at)[k] * scale) = x[k];               \
    }

#define EMULATE_INTEGERS(name, V, L)                                                    \
    EMULATED V name##_align(V high, V low, int count)                                   \
    {                                                                                   \
        L x = {0};                                                                      \
        int lanes = sizeof x / sizeof x[0];                                             \
        EACH_LANE(x) x[k] = ((L)(k + count < lanes ? low : high))[(k + count) % lanes]; \
        return (V)x;                                                                    \
    }                                                                                   \
    EMULATED unsigned name##_bits(L truths)                                             \
    {                                                                                   \
        unsigned mask = 0;                                                              \
        EACH_LANE(truths) mask |= truths[k] ? 1U << k : 0;                              \
        return mask;                                                                    \
    }

EMULATE_MEMORY(emulated_f64x8, __m512d, f64x8_lanes, double, __m256i, i32x8_lanes)
EMULATE_MEMORY(emulated_f32x16, __m512, f32x16_lanes, float, __m512i, i32x16_lanes)
EMULATE_MEMORY(emulated_f32x8, __m256, f32x8_lanes, float, __m256i, i32x8_lanes)
EMULATE_MEMORY(emulated_i64x8, __m512i, i64x8_lanes, long, __m256i, i32x8_lanes)
EMULATE_MEMORY(emulated_i32x16, __m512i, i32x16_lanes, int, __m512i, i32x16_lanes)
EMULATE_MEMORY(emulated_i32x8, __m256i, i32x8_lanes, int, __m256i, i32x8_lanes)
EMULATE_INTEGERS(emulated_i64x8, __m512i, i64x8_lanes)
EMULATE_INTEGERS(emulated_i32x16, __m512i, i32x16_lanes)
EMULATE_INTEGERS(emulated_i32x8, __m256i, i32x8_lanes)

#define _mm512_maskz_loadu_pd emulated_f64x8_load
#define _mm512_maskz_expandloadu_pd emulated_f64x8_expand
#define _mm512_mask_storeu_pd emulated_f64x8_put
#define _mm512_mask_i32gather_pd emulated_f64x8_pick
#define _mm512_mask_i32scatter_pd emulated_f64x8_strew
#define _mm512_i32gather_pd(...) emulated_f64x8_pick((__m512d){0}, ~0U, __VA_ARGS__)
#define _mm512_i32scatter_pd(base, ...) emulated_f64x8_strew(base, ~0U, __VA_ARGS__)

#define _mm512_maskz_loadu_ps emulated_f32x16_load
#define _mm512_maskz_expandloadu_ps emulated_f32x16_expand
#define _mm512_mask_storeu_ps emulated_f32x16_put
#define _mm512_mask_i32gather_ps emulated_f32x16_pick
#define _mm512_mask_i32scatter_ps emulated_f32x16_strew
#define _mm512_i32gather_ps(...) emulated_f32x16_pick((__m512){0}, ~0U, __VA_ARGS__)
#define _mm512_i32scatter_ps(base, ...) emulated_f32x16_strew(base, ~0U, __VA_ARGS__)

#define _mm256_maskz_loadu_ps emulated_f32x8_load
#define _mm256_maskz_expandloadu_ps emulated_f32x8_expand
#define _mm256_mask_storeu_ps emulated_f32x8_put
#define _mm256_mmask_i32gather_ps emulated_f32x8_pick
#define _mm256_mask_i32scatter_ps emulated_f32x8_strew
#define _mm256_i32scatter_ps(base, ...) emulated_f32x8_strew(base, ~0U, __VA_ARGS__)

#define _mm512_maskz_loadu_epi64 emulated_i64x8_load
#define _mm512_maskz_expandloadu_epi64 emulated_i64x8_expand
#define _mm512_mask_storeu_epi64 emulated_i64x8_put
#define _mm512_mask_i32gather_epi64 emulated_i64x8_pick
#define _mm512_mask_i32scatter_epi64 emulated_i64x8_strew
#define _mm512_i32gather_epi64(...) emulated_i64x8_pick((__m512i){0}, ~0U, __VA_ARGS__)
#define _mm512_i32scatter_epi64(base, ...) emulated_i64x8_strew(base, ~0U, __VA_ARGS__)
#define _mm512_alignr_epi64 emulated_i64x8_align
#define _mm512_cmplt_epi64_mask(a, b) emulated_i64x8_bits((i64x8_lanes)(a) < (i64x8_lanes)(b))
#define _mm512_cmpneq_epi64_mask(a, b) emulated_i64x8_bits((i64x8_lanes)(a) != (i64x8_lanes)(b))

#define _mm512_maskz_loadu_epi32 emulated_i32x16_load
#define _mm512_maskz_expandloadu_epi32 emulated_i32x16_expand
#define _mm512_mask_storeu_epi32 emulated_i32x16_put
#define _mm512_mask_i32gather_epi32 emulated_i32x16_pick
#define _mm512_mask_i32scatter_epi32 emulated_i32x16_strew
#define _mm512_i32gather_epi32(...) emulated_i32x16_pick((__m512i){0}, ~0U, __VA_ARGS__)
#define _mm512_i32scatter_epi32(base, ...) emulated_i32x16_strew(base, ~0U, __VA_ARGS__)
#define _mm512_alignr_epi32 emulated_i32x16_align
#define _mm512_cmplt_epi32_mask(a, b) emulated_i32x16_bits((i32x16_lanes)(a) < (i32x16_lanes)(b))
#define _mm512_cmpneq_epi32_mask(a, b) emulated_i32x16_bits((i32x16_lanes)(a) != (i32x16_lanes)(b))

#define _mm256_maskz_loadu_epi32 emulated_i32x8_load
#define _mm256_maskz_expandloadu_epi32 emulated_i32x8_expand
#define _mm256_mask_storeu_epi32 emulated_i32x8_put
#define _mm256_mmask_i32gather_epi32 emulated_i32x8_pick
#define _mm256_mask_i32scatter_epi32 emulated_i32x8_strew
#define _mm256_i32scatter_epi32(base, ...) emulated_i32x8_strew(base, ~0U, __VA_ARGS__)
#define _mm256_alignr_epi32 emulated_i32x8_align
#define _mm256_cmplt_epi32_mask(a, b) emulated_i32x8_bits((i32x8_lanes)(a) < (i32x8_lanes)(b))
#define _mm256_cmple_epi32_mask(a, b) emulated_i32x8_bits((i32x8_lanes)(a) <= (i32x8_lanes)(b))
#define _mm256_cmpeq_epi32_mask(a, b) emulated_i32x8_bits((i32x8_lanes)(a) == (i32x8_lanes)(b))

#define CONVERT(a, from, to, V) ((V) __builtin_convertvector((from##_lanes)(a), to##_lanes))
#define _mm512_cvtepi32_epi64(a) CONVERT(a, i32x8, i64x8, __m512i)
#define _mm512_cvtepi32_pd(a) CONVERT(a, i32x8, f64x8, __m512d)
#define _mm512_cvtepi32_ps(a) CONVERT(a, i32x16, f32x16, __m512)
#define _mm512_cvtepi64_pd(a) CONVERT(a, i64x8, f64x8, __m512d)
#define _mm512_cvtepi64_ps(a) CONVERT(a, i64x8, f32x8, __m256)
#define _mm512_cvtpd_ps(a) CONVERT(a, f64x8, f32x8, __m256)
#define _mm512_cvtps_pd(a) CONVERT(a, f32x8, f64x8, __m512d)
#define _mm512_cvttpd_epi32(a) CONVERT(a, f64x8, i32x8, __m256i)
#define _mm512_cvttpd_epi64(a) CONVERT(a, f64x8, i64x8, __m512i)
#define _mm512_cvttps_epi32(a) CONVERT(a, f32x16, i32x16, __m512i)
#define _mm512_cvttps_epi64(a) CONVERT(a, f32x8, i64x8, __m512i)
#define _mm512_cvtsd_f64(a) ((a)[0])
#define _mm512_cvtss_f32(a) ((a)[0])

EMULATED __m512d emulated_permute_pd(__m512d a, int control)
{
    __m512d x = a;
    EACH_LANE(x) x[k] = a[(k & ~1) + (control >> k & 1)];
    return x;
}

EMULATED __m512 emulated_permute_ps(__m512 a, int control)
{
    __m512 x = a;
    EACH_LANE(x) x[k] = a[(k & ~3) + (control >> 2 * (k & 3) & 3)];
    return x;
}

#define _mm512_permute_pd emulated_permute_pd
#define _mm512_permute_ps emulated_permute_ps

#define _kand_mask8(a, b) ((__mmask8)((a) & (b)))
#define _kandn_mask8(a, b) ((__mmask8)(~(a) & (b)))
#define _kor_mask8(a, b) ((__mmask8)((a) | (b)))
#define _kortestz_mask8_u8(a, b) (_kor_mask8(a, b) == 0)
#define _kxor_mask8(a, b) ((__mmask8)((a) ^ (b)))
#define _knot_mask8(a) ((__mmask8) ~(a))
#define _kand_mask16(a, b) ((__mmask16)((a) & (b)))
#define _kandn_mask16(a, b) ((__mmask16)(~(a) & (b)))
#define _kor_mask16(a, b) ((__mmask16)((a) | (b)))
#define _kortestz_mask16_u8(a, b) (_kor_mask16(a, b) == 0)
#define _kxor_mask16(a, b) ((__mmask16)((a) ^ (b)))
#define _knot_mask16(a) ((__mmask16) ~(a))

/* libmvec's AVX-512 functions, from its AVX2 ones. A static function takes the place of the
 * external one that the program goes on to declare. */
#define HALVES(V, Half) \
    union {             \
        V whole;        \
        Half halves[2]; \
    }
#define EMULATE_UNARY(V, Half, name, half_name)                   \
    Half half_name(Half);                                         \
    EMULATED V name(V a)                                          \
    {                                                             \
        HALVES(V, Half) x = {a};                                  \
        EACH_LANE(x.halves) x.halves[k] = half_name(x.halves[k]); \
        return x.whole;                                           \
    }
#define EMULATE_BINARY(V, Half, name, half_name)                               \
    Half half_name(Half, Half);                                                \
    EMULATED V name(V a, V b)                                                  \
    {                                                                          \
        HALVES(V, Half) x = {a}, y = {b};                                      \
        EACH_LANE(x.halves) x.halves[k] = half_name(x.halves[k], y.halves[k]); \
        return x.whole;                                                        \
    }
#define EMULATE_MATH(arity, name)                                   \
    EMULATE_##arity(__m512d, __m256d, _ZGVeN8##name, _ZGVdN4##name) \
        EMULATE_##arity(__m512, __m256, _ZGVeN16##name##f, _ZGVdN8##name##f)

EMULATE_MATH(UNARY, v_acos)
EMULATE_MATH(UNARY, v_asin)
EMULATE_MATH(UNARY, v_atan)
EMULATE_MATH(UNARY, v_cos)
EMULATE_MATH(UNARY, v_cosh)
EMULATE_MATH(UNARY, v_erf)
EMULATE_MATH(UNARY, v_erfc)
EMULATE_MATH(UNARY, v_exp)
EMULATE_MATH(UNARY, v_log)
EMULATE_MATH(UNARY, v_log10)
EMULATE_MATH(UNARY, v_sin)
EMULATE_MATH(UNARY, v_sinh)
EMULATE_MATH(UNARY, v_tan)
EMULATE_MATH(UNARY, v_tanh)
EMULATE_MATH(BINARY, vv_atan2)
EMULATE_MATH(BINARY, vv_pow)

/* SIMDe's absolute value keeps the sign of a zero, and its rounding misreads _MM_FROUND_NO_EXC. */
#undef _mm512_abs_pd
#undef _mm512_abs_ps
#undef _mm512_roundscale_pd
#undef _mm512_roundscale_ps
#undef _mm256_roundscale_ps
#define _mm512_abs_pd(a) ((__m512d)((i64x8_lanes)(a)&0x7fffffffffffffff))
#define _mm512_abs_ps(a) ((__m512)((i32x16_lanes)(a)&0x7fffffff))
#define ROUND_HALVES(V, Half, round, a, mode)                                         \
    __extension__({                                                                   \
        HALVES(V, Half) rounded = {a};                                                \
        EACH_LANE(rounded.halves) rounded.halves[k] = round(rounded.halves[k], mode); \
        rounded.whole;                                                                \
    })
#define _mm512_roundscale_pd(a, mode) ROUND_HALVES(__m512d, __m256d, _mm256_round_pd, a, mode)
#define _mm512_roundscale_ps(a, mode) ROUND_HALVES(__m512, __m256, _mm256_round_ps, a, mode)
#define _mm256_roundscale_ps _mm256_round_ps
