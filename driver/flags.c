/* What each of gfortran's flags, and of doall's own, comes to. A flag that changes a program's
 * meaning is honoured or refused by name; one that does not is passed on or has no effect. */
#include "driver/flags.h"

#include <stdio.h>
#include <string.h>

#include "driver/messages.h"
#include "driver/words.h"

/* One flag as it was met. */
typedef struct {
    Options *options;
    const char *word;  /* whole, with a separate value joined on */
    const char *value; /* what follows the fixed part of the pattern */
} Flag;

static bool no_effect(G_GNUC_UNUSED Flag flag)
{
    return true;
}

static bool refuse(Flag flag)
{
    return complain("the option '%s' is not supported", flag.word);
}

static bool refuse_value(Flag flag, const char *wanted)
{
    return complain("'%s' needs %s", flag.word, wanted);
}

static bool skip_check(Flag flag)
{
    if (!flag.options->quiet)
        fprintf(stderr, "doall: warning: '%s' has no effect: doall adds no run-time checks\n",
                flag.word);
    return true;
}

static bool pass_to_compiler(Flag flag)
{
    words_add(flag.options->c_flags, flag.word, NULL);
    return true;
}

static bool pass_to_cpp(Flag flag)
{
    words_add(flag.options->cpp_flags, flag.word, NULL);
    words_add(flag.options->fortran_flags, flag.word, NULL);
    return true;
}

static bool pass_to_linker(Flag flag)
{
    words_add(flag.options->link_line, flag.word, NULL);
    return true;
}

static bool pass_value_to_linker(Flag flag)
{
    words_add(flag.options->link_line, "-Xlinker", flag.value, NULL);
    return true;
}

static bool link_statically(Flag flag)
{
    flag.options->static_runtime = true;
    return strcmp(flag.word, "-static-libgfortran") == 0 || pass_to_linker(flag);
}

static bool add_machine_flag(Flag flag)
{
    words_add(flag.options->machine_flags, flag.word, NULL);
    return true;
}

static bool add_include(Flag flag)
{
    words_add(flag.options->includes, flag.value, NULL);
    flag.word = arena_printf(flag.options->arena, "-I%s", flag.value);
    return pass_to_cpp(flag);
}

static bool set_module_folder(Flag flag)
{
    flag.options->module_folder = flag.value;
    return add_include(flag);
}

static bool set_output(Flag flag)
{
    flag.options->output = flag.value;
    return true;
}

static bool set_simd(Flag flag)
{
    flag.options->simd = flag.value;
    return target_named(flag.value) ||
           complain("--simd takes native, avx512, avx2, neon, omp or none, not '%s'", flag.value);
}

/* The C is fastest at -O3, whatever the Makefile says; -Ofast would change its meaning. */
static bool set_level(Flag flag)
{
    bool as_written = g_strv_contains((const char *[]){"0", "g", "s", NULL}, flag.value);

    if (!as_written && strcmp(flag.value, "fast") != 0 &&
        flag.value[strspn(flag.value, "0123456789")] != '\0')
        return refuse(flag);
    flag.options->plan.optimize = strcmp(flag.value, "0") != 0;
    flag.options->level = as_written ? flag.word : "-O3";
    return true;
}

static bool set_debugging(Flag flag)
{
    flag.options->c.line_directives = strcmp(flag.value, "0") != 0;
    return pass_to_compiler(flag);
}

/* As in gfortran, `on` fuses nothing. */
static bool set_contraction(Flag flag)
{
    if (!g_strv_contains((const char *[]){"off", "on", "fast", NULL}, flag.value))
        return refuse_value(flag, "off, on or fast");
    flag.options->plan.contract = strcmp(flag.value, "fast") == 0;
    return true;
}

/* The program may change the rounding mode, or test for NaNs that signal. */
static bool keep_environment(Flag flag)
{
    flag.options->plan.strict_fp = true;
    return pass_to_compiler(flag);
}

