/* Cutting a tensor into blocks whose intermediate values fit in memory. */
#include "eval/bulk/bulk.h"
#include "eval/bulk/field.h"

enum {
  LARGE_STEPS = 1 << 22, /* A tensor that the scalar evaluator would take longer over is large. */
  RUN_SIZE = 256,
  LONGEST_ROW = 1 << 20,
  BLOCK_BYTES = 40 << 20,
};

typedef struct {
  tp_bulk bulk;
  const tp_tensor *tensor;
  const int64_t *shape;
  int64_t count;
  tp_run_visitor *visit;
  void *user;
} traversal;

static void index_of(const traversal *job, int64_t position, int64_t *out_index) {
  for (size_t d = job->tensor->rank; d-- > 0; position /= job->shape[d])
    out_index[d] = position % job->shape[d];
}

static bool is_large(const traversal *job) {
  tp_evaluator *evaluator = job->bulk.evaluator;
  const int64_t steps = evaluator->steps_left;
  int64_t index[TP_MAX_RANK];
  index_of(job, job->count - 1, index);
  tp_evaluator_restart(evaluator, LARGE_STEPS / job->count);
  (void)tp_evaluate_element(evaluator, job->tensor, index);
  const bool has_run_out = evaluator->steps_left < 0;
  tp_evaluator_restart(evaluator, steps);
  return has_run_out;
}

static bool visit_one_by_one(const traversal *job, int64_t first, int64_t count) {
  tp_evaluator *evaluator = job->bulk.evaluator;
  int64_t index[TP_MAX_RANK];
  index_of(job, first, index);
  for (int64_t i = 0; i < count; i++, tp_next_index(index, job->shape, job->tensor->rank)) {
    const tp_value value = tp_evaluate_element(evaluator, job->tensor, index);
    if (evaluator->steps_left < 0 || !job->visit(job->user, first + i, &value, 1)) return false;
  }
  return true;
}

static bool visit_field(traversal *job, const tp_field *field, const tp_axes *axes, int64_t first) {
  const tp_walk_order walk = tp_field_walk(&job->bulk, field, axes);
  tp_value run[RUN_SIZE];
  for (size_t row = 0; row < walk.row_count; row++) {
    for (size_t done = 0, count; done < walk.row_size; done += count, first += (int64_t)count) {
      const int64_t start = walk.row_starts[row] + (int64_t)done * walk.step;
      const bool is_dense = field->values && walk.step == 1;
      count = walk.row_size - done < RUN_SIZE ? walk.row_size - done : RUN_SIZE;
      for (size_t j = 0; !is_dense && j < count; j++)
        run[j] = tp_field_at(field, start + (int64_t)j * walk.step);
      if (!job->visit(job->user, first, is_dense ? field->values + field->start + start : run,
                      count))
        return false;
    }
  }
  return true;
}

/* The largest box of at most `wanted` elements that is one run from `first`. Returns its size. */
static int64_t box_from(const traversal *job, int64_t first, int64_t wanted,
                        tp_axis_range *out_ranges) {
  int64_t index[TP_MAX_RANK], size = 1;
  bool is_whole = true;
  index_of(job, first, index);
  for (size_t d = job->tensor->rank; d-- > 0;) {
    int64_t length = is_whole ? wanted / size : 1;
    if (length > job->shape[d] - index[d]) length = job->shape[d] - index[d];
    out_ranges[d + 1] = (tp_axis_range){job->tensor->params[d], index[d], length, &out_ranges[d]};
    is_whole &= length == job->shape[d];
    size *= length;
  }
  return size;
}

/* Blocks start at one row and grow while the memory that each needs for itself stays small. */
static void visit_blocks(void *argument) {
  traversal *job = argument;
  const size_t rank = job->tensor->rank;
  int64_t wanted = !rank                                ? 1
                   : job->shape[rank - 1] < LONGEST_ROW ? job->shape[rank - 1]
                                                        : LONGEST_ROW;
  for (int64_t first = 0, size; first < job->count; first += size) {
    tp_axis_range ranges[TP_MAX_AXES + 1] = {{0}};
    tp_axes axes = {.count = rank};
    for (size_t d = 0; d < rank; d++) axes.ranges[d] = &ranges[d + 1];
    size = box_from(job, first, wanted, ranges);
    tp_bulk_next_block(&job->bulk);
    const tp_field *field = tp_bulk_evaluate(&job->bulk, job->tensor->body, &ranges[rank]);
    if (job->bulk.evaluator->steps_left < 0 ||
        !(field ? visit_field(job, field, &axes, first) : visit_one_by_one(job, first, size)))
      return;
    const size_t used = job->bulk.fresh_bytes + (size_t)size;
    if (2 * size > wanted && used < BLOCK_BYTES / 2) wanted *= (int64_t)(BLOCK_BYTES / used);
  }
}

void tp_evaluate_all(tp_evaluator *evaluator, const tp_tensor *tensor, const int64_t *shape,
                     tp_run_visitor *visit, void *user) {
  traversal job = {{.evaluator = evaluator}, tensor, shape, 0, visit, user};
  if (!tp_count_elements(shape, tensor->rank, &job.count) || !job.count) return;
  if (tensor->kind != TP_TENSOR_COMPUTED || tensor->rank > TP_MAX_AXES || !is_large(&job)) {
    (void)visit_one_by_one(&job, 0, job.count);
    return;
  }
  const tp_status status = tp_protect(evaluator->core->ctx, visit_blocks, &job);
  tp_bulk_release(&job.bulk);
  tp_propagate(evaluator->core->ctx, status);
}
