/* The names of the intrinsic procedures. */
#include "frontend/intrinsic.h"

#define NAMED(name) [INTRINSIC_##name] = #name

static const char *const names[] = {
    NAMED(ABS),           NAMED(MAX),         NAMED(MIN),        NAMED(MOD),
    NAMED(MODULO),        NAMED(SIGN),        NAMED(DIM),        NAMED(AINT),
    NAMED(ANINT),         NAMED(NINT),        NAMED(FLOOR),      NAMED(CEILING),
    NAMED(AIMAG),         NAMED(CONJG),       NAMED(MERGE),      NAMED(SQRT),
    NAMED(EXP),           NAMED(LOG),         NAMED(LOG10),      NAMED(SIN),
    NAMED(COS),           NAMED(TAN),         NAMED(ASIN),       NAMED(ACOS),
    NAMED(ATAN),          NAMED(ATAN2),       NAMED(SINH),       NAMED(COSH),
    NAMED(TANH),          NAMED(ASINH),       NAMED(ACOSH),      NAMED(ATANH),
    NAMED(ERF),           NAMED(ERFC),        NAMED(GAMMA),      NAMED(LOG_GAMMA),
    NAMED(HYPOT),         NAMED(BESSEL_J0),   NAMED(BESSEL_J1),  NAMED(BESSEL_JN),
    NAMED(BESSEL_Y0),     NAMED(BESSEL_Y1),   NAMED(BESSEL_YN),  NAMED(ISNAN),
    NAMED(EXPONENT),      NAMED(FRACTION),    NAMED(SPACING),    NAMED(SCALE),
    NAMED(NEAREST),       NAMED(IAND),        NAMED(IOR),        NAMED(IEOR),
    NAMED(NOT),           NAMED(ISHFT),       NAMED(ISHFTC),     NAMED(SHIFTL),
    NAMED(SHIFTR),        NAMED(SHIFTA),      NAMED(IBITS),      NAMED(IBSET),
    NAMED(IBCLR),         NAMED(BTEST),       NAMED(POPCNT),     NAMED(LEADZ),
    NAMED(TRAILZ),        NAMED(TRANSFER),    NAMED(LEN),        NAMED(LEN_TRIM),
    NAMED(INDEX),         NAMED(SCAN),        NAMED(VERIFY),     NAMED(CHAR),
    NAMED(ICHAR),         NAMED(TRIM),        NAMED(ADJUSTL),    NAMED(ADJUSTR),
    NAMED(REPEAT),        NAMED(ABSENT),      NAMED(FMA),        NAMED(APART),
    NAMED(ROWS_APART),    NAMED(SAME_BITS),   NAMED(THREADS),    NAMED(TEAM),
    NAMED(IARGC),         NAMED(SECOND),      NAMED(ETIME),      NAMED(DTIME),
    NAMED(TIME),          NAMED(RAND),        NAMED(IRAND),      NAMED(SYSTEM),
    NAMED(UNLINK),        NAMED(HOSTNM),      NAMED(GETCWD),     NAMED(GETPID),
    NAMED(LOC),           NAMED(ALLOCATED),   NAMED(CPU_TIME),   NAMED(SYSTEM_CLOCK),
    NAMED(DATE_AND_TIME), NAMED(IDATE),       NAMED(ITIME),      NAMED(FDATE),
    NAMED(RANDOM_NUMBER), NAMED(RANDOM_SEED), NAMED(SRAND),      NAMED(GETARG),
    NAMED(GETENV),        NAMED(FLUSH),       NAMED(SLEEP),      NAMED(EXIT),
    NAMED(ABORT),         NAMED(ALLOCATE),    NAMED(DEALLOCATE), NAMED(TRY_ALLOCATE),
    NAMED(MOVE_ALLOC),    NAMED(POINT),       NAMED(REMAP),      NAMED(RECEIVE),
    NAMED(COPY_OUT),      NAMED(COPY_IN),     NAMED(NULL),       NAMED(ASSOCIATED),
    NAMED(IS_CONTIGUOUS),
};

const char *intrinsic_name(Intrinsic intrinsic)
{
    return names[intrinsic];
}

bool intrinsic_is_pure(Intrinsic intrinsic)
{
    return intrinsic < INTRINSIC_IARGC;
}
