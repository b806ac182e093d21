#include "run/engine/plan/quantized.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "graph/ops/ops.h"
#include "graph/passes/edit.h"
#include "graph/passes/node_edits.h"
#include "graph/passes/quantized.h"
#include "run/engine/plan/support.h"

namespace detport::engine {
namespace {

void set_grid(Node& node, const kernels::Grid& grid) {
  node.attributes["grid_step"] = grid.step;
  node.attributes["grid_low"] = std::int64_t{grid.low};
}

kernels::Grid with_seven_bits(const kernels::Grid& grid) {
  constexpr float kCoarser = 255.0F / 127;
  return {grid.step * kCoarser, static_cast<int>(std::lround(grid.low / kCoarser)), 7};
}

/// The axis of a layer's weights along which its outputs lie.
std::int64_t output_axis(const Node& layer) {
  return layer.op == "Conv" || (layer.op == "Gemm" && layer.integer("transB", 0) != 0) ? 0 : 1;
}

bool is_usable_step(float step) { return step > 1e-20F && std::isfinite(step); }

class Respeller {
 public:
  explicit Respeller(passes::StaticGraph& typed) : typed_(typed), graph_(typed.graph) {}

  void run() {
    passes::fold_quantizing(graph_);
    for (Node& node : graph_.nodes) {
      if (is_op(node, "DequantizeLinear")) take_rounding(node);
      if (is_one_of(node, {"Conv", "ConvTranspose", "Gemm", "MatMul"})) take_layer(node);
      for (const std::string& name : node.outputs) producers_[name] = &node;
    }
    // A rounding that nothing else needs is left to the layers.
    std::unordered_set<std::string> needed;
    for (const Port& output : graph_.outputs) needed.insert(output.name);
    for (const Node& node : graph_.nodes) {
      for (const std::string& name : node.reads()) {
        if (!node.has("steps") || name != node.inputs[0]) needed.insert(name);
      }
    }
    for (Node& node : graph_.nodes) {
      if (node.has("steps") && !needed.contains(node.inputs[0]))
        node.inputs[0] = producers_.at(node.inputs[0])->inputs[0];
    }
    passes::prune(graph_);
    passes::fold_dequantizing(graph_);
  }

 private:
  const Node* producer(const Node& node, std::size_t input, std::string_view op) const {
    const auto found = node.has_input(input) ? producers_.find(node.inputs[input]) : producers_.end();
    return found != producers_.end() && is_op(*found->second, op) ? found->second : nullptr;
  }

  void take_rounding(Node& node) {
    const Node* quantize = producer(node, 0, "QuantizeLinear");
    const auto levels = quantize != nullptr ? passes::single_levels(graph_, node) : std::nullopt;
    if (!levels || levels != passes::single_levels(graph_, *quantize) || !is_usable_step(levels->scale)) return;
    node = {std::string(kRoundToGrid), {quantize->inputs[0]}, node.outputs, {}, node.name};
    set_grid(node, {levels->scale, (levels->type == DataType::int8 ? -128 : 0) - levels->zero_point});
  }

  /// One for each output, if the weights are constant int8 with no zero point.
  std::vector<float> steps_of(const Node& layer, const Node& dequantize) const {
    const Tensor* weights = graph_.constant(dequantize.inputs[0]);
    const Tensor* scales = graph_.constant(dequantize.inputs[1]);
    if (weights == nullptr || scales == nullptr || weights->type() != DataType::int8 || weights->rank() < 2) return {};
    if (dequantize.has_input(2)) {
      const Tensor* zeros = graph_.constant(dequantize.inputs[2]);
      if (zeros == nullptr || zeros->to_ints() != Ints(zeros->size())) return {};
    }
    std::vector<float> steps = scales->to_floats();
    if (steps.size() == 1) {
      steps.resize(weights->dim(output_axis(layer)), steps.front());
    } else if ((dequantize.integer("axis", 1) + weights->rank()) % weights->rank() != output_axis(layer)) {
      return {};
    }
    return std::ranges::all_of(steps, is_usable_step) ? steps : std::vector<float>();
  }

  void take_layer(Node& node) {
    const Node* rounding = producer(node, 0, kRoundToGrid);
    const Node* dequantize = producer(node, 1, "DequantizeLinear");
    const std::vector<float> steps =
        rounding != nullptr && dequantize != nullptr ? steps_of(node, *dequantize) : std::vector<float>();
    if (steps.empty()) return;
    Node layer = node;
    layer.inputs[1] = dequantize->inputs[0];
    layer.attributes["steps"] = steps;
    const kernels::Grid grid = grid_of(*rounding).value_or(kernels::Grid{});
    set_grid(layer, node.integer(kBits, 8) == 7 ? with_seven_bits(grid) : grid);
    if (const Node* bias = producer(node, 2, "DequantizeLinear")) layer.inputs[2] = folded(*bias);
    if (is_fast_layer(typed_, layer)) node = std::move(layer);
  }

  /// The name of a constant that holds the node's result, if its inputs are constants.
  std::string folded(const Node& node) {
    const auto inputs = passes::constant_inputs(graph_, node);
    if (!inputs) return node.outputs[0];
    std::string name = names_.fresh(node.outputs[0]);
    graph_.constants[name] = ops::compute(node.op, *inputs, node.attributes);
    return name;
  }

  passes::StaticGraph& typed_;
  Graph& graph_;
  passes::NameSet names_{graph_};
  std::unordered_map<std::string, const Node*> producers_;
};

}  // namespace

void take_quantization(passes::StaticGraph& graph) {
  const auto dequantizes = [](const Node& node) { return is_op(node, "DequantizeLinear"); };
  if (std::ranges::any_of(graph.graph.nodes, dequantizes)) Respeller(graph).run();
}

std::optional<kernels::Grid> grid_of(const Node& node) {
  if (!node.has("grid_step")) return std::nullopt;
  return kernels::Grid{node.real("grid_step"), static_cast<int>(node.integer("grid_low", 0)),
                       node.integer(kBits, 8) == 7 ? 7 : 8};
}

}  // namespace detport::engine
