#pragma once

#include <optional>
#include <vector>

#include "kernels/gemm.h"

// Matrix products that scale both operands first, to multiply them as integers or in pairs.
//
// Pairing is Winograd's rule of 1968: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. The last two terms belong
// to a row or a column alone, so a multiplication becomes two additions, which other units of the processor can do.
// The sums lose nothing only if a and b are of one size. So each input gets a factor that evens out the weights, and
// each row and column one that brings it to a fixed length. For integers, those lengths also rule out overflow.
namespace detport::kernels {

/// Words are packed in lines of so many, and neighbours make pairs. With n values in a word, a line holds
/// 16 n values, and word i has the values i, i + 16 and so on, the first in its lowest bits.
inline constexpr int kLineWords = 16;

/// Floats are paired for half of the columns, since more would need more registers. The vectors of a panel take turns.
constexpr bool is_paired(int pair, int vector) { return (pair + vector) % 2 == 1; }

// Of int16 operands, two values add up within 16 bits, and the dot product of two blocks stays within 32.
inline constexpr float kLargestInt16 = 16000;
inline constexpr float kLongestInt16 = 46000;
/// Of two paired int7 on the left, the first is raised by this and the second lowered. Their sums with the weights
/// then fit an unsigned and a signed byte.
inline constexpr int kPairShift = 64;
/// Without an instruction that dots four bytes, the two halves of so many words are each summed in 16 bits.
inline constexpr int kRunWords = 8;
/// Of small_int8, the 16 values in one half of a run are no longer than this. Rounding adds 2 at most, and 181 squared
/// fits. Two weights in one half of a word add up to 128 at most, so that their products with unsigned bytes fit too.
inline constexpr float kLongestHalf = 179;
/// Bytes that are scaled, where there is no grid, lie on this one.
inline constexpr Grid kSignedBytes{.low = -128};

constexpr int values_in_word(Operands operands) {
  return operands >= Operands::int8 ? 4 : operands == Operands::int16 ? 2 : 1;
}

/// One right-hand matrix: its value at row k and column c is word(k, c) * inputs[k] * columns[c].
struct ScaledMatrix {
  PackedLayout layout;  ///< Of the words.
  int depth = 0;        ///< In values.
  Operands operands = Operands::paired;
  bool has_dot = false;  ///< One instruction multiplies and accumulates integers.
  bool pairs_int16 = false;
  std::optional<Grid> grid;  ///< Of a quantised left operand. There are then no factors for the inputs.
  float* words = nullptr;
  float* inputs = nullptr;
  float* columns = nullptr;
  /// For each block of the depth and each column, the word with which its sums start. Sums of floats end with it too,
  /// and it is half of their terms: they then stay smaller on the way, and round less.
  float* starts = nullptr;
  float* paired_starts = nullptr;  ///< Likewise, for the rows of int7 that are paired.
  float* run_starts = nullptr;     ///< Likewise, for the halves of each run of small_int8. In the order of the words.

  int word_values() const { return values_in_word(operands); }
  int padded_columns() const { return layout.panels() * layout.panel_width(); }
};

/// Scaled matrices of one shape, one after another in memory.
class ScaledMatrices {
 public:
  /// Takes `count` packed matrices of floats, `stride` apart, and scales them in parallel. With a quantisation they
  /// hold multiples of its steps, and products round their left operand to its grid, and are exact.
  ScaledMatrices(Buffer packed, const PackedLayout& layout, int count, std::ptrdiff_t stride, Operands operands,
                 const std::optional<Quantization>& quantization = {});

  const ScaledMatrix& operator[](std::ptrdiff_t index) const { return matrices_[index]; }

 private:
  Buffer words_;
  Buffer factors_;
  std::vector<ScaledMatrix> matrices_;
};

/// Like the plain product, with `product.right` taken from the matrix.
void multiply(const ScaledMatrix& right, Product product);

}  // namespace detport::kernels
