AM_CPPFLAGS = -include config.h -D_GNU_SOURCE -I$(srcdir)/src \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56 \
	-DNCURSES_WIDECHAR=1 $(CORE_CFLAGS) $(CURSES_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers $(STRICT_CFLAGS)
LDADD = libui.a libcore.a $(CORE_LIBS) $(CURSES_LIBS)

bin_PROGRAMS = cupane
cupane_SOURCES = src/main.c
if THREAD_SANITIZER
cupane_SOURCES += tests/threads/annotate.c
cupane_LDFLAGS = $$(sed -n 's/^WRAP([a-z *]*, \([a-z_]*\).*/-Wl,--wrap=g_\1/p' \
	$(srcdir)/tests/threads/annotate.c)
endif
ARFLAGS = cr

noinst_LIBRARIES = libcore.a libui.a
libcore_a_SOURCES = \
	src/analysis/analysis.c src/analysis/analysis.h \
	src/analysis/arrows.c src/analysis/arrows.h \
	src/analysis/attributes.c src/analysis/attributes.h \
	src/analysis/dataflow.c src/analysis/dataflow.h \
	src/analysis/doubles.c src/analysis/doubles.h \
	src/analysis/explain.c src/analysis/explain.h \
	src/analysis/findings.c src/analysis/findings.h \
	src/analysis/flow.c src/analysis/flow.h \
	src/analysis/glossary.c src/analysis/glossary.h \
	src/analysis/loops.c src/analysis/loops.h \
	src/analysis/mix.c src/analysis/mix.h \
	src/analysis/occupancy.c src/analysis/occupancy.h \
	src/analysis/operands.c src/analysis/operands.h \
	src/analysis/parameters.c src/analysis/parameters.h \
	src/analysis/ptxterms.c \
	src/analysis/report.c src/analysis/report.h \
	src/analysis/sassterms.c \
	src/analysis/spills.c src/analysis/spills.h \
	src/analysis/widths.c src/analysis/widths.h \
	src/base/cache.c src/base/cache.h \
	src/base/digest.c src/base/digest.h \
	src/base/drawing.c src/base/drawing.h \
	src/base/embedded.c src/base/embedded.h \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/guest.c src/base/guest.h \
	src/base/janitor.c src/base/janitor.h \
	src/base/jsontext.c src/base/jsontext.h \
	src/base/keyfile.c src/base/keyfile.h \
	src/base/path.c src/base/path.h \
	src/base/pool.c src/base/pool.h \
	src/base/process.c src/base/process.h \
	src/base/scratch.c src/base/scratch.h \
	src/base/task.c src/base/task.h \
	src/base/text.c src/base/text.h \
	src/base/tree.c src/base/tree.h \
	src/base/walk.c src/base/walk.h \
	src/base/words.c src/base/words.h \
	src/build/advice.c src/build/advice.h \
	src/build/architectures.c src/build/architectures.h \
	src/build/artifact.c src/build/artifact.h \
	src/build/assemble.c src/build/assemble.h \
	src/build/build.c src/build/build.h \
	src/build/builtsource.c src/build/builtsource.h \
	src/build/caveats.c src/build/caveats.h \
	src/build/compile.c src/build/compile.h \
	src/build/disassemble.c src/build/disassemble.h \
	src/build/extract.c src/build/extract.h \
	src/build/fatbin.c src/build/fatbin.h \
	src/build/inputs.c src/build/inputs.h \
	src/build/job.c src/build/job.h \
	src/build/link.c src/build/link.h \
	src/build/lookups.c src/build/lookups.h \
	src/build/marker.c src/build/marker.h \
	src/build/mirror.c src/build/mirror.h \
	src/build/ownbuild.c src/build/ownbuild.h \
	src/build/preprocess.c src/build/preprocess.h \
	src/build/pressure.c src/build/pressure.h \
	src/build/preview.c src/build/preview.h \
	src/build/providers.c src/build/providers.h \
	src/build/readable.c src/build/readable.h \
	src/build/remote/bundle.c src/build/remote/bundle.h \
	src/build/remote/remote.c src/build/remote/remote.h \
	src/build/remote/reply.c src/build/remote/reply.h \
	src/build/searchpath.c src/build/searchpath.h \
	src/build/shortcut/compiler.c \
	src/build/shortcut/disassembler.c \
	src/build/shortcut/forecast.c src/build/shortcut/forecast.h \
	src/build/shortcut/glance.c \
	src/build/shortcut/moves.c src/build/shortcut/moves.h \
	src/build/shortcut/rawsass.c src/build/shortcut/rawsass.h \
	src/build/shortcut/shortcut.h \
	src/build/shortcut/standby.c src/build/shortcut/standby.h \
	src/build/shortcuts.c src/build/shortcuts.h \
	src/build/stages.c src/build/stages.h \
	src/build/store.c src/build/store.h \
	src/build/survey.c src/build/survey.h \
	src/build/triton.c src/build/triton.h \
	src/build/watcher.c src/build/watcher.h \
	src/cli/bystander.c src/cli/bystander.h \
	src/cli/check.c \
	src/cli/commands.h \
	src/cli/conflicts.c src/cli/conflicts.h \
	src/cli/debug.c \
	src/cli/demo.c src/cli/demo.h \
	src/cli/diff.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/grammar.c src/cli/grammar.h \
	src/cli/hunks.c src/cli/hunks.h \
	src/cli/interleave.c src/cli/interleave.h \
	src/cli/json.c src/cli/json.h \
	src/cli/jsonanalysis.c src/cli/jsonanalysis.h \
	src/cli/limits.c src/cli/limits.h \
	src/cli/log.c \
	src/cli/options.c src/cli/options.h \
	src/cli/print.c src/cli/print.h \
	src/cli/profile.c \
	src/cli/run.c \
	src/cli/show.c \
	src/cli/sides.c src/cli/sides.h \
	src/cli/stats.c \
	src/cli/subject.c src/cli/subject.h \
	src/compare/contender.c src/compare/contender.h \
	src/compare/effects.c src/compare/effects.h \
	src/compare/heading.c src/compare/heading.h \
	src/compare/history.c src/compare/history.h \
	src/compare/limit.c src/compare/limit.h \
	src/compare/matchup.c src/compare/matchup.h \
	src/compare/metric.c src/compare/metric.h \
	src/compare/reach.c src/compare/reach.h \
	src/compare/replay.c src/compare/replay.h \
	src/compare/standin.c src/compare/standin.h \
	src/diff/align.c src/diff/align.h \
	src/diff/changes.c src/diff/changes.h \
	src/diff/diff.c src/diff/diff.h \
	src/diff/footprint.c src/diff/footprint.h \
	src/diff/identity.c src/diff/identity.h \
	src/diff/immediates.c src/diff/immediates.h \
	src/diff/pair.c src/diff/pair.h \
	src/diff/renaming.c src/diff/renaming.h \
	src/diff/rows.c src/diff/rows.h \
	src/diff/shown.c src/diff/shown.h \
	src/diff/side.c src/diff/side.h \
	src/diff/verdict.c src/diff/verdict.h \
	src/git/checkout.c src/git/checkout.h \
	src/git/commits.c src/git/commits.h \
	src/git/library.c src/git/library.h \
	src/git/objects.c src/git/objects.h \
	src/git/rename.c src/git/rename.h \
	src/git/repository.c src/git/repository.h \
	src/git/revision.c src/git/revision.h \
	src/listing/control.c src/listing/control.h \
	src/listing/cubin.c src/listing/cubin.h \
	src/listing/diagnostics.c src/listing/diagnostics.h \
	src/listing/kernel.c src/listing/kernel.h \
	src/listing/linetable.c src/listing/linetable.h \
	src/listing/listing.c src/listing/listing.h \
	src/listing/loc.c src/listing/loc.h \
	src/listing/makers.c src/listing/makers.h \
	src/listing/names.c src/listing/names.h \
	src/listing/nearest.c src/listing/nearest.h \
	src/listing/origins.c src/listing/origins.h \
	src/listing/pairing.c src/listing/pairing.h \
	src/listing/pattern.c src/listing/pattern.h \
	src/listing/ptx.c src/listing/ptx.h \
	src/listing/ptxcopy.c src/listing/ptxcopy.h \
	src/listing/sass.c src/listing/sass.h \
	src/listing/sources.c src/listing/sources.h \
	src/listing/token.c src/listing/token.h \
	src/listing/usage.c src/listing/usage.h \
	src/resources/calls.c src/resources/calls.h \
	src/resources/dynamic.c src/resources/dynamic.h \
	src/run/check.c src/run/check.h \
	src/run/debugger.c src/run/debugger.h \
	src/run/execute.c src/run/execute.h \
	src/run/fault.c src/run/fault.h \
	src/run/heat.c src/run/heat.h \
	src/run/heatreport.c src/run/heatreport.h \
	src/run/identify.c src/run/identify.h \
	src/run/launch.c src/run/launch.h \
	src/run/order.c src/run/order.h \
	src/run/profile.c src/run/profile.h \
	src/run/profiler.c src/run/profiler.h \
	src/run/program.c src/run/program.h \
	src/run/sanitizer.c src/run/sanitizer.h \
	src/run/tools.c src/run/tools.h \
	src/run/trial.c src/run/trial.h \
	src/settings/settings.c src/settings/settings.h \
	src/toolchain/arch.c src/toolchain/arch.h \
	src/toolchain/builtflags.c src/toolchain/builtflags.h \
	src/toolchain/choice.c src/toolchain/choice.h \
	src/toolchain/command.c src/toolchain/command.h \
	src/toolchain/database.c src/toolchain/database.h \
	src/toolchain/driver.c src/toolchain/driver.h \
	src/toolchain/filetype.c src/toolchain/filetype.h \
	src/toolchain/flags.c src/toolchain/flags.h \
	src/toolchain/forward.c src/toolchain/forward.h \
	src/toolchain/harmless.c src/toolchain/harmless.h \
	src/toolchain/includers.c src/toolchain/includers.h \
	src/toolchain/includes.c src/toolchain/includes.h \
	src/toolchain/installed.c src/toolchain/installed.h \
	src/toolchain/option.c src/toolchain/option.h \
	src/toolchain/optionfile.c src/toolchain/optionfile.h \
	src/toolchain/optiontable.c src/toolchain/optiontable.h \
	src/toolchain/places.c src/toolchain/places.h \
	src/toolchain/plan.c src/toolchain/plan.h \
	src/toolchain/planner/clang.c \
	src/toolchain/planner/hostflags.c \
	src/toolchain/planner/nvcc.c \
	src/toolchain/planner/planner.h \
	src/toolchain/project.c src/toolchain/project.h \
	src/toolchain/recipe.c src/toolchain/recipe.h \
	src/toolchain/relocate.c src/toolchain/relocate.h \
	src/toolchain/request.c src/toolchain/request.h \
	src/toolchain/risks.c src/toolchain/risks.h \
	src/toolchain/server.c src/toolchain/server.h \
	src/toolchain/slurm.c src/toolchain/slurm.h \
	src/toolchain/snapshot.c src/toolchain/snapshot.h \
	src/toolchain/stray.c src/toolchain/stray.h \
	src/toolchain/toolkit.c src/toolchain/toolkit.h \
	src/toolchain/trust.c src/toolchain/trust.h \
	src/toolchain/unit.c src/toolchain/unit.h
libui_a_SOURCES = \
	ui/actions.h \
	ui/bars.c ui/bars.h \
	ui/breakpoints.c ui/breakpoints.h \
	ui/browser.c ui/browser.h \
	ui/choosers.c ui/choosers.h \
	ui/clipboard.c ui/clipboard.h \
	ui/colour.c ui/colour.h \
	ui/columns.c ui/columns.h \
	ui/commands.c ui/commands.h \
	ui/compare.c ui/compare.h \
	ui/comparison.c ui/comparison.h \
	ui/console.c ui/console.h \
	ui/diffpaint.c ui/diffpaint.h \
	ui/diffscreen.c ui/diffscreen.h \
	ui/editline.c ui/editline.h \
	ui/editor.c ui/editor.h \
	ui/folds.c ui/folds.h \
	ui/hotspots.c ui/hotspots.h \
	ui/insight.c ui/insight.h \
	ui/inspect.c ui/inspect.h \
	ui/jumps.c ui/jumps.h \
	ui/keymap.c ui/keymap.h \
	ui/layout.c ui/layout.h \
	ui/links.c ui/links.h \
	ui/live.c ui/live.h \
	ui/log.c ui/log.h \
	ui/loop.c ui/loop.h \
	ui/mouse.c ui/mouse.h \
	ui/navigate.c ui/navigate.h \
	ui/pacing.c ui/pacing.h \
	ui/pager.c ui/pager.h \
	ui/panel.c ui/panel.h \
	ui/panes.c ui/panes.h \
	ui/pen.c ui/pen.h \
	ui/picker.c ui/picker.h \
	ui/places.c ui/places.h \
	ui/problems.c ui/problems.h \
	ui/prompt.c ui/prompt.h \
	ui/rows.c ui/rows.h \
	ui/scroll.c ui/scroll.h \
	ui/search.c ui/search.h \
	ui/setup.c ui/setup.h \
	ui/summary.c ui/summary.h \
	ui/syntax.c ui/syntax.h \
	ui/terminal.c ui/terminal.h \
	ui/theme.c ui/theme.h \
	ui/tracing.c ui/tracing.h \
	ui/transcript.c ui/transcript.h \
	ui/trials.c ui/trials.h \
	ui/view.c ui/view.h \
	ui/viewer.c ui/viewer.h

themedir = $(pkgdatadir)/themes
dist_theme_DATA = themes/dark.theme themes/light.theme themes/colour-blind.theme themes/mono.theme
demo_files = \
	src/cli/demo/gemm.cu \
	src/cli/demo/tile.cuh

# The themes and the demo, as initialisers for src/base/embedded.c.
BUILT_SOURCES = embedded.inc
src/base/embedded.$(OBJEXT): embedded.inc
embedded.inc: $(dist_theme_DATA) $(demo_files) Makefile
	$(AM_V_GEN)for file in $(dist_theme_DATA) $(demo_files); do \
	    echo "{\"$$file\","; \
	    sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$(srcdir)/$$file" || exit 1; \
	    echo "},"; \
	done >$@.new && mv $@.new $@

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
moduledir = $(datadir)/modulefiles/cupane
dist_zsh_DATA = src/package/_cupane
dist_doc_DATA = README NEWS COPYING

