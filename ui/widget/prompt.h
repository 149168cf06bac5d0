/* A question in the status line. */
#pragma once

#include "ui/viewer/viewer.h"

/* `asker` is the layer that opened the prompt. */
typedef void (*PromptAnswer)(Layer *asker, const char *text);

void prompt_open(Layer *asker, const char *label, const char *text, PromptAnswer answer);
