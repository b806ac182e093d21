#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "kernels/convolution.h"
#include "kernels/sparse.h"

namespace detport::kernels {
namespace {

/// Whether the inputs of each output pixel already lie in a row, and those rows one after another.
bool reads_in_place(const Sweep& sweep) {
  const Window& window = sweep.window;
  if (window.padding != Size{} || window.dilation != Size{1, 1}) return false;
  return sweep.is_pointwise() || (window.size == sweep.input.size && sweep.output.area() == 1);
}

/// The share of the inputs that are larger than `zero`, from a sample that depends on the shape alone.
double estimate_density(const MapShape& shape, const float* input, float zero) {
  constexpr std::ptrdiff_t kScatter = 2654435761;  // A prime, so the samples fall in step with no row or channel.
  const std::ptrdiff_t lines = shape.values() / kLineFloats;
  const std::ptrdiff_t samples = std::clamp<std::ptrdiff_t>(lines / 256, 16, 128);
  std::ptrdiff_t present = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const float* line = input + sample * kScatter % lines * kLineFloats;
    present += std::count_if(line, line + kLineFloats, [=](float value) { return std::abs(value) > zero; });
  }
  return static_cast<double>(present) / static_cast<double>(samples * kLineFloats);
}

class DirectConvolution final : public Direct {
 public:
  DirectConvolution(const Filter& filter, Operands operands)
      : operands_(operands),
        layout_(filter.taps * filter.inputs, filter.outputs),
        weights_(layout_.size()),
        bias_(padded_bias(filter, layout_.panel_width())) {
    parallel_for(layout_.panels(), [&](std::int64_t panel, int) { pack_panel(filter, panel); });
    if (operands == Operands::floats) return;
    scaled_.emplace(std::exchange(weights_, {}), layout_, 1, layout_.size(), operands,
                    are_integers(operands) ? filter.quantization : std::nullopt);
  }

  void run(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output) const override {
    run_and_fetch(sweep, input, epilogue, output, {});
  }

  void run_and_fetch(const Sweep& sweep, const float* input, const Epilogue& epilogue, float* output,
                     std::span<const float> later) const override {
    const int panel_unit = sparse_panels(layout_, scaled_ ? &(*scaled_)[0] : nullptr, sweep.input.channels);
    const bool sparse = panel_unit > 0 && sparse_is_faster(sweep, input);
    const TaskGrid grid(sweep.output.pixels(), block_rows(sparse), strip_rows(operands_), layout_.panels(),
                        sparse ? panel_unit : 1, divide_up(fewest_columns(), layout_.panel_width()));
    const PackedLayout& words = scaled_ ? (*scaled_)[0].layout : layout_;
    const bool streams =
        (sparse || words.depth() <= words.block_depth()) && is_streamed(sweep.output, output, epilogue);
    (grid.is_tapered() ? parallel_for : parallel_by_shares)(grid.size(), [&](std::int64_t task, int) {
      const Range pixels = grid.rows(task);
      const Range fetched = part_of(std::ssize(later), grid.size(), task);
      const Product product{.left = input,
                            .rows = static_cast<int>(pixels.size()),
                            .right = weights_.data(),
                            .panels = grid.panels(task),
                            .bias = bias_.data(),
                            .epilogue = epilogue,
                            .first_pixel = pixels.first,
                            .output = output + pixels.first * layout_.columns(),
                            .output_stride = layout_.columns(),
                            .streams = streams,
                            .later = later.subspan(fetched.first, fetched.size())};
      if (!sparse) return multiply_dense(sweep, product);
      scaled_ ? multiply_sparse((*scaled_)[0], sweep, product) : multiply_sparse(layout_, sweep, product);
    });
  }

 private:
  /// Each part of the columns reads and scales the inputs again, which weighs more beside a faster product.
  int fewest_columns() const { return are_integers(operands_) ? 512 : 256; }

