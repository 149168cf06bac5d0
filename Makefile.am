AM_CPPFLAGS = -include config.h -D_GNU_SOURCE -I$(srcdir)/src \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_58 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_58 \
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
	src/analysis/cycles/loop_cost.c src/analysis/cycles/loop_cost.h \
	src/analysis/cycles/rates.c src/analysis/cycles/rates.h \
	src/analysis/cycles/schedule.c src/analysis/cycles/schedule.h \
	src/analysis/cycles/turn.c src/analysis/cycles/turn.h \
	src/analysis/dataflow.c src/analysis/dataflow.h \
	src/analysis/doubles.c src/analysis/doubles.h \
	src/analysis/estimates.c src/analysis/estimates.h \
	src/analysis/findings.c src/analysis/findings.h \
	src/analysis/flow.c src/analysis/flow.h \
	src/analysis/glossary/explain.c src/analysis/glossary/explain.h \
	src/analysis/glossary/glossary.c src/analysis/glossary/glossary.h \
	src/analysis/glossary/mma.c src/analysis/glossary/mma.h \
	src/analysis/glossary/ptxterms.c \
	src/analysis/glossary/sassterms.c \
	src/analysis/live_registers.c src/analysis/live_registers.h \
	src/analysis/loops.c src/analysis/loops.h \
	src/analysis/memory/accesses.c src/analysis/memory/accesses.h \
	src/analysis/memory/arithmetic.c src/analysis/memory/arithmetic.h \
	src/analysis/memory/arrays.c src/analysis/memory/arrays.h \
	src/analysis/memory/banks.c src/analysis/memory/banks.h \
	src/analysis/memory/decode.c src/analysis/memory/decode.h \
	src/analysis/memory/execute.c src/analysis/memory/execute.h \
	src/analysis/memory/paths.c src/analysis/memory/paths.h \
	src/analysis/memory/remedy.c src/analysis/memory/remedy.h \
	src/analysis/memory/trial.c src/analysis/memory/trial.h \
	src/analysis/memory/value.c src/analysis/memory/value.h \
	src/analysis/metric_table.c src/analysis/metric_table.h \
	src/analysis/mix.c src/analysis/mix.h \
	src/analysis/occupancy.c src/analysis/occupancy.h \
	src/analysis/operands.c src/analysis/operands.h \
	src/analysis/parameters.c src/analysis/parameters.h \
	src/analysis/widths.c src/analysis/widths.h \
	src/base/cache.c src/base/cache.h \
	src/base/digest.c src/base/digest.h \
	src/base/drawing.c src/base/drawing.h \
	src/base/embedded.c src/base/embedded.h \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/idioms.h \
	src/base/janitor.c src/base/janitor.h \
	src/base/jsontext.c src/base/jsontext.h \
	src/base/keyfile.c src/base/keyfile.h \
	src/base/path.c src/base/path.h \
	src/base/pool.c src/base/pool.h \
	src/base/process.c src/base/process.h \
	src/base/resources.c src/base/resources.h \
	src/base/scratch.c src/base/scratch.h \
	src/base/task.c src/base/task.h \
	src/base/text.c src/base/text.h \
	src/base/tree.c src/base/tree.h \
	src/base/walk.c src/base/walk.h \
	src/base/words.c src/base/words.h \
	src/batch/batch.c src/batch/batch.h \
	src/batch/batch_build.c src/batch/batch_build.h \
	src/batch/spread.c src/batch/spread.h \
	src/batch/touched.c src/batch/touched.h \
	src/batch/units.c src/batch/units.h \
	src/cli/bisect.c src/cli/bisect.h \
	src/cli/check.c \
	src/cli/commands.c src/cli/commands.h \
	src/cli/debug.c \
	src/cli/demo.c src/cli/demo.h \
	src/cli/diff.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/grammar.c src/cli/grammar.h \
	src/cli/kernels.c src/cli/kernels.h \
	src/cli/log.c \
	src/cli/operands.c src/cli/operands.h \
	src/cli/options.c src/cli/options.h \
	src/cli/parse.c src/cli/parse.h \
	src/cli/profile.c \
	src/cli/project.c src/cli/project.h \
	src/cli/run.c src/cli/run.h \
	src/cli/show.c \
	src/cli/stats.c \
	src/cli/sweep.c \
	src/compare/arch_diff.c src/compare/arch_diff.h \
	src/compare/bisect.c src/compare/bisect.h \
	src/compare/cmake.c src/compare/cmake.h \
	src/compare/configuration.c src/compare/configuration.h \
	src/compare/effects.c src/compare/effects.h \
	src/compare/glimpse.c src/compare/glimpse.h \
	src/compare/history.c src/compare/history.h \
	src/compare/history_build.c src/compare/history_build.h \
	src/compare/include_hash.c src/compare/include_hash.h \
	src/compare/limit.c src/compare/limit.h \
	src/compare/metric.c src/compare/metric.h \
	src/compare/overlay.c src/compare/overlay.h \
	src/compare/spec.c src/compare/spec.h \
	src/compare/target.c src/compare/target.h \
	src/diff/align.c src/diff/align.h \
	src/diff/changes.c src/diff/changes.h \
	src/diff/diff.c src/diff/diff.h \
	src/diff/footprint.c src/diff/footprint.h \
	src/diff/identity.c src/diff/identity.h \
	src/diff/immediates.c src/diff/immediates.h \
	src/diff/pair.c src/diff/pair.h \
	src/diff/rows.c src/diff/rows.h \
	src/diff/shown.c src/diff/shown.h \
	src/diff/side.c src/diff/side.h \
	src/diff/verdict.c src/diff/verdict.h \
	src/git/checkout.c src/git/checkout.h \
	src/git/commits.c src/git/commits.h \
	src/git/files.c src/git/files.h \
	src/git/library.c src/git/library.h \
	src/git/objects.c src/git/objects.h \
	src/git/rename.c src/git/rename.h \
	src/git/repository.c src/git/repository.h \
	src/git/revision.c src/git/revision.h \
	src/listing/control.c src/listing/control.h \
	src/listing/cubin.c src/listing/cubin.h \
	src/listing/diagnostics.c src/listing/diagnostics.h \
	src/listing/form.h \
	src/listing/formtypes.c \
	src/listing/kernel.c src/listing/kernel.h \
	src/listing/linetable.c src/listing/linetable.h \
	src/listing/listing.c src/listing/listing.h \
	src/listing/loc.c src/listing/loc.h \
	src/listing/makers.c src/listing/makers.h \
	src/listing/names/labels.c src/listing/names/labels.h \
	src/listing/names/names.c src/listing/names/names.h \
	src/listing/names/pattern.c src/listing/names/pattern.h \
	src/listing/nearest.c src/listing/nearest.h \
	src/listing/origins.c src/listing/origins.h \
	src/listing/pairing.c src/listing/pairing.h \
	src/listing/ptx.c src/listing/ptx.h \
	src/listing/ptxcopy.c src/listing/ptxcopy.h \
	src/listing/resources/calls.c src/listing/resources/calls.h \
	src/listing/resources/dynamic.c src/listing/resources/dynamic.h \
	src/listing/resources/usage.c src/listing/resources/usage.h \
	src/listing/sass.c src/listing/sass.h \
	src/listing/sources.c src/listing/sources.h \
	src/listing/token.c src/listing/token.h \
	src/pipeline/advice.c src/pipeline/advice.h \
	src/pipeline/alone/alone.c src/pipeline/alone/alone.h \
	src/pipeline/alone/isolate.c src/pipeline/alone/isolate.h \
	src/pipeline/alone/known.c src/pipeline/alone/known.h \
	src/pipeline/alone/needed.c src/pipeline/alone/needed.h \
	src/pipeline/alone/neighbours.c src/pipeline/alone/neighbours.h \
	src/pipeline/alone/outline.c src/pipeline/alone/outline.h \
	src/pipeline/alone/source_words.c src/pipeline/alone/source_words.h \
	src/pipeline/alone/stubs.c src/pipeline/alone/stubs.h \
	src/pipeline/alone/tokens.c src/pipeline/alone/tokens.h \
	src/pipeline/alone/twin.c src/pipeline/alone/twin.h \
	src/pipeline/architectures.c src/pipeline/architectures.h \
	src/pipeline/build.c src/pipeline/build.h \
	src/pipeline/cache/codekey.c src/pipeline/cache/codekey.h \
	src/pipeline/cache/store.c src/pipeline/cache/store.h \
	src/pipeline/caveats.c src/pipeline/caveats.h \
	src/pipeline/disassemble.c src/pipeline/disassemble.h \
	src/pipeline/focus.c src/pipeline/focus.h \
	src/pipeline/frontend/artifact.c src/pipeline/frontend/artifact.h \
	src/pipeline/frontend/assemble.c src/pipeline/frontend/assemble.h \
	src/pipeline/frontend/builtsource.c src/pipeline/frontend/builtsource.h \
	src/pipeline/frontend/compile.c src/pipeline/frontend/compile.h \
	src/pipeline/frontend/extract.c src/pipeline/frontend/extract.h \
	src/pipeline/frontend/fatbin.c src/pipeline/frontend/fatbin.h \
	src/pipeline/frontend/folder.c src/pipeline/frontend/folder.h \
	src/pipeline/frontend/ownbuild.c src/pipeline/frontend/ownbuild.h \
	src/pipeline/frontend/remote/bundle.c src/pipeline/frontend/remote/bundle.h \
	src/pipeline/frontend/remote/remote.c src/pipeline/frontend/remote/remote.h \
	src/pipeline/frontend/remote/reply.c src/pipeline/frontend/remote/reply.h \
	src/pipeline/frontend/triton/compiled.c src/pipeline/frontend/triton/compiled.h \
	src/pipeline/frontend/triton/imports.c src/pipeline/frontend/triton/imports.h \
	src/pipeline/frontend/triton/ir.c src/pipeline/frontend/triton/ir.h \
	src/pipeline/frontend/triton/python.c src/pipeline/frontend/triton/python.h \
	src/pipeline/frontend/triton/triton.c src/pipeline/frontend/triton/triton.h \
	src/pipeline/inputs.c src/pipeline/inputs.h \
	src/pipeline/job.c src/pipeline/job.h \
	src/pipeline/link.c src/pipeline/link.h \
	src/pipeline/preprocess/dependency_scan.c src/pipeline/preprocess/dependency_scan.h \
	src/pipeline/preprocess/marker.c src/pipeline/preprocess/marker.h \
	src/pipeline/preprocess/mirror.c src/pipeline/preprocess/mirror.h \
	src/pipeline/preprocess/preprocess.c src/pipeline/preprocess/preprocess.h \
	src/pipeline/preprocess/preprocessed.h \
	src/pipeline/preprocess/searchpath.c src/pipeline/preprocess/searchpath.h \
	src/pipeline/providers.c src/pipeline/providers.h \
	src/pipeline/readable.c src/pipeline/readable.h \
	src/pipeline/result.c src/pipeline/result.h \
	src/pipeline/shortcut/comment_preview.c src/pipeline/shortcut/comment_preview.h \
	src/pipeline/shortcut/edits.c src/pipeline/shortcut/edits.h \
	src/pipeline/shortcut/forecast.c src/pipeline/shortcut/forecast.h \
	src/pipeline/shortcut/moves.c src/pipeline/shortcut/moves.h \
	src/pipeline/shortcut/ptxchanges.c src/pipeline/shortcut/ptxchanges.h \
	src/pipeline/shortcut/rawsass.c src/pipeline/shortcut/rawsass.h \
	src/pipeline/shortcut/reuse.c src/pipeline/shortcut/reuse.h \
	src/pipeline/shortcut/shortcuts.c src/pipeline/shortcut/shortcuts.h \
	src/pipeline/shortcut/splice.c src/pipeline/shortcut/splice.h \
	src/pipeline/shortcut/standby.c src/pipeline/shortcut/standby.h \
	src/pipeline/shortcut/warm_compiler.c src/pipeline/shortcut/warm_compiler.h \
	src/pipeline/shortcut/warm_disassembler.c src/pipeline/shortcut/warm_disassembler.h \
	src/pipeline/stage/compilation.h \
	src/pipeline/stage/draft.c src/pipeline/stage/draft.h \
	src/pipeline/stage/lookahead.c src/pipeline/stage/lookahead.h \
	src/pipeline/stage/preview.c src/pipeline/stage/preview.h \
	src/pipeline/stage/source_reader.c src/pipeline/stage/source_reader.h \
	src/pipeline/stage/stages.c src/pipeline/stage/stages.h \
	src/pipeline/stage/steps.c src/pipeline/stage/steps.h \
	src/pipeline/watcher.c src/pipeline/watcher.h \
	src/report/analysis.c src/report/analysis.h \
	src/report/check.c src/report/check.h \
	src/report/diffjson.c src/report/diffjson.h \
	src/report/diffwords.c src/report/diffwords.h \
	src/report/estimates.c src/report/estimates.h \
	src/report/heat.c src/report/heat.h \
	src/report/hunks.c src/report/hunks.h \
	src/report/json.c src/report/json.h \
	src/report/jsonlisting.c src/report/jsonlisting.h \
	src/report/kernelset.c src/report/kernelset.h \
	src/report/log.c src/report/log.h \
	src/report/print.c src/report/print.h \
	src/report/show.c src/report/show.h \
	src/report/summary/difftext.c src/report/summary/difftext.h \
	src/report/summary/markdown.c src/report/summary/markdown.h \
	src/report/summary/overview.c src/report/summary/overview.h \
	src/report/summary/stats.c src/report/summary/stats.h \
	src/report/summary/summarise.c src/report/summary/summarise.h \
	src/report/summary/summary.c src/report/summary/summary.h \
	src/report/summary/unitsjson.c src/report/summary/unitsjson.h \
	src/run/check.c src/run/check.h \
	src/run/debugger.c src/run/debugger.h \
	src/run/fault.c src/run/fault.h \
	src/run/gpurun.c src/run/gpurun.h \
	src/run/heat.c src/run/heat.h \
	src/run/launcher.c src/run/launcher.h \
	src/run/match.c src/run/match.h \
	src/run/plainrun.c src/run/plainrun.h \
	src/run/profile.c src/run/profile.h \
	src/run/profiler.c src/run/profiler.h \
	src/run/program.c src/run/program.h \
	src/run/runoptions.c src/run/runoptions.h \
	src/run/sanitizer.c src/run/sanitizer.h \
	src/run/script.c src/run/script.h \
	src/run/tools.c src/run/tools.h \
	src/settings/settings.c src/settings/settings.h \
	src/sweep/braces.c src/sweep/braces.h \
	src/sweep/ranking.c src/sweep/ranking.h \
	src/sweep/shared_work.c src/sweep/shared_work.h \
	src/sweep/sweep.c src/sweep/sweep.h \
	src/sweep/titles.c src/sweep/titles.h \
	src/toolchain/arch.c src/toolchain/arch.h \
	src/toolchain/choice.c src/toolchain/choice.h \
	src/toolchain/command.c src/toolchain/command.h \
	src/toolchain/filetype.c src/toolchain/filetype.h \
	src/toolchain/flags/builtflags.c src/toolchain/flags/builtflags.h \
	src/toolchain/flags/flag.c src/toolchain/flags/flag.h \
	src/toolchain/flags/flagfile.c src/toolchain/flags/flagfile.h \
	src/toolchain/flags/flags.c src/toolchain/flags/flags.h \
	src/toolchain/flags/flagtable.c src/toolchain/flags/flagtable.h \
	src/toolchain/flags/risks.c src/toolchain/flags/risks.h \
	src/toolchain/flags/role.h \
	src/toolchain/flags/tooltable.c src/toolchain/flags/tooltable.h \
	src/toolchain/frontend/clang.c \
	src/toolchain/frontend/frontend.h \
	src/toolchain/frontend/nvcc.c \
	src/toolchain/frontend/triton.c \
	src/toolchain/locate.c src/toolchain/locate.h \
	src/toolchain/once.c src/toolchain/once.h \
	src/toolchain/planner/plan.c src/toolchain/planner/plan.h \
	src/toolchain/planner/planner.h \
	src/toolchain/project/database.c src/toolchain/project/database.h \
	src/toolchain/project/driver.c src/toolchain/project/driver.h \
	src/toolchain/project/includes.c src/toolchain/project/includes.h \
	src/toolchain/project/index.c src/toolchain/project/index.h \
	src/toolchain/project/launches.c src/toolchain/project/launches.h \
	src/toolchain/project/project.c src/toolchain/project/project.h \
	src/toolchain/project/reach.c src/toolchain/project/reach.h \
	src/toolchain/project/snapshot.c src/toolchain/project/snapshot.h \
	src/toolchain/project/trust.c src/toolchain/project/trust.h \
	src/toolchain/project/unit.c src/toolchain/project/unit.h \
	src/toolchain/recipe.c src/toolchain/recipe.h \
	src/toolchain/request.c src/toolchain/request.h \
	src/toolchain/resolve/consent.c \
	src/toolchain/resolve/entry.c \
	src/toolchain/resolve/resolver.c src/toolchain/resolve/resolver.h \
	src/toolchain/server.c src/toolchain/server.h \
	src/toolchain/slurm.c src/toolchain/slurm.h \
	src/toolchain/toolkit.c src/toolchain/toolkit.h
