/* The kernel oracle one step at a time, for callers who own their loop or their fuzzer. */
#ifndef TILEPROOF_CASE_H
#define TILEPROOF_CASE_H

#include <tileproof/array.h>
#include <tileproof/sweep.h>

TP_BEGIN_DECLS

/* Filled operands between guard pages, and the result expected of them. */
typedef struct tp_case tp_case;

/* The case of a replay line, such as "v1,m=3,n=17,k=40,fill=mantissa-a". Fails with
 * TP_INVALID_INPUT if the line is malformed or outside the contract, which is copied. */
TP_API TP_MUST_USE tp_status tp_case_parse(tp_context *ctx, const tp_contract *contract,
                                           const char *replay, tp_case **out_case);
/* A small case within the contract, chosen by a fuzzer's bytes. Any bytes will do. */
TP_API TP_MUST_USE tp_status tp_case_from_bytes(tp_context *ctx, const tp_contract *contract,
                                                const void *bytes, size_t size, tp_case **out_case);
TP_API void tp_case_destroy(tp_case *test_case);

/* These live as long as the case. */
TP_API const tp_kernel_call *tp_case_call(const tp_case *test_case);
TP_API const char *tp_case_replay(const tp_case *test_case);

/* The expected output as f64, whatever its layout, in the shape [batch, rows, columns]. */
TP_API TP_MUST_USE tp_status tp_case_expected(tp_context *ctx, const tp_case *test_case,
                                              tp_array **out_array);
/* Judges the operands after the caller has run its kernel on tp_case_call(). Nothing is shrunk. */
TP_API TP_MUST_USE tp_status tp_case_judge(tp_context *ctx, tp_case *test_case,
                                           tp_sweep_report **out_report);
/* After tp_case_judge(), in the shape of tp_case_expected(): the output that the kernel gave, as
 * f64, and whether each element of it is wrong, as i1. */
TP_API TP_MUST_USE tp_status tp_case_actual(tp_context *ctx, const tp_case *test_case,
                                            tp_array **out_array);
TP_API TP_MUST_USE tp_status tp_case_wrong(tp_context *ctx, const tp_case *test_case,
                                           tp_array **out_array);

/* The naive loops, on any call whose `size`, `contract`, operands and options are set; sizes come
 * from the operands' shapes. Floats are summed in f64 and rounded once; integers wrap.
 * Fails with TP_INVALID_INPUT if the operands do not fit the op or each other. */
TP_API TP_MUST_USE tp_status tp_reference(tp_context *ctx, const tp_kernel_call *call);

/* For contractions of any size in the caller's own memory, with alpha 1, beta 0 and no offsets.
 * Both take time in proportion to the operands' sizes, and memory in proportion to m + n + k. */

/* Fills A and B with whole numbers whose product is the same in every order of summation. */
TP_API TP_MUST_USE tp_status tp_fill_exact(tp_context *ctx, const tp_kernel_call *call,
                                           uint64_t seed);
/* Judges every element of C. Sets `out_wrong` to the batch, row and column of a wrong one, which
 * a naive loop has confirmed, or to -1s. A wrong C escapes for fewer than one seed in 2^13 (f64) or
 * 2^32 (other types). Fails with TP_INVALID_INPUT if A and B are not as tp_fill_exact() promises.
 */
TP_API TP_MUST_USE tp_status tp_judge_exact(tp_context *ctx, const tp_kernel_call *call,
                                            uint64_t seed, int64_t out_wrong[3]);

TP_END_DECLS

#endif
