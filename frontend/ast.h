/* The typed AST that every layer shares. All nodes live in an arena.
 *
 * Expressions are immutable and may be shared. A statement stands in one block only, so a
 * reference is identified by its statement and its expression. Rewritten nodes keep their span. */
#pragma once

#include "frontend/intrinsic.h"
#include "support/span.h"

typedef struct Effects Effects;
typedef struct Entry Entry;
typedef struct Expr Expr;
typedef struct Mapping Mapping;
typedef struct Record Record;
typedef struct Stmt Stmt;
typedef struct Symbol Symbol;
typedef struct Storage Storage;
typedef struct TakenNames TakenNames;
typedef struct Unit Unit;

/* ---- Types ---- */

typedef enum {
    TYPE_NONE, /* of a subroutine, a label or an implied DO */
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_LOGICAL,
    TYPE_CHARACTER,
    TYPE_DERIVED,
} BaseType;

typedef struct {
    BaseType base;
    int kind;           /* as gfortran numbers them: bytes, and for COMPLEX the bytes of one part */
    const Expr *length; /* CHARACTER only; NULL where it is known only at run time, as for LEN=* */
    const Record *record; /* TYPE_DERIVED only */
} Type;

/* A derived type, laid out as C lays out a struct. */
struct Record {
    const char *name;   /* upper case */
    const char *module; /* that defines it; or NULL */
    Span span;
    GPtrArray *components; /* of Symbol, with their `offset`, and in `initial` their default */
    int64_t size;
    int alignment;
    const char *spelling;         /* in C; the back end fills it in */
    bool sequence, interoperable; /* SEQUENCE and BIND(C): like definitions are one type */
    bool owns_memory;             /* it has an ALLOCATABLE component, at any depth */
    bool has_defaults; /* a new object needs initializing: by defaults, or as unallocated */
};

#define INTEGER_TYPE ((Type){.base = TYPE_INTEGER, .kind = 4})
#define LONG_TYPE ((Type){.base = TYPE_INTEGER, .kind = 8})
#define LOGICAL_TYPE ((Type){.base = TYPE_LOGICAL, .kind = 4})

/* ---- Expressions ---- */

typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_CONCATENATE,
    OP_LT,
    OP_LE,
    OP_EQ,
    OP_NE,
    OP_GE,
    OP_GT,
    OP_AND,
    OP_OR,
    OP_EQV,
    OP_NEQV,
    OP_NEGATE,
    OP_NOT,
} Operator;

/* Every conversion is a node, so the operands of an operator or of a numeric intrinsic have one
 * type; only the exponent of ** may be an INTEGER of its own. */
typedef enum {
    EXPR_INTEGER,    /* integer */
    EXPR_REAL,       /* real, already rounded to the node's kind */
    EXPR_LOGICAL,    /* logical */
    EXPR_STRING,     /* string: a CHARACTER or Hollerith constant */
    EXPR_COMPLEX,    /* operands: the real and imaginary parts; CMPLX(X, Y) and constants */
    EXPR_NAME,       /* symbol: a scalar, a whole array, a PARAMETER, or a procedure passed on */
    EXPR_ELEMENT,    /* symbol; operands: a subscript for each dimension */
    EXPR_SUBSTRING,  /* operands: the string, the first position, the last; none is NULL */
    EXPR_UNARY,      /* op; one operand */
    EXPR_BINARY,     /* op; two operands */
    EXPR_PARENS,     /* one operand */
    EXPR_CONVERT,    /* one operand, to the node's type: implied, or INT, REAL, DBLE and kin */
    EXPR_INTRINSIC,  /* intrinsic, by its generic name; operands: the arguments */
    EXPR_CALL,       /* symbol: a procedure or statement function; operands: the arguments */
    EXPR_LABEL,      /* label: an alternate return or a format */
    EXPR_IMPLIED_DO, /* symbol: the variable; operands: first, last, step, then the items */
    EXPR_STRUCTURE,  /* values: a constant of derived type */

    /* These are only ever arguments of calls, and of the intrinsics that manage memory. */
    EXPR_WHOLE,   /* symbol; operands: its outer subscripts. A POINTER or ALLOCATABLE itself */
    EXPR_SECTION, /* symbol; operands: a subscript or a range for each dimension. As a descriptor */
    EXPR_RANGE,   /* operands: first, last, step */
} ExprKind;

