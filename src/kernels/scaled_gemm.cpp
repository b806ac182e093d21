#include "kernels/scaled_gemm.h"

#include <algorithm>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scaled_gemm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/scaled_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

constexpr int kLinePairs = kLineWords / 2;
/// The loop over tall strips is slower if it is longer, above all beside another thread on the same core.
constexpr int kPairsAtOnce = kHasTallStrips ? kLinePairs / kFetches : kLinePairs;
static_assert(kPairsAtOnce % 2 == 0, "is_paired() must not depend on the turn");

template <typename K>
HWY_INLINE void add_integer_pair(int row, Vector a0, Vector a1, Vector b0, Vector b1, Vector& sum) {
  if constexpr (K::kPairs) {
    if (K::pairs_row(row))
      return accumulate_dot<K::kValues, K::kHasDot>(add_parts<K::kValues>(a0, b1), add_parts<K::kValues>(a1, b0), sum);
  }
  accumulate_dot<K::kValues, K::kHasDot>(a0, b0, sum);
  accumulate_dot<K::kValues, K::kHasDot>(a1, b1, sum);
}

/// Adds the products of one pair of words. The order of the steps keeps them within 16 registers.
template <typename K, int kRows>
HWY_INLINE void add_pair(int pair, const float* left, const float* right, Sums<kRows>& sums) {
  Vector firsts[kPanelVectors];
  Vector seconds[kPanelVectors];
  DETPORT_UNROLL
  for (int v = 0; v < kPanelVectors; ++v) {
    firsts[v] = held(load(right + 2 * pair * kPanelWidth + v * kLanes));
    seconds[v] = held(load(right + (2 * pair + 1) * kPanelWidth + v * kLanes));
  }
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const float* words = left + r * kLineWords + 2 * pair;
    DETPORT_UNROLL
    for (int v = 0; v < kPanelVectors; v += 2) {
      if constexpr (K::kValues == 1) {
        const int paired = is_paired(pair, v) ? v : v + 1;
        const int plain = paired ^ 1;
        const Vector first = splat(words[0]);
        accumulate(first, firsts[plain], sums[r][plain]);
        const Vector factor = held(first + seconds[paired]);
        const Vector second = splat(words[1]);
        accumulate(second, seconds[plain], sums[r][plain]);
        accumulate(factor, second + firsts[paired], sums[r][paired]);
      } else {
        add_integer_pair<K>(r, splat(words[0]), splat(words[1]), firsts[v], seconds[v], sums[r][v]);
        add_integer_pair<K>(r, splat(words[0]), splat(words[1]), firsts[v + 1], seconds[v + 1], sums[r][v + 1]);
      }
    }
  }
}

/// Fetches the `share` of floats that leads up to an offset. Only tall strips take more than a line.
HWY_INLINE void fetch_before(const float* weights, std::ptrdiff_t offset, int share) {
  prefetch<Cache::second>(weights, offset);
  for (int back = kLineFloats; kHasTallStrips && back < share; back += kLineFloats)
    prefetch<Cache::second>(weights, offset - back);
}

/// Takes the first kRows of the packed rows.
template <typename K, int kRows>
HWY_NOINLINE void multiply_strip(const ScaledMatrix& matrix, const Strip& strip, const float* packed) {
  const std::ptrdiff_t block = strip.first_word / matrix.layout.block_depth();
  const float* starts = matrix.starts + block * matrix.padded_columns() + strip.first_column;
  const float* paired_starts = K::kValues == 4 && K::kPairs ? matrix.paired_starts + (starts - matrix.starts) : starts;
  const float* factors = matrix.columns + strip.first_column;
  const float* right = strip.right;
  const float* run_starts = K::kSumsRuns ? matrix.run_starts + (right - matrix.words) / kRunWords : nullptr;
  const float* const end = packed + (strip.depth + kLineWords) * K::kRows;
  const int share = std::min<int>(strip.next_right_share, (kHasTallStrips ? 4 : 1) * kLineFloats);
  std::ptrdiff_t fetched = 0;

  for (int column = 0; column < strip.columns; column += kPanelWidth) {
    const auto start_at = [&](int r, int c) HWY_ATTR {
      if (!K::pairs_row(r)) return K::kValues == 4 && !K::kSumsRuns ? load(starts + column + c) : splat(0);
      const float* terms = packed + r * kLineWords;
      return K::kValues == 1 ? load(starts + column + c) + splat(terms[kEvenStart + c / kLanes % 2])
                             : add_integers(load(paired_starts + column + c), splat(terms[kEvenStart]));
    };
    Sums<kRows> sums;  // Held at both ends, or GCC moves them between a register for floats and one for integers.
    for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR { sum = held(start_at(r, c)); });
    fetch_outputs<kRows>(strip, column);
    std::ptrdiff_t ahead = column / kPanelWidth % ((kRows + 1) / 2) * 2 * strip.left_stride;
    for (const float* left = packed + kLineWords * K::kRows; left < end; left += kLineWords * K::kRows) {
      DETPORT_UNROLL
      for (int k = 0; k < K::kLineValues; k += kLineFloats) {
        prefetch(strip.next_left, ahead + k);
        prefetch(strip.next_left, ahead + strip.left_stride + k);
      }
      for (std::ptrdiff_t word = 0; word < kLineWords; word += K::kSumsRuns ? kRunWords : 2 * kPairsAtOnce) {
        if constexpr (K::kSumsRuns) {
          fetch_before(strip.next_right, fetched += share, share);
          add_run(left + word, right + word * kPanelWidth, run_starts, sums);
          run_starts += kPanelWidth;
        } else {
          DETPORT_UNROLL
          for (int pair = 0; pair < kPairsAtOnce; ++pair) {
            if ((pair + 1) % (kLinePairs / kFetches) == 0) fetch_before(strip.next_right, fetched += share, share);
            add_pair<K, kRows>(pair, left + word, right + word * kPanelWidth, sums);
          }
        }
      }
      right += kLineWords * kPanelWidth;
      ahead += K::kLineValues;
    }
    for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
      sum = K::kValues == 1 ? sum + start_at(r, c) : integers_to_floats(held(sum));
      if constexpr (K::kScalesRows) sum *= splat(packed[r * kLineWords + kRowFactor]);
      sum =
          hn::MulAdd(sum, load(factors + column + c), strip.bias != nullptr ? load(strip.bias + column + c) : splat(0));
    });
    store_panel<kRows>(strip, column, sums);
  }
}

