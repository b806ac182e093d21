// Integers in words of 32 bits. Whatever the words hold, they travel as vectors of floats.
#if defined(DETPORT_KERNELS_WORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DETPORT_KERNELS_WORDS_INL_H
#undef DETPORT_KERNELS_WORDS_INL_H
#else
#define DETPORT_KERNELS_WORDS_INL_H
#endif

#include "kernels/scaled_gemm.h"
#include "kernels/vectors-inl.h"

#undef DETPORT_AVX
#undef DETPORT_NEON
#define DETPORT_AVX (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)
#define DETPORT_NEON (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

// The assembler takes Arm's dot product only for a version that has it.
#ifdef __ARM_FEATURE_DOTPROD
#define DETPORT_ALLOW_DOT ""
#else
#define DETPORT_ALLOW_DOT ".arch armv8.2-a+crypto+dotprod\n\t"
#endif

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// The left operand's bytes are unsigned, but for Arm's instruction. This one stands for its grid's lowest value.
inline constexpr int kLowestByte = DETPORT_NEON ? -128 : 0;

template <typename V>
HWY_INLINE auto as_integers(V words) {
  return hn::BitCast(hn::RebindToSigned<hn::DFromV<V>>(), words);
}
template <typename V>
HWY_INLINE auto as_words(V integers) {
  return hn::BitCast(hn::Rebind<float, hn::DFromV<V>>(), integers);
}
template <typename V>
HWY_INLINE V add_integers(V a, V b) {
  return as_words(as_integers(a) + as_integers(b));
}
/// Adds each of the integers in a word to its like.
template <int kValues, typename V>
HWY_INLINE V add_parts(V a, V b) {
  const hn::Repartition<hwy::SignedFromSize<4 / kValues>, hn::DFromV<V>> parts;
  return hn::BitCast(hn::DFromV<V>(), hn::BitCast(parts, a) + hn::BitCast(parts, b));
}
HWY_INLINE Vector integers_to_floats(Vector words) { return hn::ConvertTo(Floats(), as_integers(words)); }

/// Joins the lowest bits of `kValues` vectors, such as sums with kRounder.
template <int kValues, typename V>
HWY_INLINE V join(const V (&parts)[kValues]) {
  if constexpr (kValues == 1) {
    return parts[0];
  } else {
    constexpr int kBits = 32 / kValues;
    const auto lowest = hn::Set(hn::RebindToSigned<hn::DFromV<V>>(), (1 << kBits) - 1);
    auto word = as_integers(parts[kValues - 1]);
    DETPORT_UNROLL
    for (int part = kValues - 2; part >= 0; --part)
      word = hn::Or(hn::ShiftLeft<kBits>(word), hn::And(as_integers(parts[part]), lowest));
    return as_words(word);
  }
}

/// Rounds to a grid, and gives words of `kValues` integers.
template <int kValues>
class GridRounder {
 public:
  explicit GridRounder(const Grid& grid)
      : per_step_(1 / grid.step),
        low_(kRounder + grid.low),
        high_(kRounder + grid.high()),
        shift_(static_cast<float>(kLowestByte - grid.low)) {}

  /// The words whose first values lie at `values`.
  HWY_INLINE Vector operator()(const float* values) const {
    Vector parts[kValues];
    DETPORT_UNROLL
    for (int part = 0; part < kValues; ++part) {
      const Vector steps = hn::MulAdd(load(values + part * kLineWords), splat(per_step_), splat(kRounder));
      parts[part] = hn::Min(hn::Max(steps, splat(low_)), splat(high_));
      if constexpr (kValues == 4) parts[part] += splat(shift_);
    }
    return join(parts);
  }

 private:
  float per_step_;
  float low_;
  float high_;
  float shift_;
};

/// For each lane, the sum of the products of the integers in two words. Only the left ones may be unsigned.
template <int kValues, bool kIsSigned = true, typename V>
HWY_INLINE V dot(V left, V right) {
  const hn::RebindToSigned<hn::DFromV<V>> integers;
  auto sum = hn::Zero(integers);
#if DETPORT_AVX
  if constexpr (kValues == 2) {
    const hn::Repartition<std::int16_t, hn::DFromV<V>> halves;
    auto unused = sum;
    return as_words(
        hn::ReorderWidenMulAccumulate(integers, hn::BitCast(halves, left), hn::BitCast(halves, right), sum, unused));
  }
#endif
  constexpr int kBits = 32 / kValues;
  auto a = as_integers(left);
  auto b = as_integers(right);
  DETPORT_UNROLL
  for (int part = 0; part < kValues; ++part, a = hn::ShiftLeft<kBits>(a), b = hn::ShiftLeft<kBits>(b)) {
    const auto value = hn::ShiftRight<32 - kBits>(a);
    sum += (kIsSigned ? value : hn::And(value, hn::Set(integers, (1 << kBits) - 1))) * hn::ShiftRight<32 - kBits>(b);
  }
  return as_words(sum);
}

/// sum += dot(left, right). `kHasDot` asks for the one instruction, which Highway 1.0 does not offer.
template <int kValues, bool kHasDot>
HWY_INLINE void accumulate_dot(Vector left, Vector right, Vector& sum) {
#if DETPORT_AVX || DETPORT_NEON
  auto raw = sum.raw;
#endif
#if HWY_TARGET == HWY_AVX2
  if constexpr (!kHasDot) {  // As accumulate() does, this keeps the sums in their registers.
    asm volatile("vpaddd %1, %0, %0" : "+x"(raw) : "x"(dot<kValues, kValues == 2>(left, right).raw));
  } else if constexpr (kValues == 2) {
    asm volatile("%{vex%} vpdpwssd %2, %1, %0" : "+x"(raw) : "x"(left.raw), "x"(right.raw));
  } else {
    asm volatile("%{vex%} vpdpbusd %2, %1, %0" : "+x"(raw) : "x"(left.raw), "x"(right.raw));
  }
  sum = Vector{raw};
#else
#if HWY_TARGET == HWY_AVX3
  if constexpr (kHasDot && kValues == 2)
    asm volatile("vpdpwssd %2, %1, %0" : "+v"(raw) : "v"(left.raw), "v"(right.raw));
  if constexpr (kHasDot && kValues == 4)
    asm volatile("vpdpbusd %2, %1, %0" : "+v"(raw) : "v"(left.raw), "v"(right.raw));
  if constexpr (kHasDot) return void(sum = Vector{raw});
#elif DETPORT_NEON
  if constexpr (kHasDot && kValues == 4) {
    asm(DETPORT_ALLOW_DOT "sdot %0.4s, %1.16b, %2.16b" : "+w"(raw) : "w"(right.raw), "w"(left.raw));
    return void(sum = Vector{raw});
  }
#endif
  sum = add_integers(sum, dot < kValues, kValues == 2 || kLowestByte != 0 > (left, right));
#endif
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