# These two are installed under other names.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(bashdir)' '$(DESTDIR)$(moduledir)'
	$(INSTALL_DATA) '$(srcdir)/src/package/cupane.bash' '$(DESTDIR)$(bashdir)/cupane'
	$(INSTALL_DATA) '$(srcdir)/src/package/modulefile' '$(DESTDIR)$(moduledir)/$(VERSION)'
uninstall-local:
	rm -f '$(DESTDIR)$(bashdir)/cupane' '$(DESTDIR)$(moduledir)/$(VERSION)'

# It is built apart, against an older C library than this machine's.
portable:
	'$(srcdir)/bootstrap' portable

dist_man_MANS = man/cupane.1 man/cupane.5 man/cupane-internals.7

check_PROGRAMS = tests/unit/unit
tests_unit_unit_SOURCES = \
	tests/fuzz/targets.c tests/fuzz/targets.h \
	tests/unit/analysis.c \
	tests/unit/base.c \
	tests/unit/diff.c \
	tests/unit/findings.c \
	tests/unit/forecast.c \
	tests/unit/fuzz.c \
	tests/unit/listing.c \
	tests/unit/main.c \
	tests/unit/names.c \
	tests/unit/pool.c \
	tests/unit/run.c \
	tests/unit/screen.c \
	tests/unit/shortcuts.c \
	tests/unit/toolchain.c \
	tests/unit/unit.h \
	tests/unit/view.c
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CMOCKA_CFLAGS)
tests_unit_unit_LDADD = $(LDADD) $(CMOCKA_LIBS)

