#include "detector/reference/pooling.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "base/parallel.h"
#include "kernels/convolution.h"

namespace detport::reference {
namespace {

/// Collects the bilinear samples of one bin after another along an axis of `cells` cells.
class AxisSampler {
 public:
  explicit AxisSampler(int cells) : cells_(cells) {}

  void start_bin() { axis_.bins.push_back({.first_weight = static_cast<int>(axis_.weights.size())}); }

  /// Within a bin, positions must not decrease.
  void add(float position, float weight) {
    position = std::clamp(position, 0.0F, static_cast<float>(cells_ - 1));
    const int below = static_cast<int>(position);
    const float fraction = position - static_cast<float>(below);
    weigh(below, (1 - fraction) * weight);
    if (fraction > 0) weigh(below + 1, fraction * weight);
  }

  kernels::AxisWeights finish() && { return std::move(axis_); }

 private:
  void weigh(int cell, float weight) {
    kernels::AxisWeights::Bin& bin = axis_.bins.back();
    if (bin.cells == 0) bin.first_cell = cell;
    bin.cells = std::max(bin.cells, cell - bin.first_cell + 1);
    axis_.weights.resize(bin.first_weight + bin.cells);
    axis_.weights[bin.first_weight + cell - bin.first_cell] += weight;
  }

  int cells_;
  kernels::AxisWeights axis_;
};

/// One axis of a box on one map.
struct Span {
  float from;
  float to;
  int cells;
  int frame;  ///< The pixels that the map stands for under Sampling::corners.
};

/// RoIAlign along one axis. An aligned RoI from pixel 8 to 40, at a stride of 4, runs from cell 1.5 to 9.5. With two
/// bins of two samples, the first bin samples 2.5 and 4.5, and so reads cells 2 to 5 with a weight of 1/4 each.
kernels::AxisWeights align_weights(const Pooler& pooler, float scale, const Span& span, int step) {
  const float start = span.from * scale - pooler.shift();
  const float extent = std::max(span.to * scale - pooler.shift() - start, pooler.widens_thin_boxes() ? 1.0F : 0.0F);
  const float bin_size = extent / static_cast<float>(pooler.size);
  const int samples = pooler.samples > 0 ? pooler.samples : static_cast<int>(std::ceil(bin_size));

  AxisSampler sampler(span.cells);
  for (int bin = 0; bin < pooler.size; bin += step) {
    sampler.start_bin();
    for (int k = 0; k < samples; ++k) {
      const float position = start + bin * bin_size + (k + 0.5F) * bin_size / samples;
      if (position >= -1 && position <= span.cells) sampler.add(position, 1.0F / samples);
    }
  }
  return std::move(sampler).finish();
}

kernels::AxisWeights corner_weights(const Pooler& pooler, const Span& span, int step) {
  const auto last = static_cast<float>(span.cells - 1);
  const float from = span.from / span.frame;
  const float to = span.to / span.frame;
  AxisSampler sampler(span.cells);
  for (int bin = 0; bin < pooler.size; bin += step) {
    sampler.start_bin();
    sampler.add(
        pooler.size == 1 ? 0.5F * (from + to) * last : from * last + bin * ((to - from) * last / (pooler.size - 1)), 1);
  }
  return std::move(sampler).finish();
}

}  // namespace

float level_area(const Pooler& pooler, const Box& box) {
  return (box.width() + pooler.area_offset) * (box.height() + pooler.area_offset);
}

int pool_level(const Pooler& pooler, const Box& box) {
  int level = static_cast<int>(pooler.levels.size()) - 1;
  while (level > 0 && level_area(pooler, box) < pooler.levels[level].min_area) --level;
  return level;
}

void pool(const Pooler& pooler, const Geometry& geometry, std::span<const kernels::FeatureMap> features,
          std::span<const Box> boxes, std::span<float> output, int step) {
  const std::size_t bins = (pooler.size + step - 1) / step;
  const int channels = features[pooler.levels.front().feature].channels;
  const std::size_t roi_size = bins * bins * channels;
  for (const PoolLevel& level : pooler.levels) {
    require(features[level.feature].channels == channels, "the feature maps of one pooler differ in depth");
  }
  require(output.size() >= boxes.size() * roi_size, "the pooled regions do not fit the head's input");

  const Size frame = geometry.frame(pooler.frame);
  // Boxes that are near each other on one level read the same cells, which are then still in a cache.
  constexpr float kBandHeight = 64;
  std::vector<std::tuple<int, int, int, std::size_t>> order;
  const auto whole = [](float x) { return std::abs(x) < 1e9F ? static_cast<int>(x) : 0; };
  for (const Box& box : boxes)
    order.emplace_back(pool_level(pooler, box), whole((box.y1 + box.y2) / (2 * kBandHeight)), whole(box.x1),
                       order.size());
  std::ranges::sort(order);
  const bool streams =
      kernels::is_streamed({static_cast<int>(boxes.size() * bins * bins), {1, 1}, channels}, output.data(), {});
  parallel_for(std::ssize(order), [&](std::int64_t turn, int) {
    const std::size_t index = std::get<3>(order[turn]);
    const Box& box = boxes[index];
    const PoolLevel& level = pooler.levels[std::get<0>(order[turn])];
    const kernels::FeatureMap& map = features[level.feature];
    const auto weights = [&](const Span& span) {
      return pooler.sampling == Sampling::corners ? corner_weights(pooler, span, step)
                                                  : align_weights(pooler, level.scale, span, step);
    };
    kernels::pool_region(map, weights({box.y1, box.y2, map.size.height, frame.height}),
                         weights({box.x1, box.x2, map.size.width, frame.width}),
                         output.subspan(index * roi_size, roi_size), streams);
  });
}

}  // namespace detport::reference
