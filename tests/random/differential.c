/* Random routines, built by doall for each target and compared with gfortran's build of them.
 * RANDOM_FLAGS holds further flags for `doall fc`. */
#include "tests/random/routines.h"

#include <stdio.h>
#include <string.h>

enum {
    TRIALS_WANTED = 2,     /* compared bit for bit, on average, for each routine */
    THREADED_PERCENT = 25, /* of the routines, which must start threads in some trial */
    TRAPS = 21,            /* in the grammar */
    RACING_TRAP = 14,      /* only ThreadSanitizer can judge this one, */
    IDLE_TRAP = 20,        /* and this one */
};

/* A way to build and run the C. */
typedef struct {
    const Machine *machine;
    const char *simd, *flags, *link_flags;
} Way;

static Way plain_way(Test *test, const char *simd)
{
    return (Way){machine_for(test, simd), simd, "", "-fopenmp"};
}

static Replay replay(const Test *test, const GPtrArray *routines, Way way, bool strict)
{
    run_ok(test, "CC=%s doall fc --simd %s %s %s $RANDOM_FLAGS -c routines.f90", way.machine->cc,
           way.simd, strict ? "--strict-fp" : "", way.flags);
    return routines_replay(test, routines, (Build){way.machine, way.link_flags, strict});
}

static Replay expect_agreement(const Test *test, const GPtrArray *routines, Way way, bool strict)
{
    Replay found = replay(test, routines, way, strict);

    expect(!*found.faults, "with --simd %s%s:\n%s", way.simd, strict ? " --strict-fp" : "",
           found.faults);
    return found;
}

/* Half of the routines are built with --strict-fp. One that is run alone is built both ways. */
static void check_way(const Test *test, Way way, unsigned seed, unsigned usual)
{
    unsigned all = routine_count(usual), count = (all + 1) / 2;
    unsigned long threaded = 0;

    if (!way.machine)
        return;
    for (unsigned mode = 0; mode < 2; mode++) {
        GPtrArray *routines = routines_new(test, "routine", first_seed(seed) + mode * (all / 2),
                                           count, strcmp(way.simd, "neon") == 0);

        routines_record(test, routines);

        Replay found = expect_agreement(test, routines, way, mode == 0);

        /* No average holds for a routine that is run alone. */
        expect(count == 1 || found.compared >= (unsigned long)TRIALS_WANTED * count,
               "only %lu trials were compared bit for bit", found.compared);
        threaded += found.threaded;
    }
    expect(count == 1 || 100 * threaded >= 2UL * count * THREADED_PERCENT,
           "only %lu routines started threads", threaded);
    if (all > usual)
        printf("%lu of %u routines started threads\n", threaded, 2 * count);
}

TEST(traps_are_avoided)
{
    GPtrArray *traps = routines_new(test, "trap", 1, TRAPS, false);
    const char *const sets[] = {"native", "omp", "native", "omp"};

    routines_record(test, traps);
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        CU_ASSERT(expect_agreement(test, traps, plain_way(test, sets[i]), i < 2).compared >=
                  (unsigned long)TRIALS_WANTED * TRAPS);

    /* Here the C compiler leaves in what nothing needs. */
    expect_agreement(test, traps, (Way){machine_for(test, "omp"), "omp", "-Og", "-fopenmp"}, true);
}

TEST(avx2_agrees_with_gfortran)
{
    check_way(test, plain_way(test, "avx2"), 1000, 16);
}

TEST(avx512_agrees_with_gfortran)
{
    check_way(test, plain_way(test, "avx512"), 2000, 16);
}

TEST(neon_agrees_with_gfortran)
{
    check_way(test, plain_way(test, "neon"), 3000, 8);
}

TEST(omp_agrees_with_gfortran)
{
    check_way(test, plain_way(test, "omp"), 4000, 8);
}

TEST(none_agrees_with_gfortran)
{
    check_way(test, plain_way(test, "none"), 5000, 8);
}

TEST(clang_agrees_with_gfortran)
{
    static const Machine clang = {"clang", "", false};

    check_way(test, (Way){&clang, "native", "", "-fopenmp"}, 9000, 20);
}

/* ---- Sanitizers ---- */

/* The arguments end at pages that fault. This watches the copies and work arrays of the C itself.
 */
TEST(address_sanitizer_finds_nothing)
{
    Way way = {machine_for(test, "native"), "native", "-Og -fsanitize=address",
               "-fopenmp -fsanitize=address"};

    check_way(test, way, 6000, 6);
}

/* gcc's instrumentation sees whole vectors, where clang's stops at 16 bytes. But libgomp's barriers
 * are hidden from it, so the threads are those of LLVM's libomp, whose tool Archer reports them. */
static Way under_thread_sanitizer(const Test *test, const char *flags)
{
    const char *folder =
        quoted(test, run_ok(test, "printf %%s \"$(clang -print-resource-dir)/../..\""));
    Machine machine = {.cc = "cc"};

    machine.launcher = arena_printf(test->arena,
                                    "TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1 "
                                    "OMP_TOOL_LIBRARIES=%s/libarcher.so",
                                    folder);
    return (Way){
        arena_copy(test->arena, &machine, sizeof machine), "native",
        arena_printf(test->arena, "-Og -fsanitize=thread %s", flags),
        arena_printf(test->arena, "-fsanitize=thread -L%s -Wl,-rpath,%s -lomp", folder, folder)};
}

TEST(thread_sanitizer_finds_nothing)
{
    Way way = under_thread_sanitizer(test, "");
    GPtrArray *trap = routines_new(test, "trap", RACING_TRAP, 1, false);

    routines_record(test, trap);
    CU_ASSERT(expect_agreement(test, trap, way, false).threaded == 1);
    trap = routines_new(test, "trap", IDLE_TRAP, 1, false);
    routines_record(test, trap);
    expect_agreement(test, trap, way, false);
    check_way(test, way, 7000, 6);
}

TEST(thread_sanitizer_sees_a_race_that_changes_no_result)
{
    GPtrArray *routines = routines_new(test, "race", 1, 1, false);

    routines_record(test, routines);
    expect_contains("the report",
                    replay(test, routines, under_thread_sanitizer(test, "-fopenmp"), true).faults,
                    "ThreadSanitizer: data race");
}
