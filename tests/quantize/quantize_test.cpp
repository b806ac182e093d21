#include "quantize/quantize.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/core/builder.h"
#include "graph/interpreter/interpreter.h"
#include "quantize/harm.h"
#include "run/engine/plan/plan.h"
#include "run/engine/run_graph.h"
#include "support/expect.h"
#include "support/tensors.h"
#include "support/tiny_detector.h"

namespace detport::quantize {
namespace {

passes::Levels levels_of(const std::vector<float>& values, bool symmetric = false) {
  Histogram histogram;
  histogram.add(values);
  return histogram.best_levels(symmetric);
}

std::vector<float> ramp(float from, float to, int count) {
  std::vector<float> values(count);
  for (int index = 0; index < count; ++index) values[index] = from + (to - from) * index / (count - 1.0F);
  return values;
}

TEST(Histogram, SpendsAllLevelsOnTheRange) {
  EXPECT_EQ(levels_of(ramp(0, 51, 1000)), (passes::Levels{0.2F, 0, DataType::uint8}));
  EXPECT_EQ(levels_of(ramp(-17, 34, 1000)), (passes::Levels{0.2F, 85, DataType::uint8}));
  EXPECT_EQ(levels_of(ramp(-254, 3, 1000), true), (passes::Levels{2, 0, DataType::int8}));
  EXPECT_GT(levels_of({0, 0}).scale, 0);
}

TEST(Histogram, ClipsOneValueAmongVeryMany) {
  Histogram histogram;
  histogram.add(std::vector{100.0F});
  const std::vector<float> usual = ramp(0, 1, 1 << 20);
  for (int turn = 0; turn < 32; ++turn) histogram.add(usual);
  EXPECT_LT(histogram.best_levels(false).scale * 255, 60);
}

TEST(Histogram, RefusesWhatIsNotFinite) {
  EXPECT_REFUSED(levels_of({1, std::numeric_limits<float>::quiet_NaN()}), "NaN");
  EXPECT_REFUSED(levels_of({-std::numeric_limits<float>::infinity()}), "infinity");
}

TEST(RoundWeights, ScalesEachChannelAndCancelsEachKernelsErrors) {
  const Tensor sizes = Tensor::of<float>({3, 1, 1, 1}, {1, 1000, 0});
  const Tensor weights = ops::compute("Mul", {test::noise({3, 20, 3, 3}), sizes});
  const IntegerWeights rounded = round_weights(weights, 0, 64, std::vector<float>(3));
  const Ints integers = rounded.values.to_ints();
  EXPECT_EQ(std::max(std::ranges::max(integers), -std::ranges::min(integers)), 64);
  for (int kernel = 0; kernel < 60; ++kernel) {
    float sum = 0;
    for (int at = 9 * kernel; at < 9 * kernel + 9; ++at) {
      const float error = integers[at] - weights.values<float>()[at] / rounded.scales.values<float>()[kernel / 20];
      EXPECT_LT(std::abs(error), 1);
      sum += error;
    }
    EXPECT_LE(std::abs(sum), 0.501F);
  }
}

/// One layer of that kind, with 32 inputs and outputs, and the shape that it takes.
std::pair<Graph, Shape> single_layer(const std::string& kind) {
  Builder b;
  const Shape shape = kind == "MatMul" ? Shape{2, 200, 32} : (kind == "Gemm" ? Shape{400, 32} : Shape{1, 32, 20, 20});
  const Value x = b.input("x", DataType::float32, shape);
  const Value bias = b.constant(test::noise({32}, 2));
  const auto weights = [&](const Shape& extents) { return b.constant(test::noise(extents, 3)); };
  Value y;
  if (kind == "MatMul") y = b.op(kind, {x, weights({32, 32})}) + bias;
  if (kind == "Gemm") y = b.op(kind, {x, weights({32, 32}), bias}, {{"transB", 1}});
  if (kind == "Conv") y = b.op(kind, {x, weights({32, 16, 1, 1})}, {{"group", 2}});
  if (kind == "ConvTranspose") y = b.op(kind, {x, weights({32, 32, 2, 2}), bias}, {{"strides", Ints{2, 2}}});
  b.output("y", y, DataType::float32, {});
  return {std::move(b).finish(), shape};
}

TEST(Network, CorrectsTheMeanOfEachChannel) {
  for (const char* kind : {"Conv", "ConvTranspose", "Gemm", "MatMul"}) {
    const auto [graph, shape] = single_layer(kind);
    // With so few levels, the means would be off by about 0.8.
    Network network(graph, {.largest_weight = 7, .takes_thin_layers = true}, {});
    const Tensor input = ops::compute("Add", {test::noise(shape), Tensor::scalar(4.0F)});
    const Tensor expected = network.observe(input).front();
    network.settle();
    const Tensor actual = interpret(network.with_integers(std::array{&network.layers().at(0)}), {input}).front();
    ChannelMeans errors;
    errors.add(ops::compute("Sub", {actual, expected}), graph.nodes.front().op == "MatMul" ? -1 : 1);
    EXPECT_THAT(errors.means(), testing::Each(testing::DoubleNear(0, 0.01))) << kind;
    EXPECT_FALSE(test::is_close(actual, expected, 0, 0.1)) << kind;
  }
}

TEST(Harm, IsGraveWhereOneLargeChannelDrownsTheOthers) {
  Builder b;
  const auto layer = [&](const Value& x, const Tensor& weights) { return b.op("MatMul", {x, b.constant(weights)}); };
  const auto first_scaled = [](float factor, const Shape& shape) {
    std::vector<float> factors(8, 1);
    factors.front() = factor;
    return ops::compute("Mul", {test::noise({8, 8}), Tensor::of(shape, factors)});
  };
  const Value hidden = layer(b.input("x", DataType::float32, {50, 8}), first_scaled(1000, {1, 8}));
  b.output("y", layer(hidden, first_scaled(0.001F, {8, 1})), DataType::float32, {50, 8});
  Network network(std::move(b).finish(), {}, {});
  const std::vector samples = {test::noise({50, 8}, 5)};
  network.observe(samples.front());
  network.settle();
  const std::vector<double> harms = measure_harms(network, samples, std::array{0});
  EXPECT_THAT(harms, testing::ElementsAre(testing::Lt(1e-3), testing::Gt(0.1)));
}

TEST(ChooseLayers, WeighsHarmAgainstArithmetic) {
  using testing::ElementsAre;
  EXPECT_THAT(choose_layers(std::vector<Trade>{{1e-6, 0.01}, {1e-6, 0.99}}), ElementsAre(true, true));
  EXPECT_THAT(choose_layers(std::vector<Trade>{{1e-3, 0.01}, {2e-3, 0.5}, {1e-5, 0.49}}),
              ElementsAre(false, true, true));
  EXPECT_THAT(choose_layers(std::vector<Trade>{{0.5, 0.9}, {1e-6, 0.1}}), ElementsAre(false, true));
  EXPECT_THAT(choose_layers(std::vector<Trade>{{5e-3, 0.6}, {5e-3, 0.4}}), ElementsAre(true, false));
}

TEST(ChooseSevenBits, TakesTheLeastHarmfulWhileThatAddsLittle) {
  using testing::ElementsAre;
  const std::vector<Trade> layers = {
      {1e-4, 0.1, true}, {1e-4, 0.5, true}, {1e-5, 0.01, true}, {0, 0.2}, {0, 0.1, true}};
  EXPECT_THAT(choose_seven_bits(layers, {true, true, true, true, false}), ElementsAre(false, true, true, false, false));
  EXPECT_THAT(choose_seven_bits(std::vector<Trade>{{6.3e-3, 0.5}, {1e-4, 0.5, true}}, {true, true}),
              ElementsAre(false, false));
}

TEST(Network, SevenBitsDoubleTheEnginesError) {
  Builder b;
  const Shape shape = {200, 128};
  const Value x = b.input("x", DataType::float32, shape);
  b.output("y", b.op("Gemm", {x, b.constant(test::noise({128, 128}, 3)), b.constant(test::noise({128}, 2))}),
           DataType::float32, {});
  Network network(std::move(b).finish(), {.takes_seven_bits = true}, {});
  const Tensor input = ops::compute("Add", {test::noise(shape), Tensor::scalar(0.5F)});
  const std::vector<float> expected = network.observe(input).front().to_floats();
  network.settle();
  const auto error = [&] {
    const Graph graph = network.with_integers(std::array{&network.layers().at(0)});
    const std::vector<float> actual = engine::run_graph(graph, {input}).front().to_floats();
    double squares = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) squares += std::pow(actual[i] - expected[i], 2);
    return std::sqrt(squares);
  };
  const double with_eight = error();
  ASSERT_TRUE(network.gains_by_seven_bits(network.layers().at(0)));
  network.take_seven_bits(std::array<std::size_t, 1>{0});
  EXPECT_NEAR(error() / with_eight, 2, 0.2);
}

Quantized tiny_in(const Form& form, Detector detector = test::tiny_mask_rcnn()) {
  Calibrator calibrator(std::move(detector), form, kAnySize);
  for (const Size size : {Size{48, 60}, Size{70, 50}}) calibrator.add(test::noise_picture(size).view());
  return std::move(calibrator).finish();
}

const Node* producer(const Graph& graph, const std::string& name) {
  const auto found = std::ranges::find(graph.nodes, Names{name}, &Node::outputs);
  return found == graph.nodes.end() ? nullptr : &*found;
}

TEST(Calibrator, GivesTheEngineRoundedInputsAndFloatEnds) {
  const Quantized quantized = tiny_in({});
  EXPECT_EQ(quantized.report.pictures, 2);
  int integer_layers = 0;
  for (const auto& [stage, network] : networks(quantized.detector)) {
    for (const Node& node : network->nodes) {
      if (node.has(engine::kRough)) ++integer_layers;
      const Node* weights = is_layer(node) ? producer(*network, node.inputs[1]) : nullptr;
      if (weights == nullptr) continue;
      ++integer_layers;
      EXPECT_EQ(network->constant(weights->inputs[0])->type(), DataType::int8);
      EXPECT_GT(network->constant(weights->inputs[0])->dim(1), 3) << "the stem";
      const Node* input = producer(*network, node.inputs[0]);
      ASSERT_TRUE(input != nullptr && input->op == "DequantizeLinear");
      EXPECT_EQ(network->constant(input->inputs[2])->type(), DataType::uint8);
      EXPECT_EQ(network->constant(node.inputs[2])->type(), DataType::float32);
    }
    const Node* last = producer(*network, network->outputs.back().name);
    EXPECT_NE(network->constant(last->inputs.at(1)), nullptr) << stage;
  }
  EXPECT_GT(integer_layers, 2);
  EXPECT_EQ(integer_layers, std::ranges::count(quantized.report.layers, true, &LayerHarm::in_int8));
}

TEST(Network, LeavesTheFloatsOfLayersThatSuitWinograd) {
  Builder b;
  const Shape shape = {1, 3, 24, 24};
  const auto layer = [&](const Value& x, const Shape& weights, std::int64_t stride) {
    return b.op("Conv", {x, b.constant(test::noise(weights))}, {{"strides", Ints{stride, stride}}});
  };
  const Value stem = layer(b.input("x", DataType::float32, shape), {16, 3, 7, 7}, 2);
  b.output("y", layer(layer(stem, {16, 16, 3, 3}, 1), {16, 16, 3, 3}, 2), DataType::float32, {});
  const Graph graph = std::move(b).finish();
  Network network(graph, {.uses_winograd = true}, {});
  network.observe(test::noise(shape));
  network.settle();
  const auto& layers = network.layers();
  ASSERT_EQ(layers.size(), 3);
  const Graph integers = network.with_integers(std::array{&layers.at(0), &layers.at(1), &layers.at(2)});
  std::vector<bool> are_rough;
  for (const Node& node : integers.nodes) {
    if (!is_layer(node)) continue;
    are_rough.push_back(node.has(engine::kRough));
    EXPECT_EQ(integers.constant(node.inputs[1]) != nullptr, are_rough.back());
  }
  EXPECT_THAT(are_rough, testing::ElementsAre(true, true, false));
  EXPECT_EQ(layers[1].flops, 2 * 7 * 7 * 16 * 16 * 9 / 4);
  EXPECT_THAT(find_candidates(graph, form_for(targets::find_target("onnx")), {}),
              testing::Each(testing::Field(&Candidate::is_winograd, false)));
}

TEST(Calibrator, KeepsWeightsFromSaturatingOnX86) {
  for (const char* target : {"onnx", "openvino", "openvino-2021"}) {
    std::int64_t largest = 0;
    for (const auto& [name, tensor] : tiny_in(form_for(targets::find_target(target))).detector.trunk.constants) {
      if (tensor.type() != DataType::int8) continue;
      for (const std::int64_t value : tensor.to_ints()) largest = std::max(largest, std::abs(value));
    }
    EXPECT_EQ(largest, 64) << target;
  }
}

TEST(Form, LeavesInFloatWhatTensorRt8GetsWrong) {
  const Form form = form_for(targets::find_target("tensorrt-8.0"));
  Builder b;
  b.output("y", b.op("MatMul", {b.input("x", DataType::float32, {4, 32}), b.constant(test::noise({32, 1}))}),
           DataType::float32, {});
  for (const Graph& graph : {std::move(b).finish(), single_layer("ConvTranspose").first}) {
    EXPECT_EQ(find_candidates(graph, {}, {}).size(), 1);
    EXPECT_TRUE(find_candidates(graph, form, {}).empty());
  }
}

TEST(Calibrator, ShowsTheHeadsSomethingWhereNothingIsFound) {
  Detector blind = test::tiny_mask_rcnn();
  blind.dense.suppression.min_score = blind.selection.suppression.min_score = {1};
  EXPECT_EQ(tiny_in({}, blind).report.layers.size(), tiny_in({}).report.layers.size());
}

}  // namespace
}  // namespace detport::quantize
