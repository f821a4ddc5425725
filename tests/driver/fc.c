/* doall fc in gfortran's place: its flags, and objects that mix with gfortran's. */
#include <string.h>

#include "tests/harness.h"

TEST(flags_mean_what_they_mean_to_gfortran)
{
    static const struct {
        const char *flags, *name, *text;
    } cases[] = {
        {"-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8", "kinds.f",
         "      PRINT *, 1.0/3, 1D0/3, 2**40\n      END\n"},
        {"-ffixed-line-length-none -fbackslash", "long.f",
         "      PRINT *, 'a\\tb', 1                                                   + 1\n"
         "      END\n"},
        {"-ffree-form -fno-automatic", "free.f",
         "do i = 1, 2\ncall s(i)\nend do\nend\n"
         "subroutine s(i)\nif (i == 1) k = 41\nk = k + 1\nprint *, k\nend\n"},
        {"-D N=3 -DM -UM -I folder -Jfolder", "macros.F",
         "#include \"one.h\"\n      INCLUDE 'two.h'\n#if defined(__GFORTRAN__) && !defined(M)\n"
         "      linux = N\n      PRINT *, linux, ONE, K, 'a' // 'b'\n#endif\n      END\n"},
        {"-fconvert=big-endian -frecord-marker=8", "bytes.f90",
         "character*20 bytes\nwrite (1) 258\nclose (1)\n"
         "open (1, access='direct', recl=20)\nread (1, rec=1) bytes\nclose (1, status='delete')\n"
         "print *, (ichar(bytes(i:i)), i = 1, 20)\nend\n"},
        {"-cpp @flags", "forced.f90", "print *, N\nend\n"},
        {"-O2 -g -Wall -std=legacy -funroll-loops -fPIC -mtune=generic -pipe -fopenmp -frecursive "
         "-fallow-argument-mismatch -Wl,-O1 -L. -lm -static-libgfortran",
         "usual.f", "      PRINT *, 1\n      END\n"},
    };

    run_ok(test, "mkdir folder");
    write_file("folder/one.h", "#define ONE 1\n");
    write_file("folder/two.h", "      PARAMETER (K = 2)\n");
    write_file("flags", "'-DN=4 + 1'\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *line = arena_printf(test->arena, "%s %s", cases[i].flags, cases[i].name);

        write_file(cases[i].name, cases[i].text);
        expect_text(line, doall_output(test, line, 1), gfortran_output(test, line));
    }
}

TEST(an_error_after_cpp_has_its_own_place)
{
    write_file("three.h", "\n\n\n");
    write_file("bad.F", "#include \"three.h\"\n      GOTO 10\n      END\n");
    expect_contains("the message", run(test, "doall fc -c bad.F").err, "bad.F:2:12: error: ");
}

static const char routine[] = "      SUBROUTINE WAVE(N, A, NAME)\n"
                              "      DOUBLE PRECISION A(N)\n"
                              "      CHARACTER*(*) NAME\n"
                              "      COMMON /RATE/ R\n"
                              "      DO 10 I = 1, N\n"
                              "   10 A(I) = SIN(DBLE(R*I))\n"
                              "      PRINT '(A, F8.4)', NAME, A(N)\n"
                              "      END\n";
static const char caller[] = "      DOUBLE PRECISION A(100000)\n"
                             "      COMMON /RATE/ R\n"
                             "      R = 0.5\n"
                             "      PRINT '(A)', 'first'\n"
                             "      CALL WAVE(100000, A, 'wave')\n"
                             "      END\n";

TEST(objects_link_both_ways)
{
    static const char *const links[] = {
        "doall fc main.o wave.o",
        "doall fc their_main.o wave.o",
        "doall fc main.o their_wave.o",
        "doall fc -static main.o wave.o",
        "gfortran their_main.o wave.o $(doall fc --libs)",
        "cc main.o wave.o $(doall fc --libs)",
        "ar rc libwave.a wave.o && doall fc main.f -L. -lwave",
        "doall fc -shared wave.o -o libwave.so && doall fc main.o -L. -lwave -Xlinker -rpath=.",
    };

    write_file("main.f", caller);
    write_file("wave.f", routine);
    const char *expected = gfortran_output(test, "main.f wave.f");
    run_ok(test, "gfortran -c main.f -o their_main.o && gfortran -c wave.f -o their_wave.o");
    run_ok(test, "doall fc -c -fPIC main.f wave.f");
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        expect_text(links[i], run_ok(test, "%s && ./a.out", links[i]), expected);
}

