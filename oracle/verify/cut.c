/* The layer ends at the first pair of tensors past the fault that stand for each other. From there
 * both sides are followed back to tensors that held the same numbers, which become the arguments.
 * The ops in between are copied from the text as they stand. */
#include "verify/cut.h"

#include "base/lines.h"
#include "base/stack.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/tokens.h"

#include <inttypes.h>

/* A smaller constant is copied, and stays readable. */
enum { LEAST_WEIGHT_ELEMENTS = 64 };

/* A tensor of `before` that may become an argument of both functions. */
typedef struct {
  const tp_tensor *tensor;
  const tp_ssa *values[2]; /* One by which each side reached it, or NULL. */
  size_t number;
} entry;

typedef struct {
  const tp_ssa *value;
  const entry *source;
} use;

typedef struct {
  const tp_func *func; /* The one whose block holds the layer. */
  const tp_ssa *output;
  tp_table tensors; /* By value. */
  tp_table kept;    /* The ops of the layer. */
  TP_LIST(use) uses;
  tp_table is_in_block;
} side;

typedef struct {
  const tp_conclusion *conclusion;
  tp_arena *arena;
  side sides[2];
  tp_side at;
  tp_table shared; /* From a tensor of either side to that of `before` with the same numbers. */
  tp_table opened; /* Shared tensors that are computed within the layer all the same. */
  TP_LIST(entry *) entries;
  const tp_correspondence *relayout; /* Of the outputs, unless they have one layout. */
  bool is_impossible;
} cutter;

/* Where it ends */

static bool differs(const cutter *k, tp_side at, const tp_tensor *tensor) {
  const tp_placed *placed = tp_placed_tensor(k->conclusion->parting, at, tensor);
  return placed && placed->standing == TP_STANDING_DIFFERENT;
}

static bool depends_on(tp_arena *arena, const tp_node *node, const tp_node *source) {
  tp_table seen = {.arena = arena};
  TP_LIST(const tp_node *) pending = {0};
  TP_PUSH(arena, pending, node);
  while (pending.count) {
    node = pending.items[--pending.count];
    if (node == source) return true;
    tp_table_entry *visit = tp_table_entry_at(&seen, node);
    for (size_t i = 0; !visit->value && node->depth > source->depth && i < node->sources.count; i++)
      TP_PUSH(arena, pending, node->sources.items[i]);
    visit->value = node;
  }
  return false;
}

static bool is_static(const tp_tensor *tensor) {
  for (size_t d = 0; d < tensor->rank; d++)
    if (!tp_is_constant(tensor->shape[d])) return false;
  return tensor->rank > 0;
}

static bool is_identity(const tp_correspondence *pair) {
  bool is_same = pair->before->rank == pair->after->rank && tp_is_true(pair->guard);
  for (size_t d = 0; is_same && d < pair->after->rank; d++)
    is_same = pair->before->shape[d] == pair->after->shape[d] &&
              (pair->map[d] == pair->index[d] || pair->index[d]->high == 0);
  return is_same;
}

/* As the result of an affine map of the lemma's index. False if it is none. */
static bool append_affine(tp_text *text, const tp_correspondence *pair, const tp_expr *index) {
  for (size_t d = 0; d < pair->after->rank; d++)
    if (index == pair->index[d]) return tp_append(text, "d%zu", d), true;
  const bool divides = tp_is_op(index, TP_OP_FLOORDIV) || tp_is_op(index, TP_OP_FLOORMOD);
  bool is_affine = divides ? tp_is_constant(index->args[1])
                           : index->kind == TP_EXPR_SUM || tp_is_constant(index);
  tp_append(text, "(");
  for (size_t i = 0; is_affine && i < (divides ? 1 : index->arg_count); i++) {
    is_affine = append_affine(text, pair, index->args[i]);
    if (!divides) tp_append(text, " * %" PRId64 " + ", index->coefficients[i]);
  }
  if (divides) tp_append(text, index->op == TP_OP_FLOORDIV ? " floordiv " : " mod ");
  tp_append(text, "%" PRId64 ")", (divides ? index->args[1] : index)->number.integer);
  return is_affine;
}

