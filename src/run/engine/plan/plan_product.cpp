#include "base/multiples.h"
#include "base/parallel.h"
#include "graph/ops/ops.h"
#include "kernels/deformable.h"
#include "kernels/layers.h"
#include "kernels/tasks.h"
#include "run/engine/plan/product.h"
#include "run/engine/plan/support.h"

namespace detport::engine {
namespace {

/// For each pixel that a nearest Resize gives, the pixel that it reads.
std::vector<int> upsampled_pixels(const PlanBuilder& plan, const Node& resize) {
  const kernels::MapShape input = map_shape(plan.shape_of(resize.inputs[0]));
  const kernels::AxisWeights rows = resize_axis(plan, resize, 2);
  const kernels::AxisWeights columns = resize_axis(plan, resize, 3);
  std::vector<int> pixels;
  for (int image = 0; image < input.batch; ++image) {
    for (const auto& row : rows.bins) {
      for (const auto& column : columns.bins) {
        pixels.push_back(static_cast<int>(index_of(input, {image, row.first_cell, column.first_cell})));
      }
    }
  }
  return pixels;
}

View add_product(PlanBuilder& plan, Product product, const Operation& operation) {
  const auto layer = plan.layers().find(product.weights, algorithm_for(plan, product));
  if (needs_rounded_input(product, layer->algorithm())) {
    const View rounded = plan.allocate(product.input.shape, product.input.order());
    plan.add_copy(product.input, rounded,
                  product.weights.filter.quantization.value_or(kernels::Quantization{}).input.rounding());
    product.input = rounded;
  }
  const bool adds = !operation.residual.empty();
  const View residual = adds ? plan.dense(operation.residual, product.order) : View{};
  View output = plan.allocate(product.output_shape, product.order);
  if (adds && !operation.upsampler && residual.storage != product.input.storage)
    plan.allow_overwriting(residual, output);
  plan.add_step(
      to_string(layer->algorithm()), {product.input, residual, output},
      [=, input = product.input, sweep = product.sweep,
       pixels = operation.upsampler ? upsampled_pixels(plan, *operation.upsampler) : std::vector<int>{},
       activation = operation.activation](const Memory& memory) {
        const kernels::Epilogue epilogue{adds ? memory.read(residual) : nullptr,
                                         pixels.empty() ? nullptr : pixels.data(), activation};
        layer->run(sweep, memory.read(input), epilogue, memory.write(output));
      },
      flops_of(product));
  return output;
}

View add_convolution(PlanBuilder& plan, const Operation& operation) {
  Product product = convolution_of(plan, operation.node);
  product.input = plan.dense(operation.node.inputs[0], Order::channels_last);
  return add_product(plan, product, operation);
}

/// Whether each output pixel of a transposed convolution gets one tap, and each tap lands.
bool taps_abut(const kernels::Sweep& spreading) {
  const auto& [input, output, window] = spreading;
  return window.size == window.stride && window.dilation == Size{1, 1} && window.padding == Size{} &&
         output.size == Size{input.size.height * window.size.height, input.size.width * window.size.width};
}

/// The taps of a few rows of the input take just the room of their outputs, where they are put in order while cached.
View add_abutting_taps(PlanBuilder& plan, const Product& product, const kernels::Sweep& spreading,
                       const kernels::Activation& activation, const Shape& shape) {
  constexpr int kPixelsAtOnce = 180;
  const auto layer = plan.layers().find(product.weights, algorithm_for(plan, product));
  View output = plan.allocate(shape, Order::channels_last);
  plan.add_step(
      to_string(layer->algorithm()), {product.input, output},
      [=, input = product.input, maps = product.sweep.input](const Memory& memory) {
        const auto packed = layer->packed();
        const int width = maps.size.width;
        const std::ptrdiff_t rows = maps.pixels() / width;
        const std::ptrdiff_t tasks = divide_up(rows, std::max(kPixelsAtOnce / width, 1));
        parallel_for(tasks, [&](std::int64_t task, int) {
          const kernels::Range some = kernels::part_of(rows, tasks, task);
          const Size size = {static_cast<int>(some.size()), width};
          const kernels::MapShape spread{1, size, spreading.input.channels};
          float* taps = memory.write(output) + some.first * width * spread.channels;
          packed->run({{1, size, maps.channels}, spread}, memory.read(input) + some.first * width * maps.channels,
                      {.activation = activation}, taps);
          kernels::depth_to_space(spread, spreading.window.size.height, taps);
        });
      },
      flops_of(product));
  return output;
}

/// A pointwise convolution gives every tap of every input pixel, and a second step adds each where it lands.
View add_transposed_convolution(PlanBuilder& plan, const Operation& operation) {
  const Node& node = operation.node;
  const View input = plan.dense(node.inputs[0], Order::channels_last);
  const Tensor& weights = *plan.constant(node, 1);
  const Tensor bias = bias_of(plan, node);
  const Shape& shape = plan.shape_of(node.outputs[0]);
  const Shape spread_shape = {input.shape[0], weights.size() / input.shape[1], input.shape[2], input.shape[3]};
  const kernels::Sweep sweep{map_shape(spread_shape), map_shape(shape), window_of(node, input.shape, weights.shape())};
  const Tensor by_tap =
      ops::compute("Transpose", {weights}, {{"perm", Ints{2, 3, 1, 0}}}).reshaped({spread_shape[1], input.shape[1]});
  const auto product_with = [&](const Tensor& bias_of_taps) {
    return Product{input,
                   with_quantization(Weights::of_convolution(by_tap, bias_of_taps), node, sweep.window.taps()),
                   {map_shape(input.shape), sweep.input},
                   spread_shape,
                   Order::channels_last};
  };
  const Product product = product_with({});
  if (taps_abut(sweep) && !needs_rounded_input(product, algorithm_for(plan, product))) {
    const Tensor repeats = Tensor::vector(Ints{sweep.window.taps()});
    return add_abutting_taps(plan, bias.size() > 0 ? product_with(ops::compute("Tile", {bias, repeats})) : product,
                             sweep, operation.activation, shape);
  }
  const View spread = add_product(plan, product, {});
  View output = plan.allocate(shape, Order::channels_last);
  plan.add_step("overlap and add", {spread, output}, [=, activation = operation.activation](const Memory& memory) {
    kernels::overlap_add(sweep, memory.read(spread), bias.size() > 0 ? bias.values<float>().data() : nullptr,
                         activation, memory.write(output));
  });
  return output;
}

/// The window over the sampled taps of so many pixels. A plain product reads each pixel's as one row, where they lie.
/// A grouped layer has a row of the map for each tap, since oneDNN wants its outputs side by side.
kernels::Sweep over_taps(const kernels::Filter& filter, int pixels) {
  const int channels = filter.inputs * filter.groups;
  if (filter.groups == 1)
    return {{pixels, {1, filter.taps}, channels}, {pixels, {1, 1}, filter.outputs}, {{1, filter.taps}}};
  return {{1, {filter.taps, pixels}, channels}, {1, {1, pixels}, filter.outputs}, {{filter.taps, 1}}};
}

/// Samples and multiplies a block of pixels at a time, so that the samples never leave the cache.
View add_deformable_convolution(PlanBuilder& plan, const Operation& operation) {
  constexpr std::ptrdiff_t kBlockValues = 1 << 21;
  const Node& node = operation.node;
  const Product product = convolution_of(plan, node);
  const kernels::Filter filter = product.weights.filter;
  const View input = plan.dense(node.inputs[0], Order::channels_last);
  const View offsets = plan.dense(node.inputs[2], Order::channels_last);
  const bool has_scales = node.has_input(4);
  const View scales = has_scales ? plan.dense(node.inputs[4], Order::channels_last) : View{};
  const kernels::Sweep sweep = product.sweep;
  const std::ptrdiff_t pixels = sweep.output.pixels();
  const std::ptrdiff_t depth = std::ptrdiff_t{sweep.window.taps()} * sweep.input.channels;
  const std::ptrdiff_t blocks = std::min(pixels, divide_up(pixels * depth, kBlockValues));
  const auto block = static_cast<int>(divide_up(pixels, blocks));
  const View samples = plan.allocate({block, depth}, Order::plain);
  View output = plan.allocate(product.output_shape, Order::channels_last);

  const kernels::Algorithm algorithm =
      kernels::choose_algorithm({over_taps(filter, block), filter.groups, plan.options().precision == Precision::bf16});
  const auto layer = plan.layers().find(product.weights, algorithm);
  plan.add_step(
      "deformable", {input, offsets, scales, samples, output},
      [=, groups = static_cast<int>(node.integer("offset_group", 1)),
       activation = operation.activation](const Memory& memory) {
        const kernels::Deformation moves{memory.read(offsets), has_scales ? memory.read(scales) : nullptr, groups};
        const auto packed = layer->packed();
        for (std::ptrdiff_t first = 0; first < pixels; first += block) {
          const kernels::Range some = {first, std::min(first + block, pixels)};
          const std::ptrdiff_t channels = sweep.input.channels;
          const bool by_pixel = filter.groups == 1;
          kernels::sample_taps(
              sweep, memory.read(input), moves, some,
              {memory.write(samples), by_pixel ? depth : channels, by_pixel ? channels : some.size() * channels});
          packed->run(over_taps(filter, static_cast<int>(some.size())), memory.read(samples),
                      {.activation = activation}, memory.write(output) + first * sweep.output.channels);
        }
      },
      flops_of(product));
  return output;
}

/// Maps that were to be flattened first are read as they lie, by a window that covers them whole.
View add_fully_connected(PlanBuilder& plan, const Operation& operation) {
  const Node& node = operation.node;
  const Shape& output = plan.shape_of(node.outputs[0]);
  const Tensor& matrix = *plan.constant(node, 1);
  const bool by_output = node.op == "Gemm" && node.integer("transB", 0) != 0;
  const auto outputs = static_cast<int>(output.back());
  const auto depth = static_cast<int>(matrix.size() / outputs);
  const auto rows = static_cast<int>(element_count(output) / outputs);

  const View given = plan.view(node.inputs[0]);
  const bool from_maps = by_output && given.rank() > output.size() && given.order() == Order::channels_last;
  const View input = plan.dense(node.inputs[0], from_maps ? Order::channels_last : Order::plain);
  const kernels::MapShape maps = from_maps ? map_shape(input.shape) : kernels::MapShape{rows, {1, 1}, depth};
  Weights weights = with_quantization(
      Weights::of_convolution(matrix.reshaped({outputs, maps.channels, maps.area()}), bias_of(plan, node)), node);
  if (!by_output) {
    weights.filter.output_stride = 1;
    weights.filter.input_stride = outputs;
  }
  return add_product(
      plan, {input, weights, {maps, {rows, {1, 1}, outputs}, {maps.size}}, output, Order::plain, rough_bits_of(node)},
      operation);
}

/// Where each matrix of a view starts, once it is broadcast to the batch axes.
/// A dense [3,4,5] under a batch of [2,3] gives 0 20 40 0 20 40.
std::vector<std::ptrdiff_t> matrix_offsets(const View& view, const Shape& batch) {
  std::vector<std::ptrdiff_t> offsets = {0};
  for (int axis = 0; axis < batch.size(); ++axis) {
    const int own = axis + view.rank() - 2 - static_cast<int>(batch.size());
    const std::int64_t stride = own >= 0 && view.shape[own] > 1 ? view.strides[own] : 0;
    std::vector<std::ptrdiff_t> more;
    for (const std::ptrdiff_t offset : offsets) {
      for (std::int64_t i = 0; i < batch[axis]; ++i) more.push_back(offset + i * stride);
    }
    offsets = std::move(more);
  }
  return offsets;
}

kernels::Matrices matrices_of(const Memory& memory, const View& view, std::span<const std::ptrdiff_t> offsets) {
  const int last = view.rank() - 1;
  return {memory.read(view),
          offsets,
          static_cast<int>(view.shape[last - 1]),
          static_cast<int>(view.shape[last]),
          view.strides[last - 1],
          view.strides[last]};
}

bool plan_matrix_pairs(PlanBuilder& plan, const Node& node) {
  View left = plan.view(node.inputs[0]);
  const View right = plan.view(node.inputs[1]);
  if (left.rank() < 2 || right.rank() < 2) return false;
  if (left.strides.back() != 1) left = plan.dense(node.inputs[0], Order::plain);
  const View output = plan.result(node.outputs[0], Order::plain);
  const Shape batch(output.shape.begin(), output.shape.end() - 2);
  plan.add_step(
      "direct", {left, right, output},
      [=, lefts = matrix_offsets(left, batch), rights = matrix_offsets(right, batch)](const Memory& memory) {
        kernels::multiply_pairs(matrices_of(memory, left, lefts), matrices_of(memory, right, rights),
                                memory.write(output));
      },
      2.0 * output.size() * left.shape.back());
  return true;
}

}  // namespace

bool plan_product(PlanBuilder& plan, const Operation& operation) {
  const Node& node = operation.node;
  if (!is_fast_layer(plan.graph(), node)) return node.op == "MatMul" && plan_matrix_pairs(plan, node);
  const auto add = node.op == "Conv"            ? add_convolution
                   : node.op == "ConvTranspose" ? add_transposed_convolution
                   : node.op == "DeformConv"    ? add_deformable_convolution
                                                : add_fully_connected;
  plan.define(node.outputs[0], add(plan, operation));
  return true;
}

}  // namespace detport::engine
