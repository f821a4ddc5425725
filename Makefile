# Builds build/doall. Everything that is built goes to $(BUILD).
BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := glib-2.0 isl jansson zlib
LAYERS := support frontend analysis transforms backend

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
CPPFLAGS += -I. -I$(BUILD) -D_GNU_SOURCE \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LDLIBS += $(shell pkg-config --libs $(PACKAGES)) -lmetis -lhwloc -lm
COMPILE = $(CC) -std=c11 $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

SOURCES := $(sort $(shell find $(LAYERS) -name '*.c' -not -path 'backend/runtime/*'))
GRAMMARS := $(patsubst %.y,$(BUILD)/%.c,$(wildcard frontend/*.y))
SCANNERS := $(patsubst %.l,$(BUILD)/%.c,$(wildcard frontend/*.l))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GRAMMARS:.c=.o) $(SCANNERS:.c=.o)
DRIVER := $(patsubst %.c,$(BUILD)/%.o,$(wildcard driver/*.c driver/*/*.c))

# `make test ONLY=analysis/` runs the tests whose names hold that text.
# `make test TESTS='tests/analysis/*.c'` builds no others.
TESTS ?= $(sort $(shell find tests -name '*.c' -not -path 'tests/harness/*' \
                                   -not -path 'tests/fuzz/*' -not -path '*/data/*'))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(TESTS)))
HARNESS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/harness/*.c))
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c tests/fuzz/targets/*.c)

all: $(BUILD)/doall

# These four install what they need first, and then build on every processor.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

demo:
	@scripts/packages build
	@$(MAKE) $(PARALLEL) --silent all
	@scripts/demo $(BUILD)/doall

test:
	@scripts/packages build test
	@$(MAKE) $(PARALLEL) all $(BUILD)/run-tests
	$(BUILD)/run-tests $(ONLY)

# `make race RACE='--family nest --quick'`; benchmarks/race/README.md has the options.
race:
	@scripts/packages build race
	@$(MAKE) $(PARALLEL) --silent all
	benchmarks/race/race --doall $(BUILD)/doall $(RACE)

# `make fuzz FUZZ=source FUZZ_SECONDS=3600`; docs/testing.md describes the targets.
FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
FUZZ_SECONDS ?= 60
# Tracing comparisons would take half of the time, to guess at words that the dictionary has.
FUZZ_FLAGS := -O1 -g1 -DFUZZING -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
              -fno-sanitize-coverage=trace-cmp
fuzz:
	@scripts/packages build fuzz
	@$(MAKE) $(PARALLEL) --silent all
	@$(MAKE) $(PARALLEL) --silent BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' WARNINGS= \
	    $(FUZZ:%=$(BUILD)/fuzz/fuzzers/%)
	tests/fuzz/run $(BUILD)/doall $(BUILD)/fuzz/fuzzers $(FUZZ_SECONDS) $(FUZZ)

# `make tidy` runs clang-tidy on each C file that has changed since it last passed.
# Unbounded, its analyzer would take longer than the rest of CI together.
TIDY_SOURCES := $(SOURCES) $(FUZZ_SOURCES) $(wildcard backend/runtime/mpi/*.c) \
                $(wildcard driver/*.c driver/*/*.c tests/harness/*.c benchmarks/*/*.c $(TESTS))
tidy: $(TIDY_SOURCES:%.c=$(BUILD)/%.tidy)

# These are compiled here only to be checked.
$(BUILD)/backend/runtime/mpi/% $(BUILD)/benchmarks/mpi/%: private CPPFLAGS += \
    -fopenmp $(patsubst -I%,-isystem %,$(shell mpicc --showme:compile))

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	clang-tidy --quiet $< -- -std=c11 $(WARNINGS) $(CPPFLAGS) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=10000
	@touch $@

$(BUILD)/doall: $(DRIVER) $(BUILD)/compiler.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/run-tests: $(TEST_OBJECTS) $(BUILD)/harness.a $(BUILD)/compiler.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcunit -o $@

$(BUILD)/fuzzers/%: $(addprefix $(BUILD)/tests/fuzz/,targets/%.o dialect.o fuzz.o mutate.o) \
                    $(BUILD)/compiler.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/compiler.a: $(OBJECTS)
$(BUILD)/harness.a: $(HARNESS)
$(BUILD)/%.a:
	rm -f $@ && $(AR) qcs $@ $^

# These embed files.
$(BUILD)/backend/mpi/runtime.o: $(wildcard backend/runtime/mpi/* backend/runtime/include/*)
$(BUILD)/frontend/module/intrinsic.o: $(wildcard frontend/module/*.f90)
$(BUILD)/backend/c/library.o: $(wildcard backend/runtime/*.h) backend/runtime/mpi/calls.h
$(BUILD)/frontend/source/reader.o: frontend/source/omp_lib.inc
$(BUILD)/backend/page/page.o: backend/page/page.css
$(BUILD)/backend/report/html.o: $(wildcard backend/report/web/*)

$(BUILD)/%.o: %.c | $(GRAMMARS) $(SCANNERS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/%.o: $(BUILD)/%.c | $(GRAMMARS) $(SCANNERS)
	$(COMPILE) -c $< -o $@

$(BUILD)/%.c: %.y
	@mkdir -p $(@D)
	bison -Wall --header=$(@:.c=.h) -o $@ $<

$(BUILD)/%.c: %.l
	@mkdir -p $(@D)
	flex --header-file=$(@:.c=.h) -o $@ $<

# Installing and packaging; docs/install.md describes the targets.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define DOALL_VERSION "\(.*\)"/\1/p' driver/version.h)

install: $(BUILD)/doall
	packaging/install $< "$(DESTDIR)$(PREFIX)"

uninstall:
	packaging/install --remove "$(DESTDIR)$(PREFIX)"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=doall-$(VERSION)/ -o $(BUILD)/doall-$(VERSION).tar.gz HEAD

deb: $(BUILD)/doall
	packaging/deb $< $(BUILD)

clean:
	rm -rf $(BUILD)

.PHONY: all demo test race fuzz tidy install uninstall dist deb clean $(BUILD)/run-tests
.SUFFIXES:
.SECONDARY:
-include $(OBJECTS:.o=.d) $(DRIVER:.o=.d) $(TEST_OBJECTS:.o=.d) $(HARNESS:.o=.d) \
         $(FUZZ_SOURCES:%.c=$(BUILD)/%.d)
