#pragma once

#include "graph/graph.h"

namespace detport::passes {

/// Fails on a Loop whose constants alone show that it would pass the interpreter's limit on steps. It needs no run, so
/// even a command that runs nothing refuses such a file. The nodes must be sorted, and the names unique.
void refuse_endless_loops(const Graph& graph);

}  // namespace detport::passes
