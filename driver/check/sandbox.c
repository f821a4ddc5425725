/* Making one call in a child process. The arguments lie in memory that it shares with doall, and
 * the routine in a library that only the child loads. */
#include "driver/check/sandbox.h"

#include "driver/interrupts.h"
#include "driver/messages.h"
#include "driver/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A step from one column to the next cannot jump the fence. */
enum { FENCE = 1 << 24 };

enum { MOST_SECONDS = 20, MOST_OUTPUT = 1 << 26, CANNOT_LOAD = 127, NEWS_DESCRIPTOR = 3 };

typedef struct {
    char *base; /* of a fence, the pages that hold the argument, and another fence */
    size_t span;
    char *place;
    size_t size;
} Pen;

static bool pen_open(Pen *pen, const Argument *argument)
{
    size_t page = sysconf(_SC_PAGESIZE), size = argument->count * argument->element;
    size_t pages = (size / page + 1) * page;

    *pen = (Pen){.span = pages + 2 * (size_t)FENCE, .size = size};
    pen->base = mmap(NULL, pen->span, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pen->base == MAP_FAILED || mprotect(pen->base + FENCE, pages, PROT_READ | PROT_WRITE) != 0)
        return false;
    pen->place = memcpy(pen->base + FENCE + pages - size, argument->bytes, size);
    return true;
}

/* ---- The child ---- */

/* It tells doall one address: that of a fault, or NULL once the call has returned. */
static void tell(const void *address)
{
    if (write(NEWS_DESCRIPTOR, &address, sizeof address) < 0)
        _exit(EXIT_FAILURE);
}

static void tell_of_fault(G_GNUC_UNUSED int number, siginfo_t *fault, G_GNUC_UNUSED void *context)
{
    if (fault->si_addr)
        tell(fault->si_addr);
}

static char *place_in_common(void *library, const Symbol *member)
{
    const char *block = member->storage->common;
    g_autofree char *lower = g_ascii_strdown(block, -1);
    g_autofree char *label = *block ? g_strconcat(lower, "_", NULL) : g_strdup("__BLNK__");
    char *start = dlsym(library, label);

    return start ? start + member->offset : NULL;
}

/* What BLOCK DATA has set is not zero, and is left as it is. */
static void exchange_common(const Call *call, void *library, const Pen *pens, bool inwards)
{
    for (guint i = call->routine->passed; i < call->routine->variables->len; i++) {
        char *place = place_in_common(library, call->arguments[i].symbol);
        size_t size = pens[i].size;

        if (place && !inwards)
            memcpy(pens[i].place, place, size);
        else if (place && size > 0 && !place[0] && memcmp(place, place + 1, size - 1) == 0)
            memcpy(place, pens[i].place, size);
    }
}

G_GNUC_NORETURN static void make_call(const Call *call, Conditions conditions, const Pen *pens)
{
    guint count = call->routine->passed;
    void **places = NEW_ARRAY(call->arena, void *, count + 1);
    int64_t(*shapes)[MOST_RANK + 1] = arena_alloc(call->arena, (count + 1) * sizeof *shapes);

    g_setenv("OMP_NUM_THREADS", arena_printf(call->arena, "%d", conditions.threads), true);
    g_setenv("OMP_WAIT_POLICY", "passive", false);

    void *library = dlopen(conditions.library, RTLD_LAZY);
    Driver *driver = library ? (Driver *)dlsym(library, call->routine->driver) : NULL;

    /* What it writes to a unit that is not open lands beside the library. */
    if (!driver || chdir(g_path_get_dirname(conditions.library)) != 0) {
        fprintf(stderr, "%s\n", driver ? strerror(errno) : dlerror());
        _exit(CANNOT_LOAD);
    }
    for (guint i = 0; i < count; i++) {
        places[i] = pens[i].place;
        memcpy(shapes[i], call->arguments[i].shape, sizeof *shapes);
    }
    exchange_common(call, library, pens, true);
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_sigaction = tell_of_fault, .sa_flags = SA_SIGINFO | SA_RESETHAND},
        NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_OUTPUT, MOST_OUTPUT});
    alarm(MOST_SECONDS);
    fesetround(conditions.rounding);
    driver(places, (const int64_t(*)[MOST_RANK + 1]) shapes);
    exchange_common(call, library, pens, false);
    tell(NULL);
    _exit(EXIT_SUCCESS);
}

/* ---- doall's side ---- */

static void take_news(const Call *call, const Pen *pens, const GString *news, Aftermath *aftermath)
{
    const char *address = NULL;

    if (news->len < sizeof address)
        return;
    memcpy(&address, news->str, sizeof address);
    aftermath->returned = !address;
    for (guint i = 0; i < call->routine->passed; i++)
        if ((uintptr_t)address - (uintptr_t)(pens[i].place + pens[i].size) < FENCE)
            aftermath->overrun = (int)i;
}

static bool run_child(const Call *call, Conditions conditions, const Pen *pens,
                      Aftermath *aftermath)
{
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();
    GString *texts[] = {NULL, aftermath->output, aftermath->errors, arena_string(call->arena)};
    int streams[G_N_ELEMENTS(texts)];
    bool failed = false;

    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
        streams[i] = i == 0 ? open_stream(conditions.input, conditions.input->len, &failed)
                            : open_stream(texts[i], 0, &failed);
    fflush(NULL);

    pid_t child = failed ? -1 : fork();

    if (child == 0) {
        admit_interrupts();
        for (int i = 0; i < (int)G_N_ELEMENTS(streams); i++)
            dup2(streams[i], i);
        make_call(call, conditions, pens);
    }

    bool ended = child > 0 ? await_child(child, &aftermath->status)
                           : complain("cannot start a process: %s", strerror(errno));

    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
        close_stream(streams[i], texts[i]);
    take_news(call, pens, texts[NEWS_DESCRIPTOR], aftermath);
    return ended;
}

Aftermath sandbox_call(const Call *call, Conditions conditions)
{
    Arena *arena = call->arena;
    guint count = call->routine->variables->len, opened = 0;
    Pen *pens = NEW_ARRAY(arena, Pen, count + 1);
    Aftermath aftermath = {.overrun = -1,
                           .output = arena_string(arena),
                           .errors = arena_string(arena),
                           .results = NEW_ARRAY(arena, char *, count + 1)};

    while (opened < count && pen_open(&pens[opened], &call->arguments[opened]))
        opened++;
    aftermath.abandoned = opened < count
                              ? !complain("cannot make room for the arguments: %s", strerror(errno))
                              : !run_child(call, conditions, pens, &aftermath);
    for (guint i = 0; i < opened; i++) {
        aftermath.results[i] = arena_copy(arena, pens[i].place, pens[i].size);
        munmap(pens[i].base, pens[i].span);
    }
    return aftermath;
}