static bool can_relayout(tp_arena *arena, const tp_correspondence *pair) {
  bool can = tp_is_true(pair->guard) && is_static(pair->after);
  for (size_t d = 0; can && d < pair->before->rank; d++)
    can = append_affine(&(tp_text){.arena = arena}, pair, pair->map[d]);
  return can;
}

static bool choose_outputs(cutter *k, const tp_tensor *before, const tp_tensor *after) {
  const tp_parting *parting = k->conclusion->parting;
  if (!differs(k, TP_BEFORE, before) || !differs(k, TP_AFTER, after) ||
      !depends_on(k->arena, tp_placed_tensor(parting, TP_AFTER, after)->node,
                  parting->first[TP_AFTER]->node))
    return false;
  for (tp_side at = TP_BEFORE; at <= TP_AFTER; at++) {
    const tp_tensor *tensor = at == TP_BEFORE ? before : after;
    const tp_definition *made = tp_definition_of(k->conclusion->tester->sides[at], tensor);
    if (!made || !made->value || made->tensor->rank != tensor->rank) return false;
    k->sides[at].output = made->value;
  }
  return true;
}

static bool find_outputs(cutter *k) {
  const tp_prover *prover = k->conclusion->tester->prover;
  for (size_t i = 0; i < prover->cut_points.count; i++) {
    const tp_correspondence *pair = &prover->cut_points.items[i].statement;
    k->relayout = is_identity(pair) ? NULL : pair;
    if ((!k->relayout || can_relayout(k->arena, pair)) &&
        choose_outputs(k, pair->before, pair->after))
      return true;
  }
  k->relayout = NULL;
  for (size_t i = 0; i < prover->after->results.count; i++)
    if (choose_outputs(k, prover->before->results.items[i], prover->after->results.items[i]))
      return true;
  return false;
}

/* Where it starts */

static bool may_be_argument(const tp_placed *placed) {
  const tp_tensor *tensor = placed->node->tensor;
  if (tensor->kind == TP_TENSOR_CONSTANT) return placed->imprint->count >= LEAST_WEIGHT_ELEMENTS;
  return placed->node->sources.count > 0;
}

static bool may_share(const tp_placed *own, const tp_placed *other) {
  return tp_hold_the_same(own, other) ||
         (tp_hold_one_sequence(own, other) && is_static(own->node->tensor) &&
          is_static(other->node->tensor));
}

static void find_shared(cutter *k) {
  const tp_parting *parting = k->conclusion->parting;
  const tp_function *before = k->conclusion->tester->sides[TP_BEFORE];
  for (size_t i = 0; i < before->arguments.count; i++)
    tp_table_entry_at(&k->shared, before->arguments.items[i])->value = before->arguments.items[i];
  for (size_t i = 0; i < parting->schedules[TP_AFTER].order.count; i++) {
    const tp_placed *own = &parting->placed[TP_AFTER][i];
    if (!own->nearest || !may_be_argument(own) || !may_share(own, own->nearest)) continue;
    const tp_tensor *original = own->nearest->node->tensor;
    tp_table_entry_at(&k->shared, own->node->tensor)->value = original;
    tp_table_entry_at(&k->shared, original)->value = original;
  }
}

static bool prepare_side(cutter *k, tp_side at) {
  side *s = &k->sides[at];
  const tp_function *function = k->conclusion->tester->sides[at];
  const tp_func *func = k->conclusion->funcs[at];
  s->tensors.arena = s->is_in_block.arena = k->arena;
  for (size_t i = 0; i < func->body->arguments.count && i < function->arguments.count; i++)
    if (func->body->arguments.items[i]->type->is_modelled)
      tp_table_entry_at(&s->tensors, func->body->arguments.items[i])->value =
          function->arguments.items[i];
  for (size_t i = 0; i < function->definitions.count; i++)
    if (function->definitions.items[i].value)
      tp_table_entry_at(&s->tensors, function->definitions.items[i].value)->value =
          function->definitions.items[i].tensor;
  for (size_t i = 0; i < func->symbols->bodies.count; i++) {
    const tp_func *body = func->symbols->bodies.items[i];
    if (s->output->loc.offset - body->text.offset < body->text.length) s->func = body;
  }
  for (size_t i = 0; s->func && i < s->func->body->ops.count; i++)
    tp_table_entry_at(&s->is_in_block, s->func->body->ops.items[i])->value = s;
  for (size_t i = 0; s->func && i < s->func->body->arguments.count; i++)
    tp_table_entry_at(&s->is_in_block, s->func->body->arguments.items[i])->value = s;
  return s->func && tp_table_get_at(&s->is_in_block, s->output->producer);
}

