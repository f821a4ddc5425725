/* AVX2 with FMA. A mask is a vector of reals whose lanes are all ones or all zeros.
 *
 * Choices favour AMD's cores where Intel's hardly mind: there gathers, masked stores and
 * permutations across the halves of a register are slow. */
#include "backend/simd/table.h"

/* Lines that leave in `order` the lane to take for each 4 bytes, one hexadecimal digit each. */
#define ORDER_FROM(table)                               \
    "static const unsigned orders[16] = {" table "};\n" \
    "unsigned chosen = <mask.bits>(mask);\n"            \
    "unsigned order = orders[chosen & 15];\n"
#define PACK_PAIRS                                                                            \
    "0, 0x10, 0x32, 0x3210, 0x54, 0x5410, 0x5432, 0x543210, 0x76, 0x7610, 0x7632, 0x763210, " \
    "0x7654, 0x765410, 0x765432, 0x76543210"
#define PACK \
    "0, 0, 0x1, 0x10, 0x2, 0x20, 0x21, 0x210, 0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210"
#define SPREAD_PAIRS                                                                            \
    "0, 0x10, 0x1000, 0x3210, 0x100000, 0x320010, 0x321000, 0x543210, 0x10000000, 0x32000010, " \
    "0x32001000, 0x54003210, 0x32100000, 0x54320010, 0x54321000, 0x76543210"
#define SPREAD                                                                                   \
    "0, 0, 0, 0x10, 0, 0x100, 0x100, 0x210, 0, 0x1000, 0x1000, 0x2010, 0x1000, 0x2100, 0x2100, " \
    "0x3210"
#define LEADING "<mask.vector> leading = <mask.first_lanes>(__builtin_popcount(chosen));\n"
#define REORDERED "return <reorder>(value, order);\n"
#define LOAD_SPREAD                                             \
    LEADING "<vector> packed = <load_masked>(base, leading);\n" \
            "return <keep>(mask, <reorder>(packed, order));\n"

static const Row rows[] = {
    {"vector", F64 | WIDE_MASK, "__m256d"},
    {"vector", F32 | NARROW_MASK, "__m256"},
    {"vector", I64 | I32, "__m256i"},
    {"vector", HALF_F32, "__m128"},
    {"vector", HALF_I32, "__m128i"},
    {"f64_register", I32, "__m256d"},
    {"mm", FULL | MASKS, "_mm256"},
    {"mm", HALF, "_mm"},
    {"si", FULL | MASKS, "si256"},
    {"si", HALF, "si128"},
    {"isa", FULL, "d"},
    {"isa", HALF, "b"},
    {"s", WIDE_MASK, "pd"},
    {"s", NARROW_MASK, "ps"},
    {"low", I32, "_mm256_castsi256_si128($1)"},
    {"high", I32, "_mm256_extracti128_si256($1, 1)"},
    {"join", I32, "_mm256_set_m128i($2, $1)"},
    {"pointer", I64, "(long long *)$1"},
    {"pointer", REALS | INTS, "$1"},
    {"const_pointer", I64, "(const long long *)$1"},
    {"const_pointer", REALS | INTS, "$1"},

    /* Between the shape's mask and one with the type's own lanes. */
    {"to_mask", FULL, "<as_real>($1)"},
    {"to_mask", HALF, "_mm256_castsi256_pd(_mm256_cvtepi32_epi64(<as_bits>($1)))"},
    {"from_mask", FULL, "<from_real>($1)"},
    {"from_mask", HALF, "<from_real>(<mask.halve>($1))"},
    {"mask_bits", FULL, "_mm256_cast<real>_si256($1)"},
    {"mask_bits", HALF, "_mm_castps_si128(<mask.halve>($1))"},
    {"halve()", WIDE_MASK, "__m128 $1(__m256d mask)"},
    {"halve", WIDE_MASK,
     "__m256 words = _mm256_castpd_ps(mask);\n"
     "return _mm_shuffle_ps(_mm256_castps256_ps128(words), _mm256_extractf128_ps(words, 1), "
     "0x88);\n"},

    {"reorder()", NUMBERS, "<vector> $1(<vector> value, unsigned order)"},
    {"reorder", FULL,
     "__m256i digits = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);\n"
     "__m256i from = _mm256_srlv_epi32(_mm256_set1_epi32((int)order), digits);\n"
     "return <from_bits>(_mm256_permutevar8x32_epi32(<as_bits>(value), from));\n"},
    {"reorder", HALF,
     "__m128i from = _mm_srlv_epi32(_mm_set1_epi32((int)order), _mm_setr_epi32(0, 4, 8, 12));\n"
     "return <from_real>(_mm_permutevar_ps(<as_real>(value), from));\n"},

    {"set", I64, "_mm256_setr_epi64x($1)"},
    {"splat", I64, "_mm256_set1_epi64x($1)"},
    {"splat", MASKS, "return _mm256_castsi256_<s>(_mm256_set1_epi32(truth ? -1 : 0));\n"},
    {"load_masked", NUMBERS, "<mm>_maskload_<s>(<const_pointer>($1), <mask_bits>($2))"},
    {"load_blocks", FULL,
     "return <from_bits>(_mm256_set_m128i(<load_block>(&base[stride]), <load_block>(base)));\n"},
    {"maskstore", NUMBERS, "<mm>_maskstore_<s>(<pointer>($1), <mask_bits>($3), $2)"},
    {"store_masked", NUMBERS,
     "if (<mask.all>(mask))\n"
     "    <store>(base, value);\n"
     "else if (<mask.any>(mask))\n"
     "    <maskstore>(base, value, mask);\n"},
    {"gather_masked", NUMBERS,
     "return <mm>_mask_i32gather_<s>(<zero>, <const_pointer>(base), offsets, <from_mask>(mask), "
     "<size>);\n"},
    {"compress", WIDE, ORDER_FROM(PACK_PAIRS) REORDERED},
    {"compress", HALF, ORDER_FROM(PACK) REORDERED},
    {"compress", NARROW,
     ORDER_FROM(PACK) "order |= (orders[chosen >> 4] + 0x4444) << 4 * "
                      "__builtin_popcount(chosen & 15);\n" REORDERED},
    {"expand_load", WIDE, ORDER_FROM(SPREAD_PAIRS) LOAD_SPREAD},
    {"expand_load", HALF, ORDER_FROM(SPREAD) LOAD_SPREAD},
    {"expand_load", NARROW,
     ORDER_FROM(SPREAD) "order |= (orders[chosen >> 4] + 0x1111u * "
                        "__builtin_popcount(chosen & 15)) << 16;\n" LOAD_SPREAD},
    {"first", HALF_I32, "_mm_cvtsi128_si32($1)"},
    {"select", REALS, "<mm>_blendv_<s>($3, $2, <from_mask>($1))"},
    {"select", INTEGERS, "<mm>_blendv_epi8($3, $2, <from_mask>($1))"},
    {"keep", NUMBERS, "<and>(<from_mask>($1), $2)"},
    {"drop", NUMBERS, "<and_not>($2, <from_mask>($1))"},

    {"multiply", I64,
     "__m256i high_a = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), b);\n"
     "__m256i high_b = _mm256_mul_epu32(a, _mm256_srli_epi64(b, 32));\n"
     "__m256i high = _mm256_slli_epi64(<add>(high_a, high_b), 32);\n"
     "return <add>(_mm256_mul_epu32(a, b), high);\n"},
    {"compare", REALS, "<to_mask>(<mm>_cmp_<s>($1, $2, $3))"},
    {"less", INTEGERS, "<to_mask>(<mm>_cmpgt_<s>($2, $1))"},
    {"equal", INTEGERS, "<to_mask>(<mm>_cmpeq_<s>($1, $2))"},
    {"to_i32", I64, "_mm_castps_si128(<mask.halve>(<as_real>($1)))"},
    {"truncate", REALS, "<mm>_round_<s>($1, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)"},
    {"bits", MASKS, "(unsigned)_mm256_movemask_<s>($1)"},
    {0},
};

