/* Whole files. */
#ifndef TP_BASE_FILE_H
#define TP_BASE_FILE_H

#include "base/arena.h"

/* Reads a file, or standard input for "-", and adds a NUL. Raises TP_IO_ERROR, or
 * TP_INVALID_INPUT if it has more than `limit` bytes. */
char *tp_read_file(tp_arena *arena, const char *path, size_t limit, size_t *out_size);

typedef struct tp_bytes {
  const void *data;
  size_t size;
} tp_bytes;

/* Writes the parts one after another. A regular file is replaced whole or left as it was.
 * Returns 0 or an errno value. */
TP_MUST_USE int tp_write_file(const char *path, const tp_bytes *parts, size_t part_count);

/* Raises TP_IO_ERROR with "cannot `action` `path`: reason". */
_Noreturn void tp_raise_io(tp_context *ctx, const char *action, const char *path, int error);

#endif
