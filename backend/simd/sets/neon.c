/* NEON on AArch64. A mask is a vector of unsigned lanes, each all ones or all zeros. The names of
 * intrinsics have `<q>` for a full register, and end with `<s>`, or `<u>` for unsigned lanes. */
#include "backend/simd/table.h"

/* A shift takes only the low byte of its count, as a signed number. */
#define SHIFT_BY(counts)                                                                \
    "<unsigned> within = vclt<q>_<u>(<as_unsigned>(counts), vdup<q>_n_<u>(<width>));\n" \
    "<unsigned> shifted = vshl<q>_<u>(<as_unsigned>(value), " counts ");\n"             \
    "return <from_unsigned>(vand<q>_<u>(shifted, within));\n"

static const Row rows[] = {
    {"vector", F64, "float64x2_t"},
    {"vector", F32, "float32x4_t"},
    {"vector", HALF_F32, "float32x2_t"},
    {"vector", I64, "int64x2_t"},
    {"vector", I32, "int32x4_t"},
    {"vector", HALF_I32, "int32x2_t"},
    {"vector", WIDE_MASK, "uint64x2_t"},
    {"vector", NARROW_MASK, "uint32x4_t"},
    {"unsigned", NUMBERS, "uint<width>x<lanes>_t"},
    {"q", FULL | MASKS, "q"},
    {"q", HALF, ""},
    {"s", REALS, "f<width>"},
    {"s", INTEGERS, "s<width>"},
    {"s", MASKS, "<u>"},
    {"u", ALL, "u<width>"},
    {"as_unsigned", NUMBERS, "vreinterpret<q>_<u>_<s>($1)"},
    {"from_unsigned", NUMBERS, "vreinterpret<q>_<s>_<u>($1)"},

    /* Between the shape's mask and one with the type's own lanes. */
    {"to_mask", FULL, "$1"},
    {"to_mask", HALF, "vreinterpretq_u64_s64(vmovl_s32(vreinterpret_s32_u32($1)))"},
    {"from_mask", FULL, "$1"},
    {"from_mask", HALF, "vmovn_u64($1)"},
    {"words", WIDE_MASK, "vreinterpretq_u32_u64($1)"},
    {"words", NARROW_MASK, "$1"},

    {"permute()", NARROW, "<vector> $1(<vector> a, <vector> b, int32x4_t from)"},
    {"permute", NARROW,
     "uint8x16x2_t table = {{vreinterpretq_u8_<s>(a), vreinterpretq_u8_<s>(b)}};\n"
     "int32x4_t bytes = vmlaq_n_s32(vdupq_n_s32(0x03020100), from, 0x04040404);\n"
     "return vreinterpretq_<s>_u8(vqtbl2q_u8(table, vreinterpretq_u8_s32(bytes)));\n"},

    {"zero", NUMBERS, "<splat>(0)"},
    {"set", ALL, "((<vector>){$1})"},
    {"splat", NUMBERS, "vdup<q>_n_<s>($1)"},
    {"splat", MASKS, "return vdupq_n_<s>(truth ? UINT<width>_MAX : 0);\n"},
    {"load", NUMBERS, "vld1<q>_<s>($1)"},
    {"store", NUMBERS, "vst1<q>_<s>($1, $2)"},
    {"first", NUMBERS, "vget<q>_lane_<s>($1, 0)"},
    {"select", NUMBERS, "vbsl<q>_<s>(<from_mask>($1), $2, $3)"},
    {"keep", NUMBERS, "<from_unsigned>(vand<q>_<u>(<from_mask>($1), <as_unsigned>($2)))"},

    /* Compilers take the signed forms for C's operators, which must not overflow. */
    {"add()", INTEGERS, "<vector> $1(<vector> a, <vector> b)"},
    {"subtract()", INTEGERS, "<vector> $1(<vector> a, <vector> b)"},
    {"add", INTEGERS, "return <from_unsigned>(vadd<q>_<u>(<as_unsigned>(a), <as_unsigned>(b)));\n"},
    {"subtract", INTEGERS,
     "return <from_unsigned>(vsub<q>_<u>(<as_unsigned>(a), <as_unsigned>(b)));\n"},
    {"multiply", INTS,
     "return <from_unsigned>(vmul<q>_<u>(<as_unsigned>(a), <as_unsigned>(b)));\n"},
    {"multiply", I64,
     "uint64x2_t x = <as_unsigned>(a), y = <as_unsigned>(b);\n"
     "return <from_unsigned>(<mask.set>(<each>(vgetq_lane_u64(x, #) * vgetq_lane_u64(y, #))));\n"},
    {"add", REALS, "vadd<q>_<s>($1, $2)"},
    {"subtract", REALS, "vsub<q>_<s>($1, $2)"},
    {"multiply", REALS, "vmul<q>_<s>($1, $2)"},
    {"divide", REALS, "vdiv<q>_<s>($1, $2)"},
    {"negate", REALS, "vneg<q>_<s>($1)"},
    {"abs", NUMBERS, "vabs<q>_<s>($1)"},
    {"max", INTS, "vmax<q>_<s>($1, $2)"},
    {"min", INTS, "vmin<q>_<s>($1, $2)"},
    {"less", NUMBERS, "<to_mask>(vclt<q>_<s>($1, $2))"},
    {"less_or_equal", NUMBERS, "<to_mask>(vcle<q>_<s>($1, $2))"},
    {"equal", NUMBERS, "<to_mask>(vceq<q>_<s>($1, $2))"},

    {"to_f64", HALF_F32, "vcvt_f64_f32($1)"},
    {"to_f64", INTEGERS, "vcvtq_f64_s64(<to_i64>($1))"},
    {"to_f32", F64, "vcvt_f32_f64($1)"},
    {"to_f32", INTS, "vcvt<q>_f32_s32($1)"},
    {"to_i64", REALS, "vcvtq_s64_f64(<to_f64>($1))"},
    {"to_i64", HALF_I32, "vmovl_s32($1)"},
    {"to_i32", F64, "vqmovn_s64(<to_i64>($1))"},
    {"to_i32", FLOATS, "vcvt<q>_s32_f32($1)"},
    {"to_i32", I64, "vmovn_s64($1)"},

    {"fma", REALS, "vfma<q>_<s>($3, $1, $2)"},
    {"fms", REALS, "vfma<q>_<s>(<negate>($3), $1, $2)"},
    {"fnma", REALS, "vfms<q>_<s>($3, $1, $2)"},
    {"sqrt", REALS, "vsqrt<q>_<s>($1)"},
    {"copysign", REALS, "return vbsl<q>_<s>(<as_unsigned>(<splat>(-0.0<f>)), sign, magnitude);\n"},
    {"truncate", REALS, "vrnd<q>_<s>($1)"},
    {"floor", REALS, "vrndm<q>_<s>($1)"},
    {"ceiling", REALS, "vrndp<q>_<s>($1)"},
    {"as_bits", REALS, "vreinterpret<q>_s<width>_<s>($1)"},
    {"from_bits", REALS, "vreinterpret<q>_<s>_s<width>($1)"},

    {"and", INTEGERS | MASKS, "vand<q>_<s>($1, $2)"},
    {"or", INTEGERS | MASKS, "vorr<q>_<s>($1, $2)"},
    {"xor", INTEGERS | MASKS, "veor<q>_<s>($1, $2)"},
    {"and_not", INTEGERS | MASKS, "vbic<q>_<s>($1, $2)"},
    {"not", INTS | NARROW_MASK, "vmvn<q>_<s>($1)"},
    {"shift_left", INTEGERS, SHIFT_BY("counts")},
    {"shift_right", INTEGERS, SHIFT_BY("<negate>(counts)")},

    {"bits", MASKS, "return (unsigned)vaddvq_<s>(<and>(mask, <set>(<each>(1 << #))));\n"},
    {"any", MASKS, "return vmaxvq_u32(<words>(mask)) != 0;\n"},
    {"all", MASKS, "return vminvq_u32(<words>(mask)) != 0;\n"},
    {0},
};

