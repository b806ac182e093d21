#include "detector/weights.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "graph/node_kinds.h"

namespace detport {
namespace {

bool all_finite(std::span<const float> values) {
  int faults = 0;
  for (const float value : values) faults |= static_cast<int>(!std::isfinite(value));
  return faults == 0;
}

}  // namespace

void require_finite_weights(const Graph& network) {
  const auto is_nan = [](float value) { return std::isnan(value); };
  for (const Node& node : network.nodes) {
    for (const std::string& name : node.inputs) {
      const Tensor* constant = network.constant(name);
      if (constant == nullptr || constant->type() != DataType::float32) continue;
      const auto values = constant->values<float>();
      const bool weighs = is_layer(node) || node.op.ends_with("Normalization");
      require(weighs ? all_finite(values) : values.size() == 1 || std::ranges::none_of(values, is_nan),
              "'{}' holds NaN or infinity: the training diverged, or the file is damaged", name);
    }
  }
}

void require_finite_weights(const Detector& detector) {
  require_finite_weights(detector.trunk);
  for (const BoxStage& stage : detector.box_stages) require_finite_weights(stage.head);
  if (detector.mask) require_finite_weights(detector.mask->head);
  if (detector.keypoints) require_finite_weights(detector.keypoints->head);
}

}  // namespace detport