libui_a_SOURCES = \
	ui/code/arrival.c ui/code/arrival.h \
	ui/code/columns.c ui/code/columns.h \
	ui/code/commands.c ui/code/commands.h \
	ui/code/diagnostics.c ui/code/diagnostics.h \
	ui/code/estimates.c ui/code/estimates.h \
	ui/code/hints.c ui/code/hints.h \
	ui/code/inspect.c ui/code/inspect.h \
	ui/code/needs.c ui/code/needs.h \
	ui/code/panes.c ui/code/panes.h \
	ui/code/screen.c ui/code/screen.h \
	ui/code/summary.c ui/code/summary.h \
	ui/code/tracing.c ui/code/tracing.h \
	ui/diff/choose.c ui/diff/choose.h \
	ui/diff/paint.c ui/diff/paint.h \
	ui/diff/screen.c ui/diff/screen.h \
	ui/diff/session.c ui/diff/session.h \
	ui/help/help.c ui/help/help.h \
	ui/help/palette.c ui/help/palette.h \
	ui/log/bisect.c ui/log/bisect.h \
	ui/log/paint.c ui/log/paint.h \
	ui/log/screen.c ui/log/screen.h \
	ui/model/actions.h \
	ui/model/breakpoints.c ui/model/breakpoints.h \
	ui/model/folds.c ui/model/folds.h \
	ui/model/insight.c ui/model/insight.h \
	ui/model/layout.c ui/model/layout.h \
	ui/model/links.c ui/model/links.h \
	ui/model/navigate.c ui/model/navigate.h \
	ui/model/rows.c ui/model/rows.h \
	ui/model/scroll.c ui/model/scroll.h \
	ui/model/search.c ui/model/search.h \
	ui/model/table.c ui/model/table.h \
	ui/model/view.c ui/model/view.h \
	ui/project/screen.c ui/project/screen.h \
	ui/run/commands.c ui/run/commands.h \
	ui/run/console.c ui/run/console.h \
	ui/run/hotspots.c ui/run/hotspots.h \
	ui/run/transcript.c ui/run/transcript.h \
	ui/setup/choosers.c ui/setup/choosers.h \
	ui/setup/kernels.c ui/setup/kernels.h \
	ui/setup/setup.c ui/setup/setup.h \
	ui/shared.c ui/shared.h \
	ui/start.c ui/start.h \
	ui/sweep/screen.c ui/sweep/screen.h \
	ui/term/keymap.c ui/term/keymap.h \
	ui/term/mouse.c ui/term/mouse.h \
	ui/term/pacing.c ui/term/pacing.h \
	ui/term/pen.c ui/term/pen.h \
	ui/term/syntax.c ui/term/syntax.h \
	ui/term/terminal.c ui/term/terminal.h \
	ui/term/theme.c ui/term/theme.h \
	ui/viewer/clipboard.c ui/viewer/clipboard.h \
	ui/viewer/editor.c ui/viewer/editor.h \
	ui/viewer/live.c ui/viewer/live.h \
	ui/viewer/loop.c ui/viewer/loop.h \
	ui/viewer/mailbox.c ui/viewer/mailbox.h \
	ui/viewer/viewer.c ui/viewer/viewer.h \
	ui/widget/bars.c ui/widget/bars.h \
	ui/widget/figures.c ui/widget/figures.h \
	ui/widget/guide.c ui/widget/guide.h \
	ui/widget/pager.c ui/widget/pager.h \
	ui/widget/picker.c ui/widget/picker.h \
	ui/widget/places.c ui/widget/places.h \
	ui/widget/prompt.c ui/widget/prompt.h \
	ui/widget/table.c ui/widget/table.h

