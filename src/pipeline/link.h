/* Device-links relocatable code, because only the linker knows what a kernel needs together with
 * the functions that it calls. The listing keeps the unlinked instructions. */
#pragma once

#include "pipeline/providers.h"

/* Corrects the resources in the build's listing, which nobody else may have seen yet. What cannot
 * be linked keeps its bounds. The sources of other units that were needed join the inputs. */
void link_build(const Job *job, Build *build, BuildRunner *run);
