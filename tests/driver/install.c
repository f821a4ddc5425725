/* An installation: its files, and doall at work from there, alone and under build systems. */
#include "tests/harness.h"

/* The doall under test is taken to be up to date. */
static void make_target(const Test *test, const char *arguments)
{
    run_ok(test,
           "here=$PWD doall=$(command -v doall) && unset MAKEFLAGS && make -s -C %s -o \"$doall\" "
           "BUILD=\"${doall%%/*}\" %s",
           quoted(test, test->project), arguments);
}

static void write_sources(void)
{
    write_file("sums.f90", "module sums\n"
                           "contains\n"
                           "  subroutine running(n, y)\n"
                           "    real y(n)\n"
                           "    do i = 2, n\n"
                           "      y(i) = y(i-1) + y(i)\n"
                           "    end do\n"
                           "  end subroutine\n"
                           "end module\n");
    write_file("main.F90", "use sums\n"
                           "real y(COUNT)\n"
                           "y = 1\n"
                           "call running(COUNT, y)\n"
                           "print '(i0)', nint(y(COUNT))\n"
                           "end\n");
    /* It has threads and output, and so needs all the run-time libraries. */
    write_file("fill.f", "      SUBROUTINE FILL(N, X)\n"
                         "      REAL X(N)\n"
                         "      DO 10 I = 1, N\n"
                         "   10 X(I) = SQRT(REAL(I))\n"
                         "      PRINT '(I0)', NINT(X(N))\n"
                         "      END\n");
    write_file("caller.c", "void fill_(int *, float *);\n"
                           "int main(void) { float x[49]; fill_(&(int){49}, x); }\n");
}

TEST(it_can_be_staged_moved_and_removed)
{
    make_target(test, "install DESTDIR=\"$here/stage area\" PREFIX=/opt/doall");
    run_ok(test, "cp -a 'stage area/opt/doall' moved");
    make_target(test, "uninstall DESTDIR=\"$here/stage area\" PREFIX=/opt/doall");
    expect_text("what is left", run_ok(test, "find 'stage area' ! -type d"), "");

    run_ok(test, "cmp moved/include/doall_hpf.h %s",
           quoted(test, project_path(test, "backend/runtime/include/doall_hpf.h")));
    write_sources();
    expect_text("a program",
                run_ok(test, "moved/bin/doall-fc -DCOUNT=9 sums.f90 main.F90 && ./a.out"), "9\n");
    expect_contains(
        "a sample",
        run_ok(test, "cd moved/share/doc/doall && ../../../bin/doall deps samples/shifts.loop"),
        "Y(I-1)");
    expect_text("a translation, built by pkg-config's flags",
                run_ok(test, "export PKG_CONFIG_PATH=moved/lib/pkgconfig && \"$(pkg-config "
                             "--variable=doall doall)\" translate fill.f -o fill.c && "
                             "cc $(pkg-config --cflags doall) caller.c fill.c $(pkg-config --libs "
                             "doall) && ./a.out"),
                "7\n");
}

TEST(the_manual_page_has_every_option_of_every_command)
{
    make_target(test, "install PREFIX=\"$here/prefix\"");

    Outcome page = run(test, "groff -man -ww -Tascii -P-cbou prefix/share/man/man1/doall-fc.1");
    g_auto(GStrv) words = g_strsplit(
        run_ok(test, "for command in $(doall --complete '' | cut -f1); do echo $command; "
                     "doall $command --help | grep -oE '^  --[a-z-]+'; done"),
        "\n", -1);

    expect_text("groff's warnings", page.err, "");
    CU_ASSERT(g_strv_length(words) > 50);
    for (char **word = words; *word; word++)
        expect_contains("the page", page.out, g_strchug(*word));
}

TEST(bash_completes_commands_options_and_their_values)
{
    static const char *const cases[][2] = {
        {"tra", "translate trace"},
        {"trace --se", "--set --seed"},
        {"deps --str", "--strict-fp"},
        {"deps --simd avx", "avx512 avx2"},
        {"deps --format = j", "json"},
        {"deps --format=j", "--format=json"},
        {"exercise --topic c", "cascade cyclic-reduction"},
        {"apply in.loop interc", "interchange"},
        {"apply in", ""},
        {"deps -o ''", ""},
        {"nothing --", ""},
    };

    write_file("in.loop", "");
    write_file("try", ". \"$1\"; shift; COMP_WORDS=(doall \"$@\") COMP_CWORD=$#; _doall doall; "
                      "printf %s \"${COMPREPLY[*]}\"");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(cases[i][0],
                    run_ok(test, "bash try %s %s",
                           quoted(test, project_path(test, "packaging/doall.bash")), cases[i][0]),
                    cases[i][1]);
}

