// What the dense products share: how they are cut into strips, and how a strip is stored. A word is the 32 bits that
// one lane multiplies at once: a float, or several integers.
#if defined(DETPORT_KERNELS_STRIPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DETPORT_KERNELS_STRIPS_INL_H
#undef DETPORT_KERNELS_STRIPS_INL_H
#else
#define DETPORT_KERNELS_STRIPS_INL_H
#endif

#include <algorithm>
#include <cmath>

#include "kernels/gemm.h"
#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// Panels that are multiplied with the same few rows before the next rows come. The rows then stay in the nearest
/// cache and the panels in the second, and the results are written in long runs.
inline constexpr int kStripPanels = kHasTallStrips ? 8 : 4;
/// The loop over the depth fetches later weights at so many places for each cache line of the rows.
inline constexpr int kFetches = divide_up(2 * kPanelWidth, kLineFloats);

/// A few rows of a few panels, over one block of the depth.
struct Strip {
  const float* left;
  std::ptrdiff_t left_stride;
  const float* right;
  int depth;  ///< In words.
  int rows;
  int columns;
  int first_row;  ///< Where the strip lies in the product.
  int first_column;
  int first_word;
  const float* bias;
  const float* addends[kTallRows];  ///< For each row: the residual, or the sums of earlier blocks. Or all null.
  float* output;
  std::ptrdiff_t output_stride;
  bool streams;
  float low;
  float high;
  const float* next_left;  ///< Both operands of later strips are fetched while this one is multiplied.
  const float* next_right;
  int next_right_share;  ///< Floats, for each of the kFetches places. The fewer the strips, the more.
  const float* later;    ///< Each panel fetches so many lines of the product's `later`.
  int later_lines;
};

template <int kRows>
using Sums = Vector[kRows][kPanelVectors];

/// Stores the last panel of a matrix, which may be narrower than the others.
HWY_NOINLINE inline void store_narrow(const Strip& strip, int column, const float* sums) {
  for (int row = 0; row < strip.rows; ++row) {
    for (int c = column; c < strip.columns; c += kLanes) {
      Vector sum = load(sums + row * kPanelWidth + c - column);
      if (strip.addends[0] != nullptr) sum += load_some(strip.addends[row] + c, strip.columns - c);
      store_some(clamp(sum, strip.low, strip.high), strip.output + row * strip.output_stride + c, strip.columns - c);
    }
  }
}

/// Calls visit(row, column, sum) for each vector of sums.
template <int kRows, typename Visit>
HWY_INLINE void for_each_sum(Sums<kRows>& sums, const Visit& visit) {
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) {
    DETPORT_UNROLL
    for (int v = 0; v < kPanelVectors; ++v) visit(r, v * kLanes, sums[r][v]);
  }
}

template <int kRows>
HWY_INLINE void store_panel(const Strip& strip, int column, Sums<kRows>& sums) {
  if (HWY_UNLIKELY(column + kPanelWidth > strip.columns)) {
    float spilled[kRows * kPanelWidth];
    for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR { store(sum, spilled + r * kPanelWidth + c); });
    return store_narrow(strip, column, spilled);
  }
  if (strip.addends[0] != nullptr) {
    for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR { sum += load(strip.addends[r] + column + c); });
  }
  if (strip.low > -INFINITY)
    for_each_sum(sums, [&](int, int, Vector& sum) HWY_ATTR { sum = hn::Max(splat(strip.low), sum); });
  if (strip.high < INFINITY)
    for_each_sum(sums, [&](int, int, Vector& sum) HWY_ATTR { sum = hn::Min(splat(strip.high), sum); });
  float* output = strip.output + column;
  const std::ptrdiff_t stride = strip.output_stride;
  const int rows = strip.rows;
  if (strip.streams) {
    return for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
      if (r < rows) stream(sum, output + r * stride + c);
    });
  }
  for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
    if (r < rows) store(sum, output + r * stride + c);
  });
}

/// Asks for the lines that a panel will add and write when its sums are done, and for its share of the later ones.
template <int kRows>
HWY_INLINE void fetch_outputs(const Strip& strip, int column) {
  const auto fetch = [column](const float* row, std::ptrdiff_t offset) HWY_ATTR {
    DETPORT_UNROLL
    for (int c = 0; c < kPanelWidth; c += kLineFloats) prefetch(row, offset + column + c);
  };
  if (strip.addends[0] != nullptr) {
    DETPORT_UNROLL
    for (int r = 0; r < kRows; ++r) fetch(strip.addends[r], 0);
  }
  if (!strip.streams && strip.output != strip.addends[0]) {
    DETPORT_UNROLL
    for (int r = 0; r < kRows; ++r) fetch(strip.output, r * strip.output_stride);
  }
  for (int line = 0; line < strip.later_lines; ++line)
    prefetch<Cache::second>(strip.later, (column / kPanelWidth * strip.later_lines + line) * kLineFloats);
}

