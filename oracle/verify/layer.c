#include "verify/layer.h"

#include "core/print.h"
#include "mlir/syntax/ir.h"

#include <ctype.h>

enum { LONGEST_FORMULA = 2000, LONGEST_SHOWN = 200, CONTEXT = 24, MOST_INLINED = 24 };

tp_loc tp_loc_of_parting(const tp_conclusion *c, tp_side side) {
  const tp_tensor *tensor = c->parting->first[side]->node->tensor;
  const tp_definition *definition = tp_definition_of(c->tester->sides[side], tensor);
  return definition ? definition->loc : tensor->loc;
}

/* Formulas */

typedef struct {
  const tp_conclusion *conclusion;
  tp_side side;
  size_t inlined_count;
} naming;

/* A tensor that prints as its name in `before`, or else in its own function. */
static const tp_tensor *named_like(const naming *n, const tp_placed *placed) {
  const tp_tester *tester = n->conclusion->tester;
  const tp_tensor *tensor = placed->node->tensor;
  const bool has_twin =
      n->side == TP_AFTER && placed->nearest && tp_hold_the_same(placed, placed->nearest);
  const tp_tensor *original = has_twin ? placed->nearest->node->tensor : tensor;
  const tp_definition *definition =
      tp_definition_of(tester->sides[has_twin ? TP_BEFORE : n->side], original);
  if (!definition || !definition->value || original->name) return original;
  tp_tensor *named =
      tp_tensor_create(tester->core, TP_TENSOR_ARGUMENT, tensor->type, tensor->rank, tensor->shape);
  named->name = definition->value->name;
  return named;
}

/* Writes out each tensor that has no match, and names those that have one. */
static const tp_expr *visit_read(tp_rewriter *rewriter, const tp_expr *expr) {
  naming *n = rewriter->user;
  if (expr->kind != TP_EXPR_READ || expr->tensor->kind != TP_TENSOR_COMPUTED) return NULL;
  const tp_tensor *tensor = expr->tensor;
  const tp_placed *placed = tp_placed_tensor(n->conclusion->parting, n->side, tensor);
  const bool is_shared = placed && placed->standing == TP_STANDING_MATCHED &&
                         (n->side == TP_AFTER || tp_is_counterpart(n->conclusion->parting, placed));
  if (!is_shared && n->inlined_count++ < MOST_INLINED)
    return tp_rewrite(rewriter, tp_substitute(rewriter->core, tensor->body, tensor->params,
                                              expr->args, expr->arg_count));
  const tp_expr *read = tp_rewrite_args(rewriter, expr);
  return placed && read->kind == TP_EXPR_READ
             ? tp_read_params(rewriter->core, named_like(n, placed), read->args)
             : read;
}

static const char *text_of(tp_core *core, const tp_expr *formula) {
  tp_text text = {.arena = core->arena};
  if (formula) tp_print_expr(&text, formula, LONGEST_FORMULA);
  return tp_text_string(&text);
}

static const char *formula_of(const tp_conclusion *c, tp_side side) {
  tp_core *core = c->tester->core;
  naming n = {c, side, 0};
  tp_rewriter rewriter = {.core = core, .visit = visit_read, .user = &n};
  const tp_tensor *tensor = c->parting->first[side]->node->tensor;
  const tp_expr *body = tensor->body;
  if (tensor->loop) return "(a loop)";
  return text_of(core, body ? tp_rewrite(&rewriter, body) : NULL);
}

static bool is_in_word(char letter) {
  return isalnum((unsigned char)letter) || letter == '%' || letter == '.' || letter == '_';
}

/* Leaves out what both formulas start and end with, but for a few words. */
static const char *differing_part(tp_arena *arena, const char *own, const char *other) {
  const size_t length = strlen(own), other_length = strlen(other);
  size_t start = 0, tail = 0;
  while (own[start] && own[start] == other[start]) start++;
  while (start + tail < length && start + tail < other_length &&
         own[length - 1 - tail] == other[other_length - 1 - tail])
    tail++;
  start = start > CONTEXT ? start - CONTEXT : 0;
  size_t end = tail > CONTEXT ? length - tail + CONTEXT : length;
  if (end - start > LONGEST_SHOWN) end = start + LONGEST_SHOWN;
  while (start > 0 && is_in_word(own[start - 1])) start--;
  while (end < length && is_in_word(own[end])) end++;
  return tp_format(arena, "%s%.*s%s", start ? "... " : "", (int)(end - start), own + start,
                   end < length ? " ..." : "");
}

/* A frontend names each file of a call stack by its whole path. The last two parts are enough. */
static const char *with_short_paths(tp_arena *arena, const char *location) {
  tp_text text = {.arena = arena};
  for (size_t length; *location; location += length) {
    length = strcspn(location + 1, "\"") + 1;
    size_t start = length;
    for (int slashes = 0; start > 0 && slashes < 2;) slashes += location[--start] == '/';
    const bool is_cut = start > 1 && location[0] == '"' && location[1] == '/';
    tp_append(&text, "%s%.*s", is_cut ? "\"..." : "", (int)(length - (is_cut ? start : 0)),
              location + (is_cut ? start : 0));
  }
  return tp_text_string(&text);
}

/* Both sides */

static void append_sides(tp_text *details, const tp_conclusion *c, const tp_loc locs[2],
                         const char *const formulas[2]) {
  tp_report *report = c->report;
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    if (!locs[side].source) continue;
    const char *part = differing_part(c->storage, formulas[side], formulas[!side]);
    const char *origin = tp_frontend_location(c->storage, c->funcs[side], locs[side]);
    report->first_differences[side] = tp_diagnostic_create(c->storage, locs[side], part);
    report->frontend_locations[side] = origin;
    tp_append(details, "    %-8s%s:%zu%s%s\n", side == TP_BEFORE ? "before" : "after",
              locs[side].source->name, tp_loc_line(locs[side]), origin ? ", from " : "",
              origin ? with_short_paths(c->storage, origin) : "");
    if (*part) tp_append(details, "            %s\n", part);
  }
}

void tp_append_parting(tp_text *details, const tp_conclusion *c) {
  const tp_tensor *first = c->parting->first[TP_AFTER]->node->tensor;
  tp_loc locs[2] = {{0}};
  const char *formulas[2] = {"", ""};
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    if (!c->parting->first[side]) continue;
    locs[side] = tp_loc_of_parting(c, side);
    formulas[side] = formula_of(c, side);
  }
  const tp_definition *wrong = tp_definition_of(c->tester->sides[TP_AFTER], first);
  tp_append(details, "  first   %s is the first tensor that differs or has no counterpart\n",
            wrong && wrong->value ? wrong->value->name : "this");
  append_sides(details, c, locs, formulas);
}

void tp_append_open_lemma(tp_text *details, const tp_conclusion *c) {
  const tp_prover *prover = c->tester->prover;
  for (size_t i = 0; i < prover->cut_points.count; i++) {
    const tp_cut_point *point = &prover->cut_points.items[i];
    if (!point->is_open) continue;
    append_sides(details, c, (tp_loc[]){point->before_loc, point->after_loc},
                 (const char *[]){text_of(prover->core, point->before_formula),
                                  text_of(prover->core, point->after_formula)});
    return;
  }
}
