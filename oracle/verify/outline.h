/* The tensors that `after` computes, with what is known of each. */
#ifndef TP_VERIFY_OUTLINE_H
#define TP_VERIFY_OUTLINE_H

#include "verify/report.h"

/* Call it under tp_protect_deep(), once the report has its verdict. */
void tp_outline_function(const tp_conclusion *c);

#endif
