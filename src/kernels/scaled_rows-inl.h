// Scaling and packing the left-hand rows of scaled products, a strip at a time.
#if defined(DETPORT_KERNELS_SCALED_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DETPORT_KERNELS_SCALED_ROWS_INL_H
#undef DETPORT_KERNELS_SCALED_ROWS_INL_H
#else
#define DETPORT_KERNELS_SCALED_ROWS_INL_H
#endif

#include <algorithm>
#include <bit>

#include "kernels/small_bytes-inl.h"
#include "kernels/strips-inl.h"
#include "kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

template <Operands kOperands, bool kDot, bool kIsPaired, bool kMayLackGrid = true>
struct Kind {
  static constexpr int kRows = strip_rows(kOperands, kHasTallStrips);
  static constexpr int kValues = values_in_word(kOperands);
  static constexpr int kLineValues = kLineWords * kValues;
  static constexpr bool kHasDot = kDot;
  static constexpr bool kPairs = kIsPaired;
  static constexpr bool kSumsRuns = kOperands == Operands::small_int8;
  static constexpr bool kScalesRows = kMayLackGrid;

  /// Beside an instruction that accumulates integers, three rows in five keep adders and multipliers about equally
  /// busy.
  static constexpr bool pairs_row(int row) { return kPairs && (!kHasDot || row % 5 % 2 == 0); }
};

/// A packed strip begins with a line of terms for each row. Then come its words, a line of each row in turn.
enum Term { kRowFactor, kEvenStart, kOddStart };

/// Where the values of a strip lie: in pieces of the depth, each of whole lines.
template <typename K>
class StripValues {
 public:
  struct Piece {
    const float* rows[K::kRows];
    int count;
  };

  StripValues(const ScaledMatrix& right, const Product& product, const Strip& strip) {
    const int first = strip.first_word * K::kValues;
    const int count = std::min(strip.depth * K::kValues, right.depth - first);
    product.windows != nullptr ? find_taps(product, strip, first, first + count) : find_rows(strip, count);
  }
  StripValues(const StripValues&) = delete;
  StripValues& operator=(const StripValues&) = delete;

  const Piece* begin() const { return pieces_; }
  const Piece* end() const { return end_; }

 private:
  static constexpr float kZeros[kMaxBlockDepth * K::kValues] = {};

  /// A last line that is not whole is copied, and filled up with zeros.
  void find_rows(const Strip& strip, int count) {
    Piece& whole = *end_++;
    whole.count = count - count % K::kLineValues;
    for (int r = 0; r < K::kRows; ++r) whole.rows[r] = strip.left + std::min(r, strip.rows - 1) * strip.left_stride;
    if (whole.count == count) return;
    Piece& rest = *end_++;
    rest.count = K::kLineValues;
    for (int r = 0; r < K::kRows; ++r) {
      std::fill(std::copy(whole.rows[r] + whole.count, whole.rows[r] + count, last_[r]), std::end(last_[r]), 0.0F);
      rest.rows[r] = last_[r];
    }
  }

  void find_taps(const Product& product, const Strip& strip, int first, int end) {
    const auto& [input, output, window] = *product.windows;
    Pixel pixels[K::kRows] = {pixel_at(output, product.first_pixel + strip.first_row)};
    for (int r = 1; r < K::kRows; ++r) pixels[r] = r < strip.rows ? next_pixel(output, pixels[r - 1]) : pixels[r - 1];
    for (; first < end; first += end_++->count) {
      const int channel = first % input.channels;
      end_->count = std::min(input.channels - channel, end - first);
      for (int r = 0; r < K::kRows; ++r) {
        const float* values = find_pixel(product.left, input, tap_of(window, pixels[r], first / input.channels));
        end_->rows[r] = values != nullptr ? values + channel : kZeros;
      }
    }
  }

  Piece pieces_[kMaxBlockDepth / kLineWords];
  Piece* end_ = pieces_;
  float last_[K::kRows][K::kLineValues];
};

/// For each row, the factor that brings it to the size that its operands allow.
template <typename K>
HWY_INLINE void measure_rows(const StripValues<K>& values, const float* inputs, float (&factors)[K::kRows]) {
  Vector squares[K::kRows];
  Vector largest[K::kRows];
  DETPORT_UNROLL
  for (int r = 0; r < K::kRows; ++r) squares[r] = largest[r] = splat(0);
  for (const auto& piece : values) {
    for (int k = 0; k < piece.count; k += kLanes, inputs += kLanes) {
      const Vector input = load(inputs);
      DETPORT_UNROLL
      for (int r = 0; r < K::kRows; ++r) {
        const Vector value = load(piece.rows[r] + k) * input;
        if constexpr (K::kValues < 4) squares[r] = hn::MulAdd(value, value, squares[r]);
        if constexpr (K::kValues > 1) largest[r] = hn::Max(largest[r], hn::Abs(value));
        if constexpr (K::kSumsRuns) {
          if (k % K::kLineValues == 0) squares[r] = hn::Max(squares[r], squared_halves(piece.rows[r] + k, inputs));
        }
      }
    }
  }
  float sizes[round_up(K::kRows, kLanes)];
  DETPORT_UNROLL
  for (int r = 0; r < K::kRows; r += kLanes) {
    Vector size = hn::Sqrt(
        fold_each(squares, r, [](Vector a, Vector b) HWY_ATTR { return K::kSumsRuns ? hn::Max(a, b) : a + b; }));
    if constexpr (K::kValues > 1) {
      const Vector peak = fold_each(largest, r, [](Vector a, Vector b) HWY_ATTR { return hn::Max(a, b); });
      size = hn::Max(size * splat(1 / (K::kSumsRuns ? kLongestHalf : kLongestInt16)),
                     peak * splat(1 / (K::kValues == 2 ? kLargestInt16 : kSignedBytes.high())));
    }
    store(size, sizes + r);
  }
  std::copy_n(sizes, K::kRows, factors);
}

