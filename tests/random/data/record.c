/* Calls gfortran's build of each routine, and writes the trials to standard output.
 *
 * That build has -fsanitize=thread, without the sanitizer's library: the hooks here see every
 * access, and so learn just which elements a call may touch. It has -ftrapv too. Together with the
 * floating-point flags, these tell which calls have results that can be insisted on. */
#include "trial.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLOT = 16 * CAPACITY, /* bytes for a variable, which starts in their middle */
    CHUNK = 256,          /* elements that get their values together, when one is first touched */
};

/* The hooks are told nothing but an address. */
static struct {
    Trial *trial;
    char *storage, *bases[VARIABLES];
    long filled[VARIABLES];
    sigjmp_buf abandon;
} watched;

/* Making up values must neither follow the routine's rounding nor raise its flags. */
static void fill_up_to(int variable, long end)
{
    fenv_t environment;

    fegetenv(&environment);
    fesetround(FE_TONEAREST);
    fill(watched.trial, watched.bases, variable, watched.filled[variable], end);
    watched.filled[variable] = end;
    fesetenv(&environment);
}

static void touch(const char *address, long bytes)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)watched.storage;

    if (offset >= (uintptr_t)VARIABLES * SLOT)
        return;

    int variable = (int)(offset / SLOT), scale = element_size(variable) == 8 ? 3 : 2;
    Extent *extent = &watched.trial->extents[variable];
    long first = (address - watched.bases[variable]) >> scale, end = first + (bytes >> scale);

    /* To use one part of a COMPLEX element is to have both. */
    if (variables[variable].element == PARTS) {
        first -= first & 1;
        end += end & 1;
    }
    if (first < 0 || end + CHUNK > CAPACITY)
        siglongjmp(watched.abandon, 1);
    if (end > watched.filled[variable])
        fill_up_to(variable, end + CHUNK);
    if (extent->end == 0 || first < extent->first)
        extent->first = first;
    if (end > extent->end)
        extent->end = end;
}

