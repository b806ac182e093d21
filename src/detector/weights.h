#pragma once

#include "detector/detector.h"

namespace detport {

/// Fails, naming the tensor, on a NaN or an infinity in a layer's constants, and on a NaN in any other array. Other
/// operators have honest uses for infinity, such as a Clip with no upper bound, and for a single NaN.
void require_finite_weights(const Graph& network);
void require_finite_weights(const Detector& detector);

}  // namespace detport
