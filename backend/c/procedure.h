/* The procedures that a file defines or calls, and their C types under gfortran's ABI. */
#pragma once

#include "backend/c/state.h"

typedef struct {
    const char *result;
    GPtrArray *parameters; /* of strings: their types */
} Signature;

typedef struct {
    const char *name; /* of the function or, for a dummy procedure, of its type */
    bool is_type;
    const Unit *unit; /* that defines it in this file; or NULL */
    const Entry *entry;
    Signature signature;      /* has no result until it is known */
    const char *alone, *host; /* see closure.c; or NULL */
    bool called;              /* or passed, by another */
    bool mentioned;           /* so it needs a prototype */
} Procedure;

/* Whether its name is known to the linker. */
bool c_is_external(const Unit *unit);

/* Makes known the unit's entries, the procedures that it calls and its dummy procedures. */
void c_register_procedures(CWriter *writer, const Unit *unit);

const char *c_entry_name(CWriter *writer, const Entry *entry);
bool c_has_hidden_length(const Entry *entry, const Symbol *dummy);

Procedure *c_procedure_named(CWriter *writer, const char *name);
Procedure *c_procedure(CWriter *writer, const Symbol *symbol);

/* Whether the procedure is defined in this file, and never writes that argument of the call. */
bool c_argument_is_read_only(CWriter *writer, const Expr *call, int index);

const char *c_dummy_type(CWriter *writer, const Unit *unit, const Symbol *dummy);
/* Whether the caller passes the place for this result, which may be NULL, before the arguments. */
bool c_result_is_argument(const Symbol *result);

const char *c_result_type(const Entry *entry);

void c_set_signature(CWriter *writer, Procedure *procedure, Signature signature);

/* Fills in the signature of a procedure that the file defines. */
void c_complete_signature(CWriter *writer, Procedure *procedure);

/* `void name(int *, double *)`. */
const char *c_signature_text(CWriter *writer, Signature signature, const char *name);

/* The types of dummy procedures; and prototypes for the others that were mentioned. */
void c_write_procedure_types(CWriter *writer);
void c_write_prototypes(CWriter *writer);
