/* What the unit tests share. Each file lists its tests with SUITE; main.c runs them all. */
#pragma once

#include "build/build.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state G_GNUC_UNUSED)
#define SUITE(name, ...)                                                                           \
    int suite_##name(void)                                                                         \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests_name(#name, tests, NULL, NULL);                              \
    }

int suite_base(void);
int suite_listing(void);
int suite_names(void);
int suite_toolchain(void);
int suite_screen(void);
int suite_view(void);
int suite_diff(void);
int suite_analysis(void);
int suite_shortcuts(void);
int suite_forecast(void);
int suite_run(void);
int suite_fuzz(void);

/* Compiles a file of tests/data with the real toolkit. `flags` is split as a shell would. */
Listing *compile_data(const char *name, const char *flags);
/* The same for text, always under one file name. */
Listing *compile_text(const char *source, const char *flags);
/* With no source text; NULL if the products are refused. */
Listing *listing_from(const Products *products);
const Kernel *kernel_labelled(const Listing *listing, const char *label);
/* Takes `actual`. */
void assert_owned_string(char *actual, const char *expected);
