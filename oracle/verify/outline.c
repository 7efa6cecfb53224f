#include "verify/outline.h"

#include "mlir/syntax/ir.h"

/* A tensor is proved if it has a proved lemma, or only feeds tensors that are proved. */
static tp_tensor_status *statuses_by_proof(const tp_conclusion *c, const tp_schedule *schedule) {
  const tp_prover *prover = c->tester->prover;
  tp_arena *arena = prover->core->arena;
  const size_t count = schedule->order.count;
  tp_tensor_status *statuses = TP_NEW_ARRAY(arena, tp_tensor_status, count);
  const tp_cut_point **lemmas = TP_NEW_ARRAY(arena, const tp_cut_point *, count);
  bool *feeds_unproved = TP_NEW_ARRAY(arena, bool, count);
  for (size_t i = 0; i < prover->cut_points.count; i++) {
    const tp_node *node = tp_node_of(schedule, prover->cut_points.items[i].statement.after);
    if (node) lemmas[node->position] = &prover->cut_points.items[i];
  }
  for (size_t i = count; i-- > 0;) {
    const tp_node *node = schedule->order.items[i];
    if (!node->tensor) continue;
    const bool only_feeds_proved =
        !feeds_unproved[i] && node->last_use != SIZE_MAX && prover->cut_points.count;
    const bool is_proved =
        c->report->verdict == TP_PROVED || (lemmas[i] ? !lemmas[i]->is_open : only_feeds_proved);
    statuses[i] = is_proved ? TP_STATUS_PROVED : TP_STATUS_OPEN;
    for (size_t k = 0; !is_proved && k < node->sources.count; k++)
      feeds_unproved[node->sources.items[k]->position] = true;
  }
  return statuses;
}

static tp_tensor_status status_by_values(const tp_conclusion *c, const tp_node *node,
                                         tp_tensor_status by_proof) {
  const tp_counterexample *finding = &c->tester->finding;
  if (!c->parting) {
    const bool is_at_fault =
        finding->fault && !finding->site.requirement &&
        c->tester->sides[TP_AFTER]->results.items[finding->site.result] == node->tensor;
    return is_at_fault ? TP_STATUS_DIFFERS : by_proof;
  }
  const tp_placed *placed = tp_placed_tensor(c->parting, TP_AFTER, node->tensor);
  if (placed == c->parting->first[TP_AFTER]) return TP_STATUS_DIFFERS;
  return by_proof == TP_STATUS_OPEN && placed->standing != TP_STANDING_DIFFERENT ? TP_STATUS_AGREES
                                                                                 : by_proof;
}

static tp_outline_entry entry_for(const tp_conclusion *c, const tp_tensor *tensor,
                                  const tp_definition *made) {
  const tp_loc loc = made ? made->loc : tensor->loc;
  const tp_ssa *value = made ? made->value : NULL;
  const char *origin = tp_frontend_location(c->storage, c->funcs[TP_AFTER], loc);
  return (tp_outline_entry){
      .line = loc.source == c->funcs[TP_AFTER]->loc.source ? tp_loc_line(loc) : 0,
      .name = value ? tp_strdup(c->storage, value->name) : "",
      .op = value ? tp_strdup(c->storage, value->producer->name) : "",
      .type = tp_strdup(c->storage, value ? value->type->spelling : tp_dtype_name(tensor->type)),
      .frontend_location = origin ? origin : ""};
}

void tp_outline_function(const tp_conclusion *c) {
  const tp_function *after = c->tester->sides[TP_AFTER];
  tp_arena *arena = after->core->arena;
  const tp_schedule schedule = tp_schedule_of(arena, after);
  const tp_tensor_status *statuses = statuses_by_proof(c, &schedule);
  size_t *places = TP_NEW_ARRAY(arena, size_t, schedule.order.count);
  for (size_t i = 0; i < schedule.order.count; i++) {
    const tp_node *node = schedule.order.items[i];
    if (!node->tensor || !node->tensor->body) continue;
    tp_outline_entry made = entry_for(c, node->tensor, tp_definition_of(after, node->tensor));
    size_t *sources = TP_NEW_ARRAY(c->storage, size_t, node->sources.count);
    for (size_t k = 0; k < node->sources.count; k++)
      if (node->sources.items[k]->tensor->body)
        sources[made.source_count++] = places[node->sources.items[k]->position];
    made.sources = sources;
    made.status = status_by_values(c, node, statuses[i]);
    places[i] = c->report->outline.count;
    TP_PUSH(c->storage, c->report->outline, made);
  }
}