script_tests = \
	tests/cli/analysis.test \
	tests/cli/built.test \
	tests/cli/cache.test \
	tests/cli/changes.test \
	tests/cli/commands.test \
	tests/cli/diagnostics.test \
	tests/cli/diff.test \
	tests/cli/faults.test \
	tests/cli/figures.test \
	tests/cli/flags.test \
	tests/cli/git.test \
	tests/cli/mapping.test \
	tests/cli/oldfigures.test \
	tests/cli/package.test \
	tests/cli/pascal.test \
	tests/cli/project.test \
	tests/cli/remote.test \
	tests/cli/run.test \
	tests/cli/sides.test \
	tests/cli/slurm.test \
	tests/cli/toolkits.test \
	tests/cli/tools.test \
	tests/cli/trust.test \
	tests/screen/compare.test \
	tests/screen/figures.test \
	tests/screen/hardship.test \
	tests/screen/inspect.test \
	tests/screen/install.test \
	tests/screen/limits.test \
	tests/screen/live.test \
	tests/screen/projects.test \
	tests/screen/scarcity.test \
	tests/screen/soak.test \
	tests/screen/speed.test \
	tests/screen/trials.test \
	tests/screen/viewer.test
TESTS = $(script_tests) $(check_PROGRAMS)
TEST_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export CUPANE='$(abs_builddir)/cupane' TESTS_DIR='$(abs_srcdir)/tests';

