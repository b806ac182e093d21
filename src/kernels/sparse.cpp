// One output pixel at a time, each input that is not zero is multiplied with its row of weights. Every multiply-add
// then loads an operand, which is quick only while the weights are in the nearest cache. So the depth is cut into
// blocks of 64 words, and a block of weights serves many pixels before the next is touched.
#include "kernels/sparse.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse.cpp"
#include <hwy/foreach_target.h>

#include "kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

constexpr int kSumVectors = 8;  // As many as keep two multipliers busy.
constexpr int kSumWidth = kSumVectors * kLanes;
constexpr int kPanels = kSumVectors / kPanelVectors;

/// Stores a block's words, and returns a bit for each that is not zero.
template <typename Words>
HWY_INLINE std::uint64_t copy_block(const Words& words_at, float* values) {
  std::uint64_t zeros = 0;
  DETPORT_UNROLL
  for (int i = 0; i < kDepthUnit; i += kLanes) {
    const Vector some = words_at(i);
    store(some, values + i);
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(hn::RebindToSigned<Floats>(), as_integers(some) == as_integers(splat(0)), bits);
    zeros |= std::uint64_t{bits[0]} << i;
    if constexpr (kLanes > 8) zeros |= std::uint64_t{bits[1]} << (i + 8);
  }
  return ~zeros;
}

/// The left matrix, block by block and then row by row.
struct BlockedRows {
  float* values;
  std::ptrdiff_t block_stride;
  std::vector<std::uint64_t> masks;
};

template <int kValues>
void gather_blocks(const Sweep& sweep, const Product& product, const ScaledMatrix* scaled, BlockedRows& blocked) {
  const GridRounder<kValues> round(scaled != nullptr ? scaled->grid.value_or(Grid{}) : Grid{});
  const float* factors = scaled != nullptr ? scaled->inputs : nullptr;
  const Window& window = sweep.window;
  const int channels = sweep.input.channels;
  const std::ptrdiff_t ahead = round_up(1024, window.stride.width * channels);
  for (int row = 0; row < product.rows; ++row) {
    const Pixel at = pixel_at(sweep.output, product.first_pixel + row);
    std::ptrdiff_t block = 0;
    for (int y = 0; y < window.size.height; ++y) {
      for (int x = 0; x < window.size.width; ++x) {
        const float* inputs = find_pixel(product.left, sweep.input, tap_of(window, at, y, x));
        for (int first = 0; first < channels; first += kDepthUnit * kValues, ++block) {
          if (inputs == nullptr) continue;
          DETPORT_UNROLL
          for (int i = 0; i < kDepthUnit * kValues; i += kLineFloats) prefetch(inputs, first + i + ahead);
          const auto words_at = [&](int i) HWY_ATTR {
            if constexpr (kValues > 1) return round(inputs + first + i + i / kLineWords * kLineWords * (kValues - 1));
            const Vector values = load(inputs + first + i);
            // The sum turns a negative zero into the other.
            return hn::MulAdd(values, factors != nullptr ? load(factors + block * kDepthUnit + i) : splat(1), splat(0));
          };
          blocked.masks[block * product.rows + row] =
              copy_block(words_at, blocked.values + block * blocked.block_stride + row * kDepthUnit);
        }
      }
    }
  }
}

/// Hides how an address came about. GCC would otherwise work it out again, in several ways, for each input.
template <typename Value>
HWY_INLINE Value opaque(Value value) {
  asm("" : "+r"(value));
  return value;
}

/// One block of weights, applied to every row.
struct Pass {
  const float* values;
  const std::uint64_t* masks;
  const float* weights;
  const float* next_weights;
  std::ptrdiff_t panel_stride;
  const float* start;  ///< The sums so far, or zeros.
  int start_stride;
  float* sums;
  const float* factors;  ///< Of the columns, or null.
  int column;
  int later_lines;  ///< Of the product's `later`, for each row to fetch.
  int first_later_line;
};

using RowSums = Vector[kSumVectors];

