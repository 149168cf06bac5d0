/* Tells code that only has other register numbers from code that changed. */
#pragma once

#include "diff/rows.h"

/* For SASS whose rows all line up: whether one renaming of registers, the same throughout and
 * one-to-one, turns the old side into the new. If not, `row` is the first that contradicts it. */
bool is_consistent_renaming(const Sheet *sheet, unsigned *row);
