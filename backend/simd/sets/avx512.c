/* AVX-512 F, VL, DQ and BW. A mask is a number with a bit for each lane. */
#include "backend/simd/table.h"

static const Row rows[] = {
    {"vector", F64, "__m512d"},
    {"vector", F32, "__m512"},
    {"vector", I64 | I32, "__m512i"},
    {"vector", HALF_F32, "__m256"},
    {"vector", HALF_I32, "__m256i"},
    {"vector", WIDE_MASK, "__mmask8"},
    {"vector", NARROW_MASK, "__mmask16"},
    {"f64_register", I32, "__m512d"},
    {"mm", FULL, "_mm512"},
    {"mm", HALF, "_mm256"},
    {"si", FULL, "si512"},
    {"si", HALF, "si256"},
    {"isa", FULL, "e"},
    {"isa", HALF, "d"},
    {"low", I32, "_mm512_castsi512_si256($1)"},
    {"high", I32, "_mm512_extracti64x4_epi64($1, 1)"},
    {"join", I32, "_mm512_inserti64x4(_mm512_castsi256_si512($1), $2, 1)"},
    {"load_blocks", FULL,
     "__m512i blocks = _mm512_castsi128_si512(<load_block>(base));\n"
     "blocks = _mm512_inserti32x4(blocks, <load_block>(&base[stride]), 1);\n"
     "blocks = _mm512_inserti32x4(blocks, <load_block>(&base[2 * stride]), 2);\n"
     "blocks = _mm512_inserti32x4(blocks, <load_block>(&base[3 * stride]), 3);\n"
     "return <from_bits>(blocks);\n"},
    {"indices", WIDE, "<i64.set>($1)"},
    {"indices", NARROW | HALF, "<i32.set>($1)"},

    {"splat", MASKS, "return truth ? (1u << <lanes>) - 1 : 0;\n"},
    {"load_masked", NUMBERS, "<mm>_maskz_loadu_<s>($2, $1)"},
    {"store_masked", NUMBERS, "<mm>_mask_storeu_<s>($1, $3, $2)"},
    {"gather_masked", FULL, "_mm512_mask_i32gather_<s>(<zero>, $3, $2, $1, <size>)"},
    {"gather_masked", HALF, "_mm256_mmask_i32gather_<s>(<zero>, $3, $2, $1, 4)"},
    {"scatter_masked", NUMBERS, "<mm>_mask_i32scatter_<s>($1, $4, $3, $2, <size>)"},
    /* Compressing straight to memory is very slow on AMD's cores. */
    {"compress", NUMBERS, "<mm>_maskz_compress_<s>($2, $1)"},
    {"expand_load", NUMBERS, "<mm>_maskz_expandloadu_<s>($2, $1)"},
    {"select", NUMBERS, "<mm>_mask_blend_<s>($1, $3, $2)"},
    {"keep", NUMBERS, "<mm>_maskz_mov_<s>($1, $2)"},

    {"abs", FULL, "_mm512_abs_<s>($1)"},
    {"max", I64, "_mm512_max_epi64($1, $2)"},
    {"min", I64, "_mm512_min_epi64($1, $2)"},
    {"compare", REALS, "<mm>_cmp_<s>_mask($1, $2, $3)"},
    {"less", INTEGERS, "<mm>_cmplt_<s>_mask($1, $2)"},
    {"less_or_equal", INTEGERS, "<mm>_cmple_<s>_mask($1, $2)"},
    {"equal", INTEGERS, "<mm>_cmpeq_<s>_mask($1, $2)"},
    {"unequal", INTEGERS, "<mm>_cmpneq_<s>_mask($1, $2)"},
    {"to_f64", I64, "_mm512_cvtepi64_pd($1)"},
    {"to_f32", I64, "_mm512_cvtepi64_ps($1)"},
    {"to_i64", REALS, "_mm512_cvtt<s>_epi64($1)"},
    {"to_i32", I64, "_mm512_cvtepi64_epi32($1)"},
    {"truncate", REALS, "<mm>_roundscale_<s>($1, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)"},

    {"and", MASKS, "_kand_mask<lanes>($1, $2)"},
    {"or", MASKS, "_kor_mask<lanes>($1, $2)"},
    {"xor", MASKS, "_kxor_mask<lanes>($1, $2)"},
    {"and_not", MASKS, "_kandn_mask<lanes>($2, $1)"},
    {"not", MASKS, "_knot_mask<lanes>($1)"},
    {"first_lanes", MASKS, "return (<vector>)((1u << count) - 1);\n"},
    {"bits", MASKS, "(unsigned)$1"},
    {"either", MASKS, "return !_kortestz_mask<lanes>_u8(a, b);\n"},
    {0},
};

static const Shuffle shuffles[] = {
    {MOVE_BLEND, NUMBERS, 2, "<mm>_mask_blend_<s>($3, $1, $2)"},
    {MOVE_BLOCK_ZIP_LOW, NUMBERS, 2, "<mm>_unpacklo_<s>($1, $2)"},
    {MOVE_BLOCK_ZIP_HIGH, NUMBERS, 2, "<mm>_unpackhi_<s>($1, $2)"},
    {MOVE_BLOCK_PERMUTE, NUMBERS, 2, "<from_real>(<mm>_permute_<real>(<as_real>($1), $3))"},
    {MOVE_BLOCK_PICK, NUMBERS, 2,
     "<from_real>(<mm>_shuffle_<real>(<as_real>($1), <as_real>($2), $3))"},
    {MOVE_SLIDE, NUMBERS, 5,
     "<from_bits>(<mm>_alignr_epi<width>(<as_bits>($2), <as_bits>($1), $3))"},
    {MOVE_BROADCAST, WIDE, 6, "<mm>_permutexvar_<s>(<i64.splat>($3), $1)"},
    {MOVE_BROADCAST, NARROW | HALF, 6, "<mm>_permutexvar_<s>(<i32.splat>($3), $1)"},
    {MOVE_PERMUTE, NUMBERS, 6, "<mm>_permutexvar_<s>(<indices>($4), $1)"},
    {MOVE_PERMUTE_TWO, NUMBERS, 7, "<mm>_permutex2var_<s>($1, <indices>($4), $2)"},
    {0},
};

const InstructionSet avx512_set = {
    .condition = "defined(__AVX512VL__) && defined(__AVX512DQ__) && defined(__FMA__)",
    .header = "immintrin.h",
    .flags =
        (const char *const[]){"-mavx512f", "-mavx512vl", "-mavx512dq", "-mavx512bw", "-mfma", NULL},
    .bytes = 64,
    .rows = rows,
    .family_rows = x86_rows,
    .shuffles = shuffles,
    .vector_math = x86_vector_math,
};
