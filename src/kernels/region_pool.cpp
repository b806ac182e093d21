#include "kernels/regions.h"

#include "base/error.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/region_pool.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The cells that one bin reads.
struct BinCells {
  const float* corner;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t column_stride;
  std::span<const float> row_weights;
  std::span<const float> column_weights;
};

/// Sums `kVectors` vectors of channels at a time, from `channel` for as long as they fit. Returns where it stopped.
template <int kVectors, class D>
HWY_INLINE int sum_channels(D d, const BinCells& bin, int channel, int channels, bool streams, float* output) {
  const int lanes = hn::Lanes(d);
  for (; channel + kVectors * lanes <= channels; channel += kVectors * lanes) {
    hn::Vec<D> sums[kVectors];
    DETPORT_UNROLL
    for (auto& sum : sums) sum = hn::Zero(d);
    const float* row = bin.corner + channel;
    for (const float row_weight : bin.row_weights) {
      const float* cell = row;
      for (const float column_weight : bin.column_weights) {
        if (const float weight = row_weight * column_weight; weight != 0) {
          DETPORT_UNROLL
          for (int v = 0; v < kVectors; ++v) {
            sums[v] = hn::MulAdd(hn::Set(d, weight), hn::LoadU(d, cell + v * lanes), sums[v]);
          }
        }
        cell += bin.column_stride;
      }
      row += bin.row_stride;
    }
    DETPORT_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      float* place = output + channel + v * lanes;
      streams ? hn::Stream(sums[v], d, place) : hn::StoreU(sums[v], d, place);
    }
  }
  return channel;
}

void pool_bins(const FeatureMap& map, const AxisWeights& rows, const AxisWeights& columns, bool streams,
               float* output) {
  const std::ptrdiff_t row_stride = std::ptrdiff_t{map.size.width} * map.channels;
  for (const AxisWeights::Bin& row : rows.bins) {
    for (const AxisWeights::Bin& column : columns.bins) {
      BinCells bin{map.data, row_stride, map.channels, {}, {}};
      if (row.cells > 0 && column.cells > 0) {
        bin.corner += row.first_cell * row_stride + column.first_cell * bin.column_stride;
        bin.row_weights = std::span(rows.weights).subspan(row.first_weight, row.cells);
        bin.column_weights = std::span(columns.weights).subspan(column.first_weight, column.cells);
      }
      int done = sum_channels<8>(hn::ScalableTag<float>(), bin, 0, map.channels, streams, output);
      done = sum_channels<1>(hn::ScalableTag<float>(), bin, done, map.channels, streams, output);
      sum_channels<1>(hn::CappedTag<float, 1>(), bin, done, map.channels, false, output);
      output += map.channels;
    }
  }
  if (streams) hwy::FlushStream();
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(pool_bins);

void pool_region(const FeatureMap& map, const AxisWeights& rows, const AxisWeights& columns, std::span<float> output,
                 bool streams) {
  require(output.size() == rows.bins.size() * columns.bins.size() * map.channels,
          "a pooled region does not fit its {} values", output.size());
  HWY_DYNAMIC_DISPATCH(pool_bins)(map, rows, columns, streams, output.data());
}

}  // namespace detport::kernels
#endif
