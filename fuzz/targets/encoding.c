/* Reads the input as a map and as an encoding. An encoding must print as text that reads back,
 * and each layout of it must give MLIR that parses. */
#include <stdlib.h>
#include <string.h>
#include <tileproof/tileproof.h>

static void check(bool condition) {
  if (!condition) abort();
}

static void try_map(tp_context *ctx, const char *text) {
  tp_map *map, *simpler;
  if (tp_map_parse(ctx, text, &map) != TP_OK) return;
  check(tp_map_simplify(ctx, map, NULL, &simpler) != TP_NO_MEMORY);
  tp_map_destroy(simpler);
  tp_map_destroy(map);
}

static void try_layout(tp_context *ctx, const tp_encoding *encoding, tp_era rule) {
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  options.target = rule == TP_ERA_2024 ? "x86_64" : "vmvx";
  options.rule = rule;
  options.has_ukernels = true;
  tp_layout *layout;
  tp_program *program;
  if (tp_layout_choose(ctx, encoding, &options, &layout) != TP_OK) return;
  if (tp_layout_emit(ctx, layout, false, &program) == TP_OK) {
    const char *text = tp_program_text(program, TP_PROGRAM_PACKED);
    tp_module *module;
    check(tp_module_parse(ctx, "packed", text, strlen(text), &module) == TP_OK);
    tp_module_destroy(module);
  }
  tp_program_destroy(program);
  tp_layout_destroy(layout);
}

static void try_encoding(tp_context *ctx, const char *text) {
  tp_encoding *encoding, *again;
  if (tp_encoding_parse(ctx, "input", text, &encoding) != TP_OK) return;
  if (tp_encoding_parse(ctx, "printed", tp_encoding_text(encoding), &again) != TP_OK)
    check(strstr(tp_diagnostic_message(tp_context_diagnostic(ctx)), "deep") != NULL);
  else
    check(tp_encoding_get_fields(again)->operand == tp_encoding_get_fields(encoding)->operand);
  for (tp_era rule = TP_ERA_2023; rule <= TP_ERA_CURRENT; rule++) try_layout(ctx, encoding, rule);
  tp_encoding_destroy(again);
  tp_encoding_destroy(encoding);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  tp_context *ctx;
  char *text = strndup(size ? (const char *)bytes : "", size);
  check(tp_context_create(&ctx) == TP_OK && text);
  try_map(ctx, text);
  try_encoding(ctx, text);
  tp_context_destroy(ctx);
  free(text);
  return 0;
}
