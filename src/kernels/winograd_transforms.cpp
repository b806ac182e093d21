#include "kernels/winograd.h"

#include <algorithm>

#include "kernels/buffer.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/winograd_transforms.cpp"
#include <hwy/foreach_target.h>

#include "kernels/winograd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// Channels are taken this many at a time, so that a tile stays in the nearest cache between its two passes.
constexpr int kChunk = 64;
constexpr float kZeros[kChunk] = {};

template <int kTile>
void transform_taps(int point, const float* taps, std::ptrdiff_t stride, std::ptrdiff_t count, float* values) {
  const auto weight = [&](int tap) HWY_ATTR { return splat(static_cast<float>(kWinograd<kTile>.filter[point][tap])); };
  const Vector first = weight(0);
  const Vector second = weight(1);
  const Vector third = weight(2);
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    const Vector two = hn::MulAdd(second, load(taps + stride + i), third * load(taps + 2 * stride + i));
    store(hn::MulAdd(first, load(taps + i), two), values + i);
  }
}

template <int kTile>
void transform_input(const float* maps, const MapShape& shape, const Pixel& corner, const std::optional<Grid>& given,
                     const std::ptrdiff_t* offsets, float* points) {
  constexpr int kPoints = kTile + 2;
  const bool rounds = given.has_value();
  const Grid grid = given.value_or(Grid{});
  const Vector per_step = splat(1 / grid.step);
  const auto low = static_cast<float>(grid.low);
  const auto high = static_cast<float>(grid.high());
  HWY_ALIGN float half[kPoints][kPoints][kChunk];
  const int channels = shape.channels;
  const float* pixels[kPoints][kPoints];
  for (int y = 0; y < kPoints; ++y) {
    for (int x = 0; x < kPoints; ++x) {
      pixels[y][x] = find_pixel(maps, shape, {corner.image, corner.row + y, corner.column + x});
    }
  }
  for (int first = 0; first < channels; first += kChunk) {
    const int count = std::min(kChunk, channels - first);
    const std::ptrdiff_t ahead = first + kChunk < channels ? kChunk : kTile * channels - first;
    for (int y = 0; y < kPoints; ++y) {
      const float* row[kPoints];
      DETPORT_UNROLL
      for (int x = 0; x < kPoints; ++x) row[x] = pixels[y][x] != nullptr ? pixels[y][x] + first : kZeros;
      for (int c = 0; c < count; c += kLanes) {
        Vector cells[kPoints];
        Vector result[kPoints];
        DETPORT_UNROLL
        for (int x = 0; x < kPoints; ++x) {
          cells[x] = load(row[x] + c);
          if (c % kLineFloats == 0) prefetch(row[x], c + ahead);
        }
        if (rounds) {
          DETPORT_UNROLL
          for (Vector& cell : cells) cell = hn::Round(clamp(cell * per_step, low, high));
        }
        cells_to_points<kTile>(cells, result);
        DETPORT_UNROLL
        for (int x = 0; x < kPoints; ++x) store(result[x], half[y][x] + c);
      }
    }
    for (int x = 0; x < kPoints; ++x) {
      float* column[kPoints];
      DETPORT_UNROLL
      for (int y = 0; y < kPoints; ++y) column[y] = points + offsets[y * kPoints + x] + first;
      for (int c = 0; c < count; c += kLanes) {
        Vector cells[kPoints];
        Vector result[kPoints];
        DETPORT_UNROLL
        for (int y = 0; y < kPoints; ++y) cells[y] = load(half[y][x] + c);
        cells_to_points<kTile>(cells, result);
        DETPORT_UNROLL
        for (int y = 0; y < kPoints; ++y) {
          store(result[y], column[y] + c);
          if (c % kLineFloats == 0) prefetch(column[y], c + kChunk);
        }
      }
    }
  }
}

template <int kTile>
void transform_output(const float* points, const std::ptrdiff_t* offsets, const float* bias, const Epilogue& given,
                      const MapShape& shape, const Pixel& corner, float* maps) {
  constexpr int kPoints = kTile + 2;
  HWY_ALIGN float half[kTile][kPoints][kChunk];
  const Epilogue epilogue = given;
  const bool streams = is_streamed(shape, maps, epilogue);
  const int channels = shape.channels;
  const int rows = std::min(kTile, shape.size.height - corner.row);
  const int columns = std::min(kTile, shape.size.width - corner.column);
  for (int first = 0; first < channels; first += kChunk) {
    const int count = std::min(kChunk, channels - first);
    for (int x = 0; x < kPoints; ++x) {
      const float* column[kPoints];
      DETPORT_UNROLL
      for (int y = 0; y < kPoints; ++y) column[y] = points + offsets[y * kPoints + x] + first;
      for (int c = 0; c < count; c += kLanes) {
        Vector values[kPoints];
        Vector result[kTile];
        DETPORT_UNROLL
        for (int y = 0; y < kPoints; ++y) {
          values[y] = load(column[y] + c);
          if (c % kLineFloats == 0) prefetch(column[y], c + kChunk);
        }
        points_to_outputs<kTile>(values, result);
        DETPORT_UNROLL
        for (int y = 0; y < kTile; ++y) store(result[y], half[y][x] + c);
      }
    }
    for (int y = 0; y < rows; ++y) {
      const std::ptrdiff_t pixel = index_of(shape, {corner.image, corner.row + y, corner.column});
      float* output = maps + pixel * channels + first;
      for (int c = 0; c < count; c += kLanes) {
        Vector values[kPoints];
        Vector result[kTile];
        DETPORT_UNROLL
        for (int x = 0; x < kPoints; ++x) values[x] = load(half[y][x] + c);
        points_to_outputs<kTile>(values, result);
        const Vector offset = load(bias + first + c);
        DETPORT_UNROLL
        for (int x = 0; x < kTile; ++x) {
          if (x >= columns) break;
          Vector sum = result[x] + offset;
          if (epilogue.residual != nullptr) sum += load(epilogue.residual_at(pixel + x, channels) + first + c);
          sum = clamp_early(sum, epilogue.activation);
          if (streams) {
            stream(sum, output + x * channels + c);
            continue;
          }
          store(sum, output + x * channels + c);
          if (c % kLineFloats == 0) prefetch(output, (x + kTile) * channels + c);
        }
      }
      for (int x = 0; x < columns; ++x) activate_late(epilogue.activation, output + x * channels, count);
    }
  }
}

template <int kTile>
constexpr WinogradTransforms kTransforms{transform_taps<kTile>, transform_input<kTile>, transform_output<kTile>};

WinogradTransforms transforms_for(int tile) {
  return tile == 4 ? kTransforms<4> : tile == 5 ? kTransforms<5> : kTransforms<6>;
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(transforms_for);

WinogradTransforms winograd_transforms(int tile) { return HWY_DYNAMIC_DISPATCH(transforms_for)(tile); }

}  // namespace detport::kernels
#endif
