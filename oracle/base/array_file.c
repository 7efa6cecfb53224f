/* A .npz file is a zip of .npy files. A .safetensors file is the length of a JSON header, that
 * header, and little-endian elements; one tensor of it is read as the .npy file that it could be.
 */
#include "base/dtype.h"
#include "base/file.h"
#include "base/npy_header.h"
#include "base/object.h"
#include "base/path.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>
#include <tileproof/array_file.h>
#include <tileproof/npy.h>
#include <zip.h>

enum { MAX_HEADER = 100000000, LENGTH_SIZE = 8, MOST_NAMES_SHOWN = 8 };
enum { MOST_COMPRESSION = 1100 }; /* Deflate cannot do better. */

typedef struct {
  tp_arena arena;
  const char *given, *path, *name; /* `name` is NULL if none was given. */
  tp_dtype expected;
  uint64_t size;
  FILE *file;
  zip_t *archive;
  zip_file_t *member;
  json_t *header;
  tp_array **out_array;
} reading;

static size_t choose(reading *job, const tp_strings *names) {
  tp_text list = {.arena = &job->arena};
  for (size_t i = 0; i < names->count; i++) {
    if (job->name ? strcmp(job->name, names->items[i]) == 0 : names->count == 1) return i;
    if (i <= MOST_NAMES_SHOWN)
      tp_append(&list, "%s%.60s", i ? ", " : "", i < MOST_NAMES_SHOWN ? names->items[i] : "...");
  }
  if (!names->count) TP_REJECT(&job->arena, "%s holds no array", job->path);
  if (job->name)
    TP_REJECT(&job->arena, "%s has no array called %s; it has %s", job->path, job->name,
              list.chars);
  TP_REJECT(&job->arena, "%s holds several arrays (%s); pick one with %s:NAME", job->path,
            list.chars, job->path);
}

static void parse_npy(reading *job, const void *bytes, size_t size, tp_dtype expected) {
  tp_context *ctx = job->arena.ctx;
  tp_propagate(ctx, tp_npy_parse(ctx, job->given, bytes, size, expected, job->out_array));
}

static void read_npz(reading *job) {
  job->archive = zip_open(job->path, ZIP_RDONLY, NULL);
  if (!job->archive)
    TP_REJECT(&job->arena, "%s is a zip file that is damaged or cut short", job->path);
  tp_strings names = {0};
  for (zip_int64_t i = 0; i < zip_get_num_entries(job->archive, 0); i++) {
    const char *name = zip_get_name(job->archive, (zip_uint64_t)i, 0),
               *dot = name ? strrchr(name, '.') : NULL;
    if (!dot || strcmp(dot, ".npy") != 0)
      TP_REJECT(&job->arena,
                "%s is a zip file, but not a .npz file; one of torch.save() cannot be read",
                job->path);
    TP_PUSH(&job->arena, names, tp_strndup(&job->arena, name, (size_t)(dot - name)));
  }
  const size_t position = choose(job, &names);
  zip_stat_t about;
  if (zip_stat_index(job->archive, position, 0, &about) != 0 ||
      !(job->member = zip_fopen_index(job->archive, position, 0)))
    TP_REJECT(&job->arena, "%s: %s", job->given, zip_strerror(job->archive));
  if (about.size / MOST_COMPRESSION > job->size)
    TP_REJECT(&job->arena, "%s claims to be larger than its file can hold", job->given);
  /* Reading past the end is what checks the CRC. */
  char *bytes = tp_alloc(&job->arena, about.size + 1, 1);
  if (zip_fread(job->member, bytes, about.size) != (zip_int64_t)about.size ||
      zip_fread(job->member, bytes + about.size, 1) != 0)
    TP_REJECT(&job->arena, "%s is damaged: %s", job->given, zip_file_strerror(job->member));
  parse_npy(job, bytes, about.size, job->expected);
}

static tp_dtype safetensors_type(reading *job, const char *name) {
  static const struct {
    const char *name;
    tp_dtype type;
  } types[] = {{"F64", TP_F64},        {"F32", TP_F32},          {"F16", TP_F16}, {"BF16", TP_BF16},
               {"F8_E5M2", TP_F8E5M2}, {"F8_E4M3", TP_F8E4M3FN}, {"BOOL", TP_I1}, {"I8", TP_I8},
               {"I16", TP_I16},        {"I32", TP_I32},          {"I64", TP_I64}, {"U8", TP_U8},
               {"U16", TP_U16},        {"U32", TP_U32},          {"U64", TP_U64}};
  for (size_t i = 0; i < TP_COUNT(types); i++)
    if (strcmp(name, types[i].name) == 0) return types[i].type;
  TP_REJECT(&job->arena, "%s holds %.40s, which tileproof lacks", job->given, name);
}

static void read_at(reading *job, uint64_t offset, void *out_bytes, size_t size) {
  if (fseeko(job->file, (off_t)offset, SEEK_SET) != 0 ||
      fread(out_bytes, 1, size, job->file) != size)
    tp_raise_io(job->arena.ctx, "read", job->path, errno ? errno : EIO);
}

