/* What happens to an object as it begins, is copied, and ends. */
#pragma once

#include "backend/c/state.h"

/* An object of the kind that `symbol` declares. */
typedef struct {
    const Symbol *symbol;
    const char
        *holder; /* its descriptor or pointer, as an lvalue; or else its first element's address */
    const char *count; /* of the elements of one that is not dynamic */
} Object;

/* The lvalue that is NULL while a POINTER or ALLOCATABLE has no memory. */
const char *c_memory_of(CWriter *writer, Object object);

/* These write nothing where there is nothing to do. */
void c_initialize_elements(CWriter *writer, Object object); /* as their type says */
void c_release_elements(CWriter *writer, Object object);    /* their allocatable components */

/* `free`, after the components of the elements. With `forget`, it leaves the object unallocated. */
void c_deallocate(CWriter *writer, Object object, bool forget);

/* A name for the result of a call, whose allocatable components end with the statement. */
const char *c_passing_result(CWriter *writer, const Expr *call);

/* Intrinsic assignment of a derived type. */
void c_assign_structure(CWriter *writer, const Expr *target, const Expr *value);
