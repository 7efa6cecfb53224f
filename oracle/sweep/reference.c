#include "sweep/reference.h"

#include "base/dtype.h"
#include "sweep/family.h"

#include <tileproof/case.h>

tp_problem tp_problem_of(tp_arena *arena, const tp_kernel_call *call) {
  tp_problem problem = {0};
  tp_read_options(arena->ctx, &problem.call, sizeof problem.call, call);
  problem.terms = tp_terms_create(arena, problem.call.contract);
  const tp_contract *contract = problem.call.contract = &problem.terms->contract;
  const tp_family *family = problem.terms->family;
  const tp_dtype types[TP_EXTRA] = {contract->a_type, contract->b_type, contract->c_type,
                                    contract->b_type};
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_buffer *buffer = tp_call_operand(&problem.call, role);
    const bool has_its_type = role == TP_EXTRA ? !buffer->type || tp_dtype_size(buffer->type)
                                               : buffer->type == types[role];
    if (family->operand_names[role] && (!has_its_type || buffer->rank > TP_BUFFER_MAX_RANK))
      tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
               "%s does not have the contract's type, or its rank is above 8",
               family->operand_names[role]);
  }
  family->view(arena, problem.terms, &problem.call, problem.grids);
  return problem;
}

typedef struct {
  tp_arena arena;
  const tp_kernel_call *call;
} computation;

static void compute(void *argument) {
  computation *job = argument;
  tp_problem problem = tp_problem_of(&job->arena, job->call);
  const tp_family *family = problem.terms->family;
  if (family == &tp_attention_family) {
    /* With maps, the caller says which part of the rows and keys a causal mask compares. */
    const bool has_maps = problem.terms->contract.query_map;
    if (!has_maps || problem.call.m < 1)
      problem.call.m = (int64_t)problem.grids[TP_A].size[TP_ROWS];
    if (!has_maps || problem.call.keys < 1)
      problem.call.keys = (int64_t)problem.grids[TP_B].size[TP_ROWS];
  }
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) {
    if (!problem.grids[role].type) continue;
    problem.values[role] = TP_NEW_ARRAY(&job->arena, double, tp_grid_count(&problem.grids[role]));
    if (role != TP_C || problem.call.beta != 0)
      tp_grid_load(&problem.grids[role], problem.values[role]);
  }
  double *result = TP_NEW_ARRAY(&job->arena, double, tp_grid_count(&problem.grids[TP_C]));
  family->compute(&job->arena, &problem, result);
  tp_grid_store(&problem.grids[TP_C], result);
}

tp_status tp_reference(tp_context *ctx, const tp_kernel_call *call) {
  computation job = {{.ctx = ctx}, call};
  const tp_status status = tp_protect(ctx, compute, &job);
  tp_arena_release(&job.arena);
  return status;
}
