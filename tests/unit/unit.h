/* What the unit tests share. TEST defines one and registers it; main.c runs them. */
#pragma once

#include "pipeline/build.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

void register_test(const char *file, const char *name, CMUnitTestFunction test, bool needs_toolkit);

#define DEFINE_TEST(name, needs_toolkit)                                                           \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(__FILE__, #name, name, needs_toolkit);                                       \
    }                                                                                              \
    static void name(void **state G_GNUC_UNUSED)

/* A test of the quick tier: it runs no compiler. */
#define TEST(name) DEFINE_TEST(name, false)
#define TOOLKIT_TEST(name) DEFINE_TEST(name, true)

/* Compiles a file of tests/data with the real toolkit. `flags` is split as a shell would. */
Listing *compile_data(const char *name, const char *flags);
/* The same for text, always under one file name. */
Listing *compile_text(const char *source, const char *flags);
/* With no source text; NULL if the products are refused. */
Listing *listing_from(const Products *products);
const Kernel *kernel_labelled(const Listing *listing, const char *label);
/* Takes `actual`. */
void assert_owned_string(char *actual, const char *expected);
