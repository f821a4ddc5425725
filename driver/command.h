/* The commands. Each has a file of its own, and a line in main.c. */
#pragma once

#include "support/arena.h"

typedef enum {
    STATUS_DONE,
    STATUS_FAULT, /* in the input, or a failed check, or a refused transform */
    STATUS_USAGE,
} Status;

typedef struct {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *example; /* what follows `doall` */
    /* `arguments` are those after the name, and end with NULL. */
    Status (*run)(Arena *arena, char **arguments);

    /* For completion, if it takes words of its own: each in turn, and NULL after the last. They are
     * the values of the option `names_follow`, or without one the operands after the file. */
    const char *(*names)(int index, const char **summary);
    const char *names_follow;
} Command;

extern const Command translate_command, fc_command, run_command, check_command, bench_command,
    deps_command, report_command, apply_command, trace_command, exercise_command, place_command,
    pipeline_command, map_command;
