/* The values of options that several commands have, or that are alike. */
#pragma once

#include "backend/report/graph.h"
#include "driver/command.h"

enum { NOT_GIVEN = INT_MIN }; /* what an option's number starts as */

typedef struct {
    int least, most;
    int usual; /* takes the place of NOT_GIVEN */
} NumberRule;

/* False, having said why, if what `option` gave lies outside the rule. */
bool number_settle(const Command *command, const char *option, int *number, NumberRule rule);

/* The same for the --size of a loop that is interpreted. */
bool size_settle(const Command *command, int *size, int usual);

/* `offered` is like "cyclic|block". Sets `*place` to that of `given` among them, or to 0 for NULL.
 * False, having said why, if it is not offered. */
bool word_parse(const Command *command, const char *option, const char *given, const char *offered,
                int *place);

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

/* The entry for --by, which chooses the nodes of a dependence graph. The caller frees `*given`. */
GOptionEntry nodes_option(char **given);

/* Reads what --by gave, which may be NULL. False, having said why, if that is no choice. */
bool nodes_parse(const Command *command, const char *given, Nodes *nodes);

/* Of int: what --threads gave, which is nothing for NULL. NULL, having said why, if malformed. */
GArray *threads_parse(Arena *arena, const Command *command, const char *list);
