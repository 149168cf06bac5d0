/* What a compiler flag means to cupane. */
#pragma once

typedef enum {
    ROLE_OTHER,   /* not known here; handed on as it is */
    ROLE_PLAIN,   /* shapes the code and can run nothing */
    ROLE_OUTPUT,  /* says what to make, or where */
    ROLE_WRITER,  /* would have another tool write a file */
    ROLE_WITHOUT, /* ours: takes an earlier flag away */
    ROLE_INPUT,   /* a file to compile or link */
    ROLE_FORWARD,
    ROLE_FLAG_FILE,
    ROLE_ARCHITECTURE,
    ROLE_DEBUG,
    ROLE_LTO,
    ROLE_RELOCATABLE_OBJECT,
} Role;

typedef enum {
    TRAIT_PATH = 1 << 0,          /* its value is a list of paths */
    TRAIT_SEARCHED_FOR = 1 << 1,  /* or a name that is looked for elsewhere, if it is not here */
    TRAIT_HEADER_FOLDER = 1 << 2, /* where both forms of #include look */
    TRAIT_MACRO = 1 << 3,
    TRAIT_WRITES = 1 << 4,         /* a file that a user would miss, unlike that of a pasted -o */
    TRAIT_PTXAS_SPELLING = 1 << 5, /* ptxas takes it as nvcc does */
    TRAIT_APPLIES_TO_PTX = 1 << 6, /* in some other way */
} Trait;
