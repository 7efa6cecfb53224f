/* Files here are put together by hand from NumPy's description of its format. */
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/npy.h>
#include <tileproof/number.h>
#include <unistd.h>

#define HEADER(descr, order, shape)                                                                \
  "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"
#define BYTES(text) text, sizeof(text) - 1

typedef struct {
  const char *name;
  size_t version;
  const char *header, *data;
  size_t data_size;
  tp_dtype expected;
  const char *outcome; /* The type and the elements, or words of the error. */
} file;

static const file accepted[] = {
    {"little-endian", 1, HEADER("<f4", "False", "(2,)"), BYTES("\0\0\xC0\x3F\0\0\x80\xFF"), 0,
     "f32 1.5 -inf"},
    {"big-endian", 1, HEADER(">i2", "False", "(2,)"), BYTES("\1\2\xFF\xFE"), 0, "i16 258 -2"},
    {"version 2", 2, HEADER("<f2", "False", "()"), BYTES("\0\x3C"), 0, "f16 1"},
    {"version 3", 3, HEADER(">f8", "False", "(1,)"), BYTES("\x40\0\0\0\0\0\0\0"), 0, "f64 2"},
    {"Fortran order", 1, HEADER("|u1", "True", "(2, 1, 3)"), BYTES("\1\4\2\5\3\6"), 0,
     "ui8 1 2 3 4 5 6"},
    {"empty", 1, HEADER("<i8", "True", "(4, 0)"), BYTES(""), TP_INDEX, "index"},
    {"Python 2", 1, "{\"shape\":(1L,1L),\"fortran_order\":False,\"descr\":\"|b1\"}", BYTES("\2"), 0,
     "i1 true"},
    {"bfloat16", 1, HEADER("<V2", "False", "(1,)"), BYTES("\xC0\x3F"), TP_BF16, "bf16 1.5"},
    {"big-endian bfloat16", 1, HEADER(">V2", "False", "(1,)"), BYTES("\x3F\xC0"), TP_BF16,
     "bf16 1.5"},
    {"float8_e4m3fn", 1, HEADER("<V1", "False", "(1,)"), BYTES("\x7E"), TP_F8E4M3FN,
     "f8E4M3FN 448"},
    {"float8_e5m2", 1, HEADER("<f1", "False", "(1,)"), BYTES("\x3C"), 0, "f8E5M2 1"},
    {"int4", 1, HEADER("<V1", "False", "(2,)"), BYTES("\x0F\x07"), TP_I4, "i4 -1 7"},
    {"int8 for i4", 1, HEADER("|i1", "False", "(2,)"), BYTES("\xF8\x0F"), TP_I4, "i4 -8 -1"},
    {"uint8 for i8", 1, HEADER("|u1", "False", "(1,)"), BYTES("\xFF"), TP_I8, "i8 -1"},
};