#define HOOK(name, bytes)                                    \
    void name(const char *address) __asm__("__tsan_" #name); \
    void name(const char *address)                           \
    {                                                        \
        touch(address, bytes);                               \
    }
#define HOOKS(bytes) HOOK(read##bytes, bytes) HOOK(write##bytes, bytes)

HOOKS(4)
HOOKS(8)
HOOKS(16)

void start_hooks(void) __asm__("__tsan_init");
void start_hooks(void)
{
}

static void on_overflow(int signal_number)
{
    siglongjmp(watched.abandon, signal_number);
}

/* Returns the exceptions that the call raised, or -1 if it broke a rule. */
static int watch(const Routine *routine, Trial *trial, int rounding)
{
    watched.trial = trial;
    for (int variable = 0; variable < VARIABLES; variable++)
        watched.filled[variable] = 0;
    if (sigsetjmp(watched.abandon, 1) != 0) {
        fesetround(FE_TONEAREST);
        return -1;
    }
    /* A scalar argument exists, and may be read, whether or not the source uses it. */
    for (int variable = VARIABLES - SCALARS; variable < VARIABLES; variable++)
        touch(argument(trial, watched.bases, variable), element_size(variable));
    fesetround(rounding);
    feclearexcept(FE_ALL_EXCEPT);
    call(routine, trial, watched.bases);

    int raised = fetestexcept(FE_ALL_EXCEPT);

    fesetround(FE_TONEAREST);
    summarize(trial, watched.bases);
    return raised;
}

static int below(uint64_t *state, int limit)
{
    *state += 0x9e3779b97f4a7c15;
    return (int)(scramble(*state) % (uint64_t)limit);
}

/* Most trials are small, for the remainders; the last are large enough for threads. */
static int size_for(uint64_t *state, int depth, int number)
{
    static const int limits[][3] = {{90, 5000, 140000}, {40, 130, 420}, {24, 50, 110}};
    const int *limit = limits[depth - 1];

    if (number >= TRIALS - 2)
        return limit[2] - below(state, limit[2] / 4);
    return number == 0 ? 0 : below(state, number >= TRIALS - 6 ? limit[1] : limit[0]);
}

static Trial plan_trial(const Routine *routine, int number)
{
    uint64_t state = scramble((uint64_t)routine->seed * TRIALS + (uint64_t)number);
    Trial trial = {.seed = state, .whole = number % 2 == 0, .overlapping = -1};

    trial.n = size_for(&state, routine->depth, number);
    trial.m = size_for(&state, routine->depth, number ? number : 1);
    trial.ld = (trial.n > trial.m ? trial.n : trial.m) + 2 + below(&state, 3);
    trial.k = below(&state, 2) ? below(&state, 19) - 9 : below(&state, 40);
    trial.inc = below(&state, 3) ? below(&state, 6) - 2 : 1;
    trial.special = !routine->fragile && below(&state, 4) == 0;
    trial.wide = !trial.whole && below(&state, 6) == 0;
    trial.runs = below(&state, 4) == 0;
    return trial;
}

/* Lays one of the variables that an earlier trial used over its relative. */
static void overlap(Trial *trial, const Trial *earlier)
{
    uint64_t state = ~trial->seed;

    for (int tries = 0; tries < 100 && trial->overlapping < 0; tries++) {
        int variable = below(&state, VARIABLES), relative = variables[variable].relative;

        if (relative && earlier->extents[variable].end && earlier->extents[variable - relative].end)
            trial->overlapping = variable;
    }
    trial->shift = below(&state, 3) ? below(&state, 12) : below(&state, 2 * trial->ld);
    if (trial->overlapping >= VARIABLES - SCALARS)
        trial->shift = 9 + below(&state, trial->n + 1);
    else if (below(&state, 4) == 0)
        trial->shift = (long)trial->ld * below(&state, 3);
}

/* Well above what rounding upwards has done to the results, or 0 if that is too much to judge by.
 */
static double tolerance_between(const Trial *trial, const Trial *other)
{
    bool precise = true;

    for (int i = 0; i < VARIABLES; i++) {
        bool single = variables[i].element == F32 && i < VARIABLES - SCALARS;

        if (!nearly_equal(&trial->extents[i], &other->extents[i], 1e-5))
            return 0;
        if ((single && trial->extents[i].end > 0) ||
            !nearly_equal(&trial->extents[i], &other->extents[i], 1e-11))
            precise = false;
    }
    return precise ? 1e-8 : 2e-3;
}

static void judge(const Routine *routine, Trial *trial, int number)
{
    Trial other = *trial;
    int raised = watch(routine, trial, FE_TONEAREST);

    show(trial, number, watched.bases);
    trial->defined = raised >= 0 && !(routine->fragile && (raised & (FE_INVALID | FE_DIVBYZERO)));
    trial->exact = trial->defined && routine->exact && trial->whole && !(raised & FE_INEXACT);
    for (int i = 0; i < VARIABLES; i++)
        if (trial->extents[i].largest > (variables[i].element == F32 ? 0x1p21 : 0x1p50))
            trial->exact = false;

    /* Whole numbers tie in comparisons, and a tie may break either way. */
    trial->steady = trial->defined && !trial->whole && watch(routine, &other, FE_UPWARD) >= 0;
    for (int i = 0; i < VARIABLES; i++)
        if (trial->extents[i].first != other.extents[i].first ||
            trial->extents[i].end != other.extents[i].end)
            trial->steady = false;
    if (trial->steady && !trial->wide && !(raised & ~FE_INEXACT))
        trial->tolerance = tolerance_between(trial, &other);
}

int main(void)
{
    watched.storage = malloc((size_t)VARIABLES * SLOT);
    if (!watched.storage)
        return EXIT_FAILURE;
    for (int variable = 0; variable < VARIABLES; variable++)
        watched.bases[variable] = watched.storage + (long)variable * SLOT + SLOT / 2;
    signal(SIGABRT, on_overflow);

    for (const Routine *routine = routines; routine->call; routine++) {
        Trial trials[TRIALS];

        for (int number = 0; number < TRIALS; number++) {
            trials[number] = plan_trial(routine, number);
            if (number % 5 == 4 || (number == TRIALS - 1 && routine->seed % 4 == 0))
                overlap(&trials[number], &trials[number - 1]);
            judge(routine, &trials[number], number);
        }
        if (fwrite(trials, sizeof trials, 1, stdout) != 1)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
