#pragma once

#include <cstddef>
#include <limits>

namespace detport::kernels {

/// A function of each value by itself: a curve, and then a clamp. The default changes nothing.
struct Activation {
  enum class Curve {
    none,
    leaky,         ///< slope * x below zero.
    sigmoid,       ///< 1 / (1 + exp(-x))
    silu,          ///< x * sigmoid(x)
    hard_sigmoid,  ///< slope * x + offset, kept from 0 to 1.
    hard_swish,    ///< x * hard_sigmoid(x)
    erf,
    gelu,  ///< x * (1 + erf(x / sqrt 2)) / 2
    half,  ///< Rounds to the nearest float16.
    grid,  ///< Rounds to the nearest multiple of slope.
  };

  Curve curve = Curve::none;
  float slope = 0;
  float offset = 0;
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();

  bool operator==(const Activation&) const = default;
};

inline constexpr Activation kRelu{.low = 0};

/// The values of a quantised tensor: `step` times each whole number from `low` on. Zero is among them.
struct Grid {
  float step = 1;
  int low = 0;
  int bits = 8;  ///< Or 7.

  int high() const { return low + (1 << bits) - 1; }
  Activation rounding() const { return {Activation::Curve::grid, step, 0, low * step, high() * step}; }
  bool operator==(const Grid&) const = default;
};

/// Runs on the calling thread. The output may be the input.
void activate(const Activation& activation, const float* input, std::ptrdiff_t count, float* output);

}  // namespace detport::kernels
