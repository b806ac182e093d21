#include "run/engine/plan/product.h"

#include "graph/ops/ops.h"
#include "run/engine/plan/quantized.h"
#include "run/engine/plan/support.h"

namespace detport::engine {

Product convolution_of(const PlanBuilder& plan, const Node& node) {
  const Tensor& weights = *plan.constant(node, 1);
  const Shape& input = plan.shape_of(node.inputs[0]);
  const Shape& output = plan.shape_of(node.outputs[0]);
  return {{},
          with_quantization(
              Weights::of_convolution(weights, bias_of(plan, node), static_cast<int>(node.integer("group", 1))), node),
          {map_shape(input), map_shape(output), window_of(node, input, weights.shape())},
          output,
          Order::channels_last,
          rough_bits_of(node)};
}

kernels::Algorithm algorithm_for(const PlanBuilder& plan, const Product& product) {
  const kernels::Filter& filter = product.weights.filter;
  kernels::Workload workload{product.sweep, filter.groups, plan.options().precision == Precision::bf16,
                             filter.quantization ? filter.quantization->input.bits : 0, product.rough_bits};
  if (const int batch = plan.options().usual_batch) workload.sweep.input.batch = workload.sweep.output.batch = batch;
  return kernels::choose_algorithm(workload);
}

bool needs_rounded_input(const Product& product, const kernels::Algorithm& algorithm) {
  return product.weights.filter.quantization && !are_integers(algorithm.operands);
}

double flops_of(const Product& product) {
  return 2.0 * product.sweep.output.values() * product.weights.filter.inputs * product.weights.filter.taps;
}

Tensor bias_of(const PlanBuilder& plan, const Node& node) {
  return node.has_input(bias_input(node)) ? *plan.constant(node, bias_input(node)) : Tensor();
}

Weights with_quantization(Weights weights, const Node& node, std::int64_t repeats) {
  if (const auto grid = grid_of(node)) {
    const Tensor steps = Tensor::vector(std::get<std::vector<float>>(node.attributes.at("steps").value()));
    weights.quantize(ops::compute("Tile", {steps, Tensor::vector(Ints{repeats})}), *grid);
  }
  return weights;
}

}  // namespace detport::engine
