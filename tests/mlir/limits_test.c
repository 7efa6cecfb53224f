/* Limits, the growth of memory with the input, and running out of it. */
#include "mlir/reading.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name, *start, *repeated, *message;
} excess;

#define NESTED "nested deeper than the limit"
static const excess excesses[] = {
    {"modules", "", "module {", NESTED},
    {"arrays", "#a = ", "[", NESTED},
    {"dictionaries", "#a = ", "{a = ", NESTED},
    {"dense lists", "#a = dense<", "[", NESTED},
    {"dialect attributes", "#a = ", "#iree_encoding.e<a = ", NESTED},
    {"locations", "#a = loc", "(", NESTED},
    {"tensor types", "!t = ", "tensor<", NESTED},
    {"function types", "!t = ", "(", NESTED},
    {"regions", "func.func @f() {", "tensor.generate {", NESTED},
    {"regions of unknown ops", "func.func @f() {", "\"a.b\"() ({", NESTED},
    {"resources", "{-#", "a: {", NESTED},
    {"affine expressions", "#a = affine_map<(d) -> ", "(", "deep"},
    {"dimensions", "!t = tensor<", "1x", "rank is above the limit"},
    {"digits", "#a = 0.", "1", "longer than the limit"},
};

static void is_refused_100000_deep(void **state) {
  const excess *row = *state;
  tp_arena *scratch = open_scratch();
  tp_text text = {.arena = scratch};
  tp_append(&text, "%s", row->start);
  for (int i = 0; i < 100000; i++) tp_append(&text, "%s", row->repeated);
  assert_int_equal(parse_and_lower(scratch->ctx, text.chars, text.length), TP_INVALID_INPUT);
  assert_message_has(tp_context_diagnostic(scratch->ctx), row->message);
  assert_int_equal(tp_diagnostic_line(tp_context_diagnostic(scratch->ctx)), 1);
  close_scratch(scratch);
}

static void refuses_calls_that_double(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_text text = {.arena = scratch};
  for (int i = 0; i < 100; i++)
    tp_append(&text, "func.func @f%d() { call @f%d() : () -> () call @f%d() : () -> () return }\n",
              i, i + 1, i + 1);
  tp_append(&text, "func.func @f100() { return }");
  assert_int_equal(parse_and_lower(scratch->ctx, text.chars, text.length), TP_INVALID_INPUT);
  assert_message_has(tp_context_diagnostic(scratch->ctx), "calls expand to more than the limit");
  close_scratch(scratch);
}

static void refuses_a_huge_text_without_reading_it(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  assert_int_equal(parse_and_lower(scratch->ctx, "", ((size_t)1 << 30) + 1), TP_INVALID_INPUT);
  assert_message_has(tp_context_diagnostic(scratch->ctx), "larger than the limit of 1024 MiB");
  close_scratch(scratch);
}

typedef struct {
  size_t calls, failing_call, bytes, live;
} ledger;

static void *allocate(void *user, size_t size) {
  ledger *book = user;
  if (++book->calls == book->failing_call) return NULL;
  book->bytes += size;
  book->live++;
  return malloc(size);
}

static void release(void *user, void *memory) {
  ((ledger *)user)->live--;
  free(memory);
}

static tp_status read_with(ledger *book, const char *text) {
  tp_context *ctx;
  tp_status status = tp_context_create_with_allocator(allocate, release, book, &ctx);
  if (status == TP_OK) status = parse_and_lower(ctx, text, strlen(text));
  tp_context_destroy(ctx);
  assert_int_equal(book->live, 0);
  return status;
}

static void survives_every_failed_allocation(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  const char *text = read_repository_file(scratch, "tests/mlir/cases/named.mlir");
  ledger whole = {0};
  assert_int_equal(read_with(&whole, text), TP_OK);
  for (size_t call = 1; call <= whole.calls; call++)
    assert_int_equal(read_with(&(ledger){.failing_call = call}, text), TP_NO_MEMORY);
  close_scratch(scratch);
}

#define SQUARE "tensor<?x?xf32>"

static void many_functions(tp_text *text, int count) {
  for (int i = 0; i < count; i++)
    tp_append(text, "func.func @f%d(%%x: f32) -> f32 { return %%x : f32 }\n", i);
}

/* Each op takes the one before it as the operand between `op` and `rest`. */
static void chain(tp_text *text, int count, const char *type, const char *op, const char *rest) {
  tp_append(text, "func.func @f(%%0: %s) -> %s {\n", type, type);
  for (int i = 0; i < count; i++) tp_append(text, "%%%d = %s%%%d%s\n", i + 1, op, i, rest);
  tp_append(text, "return %%%d : %s }", count, type);
}

static void many_scalar_ops(tp_text *text, int count) {
  chain(text, count, "f32", "arith.addf %0, ", " : f32");
}

static void many_matmuls(tp_text *text, int count) {
  chain(text, count, SQUARE, "linalg.matmul ins(%0, ",
        " : " SQUARE ", " SQUARE ") outs(%0 : " SQUARE ") -> " SQUARE);
}

static void many_elements(tp_text *text, int count) {
  tp_append(text, "#weights = dense<\"0x");
  for (int i = 0; i < count * 10; i++) tp_append(text, "%08X", i);
  tp_append(text, "\"> : tensor<%dxf32>", count * 10);
}

typedef struct {
  const char *name;
  void (*write)(tp_text *text, int count);
} growth;

static const growth growths[] = {{"functions", many_functions},
                                 {"scalar ops", many_scalar_ops},
                                 {"matmuls", many_matmuls},
                                 {"elements", many_elements}};

/* Arenas and tables double, so ten times the input may take up to twenty times the memory. */
static void takes_memory_in_proportion(void **state) {
  const growth *row = *state;
  tp_arena *scratch = open_scratch();
  ledger books[2] = {{0}};
  for (int i = 0; i < 2; i++) {
    tp_text text = {.arena = scratch};
    row->write(&text, i ? 10000 : 1000);
    assert_int_equal(read_with(&books[i], text.chars), TP_OK);
  }
  assert_in_range(books[1].bytes, books[0].bytes, 20 * books[0].bytes);
  close_scratch(scratch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(refuses_calls_that_double),
      cmocka_unit_test(refuses_a_huge_text_without_reading_it),
      cmocka_unit_test(survives_every_failed_allocation),
  };
  return RUN_ROWS(excesses, is_refused_100000_deep) +
         RUN_ROWS(growths, takes_memory_in_proportion) + cmocka_run_group_tests(tests, NULL, NULL);
}
