#include <map>
#include <random>

#include "base/error.h"
#include "graph/core/text.h"
#include "graph/interpreter/interpreter.h"
#include "run/engine/plan/arena.h"
#include "run/engine/planned_network.h"
#include "run/engine/run_graph.h"
#include "support/expect.h"
#include "support/tensors.h"

namespace detport::engine {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

/// In the text, every input after the first stands for seeded weights. Those named "positive" are.
Graph graph_with_weights(std::string_view text) {
  Graph graph = parse_graph(text);
  for (; graph.inputs.size() > 1; graph.inputs.pop_back()) {
    const Port& port = graph.inputs.back();
    Tensor weights = test::noise(port.shape.value_or(Shape{}), graph.inputs.size());
    for (float& value : weights.mutable_values<float>()) value = port.name == "positive" ? value + 2 : value / 2;
    graph.constants[port.name] = weights.cast(port.type);
  }
  return graph;
}

Tensor input_for(const Graph& graph) {
  return test::noise(graph.inputs[0].shape.value_or(Shape{})).cast(graph.inputs[0].type);
}

/// Holds the plan and run_graph to the interpreter. Returns the method of each step.
Names planned_methods(std::string_view text) {
  const Graph graph = graph_with_weights(text);
  const Tensor input = input_for(graph);
  LayerCache layers(true);
  const Plan plan = make_plan(passes::specialize(graph, {input.shape()}), {}, layers);
  kernels::Buffer arena;
  const Memory memory = plan.place_in(arena);
  const View given = View::of(input);
  kernels::transfer(input.shape(), memory.source(given), {}, memory.target(plan.inputs[0]));
  plan.run(memory);

  const std::vector<Tensor> expected = interpret(graph, {input});
  const std::vector<Tensor> once = run_graph(graph, {input});
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_TRUE(test::is_close(to_tensor(memory, plan.outputs[i]), expected[i], 1e-4, 2e-4)) << graph.outputs[i].name;
    EXPECT_TRUE(test::is_close(once[i], expected[i], 1e-4, 2e-4)) << graph.outputs[i].name;
  }
  Names methods;
  for (const PlanStep& step : plan.steps) methods.push_back(step.method);
  return methods;
}

TEST(Plan, AResidualBlockIsOneStepForEachConvolution) {
  EXPECT_THAT(planned_methods(R"((x: float32[1,16,24,24], a: float32[16,16,3,3], b: float32[8,16,1,1],
                                  c: float32[8,16,1,1], bias: float32[8]) -> (y: float32) {
      x1 = Conv(x, a) <pads=[1,1,1,1]>
      x2 = Relu(x1)
      x3 = Conv(x2, b, bias)
      shortcut = Conv(x, c)
      sum = Add(x3, shortcut)
      y = Relu(sum) })"),
              ElementsAre(::testing::StartsWith("Winograd"), "direct", "direct"));
}

/// The nodes read `rounded`, which is x on a grid, and `weights`, which is w in int8 with the two `steps`.
Names quantized_methods(std::string_view ports, int axis, std::string_view nodes) {
  return planned_methods(fmt::format(R"(({}) -> (y: float32) {{
      step = float32[] {{0.0078125}}  zero = uint8[] {{100}}  other = int8[] {{3}}
      two = float32[2] {{0.00390625, 0.0078125}}  repeats = int64[1] {{16}}  nought = int8[1] {{0}}  all = int64[1] {{32}}
      steps = Tile(two, repeats)  zeros = Tile(nought, all)
      integers = QuantizeLinear(x, step, zero)  rounded = DequantizeLinear(integers, step, zero)
      stored = QuantizeLinear(w, steps, zeros) <axis={}>  weights = DequantizeLinear(stored, steps, zeros) <axis={}>
      {} }})",
                                     ports, axis, axis, nodes));
}