static void add_entry(cutter *k, const tp_tensor *tensor, const tp_ssa *value) {
  size_t at = 0;
  while (at < k->entries.count && k->entries.items[at]->tensor != tensor) at++;
  if (at == k->entries.count)
    TP_PUSH(k->arena, k->entries,
            TP_COPY_ARRAY(k->arena, entry, (&(entry){.tensor = tensor, .number = at}), 1));
  k->entries.items[at]->values[k->at] = value;
  TP_PUSH(k->arena, k->sides[k->at].uses, (use){value, k->entries.items[at]});
}

static void follow_operands(const tp_operation *op, void *user);

static void follow(cutter *k, const tp_ssa *value) {
  side *s = &k->sides[k->at];
  const void *owner = value->producer ? (const void *)value->producer : value;
  if (!tp_table_get_at(&s->is_in_block, owner)) return;
  tp_check_stack(k->arena->ctx);
  const tp_tensor *tensor = tp_table_get_at(&s->tensors, value);
  if (tensor && tensor->kind == TP_TENSOR_COMPUTED && tensor->body->kind == TP_EXPR_READ &&
      tensor->body->tensor->loop)
    tensor = tensor->body->tensor;
  const tp_tensor *shared = tensor ? tp_table_get_at(&k->shared, tensor) : NULL;
  if (shared && !tp_table_get_at(&k->opened, shared)) {
    add_entry(k, shared, value);
    return;
  }
  k->is_impossible |= !value->producer;
  tp_table_entry *kept = value->producer ? tp_table_entry_at(&s->kept, value->producer) : NULL;
  if (!kept || kept->value) return;
  kept->value = s;
  follow_operands(value->producer, k);
  for (size_t i = 0; i < value->producer->regions.count; i++)
    tp_walk_ops(value->producer->regions.items[i], follow_operands, k);
}

static void follow_operands(const tp_operation *op, void *user) {
  for (size_t i = 0; i < op->operands.count; i++) follow(user, op->operands.items[i]);
}

/* Two sides that stop at different tensors would differ for that alone. So one that only a single
 * side reaches is computed in the layer, unless others come from it, as from a dropped shortcut. */
static const tp_tensor *entry_to_open(const cutter *k) {
  const tp_parting *parting = k->conclusion->parting;
  const tp_node *deepest = NULL;
  for (size_t i = 0; i < k->entries.count; i++) {
    const entry *own = k->entries.items[i];
    if ((own->values[TP_BEFORE] && own->values[TP_AFTER]) || !own->tensor->body) continue;
    const tp_node *node = tp_placed_tensor(parting, TP_BEFORE, own->tensor)->node;
    bool is_source = false;
    for (size_t j = 0; j < k->entries.count && !is_source; j++) {
      const tp_placed *other = tp_placed_tensor(parting, TP_BEFORE, k->entries.items[j]->tensor);
      is_source = j != i && other && depends_on(k->arena, other->node, node);
    }
    if (!is_source && (!deepest || node->depth > deepest->depth)) deepest = node;
  }
  return deepest ? deepest->tensor : NULL;
}

static void find_entries(cutter *k) {
  for (const tp_tensor *opened = NULL;;) {
    k->entries.count = 0;
    for (k->at = TP_BEFORE; k->at <= TP_AFTER; k->at++) {
      side *s = &k->sides[k->at];
      s->kept = (tp_table){.arena = k->arena};
      s->uses.count = 0;
      follow(k, s->output);
    }
    if (!(opened = entry_to_open(k))) return;
    tp_table_entry_at(&k->opened, opened)->value = opened;
  }
}

/* Its text */

typedef struct {
  const side *from;
  tp_text aliases, body, resources;
  tp_table renamed;     /* From the name of a value to that of its argument. */
  tp_table definitions; /* From the name of an alias that is not yet written to its line. */
} writer;

