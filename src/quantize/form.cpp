#include "quantize/form.h"

namespace detport::quantize {

Form form_for(const targets::Target& target) {
  // Without VNNI, x86 adds two products of a byte and a weight in 16 bits, and saturates. 2 * 255 * 64 still fits.
  constexpr int kUnsaturated = 64;
  Form form{.rounds_shortcuts = true, .takes_thin_layers = true, .uses_winograd = false, .takes_seven_bits = false};
  if (target.runtime == targets::Runtime::tensorrt) {
    form.symmetric = true;
    form.rounds_outputs = target.takes_calibration_cache();
    // With scales on its weights' second axis, 8 gives wrong results (NVIDIA/TensorRT issues 1694 and 2380), and
    // RTX 1.7 floats.
    form.takes_transposed = target.takes_calibration_cache();
    form.takes_single_outputs = false;  // The parser of 8.0 refuses one scale beside an axis.
    return form;
  }
  form.largest_weight = kUnsaturated;
  if (target.runtime == targets::Runtime::onnx) {  // It has QLinearConv and QGemm, but no integer ConvTranspose.
    form.rounds_outputs = form.integer_biases = true;
    form.takes_transposed = false;
  }
  return form;
}

}  // namespace detport::quantize
