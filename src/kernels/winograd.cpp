// Winograd's F(m,3): each m x m tile of outputs costs (m + 2)^2 multiplications for each pair of channels, not 9 m^2.
// With m = 4 that is 36 against 144. A 10x10 output then has 3x3 tiles. Tile 5 gives the outputs from row 4 and column
// 8 on, of which two columns lie in the map; with a padding of 1 it reads the 6x6 cells from row 3 and column 7 on.
//
// Tiles go in blocks from the input transform through one matrix product for each point to the output transform,
// without leaving the caches. A block takes its tiles from as many maps as it needs, which batches small maps.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "base/parallel.h"
#include "kernels/convolution.h"
#include "kernels/scaled_gemm.h"
#include "kernels/winograd.h"
#include "kernels/winograd_weights.h"

namespace detport::kernels {
namespace {

/// Tiles in a block: enough to hide the reading of the weights, few enough to stay in the last cache.
constexpr int kBlockTiles = 10 * kGemmRows;

/// In the last blocks, which are smaller so that threads finish together.
constexpr int kFewestTiles = 20;

/// The tiles in a thread's own block. Tall strips multiply faster, and take more. But AMD's last cache, from Zen 4 on,
/// keeps up with a few tiles if the weights stay in it, and the transforms then find their points nearer.
int own_block_tiles(const Filter& filter, const Algorithm& algorithm) {
  const Processor processor = this_processor();
  const bool weights_stay = are_integers(algorithm.operands) && filter.inputs <= (1 << 16) / filter.outputs;
  if (weights_stay && processor.adds_apart && processor.dots_bytes) return kBlockTiles / 2;
  return std::max(kBlockTiles, 9 * strip_rows(algorithm.operands));
}

class WinogradConvolution final : public Convolution {
 public:
  WinogradConvolution(const Filter& filter, const Algorithm& algorithm)
      : algorithm_(algorithm),
        own_tiles_(own_block_tiles(filter, algorithm)),
        transforms_(winograd_transforms(algorithm.tile())),
        bias_(padded_bias(filter, 1)) {
    if (are_integers(algorithm.operands) && filter.quantization) grid_ = filter.quantization->input;
    weights_ = transform_filter(filter, grid_.value_or(Grid{}).step, algorithm);  // The inputs will count in steps.
  }

  void run(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output) const override {
    const Job job{sweep, input, epilogue, output, tiles_of(sweep.output, algorithm_.tile())};
    const std::ptrdiff_t tiles = job.tiles.pixels();
    const int threads = current_threads();
    const bool are_many = tiles >= 2 * threads * std::min(own_tiles_, kBlockTiles);
    const int unit = strip_rows(algorithm_.operands);
    std::atomic<std::size_t> next = 0;
    if (are_many && !algorithm_.compact) {  // Each thread has blocks of its own.
      const std::vector<Range> blocks = tapered_parts(tiles, own_tiles_, kFewestTiles, unit);
      parallel_for(threads, [&](std::int64_t, int) { run_blocks(job, blocks, next); });
    } else {  // All threads share each block, and each reads only a part of the weights.
      const int shared = std::clamp(threads + 1, 3, 8) * kBlockTiles;
      run_blocks(job, tapered_parts(tiles, shared, shared, unit), next);
    }
  }

 private:
  struct Job {
    Sweep sweep;
    const float* input;
    Epilogue epilogue;
    float* output;
    MapShape tiles;
  };

  /// The corners of some tiles, in the order that BlockLayout asks for, of which it takes note.
  std::vector<Pixel> arrange(const Job& job, Range tiles, BlockLayout& block) const {
    const int tile = algorithm_.tile();
    const Size map = job.sweep.output.size;
    std::array<std::vector<Pixel>, 4> groups;
    for (std::ptrdiff_t index = tiles.first; index < tiles.end; ++index) {
      const Pixel place = pixel_at(job.tiles, index);
      const bool is_tall = (place.row + 1) * tile <= map.height;
      const bool is_wide = (place.column + 1) * tile <= map.width;
      groups[is_tall ? (is_wide ? 1 : 0) : (is_wide ? 2 : 3)].push_back(
          {place.image, place.row * tile, place.column * tile});
    }
    block.tiles = {0, tiles.size()};
    block.tall = {0, std::ssize(groups[0]) + std::ssize(groups[1])};
    block.wide = {std::ssize(groups[0]), block.tall.end + std::ssize(groups[2])};
    std::vector<Pixel> corners;
    for (const auto& group : groups) corners.insert(corners.end(), group.begin(), group.end());
    return corners;
  }

  /// Takes the `next` block, until none is left. Each tile's points go where those of a tile of the block before have
  /// just been read, and so into a near cache.
  void run_blocks(const Job& job, const std::vector<Range>& blocks, std::atomic<std::size_t>& next) const {
    if (blocks.empty()) return;
    const int side = algorithm_.tile() + 2;
    const int parts = current_threads() > 1 ? 4 * current_threads() : 1;
    BlockLayout block(side, algorithm_.compact ? side * side : std::min(parts, side * side),
                      std::ranges::max(blocks, {}, &Range::size).size(),
                      std::max(job.sweep.input.channels, job.sweep.output.channels));
    float* points = thread_scratch(block.size);
    for (std::vector<Pixel> done;;) {
      const std::size_t index = next++;
      std::vector<Pixel> fresh = arrange(job, index < blocks.size() ? blocks[index] : Range{}, block);
      parallel_by_shares(parts, [&](std::int64_t part, int) {
        const Range rows = part_of(std::max(std::ssize(done), std::ssize(fresh)), parts, part);
        for (std::ptrdiff_t i = rows.first; i < rows.end; ++i) {
          float* row = points + i * block.row;
          if (i < std::ssize(done))
            transforms_.output(row, block.products.data(), bias_.data(), job.epilogue, job.sweep.output, done[i],
                               job.output);
          if (i < std::ssize(fresh))
            transforms_.input(job.input, job.sweep.input, tap_of(job.sweep.window, fresh[i], 0), grid_,
                              block.inputs.data(), row);
        }
        hwy::FlushStream();
      });
      if (fresh.empty()) return;
      weights_->multiply_block(block, points);
      done = std::move(fresh);
    }
  }

  Algorithm algorithm_;
  int own_tiles_;
  WinogradTransforms transforms_;
  std::optional<Grid> grid_;
  std::unique_ptr<WinogradWeights> weights_;
  Buffer bias_;
};

}  // namespace

std::unique_ptr<Convolution> pack_winograd(const Filter& filter, const Algorithm& algorithm) {
  return std::make_unique<WinogradConvolution>(filter, algorithm);
}

}  // namespace detport::kernels