static void find_aliases(writer *w, const tp_source *source) {
  for (size_t i = 0; i < source->line_count; i++) {
    const char *line = source->text + source->line_starts[i];
    if (*line != '#' && *line != '!') continue;
    const tp_token name = tp_token_at(line);
    tp_table_entry *known = tp_table_entry_for(&w->definitions, name.start, tp_token_length(name));
    if (!known->value && tp_token_is(tp_token_at(name.end), "=")) known->value = line;
  }
}

static void copy_text(writer *w, tp_text *out, const char *start, size_t length);

static void need_alias(writer *w, tp_token name) {
  tp_table_entry *known = tp_table_entry_for(&w->definitions, name.start, tp_token_length(name));
  const char *line = known->value;
  if (!line) return;
  tp_check_stack(w->body.arena->ctx);
  known->value = NULL;
  tp_text own = {.arena = w->body.arena};
  copy_text(w, &own, line, strcspn(line, "\r\n"));
  tp_append(&w->aliases, "%s\n", tp_text_string(&own));
}

static void need_resource(writer *w, tp_token name) {
  const tp_token content = tp_token_content(name);
  const tp_loc *digits = tp_find_resource(
      w->from->func, tp_strndup(w->body.arena, content.start, tp_token_length(content)));
  tp_table_entry *known = tp_table_entry_for(&w->definitions, name.start, tp_token_length(name));
  if (!digits || known->value) return;
  known->value = digits;
  const char *hex = digits->source->text + digits->offset;
  tp_append(&w->resources, "%s      %.*s: \"%s%.*s\"", w->resources.length ? ",\n" : "",
            (int)tp_token_length(name), name.start, tp_starts_with(hex, "0x") ? "" : "0x",
            (int)digits->length, hex);
}

static void copy_text(writer *w, tp_text *out, const char *start, size_t length) {
  const char *end = start + length;
  for (tp_token token = tp_token_at(start); token.start < end && *token.start;
       token = tp_token_at(token.end)) {
    if (*token.start == '#' || *token.start == '!') need_alias(w, token);
    if (tp_token_is(token, "dense_resource"))
      need_resource(w, tp_token_at(tp_token_at(token.end).end));
    if (*token.start != '%') continue;
    const size_t suffix = *token.end == '#' ? 1 + strspn(token.end + 1, "0123456789") : 0;
    const char *argument = tp_table_get(&w->renamed, token.start, tp_token_length(token) + suffix);
    if (!argument) continue;
    tp_append(out, "%.*s%s", (int)(token.start - start), start, argument);
    start = token.end += suffix;
  }
  tp_append(out, "%.*s", (int)(end - start), start);
}

static void copy_type(writer *w, const tp_ssa *value) {
  copy_text(w, &w->body, value->type->spelling, strlen(value->type->spelling));
}

static const tp_ssa *declared_as(const entry *own) {
  return own->values[own->values[TP_BEFORE] ? TP_BEFORE : TP_AFTER];
}

static void write_signature(writer *w, const cutter *k, tp_side at) {
  tp_append(&w->body, "func.func @layer(");
  for (size_t i = 0; i < k->entries.count; i++) {
    const tp_ssa *value = k->entries.items[i]->values[at];
    tp_append(&w->body, "\n    %%layer_input%zu: ", i);
    copy_type(w, declared_as(k->entries.items[i]));
    tp_append(&w->body, "%s // ", i + 1 < k->entries.count ? "," : "");
    if (value)
      tp_append(&w->body, "%s of line %zu", value->name, tp_loc_line(value->loc));
    else
      tp_append(&w->body, "only the other side uses it");
  }
  tp_append(&w->body, "\n  ) -> ");
  copy_type(w, k->sides[TP_AFTER].output);
  tp_append(&w->body, " {\n");
}

