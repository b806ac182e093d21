#include "quantize/layers.h"

#include <algorithm>
#include <set>

#include "kernels/buffer.h"

namespace detport::quantize {
namespace {

/// A picture has no more channels than this, and integer kernels take four at a time.
constexpr std::int64_t kFewChannels = 4;

const Tensor* floats_at(const Graph& network, const Node& node, std::size_t input) {
  const Tensor* tensor = node.has_input(input) ? network.constant(node.inputs[input]) : nullptr;
  return tensor != nullptr && tensor->type() == DataType::float32 && tensor->size() > 0 ? tensor : nullptr;
}

/// Null if an output, or any other number of nodes than one, reads the tensor.
const Node* only_reader(const Graph& network, const std::string& tensor) {
  const auto reads = [&](const Node& node) { return std::ranges::count(node.inputs, tensor) > 0; };
  if (std::ranges::count(network.outputs, tensor, &Port::name) > 0 || std::ranges::count_if(network.nodes, reads) != 1)
    return nullptr;
  return &*std::ranges::find_if(network.nodes, reads);
}

/// The axis of the output channels in the weights, if the form has an integer kernel for the node.
std::optional<int> output_axis(const Graph& network, const Node& node, const Form& form) {
  const Tensor* weights = is_layer(node) ? floats_at(network, node, 1) : nullptr;
  if (weights == nullptr || !node.has_input(0) || network.constant(node.inputs[0]) != nullptr) return std::nullopt;
  const bool is_grouped = node.integer("group", 1) != 1;
  if (weights->rank() == 4) {
    if (node.op == "Conv" &&
        (form.takes_thin_layers || (!is_grouped && (form.uses_winograd || weights->dim(1) > kFewChannels))))
      return 0;
    if (node.op == "ConvTranspose" && form.takes_transposed && !is_grouped) return 1;
  } else if (weights->rank() == 2) {
    if (node.op == "MatMul") return 1;
    if (node.op == "Gemm" && node.integer("transA", 0) == 0 && node.real("alpha", 1) == 1 && node.real("beta", 1) == 1)
      return node.integer("transB", 0) != 0 ? 0 : 1;
  }
  return std::nullopt;
}

/// Of a layer that has an output axis.
bool suits_winograd(const Node& node, const Tensor& weights) {
  if (node.op != "Conv" || node.integer("group", 1) != 1) return false;
  if (weights.dim(1) <= kFewChannels) return true;  // A stem.
  const auto are_ones = [&](const char* name) { return node.integers(name, {1, 1}) == Ints{1, 1}; };
  return weights.dim(2) == 3 && weights.dim(3) == 3 && are_ones("strides") && are_ones("dilations") &&
         weights.dim(0) % kernels::kLineFloats == 0 && weights.dim(1) % kernels::kLineFloats == 0;
}

bool is_bias(const Tensor* tensor, std::int64_t outputs) {
  return tensor != nullptr && tensor->size() == outputs && tensor->rank() > 0 && tensor->dim(-1) == outputs;
}

std::optional<NodeInput> added_bias(const Graph& network, const Node& product, std::int64_t outputs) {
  const Node* sum = only_reader(network, product.outputs.front());
  for (std::size_t side = 0; side < 2 && sum != nullptr && is_op(*sum, "Add"); ++side) {
    if (is_bias(floats_at(network, *sum, side), outputs))
      return NodeInput{static_cast<std::size_t>(sum - network.nodes.data()), side};
  }
  return std::nullopt;
}

/// The tensors from which one of these follows with no layer in between.
std::set<std::string> last_tensors(const Graph& network, const Names& outputs) {
  std::set<std::string> last(outputs.begin(), outputs.end());
  for (std::size_t index = network.nodes.size(); index-- > 0;) {
    const Node& node = network.nodes[index];
    const auto is_last = [&](const std::string& name) { return last.contains(name); };
    if (!is_layer(node) && std::ranges::any_of(node.outputs, is_last))
      last.insert(node.inputs.begin(), node.inputs.end());
  }
  return last;
}

}  // namespace

std::vector<Candidate> find_candidates(const Graph& network, const Form& form, const Names& exact) {
  const std::set<std::string> last = last_tensors(network, exact);
  std::vector<Candidate> candidates;
  for (std::size_t index = 0; index < network.nodes.size(); ++index) {
    const Node& node = network.nodes[index];
    const std::optional<int> axis = output_axis(network, node, form);
    if (!axis || last.contains(node.outputs.front())) continue;
    const Tensor& weights = *network.constant(node.inputs[1]);
    const std::int64_t outputs = weights.dim(*axis);
    if (outputs == 1 && !form.takes_single_outputs) continue;
    if (node.has_input(2) && !is_bias(floats_at(network, node, 2), outputs)) continue;
    Candidate& candidate = candidates.emplace_back(Candidate{index, *axis});
    candidate.bias = node.op == "MatMul" ? added_bias(network, node, outputs) : NodeInput{index, 2};
    candidate.is_winograd = form.uses_winograd && suits_winograd(node, weights);
    // A product with a matrix can give floats in ONNX Runtime, but not in a TensorRT that goes by ranges.
    if (!form.rounds_outputs || (form.integer_biases && node.op != "Conv")) continue;
    const Node* reader = only_reader(network, node.outputs.front());
    candidate.result = (reader != nullptr && is_one_of(*reader, {"Relu", "Clip"}) ? *reader : node).outputs.front();
  }
  return candidates;
}

std::string origin_of(const Graph& network, std::string tensor) {
  for (std::size_t index = network.nodes.size(); index-- > 0;) {
    const Node& node = network.nodes[index];
    if (is_one_of(node, {"Flatten", "MaxPool", "Reshape", "Transpose"}) && node.outputs.front() == tensor)
      tensor = node.inputs.front();
  }
  return tensor;
}

}  // namespace detport::quantize
