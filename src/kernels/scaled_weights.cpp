// Scaling and packing the right-hand matrices of scaled products.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "kernels/scaled_gemm.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scaled_weights.cpp"
#include <hwy/foreach_target.h>

#include "kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

/// The floats that are to be scaled.
class Source {
 public:
  Source(const float* packed, const PackedLayout& layout) : packed_(packed), rows_(layout.depth()) {
    for (int k = 0; k < layout.depth(); ++k)
      rows_[k] = {layout.offset(k, 0), layout.offset(k, 1) - layout.offset(k, 0)};
  }

  HWY_INLINE Vector at(int k, std::ptrdiff_t column) const {
    return load(packed_ + rows_[k].first + column / kPanelWidth * rows_[k].second + column % kPanelWidth);
  }

 private:
  const float* packed_;
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> rows_;  ///< Where each starts, and the stride of its panels.
};

/// Zero for what is as good as zero.
HWY_INLINE Vector inverse(Vector size) { return hn::IfThenElseZero(size > splat(1e-30F), splat(1) / size); }

/// Sets the inputs' factors to the lengths of the rows, once each column has a largest value of one, and the columns'
/// factors to those values. Returns the inverses of the former.
std::vector<float> even_out(const Source& source, const ScaledMatrix& matrix) {
  std::vector<float> squares(std::size_t{1} * matrix.depth * kLanes);
  for (int column = 0; column < matrix.padded_columns(); column += kLanes) {
    Vector largest = splat(0);
    for (int k = 0; k < matrix.depth; ++k) largest = hn::Max(largest, hn::Abs(source.at(k, column)));
    store(largest, matrix.columns + column);
    const Vector scale = inverse(largest);
    for (int k = 0; k < matrix.depth; ++k) {
      const Vector value = source.at(k, column) * scale;
      store(hn::MulAdd(value, value, load(&squares[k * kLanes])), &squares[k * kLanes]);
    }
  }
  std::vector<float> inverses(matrix.depth);
  for (int k = 0; k < matrix.depth; ++k) {
    matrix.inputs[k] = std::sqrt(hn::GetLane(hn::SumOfLanes(Floats(), load(&squares[k * kLanes]))));
    inverses[k] = matrix.inputs[k] > 0 ? 1 / matrix.inputs[k] : 0;
  }
  return inverses;
}

/// The least unit in which a column's values, which `at` gives, are small_int8.
template <typename Values>
HWY_INLINE Vector small_unit(int depth, const Values& at) {
  Vector longest = splat(0);
  Vector largest = splat(0);
  for (int pairs = 0; pairs < depth; pairs += 2 * kLineWords) {
    for (int first = pairs; first < pairs + kLineWords; first += kRunWords) {
      Vector squares = splat(0);
      for (int k = first; k < std::min(first + kRunWords, depth); ++k) {
        const Vector a = at(k);
        const Vector b = k + kLineWords < depth ? at(k + kLineWords) : splat(0);
        squares += a * a + b * b;
        largest = hn::Max(hn::Max(largest, hn::Abs(a + b)), hn::Max(hn::Abs(a), hn::Abs(b)));
      }
      longest = hn::Max(longest, squares);
    }
  }
  return hn::Max(hn::Sqrt(longest) / splat(kLongestHalf), largest / splat(kSignedBytes.high()));
}

/// Scales the columns' factors so that the longest block of each column has the size that its operands allow.
void fit_columns(const Source& source, const ScaledMatrix& matrix, const std::vector<float>& per_input) {
  const int block = matrix.layout.block_depth() * matrix.word_values();
  for (int column = 0; column < matrix.padded_columns(); column += kLanes) {
    const Vector scale = inverse(load(matrix.columns + column));
    const auto at = [&](int k) HWY_ATTR { return source.at(k, column) * scale * splat(per_input[k]); };
    if (matrix.operands == Operands::small_int8) {
      store(load(matrix.columns + column) * small_unit(matrix.depth, at), matrix.columns + column);
      continue;
    }
    Vector longest = splat(0);
    Vector largest = splat(0);
    for (int first = 0; first < matrix.depth; first += block) {
      Vector squares = splat(0);
      for (int k = first; k < std::min(first + block, matrix.depth); ++k) {
        const Vector value = at(k);
        squares += value * value;
        largest = hn::Max(largest, value * value);
      }
      longest = hn::Max(longest, squares);
    }
    Vector unit = hn::Sqrt(longest);
    if (matrix.operands == Operands::int16)
      unit = hn::Max(unit / splat(kLongestInt16), hn::Sqrt(largest) / splat(kLargestInt16));
    if (matrix.operands == Operands::int8) unit = hn::Sqrt(largest) / splat(kSignedBytes.high());
    store(load(matrix.columns + column) * unit, matrix.columns + column);
  }
}

