/* The files that a command reads and writes, so that it writes over none of them. */
#pragma once

#include "support/arena.h"

typedef struct Ledger Ledger;

Ledger *ledger_new(Arena *arena);

/* Each notes a file, which may be NULL, or "-" for the standard stream. False, having said why, if
 * an output is now the same file as an input or as another output, under any name. */
bool ledger_add_input(Ledger *ledger, const char *path);
bool ledger_add_inputs(Ledger *ledger, const GPtrArray *paths);
bool ledger_add_output(Ledger *ledger, const char *path);