struct Expr {
    ExprKind kind;
    int count; /* of operands */
    Type type;
    Span span;
    const Expr **operands;
    union {
        int64_t integer;
        double real;
        bool logical;
        struct {
            const char *bytes;
            int length;
            bool hollerith;
        } string;
        const Symbol *symbol;
        Operator op;
        Intrinsic intrinsic;
        int label;
        GArray *const *values; /* for each component, its Initializers; or NULL for none */
    };
};

/* ---- Names and storage ---- */

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT,           /* PARAMETER: value */
    SYMBOL_PROCEDURE,          /* external or dummy; its type is TYPE_NONE for a subroutine */
    SYMBOL_INTRINSIC,          /* a specific intrinsic, passed as an argument; as the next */
    SYMBOL_STATEMENT_FUNCTION, /* members: its own dummies; value: its expression */
    SYMBOL_TYPE,               /* a derived type: type */
    SYMBOL_NAMELIST,           /* members */
} SymbolKind;

/* Bounds are evaluated once, on entry. `upper` is NULL for `*`; in a fragment, all may be unknown
 * until the front end infers them. The last upper bound of a dummy is never to be trusted. What a
 * descriptor holds is the name of a part (see part.h), which changes when the array is allocated or
 * pointed elsewhere. */
typedef struct {
    const Expr *lower, *upper;
} Dimension;

/* `count` elements from element `offset` (from 0, in storage order) start as the constant `value`,
 * which has the variable's type. */
typedef struct {
    int64_t offset, count;
    const Expr *value;
} Initializer;

typedef struct Part Part;

struct Symbol {
    SymbolKind kind;
    const char *name; /* upper case */
    Span span;
    Type type;
    int rank;
    const Dimension *dimensions;
    const Expr **strides; /* NULL for adjacent elements; see symbol_stride in part.h */
    bool dummy;           /* of the unit or of one of its entries */
    bool result;          /* holds a function's value */
    bool saved;           /* by SAVE, DATA or -fno-automatic */
    bool is_volatile;     /* no access may be moved or dropped */
    bool threadprivate;   /* each thread has its own, for as long as the program runs */
    bool temporary;       /* made by a transform */
    bool made;            /* by the front end: the source does not have it */
    bool allocatable, pointer, target, contiguous; /* the attributes */
    bool assumed_shape;   /* a dummy or an array result that comes as a descriptor, and stays put */
    bool deferred_length; /* LEN=: */
    bool optional, by_value;                                             /* of a dummy */
    enum { INTENT_UNKNOWN, INTENT_IN, INTENT_OUT, INTENT_INOUT } intent; /* a set */
    Storage *storage;  /* NULL unless in COMMON or EQUIVALENCE */
    int64_t offset;    /* bytes into `storage` */
    GArray *initial;   /* of Initializer, by rising offset; or NULL */
    const Expr *value; /* see SymbolKind */
    const Part *part;  /* NULL unless it stands for a part of another variable: see part.h */
    GPtrArray *parts;  /* of Symbol: its own, as far as they have been asked for; or NULL */
    GPtrArray *members;
    const Symbol *presence; /* of an OPTIONAL dummy or its copy: a LOGICAL that holds PRESENT */
    const char *label;      /* its name for the linker, if that is not gfortran's for an external */
    const Entry *interface; /* of a procedure, if it is explicit */
    Mapping *mapping;       /* what HPF's directives say of it: see mapping.h; or NULL */
    enum { PASS_PIECE, PASS_HANDLE, PASS_SHAPE } passing; /* of an extrinsic procedure's dummy */
    bool in_runtime;        /* a function or a macro of the MPI runtime, with its name in C */
    const Effects *effects; /* of calling a procedure from this unit; the analysis fills it in */
};