/// What two words that make a pair take from the start of their column's sums.
template <int kValues>
HWY_INLINE Vector take_pair(const ScaledMatrix& matrix, int pair, int column, Vector first, Vector second,
                            Vector start) {
  if constexpr (kValues == 1) {
    return is_paired(pair, column / kLanes) ? hn::NegMulAdd(first, second, start) : start;
  } else if constexpr (kValues == 2) {
    return matrix.pairs_int16 ? as_words(as_integers(start) - as_integers(dot<2>(first, second))) : start;
  } else {  // Each byte on the left is off by the same amount.
    const hn::RebindToSigned<Floats> integers;
    const Vector ones = as_words(hn::Set(integers, 0x01010101));
    const auto sum = as_integers(add_integers(dot<4>(ones, first), dot<4>(ones, second)));
    return as_words(as_integers(start) + sum * hn::Set(integers, matrix.grid.value_or(kSignedBytes).low - kLowestByte));
  }
}

/// What they take besides, in the rows of int7 that are paired.
HWY_INLINE Vector take_shifted_pair(Vector first, Vector second, Vector start) {
  const Vector shifts = as_words(hn::Set(hn::RebindToSigned<Floats>(), 0x01010101 * kPairShift));
  return as_words(as_integers(start) - as_integers(dot<4>(first, second)) - as_integers(dot<4>(shifts, first)) +
                  as_integers(dot<4>(shifts, second)));
}

/// Floats may be written where they are read.
template <int kValues>
void write_words(const Source& source, const ScaledMatrix& matrix, const std::vector<float>& per_input) {
  const PackedLayout& layout = matrix.layout;
  for (int column = 0; column < matrix.padded_columns(); column += kLanes) {
    const Vector scale = inverse(load(matrix.columns + column));
    const auto word_at = [&](int word) HWY_ATTR {
      Vector parts[kValues];
      for (int part = 0; part < kValues; ++part) {
        const int k = (word / kLineWords * kValues + part) * kLineWords + word % kLineWords;
        parts[part] = k < matrix.depth ? source.at(k, column) * scale * splat(per_input[k]) : splat(0);
        if constexpr (kValues > 1) parts[part] += splat(kRounder);
      }
      return join(parts);
    };
    float* starts = matrix.starts + column;
    for (int block = 0; block < layout.depth(); block += layout.block_depth(), starts += matrix.padded_columns()) {
      float* words = matrix.words + layout.offset(block, column / kPanelWidth) + column % kPanelWidth;
      Vector start = splat(0);
      Vector paired = splat(0);
      for (int word = 0; word < std::min(layout.block_depth(), layout.depth() - block); word += 2) {
        const Vector first = word_at(block + word);
        const Vector second = word_at(block + word + 1);
        store(first, words + word * kPanelWidth);
        store(second, words + (word + 1) * kPanelWidth);
        start = take_pair<kValues>(matrix, word / 2, column, first, second, start);
        if (matrix.paired_starts != nullptr) paired = take_shifted_pair(first, second, paired);
      }
      if (matrix.paired_starts != nullptr)
        store(add_integers(start, paired), matrix.paired_starts + (starts - matrix.starts));
      store(kValues == 1 ? start * splat(0.5F) : start, starts);
    }
  }
}

