#pragma once

#include "convert/targets/target.h"
#include "kernels/processor.h"

namespace detport::quantize {

/// How a runtime wants a network spelt before it takes its integer kernels. The defaults are for detport's engine.
struct Form {
  bool symmetric = false;         ///< Activations are int8 around zero, and not uint8 with a zero point.
  int largest_weight = 127;       ///< In magnitude.
  bool rounds_outputs = false;    ///< An integer convolution gives integers too.
  bool rounds_shortcuts = false;  ///< An Add reads a tensor as rounded, if some layer does.
  bool integer_biases = false;
  bool takes_thin_layers = false;  ///< Grouped convolutions, and the one that reads the picture's few channels.
  bool takes_transposed = true;
  bool takes_single_outputs = true;  ///< Layers with one output channel.
  /// Winograd's method multiplies 16 bits anyway, so the layers that suit it are not rounded to 8 first.
  bool uses_winograd = !kernels::this_processor().has_amx;
  /// Layers that it hardly harms take 7 bits, which multiply faster.
  bool takes_seven_bits = kernels::this_processor().pairs_bytes();
};

Form form_for(const targets::Target& target);

}  // namespace detport::quantize
