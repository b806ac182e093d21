// Neighbouring layers as one step, which takes a small part of a large map through all of them while it is in a cache.
#include <algorithm>

#include "base/multiples.h"
#include "base/parallel.h"
#include "kernels/layers.h"
#include "kernels/tasks.h"
#include "run/engine/plan/product.h"
#include "run/engine/plan/support.h"

namespace detport::engine {
namespace {

bool is_convolution(const PlanBuilder& plan, const Operation& operation) {
  return is_op(operation.node, "Conv") && is_fast_layer(plan.graph(), operation.node) && !plan.options().round_to_half;
}

/// The layer, if each of its output pixels comes straight from the same pixel of its input.
std::optional<Product> pointwise_product(const PlanBuilder& plan, const Operation& operation) {
  if (!is_convolution(plan, operation) || operation.upsampler) return std::nullopt;
  Product product = convolution_of(plan, operation.node);
  const kernels::Algorithm algorithm = algorithm_for(plan, product);
  if (!product.sweep.is_pointwise() || algorithm.method != kernels::Method::direct ||
      needs_rounded_input(product, algorithm)) {
    return std::nullopt;
  }
  return product;
}

/// The first operations, for as long as each is pointwise and reads the large result of the one before it.
std::vector<Product> find_chain(const PlanBuilder& plan, std::span<const Operation> operations) {
  constexpr std::ptrdiff_t kFewestValues = 1 << 22;  // Fewer stay in the last cache anyway.
  constexpr std::ptrdiff_t kMostWeights = 1 << 17;   // Each part reads them again.
  std::vector<Product> chain;
  for (const Operation& operation : operations) {
    std::optional<Product> product = pointwise_product(plan, operation);
    if (!product || product->weights.values.size() > kMostWeights) break;
    if (!chain.empty()) {
      const std::string& last = operations[chain.size() - 1].node.outputs[0];
      if (operation.node.inputs[0] != last && operation.residual != last) break;
      if (chain.back().sweep.output.values() < kFewestValues) break;
    }
    chain.push_back(*std::move(product));
  }
  return chain;
}

/// One layer of a chain.
struct Link {
  std::shared_ptr<const Layer> layer;
  View input;
  std::optional<View> residual;
  View output;
  kernels::Activation activation;

  int count_reads(int storage) const {
    return (input.storage == storage ? 1 : 0) + (residual && residual->storage == storage ? 1 : 0);
  }