# For a build with ThreadSanitizer: the viewer's tests, but not those that limit its memory.
check-threads:
	$(MAKE) check VERBOSE=1 check_PROGRAMS= \
	    TESTS='$(filter-out %/scarcity.test %/install.test,$(filter tests/screen/%,$(script_tests)))'

# The unit tests that need no toolkit.
check-quick: tests/unit/unit
	$(AM_TESTS_ENVIRONMENT) tests/unit/unit --quick

# NAME is a part of the name of any test, or of several.
check-one: cupane tests/unit/unit
	$(AM_TESTS_ENVIRONMENT) '$(srcdir)/tests/by-name' '$(NAME)'

# The harness counts files; this counts the tests in them.
tally:
	@cat $(TEST_LOGS) | awk '/^ok |^\[ +OK \]/ { passed++ } /^not ok |^\[ +FAILED +\]/ { failed++ } \
	    END { printf "%d passed, %d failed\n", passed, failed }'

EXTRA_PROGRAMS = tests/bench/bench tests/fuzz/fuzz
tests_fuzz_fuzz_SOURCES = tests/fuzz/main.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_fuzz_fuzz_LDFLAGS = -fsanitize=fuzzer

tests_bench_bench_SOURCES = \
	tests/bench/analysis.c \
	tests/bench/bench.h \
	tests/bench/diff.c \
	tests/bench/growth.c \
	tests/bench/large.c \
	tests/bench/main.c \
	tests/bench/measure.c \
	tests/bench/profile.c \
	tests/bench/project.c \
	tests/bench/rebuild.c \
	tests/bench/session.c \
	tests/bench/viewer.c
