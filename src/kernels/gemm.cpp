#include "kernels/gemm.h"

#include <algorithm>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gemm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/strips-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

template <int kRows>
HWY_INLINE void add_products(const float* const (&left)[kRows], std::ptrdiff_t k, const float* right,
                             Sums<kRows>& sums) {
  Vector weights[kPanelVectors];
  DETPORT_UNROLL
  for (int v = 0; v < kPanelVectors; ++v) weights[v] = load(right + v * kLanes);
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const Vector value = splat(left[r][k]);
    DETPORT_UNROLL
    for (int v = 0; v < kPanelVectors; ++v) accumulate(value, weights[v], sums[r][v]);
  }
}

/// Takes kRows rows, or fewer: the last is then computed again, and stored once.
template <int kRows>
HWY_NOINLINE void multiply_strip(const Strip& strip) {
  const float* left[kRows];
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) left[r] = strip.left + std::min(r, strip.rows - 1) * strip.left_stride;
  const float* right = strip.right;
  const std::ptrdiff_t depth = strip.depth;
  const int share = std::min<int>(strip.next_right_share, kLineFloats);
  std::ptrdiff_t fetched = 0;
  fetch_other_rows<kRows, 1>(strip);

  for (int column = 0; column < strip.columns; column += kPanelWidth) {
    Sums<kRows> sums;
    for_each_sum(sums, [&](int, int c, Vector& sum)
                           HWY_ATTR { sum = strip.bias != nullptr ? load(strip.bias + column + c) : splat(0); });
    fetch_outputs<kRows>(strip, column);
    const std::ptrdiff_t next_row =
        column / kPanelWidth % (kRows / 2) * 2 * strip.left_stride;  // Two rows with each panel.
    std::ptrdiff_t k = 0;
    for (; k + kLineFloats <= depth; k += kLineFloats) {
      DETPORT_UNROLL
      for (int i = 0; i < kLineFloats; ++i, right += kPanelWidth) {
        if (i % 8 == 3) prefetch(strip.next_left, next_row + i / 8 * strip.left_stride + k);
        if ((i + 1) % (kLineFloats / kFetches) == 0) prefetch<Cache::second>(strip.next_right, fetched += share);
        add_products<kRows>(left, k + i, right, sums);
      }
    }
    for (; k < depth; ++k, right += kPanelWidth) add_products<kRows>(left, k, right, sums);
    store_panel<kRows>(strip, column, sums);
  }
}

void multiply_blocks(const PackedLayout& layout, const Product& product) {
  constexpr int kThird = strip_rows(Operands::floats, kHasTallStrips) / 3;
  multiply_strips<3 * kThird, 1>(layout, product, [](const Strip& strip) HWY_ATTR {
    (strip.rows > 2 * kThird ? multiply_strip<3 * kThird>
     : strip.rows > kThird   ? multiply_strip<2 * kThird>
                             : multiply_strip<kThird>)(strip);
  });
}

int dense_panel_width() { return kPanelWidth; }
bool has_tall_strips() { return kHasTallStrips; }

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(multiply_blocks);
HWY_EXPORT(dense_panel_width);
HWY_EXPORT(has_tall_strips);

int strip_rows(Operands operands) { return strip_rows(operands, HWY_DYNAMIC_DISPATCH(has_tall_strips)()); }

PackedLayout::PackedLayout(int depth, int columns)
    : depth_(depth),
      columns_(columns),
      panel_width_(HWY_DYNAMIC_DISPATCH(dense_panel_width)()),
      panels_(divide_up(columns, panel_width_)),
      block_depth_(round_up(divide_up(depth, divide_up(depth, kMaxBlockDepth)), kDepthUnit)) {}

std::ptrdiff_t PackedLayout::offset(int row, int panel) const {
  const std::ptrdiff_t first = row - row % block_depth_;
  const std::ptrdiff_t rows = std::min<std::ptrdiff_t>(block_depth_, depth_ - first);
  return (first * panels_ + panel * rows + row - first) * panel_width_;
}

void multiply(const PackedLayout& layout, const Product& product) {
  if (product.rows > 0) HWY_DYNAMIC_DISPATCH(multiply_blocks)(layout, product);
}

}  // namespace detport::kernels
#endif
