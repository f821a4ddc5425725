/* From the words of a command line to its options. */
#pragma once

#include "driver/options.h"

/* Reads the shared options and the command's `own` long ones, which may be NULL. Returns NULL,
 * having said why, on wrong usage. For --help, prints it and exits. */
Options *options_parse(Arena *arena, const Command *command, const GOptionEntry *own,
                       char **arguments);

/* The same for a command that needs an operand, and runs no program of the user's. */
Options *options_parse_files(Arena *arena, const Command *command, const GOptionEntry *own,
                             char **arguments);

/* Says what is wrong and how the command is used. Returns STATUS_USAGE. */
Status usage_error(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