/// Has the strip fetch what leads up to the next one's last values. The taps above those were read for earlier rows.
template <typename K>
void aim_at_next_windows(const Product& product, Strip& strip) {
  const auto& [input, output, window] = *product.windows;
  const Pixel at = pixel_at(output, product.first_pixel + strip.first_row + K::kRows);
  const int value = (strip.first_word + strip.depth) * K::kValues - 1;
  const std::ptrdiff_t last =
      index_of(input, tap_of(window, at, value / input.channels)) * input.channels + value % input.channels;
  strip.next_left = product.left + std::clamp<std::ptrdiff_t>(last + 1 - strip.depth * K::kValues, 0, input.values());
  strip.left_stride = window.stride.width * input.channels;
}

/// A strip is packed when the first panels need it, and kept for the others.
template <typename K>
void multiply_as(const ScaledMatrix& right, const Product& product, Buffer& scratch) {
  const std::ptrdiff_t row_size = right.layout.block_depth() + kLineWords;
  float* rows = scratch.reserve((product.rows + K::kRows) * row_size);
  multiply_strips<K::kRows, K::kValues>(right.layout, product, [&](Strip& strip) HWY_ATTR {
    float* packed = rows + strip.first_row * row_size;
    const bool is_first = strip.first_column == product.panels.first * kPanelWidth;
    const bool is_last =
        strip.first_column + strip.columns >= std::min<int>(product.panels.end * kPanelWidth, right.layout.columns());
    strip.left_stride = product.left_stride;
    if (is_first) pack_strip<K>(right, product, strip, packed);
    if (const bool ends = strip.first_row + K::kRows >= product.rows; ends ? !is_last : !is_first) {
      strip.next_left = ends ? rows : packed + K::kRows * row_size;
      strip.left_stride = strip.depth;
    } else {
      if (product.windows != nullptr) aim_at_next_windows<K>(product, strip);
      fetch_other_rows<K::kRows, K::kValues>(strip);
    }
    constexpr int kShort = kHasTallStrips ? K::kRows / 2 : K::kRows;
    (strip.rows > kShort ? multiply_strip<K, K::kRows> : multiply_strip<K, kShort>)(right, strip, packed);
  });
}

void multiply_scaled(const ScaledMatrix& right, const Product& product, Buffer& scratch) {
  if (right.operands == Operands::paired)
    return multiply_as<Kind<Operands::paired, false, true>>(right, product, scratch);
  if constexpr (kHasTallStrips) {
    if (right.has_dot && right.operands == Operands::int7)
      return multiply_as<Kind<Operands::int7, true, true, false>>(right, product, scratch);
  }
#if HWY_TARGET == HWY_AVX2
  if (right.operands == Operands::small_int8)
    return multiply_as<Kind<Operands::small_int8, false, false>>(right, product, scratch);
#endif
  const bool in_bytes = right.word_values() == 4;
  if constexpr (DETPORT_AVX || DETPORT_NEON) {
    if (right.has_dot && in_bytes && right.grid)
      return multiply_as<Kind<Operands::int8, true, false, false>>(right, product, scratch);
    if (right.has_dot && in_bytes) return multiply_as<Kind<Operands::int8, true, false>>(right, product, scratch);
  }
  if constexpr (DETPORT_AVX) {
    if (right.has_dot && right.pairs_int16)
      return multiply_as<Kind<Operands::int16, true, true>>(right, product, scratch);
    if (right.has_dot) return multiply_as<Kind<Operands::int16, true, false>>(right, product, scratch);
  }
  if (in_bytes) return multiply_as<Kind<Operands::int8, false, false>>(right, product, scratch);
  multiply_as<Kind<Operands::int16, false, DETPORT_AVX>>(right, product, scratch);
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(multiply_scaled);

void multiply(const ScaledMatrix& right, Product product) {
  thread_local Buffer scratch;  // The caller may have its left operand in thread_scratch().
  product.right = right.words;
  if (product.rows > 0) HWY_DYNAMIC_DISPATCH(multiply_scaled)(right, product, scratch);
}

}  // namespace detport::kernels
#endif
