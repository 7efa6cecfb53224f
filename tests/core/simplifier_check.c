/* simplifier-check BEFORE AFTER [BEFORE AFTER ...]: proves each pair of files, and has Z3 confirm
 * every distinct rewrite and every bound that the core makes on the way.
 *
 * The linker's --wrap puts the functions below between the builders and their callers. A rewrite is
 * written out by meaning.c, which shares nothing with the prover's encoder. */
#include "base/text.h"
#include "core/meaning.h"
#include "core/node.h"
#include "core/rewrite.h"
#include "core/sum.h"
#include "verify/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <z3.h>

static struct {
  tp_arena arena;
  tp_table seen; /* The queries so far, whose names say nothing of the pair. */
  Z3_context z3;
  size_t confirmed, open, wrong, inexpressible;
} checker;

/* Whether Z3 confirms it. If not, and `is_last_try`, that is reported. */
static bool confirm(const char *query, bool is_last_try) {
  tp_table_entry *entry = tp_table_entry_for(&checker.seen, query, strlen(query));
  const bool is_new = !entry->value;
  if (is_new) entry->value = tp_strdup(&checker.arena, Z3_eval_smtlib2_string(checker.z3, query));
  const char *answer = entry->value;
  if (strcmp(answer, "unsat\n") == 0) {
    checker.confirmed += is_new;
    return true;
  }
  if (!is_last_try || !strcmp(answer, "reported")) return false;
  const bool is_open = strcmp(answer, "unknown\n") == 0;
  ++*(is_open ? &checker.open : &checker.wrong);
  printf("%s: %s%s\n", is_open ? "OPEN" : "WRONG", answer, query);
  entry->value = "reported";
  return false;
}

/* Such as exp(0), which libm folds. The tests of the ops against MPFR cover those. */
static void note_inexpressible(const tp_expr *written) {
  const char *name = tp_format(&checker.arena, "%s on %s", tp_op_info_of(written->op)->name,
                               tp_dtype_name(written->args[0]->type));
  tp_table_entry *entry = tp_table_entry_for(&checker.seen, name, strlen(name));
  if (entry->value) return;
  entry->value = entry;
  checker.inexpressible++;
  printf("not in SMT-LIB: %s\n", name);
}

static bool is_as_written(const tp_expr *written, const tp_expr *made) {
  if (written->kind != made->kind || written->op != made->op ||
      written->arg_count != made->arg_count || written->number.integer != made->number.integer ||
      written->tensor != made->tensor)
    return false;
  const size_t count = made->arg_count;
  if (count && memcmp(written->args, made->args, count * sizeof(const tp_expr *)) != 0)
    return false;
  return !written->coefficients || !made->coefficients ||
         memcmp(written->coefficients, made->coefficients, count * sizeof(int64_t)) == 0;
}

static const tp_expr *check(tp_expr written, const tp_expr *made) {
  if (is_as_written(&written, made)) return made;
  tp_arena scratch = {.ctx = checker.arena.ctx};
  static const size_t depths[] = {1, 2, 3, 5, 12};
  for (size_t i = 0; i < TP_COUNT(depths); i++) {
    const char *query = query_of_rewrite(&scratch, &written, made, depths[i]);
    if (!query) note_inexpressible(&written);
    if (!query || confirm(query, i + 1 == TP_COUNT(depths))) break;
  }
  tp_arena_release(&scratch);
  return made;
}

static const tp_expr *check_op(tp_op op, const tp_expr *const *args, const tp_expr *made) {
  return check((tp_expr){.kind = TP_EXPR_OP,
                         .op = op,
                         .type = made->type,
                         .arg_count = tp_op_info_of(op)->arity,
                         .args = args},
               made);
}

