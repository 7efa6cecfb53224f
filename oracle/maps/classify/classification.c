/* Gathers the findings of all claims. */
#include "base/object.h"
#include "maps/classify/body.h"
#include "maps/classify/packing.h"

const char *tp_claim_name(tp_claim claim) {
  static const char *const names[TP_CLAIM_COUNT] = {
      [TP_ROW_MAJOR_MATMUL] = "row_major_matmul",
      [TP_COLUMN_MAJOR_MATMUL] = "column_major_matmul",
      [TP_ROW_MAJOR_BATCH_MATMUL] = "row_major_batch_matmul",
      [TP_VECMAT] = "vecmat",
      [TP_MATVEC] = "matvec",
      [TP_BATCH_VECMAT] = "batch_vecmat",
      [TP_BATCH_MATVEC] = "batch_matvec",
      [TP_CONTRACTION_DIMS] = "contraction_dims",
      [TP_CONTRACTION_BODY] = "contraction_body",
      [TP_CONTRACTION_OP] = "contraction_op",
      [TP_CONVOLUTION_DIMS] = "convolution_dims",
      [TP_ATTENTION_DIMS] = "attention_dims",
      [TP_MM4D] = "mm4d",
      [TP_VNNI_MM2D] = "vnni_mm2d",
      [TP_VNNI_MM4D] = "vnni_mm4d",
      [TP_VNNI_BRMM3D] = "vnni_brmm3d",
      [TP_MMT4D] = "mmt4d",
      [TP_BATCH_MMT4D] = "batch_mmt4d",
      [TP_VNNI_CONTRACT] = "vnni_contract",
      [TP_ANY_MATMUL] = "any_matmul",
  };
  return (size_t)claim < TP_CLAIM_COUNT ? names[claim] : NULL;
}

tp_subject tp_subject_of(tp_arena *arena, const tp_nest *nest) {
  const tp_affine_map **folded = TP_NEW_ARRAY(arena, const tp_affine_map *, nest->operand_count);
  const tp_affine_map **simple = TP_NEW_ARRAY(arena, const tp_affine_map *, nest->operand_count);
  for (size_t i = 0; i < nest->operand_count; i++) {
    folded[i] = nest->maps[i]->folded;
    simple[i] = tp_affine_simplify(arena, nest->maps[i]->written, NULL);
  }
  return (tp_subject){nest, folded, simple};
}

static tp_claim_result find_contraction_op(const tp_subject *subject,
                                           const tp_classification *so_far) {
  const tp_nest *nest = subject->nest;
  const tp_claim_result *dims = &so_far->findings[TP_CONTRACTION_DIMS];
  if (!tp_nest_is_binary(nest) || nest->body.count == 0) return (tp_claim_result){0};
  tp_claim_result found = {.upstream = tp_nest_loops_of(nest, TP_REDUCTION) != 0,
                           .maps_hold = dims->maps_hold &&
                                        so_far->classes[TP_STRICT].loops[TP_CONTRACTION_K],
                           .note = dims->note};
  for (size_t i = 0; i < TP_ABC; i++)
    found.upstream &= tp_affine_is_projected_permutation(subject->folded[i]);
  if (found.maps_hold && !found.upstream && !found.note)
    found.note = "upstream refuses maps that declare symbols, even unused ones";
  return found;
}

static tp_claim_result find_any_matmul(const tp_classification *so_far) {
  const tp_dim_set *loops = so_far->classes[TP_STRICT].loops;
  tp_claim_result found = so_far->findings[TP_CONTRACTION_OP];
  if (so_far->nest->body.count == 0) return found;
  if (found.maps_hold && (!loops[TP_CONTRACTION_M] || !loops[TP_CONTRACTION_N])) {
    found.maps_hold = false;
    found.note = "a matmul has both an m and an n loop";
  }
  if (found.maps_hold && so_far->nest->types && so_far->nest->types[TP_C].element == TP_I1) {
    found.maps_hold = false;
    found.note = "a matmul sums numbers, not booleans";
  }
  for (size_t form = TP_MM4D; form <= TP_VNNI_BRMM3D; form++) {
    const tp_claim_result *packed = &so_far->findings[form];
    if (!packed->upstream && !packed->maps_hold) continue;
    found = (tp_claim_result){found.upstream || packed->upstream,
                              found.maps_hold || packed->maps_hold, true, packed->note};
  }
  return found;
}

/* Joins a finding about maps with the body, if the nest has one. */
static tp_claim_result with_body(tp_claim_result found, const tp_nest *nest, bool upstream_accepts,
                                 const char *flaw) {
  if (nest->body.count == 0) return found;
  found.needs_body = true;
  found.upstream &= upstream_accepts;
  if (found.maps_hold && flaw)
    found.note = flaw;
  else if (found.maps_hold && !upstream_accepts)
    found.note = "upstream wants mulf and addf, or muli and addi";
  return found;
}

static bool holds(const tp_classification *result, tp_claim claim, tp_view view) {
  const tp_claim_result *found = &result->findings[claim];
  if (view == TP_UPSTREAM) return found->upstream;
  return found->maps_hold && (!found->needs_body || result->has_matmul_body);
}

