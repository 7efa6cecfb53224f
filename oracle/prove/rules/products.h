#ifndef TP_PROVE_RULES_PRODUCTS_H
#define TP_PROVE_RULES_PRODUCTS_H

#include "core/expr.h"

/* Equals `formula`. It says enough about its products and quotients of indices that most of what
 * follows from it does so with those taken as unknown functions. */
const tp_expr *tp_with_laws_of_products(tp_core *core, const tp_expr *formula);

#endif
