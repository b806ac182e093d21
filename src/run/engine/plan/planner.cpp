#include "run/engine/plan/plan.h"

#include <unordered_map>

#include "base/error.h"
#include "graph/interpreter/interpreter.h"
#include "run/engine/plan/plan_builder.h"
#include "run/engine/plan/quantized.h"
#include "run/engine/plan/support.h"

namespace detport::engine {
namespace {

void plan_to_interpreter(PlanBuilder& plan, const Node& node) {
  std::vector<View> inputs;
  std::vector<View> outputs;
  for (const std::string& name : node.inputs) inputs.push_back(name.empty() ? View{} : plan.dense(name, Order::plain));
  for (const std::string& name : node.outputs)
    outputs.push_back(name.empty() ? View{} : plan.result(name, Order::plain));
  std::vector<View> uses = inputs;
  for (const View& output : outputs) {
    if (output.storage != View::kConstant) uses.push_back(output);
  }
  plan.add_step("interpreter", uses, [=](const Memory& memory) {
    std::vector<Tensor> tensors(inputs.size());
    std::vector<const Tensor*> given(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (node.has_input(i)) given[i] = &(tensors[i] = memory.borrow(inputs[i]));
    }
    const std::vector<Tensor> results = interpret(node, given);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!node.outputs[i].empty()) memory.fill(outputs[i], results[i]);
    }
  });
}

/// Beside 8-bit layers, the error of 13 bits is nothing. That of Winograd's method might be, so it is measured first.
void allow_rough_layers(Graph& graph) {
  for (Node& node : graph.nodes) {
    const Tensor* weights = is_layer(node) ? graph.constant(node.inputs[1]) : nullptr;
    if (weights != nullptr && (weights->rank() != 4 || weights->dim(2) * weights->dim(3) == 1))
      node.attributes[kRough] = 16;
  }
}

void plan_operation(PlanBuilder& plan, const Operation& operation) {
  plan.begin(operation.node);
  if (works_on_floats(plan.graph(), operation.node)) {
    for (const auto plan_some : {plan_product, plan_window, plan_arithmetic, plan_movement}) {
      if (plan_some(plan, operation)) return;
    }
  }
  plan_to_interpreter(plan, operation.node);
}

}  // namespace

Plan make_plan(passes::StaticGraph graph, const PlanOptions& options, LayerCache& layers) {
  for (const auto& [name, type] : graph.types) {
    for (const std::int64_t extent : type.shape) require(extent >= 0, "the shape of '{}' depends on the data", name);
  }
  take_quantization(graph);
  if (options.precision == Precision::int8) allow_rough_layers(graph.graph);
  const std::vector<Operation> operations = fuse(graph);
  PlanBuilder plan(graph, options, layers);
  std::unordered_map<std::string, int> readers;
  for (const Port& output : graph.graph.outputs) ++readers[output.name];
  for (const Node& node : graph.graph.nodes) {
    for (const std::string& name : node.reads()) ++readers[name];
  }
  for (auto operation = operations.begin(); operation != operations.end(); ++operation) {
    const auto next = operation + 1;
    const bool feeds_only_next = next != operations.end() && next->node.has_input(0) &&
                                 operation->node.outputs == Names{next->node.inputs[0]} &&
                                 readers[next->node.inputs[0]] == 1;
    if (feeds_only_next && (plan_expansion(plan, *operation, *next) || plan_pooled_stem(plan, *operation, *next))) {
      ++operation;
    } else if (const std::size_t taken = plan_chain(plan, {operation, operations.end()})) {
      operation += static_cast<std::ptrdiff_t>(taken) - 1;
    } else {
      plan_operation(plan, *operation);
    }
  }
  return std::move(plan).finish();
}

}  // namespace detport::engine
