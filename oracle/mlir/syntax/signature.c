#include "mlir/syntax/ir.h"

#include <tileproof/signature.h>

tp_dtype tp_func_argument_dtype(const tp_func *func, size_t position) {
  const tp_ssa_list *arguments = &func->body->arguments;
  return position < arguments->count ? arguments->items[position]->type->dtype : TP_DTYPE_NONE;
}

tp_dtype tp_func_result_dtype(const tp_func *func, size_t position) {
  const tp_types *results = &func->result_types;
  return position < results->count ? results->items[position]->dtype : TP_DTYPE_NONE;
}