  /// Each multiply-add of the sparse product costs more, and so does finding the zeros, which all outputs share.
  bool sparse_is_faster(const Sweep& sweep, const float* input) const {
    constexpr std::ptrdiff_t kFewestPixels = 32;
    if (sweep.output.pixels() < kFewestPixels) return false;
    const std::optional<Grid> grid = scaled_ ? (*scaled_)[0].grid : std::nullopt;
    const double density = estimate_density(sweep.input, input, grid ? grid->step / 2 : 0);
    // Any of its integers makes a word count.
    const double words = 1 - std::pow(1 - density, values_in_word(operands_));
    return 1.3 * words + 0.08 + 12.0 / sweep.output.channels < dense_cost();
  }

  /// Of a word, beside the plain product's.
  double dense_cost() const {
    switch (operands_) {
      case Operands::floats: return 1;
      case Operands::int16: return 1.1;
      case Operands::int7: return 0.75;
      default: return 0.9;
    }
  }

  /// Weights that fit no near cache must serve more rows each time they are read.
  int block_rows(bool sparse) const {
    if (!sparse && are_integers(operands_) && layout_.size() > 4 << 20) return 44 * kGemmRows;
    return sparse || layout_.size() > 64 * 1024 ? 28 * kGemmRows : 10 * kGemmRows;
  }

  void multiply_dense(const Sweep& sweep, Product product) const {
    if (reads_in_place(sweep)) {
      product.left_stride = layout_.depth();
      product.left += product.first_pixel * product.left_stride;
      product.next_left = product.left + product.rows * product.left_stride;
    } else if (scaled_ && sweep.input.channels % (kLineWords * values_in_word(operands_)) == 0) {
      product.windows = &sweep;
    } else {
      product.left_stride = round_up(layout_.depth(), kLineFloats) | kLineFloats;  // Odd lines spread over the cache.
      float* rows = thread_scratch(product.rows * product.left_stride);
      for (int row = 0; row < product.rows; ++row) {
        gather_window(sweep, product.left, pixel_at(sweep.output, product.first_pixel + row),
                      rows + row * product.left_stride);
      }
      product.left = rows;
    }
    scaled_ ? multiply((*scaled_)[0], product) : multiply(layout_, product);
  }

  /// The depth runs tap by tap, as gather_window copies it: with 64 inputs, input 5 of tap 4 is row 261.
  void pack_panel(const Filter& filter, int panel) {
    const int first = panel * layout_.panel_width();
    const int count = std::min(layout_.panel_width(), filter.outputs - first);
    for (int input = 0; input < filter.inputs; ++input) {
      for (int tap = 0; tap < filter.taps; ++tap) {
        float* row = weights_.data() + layout_.offset(tap * filter.inputs + input, panel);
        for (int i = 0; i < count; ++i) row[i] = filter.at(first + i, input, tap);
        std::fill(row + count, row + layout_.panel_width(), 0.0F);
      }
    }
  }

  Operands operands_;
  PackedLayout layout_;
  Buffer weights_;  ///< Plain floats, unless they are scaled.
  std::optional<ScaledMatrices> scaled_;
  Buffer bias_;
};

}  // namespace

void gather_window(const Sweep& sweep, const float* input, const Pixel& at, float* row) {
  const Window& window = sweep.window;
  const int channels = sweep.input.channels;
  const int left = window.column(at.column, 0);
  const bool whole_rows = window.dilation.width == 1 && left >= 0 && left + window.size.width <= sweep.input.size.width;
  const int run = whole_rows ? window.size.width : 1;
  for (int y = 0; y < window.size.height; ++y) {
    for (int x = 0; x < window.size.width; x += run) {
      const float* taps = find_pixel(input, sweep.input, tap_of(window, at, y, x));
      row = taps != nullptr ? std::copy_n(taps, run * channels, row) : std::fill_n(row, run * channels, 0.0F);
    }
  }
}

std::unique_ptr<Convolution> pack_direct(const Filter& filter, Operands operands) {
  return std::make_unique<DirectConvolution>(filter, operands);
}

}  // namespace detport::kernels
