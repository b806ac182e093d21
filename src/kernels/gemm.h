#pragma once

#include "kernels/convolution.h"
#include "kernels/tasks.h"

// The dense matrix product. Everything here runs on the calling thread.
namespace detport::kernels {

/// The plain product takes this many rows at once.
inline constexpr int kGemmRows = 6;
/// With AVX-512 its strips are tall.
inline constexpr int kTallRows = 12;

/// The rows that a product takes at once.
constexpr int strip_rows(Operands operands, bool tall) {
  if (tall) return operands == Operands::floats || operands == Operands::int8 ? kTallRows : 10;
  return operands == Operands::floats ? kGemmRows : operands == Operands::int16 ? 4 : 5;
}
/// Likewise, on this processor.
int strip_rows(Operands operands);

/// Blocks of the depth are multiples of this, but for the last.
inline constexpr int kDepthUnit = 64;
/// A strip's weights then take 64 KB, at 16 columns in a panel.
inline constexpr int kMaxBlockDepth = 256;

/// Where the values of a right-hand matrix go so that the product reads them in order: in blocks of rows, and within
/// those in panels of columns, as wide as this processor's registers allow. The last panel is filled up with zeros.
///
/// A depth of 300 and 40 columns, in panels of 16, make blocks of 192 and 108 rows with 3 panels each. Row 200 of
/// panel 1 comes after the first block, one panel of the second and 8 rows: at (192 * 3 + 108 + 8) * 16.
class PackedLayout {
 public:
  PackedLayout(int depth, int columns);

  int depth() const { return depth_; }
  int columns() const { return columns_; }
  int panel_width() const { return panel_width_; }
  int panels() const { return panels_; }
  int block_depth() const { return block_depth_; }
  std::ptrdiff_t size() const { return std::ptrdiff_t{depth_} * panels_ * panel_width_; }
  /// Where one row of one panel starts.
  std::ptrdiff_t offset(int row, int panel) const;

 private:
  int depth_;
  int columns_;
  int panel_width_;
  int panels_;
  int block_depth_;
};

/// output = left * right + bias, and then the epilogue.
struct Product {
  const float* left = nullptr;
  std::ptrdiff_t left_stride = 0;
  /// If set, `left` is this sweep's input, and each row is the window of an output pixel. For scaled products, if a
  /// pixel's channels fill whole lines of words.
  const Sweep* windows = nullptr;
  int rows = 0;
  const float* right = nullptr;  ///< Packed.
  Range panels;                  ///< Only these columns are computed.
  const float* bias = nullptr;   ///< Filled up to whole panels; null for zeros.
  Epilogue epilogue;
  std::ptrdiff_t first_pixel = 0;  ///< What the epilogue calls the first row.
  float* output = nullptr;
  std::ptrdiff_t output_stride = 0;
  bool streams = false;              ///< See is_streamed(). A dense product needs a depth of one block for it.
  const float* next_left = nullptr;  ///< The operands that the caller will bring next, if it knows.
  const float* next_right = nullptr;
  std::span<const float> later;  ///< Anything else to fetch meanwhile.
};

/// Each sum is formed in one order, however the caller divides rows and panels.
void multiply(const PackedLayout& layout, const Product& product);

}  // namespace detport::kernels
