/* Bytes as the 16-bit pairs that i16_madd takes. */
#ifndef TP_KERNELS_SIMD_BYTES_H
#define TP_KERNELS_SIMD_BYTES_H

/* Bytes 0 and 2 of each lane, and bytes 1 and 3. */
typedef struct i16_pair {
  vu32 even, odd;
} i16_pair;

INLINE i16_pair i8_split(vu32 bytes) {
  return (i16_pair){(vu32)((vi16)((vu16)bytes << 8) >> 8), (vu32)((vi16)bytes >> 8)};
}

INLINE i16_pair u8_split(vu32 bytes) {
  return (i16_pair){bytes & 0x00FF00FFU, (vu32)((vu16)bytes >> 8)};
}

/* Twice LANES columns of two rows, side by side. */
INLINE void weave_bytes(vu32 *to, const char *row, int64_t next_row) {
#ifdef WEAVES_BYTES
  i8_weave(to, row, row + next_row);
#else
  const vu32 first = i8_widen(row), second = i8_widen(row + next_row);
  const vf32 even = (vf32)((first & 0xFFFF) | second << 16);
  const vf32 odd = (vf32)(first >> 16 | (second & 0xFFFF0000U));
  to[0] = (vu32)zip_low(even, odd), to[1] = (vu32)zip_high(even, odd);
#endif
}

#endif
