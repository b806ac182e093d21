#include "quantize/network.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/parallel.h"
#include "graph/passes/edit.h"
#include "graph/passes/node_edits.h"
#include "run/engine/plan/plan.h"
#include "run/engine/plan/quantized.h"
#include "run/engine/run_graph.h"

namespace detport::quantize {
namespace {

/// Runtimes hold a bias as an int32 in steps of the input's scale times the weights', and add the products to it.
constexpr float kLargestIntegerBias = 1 << 29;
/// The share of a layer's arithmetic that Winograd's method spares, with the smallest tile.
constexpr double kWinogradSaving = 0.75;

/// Writes the constants and nodes by which layers get their integers.
class IntegerWriter {
 public:
  explicit IntegerWriter(Graph& graph) : graph_(graph), names_(graph) {}

  std::string constant(const std::string& stem, Tensor value) {
    std::string name = names_.fresh(stem);
    graph_.constants[name] = std::move(value);
    return name;
  }

  /// Gives the name of the floats that the integers stand for.
  std::string dequantized(const std::string& stem, const Tensor& integers, const Tensor& scales, int axis) {
    const Names inputs = {constant(stem + "/integers", integers), constant(stem + "/scales", scales),
                          constant(stem + "/zero_points", Tensor(integers.type(), scales.shape()))};
    std::string name = names_.fresh(stem + "/rounded");
    nodes_.push_back({"DequantizeLinear", inputs, {name}, {{"axis", axis}}, name});
    return name;
  }

  /// The new nodes go first, so that none stands between two of the network's.
  void finish() {
    graph_.nodes.insert(graph_.nodes.begin(), nodes_.begin(), nodes_.end());
    passes::prune(graph_);
  }