TEST(Plan, AQuantizedLayerRoundsItsOwnInput) {
  const kernels::Processor processor = kernels::this_processor();
  const Names layer = processor.has_amx      ? Names{"oneDNN int8"}
                      : processor.dots_bytes ? Names{"direct int8"}
                      : processor.dots_int16 ? Names{"direct int16"}
                                             : Names{"", "direct"};
  const std::string maps = "x: float32[2,32,5,6], w: float32[32,32,2,2]";
  EXPECT_EQ(quantized_methods(maps, 0, "a = Conv(rounded, weights)  y = Relu(a)"), layer);
  EXPECT_EQ(quantized_methods(maps, 0, R"(a = Conv(rounded, weights)  b = Relu(a)
      c = QuantizeLinear(b, step, other)  y = DequantizeLinear(c, step, other))"),
            layer);
  EXPECT_THAT(quantized_methods(maps, 1, "y = ConvTranspose(rounded, weights)"), Contains(layer.back()));
  const std::string rows = "x: float32[7,32], w: float32[32,32]";
  EXPECT_EQ(quantized_methods(rows, 0, "y = Gemm(rounded, weights) <transB=1>"), layer);
  EXPECT_EQ(quantized_methods(rows, 1, "y = MatMul(rounded, weights)"), layer);
  EXPECT_THAT(quantized_methods(rows, 1, "a = MatMul(rounded, weights)  y = Add(a, rounded)"), Contains(layer.back()));
}

TEST(Plan, OtherQuantizedLayersRunOnFloats) {
  const std::string rows = "x: float32[7,32], w: float32[32,32]";
  EXPECT_THAT(quantized_methods(rows, 0, "y = MatMul(rounded, weights)"), ElementsAre("", "direct"));
  EXPECT_THAT(quantized_methods(rows, 1, "y = MatMul(x, weights)"), ElementsAre("direct"));
  EXPECT_THAT(quantized_methods(rows, 1, "y = Cast(integers) <to=1>"), Contains("interpreter"));
  EXPECT_THAT(
      quantized_methods("x: float32[1,32,5,6], w: float32[32,1,3,3]", 0, "y = Conv(rounded, weights) <group=32>"),
      ElementsAre("", "depthwise"));
}

TEST(Plan, ADeformableConvolutionIsOneStepWithItsActivation) {
  const Names moved = planned_methods(R"((x: float32[2,20,9,11], w: float32[12,20,3,3], o: float32[36,20,3,3],
                                          m: float32[18,20,3,3], bias: float32[12]) -> (y: float32) {
      offsets = Conv(x, o) <pads=[2,2,2,2], strides=[2,2], dilations=[2,2]>
      scales = Conv(x, m) <pads=[2,2,2,2], strides=[2,2], dilations=[2,2]>
      x1 = DeformConv(x, w, offsets, bias, scales) <pads=[2,2,2,2], strides=[2,2], dilations=[2,2], offset_group=2>
      y = Relu(x1) })");
  EXPECT_THAT(moved, ElementsAre("direct", "direct", "deformable"));
  // In groups, and in more than one block.
  EXPECT_THAT(planned_methods(R"((x: float32[1,32,90,101], w: float32[8,8,3,3], o: float32[18,32,1,1]) -> (y: float32) {
      offsets = Conv(x, o)
      y = DeformConv(x, w, offsets) <pads=[1,1,1,1], group=4> })"),
              ElementsAre("direct", "deformable"));
}

TEST(Plan, ADeformableConvolutionReadsBetweenCellsAndZerosOutside) {
  const Graph graph = parse_graph(R"((x: float32[1,1,2,2]) -> (y: float32) {
      w = float32[1,1,1,1] {2}
      offsets = float32[1,2,2,2] {0.5, -0.5, 0, 5, 0.5, 0, -1, 0}
      y = DeformConv(x, w, offsets) })");
  const Tensor x = Tensor::of<float>({1, 1, 2, 2}, {1, 2, 3, 4});
  EXPECT_THAT(interpret(graph, {x})[0].to_floats(), ElementsAre(5, 2, 0, 0));
  EXPECT_THAT(run_graph(graph, {x})[0].to_floats(), ElementsAre(5, 2, 0, 0));
}

TEST(Plan, ALargeExpansionThatOnlyADepthwiseLayerReadsIsNeverStored) {
  const auto block = [](std::string_view outputs) {
    return planned_methods(
        std::string("(x: float32[1,5,128,128], wide: float32[32,5,1,1], own: float32[32,1,3,3]) -> (")
            .append(outputs)
            .append(R"() { a = Conv(x, wide)  b = Relu(a)
                                   c = Conv(b, own) <group=32, strides=[2,2], pads=[0,0,1,1]>  y = Sigmoid(c) })"));
  };
  EXPECT_THAT(block("y: float32"), ElementsAre("direct and depthwise"));
  EXPECT_THAT(block("y: float32, b: float32"), ElementsAre("direct", "depthwise"));
}

