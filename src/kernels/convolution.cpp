#include "kernels/convolution.h"

#include <algorithm>
#include <array>

#include "kernels/gemm.h"
#include "kernels/winograd.h"

namespace detport::kernels {
namespace {

// Costs are in multiply-adds of the dense product, and were fitted on a processor with AVX2.

/// Reading one weight from memory, and a charge for keeping it there.
constexpr double kWeightCost = 16;
/// Taking one channel of one point through a transform.
constexpr double kTransformCost = 20;

bool suits_winograd(const Sweep& sweep) {
  const Window& window = sweep.window;
  return window.size == Size{3, 3} && window.stride == Size{1, 1} && window.dilation == Size{1, 1} &&
         sweep.input.channels % kLineFloats == 0 && sweep.output.channels % kLineFloats == 0;
}

/// Smaller windows would save too little, and outputs that leave half of a panel empty lose it again.
bool suits_stem(const Sweep& sweep) {
  const Window& window = sweep.window;
  return window.size.height == window.size.width && window.size.height >= 6 && window.size.height <= 2 * kStemTaps &&
         window.stride.height == 2 && window.dilation == Size{1, 1} &&
         sweep.output.channels % PackedLayout(1, 1).panel_width() == 0;
}

double winograd_cost(const Sweep& sweep, int tile) {
  const MapShape& output = sweep.output;
  const auto tiles = static_cast<double>(tiles_of(output, tile).pixels());
  const double pairs = 1.0 * sweep.input.channels * output.channels;
  const double channels = sweep.input.channels + output.channels;
  return (tile + 2) * (tile + 2) * (tiles * (pairs + kTransformCost * channels) + kWeightCost * pairs);
}

double direct_cost(const Sweep& sweep) {
  return (sweep.output.pixels() + kWeightCost) * sweep.window.taps() * sweep.input.channels * sweep.output.channels;
}

Method choose_method(const Sweep& sweep, int groups) {
  if (groups == 1 && sweep.is_pointwise() && sweep.output.channels <= kNarrowOutputs && sweep.input.channels % 64 == 0)
    return Method::narrow;
  const bool reads_picture =
      sweep.input.channels <= 4 && sweep.output.channels % 8 == 0 && sweep.output.area() >= 64 * 64;
  if (groups == 1 && reads_picture && suits_stem(sweep)) return Method::stem;
  // oneDNN has a kernel of its own for the other layers that read a picture.
  Method best = groups > 1 || reads_picture ? Method::onednn : Method::direct;
  if (!suits_winograd(sweep)) return best;
  double least = direct_cost(sweep);
  for (const Method method : {Method::winograd_4, Method::winograd_5, Method::winograd_6}) {
    if (const double cost = winograd_cost(sweep, Algorithm{method}.tile()); cost < least) {
      best = method;
      least = cost;
    }
  }
  return best;
}

/// All but plain floats scale each row of inputs first, which only enough outputs repay.
Operands choose_operands(const Workload& workload, Method method, const Processor& processor) {
  if (workload.groups > 1 || method == Method::onednn) return Operands::floats;
  if (method == Method::stem)
    return workload.rough_bits > 0 && workload.quantized_bits == 0 && processor.dots_int16 ? Operands::int16
                                                                                           : Operands::floats;
  const int inputs = workload.sweep.input.channels;
  const int outputs = workload.sweep.output.channels;
  const int depth = method == Method::direct ? inputs * workload.sweep.window.taps() : inputs;
  if ((workload.quantized_bits > 0 || workload.rough_bits > 0) && depth >= 32 && outputs >= 32) {
    if (workload.quantized_bits == 7 && method == Method::direct && processor.pairs_bytes()) return Operands::int7;
    const bool takes_bytes = workload.quantized_bits > 0 || workload.rough_bits == 8;
    if (takes_bytes && method == Method::direct && processor.dots_bytes) return Operands::int8;
    if (workload.rough_bits == 8 && method == Method::direct && processor.dots_byte_pairs) return Operands::small_int8;
    if (processor.dots_int16) return Operands::int16;
  }
  const bool pairs = processor.adds_apart && depth % kLineFloats == 0 && depth >= 128 && outputs >= 128;
  return pairs ? Operands::paired : Operands::floats;
}

/// On a small map, large weights are read once for each picture, and finishing their transform costs little more.
bool is_better_compact(const Workload& workload, const Algorithm& algorithm) {
  const auto& [input, output, window] = workload.sweep;
  return algorithm.tile() > 0 && !are_integers(algorithm.operands) && workload.groups == 1 && output.batch == 1 &&
         std::min(input.channels, output.channels) >= 256 && tiles_of(output, algorithm.tile()).pixels() <= 180;
}

}  // namespace

bool is_streamed(const MapShape& shape, const float* output, const Epilogue& epilogue) {
  constexpr std::ptrdiff_t kFewestValues = 1 << 23;
  const bool in_whole_lines = shape.channels % kLineFloats == 0 &&
                              reinterpret_cast<std::uintptr_t>(output) % (kLineFloats * sizeof(float)) == 0;
  return shape.values() >= kFewestValues && in_whole_lines && epilogue.residual != output &&
         epilogue.activation.curve == Activation::Curve::none;
}

Buffer padded_bias(const Filter& filter, int multiple) {
  Buffer bias(round_up(filter.outputs, multiple));
  std::fill_n(bias.data(), bias.size(), 0.0F);
  if (filter.bias != nullptr) std::copy_n(filter.bias, filter.outputs, bias.data());
  return bias;
}

int Algorithm::tile() const {
  return method == Method::winograd_4 ? 4 : method == Method::winograd_5 ? 5 : method == Method::winograd_6 ? 6 : 0;
}

std::string to_string(const Algorithm& algorithm) {
  constexpr std::array kOperands = {"", " paired", " bf16", " int16", " int8", " int7", " small int8"};
  constexpr std::array kMethods = {"direct",          "Winograd F(4,3)", "Winograd F(5,3)", "Winograd F(6,3)",
                                   "Winograd F(5,4)", "narrow",          "depthwise",       "oneDNN"};
  return std::string(kMethods[static_cast<int>(algorithm.method)]) + kOperands[static_cast<int>(algorithm.operands)] +
         (algorithm.compact ? " compact" : "");
}

Algorithm choose_algorithm(const Workload& workload, const Processor& processor) {
  const Sweep& sweep = workload.sweep;
  if (workload.groups > 1 && workload.groups == sweep.input.channels && workload.groups == sweep.output.channels) {
    return {Method::depthwise};
  }
  // Narrow layers gain little from fewer bits, and are the ones that read pixels or give scores.
  if (std::min(sweep.input.channels, sweep.output.channels) >= 32) {
    if (workload.quantized_bits > 0 && workload.groups == 1 && processor.has_amx)
      return {Method::onednn, Operands::int8};
    if (workload.bf16) return {Method::onednn, Operands::bf16};
  }
  const Method method = choose_method(sweep, workload.groups);
  const Algorithm algorithm{method, choose_operands(workload, method, processor)};
  return is_better_compact(workload, algorithm) ? Algorithm{method, Operands::floats, true} : algorithm;
}

std::unique_ptr<Convolution> pack_convolution(const Filter& filter, const Algorithm& algorithm) {
  switch (algorithm.method) {
    case Method::direct: return pack_direct(filter, algorithm.operands);
    case Method::stem: return pack_stem(filter, algorithm.operands);
    case Method::narrow: return pack_narrow(filter);
    case Method::depthwise: return pack_depthwise(filter);
    case Method::onednn: return pack_onednn(filter, algorithm.operands);
    default: return pack_winograd(filter, algorithm);
  }
}

}  // namespace detport::kernels