static void read_tensor(reading *job, json_t *tensor, uint64_t data_start) {
  const char *type_name;
  json_t *sizes;
  json_int_t begin, end;
  int64_t shape[TP_MAX_RANK];
  bool is_valid = json_unpack(tensor, "{s:s, s:o, s:[II!]}", "dtype", &type_name, "shape", &sizes,
                              "data_offsets", &begin, &end) == 0 &&
                  json_is_array(sizes) && json_array_size(sizes) <= TP_MAX_RANK && begin >= 0 &&
                  begin <= end;
  for (size_t d = 0; is_valid && d < json_array_size(sizes); d++) {
    shape[d] = json_integer_value(json_array_get(sizes, d));
    is_valid = json_is_integer(json_array_get(sizes, d)) && shape[d] >= 0;
  }
  if (!is_valid)
    TP_REJECT(&job->arena, "%s has no valid dtype, shape and data_offsets", job->given);
  if ((uint64_t)end > job->size - data_start) TP_REJECT(&job->arena, "%s is cut short", job->given);
  const tp_dtype type = safetensors_type(job, type_name);
  if (tp_is_float(type) && job->expected && job->expected != type && tp_dtype_size(job->expected))
    TP_REJECT(&job->arena, "%s holds %s, not %s", job->given, tp_dtype_name(type),
              tp_dtype_name(job->expected));

  const tp_bytes head = tp_npy_format_header(&job->arena, type, '<', json_array_size(sizes), shape);
  const size_t size = (size_t)(end - begin);
  char *bytes = memcpy(tp_alloc(&job->arena, head.size + size, 1), head.data, head.size);
  read_at(job, data_start + (uint64_t)begin, bytes + head.size, size);
  parse_npy(job, bytes, head.size + size, job->expected ? job->expected : type);
}

static void read_safetensors(reading *job, const unsigned char *start) {
  uint64_t length = 0;
  for (size_t i = LENGTH_SIZE; i-- > 0;) length = length << 8 | start[i];
  if (length > MAX_HEADER || length > job->size - LENGTH_SIZE)
    TP_REJECT(&job->arena, "%s is cut short, or its header is above 100 MB", job->path);
  char *text = tp_alloc(&job->arena, length, 1);
  read_at(job, LENGTH_SIZE, text, length);
  json_error_t error;
  job->header = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
  if (!job->header) TP_REJECT(&job->arena, "%s has a malformed header: %s", job->path, error.text);
  tp_strings names = {0};
  for (void *at = json_object_iter(job->header); at; at = json_object_iter_next(job->header, at))
    if (strcmp(json_object_iter_key(at), "__metadata__") != 0)
      TP_PUSH(&job->arena, names, json_object_iter_key(at));
  const size_t position = choose(job, &names);
  read_tensor(job, json_object_get(job->header, names.items[position]), LENGTH_SIZE + length);
}

/* A name may hold colons too, so the path is the shortest start that exists. */
static void split_name(reading *job) {
  job->path = job->given;
  for (const char *colon = job->given; !tp_path_exists(job->path) && (colon = strchr(colon, ':'));
       colon++) {
    const char *start = tp_strndup(&job->arena, job->given, (size_t)(colon - job->given));
    if (tp_path_exists(start)) job->path = start, job->name = colon + 1;
  }
}

static void read_any(void *argument) {
  reading *job = argument;
  tp_context *ctx = job->arena.ctx;
  unsigned char start[LENGTH_SIZE + 1] = {0};
  struct stat about;
  split_name(job);
  /* A pipe can be read only once, and then only as a .npy file. */
  if (stat(job->path, &about) == 0 && S_ISREG(about.st_mode) &&
      (job->file = fopen(job->path, "rbe"))) {
    job->size = (uint64_t)about.st_size;
    read_at(job, 0, start, job->size < sizeof start ? job->size : sizeof start);
  }
  const bool is_npy = memcmp(start, TP_NPY_MAGIC, strlen(TP_NPY_MAGIC)) == 0;
  if (!is_npy && start[LENGTH_SIZE] == '{' && !start[LENGTH_SIZE - 1] && !start[LENGTH_SIZE - 2] &&
      memcmp(start, "PK\3\4", 4) != 0)
    read_safetensors(job, start);
  else if (memcmp(start, "PK", 2) == 0)
    read_npz(job);
  else if (job->name)
    TP_REJECT(&job->arena, "%s is no .npz or .safetensors file, so it has no names", job->path);
  else
    tp_propagate(ctx, tp_npy_read(ctx, job->path, job->expected, job->out_array));
}

tp_status tp_array_read(tp_context *ctx, const char *path, tp_dtype expected,
                        tp_array **out_array) {
  reading job = {
      .arena = {.ctx = ctx}, .given = path, .expected = expected, .out_array = out_array};
  *out_array = NULL;
  const tp_status status = tp_protect(ctx, read_any, &job);
  if (job.member) (void)zip_fclose(job.member);
  if (job.archive) zip_discard(job.archive);
  if (job.file) (void)fclose(job.file);
  json_decref(job.header);
  tp_arena_release(&job.arena);
  return status;
}
