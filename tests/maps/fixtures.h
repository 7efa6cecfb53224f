/* Short ways to make maps, types and nests. Everything made is destroyed after the last test. */
#ifndef TP_TESTS_CLASSIFY_FIXTURES_H
#define TP_TESTS_CLASSIFY_FIXTURES_H

#include "support/test.h"

#include <string.h>
#include <tileproof/tileproof.h>

/* Its memory is all released by release_fixtures(), so objects need not be destroyed one by one. */
tp_context *context(void);
/* Returns `failures`, for main(). */
int release_fixtures(int failures);

#define assert_ok(call) assert_string_equal((call) == TP_OK ? "" : last_message(), "")
#define assert_contains(text, part)                                                                \
  do {                                                                                             \
    const char *whole_ = (text);                                                                   \
    if (!whole_ || !strstr(whole_, part)) fail_msg("'%s' lacks '%s'", whole_ ? whole_ : "", part); \
  } while (0)
#define assert_rejected(call, part)                                                                \
  do {                                                                                             \
    assert_int_equal(call, TP_INVALID_INPUT);                                                      \
    assert_contains(last_message(), part);                                                         \
  } while (0)

const char *last_message(void);
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* "1,0", with `?` for TP_DYNAMIC. */
const char *list_text(const int64_t *values, size_t count);
/* The positions of the set bits, as digits. */
const char *loops_text(uint64_t loops);

const tp_map *map_of(const char *text);
/* "m,n,k: m,k; k,n; m,n", optionally with iterators such as "ppr". */
tp_nest *nest_of(const char *text, const char *iterators);
/* "6x24xbf16 5x?xi8 f32" */
const tp_operand_type *types_of(const char *text);

#endif
