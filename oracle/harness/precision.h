/* Judging a pass that is meant to change precision: both sides are taken at the narrower type. */
#ifndef TP_HARNESS_PRECISION_H
#define TP_HARNESS_PRECISION_H

#include "base/arena.h"

#include <tileproof/dtype.h>
#include <tileproof/module.h>

typedef TP_LIST(tp_dtype) tp_dtypes;

/* The first of the types that an op of `func` gives; or else the first; or TP_DTYPE_NONE. */
tp_dtype tp_choose_precision(const tp_dtypes *types, const tp_func *func);

/* Edits the module's functions so that each float type that is wider than `precision`, or each such
 * integer type, is `precision`. Constants are rounded or wrapped, and casts that are left with
 * nothing to do are dropped. */
void tp_narrow_module(tp_module *module, tp_dtype precision);

#endif
