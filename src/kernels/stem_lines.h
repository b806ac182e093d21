#pragma once

#include "kernels/convolution.h"

// The steps of Method::stem, on the lines that stem.cpp describes.
namespace detport::kernels {

/// The product of a transformed line's windows with one point's weights. All sizes count words.
struct WindowProduct {
  const float* line;
  std::ptrdiff_t step;  ///< From one window to the next.
  int windows;
  int depth;
  const float* weights;  ///< Panel by panel.
  int columns;
  float* output;
  const float* column_steps;  ///< Of integers; null for floats.
  float line_step;
  bool has_dot;
};

struct StemKernels {
  /// Transforms the rows from `top` on into lines that lie `stride` apart. It may write a vector's worth of zeros
  /// beyond.
  void (*transform_rows)(const float* maps, const MapShape& shape, const Pixel& top, std::ptrdiff_t stride,
                         float* lines);
  /// Turns floats into int16 where they lie, and returns their step. The count is a multiple of 32.
  float (*round_line)(float* values, std::ptrdiff_t count);
  /// Computes whole strips, and so reads and writes for up to kTallRows windows too many.
  void (*multiply_line)(const WindowProduct& product);
  /// Writes the outputs of so many columns from `corner` on. The points' products lie `stride` apart.
  void (*finish_columns)(const float* products, std::ptrdiff_t stride, int columns, const float* bias,
                         const Epilogue& epilogue, const MapShape& shape, const Pixel& corner, float* maps);
};

StemKernels stem_kernels();

}  // namespace detport::kernels
