#include "kernels/stem_lines.h"

#include <algorithm>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stem_lines.cpp"
#include <hwy/foreach_target.h>

#include "kernels/strips-inl.h"
#include "kernels/winograd-inl.h"
#include "kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

constexpr int kPoints = kWinograd<kStemTile, kStemTaps>.kPoints;

void transform_rows(const float* maps, const MapShape& shape, const Pixel& top, std::ptrdiff_t stride, float* lines) {
  const std::ptrdiff_t count = std::ptrdiff_t{shape.size.width} * shape.channels;
  const float* rows[2 * kPoints];
  for (int y = 0; y < 2 * kPoints; ++y) rows[y] = find_pixel(maps, shape, {top.image, top.row + y, 0});
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    Vector points[2][kPoints];
    DETPORT_UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      Vector cells[kPoints];
      DETPORT_UNROLL
      for (int y = 0; y < kPoints; ++y)
        cells[y] = rows[2 * y + odd] != nullptr ? load_some(rows[2 * y + odd] + i, count - i) : splat(0);
      cells_to_points<kStemTile, kStemTaps>(cells, points[odd]);
    }
    DETPORT_UNROLL
    for (int p = 0; p < kPoints; ++p)
      hn::StoreInterleaved2(points[0][p], points[1][p], Floats(), lines + p * stride + 2 * i);
  }
}

float round_line(float* values, std::ptrdiff_t count) {
  Vector largest = splat(1e-30F);
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) largest = hn::Max(largest, hn::Abs(load(values + i)));
  const float step = hn::GetLane(hn::MaxOfLanes(Floats(), largest)) / kLargestInt16;
  for (std::ptrdiff_t i = 0; i < count / 2; i += kLanes) {
    Vector parts[2];
    hn::LoadInterleaved2(Floats(), values + 2 * i, parts[0], parts[1]);
    for (Vector& part : parts) part = hn::MulAdd(part, splat(1 / step), splat(kRounder));
    store(join(parts), values + i);
  }
  return step;
}

template <int kValues, bool kHasDot>
HWY_NOINLINE void multiply_windows(const WindowProduct product) {
  constexpr int kRows = strip_rows(Operands::floats, kHasTallStrips);
  for (int first = 0; first < product.windows; first += kRows) {
    const float* weights = product.weights;
    for (int column = 0; column < product.columns; column += kPanelWidth) {
      Sums<kRows> sums;
      for_each_sum(sums, [](int, int, Vector& sum) HWY_ATTR { sum = held(splat(0)); });
      const float* words = product.line + first * product.step;
      for (const float* const end = words + product.depth; words < end; ++words, weights += kPanelWidth) {
        Vector right[kPanelVectors];
        DETPORT_UNROLL
        for (int v = 0; v < kPanelVectors; ++v) right[v] = load(weights + v * kLanes);
        for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
          if constexpr (kValues == 1) {
            accumulate(splat(words[r * product.step]), right[c / kLanes], sum);
          } else {
            accumulate_dot<kValues, kHasDot>(splat(words[r * product.step]), right[c / kLanes], sum);
          }
        });
      }
      float* output = product.output + first * product.columns + column;
      for_each_sum(sums, [&](int r, int c, Vector& sum) HWY_ATTR {
        if constexpr (kValues > 1)
          sum = integers_to_floats(held(sum)) * (load(product.column_steps + column + c) * splat(product.line_step));
        store(sum, output + r * product.columns + c);
      });
    }
  }
}

void multiply_line(const WindowProduct& product) {
  if (product.column_steps == nullptr) return multiply_windows<1, false>(product);
  product.has_dot ? multiply_windows<2, DETPORT_AVX>(product) : multiply_windows<2, false>(product);
}

void finish_columns(const float* products, std::ptrdiff_t stride, int columns, const float* bias, const Epilogue& given,
                    const MapShape& shape, const Pixel& corner, float* maps) {
  const Epilogue epilogue = given;
  const int channels = shape.channels;
  const std::ptrdiff_t width = shape.size.width;
  const int rows = std::min(kStemTile, shape.size.height - corner.row);
  const std::ptrdiff_t first = index_of(shape, corner);
  for (int x = 0; x < columns; ++x) {
    for (int c = 0; c < channels; c += kLanes) {
      Vector points[kPoints];
      Vector outputs[kStemTile];
      DETPORT_UNROLL
      for (int p = 0; p < kPoints; ++p) points[p] = load(products + p * stride + x * channels + c);
      points_to_outputs<kStemTile, kStemTaps>(points, outputs);
      DETPORT_UNROLL
      for (int y = 0; y < kStemTile; ++y) {
        if (y >= rows) break;
        const std::ptrdiff_t pixel = first + y * width + x;
        Vector sum = outputs[y] + load(bias + c);
        if (epilogue.residual != nullptr) sum += load(epilogue.residual_at(pixel, channels) + c);
        store(clamp_early(sum, epilogue.activation), maps + pixel * channels + c);
      }
    }
  }
  for (int y = 0; y < rows; ++y)
    activate_late(epilogue.activation, maps + (first + y * width) * channels, std::ptrdiff_t{columns} * channels);
}

StemKernels kernels_for_stem() { return {transform_rows, round_line, multiply_line, finish_columns}; }

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(kernels_for_stem);

StemKernels stem_kernels() { return HWY_DYNAMIC_DISPATCH(kernels_for_stem)(); }

}  // namespace detport::kernels
#endif