using Line = Vector[kLineWords / kLanes];

/// For each word of one vector of a line, the other word of its pair.
HWY_INLINE Vector partners(const Line& words, int vector) {
  return kLanes == 1 ? words[vector ^ 1] : hn::Reverse2(Floats(), words[vector]);
}

/// Applies kPairShift.
template <typename V>
HWY_INLINE V shift_apart(V words) {
  const hn::Repartition<std::uint64_t, hn::DFromV<V>> pairs;
  constexpr std::uint64_t kShifts = 0x01010101ULL * kPairShift + 0x0101010100000000ULL * (256 - kPairShift);
  return add_parts<4>(words, hn::BitCast(hn::DFromV<V>(), hn::Set(pairs, kShifts)));
}

/// Writes one row's words and, if it is paired, the starts of its sums. `words_at` gives the words whose first values
/// lie at a place, and have an index in the block.
template <typename K, bool kIsPaired, typename Words>
HWY_INLINE void pack_row(const StripValues<K>& values, int row, const Words& words_at, float* packed) {
  Line terms;  // Each pair's is in the lane of its first word.
  DETPORT_UNROLL
  for (Vector& term : terms) term = splat(0);
  float* line = packed;
  std::ptrdiff_t k = 0;
  for (const auto& piece : values) {
    const float* const end = piece.rows[row] + piece.count;
    for (const float* from = piece.rows[row]; from < end; from += K::kLineValues, k += K::kLineValues) {
      line += kLineWords * K::kRows;
      Line words;
      DETPORT_UNROLL
      for (int v = 0; v < kLineWords / kLanes; ++v) {
        Vector some = words_at(from + v * kLanes, k + v * kLanes);
        if constexpr (kIsPaired && K::kValues == 4) some = shift_apart(some);
        store(words[v] = some, line + v * kLanes);
      }
      DETPORT_UNROLL
      for (int v = 0; kIsPaired && v < kLineWords / kLanes; ++v) {
        if constexpr (K::kValues == 1) {
          terms[v] = hn::NegMulAdd(words[v], partners(words, v), terms[v]);
        } else {
          accumulate_dot<K::kValues, K::kHasDot>(words[v], partners(words, v), terms[v]);
        }
      }
    }
  }
  if constexpr (!kIsPaired) return;
  float lanes[kLineWords];
  DETPORT_UNROLL
  for (int v = 0; v < kLineWords / kLanes; ++v) store(terms[v], lanes + v * kLanes);
  if constexpr (K::kValues == 1) {
    static_assert(is_paired(1, 0));
    packed[kEvenStart] = ((lanes[2] + lanes[6]) + (lanes[10] + lanes[14])) / 2;
    packed[kOddStart] = ((lanes[0] + lanes[4]) + (lanes[8] + lanes[12])) / 2;
  } else {
    std::uint32_t sum = 0;
    DETPORT_UNROLL
    for (int word = 0; word < kLineWords; word += 2) sum -= std::bit_cast<std::uint32_t>(lanes[word]);
    packed[kEvenStart] = std::bit_cast<float>(sum);
  }
}

/// `words_for` gives a row's `words_at`.
template <typename K, typename Words>
HWY_INLINE void pack_rows(const StripValues<K>& values, const Words& words_for, float* packed) {
  for (int r = 0; r < K::kRows; ++r, packed += kLineWords) {
    if (K::pairs_row(r)) {
      pack_row<K, K::kPairs>(values, r, words_for(r), packed);
    } else {
      pack_row<K, false>(values, r, words_for(r), packed);
    }
  }
}

template <typename K>
HWY_NOINLINE void pack_strip(const ScaledMatrix& right, const Product& product, const Strip& strip, float* packed) {
  const StripValues<K> values(right, product, strip);
  if constexpr (K::kValues > 1) {
    if (right.grid) {
      const GridRounder<K::kValues> round(*right.grid);
      const auto words_for = [&](int r) HWY_ATTR {
        packed[r * kLineWords + kRowFactor] = 1;
        return [round](const float* from, std::ptrdiff_t) HWY_ATTR { return round(from); };
      };
      return pack_rows(values, words_for, packed);
    }
  }
  constexpr float kZero = kRounder + (K::kValues == 4 ? kLowestByte - kSignedBytes.low : 0);
  const float* inputs = right.inputs + strip.first_word * K::kValues;
  float factors[K::kRows];
  measure_rows(values, inputs, factors);
  const auto words_for = [&](int r) HWY_ATTR {
    packed[r * kLineWords + kRowFactor] = factors[r];
    return [inputs, scale = 1 / (factors[r] + 1e-30F)](const float* from, std::ptrdiff_t k) HWY_ATTR {
      Vector parts[K::kValues];
      DETPORT_UNROLL
      for (int part = 0; part < K::kValues; ++part) {
        const Vector value = load(from + part * kLineWords) * load(inputs + k + part * kLineWords);
        parts[part] = K::kValues == 1 ? value * splat(scale) : hn::MulAdd(value, splat(scale), splat(kZero));
      }
      return join(parts);
    };
  };
  pack_rows(values, words_for, packed);
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
