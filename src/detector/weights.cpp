#include "detector/weights.h"

#include <cmath>

#include "base/error.h"

namespace detport {
namespace {

bool all_finite(std::span<const float> values) {
  int faults = 0;
  for (const float value : values) faults |= static_cast<int>(!std::isfinite(value));
  return faults == 0;
}

void require_finite_weights(const Graph& network) {
  for (const Node& node : network.nodes) {
    // Other operators have honest uses for infinity, such as a Clip with no upper bound.
    const bool is_layer =
        node.op.starts_with("Conv") || node.op == "Gemm" || node.op == "MatMul" || node.op.ends_with("Normalization");
    for (const std::string& name : node.inputs) {
      const Tensor* weights = is_layer ? network.constant(name) : nullptr;
      require(weights == nullptr || all_finite(weights->cast(DataType::float32).values<float>()),
              "'{}' holds NaN or infinity: the training diverged, or the file is damaged", name);
    }
  }
}

}  // namespace

void require_finite_weights(const Detector& detector) {
  require_finite_weights(detector.trunk);
  for (const BoxStage& stage : detector.box_stages) require_finite_weights(stage.head);
  if (detector.mask) require_finite_weights(detector.mask->head);
  if (detector.keypoints) require_finite_weights(detector.keypoints->head);
}

}  // namespace detport
