/* What is known while one program unit is given its meaning: its names, and a way to fail. */
#pragma once

#include "frontend/build.h"
#include "frontend/syntax.h"

#include <inttypes.h>
#include <setjmp.h>

enum { HIGHEST_RANK = 15 };

typedef struct Equivalence Equivalence;
typedef struct Layer Layer;
typedef struct Scope Scope;
typedef struct Used Used;
typedef struct Sweep Sweep;

/* A symbol, with what the specifications say of it. They may come in any order, so their syntax
 * is kept and is resolved when the name is first needed. */
typedef struct Name Name;
struct Name {
    Symbol symbol;
    Scope *scope; /* that declares it; other units may share it */
    const Syntax *type, *length, *shape, *initializer, *binding;
    enum { NAME_PENDING, NAME_COMPLETING, NAME_COMPLETE } state;
    bool external, intrinsic, parameter; /* as declared */
    bool layered;                        /* a BLOCK or an ASSOCIATE construct declares it */
    const Syntax *selector;              /* what an associate name stands for; or NULL */
    bool is_protected;
    bool is_private;  /* a component that only its module can name */
    bool declared;    /* a specification has it, where others are only met */
    bool referenced;  /* in any way */
    bool called;      /* by a CALL statement */
    bool holds_data;  /* it has been used as a variable */
    bool assigned;    /* something in the unit may store into it */
    bool captured;    /* a host's variable that an internal procedure names, or its hidden dummy */
    bool counting;    /* it is the variable of an open DO loop */
    bool inferred;    /* an array of a fragment that has no declared bounds */
    bool shifted;     /* a vector of a fragment, taken to run from 1 to N */
    const Entry *own; /* the entry of this unit that the name calls */
    int64_t filled;   /* no element from this one on has an initial value */
    Equivalence *equivalence;
    const Statement *definition; /* of a derived type */
    const Expr *room;            /* the length that a temporary string is allocated with */

    Scope *interface;     /* of a procedure: the unit that says how it is called; or NULL */
    int entry;            /* which of that unit's entries it is */
    bool modelled;        /* it only has the interface of that one, by a PROCEDURE statement */
    GPtrArray *specifics; /* of Name, if it is generic */
    const char *rivals;   /* the modules that offer different things under this spelling */
};

typedef enum { STAGE_NEW, STAGE_GATHERED, STAGE_SPECIFYING, STAGE_SPECIFIED, STAGE_FAILED } Stage;

/* While a construct with names of its own is open: the tables that its own lie over. */
struct Layer {
    Layer *outer;
    GHashTable *table;
    Used *used;
    GPtrArray *allocatables; /* of Name: the construct's, which end with it */
};

struct Scope {
    Arena *arena;   /* for the AST */
    Arena *scratch; /* released when the unit is done */
    Diagnostics *diagnostics;
    const Dialect *dialect;
    Unit *unit;
    const char *path;            /* of its file */
    const GPtrArray *statements; /* from the heading, if there is one, to the END, likewise */
    Stage stage;

    /* Its place among other units. The lists are of Scope. */
    Scope *host; /* around it, be it a contained procedure or an interface body */
    GPtrArray *contained, *interfaces;
    bool is_interface;
    bool uses_modules;
    bool imported;         /* a module whose code is in another file */
    bool called;           /* a contained procedure that something refers to */
    GHashTable *modules;   /* from name to Scope: those that it may use */
    Used *used;            /* what its USE statements give; or NULL */
    GHashTable *access;    /* from spelling, "" for all others, to "PUBLIC" or "PRIVATE" */
    GHashTable *stand_ins; /* from another unit's Name to the one that this has in its place */
    GPtrArray *captures;   /* of the host's Names: see procedure/host.c */

    GHashTable *table; /* from spelling to Name */
    Layer *layer;
    int bindings;     /* how many spellings syntax_of_name has made up */
    GPtrArray *names; /* in order of first appearance */
    const Syntax *implicit['Z' - 'A' + 1];
    bool implicit_none, save_all;
    bool declaring;              /* the specifications are being resolved */
    Type integer, real, logical; /* the default kinds */

    /* For array expressions: see array/sweep.h. */
    Sweep *sweep; /* NULL where only a scalar can stand */
    Type index;   /* INTEGER*8 if the unit declares any, for it may then have arrays that need it */
    const Symbol *indices[HIGHEST_RANK];
    Block hoisted, prologue; /* to run before the statement being read, and on entry */
    Block released;          /* to run after the statement */
    bool may_hoist;
    bool in_list;                    /* the items of an I/O statement are being read */
    bool folding;                    /* a constant is being worked out: see array/execute.h */
    struct Destination *destination; /* see array/sweep.h */
    GPtrArray *hidden;               /* by `scope_hide`: a spelling, what it meant, and so on */

    int earlier_errors; /* those before this unit */
    int depth;          /* how many declarations await the one being resolved */
    jmp_buf *recovery;
};

Scope *scope_new(Arena *arena, Arena *scratch, Diagnostics *diagnostics, const Dialect *dialect);
Scope *scope_within(Scope *host, const GPtrArray *statements);
bool scope_is_alone(const Scope *scope); /* it has no host, modules or interfaces */
bool scope_has_errors(const Scope *scope);

/* Runs a step. If the step fails, the rest of it is skipped: so steps own nothing but arena memory,
 * and each statement reports its first error only. */
typedef void Step(Scope *scope, void *data);
void attempt(Scope *scope, Step *step, void *data);

_Noreturn void fail(Scope *scope, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
_Noreturn void refuse(Scope *scope, Span span, const char *features); /* in the plural */
_Noreturn void abandon(Scope *scope); /* after an error that has been reported */

/* The name with this spelling, which may be a module's or a host's; made if it is new. */
Name *scope_name(Scope *scope, const char *spelling, Span span);
Name *scope_find(const Scope *scope, const char *spelling);
Name *name_of(const Symbol *symbol);

/* The unit's own name with this spelling, which hides any of a host. */
Name *scope_declare(Scope *scope, const char *spelling, Span span);

void layer_open(Scope *scope);
void layer_close(Scope *scope);

/* Whether other units can see it, as they cannot an intrinsic that this one happens to call. */
bool name_is_shared(const Name *name);
bool name_is_procedure(const Name *name);

/* Syntax that means this name in the scope, whatever its spelling means there. */
Syntax *syntax_of_name(Scope *scope, Name *name, Span span);

/* A name that is not in the scope, and that hides its namesake while `scope_shadow` says so. */
Name *name_new(Scope *scope, const char *spelling, Span span);

/* Makes `spelling` mean `name`, or nothing if that is NULL. Returns what it meant before. */
Name *scope_shadow(Scope *scope, const char *spelling, Name *name);

/* The same until `scope_reveal`, given the length that `hidden` had before, or until a failure. */
void scope_hide(Scope *scope, const char *spelling, Name *name);
void scope_reveal(Scope *scope, guint length);

/* A new local that the source does not have. */
Symbol *scope_temporary(Scope *scope, const char *stem, Type type);

Syntax *syntax_copy(Scope *scope, Syntax syntax);
int syntax_count(const Syntax *list);
