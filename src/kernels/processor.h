#pragma once

namespace detport::kernels {

/// What a processor does quickly, beyond multiplying floats.
struct Processor {
  bool adds_apart = false;       ///< It adds floats in other units than those that multiply them.
  bool dots_int16 = false;       ///< It sums the products of pairs of 16-bit integers.
  bool dots_byte_pairs = false;  ///< It sums those of two bytes, in 16 bits.
  bool dots_bytes = false;       ///< It sums those of four bytes, without saturation: VNNI, or Arm's dot product.
  bool has_bf16 = false;
  bool has_amx = false;

  /// Whether bytes of 7 bits multiply faster than those of 8.
  bool pairs_bytes() const { return adds_apart && dots_bytes; }
};

/// As far as the kernels of the instruction set in use can reach it.
Processor this_processor();

}  // namespace detport::kernels
