#pragma once

#include "detector/detector.h"

namespace detport {

/// Fails, naming the tensor, if a weight of any layer is NaN or infinite.
void require_finite_weights(const Detector& detector);

}  // namespace detport
