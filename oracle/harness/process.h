/* Running a compiler. */
#ifndef TP_HARNESS_PROCESS_H
#define TP_HARNESS_PROCESS_H

#include "base/lines.h"

typedef tp_strings command_line;

/* `words` ends in NULL. Raises TP_INVALID_INPUT if there are none. */
command_line tp_command_from(tp_arena *arena, const char *const *words);
/* A copy, with `path` in place of each `{}`, or added at the end if there is none. */
command_line tp_command_on_file(tp_arena *arena, const command_line *command, const char *path);
/* A copy, with those of `flags` added that it lacks. They end in NULL. */
command_line tp_command_with(tp_arena *arena, const command_line *command,
                             const char *const *flags);
/* The words from `first` on, quoted for a POSIX shell. */
const char *tp_command_text(tp_arena *arena, const command_line *command, size_t first);

typedef struct process_limits {
  const char *scratch; /* A folder, through which the output passes. */
  double seconds;
  size_t errors; /* If not 0, the process is stopped once it has printed so many bytes of them. */
} process_limits;

typedef enum process_ending {
  PROCESS_SUCCEEDED,
  PROCESS_FAILED,  /* It gave up in good order. */
  PROCESS_CRASHED, /* A signal ended it, or the program that it wraps. */
  PROCESS_HUNG,    /* It passed a limit. */
} process_ending;

typedef struct process_result {
  process_ending ending;
  const char *output, *errors;
  size_t output_size;
  const char *summary; /* One line on how it ended. */
  double seconds;
} process_result;

/* Runs the command in a process group of its own, which it then ends. Raises TP_IO_ERROR if it
 * cannot be started, or TP_CANCELLED. */
process_result tp_process_run(tp_arena *arena, const command_line *command, process_limits limits);

#endif
