/* Calls gfortran's build of each routine, and writes the trials to standard output.
 *
 * That build has -fsanitize=thread, without the sanitizer's library: the hooks here see every
 * access, and so learn just which elements a call may touch. It also traps on an INTEGER overflow
 * and checks bounds. Together with the floating-point flags, these tell which calls have results
 * that can be insisted on. */
#include "trial.h"

#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum {
    SLOT = 16 * CAPACITY, /* bytes for a variable, which starts in their middle */
    CHUNK = 256,          /* elements that get their values together, when one is first touched */
    LARGE_TRIALS = 2,     /* the last; before them come twice as many of middling size */
};

/* Of a variable, in bytes from its element 0: what was touched, and how far it has values. */
typedef struct {
    long first, end, filled;
} Reach;

/* The hooks are told nothing but an address. */
static struct {
    Trial *trial;
    char *storage, *bases[VARIABLES];
    Reach reaches[VARIABLES];
    long accesses;
    sigjmp_buf abandon;
} watched;

/* Making up values must neither follow the routine's rounding nor raise its flags. */
static void fill_ahead(int variable)
{
    Reach *reach = &watched.reaches[variable];
    long size = element_size(variable), end = reach->end / size + CHUNK;
    fenv_t environment;

    if (reach->first < 0 || end > CAPACITY)
        siglongjmp(watched.abandon, 1);
    fegetenv(&environment);
    fesetround(FE_TONEAREST);
    fill(watched.trial, watched.bases, variable, reach->filled / size, end);
    reach->filled = end * size;
    fesetenv(&environment);
}

static inline void touch(const char *address, long bytes)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)watched.storage;

    if (offset >= (uintptr_t)VARIABLES * SLOT)
        return;

    Reach *reach = &watched.reaches[offset / SLOT];
    long first = (long)(offset % SLOT) - SLOT / 2;

    watched.accesses++;
    if (first < reach->first)
        reach->first = first;
    if (first + bytes > reach->end)
        reach->end = first + bytes;
    if (first < 0 || first + bytes >= reach->filled)
        fill_ahead((int)(offset / SLOT));
}

static void set_extents(Trial *trial)
{
    for (int variable = 0; variable < VARIABLES; variable++) {
        Reach reach = watched.reaches[variable];
        long end = reach.end / element_size(variable);
        long first = end > 0 ? reach.first / element_size(variable) : 0;
        /* To use one part of a COMPLEX element is to have both. */
        long odd = variables[variable].role == PARTS;

        trial->extents[variable] = (Extent){.first = first & ~odd, .end = end + (end & odd)};
    }
}

#define HOOK(name, bytes)                                    \
    void name(const char *address) __asm__("__tsan_" #name); \
    void name(const char *address)                           \
    {                                                        \
        touch(address, bytes);                               \
    }
#define HOOKS(bytes) HOOK(read##bytes, bytes) HOOK(write##bytes, bytes)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void read_range(const char *address, long bytes) __asm__("__tsan_read_range");
void read_range(const char *address, long bytes)
{
    touch(address, bytes);
}

void write_range(const char *address, long bytes) __asm__("__tsan_write_range");
void write_range(const char *address, long bytes)
{
    touch(address, bytes);
}

void start_hooks(void) __asm__("__tsan_init");
void start_hooks(void)
{
}

static void on_trap(int signal_number)
{
    siglongjmp(watched.abandon, signal_number);
}

void on_bad_subscript(void) __asm__("_gfortran_runtime_error_at");
void on_bad_subscript(void)
{
    siglongjmp(watched.abandon, 1);
}

/* NINT rounds to a long, and so would overflow a default INTEGER in silence. */
long nearest(double value) __asm__("lround");
long nearest(double value)
{
    if (!(fabs(value) < INT32_MAX))
        siglongjmp(watched.abandon, 1);
    return (long)round(value);
}

long nearest_single(float value) __asm__("lroundf");
long nearest_single(float value)
{
    return nearest(value);
}

/* Returns the exceptions that the call raised, or -1 if it broke a rule or took too long. */
static int watch(const Routine *routine, Trial *trial, int rounding)
{
    watched.trial = trial;
    watched.accesses = 0;
    for (int variable = 0; variable < VARIABLES; variable++)
        watched.reaches[variable] = (Reach){.first = SLOT};
    if (sigsetjmp(watched.abandon, 1) != 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
        fesetround(FE_TONEAREST);
        set_extents(trial);
        return -1;
    }
    /* A scalar argument exists, and may be read, whether or not the source uses it. */
    for (int variable = VARIABLES - SCALARS; variable < VARIABLES; variable++)
        touch(argument(trial, watched.bases, variable), element_size(variable));
    /* A section that is copied for a call in each trip would take minutes. */
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = 1}, NULL);
    fesetround(rounding);
    feclearexcept(FE_ALL_EXCEPT);
    call(routine, trial, watched.bases);

    int raised = fetestexcept(FE_ALL_EXCEPT);

    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    fesetround(FE_TONEAREST);
    set_extents(trial);
    summarize(trial, watched.bases);
    return raised;
}

