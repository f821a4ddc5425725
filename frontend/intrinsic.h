/* The intrinsic procedures, by their generic names: DSQRT and CSQRT are INTRINSIC_SQRT.
 *
 * Operands stand in the order shown. The front end supplies defaults, and for a procedure that is
 * not pure, INTRINSIC_ABSENT where the source leaves one out. What other nodes can say is not
 * here: INT, REAL, DBLE, CMPLX, DPROD, LGE, and inquiries such as HUGE, which are constants. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* Numeric and elemental. Operands have one type; MAX and MIN take two or more. */
    INTRINSIC_ABS,
    INTRINSIC_MAX,
    INTRINSIC_MIN,
    INTRINSIC_MOD,
    INTRINSIC_MODULO,
    INTRINSIC_SIGN,
    INTRINSIC_DIM,
    INTRINSIC_AINT,
    INTRINSIC_ANINT,
    INTRINSIC_NINT, /* NINT, FLOOR and CEILING give an INTEGER of the node's kind */
    INTRINSIC_FLOOR,
    INTRINSIC_CEILING,
    INTRINSIC_AIMAG,
    INTRINSIC_CONJG,
    INTRINSIC_MERGE, /* (TSOURCE, FSOURCE, MASK) */
    INTRINSIC_SQRT,  /* SQRT to ATANH take COMPLEX too, except for LOG10 and ATAN2 */
    INTRINSIC_EXP,
    INTRINSIC_LOG,
    INTRINSIC_LOG10,
    INTRINSIC_SIN,
    INTRINSIC_COS,
    INTRINSIC_TAN,
    INTRINSIC_ASIN,
    INTRINSIC_ACOS,
    INTRINSIC_ATAN,
    INTRINSIC_ATAN2,
    INTRINSIC_SINH,
    INTRINSIC_COSH,
    INTRINSIC_TANH,
    INTRINSIC_ASINH,
    INTRINSIC_ACOSH,
    INTRINSIC_ATANH,
    INTRINSIC_ERF,
    INTRINSIC_ERFC,
    INTRINSIC_ERFC_SCALED,
    INTRINSIC_SIND, /* SIND, COSD and TAND take degrees */
    INTRINSIC_COSD,
    INTRINSIC_TAND,
    INTRINSIC_GAMMA,
    INTRINSIC_LOG_GAMMA,
    INTRINSIC_HYPOT,
    INTRINSIC_BESSEL_J0,
    INTRINSIC_BESSEL_J1,
    INTRINSIC_BESSEL_JN, /* (N, X) */
    INTRINSIC_BESSEL_Y0,
    INTRINSIC_BESSEL_Y1,
    INTRINSIC_BESSEL_YN, /* (N, X) */

    /* The parts of a REAL. */
    INTRINSIC_ISNAN,
    INTRINSIC_EXPONENT,
    INTRINSIC_FRACTION,
    INTRINSIC_SPACING,
    INTRINSIC_SCALE,   /* (X, I) */
    INTRINSIC_NEAREST, /* (X, DIRECTION) */

    /* Bits. Positions, lengths and shifts are INTEGERs of any kind. */
    INTRINSIC_IAND,
    INTRINSIC_IOR,
    INTRINSIC_IEOR,
    INTRINSIC_NOT,
    INTRINSIC_ISHFT,  /* (I, SHIFT) */
    INTRINSIC_ISHFTC, /* (I, SHIFT, SIZE) */
    INTRINSIC_SHIFTL, /* (I, SHIFT); LSHIFT too */
    INTRINSIC_SHIFTR, /* (I, SHIFT): fills with zeros */
    INTRINSIC_SHIFTA, /* (I, SHIFT): fills with the sign; RSHIFT too */
    INTRINSIC_IBITS,  /* (I, POS, LEN) */
    INTRINSIC_IBSET,  /* (I, POS) */
    INTRINSIC_IBCLR,  /* (I, POS) */
    INTRINSIC_BTEST,  /* (I, POS) */
    INTRINSIC_POPCNT,
    INTRINSIC_LEADZ,
    INTRINSIC_TRAILZ,
    INTRINSIC_TRANSFER, /* (SOURCE, MOLD): scalars of one size, neither CHARACTER */

    /* Characters. */
    INTRINSIC_LEN,
    INTRINSIC_LEN_TRIM,
    INTRINSIC_INDEX,  /* (STRING, SUBSTRING), with BACK as a third only if the source has it */
    INTRINSIC_SCAN,   /* (STRING, SET), likewise */
    INTRINSIC_VERIFY, /* (STRING, SET), likewise */
    INTRINSIC_CHAR,
    INTRINSIC_ICHAR,
    INTRINSIC_TRIM,
    INTRINSIC_ADJUSTL,
    INTRINSIC_ADJUSTR,
    INTRINSIC_REPEAT, /* (STRING, NCOPIES) */

    INTRINSIC_ABSENT, /* (): stands for an OPTIONAL argument that is left out */

    /* Written by the planner only. */
    INTRINSIC_FMA,        /* (A, B, C): A*B + C, rounded once */
    INTRINSIC_APART,      /* (A1, A2, B1, B2), all variables or elements: whether the storage from
                           * A1 to A2 and that from B1 to B2, ends included and in either order,
                           * share no byte. Only addresses are taken. */
    INTRINSIC_ROWS_APART, /* (A1, A2, B1, B2, PERIOD): as APART, with the ends in order and of one
                           * type, where each range repeats every PERIOD elements */
    INTRINSIC_ALL_APART,  /* (K, RANGES...): whether each of the first K is apart from all others */
    INTRINSIC_BYTE_RANGE, /* (A1, A2), as for APART: one of those ranges */
    INTRINSIC_SAME_BITS,  /* (X, Y) */
    INTRINSIC_THREADS,    /* (): how many threads a parallel loop would get here; 1 within one */
    INTRINSIC_TEAM,       /* (): how many threads are running this parallel region */
    INTRINSIC_PROCESSORS, /* (): NUMBER_OF_PROCESSORS, which the source may call too */

    /* From here on none is pure, and any operand that is a variable may be written. An INTEGER or
     * a REAL has kind 4 unless the comment says otherwise.
     *
     * Functions. STMT_CALL may hold one, and then drops its result. */
    INTRINSIC_IARGC,     /* () */
    INTRINSIC_SECOND,    /* () */
    INTRINSIC_ETIME,     /* (TIMES): a REAL array of 2 */
    INTRINSIC_DTIME,     /* (TIMES), likewise */
    INTRINSIC_TIME,      /* () */
    INTRINSIC_RAND,      /* (FLAG) */
    INTRINSIC_IRAND,     /* (FLAG) */
    INTRINSIC_SYSTEM,    /* (COMMAND) */
    INTRINSIC_UNLINK,    /* (PATH) */
    INTRINSIC_HOSTNM,    /* (NAME) */
    INTRINSIC_GETCWD,    /* (PATH) */
    INTRINSIC_GETPID,    /* () */
    INTRINSIC_SECNDS,    /* (X) */
    INTRINSIC_MCLOCK,    /* () */
    INTRINSIC_CHDIR,     /* (NAME) */
    INTRINSIC_RENAME,    /* (PATH1, PATH2) */
    INTRINSIC_ACCESS,    /* (NAME, MODE) */
    INTRINSIC_ISATTY,    /* (UNIT) */
    INTRINSIC_LOC,       /* (VARIABLE): its address, of kind 8 */
    INTRINSIC_CLOSURE,   /* (PROCEDURE, HIDDEN...): an internal procedure as an argument */
    INTRINSIC_ALLOCATED, /* (WHOLE) */

    /* Subroutines. */
    INTRINSIC_CPU_TIME,      /* (TIME): a REAL of either kind */
    INTRINSIC_SYSTEM_CLOCK,  /* (COUNT, RATE, MAX): INTEGERs, all of kind 4 or all of kind 8 */
    INTRINSIC_DATE_AND_TIME, /* (DATE, TIME, ZONE, VALUES): strings and an INTEGER array of 8 */
    INTRINSIC_IDATE,         /* (VALUES): an INTEGER array of 3 */
    INTRINSIC_ITIME,         /* (VALUES), likewise */
    INTRINSIC_FDATE,         /* (STRING) */
    INTRINSIC_RANDOM_NUMBER, /* (HARVEST): a REAL scalar or whole array, of either kind */
    INTRINSIC_RANDOM_SEED,   /* (SIZE, PUT, GET): the last two are INTEGER arrays of 8 */
    INTRINSIC_RANDOM_INIT,   /* (REPEATABLE, IMAGE_DISTINCT) */
    INTRINSIC_SRAND,         /* (SEED) */
    INTRINSIC_GETARG,        /* (NUMBER, STRING) */
    INTRINSIC_GETLOG,        /* (STRING) */
    INTRINSIC_GETENV,        /* (NAME, STRING) */
    INTRINSIC_GET_COMMAND,   /* (COMMAND, LENGTH, STATUS) */
    INTRINSIC_GET_COMMAND_ARGUMENT,     /* (NUMBER, VALUE, LENGTH, STATUS) */
    INTRINSIC_GET_ENVIRONMENT_VARIABLE, /* (NAME, VALUE, LENGTH, STATUS, TRIM_NAME) */
    INTRINSIC_EXECUTE_COMMAND_LINE,     /* (COMMAND, WAIT, EXITSTAT, CMDSTAT, CMDMSG) */
    INTRINSIC_FLUSH,                    /* (UNIT) */
    INTRINSIC_SLEEP,                    /* (SECONDS) */
    INTRINSIC_EXIT,                     /* (STATUS) */
    INTRINSIC_ABORT,                    /* () */
    INTRINSIC_COPY_BYTES, /* (TO, FROM, COUNT): TRANSFER between scalars or arrays of rank 1 */

    /* Memory. WHOLE and POINTER are EXPR_WHOLE. A TARGET is one too, or an EXPR_SECTION, a scalar
     * variable or NULL. BOUNDS are a lower and an upper one for each dimension. */
    INTRINSIC_ALLOCATE,     /* (WHOLE, BOUNDS...), then the length if that is deferred */
    INTRINSIC_TRY_ALLOCATE, /* (STATUS, WHOLE, BOUNDS...), likewise: with STAT= */
    INTRINSIC_DEALLOCATE,   /* (WHOLE) */
    INTRINSIC_MOVE_ALLOC,   /* (FROM, TO) */
    INTRINSIC_POINT,        /* (POINTER, TARGET), then any lower bounds */
    INTRINSIC_REMAP,        /* (POINTER, TARGET, BOUNDS...) */
    INTRINSIC_POINT_AT,     /* (POINTER, ADDRESS, BOUNDS...): C_F_POINTER, given an INTEGER */
    INTRINSIC_RECEIVE,      /* (WHOLE, CALL): takes over an array, pointer or allocatable result */
    INTRINSIC_COPY_OUT,     /* (WHOLE, SECTION): after a call, stores and releases any copy that */
    INTRINSIC_COPY_IN,      /* (WHOLE, SECTION) made, as an argument, to have adjacent elements */
    INTRINSIC_COPY_DESCRIBED, /* (WHOLE, SECTION): as COPY_IN, for a CONTIGUOUS assumed shape */
    INTRINSIC_NULL,           /* (): a function, as are the rest */
    INTRINSIC_ASSOCIATED,     /* (POINTER), or (POINTER, TARGET) */
    INTRINSIC_IS_CONTIGUOUS,  /* (SECTION) */
} Intrinsic;

/* The generic name, in upper case. */
const char *intrinsic_name(Intrinsic intrinsic);

/* Whether it changes nothing, and its result depends on its arguments alone. */
bool intrinsic_is_pure(Intrinsic intrinsic);