TEST(cmake_builds_with_it)
{
    write_sources();
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\n"
                                 "project(sums C Fortran)\n"
                                 "set(CMAKE_Fortran_MODULE_DIRECTORY modules)\n"
                                 "add_library(sums SHARED sums.f90)\n"
                                 "add_executable(main main.F90)\n"
                                 "target_compile_definitions(main PRIVATE COUNT=9)\n"
                                 "target_link_libraries(main sums)\n"
                                 "add_executable(caller caller.c fill.f)\n"
                                 "set_target_properties(caller PROPERTIES LINKER_LANGUAGE C)\n");
    write_file("ccache", "#!/bin/sh\nexec \"$@\"\n");
    run_ok(test,
           "ln -s \"$(command -v doall)\" doall-fc && chmod +x ccache && "
           "CC=\"$PWD/ccache cc\" FC=$PWD/doall-fc cmake -B out -DCMAKE_BUILD_TYPE=Release && "
           "cmake --build out");
    expect_text("the programs", run_ok(test, "out/main && out/caller"), "9\n7\n");
}

TEST(autoconf_builds_with_it)
{
    write_sources();
    write_file("configure.ac",
               "AC_INIT([sums], [1])\nAC_PROG_FC\nAC_FC_LIBRARY_LDFLAGS\nAC_FC_MODULE_OUTPUT_FLAG\n"
               "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    write_file("config.guess", "echo any-pc-linux-gnu");
    write_file("config.sub", "echo $1");
    write_file("Makefile.in", "all:\n"
                              "\tmkdir modules\n"
                              "\t@FC@ @FCFLAGS@ @FC_MODOUT@modules -c sums.f90 fill.f\n"
                              "\t@FC@ @FCFLAGS@ -Imodules -DCOUNT=9 main.F90 sums.o -o main\n"
                              "\tcc caller.c fill.o @FCLIBS@ -o caller\n");
    run_ok(test, "ln -s \"$(command -v doall)\" doall-fc && autoconf && ./configure "
                 "FC=$PWD/doall-fc && make");
    expect_text("the programs", run_ok(test, "./main && ./caller"), "9\n7\n");
}

TEST(the_source_archive_holds_what_the_build_reads)
{
    if (run(test, "git -C %s ls-files --error-unmatch Makefile", quoted(test, test->project))
            .status != 0) {
        skip(test, "this is not a git checkout");
        return;
    }
    run_ok(test, "make -s -C %s dist BUILD=\"$PWD\" && tar -xf doall-*.tar.gz",
           quoted(test, test->project));
    expect_contains(
        "its build",
        run_ok(test, "unset MAKEFLAGS BUILD && make -n -C doall-$(doall fc -dumpversion) install"),
        "packaging/install build/doall");
}

TEST(the_debian_package_works_where_it_is_unpacked)
{
    if (run(test, "command -v dpkg-shlibdeps").status != 0) {
        skip(test, "there is no dpkg-shlibdeps");
        return;
    }
    run_ok(test,
           "here=$PWD && cd %s && DPKG_DEB_COMPRESSOR_TYPE=none packaging/deb \"$(command -v "
           "doall)\" \"$here\"",
           quoted(test, test->project));
    expect_contains("what it depends on", run_ok(test, "dpkg-deb --field doall_*.deb Depends"),
                    "libisl");
    write_sources();
    expect_text(
        "a program",
        run_ok(test,
               "dpkg-deb -x doall_*.deb root && root/usr/bin/doall-fc caller.c fill.f && ./a.out"),
        "7\n");
}

/* The compiler waits until the line has appeared, so nothing here depends on speed. */
TEST(a_long_run_shows_progress_on_a_terminal)
{
    write_sources();
    write_file("slow",
               "case $* in *' -c '*)\n"
               "    for try in $(seq 600); do grep -q compiling screen && break; sleep 0.1; done\n"
               "esac\n"
               "exec cc \"$@\"\n");

    const char *screen = run_ok(test, "unset MAKELEVEL && TERM=xterm CC='sh slow' script -qefc "
                                      "'doall fc -c fill.f' screen </dev/null");

    expect_contains("the terminal", screen, "doall: compiling the C (");
    CU_ASSERT(g_str_has_suffix(screen, "\r\033[K"));
}