static const Shuffle shuffles[] = {
    {MOVE_BROADCAST, NUMBERS, 4, "vdup<q>_lane<q>_<s>($1, $3)"},
    {MOVE_SLIDE, NUMBERS, 4, "vext<q>_<s>($1, $2, $3)"},
    {MOVE_BLOCK_ZIP_LOW, NUMBERS, 4, "vzip1<q>_<s>($1, $2)"},
    {MOVE_BLOCK_ZIP_HIGH, NUMBERS, 4, "vzip2<q>_<s>($1, $2)"},
    {MOVE_EVENS, NARROW, 4, "vuzp1q_<s>($1, $2)"},
    {MOVE_ODDS, NARROW, 4, "vuzp2q_<s>($1, $2)"},
    {MOVE_LOW_HIGH, WIDE | HALF, 4, "vcopy<q>_lane<q>_<s>($1, 1, $2, 1)"},
    {MOVE_LOW_HIGH, NARROW, 4, "vcombine_<s>(vget_low_<s>($1), vget_high_<s>($2))"},
    {MOVE_PERMUTE_TWO, NARROW, 7, "<permute>($1, $2, <i32.set>($4))"},
    {0},
};

const InstructionSet neon_set = {
    .condition = "defined(__aarch64__)",
    .header = "arm_neon.h",
    .flags = (const char *const[]){NULL},
    .bytes = 16,
    .rows = rows,
    .shuffles = shuffles,
    .vector_math = (const char *const[]){NULL},
};
