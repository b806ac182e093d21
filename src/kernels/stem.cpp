// A wide window over a picture, at a stride of 2. The even and the odd rows each see 4 taps at a stride of 1, so
// Winograd's F(5,4) applies down the columns: five rows of outputs take 8 products with two rows of taps, where 7x7
// taps would take 35 with one. A transformed line has the even and the odd rows' values in turn, and a product reads
// its overlapping windows where they lie. As 16-bit integers, two such values make a word.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "base/parallel.h"
#include "kernels/scaled_gemm.h"
#include "kernels/stem_lines.h"
#include "kernels/winograd.h"

namespace detport::kernels {
namespace {

class StemConvolution final : public Convolution {
 public:
  StemConvolution(const Filter& filter, Operands operands)
      : side_(static_cast<int>(std::lround(std::sqrt(filter.taps)))),
        word_values_(values_in_word(operands)),
        depth_(2 * side_ * filter.inputs / word_values_),
        outputs_(filter.outputs),
        has_dot_(this_processor().dots_bytes),
        weights_(std::size_t{1} * kMatrices.kPoints * outputs_ * depth_),
        bias_(padded_bias(filter, 1)) {
    const int width = PackedLayout(1, 1).panel_width();
    for (int point = 0; point < kMatrices.kPoints; ++point) {
      for (int output = 0; output < outputs_; ++output) {
        std::vector<float> words = transformed_weights(filter, point, output);
        if (word_values_ > 1) steps_.push_back(round_column(words));
        float* panel = weights_.data() + std::ptrdiff_t{point * outputs_ + output - output % width} * depth_;
        for (int k = 0; k < depth_; ++k) panel[k * width + output % width] = words[k];
      }
    }
  }

  void run(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output) const override {
    const std::ptrdiff_t tiles = divide_up(sweep.output.size.height, kStemTile);
    parallel_by_shares(sweep.output.batch * tiles, [&](std::int64_t tile, int) {
      run_tile(sweep, input, {static_cast<int>(tile / tiles), static_cast<int>(tile % tiles * kStemTile), 0}, epilogue,
               output);
    });
  }

 private:
  static constexpr auto& kMatrices = kWinograd<kStemTile, kStemTaps>;

  /// With 3 inputs, value 9 is for the odd rows' second column of taps, and its second input.
  std::vector<float> transformed_weights(const Filter& filter, int point, int output) const {
    std::vector<float> values(std::size_t{2} * side_ * filter.inputs);
    for (int k = 0; k < std::ssize(values); ++k) {
      double sum = 0;
      for (int y = k % 2; y < side_; y += 2)
        sum += kMatrices.filter[point][y / 2] *
               filter.at(output, k / 2 % filter.inputs, y * side_ + k / 2 / filter.inputs);
      values[k] = static_cast<float>(sum);
    }
    return values;
  }

  /// Turns floats into int16 where they lie, and returns their step. It keeps any sum with a line within 32 bits.
  static float round_column(std::vector<float>& values) {
    constexpr float kLargestTotal = 0x1p31F / kLargestInt16 - 1000;
    float largest = 1e-30F;
    float total = 0;
    for (const float value : values) {
      largest = std::max(largest, std::abs(value));
      total += std::abs(value);
    }
    const float step = std::max(largest / kLargestInt16, total / kLargestTotal);
    const auto bits = [&](std::size_t k) { return static_cast<std::uint32_t>(std::lround(values[k] / step)) & 0xFFFF; };
    for (std::size_t k = 0; k < values.size(); k += 2)
      values[k / 2] = std::bit_cast<float>(bits(k) | bits(k + 1) << 16);
    return step;
  }

  void run_tile(const Sweep& sweep, const float* input, Pixel corner, const Epilogue& epilogue, float* output) const {
    constexpr int kColumnsAtOnce = 4 * kTallRows;
    const Window& window = sweep.window;
    const std::ptrdiff_t pixel_size = 2 * sweep.input.channels;
    const int width = sweep.output.size.width;
    const int beyond = std::max(window.column(width + kTallRows, side_), sweep.input.size.width);
    const std::ptrdiff_t filled =
        round_up((window.padding.width + beyond) * pixel_size + 2 * kLineFloats, 2 * kLineFloats);
    const std::ptrdiff_t line = filled + kLineFloats;
    const std::ptrdiff_t slot = (kColumnsAtOnce * outputs_) | kLineFloats;
    float* lines = thread_scratch(kMatrices.kPoints * (line + slot));
    float* products = lines + kMatrices.kPoints * line;

    const std::ptrdiff_t before = window.padding.width * pixel_size;
    for (float* one = lines; one < products; one += line) {
      std::fill_n(one, before, 0.0F);
      std::fill(one + before + sweep.input.size.width * pixel_size, one + line, 0.0F);
    }
    kernels_.transform_rows(input, sweep.input, {corner.image, window.row(corner.row, 0), 0}, line, lines + before);
    std::array<float, kMatrices.kPoints> line_steps = {};
    for (int point = 0; point < kMatrices.kPoints && word_values_ > 1; ++point)
      line_steps[point] = kernels_.round_line(lines + point * line, filled);

    const std::ptrdiff_t step = window.stride.width * pixel_size / word_values_;
    for (; corner.column < width; corner.column += kColumnsAtOnce) {
      const int columns = std::min(kColumnsAtOnce, width - corner.column);
      for (std::ptrdiff_t point = 0; point < kMatrices.kPoints; ++point) {
        const WindowProduct product{.line = lines + point * line + corner.column * step,
                                    .step = step,
                                    .windows = columns,
                                    .depth = depth_,
                                    .weights = weights_.data() + point * outputs_ * depth_,
                                    .columns = outputs_,
                                    .output = products + point * slot,
                                    .column_steps = steps_.empty() ? nullptr : &steps_[point * outputs_],
                                    .line_step = line_steps[point],
                                    .has_dot = has_dot_};
        kernels_.multiply_line(product);
      }
      kernels_.finish_columns(products, slot, columns, bias_.data(), epilogue, sweep.output, corner, output);
    }
  }

  StemKernels kernels_ = stem_kernels();
  int side_;
  int word_values_;
  int depth_;  ///< In words.
  int outputs_;
  bool has_dot_;
  Buffer weights_;
  std::vector<float> steps_;  ///< Of integer weights, for each point and output.
  Buffer bias_;
};

}  // namespace

std::unique_ptr<Convolution> pack_stem(const Filter& filter, Operands operands) {
  return std::make_unique<StemConvolution>(filter, operands);
}

}  // namespace detport::kernels
