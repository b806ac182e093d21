#pragma once

#include "detector/detector.h"

namespace detport {

/// Fails, naming the tensor, on a NaN in any constant, and on an infinity in a layer's. Other operators have honest
/// uses for infinity, such as a Clip with no upper bound.
void require_finite_weights(const Graph& network);
void require_finite_weights(const Detector& detector);

}  // namespace detport
