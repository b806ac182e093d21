#include "quantize/harm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "run/engine/plan/plan.h"

namespace detport::quantize {
namespace {

// Harms add up, roughly. Layers go back to float until the rest is harmless, or until they make up a share of the
// arithmetic and the rest is bearable.
constexpr double kHarmless = 0.02 * 0.02;
constexpr double kBearable = 0.08 * 0.08;
constexpr double kMostInFloat = 0.05;

/// Runs variants of one network. They share the packed weights that they have in common with the first.
class Trials {
 public:
  explicit Trials(std::span<const Tensor> samples) : samples_(samples) {}

  /// The outputs for each sample in turn.
  std::vector<Tensor> run(const Graph& graph) {
    std::vector<Tensor> outputs;
    std::map<Shape, engine::Plan> plans;
    for (const Tensor& sample : samples_) {
      const auto [entry, is_new] = plans.try_emplace(sample.shape());
      engine::Plan& plan = entry->second;
      if (is_new)
        plan = engine::make_plan(passes::specialize(graph, {sample.shape()}), {.edges = engine::Order::plain}, layers_);
      const engine::Memory memory = plan.place_in(arena_);
      memory.fill(plan.inputs.front(), sample);
      plan.run(memory);
      for (const engine::View& output : plan.outputs) outputs.push_back(engine::to_tensor(memory, output));
    }
    if (first_plans_.empty()) first_plans_ = std::move(plans);
    return outputs;
  }

 private:
  std::span<const Tensor> samples_;
  engine::LayerCache layers_{true};
  std::map<Shape, engine::Plan> first_plans_;
  kernels::Buffer arena_;
};

double squares_around_mean(const Tensor& tensor) {
  const auto values = tensor.values<float>();
  const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  double sum = 0;
  for (const float value : values) sum += (value - mean) * (value - mean);
  return sum;
}

double squared_distance(const Tensor& a, const Tensor& b) {
  double sum = 0;
  for (auto other = b.values<float>().begin(); const double value : a.values<float>()) {
    const double difference = value - *other++;
    sum += difference * difference;
  }
  return sum;
}

/// By harm for their share.
std::vector<std::size_t> worst_first(std::span<const Trade> layers) {
  std::vector<std::size_t> order(layers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) {
    return layers[index].harm / std::max(layers[index].share, std::numeric_limits<double>::epsilon());
  });
  return order;
}

}  // namespace

std::vector<double> measure_harms(const Network& network, std::span<const Tensor> samples, std::span<const int> kinds) {
  Trials trials(samples);
  const std::vector<Tensor> expected = trials.run(network.graph());
  const auto kind_of = [&](std::size_t output) { return kinds[output % kinds.size()]; };
  std::map<int, double> variances;
  for (std::size_t output = 0; output < expected.size(); ++output)
    variances[kind_of(output)] += squares_around_mean(expected[output]);

  std::vector<double> harms;
  for (const Network::Layer& layer : network.layers()) {
    Graph variant = network.with_integers(std::array{&layer});
    passes::fold_dequantizing(variant);  // Float kernels compute just what the graph says, on any processor.
    const std::vector<Tensor> actual = trials.run(variant);
    double harm = 0;
    for (std::size_t output = 0; output < expected.size(); ++output) {
      const double variance = variances.at(kind_of(output));
      if (variance > 0) harm += squared_distance(expected[output], actual[output]) / variance;
    }
    harms.push_back(std::isfinite(harm) ? harm / static_cast<double>(variances.size()) : 1);
  }
  return harms;
}

std::vector<bool> choose_layers(std::span<const Trade> layers) {
  std::vector<bool> in_int8(layers.size());
  double harm = 0;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    in_int8[index] = layers[index].harm <= kBearable;
    if (in_int8[index]) harm += layers[index].harm;
  }
  double in_float = 0;
  for (const std::size_t index : worst_first(layers)) {
    if (harm <= kHarmless) break;
    if (!in_int8[index]) continue;
    if (harm <= kBearable && in_float + layers[index].share > kMostInFloat) break;
    in_int8[index] = false;
    in_float += layers[index].share;
    harm -= layers[index].harm;
  }
  return in_int8;
}

std::vector<bool> choose_seven_bits(std::span<const Trade> layers, const std::vector<bool>& in_int8) {
  constexpr double kMoreHarm = 3;  // Steps of twice the size make four times the squared error.
  double room = kBearable;
  for (std::size_t index = 0; index < layers.size(); ++index) room -= in_int8[index] ? layers[index].harm : 0;
  room = std::min(room, kHarmless);
  std::vector<bool> chosen(layers.size());
  std::vector<std::size_t> order = worst_first(layers);
  std::ranges::reverse(order);
  for (const std::size_t index : order) {
    const double more = kMoreHarm * layers[index].harm;
    chosen[index] = in_int8[index] && layers[index].gains_by_seven_bits && more <= room;
    if (chosen[index]) room -= more;
  }
  return chosen;
}

}  // namespace detport::quantize
