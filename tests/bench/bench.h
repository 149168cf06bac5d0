/* The benchmark drives the real program through a pseudo-terminal and an emulated screen. */
#pragma once

#include "base/error.h"

#include <vterm.h>

extern const char *cupane_path, *data_folder;

typedef struct {
    pid_t pid;
    int descriptor;
    VTerm *terminal;
    size_t bytes;        /* received so far */
    double last_byte_at; /* on the clock of now_ms */
} Session;

double now_ms(void);

/* Runs cupane with these arguments on a 200x50 screen. */
void session_start(Session *session, const char *const *arguments);
void session_type(Session *session, const char *keys);
/* Returns the time at which the text was on screen. */
double session_wait_for(Session *session, const char *text);
/* Takes in output until there has been none for so long. */
void session_settle(Session *session, int milliseconds);
void session_stop(Session *session);
/* A number from /proc/PID/FILE, such as "VmHWM:" in "status". */
double session_statistic(const Session *session, const char *file, const char *name);

/* From a key to the last byte of its frame, in each pane in turn: the 99th percentile. */
double time_keys(Session *session);

GArray *samples_new(void);
void samples_add(GArray *samples, double value);
double percentile(GArray *samples, double percent);
void report(const char *what, double value, const char *unit, const char *target);

/* Runs a command that must exit with at most `worst_status`, and returns the milliseconds. */
double time_command(const char *const *argv, int worst_status);
/* nvcc -cubin -lineinfo, then nvdisasm -c -gi -gp -hex. `flags` may be NULL. */
double time_by_hand(const char *file, char **flags);
char *read_text(const char *path);
void write_text(const char *path, const char *text);

/* Writes `original` to a file with its // EDIT line replaced by an instruction that no build has
 * seen. Returns how that instruction reads in SASS. */
char *make_edit(const char *path, const char *original);

unsigned edit_line(const char *original);

typedef struct {
    const char *unit;
    const char *edited; /* the unit or a header, with a // EDIT line in a kernel or its helper */
    char **flags;
} Subject;

/* Opens the viewer on that line. Returns the time until `instruction` shows. */
double open_at_edit(Session *session, const Subject *subject, const char *original,
                    const char *instruction);

/* The parts. They run in a scratch copy of tests/bench/data. */
void bench_viewer(void);
void bench_rebuild(void);

void bench_large(void);
void bench_diff(void);
void bench_analysis(void);
void bench_project(void);
void bench_profile(void);
void bench_growth(void);
void bench_units(void);
void bench_sweep(void);
void bench_link(void);
void bench_triton(void);
/* These take an array of Subject. Each edited file is restored. */
void bench_real(const GArray *subjects);
void bench_alone(const GArray *subjects);
