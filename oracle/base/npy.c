#include "base/dtype.h"
#include "base/file.h"
#include "base/npy_header.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <tileproof/npy.h>

static const char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

typedef struct {
  tp_arena scratch, storage;
  const char *name;
  const char *bytes; /* NULL to read the file called `name`. */
  size_t size;
  tp_dtype expected;
  tp_array *array;
} reading;

static bool is_numpy_float(tp_dtype type) {
  return type == TP_F64 || type == TP_F32 || type == TP_F16;
}

/* TP_DTYPE_NONE for untyped bytes and for sizes that tileproof lacks. */
static tp_dtype described_type(const tp_npy_header *header) {
  const size_t size = header->item_size;
  if (size != 1 && size != 2 && size != 4 && size != 8) return TP_DTYPE_NONE;
  switch (header->kind) {
  case 'b': return size == 1 ? TP_I1 : TP_DTYPE_NONE;
  case 'i': return TP_INT(8 * size);
  case 'u': return TP_UINT(8 * size);
  case 'f': /* ml_dtypes gives the kind f to one of its 8-bit floats. */
    return size == 8 ? TP_F64 : size == 4 ? TP_F32 : size == 2 ? TP_F16 : TP_F8E5M2;
  default: return TP_DTYPE_NONE;
  }
}

static tp_dtype resolve_type(const reading *file, const tp_npy_header *header) {
  tp_context *ctx = file->scratch.ctx;
  const tp_dtype described = described_type(header), wanted = file->expected;
  if (wanted && !tp_dtype_size(wanted))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%u is no element type", wanted);
  if (header->kind == 'V') {
    const bool numpy_lacks_it =
        tp_is_float(wanted) ? !is_numpy_float(wanted) : tp_dtype_bits(wanted) < 8;
    if (wanted && numpy_lacks_it && tp_dtype_size(wanted) == header->item_size) return wanted;
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s holds untyped %zu-byte elements, %s%s",
             file->name, header->item_size, wanted ? "not " : "and no type is expected",
             wanted ? tp_dtype_name(wanted) : "");
  }
  if (!described)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s holds NumPy's %c%zu, which tileproof lacks",
             file->name, header->kind, header->item_size);
  if (!wanted || wanted == described) return described;
  /* PyTorch can hand NumPy such floats only as integers of their size. */
  if (tp_is_float(wanted) && !is_numpy_float(wanted) && tp_is_integer(described) &&
      tp_dtype_bits(described) == tp_dtype_bits(wanted))
    return wanted;
  if (!tp_is_float(wanted) && tp_dtype_bits(described) >= tp_dtype_bits(wanted) &&
      !tp_is_float(described) && tp_dtype_size(wanted) == header->item_size)
    return wanted;
  tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s holds %s, not %s", file->name,
           tp_dtype_name(described), tp_dtype_name(wanted));
}

static void copy_from_fortran_order(tp_array *array, const char *elements, size_t item_size) {
  int64_t index[TP_MAX_RANK] = {0};
  size_t strides[TP_MAX_RANK], from = 0;
  for (size_t d = 0; d < array->rank; d++)
    strides[d] = d ? strides[d - 1] * (size_t)array->shape[d - 1] : item_size;
  for (size_t i = 0; i < array->count; i++) {
    memcpy((char *)array->data + i * item_size, elements + from, item_size);
    for (size_t d = array->rank; d-- > 0;) {
      from += strides[d];
      if (++index[d] < array->shape[d]) break;
      from -= strides[d] * (size_t)index[d];
      index[d] = 0;
    }
  }
}

static void swap_bytes(tp_array *array, size_t item_size) {
  char *item = array->data;
  for (size_t i = 0; i < array->count; i++, item += item_size) {
    for (size_t low = 0, high = item_size - 1; low < high; low++, high--) {
      const char kept = item[low];
      item[low] = item[high];
      item[high] = kept;
    }
  }
}

/* An integer type that is narrower than its bytes takes values of either sign that fit. */
static void normalize_narrow_integers(const reading *file, const tp_npy_header *header) {
  const tp_array *array = file->array;
  const unsigned bits = tp_dtype_bits(array->type), held_bits = 8 * (unsigned)header->item_size;
  if (tp_is_float(array->type) || bits == held_bits) return;
  for (size_t i = 0; i < array->count; i++) {
    int64_t value = tp_load(TP_INT(held_bits), array->data, i).integer;
    if (header->kind == 'b') value = value != 0;
    const bool fits = (uint64_t)value == tp_zero_extend((uint64_t)value, bits) ||
                      (header->kind == 'i' && value == tp_sign_extend((uint64_t)value, bits));
    if (!fits && header->kind != 'V')
      tp_raise(file->scratch.ctx, TP_INVALID_INPUT, TP_NOWHERE,
               "%s: element %zu does not fit in %s", file->name, i, tp_dtype_name(array->type));
    tp_store(array->type, array->data, i, (tp_number){tp_sign_extend((uint64_t)value, bits)});
  }
}