static const tp_expr *check_sum(size_t count, const tp_expr *const *args, const int64_t *factors,
                                int64_t constant, const tp_expr *made) {
  return check((tp_expr){.kind = TP_EXPR_SUM,
                         .type = TP_INDEX,
                         .number.integer = constant,
                         .arg_count = count,
                         .args = args,
                         .coefficients = factors},
               made);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(name, parameters)                                                                     \
  __typeof__(tp_##name) __real_tp_##name, __wrap_tp_##name;                                        \
  const tp_expr *__wrap_tp_##name parameters
#define EXPRS(...) ((const tp_expr *[]){__VA_ARGS__})

WRAP(apply, (tp_core * core, tp_op op, const tp_expr *const *args)) {
  return check_op(op, args, __real_tp_apply(core, op, args));
}

WRAP(unary, (tp_core * core, tp_op op, const tp_expr *a)) {
  return check_op(op, EXPRS(a), __real_tp_unary(core, op, a));
}

WRAP(binary, (tp_core * core, tp_op op, const tp_expr *a, const tp_expr *b)) {
  return check_op(op, EXPRS(a, b), __real_tp_binary(core, op, a, b));
}

WRAP(convert, (tp_core * core, tp_op op, tp_dtype to, const tp_expr *a)) {
  const tp_expr *made = __real_tp_convert(core, op, to, a);
  return to == a->type ? made : check_op(op, EXPRS(a), made);
}

WRAP(not, (tp_core * core, const tp_expr *a)) {
  return check_op(TP_OP_XOR, EXPRS(a, tp_bool(core, true)), __real_tp_not(core, a));
}

WRAP(select, (tp_core * core, const tp_expr *condition, const tp_expr *a, const tp_expr *b)) {
  return check(
      (tp_expr){
          .kind = TP_EXPR_SELECT, .type = a->type, .arg_count = 3, .args = EXPRS(condition, a, b)},
      __real_tp_select(core, condition, a, b));
}

WRAP(wrap_index, (tp_core * core, const tp_expr *a)) {
  const tp_expr bits = {.kind = TP_EXPR_OP,
                        .op = TP_OP_CAST,
                        .type = TP_I64,
                        .arg_count = 1,
                        .args = EXPRS(a),
                        .flags = a->flags,
                        .low = INT64_MIN,
                        .high = INT64_MAX};
  return check_op(TP_OP_CAST, EXPRS(&bits), __real_tp_wrap_index(core, a));
}

/* The real ones would call the builders from within their own file, past the wrappers. */
WRAP(implies, (tp_core * core, const tp_expr *a, const tp_expr *b)) {
  return __wrap_tp_binary(core, TP_OP_OR, __wrap_tp_not(core, a), b);
}

WRAP(in_range, (tp_core * core, const tp_expr *index, const tp_expr *extent)) {
  const tp_expr *is_not_negative = __wrap_tp_binary(core, TP_OP_LE, tp_index(core, 0), index);
  return __wrap_tp_binary(core, TP_OP_AND, is_not_negative,
                          __wrap_tp_binary(core, TP_OP_LT, index, extent));
}

WRAP(add_scaled, (tp_core * core, const tp_expr *a, const tp_expr *b, int64_t factor)) {
  return check_sum(2, EXPRS(a, b), (int64_t[]){1, factor}, 0,
                   __real_tp_add_scaled(core, a, b, factor));
}

WRAP(scale, (tp_core * core, const tp_expr *a, int64_t factor)) {
  return check_sum(1, EXPRS(a), &factor, 0, __real_tp_scale(core, a, factor));
}

WRAP(offset, (tp_core * core, const tp_expr *a, int64_t amount)) {
  return check_sum(1, EXPRS(a), (int64_t[]){1}, amount, __real_tp_offset(core, a, amount));
}

WRAP(index_product, (tp_core * core, const tp_expr *a, const tp_expr *b)) {
  return check_op(TP_OP_MUL, EXPRS(a, b), __real_tp_index_product(core, a, b));
}

WRAP(sum_finish, (tp_sum * sum)) {
  tp_arena *arena = sum->core->arena;
  const size_t count = sum->terms.count;
  const int64_t constant = sum->constant;
  const tp_expr **atoms = TP_NEW_ARRAY(arena, const tp_expr *, count);
  int64_t *factors = TP_NEW_ARRAY(arena, int64_t, count);
  for (size_t i = 0; i < count; i++) {
    atoms[i] = sum->terms.items[i].atom;
    factors[i] = sum->terms.items[i].coefficient;
  }
  return check_sum(count, atoms, factors, constant, __real_tp_sum_finish(sum));
}

WRAP(intern, (tp_core * core, tp_expr node)) {
  const size_t known = core->expr_count;
  const tp_expr *made = __real_tp_intern(core, node);
  if (made->id < known || made->type != TP_INDEX || made->arg_count == 0) return made;
  tp_arena scratch = {.ctx = checker.arena.ctx};
  const char *query =
      made->low != INT64_MIN || made->high != INT64_MAX ? query_of_bounds(&scratch, made) : NULL;
  if (query) confirm(query, true);
  tp_arena_release(&scratch);
  return made;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void prove_files(tp_context *ctx, const char *before_path, const char *after_path) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.flags = TP_VERIFY_PROVER_ONLY;
  options.timeout_seconds = 600;
  tp_module *before = NULL, *after = NULL;
  if (tp_module_read(ctx, before_path, &before) == TP_OK &&
      tp_module_read(ctx, after_path, &after) == TP_OK) {
    const tp_func *new;
    for (size_t i = 0; (new = tp_module_func(after, i)); i++) {
      /* In corpus/verdicts, @NAME.VERDICT is compared with @NAME. */
      const char *name = tp_func_name(new);
      const tp_func *old =
          tp_module_find(before, tp_strndup(&checker.arena, name, strcspn(name, ".")));
      tp_report *report = NULL;
      if (old && tp_verify(ctx, old, new, &options, &report) == TP_OK) tp_report_destroy(report);
    }
  }
  tp_module_destroy(before);
  tp_module_destroy(after);
}

int main(int argc, char **argv) {
  tp_context *ctx;
  if (argc < 3 || argc % 2 == 0 || tp_context_create(&ctx) != TP_OK) return 2;
  checker.arena.ctx = ctx;
  checker.seen.arena = &checker.arena;
  Z3_config config = Z3_mk_config();
  checker.z3 = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(checker.z3, NULL);
  for (int i = 1; i < argc; i += 2) prove_files(ctx, argv[i], argv[i + 1]);
  printf("%zu distinct rewrites and bounds confirmed, %zu open, %zu wrong\n", checker.confirmed,
         checker.open, checker.wrong);
  Z3_del_context(checker.z3);
  tp_arena_release(&checker.arena);
  tp_context_destroy(ctx);
  return checker.wrong || checker.open || !checker.confirmed;
}
