/* What tileproof found out. Whether a call worked is a tp_status. */
#ifndef TILEPROOF_VERDICT_H
#define TILEPROOF_VERDICT_H

#include <stdbool.h>
#include <tileproof/status.h>

TP_BEGIN_DECLS

/* The first six are also the command's exit statuses. Each call says which ones it can give. */
typedef enum tp_verdict {
  TP_PROVED = 0,       /* For every input and size, under the listed assumptions. */
  TP_REFUTED = 1,      /* With inputs that have been replayed. */
  TP_BAD_INPUT = 2,    /* What was to be judged is malformed, or never defined. */
  TP_TESTED = 3,       /* Trials ran and agreed, but there is no proof. */
  TP_NOT_MODELLED = 4, /* "unsupported": valid, but outside what tileproof models. */
  TP_UNDECIDED = 5,    /* The budget ran out before anything was shown. */

  /* Only for a function that went through a compiler. */
  TP_UNCHANGED = 6,       /* The compiler printed it back as it was. */
  TP_SKIPPED = 7,         /* There was nothing to compare. */
  TP_REJECTED = 8,        /* The compiler reported an error. */
  TP_INVALID_OUTPUT = 9,  /* The compiler's output is malformed. */
  TP_COMPILER_HANG = 10,  /* The compiler passed its limit on time or on output. */
  TP_COMPILER_CRASH = 11, /* A signal ended the compiler, or it printed a stack dump. */
} tp_verdict;

/* As it is printed and stored: "proved", "invalid-output". NULL for any other number. */
TP_API const char *tp_verdict_name(tp_verdict verdict);
/* The inverse. False if there is no such name. */
TP_API bool tp_verdict_from_name(const char *name, tp_verdict *out_verdict);

/* The one that matters more. From the least: skipped, unchanged, proved, tested, unsupported,
 * undecided, bad input, rejected, invalid output, hang, crash, refuted. */
TP_API tp_verdict tp_verdict_worse(tp_verdict a, tp_verdict b);

/* The exit status that stands for a verdict, as the one of the first six with that number. */
TP_API tp_verdict tp_verdict_status(tp_verdict verdict);

/* A set of verdicts is a sum of these. */
#define TP_VERDICT_BIT(verdict) (1u << (verdict))

TP_END_DECLS

#endif
