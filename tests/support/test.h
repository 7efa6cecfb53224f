/* cmocka, with the headers that it needs first, and table-driven tests. */
#ifndef TP_TESTS_SUPPORT_TEST_H
#define TP_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Runs `test` once for each of `rows`, which have a `name`; *state is the row. Gives the number of
 * failures. */
#define RUN_ROWS(rows, test)                                                                       \
  __extension__({                                                                                  \
    struct CMUnitTest row_tests[TEST_COUNT(rows)];                                                 \
    for (size_t row_at = 0; row_at < TEST_COUNT(rows); row_at++)                                   \
      row_tests[row_at] = (struct CMUnitTest){.name = (rows)[row_at].name,                         \
                                              .test_func = (test),                                 \
                                              .initial_state = (void *)&(rows)[row_at]};           \
    cmocka_run_group_tests_name(#rows, row_tests, NULL, NULL);                                     \
  })

#endif
