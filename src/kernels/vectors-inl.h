// Helpers for kernels, compiled once for each Highway target. This guard is Highway's idiom for that.
#if defined(DETPORT_KERNELS_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DETPORT_KERNELS_VECTORS_INL_H
#undef DETPORT_KERNELS_VECTORS_INL_H
#else
#define DETPORT_KERNELS_VECTORS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/activation.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;

inline constexpr int kLanes = hn::MaxLanes(Floats());

/// The width of a packed panel. Six rows of sums, and the operands, fill 16 registers at two vectors, and 32 at four.
/// AVX-512 takes twelve rows of two, which halves what it reads from the second cache, and what a narrow layer wastes.
inline constexpr int kPanelVectors = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 ? 2 : 4;
inline constexpr bool kHasTallStrips = HWY_TARGET == HWY_AVX3;
inline constexpr int kPanelWidth = kPanelVectors * kLanes;

HWY_INLINE Vector load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Vector value, float* to) { hn::StoreU(value, Floats(), to); }
/// Stores past the caches, at an aligned address. Other threads see it after hwy::FlushStream().
HWY_INLINE void stream(Vector value, float* to) { hn::Stream(value, Floats(), to); }
HWY_INLINE Vector splat(float value) { return hn::Set(Floats(), value); }

/// Like load and store, but for only the first `count` lanes if there are fewer. The others are loaded as zeros.
HWY_INLINE Vector load_some(const float* from, std::ptrdiff_t count) {
  if (HWY_LIKELY(count >= kLanes)) return load(from);
  float lanes[kLanes] = {};
  for (int i = 0; i < count; ++i) lanes[i] = from[i];
  return load(lanes);
}
HWY_INLINE void store_some(Vector value, float* to, std::ptrdiff_t count) {
  if (HWY_LIKELY(count >= kLanes)) return store(value, to);
  float lanes[kLanes];
  store(value, lanes);
  for (int i = 0; i < count; ++i) to[i] = lanes[i];
}

/// sum += a * b. When registers are short GCC moves the sums about and spills some, unless it is given no choice.
HWY_INLINE void accumulate(Vector a, Vector b, Vector& sum) {
#if HWY_TARGET == HWY_AVX2
  __m256 raw = sum.raw;
  asm volatile("vfmadd231ps %2, %1, %0" : "+x"(raw) : "x"(a.raw), "x"(b.raw));
  sum = Vector{raw};
#elif HWY_TARGET == HWY_AVX3
  __m512 raw = sum.raw;
  asm volatile("vfmadd231ps %2, %1, %0" : "+v"(raw) : "v"(a.raw), "v"(b.raw));
  sum = Vector{raw};
#else
  sum = hn::MulAdd(a, b, sum);
#endif
}

/// Keeps a loaded value in a register, where GCC would load it again for each use.
HWY_INLINE Vector held(Vector value) {
#if HWY_TARGET == HWY_AVX2
  __m256 raw = value.raw;
  asm volatile("" : "+x"(raw));
  return Vector{raw};
#elif HWY_TARGET == HWY_AVX3
  __m512 raw = value.raw;
  asm volatile("" : "+v"(raw));
  return Vector{raw};
#else
  return value;
#endif
}

/// Lane i of the result is `fold` over the lanes of values[first + i], if there is such a vector.
template <int kWidth = kLanes, typename V, int kCount, typename Fold>
HWY_INLINE V fold_each(const V (&values)[kCount], int first, const Fold& fold) {
  if constexpr (kWidth == 1) {
    return values[first];
  } else {
    const V lower = fold_each<kWidth / 2>(values, first, fold);
    const V upper = first + kWidth / 2 < kCount ? fold_each<kWidth / 2>(values, first + kWidth / 2, fold) : lower;
    return fold(ConcatEven(hn::DFromV<V>(), upper, lower), ConcatOdd(hn::DFromV<V>(), upper, lower));
  }
}

enum class Cache { second = 2, nearest = 3 };

/// Asks for a line to be brought into a cache. The address need not be valid.
template <Cache kCache = Cache::nearest>
HWY_INLINE void prefetch(const float* base, std::ptrdiff_t offset) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(base) + offset * sizeof(float);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave an array.
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, static_cast<int>(kCache));
  asm volatile("");  // Or GCC drops the calls of a function that does nothing else.
}

/// The operands are in the order in which AVX passes a NaN on. NEON and the baseline turn it into `low`.
HWY_INLINE Vector clamp(Vector value, float low, float high) {
  return hn::Min(splat(high), hn::Max(splat(low), value));
}

/// In a sum with this, a number under 2^22 is rounded to even, and the last bits are those of the integer.
inline constexpr float kRounder = 0x1.8p23F;

HWY_INLINE Vector round_to_whole(Vector x) { return (x + splat(kRounder)) - splat(kRounder); }

/// The part of an activation that a kernel applies in registers: the clamp, unless a curve must come first.
HWY_INLINE Vector clamp_early(Vector value, const Activation& activation) {
  return activation.curve == Activation::Curve::none ? clamp(value, activation.low, activation.high) : value;
}

/// What remains to be done to stored values after clamp_early.
HWY_INLINE void activate_late(const Activation& activation, float* values, std::ptrdiff_t count) {
  if (activation.curve != Activation::Curve::none) kernels::activate(activation, values, count, values);
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
