/* Judging a pass that is meant to change precision: both sides are taken at the narrower type. */
#ifndef TP_HARNESS_PRECISION_H
#define TP_HARNESS_PRECISION_H

#include <tileproof/module.h>

/* Edits the module's functions so that each float type that is wider than `precision`, or each such
 * integer type, is `precision`. Constants are rounded or wrapped, and casts that are left with
 * nothing to do are dropped. */
void tp_narrow_module(tp_module *module, tp_dtype precision);

#endif