TEST(a_program_needs_only_the_libraries_that_it_calls)
{
    write_file("main.f", "      PRINT *, 1\n      END\n");
    const char *needed = run_ok(test, "doall fc main.f && readelf -d a.out");

    expect_contains("the program", needed, "libgfortran");
    expect_lacks("the program", needed, "libgomp");
    expect_lacks("the program", needed, "libmvec");
}

TEST(c_sources_and_several_words_in_cc)
{
    write_file("main.f", "      PRINT '(I3)', ISIX()\n      END\n");
    write_file("six.c", "int isix_(void) { return TWO * THREE; }\n");
    expect_text("the output", run_ok(test, "CC='clang -DTWO=2' doall run -DTHREE=3 main.f six.c"),
                "  6\n");
}

#ifdef __x86_64__
TEST(part_of_the_intrinsics_header_is_enough_and_the_whole_is_the_fallback)
{
    static const char *const compilers[] = {"gcc", "clang"}, *const sets[] = {"avx2", "avx512"};

    write_file("wave.f", routine);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers) * G_N_ELEMENTS(sets); i++) {
        Outcome outcome =
            run(test, "CC=%s doall fc -v -c wave.f --simd %s", compilers[i / 2], sets[i % 2]);

        CU_ASSERT_EQUAL(outcome.status, 0);
        expect_contains("the command", outcome.err, "-include avx2intrin.h");
        expect(strchr(outcome.err, '\n') == strrchr(outcome.err, '\n'), "a second try:\n%s",
               outcome.err);
    }
    write_file("picky", "case \"$*\" in *-include*) echo no >&2; exit 1 ;; esac\nexec cc \"$@\"\n");
    Outcome outcome =
        run(test, "rm wave.o && CC='sh picky' doall fc -c wave.f --simd avx2 && ls wave.o");
    CU_ASSERT_EQUAL(outcome.status, 0);
    expect_text("the messages", outcome.err, "");
}
#endif

/* The guard of a product is the only part of this routine that needs <math.h>. */
TEST(an_object_calls_nothing_that_c_has_as_a_macro)
{
    write_file("product.loop", "DO I = 1, N\n  P = P*(X - A(I))\nEND DO\n");
    expect_lacks("the object", run_ok(test, "doall fc -c product.loop && nm -u product.o"),
                 "isnormal");
}

TEST(debugging_information_names_the_fortran)
{
    write_file("wave.f", routine);
    expect_contains("the line table",
                    run_ok(test, "doall fc -O0 -g -c wave.f && objdump -dl wave.o"), "wave.f:6");
}

TEST(flags_choose_the_instruction_set)
{
    static const struct {
        const char *flags, *present, *absent;
    } cases[] = {
#ifdef __x86_64__
        {"-march=haswell", "_mm256_", "_mm512_"},
        {"-march=skylake-avx512", "_mm512_", "omp simd"},
        {"-march=skylake-avx512 -mno-avx512f", "_mm256_", "_mm512_"},
        {"-march=x86-64", "simd", "_mm"},
        {"-march=haswell --simd none", "omp parallel", "_mm"},
#endif
        {"-march=armv8-a", "vld1q_", "_mm"},
        {"--simd avx2 --no-threads", "_mm256_", "omp parallel"},
        {"--simd avx2 -O2 -O0", "for (", "_mm"},
        {"--simd avx2", "fmadd", "omp simd"},
        {"--simd avx2 -ffp-contract=off", "_mm256_mul", "fmadd"},
    };

    write_file("triad.loop", "DO I = 1, N\n  A(I) = B(I) + S*C(I)\nEND DO\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *c = run_ok(test, "doall translate %s triad.loop", cases[i].flags);

        expect_contains(cases[i].flags, c, cases[i].present);
        expect_lacks(cases[i].flags, c, cases[i].absent);
    }
}

TEST(a_cross_compiler_chooses_its_own_instruction_set)
{
    if (run(test, "command -v aarch64-linux-gnu-gfortran && command -v qemu-aarch64").status != 0) {
        skip(test, "there is no aarch64 cross compiler, or no qemu-user");
        return;
    }
    write_file("main.f", caller);
    write_file("wave.f", routine);
    run_ok(test, "CC=aarch64-linux-gnu-gcc doall fc -static main.f wave.f");
    expect_text("the output", run_ok(test, "qemu-aarch64 ./a.out"),
                gfortran_output(test, "main.f wave.f"));
    expect_contains("the C",
                    run_ok(test, "CC=aarch64-linux-gnu-gcc doall translate %s",
                           quoted(test, project_path(test, "samples/shifts.loop"))),
                    "vld1q_");
}
