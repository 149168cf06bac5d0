/* The programs that a database's entries name as their compiler. */
#pragma once

#include "base/error.h"

typedef enum {
    DRIVER_UNKNOWN,
    DRIVER_NVCC,
    DRIVER_CLANG,
    DRIVER_NVHPC,  /* nvc++ */
    DRIVER_KOKKOS, /* nvcc_wrapper */
    DRIVER_BAZEL,  /* the crosstool wrapper */
} Driver;

/* For one word of a command. */
Driver driver_of(const char *word);
/* A script that calls nvcc. cupane never runs one. */
bool driver_is_wrapper(Driver driver);
/* Whether a command compiles CUDA, whatever its source is called. */
bool driver_compiles_cuda(Driver driver, char **words);
/* Adds the flags that a wrapper would give to nvcc, or those of any other driver as they are. */
void driver_add_flags(GPtrArray *words, Driver driver, char **flags);
