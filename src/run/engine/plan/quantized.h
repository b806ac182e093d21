#pragma once

#include <optional>
#include <string_view>

#include "graph/passes/specialize.h"
#include "kernels/activation.h"

namespace detport::engine {

/// An operator that only the planner knows: a QuantizeLinear and a DequantizeLinear that undoes it.
inline constexpr std::string_view kRoundToGrid = "RoundToGrid";

/// A quantised layer with this attribute at 7 rounds its input to 128 levels of the same range, and must have weights
/// within kernels::kLargestInt7.
inline constexpr const char* kBits = "bits";

/// Respells quantisation for the kernels. A layer with a rounded input and int8 weights reads those weights as they
/// are, has the attribute "steps" with one for each output, and rounds its own input. Other constants become floats.
void take_quantization(passes::StaticGraph& graph);

/// The grid to which a kRoundToGrid or a quantised layer rounds its input.
std::optional<kernels::Grid> grid_of(const Node& node);

}  // namespace detport::engine
