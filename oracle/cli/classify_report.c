#include "cli/classify_report.h"

#include "cli/shapes.h"

#include <string.h>

typedef struct loop_group {
  const char *key;
  tp_claim claim;
  tp_loop_class first;
  const char *names[7];
} loop_group;

static const loop_group groups[] = {
    {"contraction", TP_CONTRACTION_DIMS, TP_CONTRACTION_BATCH, {"batch", "m", "n", "k"}},
    {"convolution",
     TP_CONVOLUTION_DIMS,
     TP_CONVOLUTION_BATCH,
     {"batch", "output_image", "output_channel", "filter_loop", "input_channel", "depth"}},
    {"attention", TP_ATTENTION_DIMS, TP_ATTENTION_BATCH, {"batch", "m", "k1", "k2", "n"}},
};
static const loop_group *const groups_end = groups + sizeof groups / sizeof *groups;

/* The loops of a class, or with `wants_steps` their strides or dilations. */
static json_t *loops_json(const tp_classification *found, tp_loop_class loop_class, tp_view view,
                          bool wants_steps) {
  const uint64_t loops = tp_classification_loops(found, loop_class, view);
  int64_t values[TP_MAP_MAX_DIMS];
  size_t count = 0;
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++)
    if (loops >> i & 1)
      values[count++] = wants_steps ? tp_classification_step(found, i, view) : (int64_t)i;
  return cli_json_sizes(values, count);
}

static json_t *group_json(const tp_classification *found, const loop_group *group, tp_view view) {
  if (!tp_classification_holds(found, group->claim, view)) return json_null();
  json_t *object = json_object();
  for (unsigned i = 0; group->names[i]; i++)
    json_object_set_new(object, group->names[i], loops_json(found, group->first + i, view, false));
  if (group->claim != TP_CONVOLUTION_DIMS) return object;
  json_object_set_new(object, "strides",
                      loops_json(found, TP_CONVOLUTION_OUTPUT_IMAGE, view, true));
  json_object_set_new(object, "dilations",
                      loops_json(found, TP_CONVOLUTION_FILTER_LOOP, view, true));
  return object;
}

static void add_groups(const tp_classification *found, json_t *report) {
  json_t *strict = json_object();
  for (const loop_group *group = groups; group < groups_end; group++) {
    json_object_set_new(report, group->key, group_json(found, group, TP_UPSTREAM));
    json_object_set_new(strict, group->key, group_json(found, group, TP_STRICT));
  }
  const tp_map *scores = tp_classification_s_map(found);
  if (scores)
    json_object_update_new(report, json_pack("{s:I, s:s}", "domain_rank",
                                             (json_int_t)tp_map_dim_count(scores), "s_map",
                                             tp_map_text(scores)));
  json_object_set_new(report, "strict", strict);
}

static void append_name(json_t *report, const char *list, tp_claim claim) {
  json_array_append_new(json_object_get(report, list), json_string(tp_claim_name(claim)));
}

static tp_status add_claim(cli_classifier *classifier, const tp_classification *found,
                           tp_claim claim, bool may_be_disguised, json_t *report) {
  static const char *const answers[] = {"refuted", "proved", "undecided"};
  const bool upstream = tp_classification_holds(found, claim, TP_UPSTREAM);
  const char *note = tp_classification_note(found, claim);
  const bool is_raised = upstream || note || tp_classification_holds(found, claim, TP_STRICT);
  if (!is_raised && !may_be_disguised) return TP_OK;
  tp_map_proof *proof;
  const tp_status status =
      tp_prove_claim(classifier->ctx, found, claim, &classifier->options, &proof);
  if (status != TP_OK) return status;
  const tp_map_answer answer = tp_map_proof_answer(proof);
  if (claim < TP_PREDICATE_COUNT && upstream) append_name(report, "predicates", claim);
  if (claim < TP_PREDICATE_COUNT && answer == TP_MAP_YES)
    append_name(report, upstream ? "proved" : "missed", claim);
  if (is_raised || answer == TP_MAP_YES) {
    size_t count;
    const int64_t *point = tp_map_proof_evidence(proof, TP_MAP_POINT, &count);
    json_array_append_new(
        json_object_get(report, "claims"),
        json_pack("{s:s, s:b, s:s, s:o, s:o*, s:o*}", "name", tp_claim_name(claim), "upstream",
                  upstream, "answer", answers[answer], "reason",
                  tp_json_text(tp_map_proof_text(proof)), "note", note ? tp_json_text(note) : NULL,
                  "point", point ? tp_json_integers(point, count) : NULL));
    classifier->left_undecided |= answer == TP_MAP_UNDECIDED;
  }
  tp_map_proof_destroy(proof);
  return TP_OK;
}

