#pragma once

#include "run/engine/plan/plan_builder.h"

namespace detport::engine {

/// A convolution from `input` to a tensor that has yet to be allocated.
struct Product {
  View input;
  Weights weights;
  kernels::Sweep sweep;
  Shape output_shape;
  Order order;
  int rough_bits = 0;
};

/// Of a Conv or DeformConv, without its input.
Product convolution_of(const PlanBuilder& plan, const Node& node);
kernels::Algorithm algorithm_for(const PlanBuilder& plan, const Product& product);
/// Whether the layer is quantised, and that algorithm leaves the rounding of its input to a step before it.
bool needs_rounded_input(const Product& product, const kernels::Algorithm& algorithm);
double flops_of(const Product& product);

inline int rough_bits_of(const Node& node) { return static_cast<int>(node.integer(kRough, 0)); }
/// Empty for none.
Tensor bias_of(const PlanBuilder& plan, const Node& node);
/// `repeats` of the layer's outputs follow each other in the weights.
Weights with_quantization(Weights weights, const Node& node, std::int64_t repeats = 1);

}  // namespace detport::engine
