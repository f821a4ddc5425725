/* What doall says of its own commands and options: the end of --help, the manual page and the
 * shells' completions. All are made from the tables that the options are parsed with. */
#pragma once

#include "driver/command.h"

/* The options of every command, and what is said of fragments. */
const char *shared_help(Arena *arena);

/* `doall --manual`. `commands` ends with NULL. */
void print_manual(Arena *arena, const Command *const *commands);

/* `doall --complete WORD...`, with the words after `doall`; the last is being typed. Prints a line
 * for each word that it may become, with a tab and a description; none where it names a file. */
void print_completions(Arena *arena, const Command *const *commands, char **words);

/* A command's table is known only once the command runs, so those two run it with their own name
 * as its first argument. If `arguments` start so, this prints the command's part and is true. */
bool answer_reference(Arena *arena, const Command *command, const GOptionEntry *own,
                      char **arguments);