/* A value that has the argument's numbers in another shape is a reshape of it. */
static void bind_argument(writer *w, const use *own, size_t number) {
  const tp_ssa *value = own->value, *declared = declared_as(own->source);
  const tp_type *type = value->type;
  tp_table_entry *name = tp_table_entry_for(&w->renamed, value->name, strlen(value->name));
  if (name->value) return;
  const char *argument = tp_format(w->body.arena, "%%layer_input%zu", own->source->number);
  name->value = argument;
  if (tp_same_shape(type, declared->type)) return;
  name->value = tp_format(w->body.arena, "%%layer_view%zu", number);
  tp_append(&w->body, "    %%layer_shape%zu = arith.constant dense<", number);
  tp_append_list(&w->body, type->shape, type->rank);
  tp_append(&w->body, "> : tensor<%zuxindex>\n", type->rank);
  tp_append(
      &w->body,
      "    %%layer_view%zu = tensor.reshape %s(%%layer_shape%zu) : (%s, tensor<%zuxindex>) -> %s\n",
      number, argument, number, declared->type->spelling, type->rank, type->spelling);
}

/* Gives the output of `before` the layout that the lemma says that of `after` has. */
static void write_relayout(writer *w, const cutter *k) {
  const tp_correspondence *pair = k->relayout;
  const tp_ssa *output = k->sides[TP_BEFORE].output;
  tp_text dims = {.arena = k->arena}, values = dims, arguments = dims, place = dims;
  for (size_t d = 0; d < pair->after->rank; d++) {
    tp_append(&dims, "%sd%zu", d ? ", " : "", d);
    tp_append(&values, "%s%%layer_i%zu", d ? ", " : "", d);
    tp_append(&arguments, "%s%%layer_i%zu: index", d ? ", " : "", d);
  }
  tp_append(&w->body, "    %%layer_output = tensor.generate {\n    ^bb0(%s):\n", arguments.chars);
  for (size_t d = 0; d < pair->before->rank; d++) {
    tp_append(&w->body, "      %%layer_j%zu = affine.apply affine_map<(%s) -> (", d, dims.chars);
    (void)append_affine(&w->body, pair, pair->map[d]);
    tp_append(&w->body, ")>(%s)\n", values.chars);
    tp_append(&place, "%s%%layer_j%zu", d ? ", " : "", d);
  }
  tp_append(&w->body, "      %%layer_element = tensor.extract %s[%s] : %s\n", output->name,
            tp_text_string(&place), output->type->spelling);
  tp_append(&w->body, "      tensor.yield %%layer_element : %s\n    } : %s\n",
            output->type->element->spelling, k->sides[TP_AFTER].output->type->spelling);
}

static const char *write_side(const cutter *k, tp_side at) {
  const side *s = &k->sides[at];
  tp_arena *arena = k->arena;
  writer w = {
      s, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}};
  find_aliases(&w, s->func->loc.source);
  write_signature(&w, k, at);
  for (size_t i = 0; i < s->uses.count; i++) bind_argument(&w, &s->uses.items[i], i);
  for (size_t i = 0; i < s->func->body->ops.count; i++) {
    const tp_operation *op = s->func->body->ops.items[i];
    if (!tp_table_get_at(&s->kept, op)) continue;
    const char *text = op->text.source->text + op->text.offset;
    const size_t names = op->loc.offset - op->text.offset;
    tp_append(&w.body, "    %.*s", (int)names, text);
    copy_text(&w, &w.body, text + names, op->text.length - names);
    tp_append(&w.body, "\n");
  }
  const bool is_relaid = at == TP_BEFORE && k->relayout;
  if (is_relaid) write_relayout(&w, k);
  tp_append(&w.body, "    return %s : ", is_relaid ? "%layer_output" : s->output->name);
  copy_type(&w, k->sides[TP_AFTER].output);
  tp_append(&w.body, "\n}\n");
  if (w.resources.length)
    tp_append(&w.body, "{-#\n  dialect_resources: {\n    builtin: {\n%s\n    }\n  }\n#-}\n",
              w.resources.chars);
  return tp_format(k->conclusion->storage, "%s%s", tp_text_string(&w.aliases), w.body.chars);
}

void tp_cut_layer(const tp_conclusion *c) {
  tp_arena *arena = c->tester->core->arena;
  cutter k = {.conclusion = c, .arena = arena, .shared.arena = arena, .opened.arena = arena};
  if (!find_outputs(&k) || !prepare_side(&k, TP_BEFORE) || !prepare_side(&k, TP_AFTER)) return;
  find_shared(&k);
  find_entries(&k);
  for (tp_side at = TP_BEFORE; at <= TP_AFTER && !k.is_impossible; at++)
    c->report->layer_texts[at] = write_side(&k, at);
}
