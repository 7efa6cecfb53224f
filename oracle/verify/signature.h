/* What both functions, and what the user says about their arguments, must agree on. */
#ifndef TP_VERIFY_SIGNATURE_H
#define TP_VERIFY_SIGNATURE_H

#include "refute/trial.h"

/* These raise TP_INVALID_INPUT where they do not. */

void tp_expect_same_signature(const tp_function *before, const tp_function *after);

/* One entry for each argument. It borrows from the hints. */
const tp_given *tp_read_hints(const tp_function *before, const tp_input_hint *hints, size_t count);

#endif