static int below(uint64_t *state, int limit)
{
    *state += 0x9e3779b97f4a7c15;
    return (int)(scramble(*state) % (uint64_t)limit);
}

static void set_sizes(Trial *trial, double n, double m)
{
    trial->n = (int)n;
    trial->m = (int)m;
    trial->ld = (trial->n > trial->m ? trial->n : trial->m) + 2 + (int)(trial->seed % 3);
}

/* Large enough for threads and for several tiles, and at times much longer one way than the other.
 * A call at a quarter of the sizes tells how far they must shrink to be affordable. */
static void make_large(const Routine *routine, Trial *trial, uint64_t *state)
{
    static const int shapes[][4][2] = {{{280000, 1}, {280000, 1}, {280000, 1}, {280000, 1}},
                                       {{520, 520}, {520, 520}, {1000, 300}, {200, 600}},
                                       {{150, 150}, {150, 150}, {600, 70}, {40, 330}}};
    static const double most_accesses[] = {1.2e6, 3e6, 8e6}, most_elements = 9e5;
    const int depth = routine->depth, *shape = shapes[depth - 1][below(state, 4)];
    double n = shape[0] - below(state, shape[0] / 8), m = shape[1] - below(state, shape[1] / 8 + 1);
    double elements = 0;
    Trial probe = *trial;

    set_sizes(&probe, n / 4, m / 4);
    watch(routine, &probe, FE_TONEAREST);
    for (int i = 0; i < VARIABLES; i++)
        elements += (double)probe.extents[i].end * pow(4, variables[i].role == MATRIX ? 2 : 1);

    double share = fmin(pow(most_accesses[depth - 1] / (double)watched.accesses, 1.0 / depth) / 4,
                        pow(most_elements / elements, depth > 1 ? 0.5 : 1));

    set_sizes(trial, n * fmin(share, 1), m * fmin(share, 1));
}

/* Most trials are small, for the remainders. */
static Trial plan_trial(const Routine *routine, int number)
{
    static const int limits[][2] = {{90, 5000}, {40, 130}, {24, 50}};
    uint64_t state = scramble((uint64_t)routine->seed * TRIALS + (uint64_t)number);
    Trial trial = {.seed = state, .whole = number % 2 == 0, .overlapping = -1};
    int limit = limits[routine->depth - 1][number >= TRIALS - 3 * LARGE_TRIALS];
    int n = number == 0 ? 0 : below(&state, limit);

    set_sizes(&trial, n, below(&state, limit));
    trial.k = below(&state, 2) ? below(&state, 19) - 9 : below(&state, 40);
    trial.inc = below(&state, 3) ? below(&state, 6) - 2 : 1;
    trial.special = !routine->fragile && below(&state, 4) == 0;
    trial.wide = !trial.whole && below(&state, 6) == 0;
    trial.runs = below(&state, 4) == 0;
    trial.faint = below(&state, 3) == 0;
    if (number >= TRIALS - LARGE_TRIALS) {
        trial.k = routine->depth > 1 && trial.k < 2 ? 2 + below(&state, 4) : trial.k;
        make_large(routine, &trial, &state);
    }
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

    if (raised >= 0)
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
    signal(SIGILL, on_trap);
    signal(SIGTRAP, on_trap);
    signal(SIGFPE, on_trap);
    signal(SIGVTALRM, on_trap);
    signal(SIGSEGV, on_trap); /* libgfortran's MATMUL crashes on columns that run backward */

    for (const Routine *routine = routines; routine->call; routine++) {
        Trial trials[TRIALS];

        for (int number = 0; number < TRIALS; number++) {
            trials[number] = plan_trial(routine, number);
            if (!routine->apart &&
                (number % 5 == 4 || (number == TRIALS - 1 && routine->seed % 4 == 0)))
                overlap(&trials[number], &trials[number - 1]);
            judge(routine, &trials[number], number);
        }
        if (fwrite(trials, sizeof trials, 1, stdout) != 1)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
