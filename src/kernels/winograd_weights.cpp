#include "kernels/winograd_weights.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "kernels/scaled_gemm.h"
#include "kernels/winograd.h"

namespace detport::kernels {
namespace {

/// A grouped convolution is a row of smaller ones side by side, the slabs. Each slab joins as many groups as fill whole
/// panels, with zeros between them.
/// 32 groups of 4 outputs, in panels of 16, make 8 slabs of 4 groups.
int count_slabs(const Filter& filter) {
  const int width = PackedLayout(1, 1).panel_width();
  const int joined = width / std::gcd(filter.outputs / filter.groups, width);
  return filter.groups % joined == 0 ? filter.groups / joined : 1;
}

/// Packed matrices of floats, for each row of points: one for each point or, if compact, for each column of taps.
struct Transformed {
  Transformed(const Filter& filter, float scale, const Algorithm& algorithm)
      : transforms(winograd_transforms(algorithm.tile())),
        side(algorithm.tile() + 2),
        in_row(algorithm.compact ? 3 : side),
        slabs(count_slabs(filter)),
        layout(filter.inputs * filter.groups / slabs, filter.outputs / slabs),
        stride(slabs * layout.size() + kLineFloats),
        weights(std::ptrdiff_t{side} * in_row * stride) {
    parallel_for(slabs * layout.panels(), [&](std::int64_t index, int) {
      for (int row = 0; row < layout.depth(); row += kDepthUnit)
        pack_rows(filter, scale, index / layout.panels(), index % layout.panels(), row);
    });
  }

  /// Transforms up to kDepthUnit rows of one panel.
  void pack_rows(const Filter& filter, float scale, int slab, int panel, int first_row) const {
    const int width = layout.panel_width();
    const int rows = std::min(kDepthUnit, layout.depth() - first_row);
    const std::ptrdiff_t count = rows * width;
    float* taps = thread_scratch(12 * count);
    std::fill_n(taps, 9 * count, 0.0F);
    for (int i = 0; i < std::min(width, layout.columns() - panel * width); ++i) {
      const int output = slab * layout.columns() + panel * width + i;
      const int group_row = output / (filter.outputs / filter.groups) * filter.inputs - slab * layout.depth();
      for (int row = std::max(first_row, group_row); row < std::min(first_row + rows, group_row + filter.inputs);
           ++row) {
        for (int tap = 0; tap < 9; ++tap)
          taps[tap * count + (row - first_row) * width + i] = filter.at(output, row - group_row, tap) * scale;
      }
    }
    const bool compact = in_row == 3;
    for (int y = 0; y < side; ++y) {
      float* place = weights.data() + y * in_row * stride + slab * layout.size() + layout.offset(first_row, panel);
      for (int j = 0; j < 3; ++j)
        transforms.filter(y, taps + j * count, 3 * count, count, compact ? place + j * stride : taps + (9 + j) * count);
      for (int x = 0; x < side && !compact; ++x)
        transforms.filter(x, taps + 9 * count, count, count, place + x * stride);
    }
  }

  WinogradTransforms transforms;
  int side;
  int in_row;
  int slabs;
  PackedLayout layout;  ///< Of one slab of one matrix.
  std::ptrdiff_t stride;
  Buffer weights;
};

Product product_of(const BlockLayout& block, std::ptrdiff_t point, const PackedLayout& layout, float* points) {
  const Range tiles = block.tiles_for(point);
  const std::ptrdiff_t next = (point + 1) % std::ssize(block.inputs);
  return {.left = points + block.inputs[point] + tiles.first * block.row,
          .left_stride = block.row,
          .rows = static_cast<int>(tiles.size()),
          .panels = {0, layout.panels()},
          .output = points + block.products[point] + tiles.first * block.row,
          .output_stride = block.row,
          .next_left = points + block.inputs[next] + block.tiles_for(next).first * block.row};
}

void for_each_point(const BlockLayout& block, const std::function<void(std::ptrdiff_t)>& work) {
  parallel_by_shares(block.chains, [&](std::int64_t chain, int) {
    const Range links = part_of(std::ssize(block.inputs), block.chains, chain);
    for (std::ptrdiff_t point = links.first; point < links.end; ++point) work(point);
  });
}

class PlainWeights final : public WinogradWeights {
 public:
  explicit PlainWeights(Transformed all) : all_(std::move(all)) {}