TEST(Plan, PointwiseLayersThatHandOnALargeMapAreOneStep) {
  // The second layer may write over the shortcut, unless a later one reads that.
  for (const std::string_view rest :
       {"y = Conv(block, c)", "x3 = Conv(block, c)  x4 = Conv(shortcut, c)  y = Mul(x3, x4)",
        "x3 = Conv(shortcut, d)  y = Add(x3, block)"}) {
    EXPECT_THAT(planned_methods(fmt::format(R"((x: float32[2,5,513,512], a: float32[8,5,1,1], b: float32[8,5,1,1],
                                                c: float32[5,8,1,1], d: float32[8,8,1,1]) -> (y: float32) {{
        shortcut = Conv(x, a)
        x1 = Conv(x, b)  x2 = Add(x1, shortcut)  block = Relu(x2)
        {} }})",
                                            rest)),
                Contains("direct and direct and direct"));
  }
}

TEST(Plan, AStemThatOnlyAPoolReadsIsNeverStored) {
  const auto stem = [](std::string_view pool, std::string_view outputs = "y: float32") {
    return planned_methods(fmt::format(R"((x: float32[1,1,133,128], w: float32[32,1,7,7], bias: float32[32]) -> ({}) {{
        a = Conv(x, w, bias) <strides=[2,2], pads=[3,3,3,3]>  b = Relu(a)  y = MaxPool(b) <{}> }})",
                                       outputs, pool));
  };
  const std::string_view usual = "kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1]";
  EXPECT_THAT(stem(usual), ElementsAre("Winograd F(5,4) and pool"));
  EXPECT_THAT(stem("kernel_shape=[2,3], strides=[2,2], dilations=[3,1], ceil_mode=1"),
              ElementsAre("Winograd F(5,4) and pool"));
  EXPECT_THAT(stem(usual, "y: float32, b: float32"), ElementsAre("Winograd F(5,4)", ""));
}

TEST(Plan, ATransposedConvolutionWhoseTapsAbutIsOneStep) {
  const auto transposed = [](std::string_view attributes) {
    return planned_methods(
        fmt::format(R"((x: float32[9,8,5,14], w: float32[8,5,2,3], bias: float32[5]) -> (y: float32) {{
        a = ConvTranspose(x, w, bias) <{}>  y = Relu(a) }})",
                    attributes));
  };
  EXPECT_THAT(transposed("strides=[2,3]"), ElementsAre("direct"));
  for (const char* other : {"strides=[2,2]", "strides=[2,3], output_padding=[1,0]", "strides=[2,3], pads=[0,0,0,1]",
                            "strides=[2,3], pads=[1,0,0,0], output_padding=[1,0]"}) {
    EXPECT_THAT(transposed(other), ElementsAre("direct", "overlap and add")) << other;
  }
}

TEST(Plan, AnInt8ModelsFloatLayersTakeSixteenBitsIfTheyHaveOneTap) {
  if (!kernels::this_processor().dots_int16) GTEST_SKIP() << "this processor has no 16-bit products";
  const Graph graph = graph_with_weights(R"((x: float32[1,32,24,24], a: float32[32,32,3,3], b: float32[32,32,1,1])
      -> (y: float32) { x1 = Conv(x, a) <pads=[1,1,1,1]>  y = Conv(x1, b) })");
  for (const Precision precision : {Precision::fp32, Precision::int8}) {
    LayerCache layers(true);
    const Plan plan = make_plan(passes::specialize(graph, {{1, 32, 24, 24}}), {precision}, layers);
    EXPECT_THAT(plan.steps.front().method, Not(::testing::HasSubstr("int16")));
    EXPECT_EQ(plan.steps.back().method, precision == Precision::int8 ? "direct int16" : "direct");
  }
}

TEST(Plan, APyramidsUpsamplingJoinsTheLateralConvolutionAtAnyRatio) {
  EXPECT_THAT(planned_methods(R"((x: float32[2,4,7,9], w: float32[4,4,1,1]) -> (y: float32, top: float32) {
      size = int64[4] {2, 4, 7, 9}
      top = MaxPool(x) <kernel_shape=[1,1], strides=[2,2]>
      lateral = Conv(x, w)
      up = Resize(top, "", "", size) <coordinate_transformation_mode="asymmetric", nearest_mode="floor">
      y = Add(lateral, up) })"),
              ElementsAre("", "direct"));
}

