/* Chooses the command. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "driver/command.h"
#include "driver/interrupts.h"
#include "driver/messages.h"
#include "driver/reference.h"
#include "driver/scratch.h"
#include "driver/version.h"

static const Command *const commands[] = {
    &translate_command, &fc_command,       &run_command,   &check_command, &bench_command,
    &deps_command,      &report_command,   &apply_command, &trace_command, &exercise_command,
    &place_command,     &pipeline_command, &map_command,   NULL,
};

static void print_help(FILE *stream)
{
    fputs("Usage: doall COMMAND [OPTION...] FILE...\n\n"
          "Turns Fortran loops into C with SIMD intrinsics and OpenMP, and says why.\n\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-10s %s\n  %-10s   doall %s\n", commands[i]->name, commands[i]->summary,
                "", commands[i]->example);
    fputs("\n`doall COMMAND --help` lists a command's options; `doall --version` gives the "
          "version.\n",
          stream);
}

static Status dispatch(char **arguments)
{
    g_autoptr(Arena) arena = arena_new();
    const char *name = arguments[0];

    if (!name) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        puts(DOALL_VERSION_LINE);
        return STATUS_DONE;
    }
    if (strcmp(name, "--manual") == 0) {
        print_manual(arena, commands);
        return STATUS_DONE;
    }
    if (strcmp(name, "--complete") == 0) {
        print_completions(arena, commands, arguments + 1);
        return STATUS_DONE;
    }
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i]->run(arena, arguments + 1);
    complain("there is no command '%s'; `doall --help` lists them", name);
    return STATUS_USAGE;
}

/* GLib ends the process when an allocation fails, and would do so with a trap. */
static void report_fatal(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    scratch_folder_remove();
    if (!strstr(message, "allocat")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fputs("doall: error: out of memory\n", stderr);
    _exit(STATUS_FAULT);
}

int main(int argc, char **argv)
{
    /* Build systems want a compiler in one word: doall-fc is a link to doall. */
    bool as_compiler = argc > 0 && g_str_has_suffix(argv[0], "doall-fc");

    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, report_fatal, NULL);
    catch_interrupts(scratch_folder_remove);
    if (as_compiler)
        argv[0] = (char *)fc_command.name;

    Status status = dispatch(argv + (argc > 0 && !as_compiler));

    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output");
        return STATUS_FAULT;
    }
    return status;
}
