/* How a C function reaches each symbol. A symbol is bound when it is first used, and declarations
 * are written last, so that nothing is declared or passed in vain. */
#pragma once

#include "backend/c/state.h"

typedef enum {
    HOME_LOCAL,    /* declared at the top of its scope */
    HOME_DECLARED, /* declared by a `for` or by a prepared line */
    HOME_POINTER,  /* an argument, by address */
    HOME_VALUE,    /* an argument, by value */
    HOME_RESULT,   /* copied in from an argument, and back out */
    HOME_STORAGE,  /* a member of a COMMON block or of an EQUIVALENCE class */
} Home;

typedef struct {
    const Symbol *symbol;
    Home home;
    const char *name;
    const char *pointer; /* the argument of a HOME_RESULT */
    bool used, read, declared;
    bool described;    /* an assumed-shape dummy whose descriptor is used */
    bool holder;       /* it is the descriptor or the pointer, and not what that leads to */
    const char *macro; /* for subscripts, once what that names is bound */
} Binding;

/* A function's outermost block, or the block of one thread. */
struct Scope {
    Scope *outer;           /* within the function */
    const GPtrArray *owned; /* of Symbol: those of which it has its own copy; or NULL */
    GHashTable *bound;      /* Symbol to Binding */
    GPtrArray *bindings;    /* in order of binding */
    GString *outer_text;
};

/* Until the scope is closed, lines go to a text of its own. */
Scope *c_open_scope(CWriter *writer, const GPtrArray *owned);

Binding *c_binding_of(CWriter *writer, const Symbol *symbol);

/* The same, and marks the symbol as used. */
Binding *c_bind(CWriter *writer, const Symbol *symbol);

/* Binds it in the innermost scope, if it is not bound there, without using it. */
Binding *c_bind_here(CWriter *writer, const Symbol *symbol, Home home);

/* Whether each DO loop over the variable can declare it. */
bool c_is_loop_local(const CWriter *writer, const Symbol *variable);
