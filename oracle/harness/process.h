/* Running a compiler. */
#ifndef TP_HARNESS_PROCESS_H
#define TP_HARNESS_PROCESS_H

#include "base/text.h"

typedef TP_LIST(const char *) command_line;

typedef enum process_ending {
  PROCESS_SUCCEEDED,
  PROCESS_FAILED,  /* It gave up in good order. */
  PROCESS_CRASHED, /* A signal ended it, or the program that it wraps. */
  PROCESS_HUNG,    /* It passed the limit on time or on output. */
} process_ending;

typedef struct process_result {
  process_ending ending;
  const char *output, *errors;
  size_t output_size;
  const char *summary; /* One line on how it ended. */
  double seconds;
} process_result;

command_line command_from(tp_arena *arena, char *const *argv);
/* A copy, with `path` in place of each `{}`, or added at the end if there is none. */
command_line command_on_file(tp_arena *arena, const command_line *command, const char *path);
/* The words from `first` on, quoted for a POSIX shell. */
const char *command_text(tp_arena *arena, const command_line *command, size_t first);

/* Runs the command in a process group of its own, which it then ends. Its output passes through
 * files in `scratch`. Raises TP_IO_ERROR if it cannot be started. */
process_result process_run(tp_arena *arena, const command_line *command, const char *scratch,
                           double timeout_seconds);
/* Ends the group that process_run() is waiting for, if any. Safe in a signal handler. */
void process_abandon(void);

#endif
