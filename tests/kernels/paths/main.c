/* kernel-paths HOW CORE_EFFORT OTHER_EFFORT MODULE...
 *
 * Puts each instruction set of each module through the kernel oracle's sweep, and prints a line for
 * it. HOW is "native", or "emulated" under qemu. An effort of 1 is the whole sweep. The core
 * contracts are the plain matmul in each type that has its own microkernels, f32 attention, and
 * f32 pack. Exits with 1 unless every path ran and passed. */
#include "group.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct run {
  path paths[MOST_PATHS];
  int count;
  double core_effort, other_effort;
} run;

static bool can_run(const path *p) {
  return p->module->query(p->adapter.isa) >= TP_ISA_NATIVE;
}

/* An extension such as VNNI changes nothing for the types that it has no microkernel for. */
static bool has_own_code(const path *p, const tp_contract *contract) {
  const tp_dtype type = contract->op < TP_CONTRACT_PACK ? contract->b_type : TP_F32;
  const tp_microkernel *row;
  for (size_t i = 0; (row = p->module->microkernel_at(i)); i++)
    if (row->isa == p->adapter.isa && row->rhs == type) return true;
  return false;
}

static void sweep(run *r, tp_contract contract, bool core) {
  uint64_t members = 0;
  for (int i = 0; i < r->count; i++)
    if (can_run(&r->paths[i]) && has_own_code(&r->paths[i], &contract)) members |= UINT64_C(1) << i;
  sweep_group(r->paths, members, &contract, core ? r->core_effort : r->other_effort);
}

static tp_contract contract_of(tp_contract_op op, type_triple types) {
  return tuned_contract(op, types.a, types.b, types.c);
}

/* Each pair of types and k0 in the table, with an N0 that suits all the rows that have it. */
static void sweep_microkernel_tiles(run *r) {
  const tp_microkernel *row, *earlier;
  for (size_t i = 0; (row = tp_microkernel_at(i)); i++) {
    size_t first = 0;
    while (earlier = tp_microkernel_at(first),
           earlier->lhs != row->lhs || earlier->rhs != row->rhs || earlier->k0 != row->k0)
      first++;
    if (first < i) continue;
    const type_triple *types = product_types;
    while (types->a != row->lhs) types++;
    tp_contract contract = contract_of(TP_CONTRACT_MMT4D, *types);
    contract.k0 = row->k0, contract.n0 = row->lanes < 8 ? 8 : row->lanes;
    sweep(r, contract, false);
  }
}

static void sweep_products(run *r) {
  for (const type_triple *t = product_types; t < product_types + PRODUCT_TYPE_COUNT; t++) {
    sweep(r, contract_of(TP_CONTRACT_MATMUL, *t), t->a != TP_F16 && t->c != TP_BF16);
    sweep(r, contract_of(TP_CONTRACT_MMT4D, *t), false);
    if (t->a == TP_F32 || t->a == TP_I8) {
      sweep(r, contract_of(TP_CONTRACT_BATCH_MATMUL, *t), false);
      sweep(r, contract_of(TP_CONTRACT_BATCH_MMT4D, *t), false);
      sweep(r, contract_of(TP_CONTRACT_MM4D, *t), false);
    }
    if (t->a == TP_I8 || (t->a == TP_BF16 && t->c == TP_F32))
      for (tp_contract_op op = TP_CONTRACT_VNNI_MM2D; op <= TP_CONTRACT_VNNI_BRMM3D; op++)
        sweep(r, contract_of(op, *t), false);
  }
  sweep_microkernel_tiles(r);
}

static void sweep_everything(run *r) {
  sweep_products(r);
  static const tp_dtype moved[] = {TP_F32, TP_BF16, TP_I8, TP_F64};
  for (const tp_dtype *t = moved; t < moved + 4; t++) {
    sweep(r, tuned_contract(TP_CONTRACT_PACK, *t, *t, *t), *t == TP_F32);
    sweep(r, tuned_contract(TP_CONTRACT_UNPACK, *t, *t, *t), false);
  }
  static const tp_dtype attended[] = {TP_F32, TP_F16, TP_BF16};
  for (const tp_dtype *t = attended; t < attended + 3; t++) {
    tp_contract contract = tuned_contract(TP_CONTRACT_ATTENTION, *t, *t, *t);
    if (*t == TP_F16) contract.flags |= TP_CAUSAL_FROM_END;
    if (*t == TP_BF16) contract.masked_rows = TP_MASKED_ROWS_NAN;
    sweep(r, contract, *t == TP_F32);
  }
}

static bool ran_every_microkernel(const path *p) {
  bool all = true;
  const tp_microkernel *row;
  for (size_t i = 0; (row = p->module->microkernel_at(i)); i++)
    if (row->isa == p->adapter.isa && !(p->adapter.microkernels_run >> i & 1))
      all = false, printf("%s never ran\n", row->name);
  return all;
}

static bool report(const path *p, const char *how) {
  const char *isa = tp_isa_name(p->adapter.isa), *compiler = p->module->compiler;
  if (!can_run(p)) {
    printf("%-6s %-13s skipped   not passed: this CPU lacks it\n", compiler, isa);
    return false;
  }
  const bool passed = !p->failed && ran_every_microkernel(p);
  printf("%-6s %-13s %-9s %s: %" PRIu64 " cases in %" PRIu64 " whole and %" PRIu64
         " sampled sweeps\n",
         compiler, isa, p->module->query(p->adapter.isa) == TP_ISA_EMULATED ? "emulated" : how,
         passed ? "passed" : "NOT PASSED", p->cases, p->whole_sweeps, p->sampled_sweeps);
  return passed;
}

int main(int argc, char **argv) {
  if (argc < 5 || argc > 10) {
    fputs("Usage: kernel-paths HOW CORE_EFFORT OTHER_EFFORT MODULE... (at most 6)\n", stderr);
    return 2;
  }
  static run r;
  r.core_effort = strtod(argv[2], NULL), r.other_effort = strtod(argv[3], NULL);
  for (int i = 4; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    const kernel_module *module = library ? dlsym(library, "tileproof_kernel_module") : NULL;
    if (!module) {
      fprintf(stderr, "kernel-paths: %s\n", dlerror());
      return 2;
    }
    for (tp_isa isa = TP_ISA_PORTABLE; tp_isa_name(isa); isa++)
      if (module->query(isa) != TP_ISA_NOT_BUILT)
        r.paths[r.count++] = (path){.module = module, .adapter = {.isa = isa}};
  }
  sweep_everything(&r);
  bool passed = true;
  for (int i = 0; i < r.count; i++) passed &= report(&r.paths[i], argv[1]);
  return !passed;
}