TEST(Plan, AResidualThatIsStillNeededIsNotOverwritten) {
  planned_methods(R"((x: float32[1,4,5,5], w: float32[4,4,3,3]) -> (y: float32, r: float32, z: float32) {
      r = Relu(x)
      c = Conv(x, w) <pads=[1,1,1,1]>
      y = Add(c, r)
      s = Sigmoid(x)
      d = Conv(s, w) <pads=[1,1,1,1]>
      e = Add(d, s)
      t = Transpose(e) <perm=[0,1,3,2]>
      z = Sub(e, t) })");
}

TEST(Plan, MobileNetsBlockIsFast) {
  EXPECT_THAT(planned_methods(R"((x: float32[1,12,9,9], d: float32[12,1,5,5], w: float32[12,12,1,1]) -> (y: float32) {
      c = Conv(x, d) <group=12, auto_pad="SAME_UPPER", strides=[2,2]>
      gate = HardSigmoid(c) <alpha=0.16666667>
      swish = Mul(c, gate)
      mean = GlobalAveragePool(swish)
      e = Conv(mean, w)
      scale = HardSigmoid(e)
      y = Mul(scale, swish) })"),
              ElementsAre("depthwise", "", "direct", ""));
}

TEST(Plan, PyTorchsGroupNormalisationIsOneStep) {
  EXPECT_THAT(planned_methods(R"((x: float32[2,6,5,4], s: float32[3], t: float32[3], u: float32[6,1,1],
                                  v: float32[6,1,1]) -> (y: float32) {
      groups = int64[3] {0, 3, -1}
      a = Reshape(x, groups)
      b = InstanceNormalization(a, s, t)
      shape = Shape(x)
      c = Reshape(b, shape)
      d = Mul(c, u)
      e = Add(d, v)
      y = Relu(e) })"),
              ElementsAre(""));
}

TEST(Plan, AFullyConnectedLayerReadsMapsAsTheyLie) {
  EXPECT_THAT(planned_methods(R"((x: float32[5,4,3,3], w: float32[7,36], b: float32[7], m: float32[7,2],
                                  c: float32[2]) -> (y: float32) {
      flat = Flatten(x)
      g = Gemm(flat, w, b) <transB=1>
      two = float32[] {1.4142135}
      one = float32[] {1}
      half = float32[] {0.5}
      q = Div(g, two)
      e = Erf(q)
      s = Add(e, one)
      p = Mul(g, s)
      gelu = Mul(p, half)
      h = MatMul(gelu, m)
      y = Add(c, h) })"),
              ElementsAre("direct", "direct"));
}

TEST(Plan, ShiftedWindowAttentionIsFast) {
  EXPECT_THAT(planned_methods(R"((x: float32[1,6,3,4], s: float32[6], t: float32[6], w: float32[6,12]) -> (y: float32) {
      pads = int64[8] {0, 0, 1, 0, 0, 1, 0, 0}
      one = int64[1] {1}
      zero = int64[1] {0}
      end = int64[1] {99}
      heads = int64[5] {4, 5, 2, 2, 3}
      first = int64[] {0}
      second = int64[] {-1}
      last = Transpose(x) <perm=[0,2,3,1]>
      normal = LayerNormalization(last, s, t)
      padded = Pad(normal, pads)
      tail = Slice(padded, one, end, one)
      head = Slice(padded, zero, one, one)
      rolled = Concat(tail, head) <axis=1>
      both = MatMul(rolled, w)
      split = Reshape(both, heads)
      parts = Transpose(split) <perm=[2,0,3,1,4]>
      q = Gather(parts, first)
      k = Gather(parts, second)
      kt = Transpose(k) <perm=[0,1,3,2]>
      logits = MatMul(q, kt)
      shares = Softmax(logits)
      y = MatMul(shares, k) })"),
              Not(Contains("interpreter")));
}

TEST(Plan, KeypointAndPoolingLayersAreFast) {
  EXPECT_THAT(planned_methods(R"((x: float32[2,4,5,6], w: float32[4,3,4,4], b: float32[3], positive: float32[3])
                                 -> (y: float32, mean: float32, rows: float32) {
      twice = float32[4] {1, 1, 2, 2}
      axes = int64[2] {-1, 2}
      last = int64[1] {3}
      up = ConvTranspose(x, w, b) <strides=[2,2], pads=[1,1,1,1]>
      normal = BatchNormalization(up, b, b, b, positive)
      large = Resize(normal, "", twice) <mode="linear">
      y = AveragePool(large) <kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], ceil_mode=1, count_include_pad=1>
      mean = ReduceMean(y, axes) <keepdims=0>
      rows = ReduceMean(y, last) })"),
              Not(Contains("interpreter")));
}

