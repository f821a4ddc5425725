/* Other programs: started without a shell, and stopped when doall is. */
#pragma once

#include "driver/words.h"

typedef struct {
    GPtrArray *words;
    const GString *input; /* its standard input; NULL for doall's own */
    GString *output;      /* gains its standard output; NULL for doall's own */
    GString *errors;      /* likewise, its standard error */
    char **environment;   /* NULL for doall's own */
    double *seconds;      /* set to the time that it took; or NULL */
    const char *folder;   /* where it runs; NULL for doall's own */
    bool show;            /* print the command line first */
    int *status;          /* set to its wait status, if it ran; or NULL */
    const char *product;  /* a file that is removed if it starts on that and then fails; or NULL */
    size_t most_bytes;    /* it is ended if it writes more to one file or stream; 0 for no limit */
} Process;

/* Whether it ran and ended with status 0. If not, the cause has been said, by doall or by it. */
bool process_run(const Process *process);

/* This process's environment, with that number of threads. The caller frees it. */
GStrv environment_with_threads(int threads);

/* A stream for a child, holding the first `length` bytes of `text`; -1 if there is no text. */
int open_stream(const GString *text, size_t length, bool *failed);
void close_stream(int descriptor, GString *into); /* which gains all that it holds; or is NULL */