/// Each panel fetches two rows of the next strip. This fetches those for which there are too few panels.
template <int kRows, int kWordValues>
HWY_INLINE void fetch_other_rows(const Strip& strip) {
  for (int row = 2 * divide_up(strip.columns, kPanelWidth); row < kRows; ++row) {
    for (int k = 0; k < strip.depth * kWordValues; k += kLineFloats)
      prefetch<Cache::second>(strip.next_left, row * strip.left_stride + k);
  }
}

/// Calls `multiply` for all rows of some panels, over the block of the depth that starts at `first_word`.
template <int kRows, int kWordValues, typename Multiply>
HWY_INLINE void multiply_panels(const PackedLayout& layout, const Product& product, int first_word, Range panels,
                                const Multiply& multiply) {
  const int column = panels.first * kPanelWidth;
  const bool last_block = first_word + layout.block_depth() >= layout.depth();
  const bool last_panels = panels.end == product.panels.end;
  const Activation& activation = product.epilogue.activation;
  const Activation early = last_block && activation.curve == Activation::Curve::none ? activation : Activation{};
  const int strips = divide_up(product.rows, kRows);

  Strip strip{.left_stride = product.left_stride,
              .right = product.right + layout.offset(first_word, panels.first),
              .depth = std::min(layout.block_depth(), layout.depth() - first_word),
              .columns = std::min<int>(panels.end * kPanelWidth, layout.columns()) - column,
              .first_column = column,
              .first_word = first_word,
              .bias = first_word == 0 && product.bias != nullptr ? product.bias + column : nullptr,
              .output_stride = product.output_stride,
              .streams = product.streams,
              .low = early.low,
              .high = early.high,
              .next_right_share = static_cast<int>(divide_up(8 * kLineFloats, strips))};
  if (first_word == 0)
    strip.later_lines = divide_up(std::ssize(product.later), strips * product.panels.size() * kLineFloats);
  const std::ptrdiff_t right_size = strip.depth * panels.size() * kPanelWidth;
  const float* next_right = !last_panels ? strip.right + right_size
                            : !last_block
                                ? product.right + layout.offset(first_word + strip.depth, product.panels.first)
                            : product.next_right != nullptr ? product.next_right
                                                            : product.right;
  const float* left = product.left + first_word * kWordValues;
  const float* later_left = !last_panels ? left : !last_block ? left + strip.depth * kWordValues : product.next_left;

  for (int row = 0; row < product.rows; row += kRows) {
    strip.left = left + row * product.left_stride;
    strip.first_row = row;
    strip.rows = std::min(kRows, product.rows - row);
    strip.output = product.output + row * product.output_stride + column;
    strip.next_right = next_right + right_size * (row / kRows) / strips;
    strip.next_left = row + kRows < product.rows ? strip.left + kRows * product.left_stride
                      : later_left != nullptr    ? later_left
                                                 : strip.left;
    for (int r = 0; r < kRows && (first_word > 0 || product.epilogue.residual != nullptr); ++r) {
      const int real = std::min(r, strip.rows - 1);
      strip.addends[r] =
          first_word > 0 ? strip.output + real * product.output_stride
                         : product.epilogue.residual_at(product.first_pixel + row + real, layout.columns()) + column;
    }
    const std::ptrdiff_t panels_done = (panels.first - product.panels.first) * strips + row / kRows * panels.size();
    strip.later =
        product.later.data() + std::min(panels_done * strip.later_lines * kLineFloats, std::ssize(product.later));
    multiply(strip);
  }
}

/// Calls `multiply` for each strip of `kRows` rows, and then finishes the activation. The layout counts words.
template <int kRows, int kWordValues, typename Multiply>
HWY_INLINE void multiply_strips(const PackedLayout& layout, const Product& product, const Multiply& multiply) {
  // Shallow weights are few enough to be taken whole.
  const int at_once = kStripPanels * (layout.depth() <= kDepthUnit ? 4 : layout.depth() <= 2 * kDepthUnit ? 2 : 1);
  for (int word = 0; word < layout.depth(); word += layout.block_depth()) {
    for (std::ptrdiff_t panel = product.panels.first; panel < product.panels.end; panel += at_once) {
      multiply_panels<kRows, kWordValues>(layout, product, word, {panel, std::min(panel + at_once, product.panels.end)},
                                          multiply);
    }
  }
  if (product.streams) hwy::FlushStream();
  const int first = product.panels.first * kPanelWidth;
  const int count = std::min<int>(layout.columns(), product.panels.end * kPanelWidth) - first;
  const std::ptrdiff_t together = count == product.output_stride ? product.rows : 1;
  for (int row = 0; row < product.rows; row += together) {
    activate_late(product.epilogue.activation, product.output + row * product.output_stride + first, together * count);
  }
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
