#include "base/file.h"
#include "base/object.h"

#include <jansson.h>
#include <tileproof/json.h>

typedef struct {
  const char *path;
  const json_t *value;
} saving;

static void save(tp_arena *arena, const void *argument) {
  const saving *job = argument;
  const size_t style = JSON_INDENT(2) | JSON_SORT_KEYS,
               size = json_dumpb(job->value, NULL, 0, style);
  char *text = tp_alloc(arena, size + 1, 1);
  if (!size || json_dumpb(job->value, text, size, style) != size)
    tp_raise(arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
  text[size] = '\n';
  const int error = tp_write_file(job->path, &(tp_bytes){text, size + 1}, 1);
  if (error) tp_raise_io(arena->ctx, "write", job->path, error);
}

tp_status tp_json_save(tp_context *ctx, const char *path, const json_t *value) {
  return tp_with_scratch(ctx, save, &(saving){path, value});
}