TEST(Plan, AnOperatorWithoutAKernelRunsInTheInterpreterBetweenFastSteps) {
  EXPECT_THAT(planned_methods(R"((x: float32[1,4,5,5], w: float32[4,2,3,3]) -> (y: float32, best: int64) {
      a = Conv(x, w) <group=2, dilations=[2,2], pads=[2,2,2,2]>
      b = Sin(a)
      best = ArgMax(x) <axis=1>
      y = Conv(b, w) <group=2> })"),
              ::testing::IsSupersetOf({"oneDNN", "interpreter"}));
}

TEST(RunGraph, PlansALayerWhoseRowsDependOnTheData) {
  const Graph graph = graph_with_weights(R"((x: float32[9], w: float32[1,3]) -> (y: float32) {
      r = Relu(x)
      places = NonZero(r)
      column = Transpose(places)
      rows = Cast(column) <to=1>
      y = MatMul(rows, w) })");
  EXPECT_TRUE(test::is_close(run_graph(graph, {input_for(graph)})[0], interpret(graph, {input_for(graph)})[0]));
  EXPECT_EQ(run_graph(graph, {Tensor(DataType::float32, {9})})[0].shape(), (Shape{0, 3}));
}

TEST(RunGraph, AFloat16NetworkOverflowsBetweenItsLayers) {
  const Graph graph = parse_graph(R"((x: float16[2,1]) -> (y: float16) {
      up = float16[1,1] {1024}
      down = float16[1,1] {0.0009765625}
      large = MatMul(x, up)
      y = MatMul(large, down) })");
  const Tensor y = run_graph(graph, {Tensor::of<float>({2, 1}, {3, 100}).cast(DataType::float16)})[0];
  EXPECT_EQ(y.type(), DataType::float16);
  EXPECT_THAT(y.to_floats(), ElementsAre(3, INFINITY));
}

TEST(PlannedNetwork, KeepsOnlyTheLastPlans) {
  const PlannedNetwork network(simplify_network(parse_graph("(x: float32) -> (y: float32) { y = Relu(x) }")), {}, 2);
  const std::weak_ptr first = network.plan_for({1});
  const std::weak_ptr second = network.plan_for({2});
  EXPECT_EQ(network.plan_for({1}), first.lock());
  network.plan_for({3});
  EXPECT_FALSE(first.expired());
  EXPECT_TRUE(second.expired());
}

TEST(PlannedNetwork, LaterPlansUseTheWeightsThatTheFirstPackedAndFreed) {
  const Graph graph =
      graph_with_weights("(x: float32[3,128], w: float32[128,128]) -> (y: float32) { y = MatMul(x, w) }");
  const PlannedNetwork network(simplify_network(graph), {}, 1);
  for (const std::int64_t rows : {3, 5, 3}) {
    const Tensor input = test::noise({rows, 128});
    const auto plan = network.plan_for(input.shape());
    kernels::Buffer arena;
    const Memory memory = plan->place_in(arena);
    memory.fill(plan->inputs[0], input);
    plan->run(memory);
    EXPECT_TRUE(test::is_close(to_tensor(memory, plan->outputs[0]), interpret(graph, {input})[0]));
  }
}

TEST(Arena, BlocksThatLiveTogetherNeverOverlapAndOthersShare) {
  std::minstd_rand random(1);
  std::vector<Lifetime> blocks;
  std::size_t total = 0;
  for (int step = 0; step < 100; ++step) {
    blocks.push_back({1 + random() % 50, step, step + static_cast<int>(random() % 5)});
    total += blocks.back().size;
  }
  const ArenaLayout layout = lay_out_arena(blocks);
  for (std::size_t a = 0; a < blocks.size(); ++a) {
    for (std::size_t b = a + 1; b < blocks.size() && blocks[b].first_step <= blocks[a].last_step; ++b) {
      EXPECT_TRUE(layout.offsets[a] + blocks[a].size <= layout.offsets[b] ||
                  layout.offsets[b] + blocks[b].size <= layout.offsets[a]);
    }
  }
  EXPECT_LT(layout.size, total / 8);
}

}  // namespace
}  // namespace detport::engine
