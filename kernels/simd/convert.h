/* Conversions of contiguous elements. Narrowing rounds to nearest, ties to even. */

INLINE void convert(char *to, int64_t to_bytes, const char *from, int64_t from_bytes, int64_t count,
                    void (*step)(char *to, const char *from)) {
  const int64_t lanes = VECTOR_BYTES / (to_bytes > from_bytes ? to_bytes : from_bytes);
  /* The last step overlaps the one before it. */
  if (count > lanes && count % lanes) {
    step(to + (count - lanes) * to_bytes, from + (count - lanes) * from_bytes);
    count -= count % lanes;
  }
  for (; count >= lanes; count -= lanes, to += lanes * to_bytes, from += lanes * from_bytes)
    step(to, from);
  if (count == 0) return;
  char last_from[VECTOR_BYTES] = {0}, last_to[VECTOR_BYTES];
  memcpy(last_from, from, (size_t)(count * from_bytes));
  step(last_to, last_from);
  memcpy(to, last_to, (size_t)(count * to_bytes));
}

static inline void widen_f16(char *to, const char *from) {
  f32_store(to, f16_widen(from));
}

static inline void widen_bf16(char *to, const char *from) {
  f32_store(to, bf16_widen(from));
}

static inline void widen_i8(char *to, const char *from) {
  u32_store(to, i8_widen(from));
}

static inline void widen_u8(char *to, const char *from) {
  u32_store(to, i8_widen(from) & 0x00FF00FFU);
}

INLINE vu32 round_off(vu32 bits, int dropped) {
  return (bits + ((1U << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped;
}

INLINE void store_low_words(char *to, vu32 bits) {
  const half_vu16 words = __builtin_convertvector(bits, half_vu16);
  memcpy(to, &words, sizeof words);
}

static inline void narrow_f16(char *to, const char *from) {
  const vu32 bits = u32_load(from), magnitude = bits & 0x7FFFFFFFU;
  const vi32 size = (vi32)magnitude;
  /* The last place of 0.5 is that of an f16 subnormal, so the addition does the rounding. */
  const vu32 subnormal = (vu32)((vf32)magnitude + 0.5F) - (126U << 23);
  const vu32 normal = round_off(magnitude - ((127U - 15) << 23), 13);
  const vu32 beyond = ((vu32)(size > 0x7F800000) & 0x200) | 0x7C00;
  const vu32 finite = select_bits(size < (127 - 14) << 23, subnormal, normal);
  store_low_words(to, select_bits(size < (127 + 16) << 23, finite, beyond) | (bits >> 16 & 0x8000));
}

static inline void narrow_bf16(char *to, const char *from) {
  const vu32 bits = u32_load(from);
  const vi32 is_nan = (vi32)(bits & 0x7FFFFFFFU) > 0x7F800000;
  store_low_words(to, select_bits(is_nan, bits >> 16 | 0x40, round_off(bits, 16)));
}

static void f16_to_f32(char *to, const char *from, int64_t count) {
  convert(to, 4, from, 2, count, widen_f16);
}

static void bf16_to_f32(char *to, const char *from, int64_t count) {
  convert(to, 4, from, 2, count, widen_bf16);
}

static void f32_to_f16(char *to, const char *from, int64_t count) {
  convert(to, 2, from, 4, count, narrow_f16);
}

static void f32_to_bf16(char *to, const char *from, int64_t count) {
  convert(to, 2, from, 4, count, narrow_bf16);
}

static void i8_to_i16(char *to, const char *from, int64_t count) {
  convert(to, 2, from, 1, count, widen_i8);
}

static void u8_to_i16(char *to, const char *from, int64_t count) {
  convert(to, 2, from, 1, count, widen_u8);
}
