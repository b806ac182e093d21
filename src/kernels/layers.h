#pragma once

#include <cstddef>
#include <span>

#include "kernels/activation.h"
#include "kernels/maps.h"
#include "kernels/regions.h"

// The layers that pack no weights, on channels-last maps. Each runs in parallel.
namespace detport::kernels {

/// Taps outside the map do not count.
void max_pool(const Sweep& sweep, const float* input, float* output);

/// Any separable linear filter, such as a resize or an average pool. The output has a pixel for each pair of bins.
void resample(const MapShape& shape, const float* input, const AxisWeights& rows, const AxisWeights& columns,
              float* output);

/// The second half of a transposed convolution. Each input pixel holds [taps, output channels]; the window slides
/// over the *output*, which receives the bias and every tap that lands on it.
void overlap_add(const Sweep& sweep, const float* input, const float* bias, const Activation& activation,
                 float* output);

/// Likewise for taps that abut, with nothing to add: in place, and on the calling thread. The taps have so many `rows`.
void depth_to_space(const MapShape& shape, int rows, float* maps);

// These take a mean or a sum over part of a tensor, and may overwrite an input of the output's shape.

/// For each image and channel, the mean over the pixels. They are added in order and in float32, as TensorFlow
/// adds them: over a large padded image that rounds one way, and an EfficientDet's gates pass the difference on.
void mean_of_pixels(const MapShape& shape, const float* input, float* output);

struct Normalization {
  int groups = 1;  ///< Of neighbouring channels. Each group of each image gets a mean of zero and a variance of one.
  float epsilon = 0;
  const float* scale = nullptr;  ///< One for each channel, as is the shift.
  const float* shift = nullptr;
  Activation activation;
};

/// Group normalisation; and layer normalisation, for maps of one pixel and one group.
void normalize(const MapShape& shape, const float* input, const Normalization& normalization, float* output);

void softmax(std::ptrdiff_t rows, int columns, const float* input, float* output);

// Products of two computed operands.

/// Matrices of one shape, anywhere in memory.
struct Matrices {
  const float* data = nullptr;
  std::span<const std::ptrdiff_t> offsets;  ///< Of each matrix.
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 1;  ///< Must be 1 on the left.
};

/// The product of each pair, in parallel, one after another in `output`. For operands that change from run to run,
/// as in attention.
void multiply_pairs(const Matrices& left, const Matrices& right, float* output);

}  // namespace detport::kernels
