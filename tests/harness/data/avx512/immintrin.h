/* Stands in for the compiler's header, with AVX-512 made of AVX2 and plain C: by SIMDe, and for
 * what its version 0.7.4 lacks, lane by lane as Intel's guide describes each intrinsic. */
#pragma once

#undef __AVX512F__
#undef __AVX512VL__
#undef __AVX512DQ__
#undef __AVX512BW__
#include_next <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE
#include <simde/x86/avx512.h>

#define __AVX512F__ 1
#define __AVX512VL__ 1
#define __AVX512DQ__ 1
#define __AVX512BW__ 1

#include "lacking.h"