/// Adds the products of the inputs in `mask` to some rows that follow each other, which share each load of weights.
template <int kValues, int kRows>
HWY_INLINE void add_inputs(std::uint64_t mask, const float* values, const std::byte* const (&panels)[kPanels],
                           RowSums* sums) {
  for (; mask != 0; mask &= mask - 1) {
    const std::size_t k = static_cast<unsigned>(__builtin_ctzll(mask));
    const std::size_t bytes = opaque(k * kPanelWidth * sizeof(float));
    Vector inputs[kRows];
    DETPORT_UNROLL
    for (int r = 0; r < kRows; ++r) inputs[r] = splat(values[r * kDepthUnit + k]);
    DETPORT_UNROLL
    for (int v = 0; v < kSumVectors; ++v) {
      Vector weights =
          load(reinterpret_cast<const float*>(panels[v / kPanelVectors] + bytes) + v % kPanelVectors * kLanes);
      if constexpr (kRows > 1) weights = held(weights);
      DETPORT_UNROLL
      for (int r = 0; r < kRows; ++r) {
        if constexpr (kValues == 1) {
          sums[r][v] = hn::MulAdd(inputs[r], weights, sums[r][v]);
        } else {
          accumulate_dot<kValues, kValues == 4>(inputs[r], weights, sums[r][v]);
        }
      }
    }
  }
}

/// Each row fetches its share of what later rows, passes and products will read.
template <bool kLast>
HWY_INLINE void fetch_ahead(const Pass& pass, const Product& product, int row) {
  if (row < kDepthUnit) {
    DETPORT_UNROLL
    for (int i = 0; i < kSumWidth; i += kLineFloats)
      prefetch(pass.next_weights, i / kPanelWidth * pass.panel_stride + row * kPanelWidth + i % kPanelWidth);
  }
  for (int line = 0; line < pass.later_lines; ++line)
    prefetch<Cache::second>(product.later.data(),
                            (pass.first_later_line + row * pass.later_lines + line) * kLineFloats);
  if constexpr (kLast) {
    const int ahead = std::min(row + 4, product.rows - 1);
    const float* residual = product.epilogue.residual_at(product.first_pixel + ahead, product.output_stride);
    DETPORT_UNROLL
    for (int i = 0; i < kSumWidth; i += kLineFloats) {
      if (!product.streams) prefetch(product.output, ahead * product.output_stride + pass.column + i);
      if (residual != nullptr) prefetch(residual, pass.column + i);
    }
  }
}

template <int kValues, bool kLast>
HWY_INLINE void store_row(const Pass& pass, const Product& product, int row, const RowSums& sums) {
  if constexpr (kLast) {
    const float* residual = product.epilogue.residual_at(product.first_pixel + row, product.output_stride);
    float* output = product.output + row * product.output_stride + pass.column;
    DETPORT_UNROLL
    for (int v = 0; v < kSumVectors; ++v) {
      const int column = pass.column + v * kLanes;
      Vector sum =
          hn::MulAdd(kValues == 1 ? sums[v] : integers_to_floats(sums[v]),
                     pass.factors != nullptr ? load(pass.factors + column) : splat(1), load(product.bias + column));
      if (residual != nullptr) sum += load(residual + column);
      sum = clamp_early(sum, product.epilogue.activation);
      product.streams ? stream(sum, output + v * kLanes) : store(sum, output + v * kLanes);
    }
  } else {
    DETPORT_UNROLL
    for (int v = 0; v < kSumVectors; ++v) store(sums[v], pass.sums + row * kSumWidth + v * kLanes);
  }
}

/// One row, or two. Neighbouring pixels have most of their zeros in common.
template <int kValues, bool kLast, int kRows>
HWY_INLINE void run_rows(const Pass& pass, const Product& product, const std::byte* const (&panels)[kPanels], int row) {
  RowSums sums[kRows];
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) {
    fetch_ahead<kLast>(pass, product, row + r);
    DETPORT_UNROLL
    for (int v = 0; v < kSumVectors; ++v) sums[r][v] = load(pass.start + (row + r) * pass.start_stride + v * kLanes);
  }
  const float* values = opaque(pass.values + row * kDepthUnit);
  const std::uint64_t common = kRows == 2 ? pass.masks[row] & pass.masks[row + kRows - 1] : 0;
  add_inputs<kValues, kRows>(common, values, panels, sums);
  DETPORT_UNROLL
  for (int r = 0; r < kRows; ++r) {
    add_inputs<kValues, 1>(pass.masks[row + r] & ~common, values + r * kDepthUnit, panels, sums + r);
    store_row<kValues, kLast>(pass, product, row + r, sums[r]);
  }
  for (int r = 0; kLast && r < kRows; ++r)
    activate_late(product.epilogue.activation, product.output + (row + r) * product.output_stride + pass.column,
                  kSumWidth);
}