themedir = $(pkgdatadir)/themes
dist_theme_DATA = themes/dark.theme themes/light.theme themes/colour-blind.theme themes/mono.theme
demo_files = \
	src/cli/demo/gemm.cu \
	src/cli/demo/tile.cuh

python_helper = src/pipeline/frontend/triton/helper.py

# The themes, the demo and the helper, as initialisers for src/base/embedded.c.
BUILT_SOURCES = embedded.inc
src/base/embedded.$(OBJEXT): embedded.inc
embedded.inc: $(dist_theme_DATA) $(demo_files) $(python_helper) Makefile
	$(AM_V_GEN)for file in $(dist_theme_DATA) $(demo_files) $(python_helper); do \
	    echo "{\"$$file\","; \
	    sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$(srcdir)/$$file" || exit 1; \
	    echo "},"; \
	done >$@.new && mv $@.new $@

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
moduledir = $(datadir)/modulefiles/cupane
vimdir = $(pkgdatadir)/vim/plugin
dist_vim_DATA = src/package/cupane.vim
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
	tests/unit/alone.c \
	tests/unit/analysis.c \
	tests/unit/base.c \
	tests/unit/database.c \
	tests/unit/diff.c \
	tests/unit/findings.c \
	tests/unit/forecast.c \
	tests/unit/forms.c \
	tests/unit/fuzz.c \
	tests/unit/listing.c \
	tests/unit/main.c \
	tests/unit/names.c \
	tests/unit/once.c \
	tests/unit/ownbuild.c \
	tests/unit/parts.c \
	tests/unit/pool.c \
	tests/unit/run.c \
	tests/unit/screen.c \
	tests/unit/shortcuts.c \
	tests/unit/toolchain.c \
	tests/unit/unit.h \
	tests/unit/view.c
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CMOCKA_CFLAGS)
tests_unit_unit_LDADD = $(LDADD) $(CMOCKA_LIBS)

