#include "cli/hints.h"

#include "cli/shapes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_NAME = 256, MAX_RANK = 32 };

typedef struct cli_hint_storage {
  char name[MAX_NAME];
  int64_t shape[MAX_RANK];
} storage;

/* Starts a hint from "NAME=VALUE". Returns the value, or NULL. */
static const char *start_hint(cli_hints *given, const char *text) {
  char *name = given->storage[given->count].name;
  const size_t length = strcspn(text, "=");
  given->hints[given->count++].argument = name;
  if (!length || length >= MAX_NAME || !text[length]) return NULL;
  memcpy(name, text, length);
  return text + length + 1;
}

/* A file without a name is for the next argument, as with `run`. */
static void read_sample(cli_hints *given, const char *text, size_t *position) {
  const size_t at = given->count;
  const char *path = start_hint(given, text);
  if (!path || access(text, F_OK) == 0) {
    (void)snprintf(given->storage[at].name, MAX_NAME, "%zu", (*position)++);
    path = text;
  }
  given->hints[at].sample_file = path;
}

static bool read_sizes(cli_hints *given, const char *text) {
  tp_input_hint *hint = &given->hints[given->count];
  int64_t *shape = given->storage[given->count].shape;
  const char *at = start_hint(given, text);
  hint->shape = shape;
  while (at && hint->rank < MAX_RANK && cli_read_size(&at, &shape[hint->rank++])) {
    if (!*at) return true;
    if (*at++ != 'x') return false;
  }
  return false;
}

static bool read_range(cli_hints *given, const char *text) {
  tp_input_hint *hint = &given->hints[given->count];
  const char *at = start_hint(given, text);
  char *end;
  if (!at) return false;
  hint->has_range = true;
  hint->low = strtod(at, &end);
  if (end == at || *end != ':') return false;
  hint->high = strtod(at = end + 1, &end);
  return end != at && !*end;
}

bool cli_read_hints(const cli *run, cli_hints *given) {
  const size_t most = given->samples.count + given->sizes.count + given->ranges.count + 1;
  given->hints = calloc(most, sizeof *given->hints);
  given->storage = calloc(most, sizeof *given->storage);
  if (!given->hints || !given->storage) return cli_error(run, "out of memory"), false;
  for (size_t i = 0, position = 0; i < given->samples.count; i++)
    read_sample(given, given->samples.items[i], &position);
  for (size_t i = 0; i < given->sizes.count; i++)
    if (!read_sizes(given, given->sizes.items[i]))
      return cli_error(run, "--size wants an argument and its sizes, like ids=2x128, not '%s'",
                       given->sizes.items[i]),
             false;
  for (size_t i = 0; i < given->ranges.count; i++)
    if (!read_range(given, given->ranges.items[i]))
      return cli_error(run, "--range wants an argument and two numbers, like ids=0:30521, not '%s'",
                       given->ranges.items[i]),
             false;
  return true;
}

void cli_release_hints(cli_hints *given) {
  free(given->samples.items);
  free(given->sizes.items);
  free(given->ranges.items);
  free(given->hints);
  free(given->storage);
}
