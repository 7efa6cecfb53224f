#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void tp_raise_io(tp_context *ctx, const char *action, const char *path, int error) {
  char reason[128] = "";
  (void)strerror_r(error, reason, sizeof reason);
  tp_raise(ctx, TP_IO_ERROR, TP_NOWHERE, "cannot %s %s: %s", action, path, reason);
}

typedef struct {
  tp_arena *arena;
  const char *path;
  int descriptor;
  size_t limit, size;
  char *bytes;
} reading;

static void check_size(const reading *file, uintmax_t size) {
  if (size > file->limit)
    tp_raise(file->arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "%s is larger than the limit of %zu MiB", file->path, file->limit >> 20);
}

static void read_all(void *argument) {
  reading *file = argument;
  struct stat about;
  size_t capacity = 1 << 16;
  if (fstat(file->descriptor, &about) == 0 && S_ISREG(about.st_mode)) {
    check_size(file, (uintmax_t)about.st_size);
    capacity = (size_t)about.st_size + 1;
  }
  file->bytes = tp_alloc(file->arena, capacity, 1);
  for (;;) {
    file->bytes = tp_grow(file->arena, file->bytes, file->size, &capacity, 1);
    const ssize_t got = read(file->descriptor, file->bytes + file->size, capacity - file->size);
    if (got == 0) return;
    if (got < 0 && errno != EINTR) tp_raise_io(file->arena->ctx, "read", file->path, errno);
    if (got > 0) file->size += (size_t)got;
    check_size(file, file->size);
  }
}

char *tp_read_file(tp_arena *arena, const char *path, size_t limit, size_t *out_size) {
  const bool is_stdin = strcmp(path, "-") == 0;
  reading file = {.arena = arena, .path = path, .limit = limit};
  file.descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file.descriptor < 0) tp_raise_io(arena->ctx, "read", path, errno);
  const tp_status status = tp_protect(arena->ctx, read_all, &file);
  if (!is_stdin) (void)close(file.descriptor);
  tp_propagate(arena->ctx, status);
  *out_size = file.size;
  return file.bytes;
}

static int write_and_close(int descriptor, const tp_bytes *parts, size_t part_count) {
  int error = 0;
  for (size_t i = 0; i < part_count; i++) {
    for (size_t done = 0; !error && done < parts[i].size;) {
      const ssize_t put =
          write(descriptor, (const char *)parts[i].data + done, parts[i].size - done);
      if (put >= 0)
        done += (size_t)put;
      else if (errno != EINTR)
        error = errno;
    }
  }
  return close(descriptor) != 0 && !error ? errno : error;
}

int tp_write_file(const char *path, const tp_bytes *parts, size_t part_count) {
  struct stat about;
  char resolved[PATH_MAX], temporary[PATH_MAX];
  const bool exists = stat(path, &about) == 0;
  if (exists && !S_ISREG(about.st_mode)) { /* Renaming would replace the device or pipe. */
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, parts, part_count);
  }
  if (exists && realpath(path, resolved)) path = resolved; /* Write through a symbolic link. */

  int descriptor = -1;
  for (unsigned attempt = 0; descriptor < 0; attempt++) {
    if (snprintf(temporary, sizeof temporary, "%s.%ld-%u.tmp", path, (long)getpid(), attempt) >=
        (int)sizeof temporary)
      return ENAMETOOLONG;
    descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      exists ? about.st_mode & 0777 : 0666);
    if (descriptor < 0 && errno != EEXIST) return errno;
  }
  int error = write_and_close(descriptor, parts, part_count);
  if (!error && rename(temporary, path) != 0) error = errno;
  if (error) (void)unlink(temporary);
  return error;
}