# The longest come first, so that no core is left idle at the end.
script_tests = \
	tests/screen/soak.test \
	tests/screen/install.test \
	tests/screen/soak-plain.test \
	tests/cli/analysis.test \
	tests/cli/built.test \
	tests/cli/cache.test \
	tests/cli/callees.test \
	tests/cli/changes.test \
	tests/cli/commands.test \
	tests/cli/costs.test \
	tests/cli/coverage.test \
	tests/cli/database.test \
	tests/cli/diagnostics.test \
	tests/cli/diff.test \
	tests/cli/export.test \
	tests/cli/faults.test \
	tests/cli/figures.test \
	tests/cli/flags.test \
	tests/cli/frontends.test \
	tests/cli/git.test \
	tests/cli/lines.test \
	tests/cli/mapping.test \
	tests/cli/newest.test \
	tests/cli/oldfigures.test \
	tests/cli/package.test \
	tests/cli/pascal.test \
	tests/cli/project.test \
	tests/cli/remote.test \
	tests/cli/run.test \
	tests/cli/sides.test \
	tests/cli/slurm.test \
	tests/cli/sweep.test \
	tests/cli/toolkits.test \
	tests/cli/tools.test \
	tests/cli/triton.test \
	tests/cli/trust.test \
	tests/cli/units.test \
	tests/screen/alone.test \
	tests/screen/compare.test \
	tests/screen/costs.test \
	tests/screen/figures.test \
	tests/screen/guidance.test \
	tests/screen/handlers.test \
	tests/screen/hardship.test \
	tests/screen/inspect.test \
	tests/screen/limits.test \
	tests/screen/live.test \
	tests/screen/many.test \
	tests/screen/project.test \
	tests/screen/projects.test \
	tests/screen/scarcity.test \
	tests/screen/speed.test \
	tests/screen/sweep.test \
	tests/screen/trials.test \
	tests/screen/triton.test \
	tests/screen/viewer.test
