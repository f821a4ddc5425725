/* Making one call in a process of its own, with each argument just before a page that faults. */
#pragma once

#include "backend/check/call.h"

typedef struct {
    const char *library;
    int threads;
    int rounding; /* FE_TONEAREST or one of its kin */
    const GString *input;
} Conditions;

typedef struct {
    bool abandoned; /* it could not be started, and the cause has been said */
    bool returned;  /* from the call; if not, `status` says how it ended */
    int status;     /* as wait gives it */
    int overrun;    /* the argument past whose end it faulted; or -1 */
    GString *output, *errors;
    char **results; /* the bytes of each argument afterwards */
} Aftermath;

Aftermath sandbox_call(const Call *call, Conditions conditions);