/// The arguments are copies, so that no store can change them.
template <int kValues, bool kLast>
HWY_NOINLINE void run_pass(const Pass pass, const Product product) {
  const std::byte* panels[kPanels];
  DETPORT_UNROLL
  for (int p = 0; p < kPanels; ++p)
    panels[p] = opaque(reinterpret_cast<const std::byte*>(pass.weights + p * pass.panel_stride));
  int row = 0;
  if constexpr (kHasTallStrips) {  // There are registers for two rows.
    for (; row + 2 <= product.rows; row += 2) run_rows<kValues, kLast, 2>(pass, product, panels, row);
  }
  for (; row < product.rows; ++row) run_rows<kValues, kLast, 1>(pass, product, panels, row);
}

template <int kValues>
void run_passes(const PackedLayout& layout, const ScaledMatrix* scaled, const Sweep& sweep, const Product& product) {
  static constexpr float kZeros[kSumWidth] = {};
  const int blocks = layout.depth() / kDepthUnit;
  const std::ptrdiff_t sums_size = round_up(product.rows * kSumWidth, kLineFloats);
  const std::ptrdiff_t block_stride = product.rows * kDepthUnit + kLineFloats;
  float* sums = thread_scratch(sums_size + blocks * block_stride);
  BlockedRows blocked{sums + sums_size, block_stride,
                      std::vector<std::uint64_t>(std::size_t{1} * blocks * product.rows)};
  gather_blocks<kValues>(sweep, product, scaled, blocked);

  const int later_lines =
      divide_up(std::ssize(product.later), product.panels.size() / kPanels * blocks * product.rows * kLineFloats);
  int passes = 0;
  for (int panel = product.panels.first; panel < product.panels.end; panel += kPanels) {
    for (int block = 0; block < blocks; ++block) {
      const int k = block * kDepthUnit;
      const bool last = block + 1 == blocks;
      const Pass pass{.values = blocked.values + block * block_stride,
                      .masks = blocked.masks.data() + std::ptrdiff_t{block} * product.rows,
                      .weights = product.right + layout.offset(k, panel),
                      .next_weights = product.right + (last ? layout.offset(0, (panel + kPanels) % layout.panels())
                                                            : layout.offset(k + kDepthUnit, panel)),
                      .panel_stride = layout.offset(k, 1) - layout.offset(k, 0),
                      .start = block == 0 ? kZeros : sums,
                      .start_stride = block == 0 ? 0 : kSumWidth,
                      .sums = sums,
                      .factors = scaled != nullptr ? scaled->columns : nullptr,
                      .column = panel * kPanelWidth,
                      .later_lines = later_lines,
                      .first_later_line = passes++ * product.rows * later_lines};
      last ? run_pass<kValues, true>(pass, product) : run_pass<kValues, false>(pass, product);
    }
  }
  if (product.streams) hwy::FlushStream();
}

void skip_zeros(const PackedLayout& layout, const ScaledMatrix* scaled, const Sweep& sweep, const Product& product) {
  const int values = scaled != nullptr ? scaled->word_values() : 1;
  (values == 4 ? run_passes<4> : values == 2 ? run_passes<2> : run_passes<1>)(layout, scaled, sweep, product);
}

int panels_at_once(const PackedLayout& layout, const ScaledMatrix* scaled, int input_channels) {
  constexpr int kDeepestIntegers = 1 << 16;  // One sum of 32 bits takes the whole depth.
  const int values = scaled != nullptr ? scaled->word_values() : 1;
  if (values > 1 && (!scaled->grid || layout.depth() > kDeepestIntegers)) return 0;
  // An unsigned byte is zero for its grid's lowest value.
  if (values == 4 && (!scaled->has_dot || scaled->grid->low != 0 || kLowestByte != 0)) return 0;
  const bool fills_blocks = input_channels % (values * kDepthUnit) == 0 && layout.columns() % kSumWidth == 0;
  return fills_blocks ? kPanels : 0;
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(skip_zeros);
HWY_EXPORT(panels_at_once);

int sparse_panels(const PackedLayout& layout, const ScaledMatrix* scaled, int input_channels) {
  return HWY_DYNAMIC_DISPATCH(panels_at_once)(layout, scaled, input_channels);
}

void multiply_sparse(const PackedLayout& layout, const Sweep& sweep, const Product& product) {
  HWY_DYNAMIC_DISPATCH(skip_zeros)(layout, nullptr, sweep, product);
}

void multiply_sparse(const ScaledMatrix& right, const Sweep& sweep, Product product) {
  product.right = right.words;
  HWY_DYNAMIC_DISPATCH(skip_zeros)(right.layout, &right, sweep, product);
}

}  // namespace detport::kernels
#endif