static const Shuffle shuffles[] = {
    {MOVE_BLEND, REALS | INTS, 1, "<mm>_blend_<s>($1, $2, $3)"},
    {MOVE_BLEND, I64, 1, "<from_real>(_mm256_blend_pd(<as_real>($1), <as_real>($2), $3))"},
    {MOVE_BLOCK_ZIP_LOW, NUMBERS, 2, "<mm>_unpacklo_<s>($1, $2)"},
    {MOVE_BLOCK_ZIP_HIGH, NUMBERS, 2, "<mm>_unpackhi_<s>($1, $2)"},
    {MOVE_BLOCK_PERMUTE, INTS, 2, "<mm>_shuffle_epi32($1, $3)"},
    {MOVE_BLOCK_PERMUTE, REALS | I64, 2, "<from_real>(<mm>_permute_<real>(<as_real>($1), $3))"},
    {MOVE_BLOCK_SLIDE, INTEGERS, 2, "<mm>_alignr_epi8($2, $1, <size> * $3)"},
    {MOVE_BLOCK_PICK, NUMBERS, 2,
     "<from_real>(<mm>_shuffle_<real>(<as_real>($1), <as_real>($2), $3))"},
    {MOVE_BLOCK_SLIDE, FLOATS, 2,
     "<from_bits>(<mm>_alignr_epi8(<as_bits>($2), <as_bits>($1), 4 * $3))"},
    {MOVE_BLOCKS, F64 | F32, 5, "_mm256_permute2f128_<s>($1, $2, $3)"},
    {MOVE_BLOCKS, I64 | I32, 5, "_mm256_permute2x128_si256($1, $2, $3)"},
    {MOVE_PERMUTE, WIDE, 9, "_mm256_permute4x64_<s>($1, $3)"},
    {MOVE_PERMUTE, NARROW, 11, "_mm256_permutevar8x32_<s>($1, <i32.set>($4))"},
    {0},
};

const InstructionSet avx2_set = {
    .condition = "defined(__AVX2__) && defined(__FMA__)",
    .header = "immintrin.h",
    .flags = (const char *const[]){"-mavx2", "-mfma", NULL},
    .bytes = 32,
    .rows = rows,
    .family_rows = x86_rows,
    .shuffles = shuffles,
    .vector_math = x86_vector_math,
    .pairs_by_block = true,
};
