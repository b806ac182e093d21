// The parts of a product of Operands::small_int8 that are AVX2's own: see scaled_gemm.h.
#if defined(DETPORT_KERNELS_SMALL_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DETPORT_KERNELS_SMALL_BYTES_INL_H
#undef DETPORT_KERNELS_SMALL_BYTES_INL_H
#else
#define DETPORT_KERNELS_SMALL_BYTES_INL_H
#endif

#include "kernels/strips-inl.h"
#include "kernels/words-inl.h"

#if HWY_TARGET == HWY_AVX2
HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// The squared lengths of the halves of the runs in one line of values, each times its factor. Spare lanes repeat them.
HWY_INLINE Vector squared_halves(const float* values, const float* factors) {
  static_assert(kRunWords == kLanes);
  Vector squares[2 * kLineWords / kRunWords];
  DETPORT_UNROLL
  for (int half = 0; half < 2 * kLineWords / kRunWords; ++half) {
    const int k = half / 2 * kRunWords + half % 2 * 2 * kLineWords;
    const Vector first = load(values + k) * load(factors + k);
    const Vector second = load(values + k + kLineWords) * load(factors + k + kLineWords);
    squares[half] = hn::MulAdd(first, first, second * second);
  }
  return fold_each(squares, 0, [](Vector a, Vector b) HWY_ATTR { return a + b; });
}

/// Adds the products of one run of words. Its own sums take the registers, so `sums` stay in memory.
template <int kRows>
HWY_INLINE void add_run(const float* left, const float* right, const float* starts, Sums<kRows>& sums) {
  Sums<kRows> halves;
  DETPORT_UNROLL
  for (int word = 0; word < kRunWords; ++word) {
    prefetch(right, (kLineWords + word) * kPanelWidth);
    Vector weights[kPanelVectors];
    DETPORT_UNROLL
    for (int v = 0; v < kPanelVectors; ++v) weights[v] = held(load(right + word * kPanelWidth + v * kLanes));
    for_each_sum(halves, [&](int r, int c, Vector& sum) HWY_ATTR {
      const __m256i pairs = _mm256_maddubs_epi16(as_integers(splat(left[r * kLineWords + word])).raw,
                                                 as_integers(weights[c / kLanes]).raw);
      sum = held(add_parts<2>(word == 0 ? load(starts + c) : sum, Vector{_mm256_castsi256_ps(pairs)}));
    });
  }
  const Vector ones = as_words(hn::Set(hn::RebindToSigned<Floats>(), 0x00010001));
  for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
    sum = add_integers(sum, dot<2>(halves[r][c / kLanes], ones));
    asm volatile("" : "+m"(sum));
  });
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
