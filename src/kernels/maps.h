#pragma once

#include <cstddef>

#include "detport/geometry.h"

namespace detport::kernels {

/// The extents of a batch of maps, channels last. A matrix is a batch of maps of one pixel.
struct MapShape {
  int batch = 1;
  Size size = {1, 1};
  int channels = 0;

  std::ptrdiff_t area() const { return std::ptrdiff_t{size.height} * size.width; }
  std::ptrdiff_t pixels() const { return batch * area(); }
  std::ptrdiff_t values() const { return pixels() * channels; }
};

/// How a window slides over a map. The output's size decides how far it goes past the right and bottom edges.
struct Window {
  Size size = {1, 1};
  Size stride = {1, 1};
  Size dilation = {1, 1};
  Size padding;  ///< Above and to the left.

  int taps() const { return size.height * size.width; }
  /// The row or column of the map that one tap reads for one output. It may lie outside the map.
  /// With a stride of 2 and a padding of 1, the three taps of output 3 read 5, 6 and 7.
  int row(int output, int tap) const { return output * stride.height - padding.height + tap * dilation.height; }
  int column(int output, int tap) const { return output * stride.width - padding.width + tap * dilation.width; }
};

/// The shapes on both sides of a sliding window.
struct Sweep {
  MapShape input;
  MapShape output;
  Window window;

  /// Whether each output pixel comes from the same pixel of the input alone.
  bool is_pointwise() const {
    return window.taps() == 1 && window.stride == Size{1, 1} && window.padding == Size{} && output.size == input.size;
  }
};

/// A pixel of a batch of maps.
struct Pixel {
  int image = 0;
  int row = 0;
  int column = 0;
};

inline Pixel pixel_at(const MapShape& shape, std::ptrdiff_t index) {
  const auto within = static_cast<int>(index % shape.area());
  return {static_cast<int>(index / shape.area()), within / shape.size.width, within % shape.size.width};
}

inline Pixel next_pixel(const MapShape& shape, const Pixel& pixel) {
  if (pixel.column + 1 < shape.size.width) return {pixel.image, pixel.row, pixel.column + 1};
  return pixel.row + 1 < shape.size.height ? Pixel{pixel.image, pixel.row + 1, 0} : Pixel{pixel.image + 1, 0, 0};
}

/// The pixel that one tap reads for an output pixel.
inline Pixel tap_of(const Window& window, const Pixel& at, int y, int x) {
  return {at.image, window.row(at.row, y), window.column(at.column, x)};
}
/// Taps are numbered row by row.
inline Pixel tap_of(const Window& window, const Pixel& at, int tap) {
  return tap_of(window, at, tap / window.size.width, tap % window.size.width);
}

inline std::ptrdiff_t index_of(const MapShape& shape, const Pixel& pixel) {
  return pixel.image * shape.area() + std::ptrdiff_t{pixel.row} * shape.size.width + pixel.column;
}

/// The channels of a pixel, or null if it lies outside the map.
inline const float* find_pixel(const float* maps, const MapShape& shape, const Pixel& pixel) {
  const bool inside =
      pixel.row >= 0 && pixel.row < shape.size.height && pixel.column >= 0 && pixel.column < shape.size.width;
  return inside ? maps + index_of(shape, pixel) * shape.channels : nullptr;
}

}  // namespace detport::kernels
