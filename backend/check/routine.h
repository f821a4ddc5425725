/* A routine as `doall check` calls it, and the Fortran that makes the call. */
#pragma once

#include "analysis/facts.h"

enum { MOST_RANK = 7 };

typedef struct {
    const Unit *unit;
    const char *name;     /* as the user knows it */
    const char *driver;   /* the linker's name for what calls it */
    GPtrArray *variables; /* of Symbol: its dummies, then its result if any, then its COMMON */
    guint passed;         /* how many of them the driver takes */
    int depth;         /* of its deepest nest, those that it calls included, or its highest rank */
    int64_t most_size; /* that its arrays of fixed size allow */
} Routine;

/* Why no call of the unit can be made up; or NULL. */
const char *routine_refusal(Arena *arena, const Facts *facts, const Unit *unit);

/* `number` sets its driver apart from the others. */
Routine *routine_new(Arena *arena, const Facts *facts, const Unit *unit, int number);

/* Appends the driver, whose C type is Driver. It takes each variable's address, its extents and
 * then its length as a string. */
void routine_write_driver(GString *out, const Routine *routine);

typedef void Driver(void *const *places, const int64_t (*shapes)[MOST_RANK + 1]);