  void multiply_block(const BlockLayout& block, float* points) const override {
    const PackedLayout& layout = all_.layout;
    for_each_point(block, [&](std::ptrdiff_t point) {
      for (int slab = 0; slab < all_.slabs; ++slab) {
        const bool last = slab + 1 == all_.slabs;
        Product product = product_of(block, point, layout, points);
        product.left += slab * layout.depth();
        product.right = all_.weights.data() + point * all_.stride + slab * layout.size();
        product.output += slab * layout.columns();
        if (!last) product.next_left = product.left + layout.depth();
        product.next_right = product.right + layout.size() + (last ? kLineFloats : 0);
        multiply(layout, product);
      }
    });
  }

 private:
  Transformed all_;
};

class ScaledWeights final : public WinogradWeights {
 public:
  ScaledWeights(Transformed all, Operands operands)
      : matrices_(std::move(all.weights), all.layout, all.side * all.side, all.stride, operands) {}

  void multiply_block(const BlockLayout& block, float* points) const override {
    for_each_point(block, [&](std::ptrdiff_t point) {
      Product product = product_of(block, point, matrices_[point].layout, points);
      product.next_right = matrices_[(point + 1) % std::ssize(block.inputs)].words;
      multiply(matrices_[point], product);
    });
  }

 private:
  ScaledMatrices matrices_;
};

/// Finishes the transform for each block, a few columns at a time, whose three matrices serve a whole row of points
/// from a near cache.
class CompactWeights final : public WinogradWeights {
 public:
  explicit CompactWeights(Transformed all) : all_(std::move(all)) {}

  void multiply_block(const BlockLayout& block, float* points) const override {
    constexpr std::ptrdiff_t kValuesAtOnce = 16 << 10;
    const PackedLayout& layout = all_.layout;
    const std::ptrdiff_t at_once = divide_up(kValuesAtOnce, layout.size() / layout.panels());
    const std::ptrdiff_t parts = divide_up(layout.panels(), at_once);
    parallel_for(all_.side * parts, [&](std::int64_t task, int) {
      multiply_row(block, static_cast<int>(task / parts), part_of(layout.panels(), parts, task % parts), points);
    });
  }

 private:
  void multiply_row(const BlockLayout& block, int y, Range panels, float* points) const {
    thread_local Buffer scratch;  // The points may lie in thread_scratch().
    const PackedLayout& whole = all_.layout;
    const int width = whole.panel_width();
    const PackedLayout part(whole.depth(), std::min<int>(panels.end * width, whole.columns()) - panels.first * width);
    float* right = scratch.reserve(part.size());
    const float* taps = all_.weights.data() + 3 * y * all_.stride;
    const int blocks = divide_up(whole.depth(), whole.block_depth());
    for (int x = 0; x < all_.side; ++x) {
      for (int row = 0; row < whole.depth(); row += whole.block_depth()) {
        const std::ptrdiff_t count = std::min(whole.block_depth(), whole.depth() - row) * panels.size() * width;
        all_.transforms.filter(x, taps + whole.offset(row, panels.first), all_.stride, count,
                               right + part.offset(row, 0));
      }
      Product product = product_of(block, y * all_.side + x, part, points);
      product.right = right;
      product.output += panels.first * width;
      // Each point fetches a piece of what the next task will read.
      if (const int piece = all_.side - 1 - x; piece < 3 * blocks)
        product.next_right = taps + piece % 3 * all_.stride + whole.offset(piece / 3 * whole.block_depth(), panels.end);
      multiply(part, product);
    }
  }

  Transformed all_;
};

}  // namespace

BlockLayout::BlockLayout(int side, int chains, int most_tiles, int channels)
    : side(side),
      chains(chains),
      row(channels + kLineFloats),
      slot((most_tiles * row) | kLineFloats),
      size((side * side + chains) * slot) {
  for (int chain = 0; chain < chains; ++chain) {
    const Range links = part_of(side * side, chains, chain);
    for (std::ptrdiff_t point = links.first; point < links.end; ++point) {
      products.push_back((point + chain) * slot);
      inputs.push_back((point + chain + 1) * slot);
    }
  }
}

Range BlockLayout::tiles_for(std::ptrdiff_t point) const {
  const Range by_row = point / side == side - 1 ? tall : tiles;
  const Range by_column = point % side == side - 1 ? wide : tiles;
  return {by_column.first, std::min(by_row.end, by_column.end)};
}

std::unique_ptr<WinogradWeights> transform_filter(const Filter& filter, float scale, const Algorithm& algorithm) {
  Transformed all(filter, scale, algorithm);
  if (algorithm.compact) return std::make_unique<CompactWeights>(std::move(all));
  if (algorithm.operands == Operands::floats) return std::make_unique<PlainWeights>(std::move(all));
  return std::make_unique<ScaledWeights>(std::move(all), algorithm.operands);
}

}  // namespace detport::kernels
