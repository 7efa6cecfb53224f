/* Prints the table in docs/kernel-faults.md: what two usual checks make of the zoo. Both run a
 * dozen shapes with dense row-major operands and a zeroed output. One fills them with uniform
 * numbers and compares with a tolerance; the other uses whole numbers from -4 to 4 and compares
 * exactly. Attention is never exact, so it always gets the tolerance. */
#include "base/dtype.h"
#include "base/random.h"
#include "kernels/zoo.h"
#include "sweep/families/attention/attention.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tileproof/sweep.h>
#include <unistd.h>

static const int64_t shapes[][3] = {{1, 1, 1},    {2, 3, 4},    {4, 4, 4},    {7, 9, 5},
                                    {8, 8, 8},    {16, 16, 16}, {17, 15, 33}, {32, 32, 32},
                                    {64, 64, 64}, {1, 64, 64},  {64, 1, 64},  {128, 128, 128}};

typedef struct {
  const zoo_kernel *kernel;
  bool uses_integers, is_caught;
  tp_rig rig;
} trial;

/* IREE's defaults for --expected_output. */
static double tolerance_of(tp_dtype type) {
  return type == TP_BF16 ? 1e-2 : type == TP_F16 ? 1e-3 : tp_is_float(type) ? 1e-4 : 0;
}

static void refill(trial *job, tp_part role, tp_random *random) {
  const tp_grid *grid = &job->rig.problem.grids[role];
  double *values = job->rig.problem.values[role];
  const int64_t low = tp_is_unsigned(grid->type) ? 0 : -4;
  for (size_t i = 0; i < tp_grid_count(grid); i++) {
    if (role == TP_C)
      values[i] = 0;
    else if (job->uses_integers)
      values[i] = (double)tp_random_between(random, low, low + 8);
    else
      values[i] = (double)tp_random_between(random, -(1 << 24), 1 << 24) /
                  (tp_is_float(grid->type) ? 1 << 24 : 1);
  }
  tp_grid_store(grid, values);
  tp_grid_load(grid, values);
}

static void run_shapes(void *argument) {
  trial *job = argument;
  tp_rig *rig = &job->rig;
  tp_arena arena = {.ctx = rig->arena.ctx};
  const tp_terms *terms = rig->problem.terms = tp_terms_create(&arena, job->kernel->contract);
  const tp_dtype type = terms->contract.c_type;
  const bool is_attention = terms->family == &tp_attention_family;
  const double tolerance = job->uses_integers && !is_attention ? 0 : tolerance_of(type);
  tp_random random = {.seed = 1};
  for (size_t s = 0; s < TP_COUNT(shapes); s++) {
    tp_sweep_recipe recipe = {{[TP_P_BATCH] = 2,
                               [TP_P_HEADS] = 2,
                               [TP_P_GROUP] = 1,
                               [TP_P_M] = shapes[s][0],
                               [TP_P_N] = shapes[s][1],
                               [TP_P_K] = shapes[s][2],
                               [TP_P_KEYS] = shapes[s][1],
                               [TP_P_TILE] = 8,
                               8,
                               4,
                               1}};
    if (is_attention) recipe.of[TP_P_SCALE] = TP_SCALE_RSQRT;
    tp_recipe_conform(terms, &recipe);
    if (!tp_rig_build(rig, &recipe, TP_CONTENTS_FILL)) abort();
    for (tp_part role = 0; role < TP_EXTRA; role++)
      if (rig->problem.values[role]) refill(job, role, &random);
    tp_rig_expect(rig);
    (void)job->kernel->run(&rig->problem.call, (void *)job->kernel);
    tp_grid_load(&rig->problem.grids[TP_C], rig->actual[TP_C]);
    for (size_t i = 0; i < tp_grid_count(&rig->problem.grids[TP_C]); i++) {
      const double expected = tp_float_round(type, rig->expected[TP_C][i]);
      job->is_caught |=
          !(fabs(rig->actual[TP_C][i] - expected) <= tolerance * (1 + fabs(expected)));
    }
  }
}

static bool usual_check_fails(const zoo_kernel *kernel, bool uses_integers) {
  (void)fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    trial job = {.kernel = kernel, .uses_integers = uses_integers};
    if (tp_context_create(&job.rig.arena.ctx) != TP_OK ||
        tp_protect(job.rig.arena.ctx, run_shapes, &job) != TP_OK)
      abort();
    _exit(job.is_caught);
  }
  int status = 0;
  return waitpid(child, &status, 0) != child || status != 0;
}

static bool sweep_fails(const zoo_kernel *kernel) {
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.flags = TP_SWEEP_ISOLATE;
  options.max_findings = 1;
  return !tp_sweep_passes(kernel->contract, kernel->run, (void *)kernel, &options, NULL, 0);
}

typedef struct {
  const char *kind;
  size_t faults, comparable, tolerance, integers, sweep;
} tally;

static void count(tally *row, const zoo_kernel *kernel) {
  zoo_kernel correct = *kernel;
  correct.variant = 0;
  row->faults++;
  row->sweep += sweep_fails(kernel);
  /* The usual checks are written for unquantized products, packs and attention. */
  if (kernel->contract->op > TP_CONTRACT_ATTENTION) return;
  /* A check that fails the correct kernel too has caught nothing. */
  if (usual_check_fails(&correct, false) || usual_check_fails(&correct, true)) return;
  row->comparable++;
  row->tolerance += usual_check_fails(kernel, false);
  row->integers += usual_check_fails(kernel, true);
}

static void print(const tally *row) {
  printf("| %s | %zu | %zu | %zu of %zu | %zu of %zu |\n", row->kind, row->faults, row->sweep,
         row->tolerance, row->comparable, row->integers, row->comparable);
}

static bool is_first_of_its_kind(size_t position) {
  const char *kind = zoo_kernel_at(position)->kind;
  for (size_t i = 0; kind && i < position; i++)
    if (zoo_kernel_at(i)->kind && strcmp(zoo_kernel_at(i)->kind, kind) == 0) return false;
  return kind;
}

int main(void) {
  tally all = {.kind = "**All**"};
  puts("| Kind | Faults | Sweep | Tolerance | Small integers |\n|---|---|---|---|---|");
  for (size_t first = 0; zoo_kernel_at(first); first++) {
    if (!is_first_of_its_kind(first)) continue;
    tally row = {.kind = zoo_kernel_at(first)->kind};
    const zoo_kernel *kernel;
    for (size_t i = first; (kernel = zoo_kernel_at(i)); i++)
      if (kernel->kind && strcmp(kernel->kind, row.kind) == 0) count(&row, kernel);
    print(&row);
    all.faults += row.faults, all.comparable += row.comparable, all.sweep += row.sweep;
    all.tolerance += row.tolerance, all.integers += row.integers;
  }
  print(&all);
  return all.sweep != all.faults;
}
