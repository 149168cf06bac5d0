AC_INIT([cupane], [0.2])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([.build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Werror -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE

PKG_CHECK_MODULES([CORE], [gio-2.0 >= 2.58 libgit2 >= 1.1 jansson >= 2.10 libelf libxxhash >= 0.8])
PKG_CHECK_MODULES([CURSES], [ncursesw >= 6.1])
PKG_CHECK_MODULES([CMOCKA], [cmocka >= 1.1], [],
    [AC_MSG_WARN([cmocka was not found, so "make check" will fail])
     CMOCKA_LIBS=-lcmocka])
PKG_CHECK_MODULES([VTERM], [vterm], [], [VTERM_LIBS=-lvterm]) # only for "make bench"
AC_CHECK_HEADER([inotifytools/inotifytools.h], [],
    [AC_MSG_ERROR([libinotifytools is needed; ./bootstrap installs it])])
AC_SEARCH_LIBS([inotifytools_initialize], [inotifytools], [],
    [AC_MSG_ERROR([libinotifytools is needed; ./bootstrap installs it])])
AC_SEARCH_LIBS([pow], [m])
AC_SEARCH_LIBS([pthread_setattr_default_np], [pthread])
AC_SEARCH_LIBS([cplus_demangle_v3], [iberty], [],
    [AC_MSG_ERROR([libiberty is needed; ./bootstrap installs it])])

AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda=DIR], [one more folder in which to look for nvcc, nvdisasm and cuobjdump])],
    [], [with_cuda=])
AC_DEFINE_UNQUOTED([CONFIGURED_CUDA], ["$with_cuda"], [A further place for CUDA's programs.])

AC_ARG_ENABLE([strict],
    [AS_HELP_STRING([--enable-strict], [make warnings errors, and build with ASan and UBSan])])
AS_IF([test "$enable_strict" = yes],
    [STRICT_CFLAGS="-Werror -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_ARG_ENABLE([thread-sanitizer],
    [AS_HELP_STRING([--enable-thread-sanitizer], [build with ThreadSanitizer])])
AS_IF([test "$enable_thread_sanitizer" = yes], [STRICT_CFLAGS="-Werror -fsanitize=thread"])
AM_CONDITIONAL([THREAD_SANITIZER], [test "$enable_thread_sanitizer" = yes])
AC_SUBST([STRICT_CFLAGS])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
