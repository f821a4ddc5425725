/* One made-up call of a routine: a shape and first values for each of its variables. */
#pragma once

#include "analysis/interpreter/data.h"
#include "backend/check/routine.h"

typedef struct {
    const Symbol *symbol;
    int64_t shape[MOST_RANK + 1]; /* as the driver takes it */
    int64_t lowest[MOST_RANK];
    int64_t count;  /* of its elements */
    size_t element; /* the bytes of one */
    char *bytes;
} Argument;

typedef struct {
    Arena *arena;
    const Routine *routine;
    int size, variant;
    Data *data;          /* for its INTEGERs */
    Argument *arguments; /* one for each of the routine's variables */
} Call;

/* Variant 0 is the plainest: all sizes are `size`, and strides are 1. NULL if it would be huge. */
Call *call_new(Arena *arena, const Routine *routine, int size, int variant);

/* Makes an array longer, for a routine that runs past its end. False if it cannot be. */
bool call_extend(Call *call, guint index);

/* Its scalars: "N = 7, INCX = 1, TRANS = 'T'". */
const char *call_text(const Call *call);

Constant argument_value(const Argument *argument, const char *bytes, int64_t index);
const char *argument_element(Arena *arena, const Argument *argument, int64_t index); /* "A(2,1)" */
const char *constant_text(Arena *arena, Constant value);
