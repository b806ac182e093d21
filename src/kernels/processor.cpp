#include "kernels/processor.h"

#include <sys/auxv.h>

#include <dnnl.hpp>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/processor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace detport::kernels::HWY_NAMESPACE {

Processor describe_processor() {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // Each instruction set's value has the bits of those that it includes.
  const auto has = [all = static_cast<unsigned>(dnnl::get_effective_cpu_isa())](dnnl::cpu_isa wanted) {
    return (all & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
  };
  // AMD's have had adders with ports of their own since Zen 3, which also brought VPCLMULQDQ.
  return {.adds_apart = __builtin_cpu_is("amd") != 0 && __builtin_cpu_supports("vpclmulqdq") != 0,
          .dots_int16 = true,
          .dots_byte_pairs = HWY_TARGET == HWY_AVX2,
          .dots_bytes = has(HWY_TARGET == HWY_AVX2 ? dnnl::cpu_isa::avx2_vnni : dnnl::cpu_isa::avx512_core_vnni),
          .has_bf16 = has(dnnl::cpu_isa::avx512_core_bf16),
          .has_amx = has(dnnl::cpu_isa::avx512_core_amx)};
#elif HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  return {.dots_bytes = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0};
#else
  return {};
#endif
}

}  // namespace detport::kernels::HWY_NAMESPACE

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(describe_processor);

Processor this_processor() { return HWY_DYNAMIC_DISPATCH(describe_processor)(); }

}  // namespace detport::kernels
#endif
