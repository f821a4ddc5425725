/* Repeats the trials on standard input with doall's build, on 1 to 3 threads.
 *
 *     replay strict|default
 *
 * Each variable has only the elements that gfortran's build touched, with a page that faults just
 * before or just after them. Prints a line for a routine's first fault, and then the numbers of
 * trials that were compared bit for bit and of routines that started threads. */
#include "trial.h"

#include <glob.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A guard is so wide that all that a subscript could reach stays clear of the next variable. */
enum { MOST_THREADS = 3, GUARD = 1 << 23, ROOM = 8 * CAPACITY, MARGIN = 256, UNTOUCHED = 0x5a };

/* Outlives the process that runs a routine, should that crash. */
typedef struct {
    int number, threads;
    long compared, threaded;
    char fault[100];
} Progress;

typedef struct {
    bool strict;
    char *rooms[VARIABLES];
    char *data, *results; /* of the run on one thread: all the variables, end to end */
    Progress *progress;
} Bench;

static void *map(size_t size, int protection, int sharing)
{
    void *memory = mmap(NULL, size, protection, sharing | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        exit(EXIT_FAILURE);
    return memory;
}

static size_t bytes_of(const Trial *trial, int variable)
{
    const Extent *extent = &trial->extents[variable];

    return (size_t)((extent->end - extent->first) * element_size(variable));
}

/* Each routine's process would otherwise spend its time in faulting the pages in. */
static char *map_copies(void)
{
    char *memory = map((size_t)VARIABLES * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE);

    madvise(memory, (size_t)VARIABLES * ROOM, MADV_HUGEPAGE);
    return memory;
}

/* Runs the trial, and returns the first variable beside which it wrote, or -1. Making data and
 * digests takes longer than most routines do, so a run that is not the first starts from a copy,
 * and leaves the first's digests unless some byte differs. */
static int run(const Bench *bench, const Routine *routine, Trial *trial, int threads)
{
    char *starts[VARIABLES], *bases[VARIABLES], *margins[VARIABLES];
    char *data = bench->data, *results = bench->results;
    bool fresh = threads == 1;

    for (int i = 0; i < VARIABLES; data += bytes_of(trial, i++)) {
        const Extent *extent = &trial->extents[i];
        size_t bytes = bytes_of(trial, i);

        starts[i] = threads != 2 || bytes == 0 ? bench->rooms[i] + ROOM - bytes : bench->rooms[i];
        bases[i] = starts[i] - extent->first * element_size(i);
        margins[i] = starts[i] == bench->rooms[i] ? starts[i] + bytes : starts[i] - MARGIN;
        memset(margins[i], UNTOUCHED, MARGIN);
        if (threads == 1)
            fill(trial, bases, i, extent->first, extent->end);
        memcpy(threads == 1 ? data : starts[i], threads == 1 ? starts[i] : data, bytes);
    }
    omp_set_num_threads(threads);
    call(routine, trial, bases);
    for (int i = 0; i < VARIABLES; results += bytes_of(trial, i++)) {
        if (threads == 1)
            memcpy(results, starts[i], bytes_of(trial, i));
        fresh = fresh || memcmp(results, starts[i], bytes_of(trial, i)) != 0;
    }
    if (fresh)
        summarize(trial, bases);
    if (threads == 1)
        show(trial, bench->progress->number, bases);
    for (int i = 0; i < VARIABLES; i++)
        for (int byte = 0; byte < MARGIN; byte++)
            if (margins[i][byte] != UNTOUCHED)
                return i;
    return -1;
}

static bool is_strict(const Bench *bench, const Routine *routine)
{
    return bench->strict && !routine->regroups;
}

static bool is_right(const Bench *bench, const Routine *routine, const Trial *expected,
                     int variable, const Extent *got)
{
    const Extent *wanted = &expected->extents[variable];

    if (is_strict(bench, routine) && !routine->fragile)
        return got->bits == wanted->bits;
    if (is_strict(bench, routine) || expected->exact)
        return got->value == wanted->value;
    return expected->tolerance == 0 || nearly_equal(got, wanted, expected->tolerance);
}

static void fail(const Bench *bench, int variable, const char *fault)
{
    snprintf(bench->progress->fault, sizeof bench->progress->fault, "%s %s",
             variables[variable].name, fault);
    _exit(EXIT_FAILURE);
}

static void check(const Bench *bench, const Routine *routine, const Trial *expected)
{
    Progress *progress = bench->progress;
    Trial first = *expected;

    for (progress->threads = 1; progress->threads <= MOST_THREADS; progress->threads++) {
        Trial trial = first;
        int overrun = run(bench, routine, &trial, progress->threads);

        if (overrun >= 0)
            fail(bench, overrun, "is written out of bounds");
        if (progress->threads == 1)
            first = trial;
        for (int i = 0; i < VARIABLES; i++) {
            if (!is_right(bench, routine, expected, i, &trial.extents[i]))
                fail(bench, i, "differs from gfortran's");
            if (trial.extents[i].bits != first.extents[i].bits)
                fail(bench, i, "differs from that on one thread");
        }
    }
    progress->compared += is_strict(bench, routine) || expected->exact;
}

static void report(const Routine *routine, const Trial *trial, const Progress *progress, int status)
{
    printf("RANDOM%u: %s in trial %d on %d threads: N=%d M=%d K=%d INC=%d LD=%d%s%s%s%s%s",
           routine->seed, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : progress->fault,
           progress->number, progress->threads, trial->n, trial->m, trial->k, trial->inc, trial->ld,
           trial->whole ? " whole" : "", trial->special ? " special" : "",
           trial->wide ? " wide" : "", trial->runs ? " runs" : "", trial->faint ? " faint" : "");
    if (trial->overlapping >= 0)
        printf(", %s is %s + %ld", variables[trial->overlapping].name,
               variables[trial->overlapping - variables[trial->overlapping].relative].name,
               trial->shift);
    printf("\n");
    fflush(stdout); /* or the next child would have a copy */
}

static bool is_comparable(const Bench *bench, const Routine *routine, const Trial *trial)
{
    if (is_strict(bench, routine))
        return trial->defined;
    /* Where rounding may steer a branch, it also decides which elements are touched. */
    return trial->exact || trial->steady;
}

static size_t threads_started(void)
{
    glob_t tasks;
    size_t count = glob("/proc/self/task/*", 0, NULL, &tasks) == 0 ? tasks.gl_pathc : 0;

    globfree(&tasks);
    return count;
}

static void check_routine(const Bench *bench, const Routine *routine, const Trial *trials)
{
    Progress *progress = bench->progress;
    size_t before = threads_started();

    alarm(60);
    strcpy(progress->fault, "it stopped");
    for (progress->number = 0; progress->number < TRIALS; progress->number++)
        if (is_comparable(bench, routine, &trials[progress->number]))
            check(bench, routine, &trials[progress->number]);
    progress->threaded += threads_started() > before;
}

int main(int argc, char **argv)
{
    Bench bench = {.strict = argc > 1 && strcmp(argv[1], "strict") == 0,
                   .data = map_copies(),
                   .results = map_copies(),
                   .progress = map(sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED)};
    Progress *progress = bench.progress;
    Trial trials[TRIALS];

    for (int i = 0; i < VARIABLES; i++) {
        bench.rooms[i] = (char *)map(ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE) + GUARD;
        mprotect(bench.rooms[i], ROOM, PROT_READ | PROT_WRITE);
    }
    for (const Routine *routine = routines; routine->call; routine++) {
        int status = 0;

        if (fread(trials, sizeof trials, 1, stdin) != 1)
            return EXIT_FAILURE;
        if (fork() == 0) {
            check_routine(&bench, routine, trials);
            _exit(EXIT_SUCCESS);
        }
        if (wait(&status) < 0)
            return EXIT_FAILURE;
        if (status != 0)
            report(routine, &trials[progress->number], progress, status);
    }
    printf("%ld %ld\n", progress->compared, progress->threaded);
    return EXIT_SUCCESS;
}
