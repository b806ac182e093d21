#include "run/engine/head.h"

#include <algorithm>

#include "base/error.h"
#include "base/multiples.h"
#include "base/parallel.h"
#include "detector/reference/pooling.h"
#include "graph/ops/ops.h"
#include "graph/ops/window.h"
#include "run/engine/plan/plan_builder.h"
#include "run/engine/profile.h"

namespace detport::engine {
namespace {

/// The arena of one chunk of boxes, in floats: enough rows to make good use of the weights that they all read. It
/// takes up to twice as much if that is to spare.
constexpr std::int64_t kChunkFloats = 8 << 20;
constexpr int kUsualRows = 32;
/// The number of detections changes from picture to picture, and a head's plan is small.
constexpr std::size_t kMaxHeadPlans = 32;

/// One channel of a layer's output for each image, each from that channel's weights alone.
Tensor run_for_channels(const passes::LastLayer& layer, const Memory& memory, const View& input,
                        std::span<const int> wanted) {
  const Size size = map_shape(input.shape).size;
  const Shape& weights = layer.weights.shape();
  require(input.shape[1] == weights[1], "{} does not fit its input", layer.node.label());
  const Shape output = ops::resolve_window(layer.node, input.shape, weights).output;
  Tensor result(DataType::float32, {input.shape[0], 1, output[0], output[1]});
  const kernels::Sweep sweep{{1, size, static_cast<int>(weights[1])},
                             {1, map_shape(result.shape()).size, 1},
                             window_of(layer.node, input.shape, weights)};
  const kernels::Filter whole = Weights::of_convolution(layer.weights, layer.bias).filter;
  const kernels::Algorithm algorithm = kernels::choose_algorithm({sweep});
  float* values = result.mutable_values<float>().data();
  parallel_for(input.shape[0], [&](std::int64_t row, int) {
    kernels::Filter filter = whole;
    filter.outputs = 1;
    filter.weights += wanted[row] * filter.output_stride;
    if (filter.bias != nullptr) filter.bias += wanted[row];
    kernels::pack_convolution(filter, algorithm)
        ->run(sweep, memory.read(input) + row * sweep.input.values(), {}, values + row * sweep.output.values());
  });
  return result;
}

Tensor copy_channels(const Memory& memory, const View& maps, std::span<const int> wanted) {
  std::vector<Tensor> rows;
  for (std::size_t row = 0; row < wanted.size(); ++row) {
    View one = maps;
    one.shape[0] = one.shape[1] = 1;
    one.offset += row * maps.strides[0] + wanted[row] * maps.strides[1];
    rows.push_back(to_tensor(memory, one));
  }
  return ops::compute("Concat", rows, {{"axis", 0}});
}

}  // namespace

Head::Head(std::string name, Pooler pooler, Graph graph, Precision precision, Channels channels)
    : name_(std::move(name)),
      pooler_(std::move(pooler)),
      network_(trim(std::move(graph), channels), {.precision = precision, .usual_batch = kUsualRows}, kMaxHeadPlans) {}

Graph Head::trim(Graph graph, Channels channels) {
  graph = simplify_network(std::move(graph));
  step_ = reference::thin_head(graph);
  if (channels == Channels::one) last_layer_ = passes::cut_last_layer(graph, 0, false);
  return graph;
}

Shape Head::input_shape(const HeadContext& context, std::int64_t rows) const {
  const std::int64_t bins = divide_up(pooler_.size, step_);
  return {rows, context.features[pooler_.levels.front().feature].channels, bins, bins};
}

Tensor Head::pick_channels(const Memory& memory, const View& output, std::span<const int> wanted) const {
  require(output.rank() == 4, "it gives no maps");
  const std::int64_t channels = last_layer_ ? last_layer_->weights.dim(0) : output.shape[1];
  const int highest = *std::max_element(wanted.begin(), wanted.end());
  require(highest < channels, "it has {} channels, but a class needs channel {}", channels, highest);
  return last_layer_ ? run_for_channels(*last_layer_, memory, output, wanted) : copy_channels(memory, output, wanted);
}

void Head::prepare(const HeadContext& context) const {
  in_context("the " + name_, [&] { network_.plan_for(input_shape(context, 1)); });
}

std::vector<Tensor> Head::run(const HeadContext& context, std::span<const Box> boxes,
                              std::span<const int> wanted) const {
  return in_context("the " + name_, [&] {
    Stopwatch stopwatch(context.profile);
    const std::int64_t rows = std::ssize(boxes);
    const std::int64_t row_floats = std::max<std::int64_t>(network_.plan_for(input_shape(context, 1))->arena_size, 1);
    const std::int64_t room = std::clamp<std::int64_t>(std::ssize(context.spare), kChunkFloats, 2 * kChunkFloats);
    const std::int64_t chunks = divide_up(rows, std::max<std::int64_t>(room / row_floats, 1));
    const std::int64_t chunk_rows = divide_up(rows, chunks);

    std::vector<std::vector<Tensor>> parts;
    for (std::int64_t first = 0; first < rows; first += chunk_rows) {
      const std::int64_t count = std::min(chunk_rows, rows - first);
      const auto plan = network_.plan_for(input_shape(context, count));
      const Memory memory = plan->arena_size <= context.spare.size() ? Memory(context.spare.data(), plan->offsets)
                                                                     : plan->place_in(context.arena);
      const View& input = plan->inputs.front();
      reference::pool(pooler_, context.geometry, context.features, boxes.subspan(first, count),
                      {memory.write(input), static_cast<std::size_t>(input.size())}, step_);
      stopwatch.lap(name_, "pooling");
      plan->run(memory, context.profile, name_);
      parts.resize(plan->outputs.size());
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const View& output = plan->outputs[i];
        require(output.type == DataType::float32 && output.rank() > 0 && output.shape[0] == count,
                "it does not give one row of float32 for each box");
        parts[i].push_back(wanted.empty() ? to_tensor(memory, output)
                                          : pick_channels(memory, output, wanted.subspan(first, count)));
      }
      stopwatch.lap(name_, "outputs");
    }
    std::vector<Tensor> outputs;
    outputs.reserve(parts.size());
    for (const auto& some : parts)
      outputs.push_back(some.size() == 1 ? some.front() : ops::compute("Concat", some, {{"axis", 0}}));
    return outputs;
  });
}

}  // namespace detport::engine
