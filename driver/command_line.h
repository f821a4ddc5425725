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

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_DOT,
    FORMAT_SVG,
    FORMAT_HTML,
    FORMAT_MARKDOWN,
} OutputFormat;

/* The entry for --format. `offered` is like "text|json|dot", with the default first. The caller
 * frees `*given`. */
GOptionEntry format_option(char **given, const char *offered);

/* Reads what --format gave, which may be NULL. False, having said why, if it is not offered. */
bool format_parse(const Command *command, const char *given, const char *offered,
                  OutputFormat *format);

/* Says what is wrong and how the command is used. Returns STATUS_USAGE. */
Status usage_error(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