static bool set_traps(Flag flag)
{
    static const char *const by_bit[] = {"invalid",  "denormal",  "zero",
                                         "overflow", "underflow", "inexact"};
    g_auto(GStrv) names = g_strsplit(flag.value, ",", 0);

    for (char **name = names; *name; name++) {
        size_t bit = 0;

        while (bit < G_N_ELEMENTS(by_bit) && strcmp(*name, by_bit[bit]) != 0)
            bit++;
        if (bit < G_N_ELEMENTS(by_bit))
            flag.options->c.fpe_traps |= 1 << bit;
        else if (strcmp(*name, "none") == 0)
            flag.options->c.fpe_traps = 0;
        else
            return refuse_value(flag, "invalid, denormal, zero, overflow, underflow or inexact");
    }
    words_add(flag.options->fortran_flags, flag.word, NULL);
    return true;
}

static bool set_byte_order(Flag flag)
{
    static const char *const by_number[] = {"native", "swap", "big-endian", "little-endian"};

    for (int order = 0; order < (int)G_N_ELEMENTS(by_number); order++) {
        if (strcmp(flag.value, by_number[order]) == 0) {
            flag.options->c.byte_order = order;
            words_add(flag.options->fortran_flags, flag.word, NULL);
            return true;
        }
    }
    return refuse_value(flag, "native, swap, big-endian or little-endian");
}

static bool set_record_marker(Flag flag)
{
    if (strcmp(flag.value, "4") != 0 && strcmp(flag.value, "8") != 0)
        return refuse_value(flag, "4 or 8");
    flag.options->c.record_marker = g_ascii_digit_value(*flag.value);
    words_add(flag.options->fortran_flags, flag.word, NULL);
    return true;
}

static bool set_line_length(Flag flag)
{
    enum { SHORTEST = 7 };
    guint64 length = 0;

    if (strcmp(flag.value, "none") != 0 && strcmp(flag.value, "0") != 0 &&
        !g_ascii_string_to_unsigned(flag.value, 10, SHORTEST, G_MAXINT, &length, NULL))
        return refuse_value(flag, "a length of 7 or more, or none");
    flag.options->dialect.fixed_line_length = length ? (int)length : -1;
    words_add(flag.options->fortran_flags,
              arena_printf(flag.options->arena, "-ffixed-line-length-%s", flag.value), NULL);
    return true;
}

static bool set_form(Flag flag)
{
    bool fixed = strstr(flag.word, "fixed") || strstr(flag.word, "f77");

    flag.options->dialect.form = fixed ? FORM_FIXED : FORM_FREE;
    words_add(flag.options->fortran_flags, fixed ? "-ffixed-form" : "-ffree-form", NULL);
    return true;
}

static bool set_preprocessing(Flag flag)
{
    bool done = strcmp(flag.word, "-fpreprocessed") == 0;
    bool never = done || strcmp(flag.word, "-nocpp") == 0;

    flag.options->preprocessing = never ? CPP_NEVER : CPP_ALWAYS;
    flag.options->dialect.preprocessed = done;
    words_add(flag.options->fortran_flags, never ? flag.word : "-cpp", NULL);
    return true;
}

/* As in gfortran, -x f95 leaves the form to the extension. */
static bool set_language(Flag flag)
{
    static const char *const languages[] = {"f77",           "f95",  "f77-cpp-input",
                                            "f95-cpp-input", "none", NULL};

    if (!g_strv_contains(languages, flag.value))
        return refuse_value(flag, "f77, f95, f77-cpp-input, f95-cpp-input or none");
    if (g_str_has_prefix(flag.value, "f77"))
        set_form(flag);
    return !g_str_has_suffix(flag.value, "-cpp-input") || set_preprocessing(flag);
}

static bool ask_compiler(Flag flag)
{
    flag.options->goal = GOAL_QUESTION;
    return pass_to_compiler(flag);
}

