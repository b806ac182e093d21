#pragma once

#include <memory>
#include <vector>

#include "kernels/convolution.h"
#include "kernels/tasks.h"

namespace detport::kernels {

/// Where a block's points lie: one slot for each point, with a row for each tile. The products overwrite the inputs.
/// Points are multiplied in chains, and each product goes into the slot that the one before it has just read, which
/// is still in the cache.
/// With 36 points in 2 chains, one reads slots 1 to 18 and writes 0 to 17; the other reads 20 to 37, writes 19 to 36.
struct BlockLayout {
  /// A tile has `side` by `side` points.
  BlockLayout(int side, int chains, int most_tiles, int channels);

  /// The tiles for which a point is multiplied. The last row of points serves only the last row of outputs, and
  /// likewise the last column, so the tiles that hang over the map do without them.
  Range tiles_for(std::ptrdiff_t point) const;

  int side;
  int chains;
  Range tiles;
  Range tall;  ///< The tiles whose last row lies in the map. They come first.
  Range wide;  ///< Those whose last column does: the last of the tall ones, and those after them.
  std::ptrdiff_t row;
  std::ptrdiff_t slot;
  std::ptrdiff_t size;
  std::vector<std::ptrdiff_t> inputs;
  std::vector<std::ptrdiff_t> products;
};

/// A filter as Winograd's method transforms it: a matrix for each point.
class WinogradWeights {
 public:
  virtual ~WinogradWeights() = default;

  /// Multiplies each point's inputs by its matrix, in parallel.
  virtual void multiply_block(const BlockLayout& block, float* points) const = 0;
};

/// The weights are multiplied by `scale`. A compact algorithm needs a chain for each point.
std::unique_ptr<WinogradWeights> transform_filter(const Filter& filter, float scale, const Algorithm& algorithm);

}  // namespace detport::kernels
