/* Builds maps from the input, and checks the library's and Z3's answers about them against an
 * evaluator of its own that visits every point of a small domain. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/map_proof.h>

enum { MAX_DIMS = 4, MAX_STEPS = 256, MAX_POINTS = 256, WIDE = 5 };

#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : ((void)fprintf(stderr, "failed: %s\n", #condition), abort()))

typedef struct input {
  const uint8_t *bytes;
  size_t size;
  tp_context *ctx;
  size_t dim_count;
  int64_t sizes[MAX_DIMS];
} input;

typedef struct recipe {
  tp_map_step steps[MAX_STEPS];
  size_t count, rank;
} recipe;

typedef struct point {
  int64_t at[MAX_DIMS];
} point;

static size_t below(input *in, size_t limit) {
  if (in->size == 0) return 0;
  in->size--;
  return *in->bytes++ % limit;
}

static void push(recipe *r, tp_map_op op, size_t value) {
  r->steps[r->count++] = (tp_map_step){op, (int64_t)value};
}

static void push_expr(input *in, recipe *r, int depth) {
  const size_t choice = below(in, depth ? 9 : 3);
  if (choice < 2) {
    push(r, TP_MAP_DIM, below(in, in->dim_count));
  } else if (choice == 2) {
    push(r, TP_MAP_CONSTANT, below(in, 3));
  } else if (choice < 5) {
    push_expr(in, r, depth - 1);
    push_expr(in, r, depth - 1);
    push(r, TP_MAP_ADD, 0);
  } else {
    const tp_map_op op = (tp_map_op)(TP_MAP_MUL + choice - 5);
    push_expr(in, r, depth - 1);
    push(r, TP_MAP_CONSTANT, 1 + below(in, 4));
    if (op == TP_MAP_MUL) r->steps[r->count - 1].value -= 2 * (int64_t)below(in, 2);
    push(r, op, 0);
  }
}

/* The dim itself, a roundabout way to write it, or anything. */
static void push_result(input *in, recipe *r, size_t dim) {
  const size_t choice = below(in, 8), base = 2 + below(in, 2);
  r->rank++;
  if (choice > 5) {
    push_expr(in, r, 3);
    return;
  }
  push(r, TP_MAP_DIM, dim);
  if (choice < 5) return;
  const tp_map_step digits[] = {{TP_MAP_CONSTANT, (int64_t)base},
                                {TP_MAP_FLOORDIV, 0},
                                {TP_MAP_CONSTANT, 2},
                                {TP_MAP_MUL, 0},
                                {TP_MAP_DIM, (int64_t)dim},
                                {TP_MAP_CONSTANT, 2},
                                {TP_MAP_MOD, 0},
                                {TP_MAP_ADD, 0}};
  memcpy(r->steps + r->count, digits, sizeof digits);
  r->count += sizeof digits / sizeof *digits;
}

static int64_t floor_of(int64_t dividend, int64_t divisor) {
  CHECK(divisor > 0);
  return dividend >= 0 ? dividend / divisor : -((divisor - 1 - dividend) / divisor);
}

static point run(const recipe *r, point dims) {
  int64_t stack[MAX_STEPS] = {0};
  size_t height = 0;
  for (const tp_map_step *step = r->steps; step < r->steps + r->count; step++) {
    if (step->op < TP_MAP_ADD) {
      stack[height++] = step->op == TP_MAP_DIM ? dims.at[step->value] : step->value;
      continue;
    }
    CHECK(height >= 2);
    const int64_t b = stack[--height], a = stack[height - 1];
    stack[height - 1] = step->op == TP_MAP_ADD        ? a + b
                        : step->op == TP_MAP_MUL      ? a * b
                        : step->op == TP_MAP_FLOORDIV ? floor_of(a, b)
                        : step->op == TP_MAP_CEILDIV  ? -floor_of(-a, b)
                                                      : a - b * floor_of(a, b);
  }
  point image = {0};
  memcpy(image.at, stack, height * sizeof *stack);
  return image;
}

