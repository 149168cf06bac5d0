#include "run/trial.h"

#include "base/words.h"

const char *phase_name(Phase phase)
{
    return WORDS("building the program", "queued", "running", "reading the results")[phase];
}

void trial_enter(const Trial *trial, Phase phase)
{
    trial->enter(phase, trial->data);
}

void trial_note(const Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trial->note(text, trial->data);
}
