#include "dispatch/isa.h"

#include <unistd.h>
#if defined(__x86_64__)
#include <sys/platform/x86.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

static const struct {
  const char *name;
  tp_isa builds_on;
} isas[] = {
    [TP_ISA_BEST] = {"best", TP_ISA_BEST},
    [TP_ISA_PORTABLE] = {"portable", TP_ISA_BEST},
    [TP_ISA_AVX2] = {"avx2", TP_ISA_PORTABLE},
    [TP_ISA_AVX512] = {"avx512", TP_ISA_AVX2},
    [TP_ISA_AVX512_VNNI] = {"avx512_vnni", TP_ISA_AVX512},
    [TP_ISA_AVX_VNNI] = {"avx_vnni", TP_ISA_AVX2},
    [TP_ISA_AVX512_BF16] = {"avx512_bf16", TP_ISA_AVX512},
    [TP_ISA_NEON] = {"neon", TP_ISA_PORTABLE},
    [TP_ISA_NEON_DOTPROD] = {"neon_dotprod", TP_ISA_NEON},
    [TP_ISA_NEON_I8MM] = {"neon_i8mm", TP_ISA_NEON_DOTPROD},
};
enum { ISA_COUNT = sizeof isas / sizeof isas[0] };

static tp_isa_support native_if(bool present) {
  return present ? TP_ISA_NATIVE : TP_ISA_NOT_ON_CPU;
}

/* The C library has read these at start-up, and has checked that the OS saves the registers. */
static tp_isa_support detect(tp_isa isa) {
  switch (isa) {
  case TP_ISA_BEST:
  case TP_ISA_PORTABLE: return native_if(true);
#if defined(__x86_64__)
  case TP_ISA_AVX2:
    return native_if(CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                     CPU_FEATURE_ACTIVE(F16C));
  case TP_ISA_AVX512:
    return native_if(CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                     CPU_FEATURE_ACTIVE(AVX512DQ));
  case TP_ISA_AVX512_VNNI: return native_if(CPU_FEATURE_ACTIVE(AVX512_VNNI));
  case TP_ISA_AVX_VNNI: return native_if(CPU_FEATURE_ACTIVE(AVX_VNNI));
  case TP_ISA_AVX512_BF16: return native_if(CPU_FEATURE_ACTIVE(AVX512_BF16));
#elif defined(__aarch64__)
  case TP_ISA_NEON: return native_if(getauxval(AT_HWCAP) & HWCAP_ASIMD);
  case TP_ISA_NEON_DOTPROD: return native_if(getauxval(AT_HWCAP) & HWCAP_ASIMDDP);
  case TP_ISA_NEON_I8MM: return native_if(getauxval(AT_HWCAP2) & HWCAP2_I8MM);
#endif
  default: return TP_ISA_NOT_BUILT;
  }
}

const char *tp_isa_name(tp_isa isa) {
  return (unsigned)isa < ISA_COUNT ? isas[isa].name : NULL;
}

tp_isa_support tp_isa_query(tp_isa isa) {
  if ((unsigned)isa >= ISA_COUNT) return TP_ISA_NOT_BUILT;
  const tp_isa_support own = (TPK_EMULATED_ISAS)&TPK_ISA_BIT(isa) ? TP_ISA_EMULATED : detect(isa);
  if (own < TP_ISA_NATIVE || isas[isa].builds_on == TP_ISA_BEST) return own;
  return tp_isa_query(isas[isa].builds_on) < TP_ISA_NATIVE ? TP_ISA_NOT_ON_CPU : own;
}

unsigned tpk_isa_allowed(tp_isa isa) {
  unsigned allowed = 0;
  if (isa == TP_ISA_BEST) {
    /* Each set comes after the one that it builds on. */
    allowed = TPK_ISA_BIT(TP_ISA_BEST);
    for (tp_isa each = TP_ISA_PORTABLE; (int)each < ISA_COUNT; each++)
      if (allowed & TPK_ISA_BIT(isas[each].builds_on) && detect(each) == TP_ISA_NATIVE)
        allowed |= TPK_ISA_BIT(each);
  } else if (tp_isa_query(isa) >= TP_ISA_NATIVE) {
    for (; isa != TP_ISA_BEST; isa = isas[isa].builds_on) allowed |= TPK_ISA_BIT(isa);
  }
  return allowed;
}

/* Virtual machines and arm64 often report nothing. */
static int64_t cache_bytes(int name, int64_t typical) {
  const long reported = sysconf(name);
  return reported > 0 ? reported : typical;
}

int64_t tpk_l2_bytes(void) {
  return cache_bytes(_SC_LEVEL2_CACHE_SIZE, 512 << 10);
}

int64_t tpk_l3_bytes(void) {
  return cache_bytes(_SC_LEVEL3_CACHE_SIZE, 16 << 20);
}