static bool same(point a, point b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

static bool advance(point *p, const int64_t *sizes, size_t count) {
  for (size_t i = 0; i < count; p->at[i++] = 0)
    if (++p->at[i] < sizes[i]) return true;
  return false;
}

#define FOR_EACH_POINT(p, sizes, count)                                                            \
  for (point p = {0}, *more_ = &p; more_; more_ = advance(&p, sizes, count) ? &p : NULL)

static bool is_within(point p, const int64_t *sizes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (p.at[i] < 0 || p.at[i] >= sizes[i]) return false;
  return true;
}

static bool is_permutation(point p, size_t count) {
  unsigned seen = 0;
  for (size_t i = 0; i < count; i++) seen |= 1u << p.at[i];
  return seen == (1u << count) - 1;
}

static point renumbered(point p, point numbers, size_t count) {
  point moved = {0};
  for (size_t i = 0; i < count; i++) moved.at[numbers.at[i]] = p.at[i];
  return moved;
}

static tp_map *built(const input *in, const recipe *r) {
  tp_map *map;
  CHECK(tp_map_build(in->ctx, in->dim_count, 0, r->steps, r->count, &map) == TP_OK);
  return map;
}

static tp_map *box(const input *in, const int64_t *sizes, size_t count) {
  tp_map_step steps[MAX_DIMS];
  for (size_t i = 0; i < count; i++) steps[i] = (tp_map_step){TP_MAP_CONSTANT, sizes[i]};
  tp_map *map;
  CHECK(tp_map_build(in->ctx, 0, 0, steps, count, &map) == TP_OK);
  return map;
}

static point evidence(const tp_map_proof *proof, tp_map_evidence kind) {
  size_t count;
  const int64_t *values = tp_map_proof_evidence(proof, kind, &count);
  CHECK(values != NULL);
  point p = {0};
  memcpy(p.at, values, count * sizeof *values);
  return p;
}

/* Whether the answer is "no". Either answer must be the truth. */
static bool denies(const tp_map_proof *proof, bool truth) {
  const tp_map_answer answer = tp_map_proof_answer(proof);
  CHECK(answer != (truth ? TP_MAP_NO : TP_MAP_YES));
  return answer == TP_MAP_NO;
}

static void check_rewrites(const input *in, const recipe *r, const tp_map *map) {
  tp_map *forms[4];
  CHECK(tp_map_parse(in->ctx, tp_map_text(map), &forms[0]) == TP_OK);
  CHECK(tp_map_fold(in->ctx, map, &forms[1]) == TP_OK);
  CHECK(tp_map_simplify(in->ctx, map, NULL, &forms[2]) == TP_OK);
  CHECK(tp_map_simplify(in->ctx, map, in->sizes, &forms[3]) == TP_OK);
  for (size_t i = 0; i < 4; i++) {
    FOR_EACH_POINT(p, in->sizes, in->dim_count) {
      point far = p, image = {0};
      for (size_t j = 0; i < 3 && j < in->dim_count; j++) far.at[j] = p.at[j] * 7 - 9;
      CHECK(tp_map_evaluate(in->ctx, forms[i], far.at, NULL, image.at) == TP_OK);
      CHECK(same(image, run(r, far)));
    }
    tp_map_destroy(forms[i]);
  }
}

static bool agree(const input *in, const recipe *a, const recipe *b, point numbers) {
  FOR_EACH_POINT(p, in->sizes, in->dim_count) {
    if (!same(run(a, p), run(b, renumbered(p, numbers, in->dim_count)))) return false;
  }
  return true;
}

static void check_equality(input *in, const recipe *a, const tp_map *map, tp_map_options options) {
  recipe b = *a;
  const int64_t count = (int64_t)in->dim_count, shift = (int64_t)below(in, in->dim_count);
  const size_t slip = below(in, 2 * b.count);
  for (size_t i = 0; i < b.count; i++) {
    if (i == slip) b.steps[i].value++;
    if (b.steps[i].op == TP_MAP_DIM) b.steps[i].value = (b.steps[i].value + shift) % count;
  }
  options.may_renumber = below(in, 2);
  bool truth = agree(in, a, &b, (point){{0, 1, 2, 3}});
  const int64_t counts[] = {count, count, count, count};
  FOR_EACH_POINT(numbers, counts, in->dim_count) {
    truth |=
        options.may_renumber && is_permutation(numbers, in->dim_count) && agree(in, a, &b, numbers);
  }
  tp_map *other = built(in, &b);
  tp_map_proof *proof;
  CHECK(tp_prove_maps_equal(in->ctx, map, other, &options, &proof) == TP_OK);
  if (denies(proof, truth)) {
    const point p = evidence(proof, TP_MAP_POINT), numbers = evidence(proof, TP_MAP_RENUMBERING);
    CHECK(is_within(p, in->sizes, in->dim_count));
    CHECK(!same(run(a, p), run(&b, renumbered(p, numbers, in->dim_count))));
  } else if (tp_map_proof_answer(proof) == TP_MAP_YES) {
    CHECK(agree(in, a, &b, evidence(proof, TP_MAP_RENUMBERING)));
  }
  tp_map_proof_destroy(proof);
  tp_map_destroy(other);
}

static bool contains(const point *points, size_t count, point wanted) {
  for (size_t i = 0; i < count; i++)
    if (same(points[i], wanted)) return true;
  return false;
}

static void check_image(input *in, const recipe *r, const tp_map *map, tp_map_options options) {
  point images[MAX_POINTS];
  size_t count = 0;
  bool is_injective = true, is_onto = true;
  FOR_EACH_POINT(p, in->sizes, in->dim_count) {
    is_injective &= !contains(images, count, run(r, p));
    images[count++] = run(r, p);
  }
  tp_map_proof *proof;
  CHECK(tp_prove_injective(in->ctx, map, &options, &proof) == TP_OK);
  if (denies(proof, is_injective)) {
    const point p = evidence(proof, TP_MAP_POINT), q = evidence(proof, TP_MAP_OTHER_POINT);
    CHECK(is_within(p, in->sizes, in->dim_count) && is_within(q, in->sizes, in->dim_count));
    CHECK(!same(p, q) && same(run(r, p), run(r, q)));
  }
  tp_map_proof_destroy(proof);

  int64_t sizes[MAX_DIMS] = {0};
  for (size_t i = 0; i < r->rank; i++) sizes[i] = 1 + (int64_t)below(in, 4);
  FOR_EACH_POINT(target, sizes, r->rank) is_onto &= contains(images, count, target);
  tp_map *range = box(in, sizes, r->rank);
  CHECK(tp_prove_onto(in->ctx, map, range, &options, &proof) == TP_OK);
  if (denies(proof, is_onto)) {
    const point missed = evidence(proof, TP_MAP_MISSED);
    CHECK(is_within(missed, sizes, r->rank) && !contains(images, count, missed));
  }
  tp_map_proof_destroy(proof);
  tp_map_destroy(range);
}

/* The predicates' operands, with a digit for each loop. */
static const char *const patterns[TP_PREDICATE_COUNT][3] = {
    {"02", "21", "01"}, {"20", "12", "10"},  {"013", "032", "012"}, {"1", "10", "0"},
    {"01", "1", "0"},   {"02", "021", "01"}, {"012", "02", "01"}};
static const size_t loop_counts[TP_PREDICATE_COUNT] = {3, 3, 4, 2, 2, 3, 3};
static const int64_t wide_sizes[MAX_DIMS] = {WIDE, WIDE, WIDE, WIDE};

static bool fits(const input *in, const recipe *operands, tp_claim claim, point numbers) {
  FOR_EACH_POINT(p, wide_sizes, in->dim_count) {
    for (size_t i = 0; i < 3; i++) {
      point wanted = {0};
      for (size_t j = 0; patterns[claim][i][j]; j++)
        wanted.at[j] = p.at[patterns[claim][i][j] - '0'];
      if (!same(wanted, run(&operands[i], renumbered(p, numbers, in->dim_count)))) return false;
    }
  }
  return true;
}

static uint64_t loops_that_move(const input *in, const recipe *r) {
  uint64_t loops = 0;
  for (size_t i = 0; i < in->dim_count; i++) {
    point step = {0};
    step.at[i] = 1;
    loops |= (uint64_t)!same(run(r, step), run(r, (point){0})) << i;
  }
  return loops;
}

static void check_claim(const input *in, const recipe *operands, const tp_map *const *maps,
                        tp_claim claim, const tp_map_options *options) {
  bool fits_nearby = false;
  const int64_t count = (int64_t)in->dim_count, counts[] = {count, count, count, count};
  FOR_EACH_POINT(numbers, counts, in->dim_count) {
    fits_nearby |= is_permutation(numbers, in->dim_count) && fits(in, operands, claim, numbers);
  }
  tp_nest *nest;
  tp_classification *found;
  tp_map_proof *proof;
  CHECK(tp_nest_create(in->ctx, maps, 3, NULL, &nest) == TP_OK);
  CHECK(tp_classify(in->ctx, nest, TP_BATCH_RULE_CURRENT, &found) == TP_OK);
  CHECK(tp_prove_claim(in->ctx, found, claim, options, &proof) == TP_OK);
  const bool is_strict = tp_classification_holds(found, claim, TP_STRICT);
  CHECK(fits_nearby || !(is_strict || tp_map_proof_answer(proof) == TP_MAP_YES));
  if (fits_nearby && tp_map_proof_answer(proof) == TP_MAP_NO)
    CHECK(!is_strict && !is_within(evidence(proof, TP_MAP_POINT), wide_sizes, in->dim_count));

  const uint64_t a = loops_that_move(in, &operands[0]), b = loops_that_move(in, &operands[1]);
  const uint64_t c = loops_that_move(in, &operands[2]);
  const uint64_t classes[] = {a & b & c, a & c & ~b, b & c & ~a, a & b & ~c};
  CHECK(!is_strict || tp_classification_holds(found, TP_CONTRACTION_DIMS, TP_STRICT));
  for (tp_loop_class i = 0; i < 4 && tp_classification_holds(found, TP_CONTRACTION_DIMS, TP_STRICT);
       i++)
    CHECK(tp_classification_loops(found, i, TP_STRICT) == classes[i]);
  tp_map_proof_destroy(proof);
  tp_classification_destroy(found);
  tp_nest_destroy(nest);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  input in = {.bytes = bytes, .size = size};
  CHECK(tp_context_create(&in.ctx) == TP_OK);
  const tp_claim claim = (tp_claim)below(&in, TP_PREDICATE_COUNT);
  const size_t question = below(&in, 3), shift = below(&in, MAX_DIMS);
  in.dim_count = loop_counts[claim];
  CHECK(in.dim_count > 0);
  for (size_t i = 0; i < in.dim_count; i++) in.sizes[i] = 1 + (int64_t)below(&in, 4);
  recipe operands[3] = {0};
  tp_map *maps[3];
  for (size_t i = 0; i < 3; i++) {
    for (const char *loop = patterns[claim][i]; *loop; loop++)
      push_result(&in, &operands[i], ((size_t)(*loop - '0') + shift) % in.dim_count);
    maps[i] = built(&in, &operands[i]);
    check_rewrites(&in, &operands[i], maps[i]);
  }
  tp_map *domain = box(&in, in.sizes, in.dim_count);
  const tp_map_options options = {sizeof options, domain, 2, false};
  if (question == 0) check_equality(&in, &operands[0], maps[0], options);
  if (question == 1) check_image(&in, &operands[0], maps[0], options);
  if (question == 2) check_claim(&in, operands, (const tp_map *const *)maps, claim, &options);
  tp_map_destroy(domain);
  for (size_t i = 0; i < 3; i++) tp_map_destroy(maps[i]);
  tp_context_destroy(in.ctx);
  return 0;
}
