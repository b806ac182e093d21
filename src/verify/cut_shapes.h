#pragma once

#include "emit/metadata.h"
#include "graph/graph.h"

namespace detport::verify {

/// Fails unless the tensors that the metadata names are in the file's graph, with the shapes that emit::Cuts gives
/// them. It runs no layer, and the checks of the stages rely on it.
void require_cut_shapes(const Graph& file, const emit::Conversion& conversion);

}  // namespace detport::verify