/* Flags that switch one thing on or off. */
static const struct {
    const char *name;
    size_t offset; /* of a bool in Options */
    bool value;
} switches[] = {
    {"--no-threads", offsetof(Options, plan.threads), false},
    {"--strict-fp", offsetof(Options, plan.strict_fp), true},
    {"-w", offsetof(Options, quiet), true},
    {"-v", offsetof(Options, verbose), true},
    {"--mpi", offsetof(Options, dialect.hpf), true},
    {"-fopenmp", offsetof(Options, dialect.openmp), true},
    {"-fno-openmp", offsetof(Options, dialect.openmp), false},
    {"-fdefault-real-8", offsetof(Options, dialect.default_real_8), true},
    {"-fdefault-double-8", offsetof(Options, dialect.default_double_8), true},
    {"-fdefault-integer-8", offsetof(Options, dialect.default_integer_8), true},
    {"-fno-automatic", offsetof(Options, dialect.no_automatic), true},
    {"-fautomatic", offsetof(Options, dialect.no_automatic), false},
    {"-frecursive", offsetof(Options, dialect.recursive), true},
    {"-fno-recursive", offsetof(Options, dialect.recursive), false},
    {"-fimplicit-none", offsetof(Options, dialect.implicit_none), true},
    {"-fno-implicit-none", offsetof(Options, dialect.implicit_none), false},
    {"-fno-range-check", offsetof(Options, dialect.no_range_check), true},
    {"-frange-check", offsetof(Options, dialect.no_range_check), false},
    {"-fd-lines-as-code", offsetof(Options, dialect.d_lines_as_code), true},
    {"-fd-lines-as-comments", offsetof(Options, dialect.d_lines_as_comments), true},
    {"-fbackslash", offsetof(Options, dialect.backslash), true},
    {"-fno-backslash", offsetof(Options, dialect.backslash), false},
};

static const struct {
    const char *name;
    Goal goal;
} goals[] = {
    {"-c", GOAL_OBJECT},
    {"-S", GOAL_ASSEMBLY},
    {"-fsyntax-only", GOAL_SYNTAX},
    {"-E", GOAL_PREPROCESS},
    {"--libs", GOAL_LIBRARIES},
    {"--version", GOAL_VERSION},
    {"-dumpversion", GOAL_VERSION_NUMBER},
    {"-dumpfullversion", GOAL_VERSION_NUMBER},
};

/* Patterns are separated by blanks, and the first to match wins. One that ends in `*` matches any
 * ending. So does one that ends in `+`, and if there is no ending the next word is taken for it. */