 private:
  Graph& graph_;
  passes::NameSet names_;
  std::vector<Node> nodes_;
};

std::string integer_bias(const std::string& stem, const Network::Layer& layer, float input_scale,
                         IntegerWriter& writer) {
  std::vector<float> scales = layer.weights.scales.to_floats();
  std::vector<float> steps = layer.bias.to_floats();
  for (std::size_t output = 0; output < scales.size(); ++output) {
    scales[output] *= input_scale;
    steps[output] = std::round(steps[output] / scales[output]);
  }
  return writer.dequantized(stem, Tensor::vector(steps).cast(DataType::int32), Tensor::vector(scales), 0);
}

}  // namespace

Network::Network(Graph graph, const Form& form, const Names& exact) : graph_(std::move(graph)), form_(form) {
  for (const Candidate& candidate : find_candidates(graph_, form, exact)) {
    layers_.push_back({candidate});
    if (candidate.is_winograd) continue;
    for (const std::string& tensor : {graph_.nodes[candidate.node].inputs.front(), candidate.result}) {
      if (tensor.empty()) continue;
      origins_[tensor] = form.rounds_outputs ? origin_of(graph_, tensor) : tensor;
      histograms_.try_emplace(origins_[tensor]);
    }
  }
}

void Network::note(const std::string& name, const Tensor& value) {
  elements_[name] += static_cast<double>(value.size());
  if (const auto found = histograms_.find(name); found != histograms_.end()) {
    in_context(fmt::format("'{:.80}'", name), [&] { found->second.add(value.values<float>()); });
  }
  for (Layer& layer : layers_) {
    const Node& node = node_of(layer);
    if (node.inputs.front() == name) layer.input_means.add(value, node.op == "MatMul" ? -1 : 1);
  }
}

std::vector<Tensor> Network::observe(const Tensor& input) {
  rows_ += static_cast<double>(input.dim(0));
  note(graph_.inputs.front().name, input);
  return engine::observe_graph(graph_, {input},
                               [&](const std::string& name, const Tensor& value) { note(name, value); });
}

double Network::flops_of(const Node& layer) const {
  const Tensor* weights = is_layer(layer) && layer.has_input(1) ? graph_.constant(layer.inputs[1]) : nullptr;
  if (weights == nullptr || weights->rank() < 2 || weights->size() == 0) return 0;
  const bool by_columns = layer.op == "MatMul" || (layer.op == "Gemm" && layer.integer("transB", 0) == 0);
  const auto counted = elements_.find(layer.op == "ConvTranspose" ? layer.inputs.front() : layer.outputs.front());
  if (counted == elements_.end()) return 0;
  return 2 * counted->second / rows_ * static_cast<double>(weights->size()) /
         static_cast<double>(weights->dim(by_columns ? -1 : 0));
}

Tensor Network::own_bias(const Layer& layer) const {
  Tensor zeros(DataType::float32, {floats_of(layer).dim(layer.candidate.axis)});
  const std::optional<NodeInput>& place = layer.candidate.bias;
  if (!place || !graph_.nodes[place->node].has_input(place->input)) return zeros;
  const Tensor& own = *graph_.constant(graph_.nodes[place->node].inputs[place->input]);
  return node_of(layer).op == "MatMul" ? own : own.reshaped(zeros.shape());
}

// The levels of a pyramid share weights, and then share the integers too.
void Network::round_weights_of(std::span<Layer* const> layers, int largest) {
  std::map<std::pair<std::string, int>, std::vector<Layer*>> users;
  for (Layer* layer : layers) {
    layer->bias = own_bias(*layer);
    users[{node_of(*layer).inputs[1], layer->candidate.axis}].push_back(layer);
  }
  std::vector<const std::vector<Layer*>*> groups;
  groups.reserve(users.size());
  for (const auto& [weights, group] : users) groups.push_back(&group);
  parallel_for(std::ssize(groups), [&](std::int64_t index, int) {
    const Layer& first = *groups[index]->front();
    std::vector<float> least_scales(first.bias.size());
    for (const Layer* layer : *groups[index]) {
      const float reach = levels_.at(node_of(*layer).inputs.front()).scale * kLargestIntegerBias;
      for (auto least = least_scales.begin(); const float bias : layer->bias.values<float>()) {
        *least = std::max(*least, std::abs(bias) / reach);
        ++least;
      }
    }
    const IntegerWeights weights = round_weights(floats_of(first), first.candidate.axis, largest, least_scales);
    for (Layer* layer : *groups[index]) {
      layer->weights = weights;
      correct_bias(*layer);
    }
  });
}

void Network::correct_bias(Layer& layer) const {
  const std::vector<double> shifts =
      mean_shifts(node_of(layer), floats_of(layer), layer.weights, layer.input_means.means());
  std::vector<float> bias = layer.bias.to_floats();
  for (std::size_t output = 0; output < bias.size(); ++output) bias[output] -= static_cast<float>(shifts[output]);
  layer.bias = Tensor::of(layer.bias.shape(), bias);
}

void Network::settle() {
  for (const auto& [tensor, origin] : origins_) levels_[tensor] = histograms_.at(origin).best_levels(form_.symmetric);
  histograms_.clear();
  for (const Node& node : graph_.nodes) flops_ += flops_of(node);
  std::erase_if(layers_, [](const Layer& layer) { return layer.input_means.means().empty(); });
  std::vector<Layer*> rounded;
  for (Layer& layer : layers_) {
    const double saved = layer.candidate.is_winograd ? kWinogradSaving * flops_of(node_of(layer)) : 0;
    layer.flops = flops_of(node_of(layer)) - saved;
    flops_ -= saved;
    if (!layer.candidate.is_winograd) rounded.push_back(&layer);
  }
  round_weights_of(rounded, form_.largest_weight);
}

bool Network::gains_by_seven_bits(const Layer& layer) const {
  constexpr std::int64_t kLeastSize = 128;
  const Tensor& weights = floats_of(layer);
  const std::int64_t outputs = weights.dim(layer.candidate.axis);
  return form_.takes_seven_bits && !layer.candidate.is_winograd &&
         std::min(outputs, weights.size() / outputs) >= kLeastSize;
}

void Network::take_seven_bits(std::span<const std::size_t> indices) {
  std::vector<Layer*> some;
  for (const std::size_t index : indices) some.emplace_back(&layers_[index])->has_seven_bits = true;
  round_weights_of(some, kernels::kLargestInt7);
}

Graph Network::with_integers(std::span<const Layer* const> chosen) const {
  Graph graph = graph_;
  IntegerWriter writer(graph);
  passes::Roundings roundings;
  std::set<std::string> integer_layers;  // By their outputs.
  std::set<std::string> results;
  for (const Layer* layer : chosen) {
    const auto& [index, axis, bias, result, is_winograd] = layer->candidate;
    Node& node = graph.nodes[index];
    if (is_winograd) {
      node.attributes[engine::kRough] = 16;
      continue;
    }
    if (layer->has_seven_bits) node.attributes[engine::kBits] = 7;
    const passes::Levels& input = roundings[node.inputs.front()] = levels_.at(node.inputs.front());
    if (!result.empty()) roundings[*results.insert(result).first] = levels_.at(result);
    integer_layers.insert(node.outputs.front());
    node.inputs[1] = writer.dequantized(node.inputs[1], layer->weights.values, layer->weights.scales, axis);
    if (!bias) continue;
    Names& inputs = graph.nodes[bias->node].inputs;
    inputs.resize(std::max(inputs.size(), bias->input + 1));
    const std::string stem = node.outputs.front() + "/bias";
    inputs[bias->input] =
        form_.integer_biases ? integer_bias(stem, *layer, input.scale, writer) : writer.constant(stem, layer->bias);
  }
  writer.finish();
  passes::insert_roundings(graph, roundings, [&](const Node* reader, const std::string& tensor) {
    if (results.contains(tensor)) return true;
    return reader != nullptr &&
           (integer_layers.contains(reader->outputs.front()) || (form_.rounds_shortcuts && is_op(*reader, "Add")));
  });
  return graph;
}

}  // namespace detport::quantize