/// Each byte on the left is 128 too large. A half's sum may wrap around on the way, and is right in the end.
void write_run_starts(const ScaledMatrix& matrix) {
  const hn::RebindToSigned<Floats> integers;
  const Vector lower = as_words(hn::Set(integers, 0x00008080));
  const Vector upper = as_words(hn::ShiftLeft<16>(as_integers(lower)));
  for (std::ptrdiff_t run = 0; run < matrix.layout.size(); run += std::ptrdiff_t{kRunWords} * kPanelWidth) {
    for (int column = 0; column < kPanelWidth; column += kLanes) {
      Vector halves[2] = {splat(0), splat(0)};
      for (int word = 0; word < kRunWords; ++word) {
        const Vector weights = load(matrix.words + run + word * kPanelWidth + column);
        halves[0] = add_integers(halves[0], dot<4>(lower, weights));
        halves[1] = add_integers(halves[1], dot<4>(upper, weights));
      }
      store(join(halves), matrix.run_starts + run / kRunWords + column);
    }
  }
}

void scale_matrix(const float* packed, const PackedLayout& layout, const float* steps, const ScaledMatrix& matrix) {
  const Source source(packed, layout);
  std::vector<float> per_input(matrix.depth, 1);
  if (steps != nullptr) {
    std::copy_n(steps, layout.columns(), matrix.columns);
  } else {
    per_input = even_out(source, matrix);
    fit_columns(source, matrix, per_input);
  }
  const int values = matrix.word_values();
  (values == 1 ? write_words<1> : values == 2 ? write_words<2> : write_words<4>)(source, matrix, per_input);
  if (matrix.run_starts != nullptr) write_run_starts(matrix);
  for (int column = 0; column < layout.columns(); ++column) matrix.columns[column] *= matrix.grid.value_or(Grid{}).step;
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(scale_matrix);

ScaledMatrices::ScaledMatrices(Buffer packed, const PackedLayout& layout, int count, std::ptrdiff_t stride,
                               Operands operands, const std::optional<Quantization>& quantization) {
  const Processor processor = this_processor();
  // Beside an instruction that accumulates, pairing gains only where other units do its additions.
  const bool pairs_int16 = processor.dots_int16 && (!processor.dots_bytes || processor.adds_apart);
  ScaledMatrix matrix{layout, layout.depth(), operands, processor.dots_bytes, pairs_int16};
  const int values = matrix.word_values();
  matrix.layout = {static_cast<int>(round_up(divide_up(layout.depth(), values), kLineWords)), layout.columns()};
  if (quantization) matrix.grid = quantization->input;

  const float* floats = packed.data();
  const std::ptrdiff_t word_stride = values == 1 ? stride : matrix.layout.size();
  words_ = values == 1 ? std::move(packed) : Buffer(count * word_stride);
  const std::ptrdiff_t inputs = std::ptrdiff_t{matrix.layout.depth()} * values;
  const std::ptrdiff_t blocks = divide_up(matrix.layout.depth(), matrix.layout.block_depth());
  const std::ptrdiff_t other_starts = operands == Operands::int7         ? blocks
                                      : operands == Operands::small_int8 ? matrix.layout.depth() / kRunWords
                                                                         : 0;
  const std::ptrdiff_t factors = inputs + (1 + blocks + other_starts) * matrix.padded_columns();
  factors_ = Buffer(count * factors);
  std::fill_n(factors_.data(), factors_.size(), 0.0F);
  for (int index = 0; index < count; ++index) {
    matrix.words = words_.data() + index * word_stride;
    matrix.inputs = factors_.data() + index * factors;
    matrix.columns = matrix.inputs + inputs;
    matrix.starts = matrix.columns + matrix.padded_columns();
    if (operands == Operands::int7) matrix.paired_starts = matrix.starts + blocks * matrix.padded_columns();
    if (operands == Operands::small_int8) matrix.run_starts = matrix.starts + blocks * matrix.padded_columns();
    matrices_.push_back(matrix);
  }
  parallel_for(count, [&](std::int64_t index, int) {
    HWY_DYNAMIC_DISPATCH(scale_matrix)
    (floats + index * stride, layout, quantization ? quantization->steps : nullptr, matrices_[index]);
  });
}

}  // namespace detport::kernels
#endif