static const file refused[] = {
    {"version 4", 4, HEADER("<f4", "False", "()"), BYTES("1234"), 0, "version"},
    {"cut short", 1, HEADER("<f4", "False", "(1000000000000,)"), BYTES("1234"), 0, "cut short"},
    {"two arrays", 1, HEADER("<f4", "False", "()"), BYTES("12345"), 0, "more than one array"},
    {"overflow", 1, HEADER("<f4", "False", "(4294967296, 4294967296)"), BYTES(""), 0, "too large"},
    {"long size", 1, HEADER("<f4", "False", "(99999999999999999999,)"), BYTES(""), 0, "too large"},
    {"negative", 1, HEADER("<f4", "False", "(-1,)"), BYTES(""), 0, "expected a size"},
    {"rank 33", 1,
     HEADER("<f4", "False", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"),
     BYTES("1234"), 0, "rank"},
    {"other type", 1, HEADER("<f8", "False", "()"), BYTES("12345678"), TP_F32,
     "holds f64, not f32"},
    {"integers for f16", 1, HEADER("<u2", "False", "()"), BYTES("12"), TP_F16,
     "holds ui16, not f16"},
    {"untyped", 1, HEADER("<V2", "False", "()"), BYTES("12"), 0, "no type is expected"},
    {"bfloat16 for f16", 1, HEADER("<V2", "False", "()"), BYTES("12"), TP_F16, "untyped 2-byte"},
    {"too wide", 1, HEADER("|i1", "False", "()"), BYTES("\x10"), TP_I4, "does not fit in i4"},
    {"long double", 1, HEADER("<f16", "False", "(0,)"), BYTES(""), 0, "lacks"},
    {"objects", 1, HEADER("|O", "False", "()"), BYTES(""), 0, "something other than"},
    {"records", 1, "{'descr': [('a', '<f4')]}", BYTES(""), 0, "records"},
    {"missing key", 1, "{'descr': '<f4'}", BYTES(""), 0, "lacks descr, fortran_order or shape"},
    {"unknown key", 1, "{'size': 1}", BYTES(""), 0, "expected descr"},
    {"open string", 1, "{'descr", BYTES(""), 0, "closed string"},
    {"bad order", 1, HEADER("<f4", "0", "()"), BYTES(""), 0, "True or False"},
};

static size_t assemble(const file *row, char *out_bytes) {
  const size_t length = strlen(row->header), text_at = row->version == 1 ? 10 : 12;
  const char start[12] = {'\x93', 'N', 'U', 'M', 'P', 'Y', (char)row->version, 0, (char)length};
  memcpy(out_bytes, start, text_at);
  memcpy(out_bytes + text_at, row->header, length + 1);
  memcpy(out_bytes + text_at + length, row->data, row->data_size);
  return text_at + length + row->data_size;
}

static void expect_contents(const tp_array *array, const char *expected) {
  char text[256], element[TP_ELEMENT_TEXT_SIZE];
  int length = snprintf(text, sizeof text, "%s", tp_dtype_name(tp_array_dtype(array)));
  for (size_t i = 0; i < tp_array_count(array); i++) {
    tp_element_text(tp_array_dtype(array), tp_array_data(array), i, element);
    length += snprintf(text + length, sizeof text - (size_t)length, " %s", element);
  }
  assert_string_equal(text, expected);
}

static void reads_and_writes_back(void **state) {
  const file *row = *state;
  char bytes[512], path[] = "npy-test-XXXXXX";
  tp_context *ctx;
  tp_array *array, *again;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  const size_t size = assemble(row, bytes);
  for (size_t cut = 0; cut < size; cut++)
    assert_int_equal(tp_npy_parse(ctx, "x.npy", bytes, cut, row->expected, &array),
                     TP_INVALID_INPUT);
  assert_int_equal(tp_npy_parse(ctx, "x.npy", bytes, size, row->expected, &array), TP_OK);
  expect_contents(array, row->outcome);

  assert_int_equal(close(mkstemp(path)), 0);
  assert_int_equal(tp_npy_write(ctx, path, array), TP_OK);
  assert_int_equal(tp_npy_read(ctx, path, tp_array_dtype(array), &again), TP_OK);
  assert_int_equal(unlink(path), 0);
  expect_contents(again, row->outcome);
  assert_int_equal(tp_array_rank(again), tp_array_rank(array));
  tp_array_destroy(again);
  assert_int_equal(tp_npy_read(ctx, path, 0, &again), TP_IO_ERROR);
  assert_int_equal(tp_npy_write(ctx, "no/such/folder.npy", array), TP_IO_ERROR);
  tp_array_destroy(array);
  tp_context_destroy(ctx);
}

static void names_the_cause(void **state) {
  const file *row = *state;
  char bytes[512];
  tp_context *ctx;
  tp_array *array;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(tp_npy_parse(ctx, "x.npy", bytes, assemble(row, bytes), row->expected, &array),
                   TP_INVALID_INPUT);
  assert_null(array);
  const char *message = tp_diagnostic_message(tp_context_diagnostic(ctx));
  if (!strstr(message, row->outcome) || !strstr(message, "x.npy")) fail_msg("%s", message);
  tp_context_destroy(ctx);
}

int main(void) {
  return RUN_ROWS(accepted, reads_and_writes_back) + RUN_ROWS(refused, names_the_cause);
}