/* Only a quotient or a remainder can hide a claim from the strict rules. */
static bool has_division(const tp_nest *nest) {
  for (size_t i = 0; i < tp_nest_operand_count(nest); i++) {
    size_t count;
    const tp_map_step *steps = tp_map_steps(tp_nest_map(nest, i), &count);
    for (size_t j = 0; j < count; j++)
      if (steps[j].op >= TP_MAP_FLOORDIV) return true;
  }
  return false;
}

tp_status cli_classify_nest(cli_classifier *classifier, const tp_nest *nest, json_t *report) {
  tp_classification *found;
  tp_status status = tp_classify(classifier->ctx, nest, classifier->batch_rule, &found);
  if (status != TP_OK) return status;
  json_t *counts = json_object();
  for (tp_iterator type = TP_PARALLEL; tp_iterator_name(type); type++)
    json_object_set_new(counts, tp_iterator_name(type),
                        json_integer((json_int_t)tp_nest_count_iterators(nest, type)));
  json_object_update_new(report, cli_json_nest(nest));
  json_object_update_new(report, json_pack("{s:o, s:[], s:[], s:[]}", "iterator_counts", counts,
                                           "predicates", "proved", "missed"));
  add_groups(found, report);
  json_object_set_new(report, "claims", json_array());
  const bool may_be_disguised = tp_nest_operand_count(nest) >= 3 && has_division(nest);
  for (tp_claim claim = 0; status == TP_OK && tp_claim_name(claim); claim++)
    status = add_claim(classifier, found, claim, may_be_disguised, report);
  tp_classification_destroy(found);
  return status;
}

static void print_group(const char *label, json_t *group) {
  if (json_is_null(group)) return;
  printf("  %-11s", label);
  const char *name;
  json_t *loops;
  json_object_foreach(group, name, loops) {
    printf("  %s [", name);
    cli_print_sizes(loops, ", ");
    printf("]");
  }
  putchar('\n');
}

static const char *text_of(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static void print_claim(const json_t *claim) {
  const char *answer = text_of(claim, "answer"), *note = text_of(claim, "note");
  const char *reason = text_of(claim, "reason");
  printf("  %-24s%-10s%s\n", text_of(claim, "name"),
         json_is_true(json_object_get(claim, "upstream")) ? "yes" : "no", answer);
  const bool shows_reason = strcmp(answer, "proved") != 0;
  if (note && !(shows_reason && strstr(reason, note))) printf("      %s\n", note);
  if (shows_reason) printf("      %s\n", reason);
}

void cli_print_classification(const json_t *report) {
  cli_print_nest(report);
  for (const loop_group *group = groups; group < groups_end; group++) {
    json_t *upstream = json_object_get(report, group->key);
    json_t *strict = json_object_get(json_object_get(report, "strict"), group->key);
    print_group(group->key, upstream);
    if (!json_equal(upstream, strict)) print_group("in fact", strict);
  }
  if (text_of(report, "s_map")) printf("  S map        %s\n", text_of(report, "s_map"));
  const json_t *claims = json_object_get(report, "claims");
  if (json_array_size(claims)) printf("\n  %-24s%-10s%s\n", "claim", "upstream", "Z3");
  for (size_t i = 0; i < json_array_size(claims); i++) print_claim(json_array_get(claims, i));
}
