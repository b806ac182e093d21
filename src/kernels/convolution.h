#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "kernels/activation.h"
#include "kernels/buffer.h"
#include "kernels/maps.h"
#include "kernels/processor.h"

namespace detport::kernels {

/// What a quantised layer has in place of float weights.
struct Quantization {
  const std::int8_t* weights = nullptr;
  const float* steps = nullptr;  ///< For each output, what its weights are multiples of.
  Grid input;
};

/// The weights of a convolution where they lie, in whatever order. Taps are numbered row by row.
struct Filter {
  const float* weights = nullptr;
  const float* bias = nullptr;  ///< One for each output; null for zeros.
  int outputs = 0;
  int inputs = 0;  ///< Of one group.
  int taps = 1;
  int groups = 1;
  std::ptrdiff_t output_stride = 0;
  std::ptrdiff_t input_stride = 0;  ///< Taps are always neighbours.
  std::optional<Quantization> quantization;

  float at(int output, int input, int tap) const {
    const std::ptrdiff_t index = output * output_stride + input * input_stride + tap;
    return quantization ? quantization->weights[index] * quantization->steps[output] : weights[index];
  }
};

/// What happens to a convolution's sums, after the bias and before they are stored.
struct Epilogue {
  const float* residual = nullptr;       ///< Maps to add. They may be the output itself, if not rearranged.
  const int* residual_pixels = nullptr;  ///< For each output pixel, the residual's; null for the same one.
  Activation activation;

  const float* residual_at(std::ptrdiff_t pixel, int channels) const {
    if (residual == nullptr) return nullptr;
    return residual + (residual_pixels != nullptr ? residual_pixels[pixel] : pixel) * channels;
  }
};

/// Whether an output is better written past the caches: it would not stay there, and no step of its own reads it again.
bool is_streamed(const MapShape& shape, const float* output, const Epilogue& epilogue);

inline constexpr int kStemTile = 5;
inline constexpr int kStemTaps = 4;
inline constexpr int kNarrowOutputs = 4;  ///< The most that Method::narrow takes.

enum class Method {
  /// A matrix product over the taps, which skips zeros in the input if there are many. One group; finite weights.
  direct,
  winograd_4,  ///< F(4,3): 3x3 taps, no stride or dilation, and channels in multiples of 16.
  winograd_5,
  winograd_6,
  stem,  ///< F(5,4) down the columns: square taps up to 8x8, rows at a stride of 2, and outputs that fill whole panels.
  narrow,     ///< A dot product for each output, where they are too few for a panel. Pointwise, with one group and
              ///< inputs in multiples of 16.
  depthwise,  ///< One input and one output in each group.
  onednn,     ///< Any convolution.
};

/// What a method's products multiply. Maps are always floats. Integers need one group, and round the input to a
/// quantised filter's grid; with any other operands, that is left to the caller.
enum class Operands {
  floats,
  /// Floats, with a quarter of the multiplications traded for additions (scaled_gemm.h). For direct and Winograd, with
  /// one group and inputs in multiples of 16.
  paired,
  bf16,   ///< For oneDNN.
  int16,  ///< For direct, Winograd and an unquantised stem. All but a quantised direct product round their operands to
          ///< about 13 bits.
  int8,   ///< For direct; and with a quantised filter for oneDNN, which saturates unless the processor dots bytes.
  int7,   ///< Bytes, paired as floats are. For direct, with a grid of 7 bits and weights within kLargestInt7.
  small_int8,  ///< Bytes so small that their products are summed in 16 bits. For direct, unquantised.
};

inline constexpr int kLargestInt7 = 63;

inline bool are_integers(Operands operands) { return operands >= Operands::int16; }

struct Algorithm {
  Method method = Method::direct;
  Operands operands = Operands::floats;
  /// For Winograd on floats of one group: the weights are kept transformed along one axis, in under half the memory.
  bool compact = false;

  /// Winograd's m, or zero.
  int tile() const;
  bool operator==(const Algorithm&) const = default;
};

std::string to_string(const Algorithm& algorithm);

/// What is known of a convolution before it runs.
struct Workload {
  Sweep sweep;
  int groups = 1;
  bool bf16 = false;       ///< Rounding to bfloat16 is allowed.
  int quantized_bits = 0;  ///< Of a quantised filter and its grid: 8 or 7.
  int rough_bits = 0;      ///< Rounding to integers of 16 or 8 bits is allowed, though the filter is not quantised.
};

/// The fastest on such a processor. It does not depend on the number of threads.
Algorithm choose_algorithm(const Workload& workload, const Processor& processor = this_processor());

/// A convolution with its weights packed for one method. It runs on maps of any size, from any number of threads.
class Convolution {
 public:
  virtual ~Convolution() = default;

  /// Runs in parallel. The output overlaps no input but the residual.
  virtual void run(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output) const = 0;
};

/// What Method::direct packs.
class Direct : public Convolution {
 public:
  /// Like run(). Meanwhile it brings `later` into a near cache, for which memory would otherwise be idle.
  virtual void run_and_fetch(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output,
                             std::span<const float> later) const = 0;
};

/// Writes one row of a map, on the calling thread.
using RowSource = std::function<void(int row, float* values)>;

/// What Method::depthwise packs.
class Depthwise : public Convolution {
 public:
  /// Like run(), for one map that is never stored: each row is asked for just before it is needed, and so is still in
  /// a near cache. Threads whose windows meet ask for the same rows.
  virtual void run_on_rows(const Sweep& sweep, const RowSource& source, const Epilogue& epilogue,
                           float* output) const = 0;
};

/// Packs in parallel. The filter is not needed afterwards.
std::unique_ptr<Convolution> pack_convolution(const Filter& filter, const Algorithm& algorithm);

/// Copies what the window sees at one output pixel, tap by tap.
void gather_window(const Sweep& sweep, const float* input, const Pixel& at, float* row);

// The convolutions behind pack_convolution, one file for each, and what they share.

std::unique_ptr<Convolution> pack_direct(const Filter& filter, Operands operands);
std::unique_ptr<Convolution> pack_winograd(const Filter& filter, const Algorithm& algorithm);
std::unique_ptr<Convolution> pack_stem(const Filter& filter, Operands operands);
std::unique_ptr<Convolution> pack_narrow(const Filter& filter);
std::unique_ptr<Convolution> pack_depthwise(const Filter& filter);
std::unique_ptr<Convolution> pack_onednn(const Filter& filter, Operands operands);

/// The filter's bias, with zeros up to a multiple.
Buffer padded_bias(const Filter& filter, int multiple);

}  // namespace detport::kernels
