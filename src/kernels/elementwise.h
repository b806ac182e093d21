#pragma once

#include <cstdint>
#include <span>

#include "kernels/activation.h"

namespace detport::kernels {

using Extents = std::span<const std::int64_t>;

/// An array with any layout: for each axis, the floats from one index to the next. A stride of zero repeats.
template <typename Float>
struct Strided {
  Float* data = nullptr;
  std::span<const std::int64_t> strides;
};

enum class Arithmetic { add, subtract, multiply, divide };

/// output = activation(a op b), in parallel. The output may be an operand, if their strides are equal.
void combine(Arithmetic op, Extents extents, Strided<const float> a, Strided<const float> b,
             const Activation& activation, Strided<float> output);

/// output = activation(input), likewise. With no activation this transposes, slices or fills.
void transfer(Extents extents, Strided<const float> input, const Activation& activation, Strided<float> output);

}  // namespace detport::kernels
