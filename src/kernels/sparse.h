#pragma once

#include "kernels/scaled_gemm.h"

// A convolution's product that skips the inputs that a ReLU has made zero, often more than half of them. It reads the
// same packed weights as the dense products, which must be finite, and runs on the calling thread.
namespace detport::kernels {

/// The packed panels that the sparse product takes at once; zero if it cannot take this layer. `scaled` is null
/// for plain floats.
int sparse_panels(const PackedLayout& layout, const ScaledMatrix* scaled, int input_channels);

/// Like multiply, with the rows of the left matrix taken from the sweep's windows over `product.left`.
/// `product.panels` is cut at multiples of sparse_panels(). With tall strips, rows are summed in twos, so only a cut at
/// an even row leaves their last bits as they are.
void multiply_sparse(const PackedLayout& layout, const Sweep& sweep, const Product& product);
/// The same for paired floats, and for integers with a grid.
void multiply_sparse(const ScaledMatrix& right, const Sweep& sweep, Product product);

}  // namespace detport::kernels
