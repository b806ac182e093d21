#include "kernels/layers.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "kernels/targets.h"
#include "kernels/tasks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/windows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// For the channels from `first` to `end`, which it returns. Only a single vector can be cut short.
template <int kVectors>
HWY_INLINE int take_largest(std::span<const float* const> taps, int first, int end, float* output) {
  for (int c = first; c < end; c += kVectors * kLanes) {
    const int count = kVectors == 1 ? end - c : kLanes;
    Vector best[kVectors];
    DETPORT_UNROLL
    for (Vector& one : best) one = splat(-std::numeric_limits<float>::infinity());
    for (const float* tap : taps) {
      DETPORT_UNROLL
      for (int v = 0; v < kVectors; ++v) best[v] = hn::Max(best[v], load_some(tap + c + v * kLanes, count));
    }
    DETPORT_UNROLL
    for (int v = 0; v < kVectors; ++v) store_some(best[v], output + c + v * kLanes, count);
  }
  return end;
}

void max_pool_pixels(const Sweep& sweep, const float* input, Range pixels, float* output) {
  const Window& window = sweep.window;
  const int channels = sweep.output.channels;
  std::vector<const float*> taps(window.taps());
  Pixel at = pixel_at(sweep.output, pixels.first);
  for (std::ptrdiff_t pixel = pixels.first; pixel < pixels.end; ++pixel, at = next_pixel(sweep.output, at)) {
    int count = 0;
    for (int y = 0; y < window.size.height; ++y) {
      for (int x = 0; x < window.size.width; ++x) {
        if (const float* values = find_pixel(input, sweep.input, tap_of(window, at, y, x))) taps[count++] = values;
      }
    }
    const std::span inside(taps.data(), count);
    const int done = take_largest<4>(inside, 0, channels - channels % (4 * kLanes), output + pixel * channels);
    take_largest<1>(inside, done, channels, output + pixel * channels);
  }
}

/// For each output row or column, the taps that land on it and the inputs that they come from.
/// With 3 taps at a stride of 2 and no padding, output 2 gets tap 2 of input 0 and tap 0 of input 1.
using Landings = std::vector<std::vector<std::pair<int, int>>>;

Landings find_landings(int inputs, int outputs, int taps, int stride, int dilation, int padding) {
  Landings landings(outputs);
  for (int input = 0; input < inputs; ++input) {
    for (int tap = 0; tap < taps; ++tap) {
      const int output = input * stride - padding + tap * dilation;
      if (output >= 0 && output < outputs) landings[output].emplace_back(tap, input);
    }
  }
  return landings;
}

void overlap_add_pixels(const Sweep& sweep, const float* input, const float* bias, Activation activation, Range pixels,
                        float* output) {
  const Window& w = sweep.window;
  const Size from = sweep.input.size;
  const Size to = sweep.output.size;
  const Landings rows =
      find_landings(from.height, to.height, w.size.height, w.stride.height, w.dilation.height, w.padding.height);
  const Landings columns =
      find_landings(from.width, to.width, w.size.width, w.stride.width, w.dilation.width, w.padding.width);
  const int channels = sweep.output.channels;
  std::vector<const float*> taps;
  Pixel at = pixel_at(sweep.output, pixels.first);
  for (std::ptrdiff_t pixel = pixels.first; pixel < pixels.end; ++pixel, at = next_pixel(sweep.output, at)) {
    taps.clear();
    for (const auto& [y, row] : rows[at.row]) {
      for (const auto& [x, column] : columns[at.column]) {
        taps.push_back(find_pixel(input, sweep.input, {at.image, row, column}) + (y * w.size.width + x) * channels);
      }
    }
    for (int c = 0; c < channels; c += kLanes) {
      Vector sum = bias != nullptr ? load_some(bias + c, channels - c) : splat(0);
      for (const float* tap : taps) sum += load_some(tap + c, channels - c);
      store_some(clamp_early(sum, activation), output + pixel * channels + c, channels - c);
    }
    activate_late(activation, output + pixel * channels, channels);
  }
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(max_pool_pixels);
HWY_EXPORT(overlap_add_pixels);

void max_pool(const Sweep& sweep, const float* input, float* output) {
  parallel_ranges(sweep.output.pixels(), sweep.output.channels, [&](Range pixels) {
    HWY_DYNAMIC_DISPATCH(max_pool_pixels)(sweep, input, pixels, output);
  });
}

void resample(const MapShape& shape, const float* input, const AxisWeights& rows, const AxisWeights& columns,
              float* output) {
  const std::ptrdiff_t height = rows.bins.size();
  const std::size_t row_size = columns.bins.size() * shape.channels;
  parallel_ranges(shape.batch * height, row_size, [&](Range some) {
    AxisWeights one = {{{}}, rows.weights};
    for (std::ptrdiff_t row = some.first; row < some.end; ++row) {
      one.bins.front() = rows.bins[row % height];
      pool_region({input + row / height * shape.area() * shape.channels, shape.size, shape.channels}, one, columns,
                  {output + row * row_size, row_size});
    }
  });
}

void depth_to_space(const MapShape& shape, int rows, float* maps) {
  const std::ptrdiff_t width = shape.size.width;
  const std::ptrdiff_t run = shape.channels / rows;
  float* line = thread_scratch(width * shape.channels);
  for (float* const end = maps + shape.values(); maps < end;) {
    std::copy_n(maps, width * shape.channels, line);
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < width; ++x) maps = std::copy_n(line + x * shape.channels + y * run, run, maps);
    }
  }
}

void overlap_add(const Sweep& sweep, const float* input, const float* bias, const Activation& activation,
                 float* output) {
  parallel_ranges(sweep.output.pixels(), sweep.output.channels, [&](Range pixels) {
    HWY_DYNAMIC_DISPATCH(overlap_add_pixels)(sweep, input, bias, activation, pixels, output);
  });
}

}  // namespace detport::kernels
#endif