static void read_array(void *argument) {
  reading *file = argument;
  tp_context *ctx = file->scratch.ctx;
  if (!file->bytes)
    file->bytes = tp_read_file(&file->scratch, file->name, PTRDIFF_MAX / 2, &file->size);
  const tp_npy_header header = tp_npy_parse_header(ctx, file->name, file->bytes, file->size);
  const tp_dtype type = resolve_type(file, &header);

  const size_t present = file->size - header.data_offset;
  int64_t count;
  size_t needed;
  if (!tp_count_elements(header.shape, header.rank, &count) ||
      __builtin_mul_overflow(count, header.item_size, &needed))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s: its shape is too large", file->name);
  if (present != needed)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s %s: its shape needs %zu bytes, and it has %zu",
             file->name, present < needed ? "is cut short" : "holds more than one array", needed,
             present);

  file->array = tp_array_new(&file->storage, type, header.rank, header.shape);
  if (header.is_fortran_order)
    copy_from_fortran_order(file->array, file->bytes + header.data_offset, header.item_size);
  else
    memcpy(file->array->data, file->bytes + header.data_offset, needed);
  if (strchr("<>", header.byte_order) && header.byte_order != native_order)
    swap_bytes(file->array, header.item_size);
  normalize_narrow_integers(file, &header);
  file->array->storage = file->storage;
}

static tp_status load(tp_context *ctx, reading file, tp_array **out_array) {
  file.scratch.ctx = file.storage.ctx = ctx;
  const tp_status status = tp_protect(ctx, read_array, &file);
  tp_arena_release(&file.scratch);
  if (status != TP_OK) tp_arena_release(&file.storage);
  *out_array = status == TP_OK ? file.array : NULL;
  return status;
}

tp_status tp_npy_read(tp_context *ctx, const char *path, tp_dtype expected, tp_array **out_array) {
  return load(ctx, (reading){.name = path, .expected = expected}, out_array);
}

tp_status tp_npy_parse(tp_context *ctx, const char *name, const void *bytes, size_t size,
                       tp_dtype expected, tp_array **out_array) {
  return load(
      ctx, (reading){.name = name, .bytes = size ? bytes : "", .size = size, .expected = expected},
      out_array);
}

typedef struct {
  tp_arena scratch;
  const char *path;
  const tp_array *array;
} writing;

tp_bytes tp_npy_format_header(tp_arena *arena, tp_dtype type, char byte_order, size_t rank,
                              const int64_t *shape) {
  enum { PREFIX_SIZE = 10, ALIGNMENT = 64 };
  const size_t item_size = tp_dtype_size(type);
  const char *kind = tp_is_unsigned(type) ? "u" : "i";
  if (type == TP_I1) kind = "b";
  if (tp_is_float(type)) kind = is_numpy_float(type) ? "f" : "V";
  tp_text text = {.arena = arena};
  tp_append(&text, TP_NPY_MAGIC "....{'descr': '%c%s%zu', 'fortran_order': False, 'shape': (",
            item_size == 1 ? '|' : byte_order, kind, item_size);
  for (size_t d = 0; d < rank; d++) tp_append(&text, "%s%" PRId64, d ? ", " : "", shape[d]);
  tp_append(&text, "%s), }", rank == 1 ? "," : "");
  tp_append(&text, "%*s\n", (int)(ALIGNMENT - 1 - text.length % ALIGNMENT), "");
  const size_t length = text.length - PREFIX_SIZE;
  const unsigned char version_and_length[] = {1, 0, (unsigned char)length,
                                              (unsigned char)(length >> 8)};
  memcpy(text.chars + strlen(TP_NPY_MAGIC), version_and_length, sizeof version_and_length);
  return (tp_bytes){text.chars, text.length};
}

static void write_array(void *argument) {
  writing *file = argument;
  const tp_array *array = file->array;
  const tp_bytes parts[] = {
      tp_npy_format_header(&file->scratch, array->type, native_order, array->rank, array->shape),
      {array->data, array->count * tp_dtype_size(array->type)}};
  const int error = tp_write_file(file->path, parts, TP_COUNT(parts));
  if (error) tp_raise_io(file->scratch.ctx, "write", file->path, error);
}

tp_status tp_npy_write(tp_context *ctx, const char *path, const tp_array *array) {
  writing file = {{.ctx = ctx}, path, array};
  const tp_status status = tp_protect(ctx, write_array, &file);
  tp_arena_release(&file.scratch);
  return status;
}