static void find_all(tp_arena *arena, tp_classification *result) {
  const tp_nest *nest = result->nest;
  const tp_subject subject = tp_subject_of(arena, nest);
  const tp_body_match body = tp_match_body(arena, nest);
  tp_claim_result *found = result->findings;
  result->has_matmul_body = !body.flaw;

  for (tp_claim claim = 0; claim < TP_PREDICATE_COUNT; claim++)
    found[claim] = tp_find_pattern(arena, &subject, tp_claim_pattern(claim));
  found[TP_CONTRACTION_DIMS] = tp_find_contraction(arena, &subject, result->classes);
  found[TP_CONVOLUTION_DIMS] = tp_find_convolution(arena, &subject, result->classes);
  found[TP_ATTENTION_DIMS] =
      tp_find_attention(arena, &subject, result->batch_rule, result->classes);
  found[TP_CONTRACTION_BODY] = (tp_claim_result){body.upstream, body.upstream, true, body.flaw};
  found[TP_CONTRACTION_OP] =
      with_body(find_contraction_op(&subject, result), nest, body.upstream, body.flaw);
  for (tp_claim form = TP_MM4D; form <= TP_VNNI_BRMM3D; form++)
    found[form] = with_body(tp_find_packing(arena, &subject, tp_standard_packing(arena, form)),
                            nest, body.is_arithmetic, body.flaw);
  for (tp_claim form = TP_MMT4D; form <= TP_BATCH_MMT4D; form++)
    found[form] = with_body(tp_find_pattern(arena, &subject, tp_claim_pattern(form)), nest,
                            body.upstream, body.flaw);
  found[TP_VNNI_CONTRACT] =
      with_body(tp_find_vnni_contract(arena, &subject, result), nest, body.upstream, body.flaw);
  found[TP_ANY_MATMUL] = find_any_matmul(result);
}

tp_classification *tp_classification_new(tp_arena *arena, const tp_nest *nest, tp_batch_rule rule) {
  if ((unsigned)rule > TP_BATCH_RULE_2024_05) TP_REJECT(arena, "%d is no batch rule", rule);
  tp_classification *result = TP_NEW(arena, tp_classification);
  result->nest = nest;
  result->batch_rule = rule;
  find_all(arena, result);
  for (tp_claim claim = 0; claim <= TP_ANY_MATMUL; claim++)
    if (claim != TP_ATTENTION_DIMS && !holds(result, claim, TP_UPSTREAM) &&
        !holds(result, claim, TP_STRICT))
      result->findings[claim].note = NULL;
  if (result->findings[TP_ATTENTION_DIMS].upstream) {
    const tp_dim_set *loops = result->classes[TP_UPSTREAM].loops;
    const tp_dim_set scores[] = {loops[TP_ATTENTION_BATCH], loops[TP_ATTENTION_M],
                                 loops[TP_ATTENTION_K2]};
    result->s_map =
        tp_map_new(arena, tp_affine_projection(arena, nest->loop_count, scores, TP_COUNT(scores)));
  }
  return result;
}

typedef struct request {
  const tp_nest *nest;
  tp_batch_rule rule;
} request;

static void *classify(tp_arena *arena, const void *argument) {
  const request *given = argument;
  return tp_classification_new(arena, tp_nest_copy(arena, given->nest, NULL), given->rule);
}

tp_status tp_classify(tp_context *ctx, const tp_nest *nest, tp_batch_rule rule,
                      tp_classification **out_classification) {
  return tp_object_create(ctx, classify, &(request){nest, rule}, out_classification);
}

void tp_classification_destroy(tp_classification *classification) {
  if (classification) tp_arena_release(&classification->storage);
}

bool tp_classification_holds(const tp_classification *classification, tp_claim claim,
                             tp_view view) {
  return tp_claim_name(claim) && (size_t)view < TP_VIEW_COUNT && holds(classification, claim, view);
}

const char *tp_classification_note(const tp_classification *classification, tp_claim claim) {
  return tp_claim_name(claim) ? classification->findings[claim].note : NULL;
}

uint64_t tp_classification_loops(const tp_classification *classification, tp_loop_class loop_class,
                                 tp_view view) {
  const tp_claim claim = loop_class >= TP_ATTENTION_BATCH     ? TP_ATTENTION_DIMS
                         : loop_class >= TP_CONVOLUTION_BATCH ? TP_CONVOLUTION_DIMS
                                                              : TP_CONTRACTION_DIMS;
  const bool is_known = (size_t)loop_class < TP_LOOP_CLASS_COUNT &&
                        tp_classification_holds(classification, claim, view);
  return is_known ? classification->classes[view].loops[loop_class] : 0;
}

int64_t tp_classification_step(const tp_classification *classification, size_t loop, tp_view view) {
  const bool is_known =
      loop < TP_MAP_MAX_DIMS && tp_classification_holds(classification, TP_CONVOLUTION_DIMS, view);
  return is_known ? classification->classes[view].steps[loop] : 0;
}

const tp_map *tp_classification_s_map(const tp_classification *classification) {
  return classification->s_map;
}
