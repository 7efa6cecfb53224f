/* Expressions as a person reads them. */
#ifndef TP_CORE_PRINT_H
#define TP_CORE_PRINT_H

#include "base/text.h"
#include "core/expr.h"

/* Appends `expr`, cut off with "..." after about `limit` characters. */
void tp_print_expr(tp_text *text, const tp_expr *expr, size_t limit);

#endif