/* A COMMON block, or a class of EQUIVALENCEd locals, as one unit lays it out. A variable that a
 * module or a host shares is a block of its own, which all units have as the same Storage. */
struct Storage {
    const char *common; /* the block's name, "" for blank COMMON, NULL for locals */
    int64_t size;
    GPtrArray *members; /* of Symbol, by rising offset */
    const Unit *owner;  /* that module or host; then `common` is a label */
    bool overlaid;      /* some members share bytes */
};

/* ---- Statements ---- */

typedef struct {
    Stmt **items;
    int count, capacity;
} Block;

typedef enum {
    IO_READ,
    IO_WRITE, /* PRINT too */
    IO_OPEN,
    IO_CLOSE,
    IO_INQUIRE,
    IO_REWIND,
    IO_BACKSPACE,
    IO_ENDFILE,
    IO_FLUSH,
} IoKind;

/* One `KEYWORD=value` of an I/O statement, with the keyword filled in where it was implied.
 * `value` is NULL for `*`, and an EXPR_LABEL for END, EOR, ERR and a labelled FMT. */
typedef struct {
    const char *keyword; /* upper case */
    const Expr *value;
} IoSpecifier;

/* Statements that a back end writes as a function of their own. They keep their symbols: these
 * lists of Symbol say how each one reaches them. Several statements may run one helper. */
typedef struct {
    const char *name;    /* a suggestion, in lower case */
    const char *comment; /* what was done, on one line */
    Block body;          /* no branch leaves it */
    GPtrArray *arrays;   /* by address */
    GPtrArray *inputs;   /* scalars, by value; what the body stores in them is lost */
    GPtrArray *results;  /* scalars, copied in and back out */
    GPtrArray *locals;   /* scalars and arrays that begin and end with the helper */
} Helper;

typedef enum {
    OPENMP_PARALLEL,
    OPENMP_DO, /* the body runs once for each of `count` parts, which the threads share out */
    OPENMP_SINGLE,
    OPENMP_MASTER,
    OPENMP_CRITICAL,
    OPENMP_ORDERED,
    OPENMP_ATOMIC, /* the body's assignments read and write `location` as one act */
    OPENMP_BARRIER,
    OPENMP_FLUSH,
} OpenMpKind;

/* An OpenMP construct. Its data clauses have become variables and statements. */
typedef struct {
    OpenMpKind kind;
    const char *clauses;   /* those that name no variable, as both languages spell them; or "" */
    const Expr *condition; /* of PARALLEL: use one thread only, unless it holds; or NULL */
    const Expr *count;     /* of threads or of parts; or NULL */
    const Expr *location;
    const Symbol *part;  /* counts the parts from 0 */
    GPtrArray *privates; /* of Symbol: each thread has its own, which the body alone names */
    Block body;          /* no branch enters or leaves it */
    bool planned;        /* the planner made it, and has listed every private variable */
} OpenMp;

/* What the planner decided for a loop. */
typedef struct LoopMarks LoopMarks;

typedef struct {
    const Symbol *variable;
    const Expr *first, *last, *step; /* all of the variable's type, and never NULL */
    Block body;
    bool independent;       /* an IVDEP or INDEPENDENT directive stands before it */
    const LoopMarks *marks; /* NULL for a plain loop */
} Loop;

typedef struct {
    GPtrArray *ranges; /* of Expr, in pairs: lowest, highest, either NULL if open; NULL: DEFAULT */
    Block body;
} Case;

