#include "verify/tiles.h"

#include "base/array.h"
#include "base/text.h"
#include "mlir/dialects/iree/encodings.h"
#include "mlir/syntax/canonical.h"

#include <string.h>
#include <tileproof/layout.h>

typedef enum { NO_TILES, SAME, UNKNOWN, DIFFERENT } agreement;

typedef struct {
  tp_arena *arena;
  const tp_func *before;
  tp_text details;
  agreement worst;
} comparison;

/* Without a `target` unless it is one whose tiles are for linalg.mmt4d. */
static tp_layout_options options_for(tp_arena *arena, const char *target) {
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  const char *ukernels = tp_target_setting(arena, target, "ukernels");
  const char *inner_tiled = tp_target_setting(arena, target, "enable_inner_tiled");
  if (inner_tiled && strcmp(inner_tiled, "true") == 0) return options;
  if (strstr(target, "\"vmvx")) options.target = "vmvx";
  if (strstr(target, "\"llvm-cpu\""))
    options.target = tp_target_setting(arena, target, "target_triple");
  options.features = tp_target_setting(arena, target, "cpu_features");
  options.has_ukernels = ukernels && !tp_lists_word("none default", ukernels);
  return options;
}

/* The shape that `tileproof layout` gives a tensor of this type, if it gives one. */
static bool choose_shape(tp_arena *arena, const tp_layout_options *options, const tp_type *plain,
                         tp_integers *out_shape) {
  tp_text text = {.arena = arena};
  const tp_type *tensor =
      tp_shaped_type(arena, TP_TYPE_TENSOR, plain->element, plain->rank, plain->shape);
  tp_append(&text, "%.*s, %s>", (int)strlen(tensor->spelling) - 1, tensor->spelling,
            tp_canonical_span(arena, plain->encoding->loc));
  /* Its tiles count elements of another width than the tensor's. */
  if (strstr(text.chars, "original_element_type")) return false;
  int64_t shape[2 * TP_MAX_RANK];
  size_t rank = 0;
  tp_encoding *encoding = NULL;
  tp_layout *layout = NULL;
  const tp_pack_geometry *pack = NULL;
  if (tp_encoding_parse(arena->ctx, "encoding", text.chars, &encoding) == TP_OK &&
      tp_layout_choose(arena->ctx, encoding, options, &layout) == TP_OK)
    pack = tp_layout_pack(layout, tp_encoding_get_fields(encoding)->operand);
  const int64_t *sizes = pack ? tp_pack_get(pack, TP_PACK_PACKED_SHAPE, &rank) : NULL;
  const bool is_chosen = pack && rank >= plain->rank && rank <= TP_COUNT(shape);
  for (size_t d = 0; is_chosen && d < rank; d++) shape[d] = sizes[d];
  tp_layout_destroy(layout);
  tp_encoding_destroy(encoding);
  for (size_t d = 0; is_chosen && d < rank; d++) TP_PUSH(arena, *out_shape, shape[d]);
  return is_chosen;
}

static agreement describe_choice(comparison *c, const tp_type *plain, const tp_type *packed) {
  const tp_layout_options options = options_for(c->arena, tp_target_of(c->arena, c->before));
  tp_integers chosen = {0};
  if (!options.target || !choose_shape(c->arena, &options, plain, &chosen)) {
    tp_append(&c->details, "; `tileproof layout` has no rule for its %s",
              options.target ? "encoding" : "target");
    return UNKNOWN;
  }
  /* Folding a reshape into a binding leaves a vector's tiles as those of a matrix of one row. */
  const bool is_one_row = chosen.count == plain->rank + 1 && packed->rank == plain->rank + 3 &&
                          packed->shape[plain->rank + 1] == 1;
  const size_t extra = is_one_row ? 2 : 0;
  bool is_same = chosen.count + extra == packed->rank;
  for (size_t d = plain->rank; is_same && d < chosen.count; d++)
    is_same = chosen.items[d] == packed->shape[d + extra];
  tp_append(&c->details,
            is_same ? ", as `tileproof layout` chooses" : "; `tileproof layout` chooses ");
  if (!is_same && chosen.count == plain->rank) tp_append(&c->details, "none");
  if (!is_same && chosen.count > plain->rank)
    tp_append_list(&c->details, chosen.items + plain->rank, chosen.count - plain->rank);
  tp_append(&c->details, " for %s%s%s", options.target, options.features ? " " : "",
            options.features ? options.features : "");
  return is_same ? SAME : DIFFERENT;
}

static void compare(comparison *c, const char *role, size_t position, const tp_type *plain,
                    const tp_type *packed) {
  if (!plain->encoding || !tp_is_iree_encoding(plain->encoding) || packed->encoding ||
      packed->rank <= plain->rank)
    return;
  tp_append(&c->details, "  %-8s%s %zu has ", c->worst == NO_TILES ? "tiles" : "", role, position);
  tp_append_list(&c->details, packed->shape + plain->rank, packed->rank - plain->rank);
  const agreement found = describe_choice(c, plain, packed);
  tp_append(&c->details, "\n");
  if (found > c->worst) c->worst = found;
}

typedef struct {
  tp_arena *arena;
  tp_types types;
} bindings;

static void note_binding(const tp_operation *op, void *user) {
  bindings *found = user;
  if (op->results.count == 1 && strstr(op->name, "binding.subspan"))
    TP_PUSH(found->arena, found->types, op->results.items[0]->type);
}

static void compare_all(comparison *c, const char *role, const tp_types *old, const tp_types *new) {
  for (size_t i = 0; old->count == new->count &&i < old->count; i++)
    compare(c, role, i, old->items[i], new->items[i]);
}

tp_tile_comparison tp_compare_tiles(tp_arena *arena, const tp_func *before, const tp_func *after) {
  static const char *const summaries[] = {NULL, "same", "unknown", "different"};
  comparison c = {arena, before, {.arena = arena}, NO_TILES};
  const tp_ssa_list *old = &before->body->arguments, *new = &after->body->arguments;
  for (size_t i = 0; old->count == new->count &&i < old->count; i++)
    compare(&c, "argument", i, old->items[i]->type, new->items[i]->type);
  compare_all(&c, "result", &before->result_types, &after->result_types);
  bindings bound[] = {{.arena = arena}, {.arena = arena}};
  tp_walk_ops(before->body, note_binding, &bound[0]);
  tp_walk_ops(after->body, note_binding, &bound[1]);
  compare_all(&c, "binding", &bound[0].types, &bound[1].types);
  return (tp_tile_comparison){tp_text_string(&c.details), summaries[c.worst]};
}