  void run(const kernels::Convolution& packed, const Memory& memory, kernels::Range pixels,
           std::span<const float> later) const {
    const Size line = {1, static_cast<int>(pixels.size())};
    const auto inputs = static_cast<int>(input.shape[1]);
    const auto outputs = static_cast<int>(output.shape[1]);
    dynamic_cast<const kernels::Direct&>(packed).run_and_fetch(
        {{1, line, inputs}, {1, line, outputs}}, memory.read(input) + pixels.first * inputs,
        {residual ? memory.read(*residual) + pixels.first * outputs : nullptr, nullptr, activation},
        memory.write(output) + pixels.first * outputs, later);
  }
};

void run_chain(std::span<const Link> links, const Memory& memory) {
  constexpr int kPixelsAtOnce = 120;  // Whole strips of every height.
  constexpr int kPartsInTask = 12;    // Each fetches what the next will need from memory.
  std::vector<std::shared_ptr<const kernels::Convolution>> packed(links.size());
  std::ranges::transform(links, packed.begin(), [](const Link& link) { return link.layer->packed(); });
  const View& wide = links.front().residual ? *links.front().residual : links.front().output;
  const std::ptrdiff_t pixels = map_shape(wide.shape).pixels();
  const auto tasks = kernels::tapered_parts(pixels, kPartsInTask * kPixelsAtOnce, kPixelsAtOnce, kPixelsAtOnce);
  parallel_for(std::ssize(tasks), [&](std::int64_t task, int) {
    const kernels::Range own = tasks[task];
    for (std::ptrdiff_t first = own.first; first < own.end; first += kPixelsAtOnce) {
      const std::ptrdiff_t end = std::min(first + kPixelsAtOnce, own.end);
      const std::ptrdiff_t next = std::min(end + kPixelsAtOnce, own.end) - end;
      for (int i = 0; i < std::ssize(links); ++i) {
        const kernels::Range share = kernels::part_of(next, std::ssize(links), i);
        links[i].run(*packed[i], memory, {first, end},
                     std::span(memory.read(wide) + (end + share.first) * wide.shape[1], share.size() * wide.shape[1]));
      }
    }
  });
}

}  // namespace

std::size_t plan_chain(PlanBuilder& plan, std::span<const Operation> operations) {
  const std::vector<Product> chain = find_chain(plan, operations);
  if (chain.size() < 2) return 0;
  plan.begin(operations.front().node);
  std::vector<Link> links;
  std::vector<View> uses;
  std::string method;
  double flops = 0;
  for (const Product& product : chain) {
    const Operation& operation = operations[links.size()];
    Link link{.layer = plan.layers().find(product.weights, algorithm_for(plan, product)),
              .input = plan.dense(operation.node.inputs[0], Order::channels_last),
              .activation = operation.activation};
    if (!operation.residual.empty()) link.residual = plan.dense(operation.residual, Order::channels_last);
    link.output = plan.result(operation.node.outputs[0], Order::channels_last);
    uses.insert(uses.end(), {link.input, link.residual.value_or(View{}), link.output});
    method += (method.empty() ? "" : " and ") + to_string(link.layer->algorithm());
    flops += flops_of(product);
    links.push_back(std::move(link));
  }
  for (const Link& link : links) {
    const View residual = link.residual.value_or(View{});
    int reads = 0;
    for (const Link& any : links) reads += any.count_reads(residual.storage);
    if (reads == 1) plan.allow_overwriting(residual, link.output);
  }
  plan.add_step(
      method, uses, [links](const Memory& memory) { run_chain(links, memory); }, flops);
  return links.size();
}

bool plan_pooled_stem(PlanBuilder& plan, const Operation& stem, const Operation& pool) {
  constexpr std::ptrdiff_t kRowsAtOnce = 7;  // The usual pool then reads three whole tiles.
  if (!is_convolution(plan, stem) || !stem.residual.empty() || !is_op(pool.node, "MaxPool") ||
      !works_on_floats(plan.graph(), pool.node)) {
    return false;
  }
  const Product product = convolution_of(plan, stem.node);
  const kernels::Algorithm algorithm = algorithm_for(plan, product);
  const kernels::Sweep pooling{product.sweep.output, map_shape(plan.shape_of(pool.node.outputs[0])),
                               window_of(pool.node, product.output_shape)};
  if (algorithm.method != kernels::Method::stem || needs_rounded_input(product, algorithm) ||
      pooling.input.batch != 1 || !reads_input_in_every_row(product.sweep) || !reads_input_in_every_row(pooling)) {
    return false;
  }

  plan.begin(stem.node);
  const View input = plan.dense(stem.node.inputs[0], Order::channels_last);
  const View output = plan.result(pool.node.outputs[0], Order::channels_last);
  plan.add_step(
      to_string(algorithm) + " and pool", {input, output},
      [=, sweep = product.sweep, layer = plan.layers().find(product.weights, algorithm),
       activation = stem.activation](const Memory& memory) {
        const auto packed = layer->packed();
        const std::ptrdiff_t height = pooling.output.size.height;
        parallel_by_shares(divide_up(height, kRowsAtOnce), [&](std::int64_t task, int) {
          thread_local kernels::Buffer between;  // The layer uses thread_scratch().
          const kernels::Band pooled =
              band_of_rows(pooling, {task * kRowsAtOnce, std::min((task + 1) * kRowsAtOnce, height)});
          const std::ptrdiff_t top = pooled.first_input / pooling.input.size.width;
          const kernels::Band band = band_of_rows(sweep, {top, top + pooled.sweep.input.size.height});
          packed->run(band.sweep, memory.read(input) + band.first_input * sweep.input.channels,
                      {.activation = activation}, between.reserve(band.sweep.output.values()));
          kernels::max_pool(pooled.sweep, between.data(),
                            memory.write(output) + pooled.first_output * pooling.output.channels);
        });
      },
      flops_of(product));
  return true;
}

bool plan_expansion(PlanBuilder& plan, const Operation& pointwise, const Operation& depthwise) {
  constexpr std::ptrdiff_t kFewestValues = 1 << 19;  // Fewer stay in a near cache anyway.
  const std::optional<Product> first = pointwise_product(plan, pointwise);
  if (!first || !is_convolution(plan, depthwise) || !pointwise.residual.empty() || !depthwise.residual.empty())
    return false;
  const Product second = convolution_of(plan, depthwise.node);
  const kernels::MapShape& wide = first->sweep.output;
  const kernels::Algorithm filtering_by = algorithm_for(plan, second);
  if (wide.batch != 1 || wide.values() < kFewestValues || filtering_by.method != kernels::Method::depthwise ||
      needs_rounded_input(second, filtering_by)) {
    return false;
  }

  plan.begin(depthwise.node);
  const View input = plan.dense(pointwise.node.inputs[0], Order::channels_last);
  const View output = plan.result(depthwise.node.outputs[0], Order::channels_last);
  const Size line = {1, wide.size.width};
  plan.add_step(
      "direct and depthwise", {input, output},
      [=, one_row = kernels::Sweep{{1, line, first->sweep.input.channels}, {1, line, wide.channels}},
       sweep = second.sweep, expand = plan.layers().find(first->weights, algorithm_for(plan, *first)),
       between = pointwise.activation, filter = plan.layers().find(second.weights, filtering_by),
       last = depthwise.activation](const Memory& memory) {
        const auto expanding = expand->packed();
        const auto filtering = filter->packed();
        const auto make_row = [&](int row, float* values) {
          expanding->run(one_row, memory.read(input) + row * one_row.input.values(), {.activation = between}, values);
        };
        dynamic_cast<const kernels::Depthwise&>(*filtering)
            .run_on_rows(sweep, make_row, {.activation = last}, memory.write(output));
      },
      flops_of(*first) + flops_of(second));
  return true;
}

}  // namespace detport::engine