tests_bench_bench_CFLAGS = $(AM_CFLAGS) $(VTERM_CFLAGS)
tests_bench_bench_LDADD = $(LDADD) $(VTERM_LIBS) -lutil -lm

# BENCH picks parts by name, or adds files of your own; see cupane-internals(7).
bench: cupane tests/bench/bench
	tests/bench/bench '$(abs_builddir)/cupane' '$(abs_srcdir)/tests/bench/data' $(BENCH)

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
# How far clang-tidy's analyser follows the paths of one function. Most of its time goes to the
# few that it never finishes.
TIDY_STEPS = 12000
all_sources = src/main.c tests/threads/annotate.c $(libcore_a_SOURCES) $(libui_a_SOURCES) \
	$(tests_unit_unit_SOURCES) $(tests_bench_bench_SOURCES) tests/fuzz/main.c
tidy_targets = $(patsubst %.c,%.tidy,$(filter %.c,$(all_sources)))

# Left out of shellcheck: "$" in single quotes, which jq needs, and optional arguments.
lint: lint-style $(tidy_targets)
lint-style:
	cd $(srcdir) && $(CLANG_FORMAT) --dry-run --Werror $(all_sources)
	cd $(srcdir) && shellcheck -x -e SC2016,SC2119,SC2120 bootstrap .ci/run src/package/pack \
	    src/package/cupane.bash tests/by-name tests/fuzz/run tests/*.sh $(script_tests)
%.tidy: %.c $(BUILT_SOURCES)
	$(CLANG_TIDY) --quiet $< -- $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) \
	    $(CMOCKA_CFLAGS) $(VTERM_CFLAGS) -std=c11 \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS) 2>/dev/null

.PHONY: bench check-one check-quick check-threads lint lint-style portable tally

EXTRA_DIST = bootstrap .ci/run .clang-format .clang-tidy $(demo_files) $(script_tests) \
	tests/lib.sh tests/screen.sh tests/gpu.sh tests/data tests/bench/data tests/fuzz/run tests/fuzz/found \
	tests/by-name tests/threads/threads.supp \
	src/package/cupane.bash src/package/modulefile src/package/pack
CLEANFILES = embedded.inc $(EXTRA_PROGRAMS)
