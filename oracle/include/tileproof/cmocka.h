/* The kernel oracle as a cmocka assertion. Include <cmocka.h> too. */
#ifndef TILEPROOF_CMOCKA_H
#define TILEPROOF_CMOCKA_H

#include <tileproof/sweep.h>

/* Fails the test, with the sweep's report, unless the kernel passes. */
#define tp_assert_kernel_with(contract, kernel, user, options)                                     \
  do {                                                                                             \
    char tp_text_[8192];                                                                           \
    if (!tp_sweep_passes(contract, kernel, user, options, tp_text_, sizeof tp_text_)) {            \
      /* Line by line, since cmocka cuts long messages. */                                         \
      for (const char *tp_at_ = tp_text_; *tp_at_;) {                                              \
        int tp_length_ = 0;                                                                        \
        while (tp_at_[tp_length_] && tp_at_[tp_length_++] != '\n') continue;                       \
        print_error("%.*s", tp_length_, tp_at_);                                                   \
        tp_at_ += tp_length_;                                                                      \
      }                                                                                            \
      fail();                                                                                      \
    }                                                                                              \
  } while (0)

#define tp_assert_kernel(contract, kernel, user) tp_assert_kernel_with(contract, kernel, user, NULL)

#endif