typedef enum {
    STMT_ASSIGN,        /* assign: the value has the target's type */
    STMT_IF,            /* branch: block and logical IF; ELSE IF is an IF alone in `otherwise` */
    STMT_SELECT,        /* select */
    STMT_DO,            /* loop */
    STMT_WHILE,         /* repeat: DO WHILE; with no condition, DO forever */
    STMT_EXIT,          /* depth: the number of loops to leave beyond the innermost */
    STMT_CYCLE,         /* depth, likewise */
    STMT_GOTO,          /* jump: one label */
    STMT_COMPUTED_GOTO, /* jump */
    STMT_ASSIGNED_GOTO, /* jump: every label that it can reach */
    STMT_ARITHMETIC_IF, /* jump: three labels */
    STMT_ASSIGN_LABEL,  /* assign: the value is an EXPR_LABEL */
    STMT_CALL,          /* value: an EXPR_CALL, or an EXPR_INTRINSIC for an intrinsic subroutine */
    STMT_RETURN,        /* value: which alternate return, or NULL */
    STMT_STOP,          /* value: the code, or NULL */
    STMT_ERROR_STOP,    /* value, likewise */
    STMT_PAUSE,         /* value, likewise */
    STMT_IO,            /* io */
    STMT_ENTRY,         /* entry */
    STMT_CONTINUE,      /* holds a label or comments */
    STMT_HELPER,        /* helper */
    STMT_OPENMP,        /* openmp */
} StmtKind;

/* The kinds of procedure that run on each rank alone, with its pieces of distributed arrays. */
typedef enum {
    EXTRINSIC_NONE,
    EXTRINSIC_HPF_LOCAL,
    EXTRINSIC_F77_LOCAL,
    EXTRINSIC_C_LOCAL
} Extrinsic;

/* A way into a unit: its heading, or an ENTRY statement. */
struct Entry {
    const char *name;
    Span span;
    GPtrArray *dummies;   /* of Symbol; NULL stands for the `*` of an alternate return */
    const Symbol *result; /* of a function; the results of a unit's entries share storage */
    const char *label;    /* as in Symbol */
    bool interoperable;   /* BIND(C): strings have no hidden lengths */
    bool pure;            /* it changes nothing but the arguments that its interface allows */
    Extrinsic extrinsic;
};

struct Stmt {
    StmtKind kind;
    int label;      /* 0 unless something branches here */
    bool seldom;    /* the front end made it for data that programs seldom have */
    bool few_trips; /* a loop that the planner has left only the sizes too small for vectors */
    Span span;
    const char *comments; /* those before and beside it, without their markers, a line each */
    const Stmt *origin;   /* the source's statement that this one was made from; else NULL */
    union {
        struct {
            const Expr *target, *value;
        } assign;
        struct {
            const Expr *condition;
            Block then, otherwise;
        } branch;
        struct {
            const Expr *selector;
            Case *cases;
            int count;
        } select;
        Loop loop;
        struct {
            const Expr *condition;
            Block body;
        } repeat;
        int depth;
        struct {
            const Expr *selector;
            const int *labels;
            int count;
        } jump;
        const Expr *value;
        struct {
            IoKind kind;
            IoSpecifier *specifiers;
            int specifier_count;
            const Expr **items;
            int item_count;
        } io;
        const Entry *entry;
        Helper *helper;
        OpenMp *openmp;
    };
};

/* ---- Program units ---- */

typedef enum {
    UNIT_PROGRAM,
    UNIT_SUBROUTINE,
    UNIT_FUNCTION,
    UNIT_BLOCK_DATA,
    UNIT_MODULE, /* its variables; each of its procedures is a unit too */
} UnitKind;

typedef struct {
    int label;
    const char *text; /* from `(` to `)` */
    int length;
} Format;

struct Unit {
    UnitKind kind;
    const char *name; /* upper case */
    Span span;
    const char *comments; /* those before the first executable statement's own */
    bool fragment;        /* a subroutine made of a fragment: its variables are its dummies */
    bool recursive;
    const Unit *host;        /* the module or procedure that contains it; or NULL */
    bool file_scope;         /* no other file can call it */
    const char *module_file; /* of a module: the text for NAME.mod */
    GPtrArray *entries;      /* of Entry; the first is the heading */
    GPtrArray *symbols;      /* of Symbol, in order of first appearance */
    TakenNames *taken;       /* an index of their names: see taken.h */
    GPtrArray *storages;     /* of Storage */
    GPtrArray *formats;      /* of Format */
    GPtrArray *assertions;   /* of Assertion: see mapping.h; or NULL */
    Block body;
};

/* The units of all the files that were given together. */
typedef struct {
    GPtrArray *units;
} Program;
