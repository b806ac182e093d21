#pragma once

#include <span>
#include <vector>

#include "detport/geometry.h"

namespace detport::kernels {

/// A feature map of one image, channels last.
struct FeatureMap {
  const float* data = nullptr;
  Size size;
  int channels = 0;
};

/// What each bin of an RoI reads along one axis: a run of neighbouring cells, each with a weight.
/// Every kind of RoI pooling is separable, so two of these describe it.
/// A bin of {4, 2, 3} reads cells 4 and 5, with weights[3] and weights[4].
struct AxisWeights {
  struct Bin {
    int first_cell = 0;
    int cells = 0;         ///< Zero for a bin that lies outside the map.
    int first_weight = 0;  ///< Into `weights`.
  };
  std::vector<Bin> bins;
  std::vector<float> weights;
};

/// Writes [rows.bins, columns.bins, channels]: each bin is the sum of its cells, times both their weights.
/// See is_streamed() for `streams`.
void pool_region(const FeatureMap& map, const AxisWeights& rows, const AxisWeights& columns, std::span<float> output,
                 bool streams = false);

/// Greedy non-maximum suppression of boxes that are given best first. A box goes when its IoU with a kept one is
/// above `iou`; boxes with no area suppress nothing. Returns the indices of the first `limit` that stay.
std::vector<int> nms(std::span<const Box> boxes, float iou, int limit);

}  // namespace detport::kernels
