/* Everything in tileproof::oracle. The kernels and the prover have their own headers. */
#ifndef TILEPROOF_TILEPROOF_H
#define TILEPROOF_TILEPROOF_H

#include <tileproof/abi.h>
#include <tileproof/array.h>
#include <tileproof/case.h>
#include <tileproof/check.h>
#include <tileproof/classify.h>
#include <tileproof/context.h>
#include <tileproof/layout.h>
#include <tileproof/module.h>
#include <tileproof/npy.h>
#include <tileproof/number.h>
#include <tileproof/packing.h>
#include <tileproof/run.h>
#include <tileproof/signature.h>
#include <tileproof/structured.h>
#include <tileproof/sweep.h>
#include <tileproof/verdict.h>

TP_BEGIN_DECLS

/* The release that is linked in, as "MAJOR.MINOR.PATCH". */
TP_API const char *tp_version(void);

TP_END_DECLS

#endif
