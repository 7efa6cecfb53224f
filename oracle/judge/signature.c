#include "mlir/ir.h"

#include <string.h>
#include <tileproof/signature.h>

/* The parser keeps integers signless, but `ui8` stays in the spelling. */
static tp_dtype dtype_of(const tp_type *type) {
  if (!tp_is_integer(type->dtype)) return type->dtype;
  const char *spelling = type->element->spelling;
  return strncmp(spelling, "ui", 2) == 0 ? TP_UINT(tp_dtype_bits(type->dtype)) : type->dtype;
}

tp_dtype tp_func_argument_dtype(const tp_func *func, size_t position) {
  const tp_values *arguments = &func->body->arguments;
  return position < arguments->count ? dtype_of(arguments->items[position]->type) : TP_DTYPE_NONE;
}

tp_dtype tp_func_result_dtype(const tp_func *func, size_t position) {
  const tp_types *results = &func->result_types;
  return position < results->count ? dtype_of(results->items[position]) : TP_DTYPE_NONE;
}