static const struct {
    bool (*act)(Flag flag);
    const char *patterns;
} rules[] = {
    {refuse, "-m16 -m32 -mx32 -mfpmath=387* -mfpmath=sse,387 -mfpmath=both -mabi=ilp32 -module "
             "-openmp -openmp-*"},
    {set_output, "-o+"},
    {set_simd, "--simd=* --simd+"},
    {set_level, "-O*"},
    {set_debugging, "-g*"},
    {add_include, "-I+ -isystem+"},
    {set_module_folder, "-J+"},
    {pass_to_cpp, "-D+ -U+ -P"},
    {set_preprocessing, "-cpp -nocpp -fpreprocessed"},
    {set_form, "--fixed-form --free-form -ffixed-form -ffree-form"},
    {set_language, "-x+"},
    {set_line_length, "-ffixed-line-length-* -ffixed-line-length=*"},
    {set_contraction, "-ffp-contract=*"},
    {set_traps, "-ffpe-trap=*"},
    {set_byte_order, "-fconvert=*"},
    {set_record_marker, "-frecord-marker=*"},
    {keep_environment, "-frounding-math -fsignaling-nans"},
    {pass_to_cpp, "-Wp,*"},
    {add_machine_flag, "-m*"},
    {link_statically, "-static -static-pie -static-libgfortran"},
    {pass_value_to_linker, "-Xlinker+"},
    {pass_to_linker, "-l+ -L+ -Wl,* -shared -rdynamic -pie -no-pie -s -static-libgcc "
                     "-shared-libgcc -fuse-ld=* -nostartfiles"},
    {ask_compiler, "-dumpmachine -print-*"},
    {pass_to_compiler,
     "-fPIC -fpic -fPIE -fpie -fno-PIC -fno-pic -fno-PIE -fno-pie -pthread -pg -p --coverage "
     "-fprofile-arcs -ftest-coverage -fsanitize* -fno-sanitize* -flto* -fno-lto "
     "-ffat-lto-objects -fno-fat-lto-objects -fstack-protector* -fno-stack-protector "
     "-fstack-clash-protection -fcf-protection* -fomit-frame-pointer -fno-omit-frame-pointer "
     "-ffunction-sections -fdata-sections -ffile-prefix-map=* -fdebug-prefix-map=* "
     "-fvisibility=* -fexceptions -fasynchronous-unwind-tables -funwind-tables -fno-plt -fwrapv "
     "-fno-strict-overflow -fno-strict-aliasing -fno-aggressive-loop-optimizations -fno-inline* "
     "-fno-optimize-sibling-calls -funroll-loops -funroll-all-loops -fno-tree-vectorize "
     "-fno-semantic-interposition -fcommon --sysroot=* -specs=* -B+ -Wa,*"},
    {skip_check, "-fcheck=* -fbounds-check -fcheck-array-temporaries -ftrapv"},
    /* Warnings and messages. */
    {no_effect, "-W* -pedantic -pedantic-errors -std=* -fmax-errors=* -fmessage-length=* "
                "-fdiagnostics-* -fno-diagnostics-* -fopt-info* -fbacktrace -fno-backtrace "
                "-ffpe-summary=* -pipe"},
    /* What doall does anyway. */
    {no_effect,
     "-fallow-argument-mismatch -fallow-invalid-boz "
     "-fdollar-ok -ffree-line-length-* -ffree-line-length=* -funderscoring "
     "-fno-second-underscore -fno-f2c -fsign-zero -fprotect-parens -fpad-source "
     "-falign-commons -fno-bounds-check -fmax-identifier-length=* -fno-fast-math -fno-common "
     "-fno-unsafe-math-optimizations -fno-finite-math-only -fno-associative-math "
     "-fsigned-zeros -fno-math-errno -fcx-fortran-rules -fexcess-precision=* "
     "-ffloat-store -fopenmp-simd"},
    /* Advice to gfortran's optimizer, and liberties that doall does not take. */
    {no_effect, "-ffast-math -funsafe-math-optimizations -ffinite-math-only -fassociative-math "
                "-freciprocal-math -fno-signed-zeros -fno-trapping-math -fno-protect-parens "
                "-fcx-limited-range -ftree-* -fno-tree-* -floop-* -fgraphite* -fvect-cost-model* "
                "-finline-* -fno-unroll-loops -fpeel-loops -fprefetch-loop-arrays -fipa-* "
                "-fno-ipa-* -falign-functions* -falign-loops* -fexpensive-optimizations "
                "-fstrength-reduce -fschedule-insns* -fstrict-aliasing -ffrontend-* "
                "-fno-frontend-* -fstack-arrays -fno-stack-arrays -fmax-stack-var-size=* "
                "-fmax-array-constructor=* --param+"},
};

static bool take_switch(Options *options, const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        if (strcmp(word, switches[i].name) == 0) {
            G_STRUCT_MEMBER(bool, options, switches[i].offset) = switches[i].value;
            if (g_str_has_prefix(word, "-f"))
                words_add(options->fortran_flags, word, NULL);
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        if (strcmp(word, goals[i].name) == 0) {
            options->goal = MAX(options->goal, goals[i].goal);
            return true;
        }
    }
    return false;
}

/* Returns the word's ending, or NULL if it does not match. */
static const char *match(const char *pattern, size_t length, const char *word)
{
    bool open = pattern[length - 1] == '*' || pattern[length - 1] == '+';
    size_t fixed = length - open;

    return strncmp(word, pattern, fixed) == 0 && (open || !word[fixed]) ? word + fixed : NULL;
}

int flag_take(Options *options, char **word)
{
    Flag flag = {options, *word, NULL};

    if (take_switch(options, *word))
        return 1;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        for (const char *pattern = rules[i].patterns; *pattern;) {
            size_t length = strcspn(pattern, " ");
            bool needs_value = pattern[length - 1] == '+';

            flag.value = match(pattern, length, *word);
            pattern += length + (pattern[length] == ' ');
            if (!flag.value)
                continue;
            if (*flag.value || !needs_value)
                return rules[i].act(flag);
            if (!word[1])
                return refuse_value(flag, "a value");
            flag.value = word[1];
            flag.word = arena_printf(options->arena, "%s%s", word[0], word[1]);
            return rules[i].act(flag) ? 2 : 0;
        }
    }
    return refuse(flag);
}
