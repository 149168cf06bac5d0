#include "pipeline/job.h"

#include "base/words.h"

const char *stage_name(Stage stage)
{
    return WORDS("starting", "preprocessing", "compiling", "assembling", "extracting",
                 "disassembling")[stage];
}

void job_enter(const Job *job, Stage stage)
{
    if (job->observer.stage)
        job->observer.stage(stage, job->observer.data);
}