TESTS = $(check_PROGRAMS) $(script_tests)
TEST_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export CUPANE='$(abs_builddir)/cupane' TESTS_DIR='$(abs_srcdir)/tests';

# For a build with ThreadSanitizer: the viewer's tests, but not those of its memory or its package.
check-threads: threaded_tests = alone compare costs live many project speed sweep trials
check-threads:
	$(MAKE) check VERBOSE=1 check_PROGRAMS= \
	    TESTS='$(threaded_tests:%=tests/screen/%.test)'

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
	tests/bench/alone.c \
	tests/bench/analysis.c \
	tests/bench/bench.h \
	tests/bench/diff.c \
	tests/bench/growth.c \
	tests/bench/large.c \
	tests/bench/link.c \
	tests/bench/main.c \
	tests/bench/measure.c \
	tests/bench/profile.c \
	tests/bench/project.c \
	tests/bench/real.c \
	tests/bench/rebuild.c \
	tests/bench/session.c \
	tests/bench/sweep.c \
	tests/bench/triton.c \
	tests/bench/units.c \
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
	cd $(srcdir) && awk -f tests/rooms.awk $(filter src/% ui/%,$(all_sources))
	cd $(srcdir) && shellcheck -x -e SC2016,SC2119,SC2120 bootstrap .ci/run src/package/pack \
	    src/package/cupane.bash tests/by-name tests/fuzz/run tests/*.sh $(script_tests)
%.tidy: %.c $(BUILT_SOURCES)
	$(CLANG_TIDY) --quiet $< -- $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) \
	    $(CMOCKA_CFLAGS) $(VTERM_CFLAGS) -std=c11 \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS) 2>/dev/null

.PHONY: bench check-one check-quick check-threads lint lint-style portable tally

EXTRA_DIST = bootstrap .ci/run .clang-format .clang-tidy $(demo_files) $(python_helper) $(script_tests) \
	tests/lib.sh tests/screen.sh tests/soak.sh tests/gpu.sh tests/triton.sh tests/data tests/bench/data tests/fuzz/run tests/fuzz/found \
	tests/by-name tests/rooms.awk tests/threads/threads.supp \
	src/package/cupane.bash src/package/modulefile src/package/pack
CLEANFILES = embedded.inc $(EXTRA_PROGRAMS)
