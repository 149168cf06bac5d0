/* Syntax colours: a style for each byte of a line. */
#pragma once

#include "base/text.h"
#include "ui/term/theme.h"

/* Both return an array as long as the line. */
uint8_t *syntax_of_assembly(const char *line, bool continues_statement);
/* The path tells the language: C++, Fortran or Python.
 * `in_comment` says whether the line begins inside a block comment, and is updated for the next. */
uint8_t *syntax_of_source(const char *path, const char *line, bool *in_comment);

/* Whether a line of a file begins inside a block comment, judged by the lines just before it. */
bool syntax_starts_in_comment(const Text *text, unsigned line);
