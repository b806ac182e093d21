#pragma once

#include "graph/graph.h"

namespace detport::passes {

/// The file's graph in canonical form (see Graph), without Identity and without nodes that no output needs.
/// Nothing is folded. Fails on a cycle, an endless Loop or an undefined tensor; an unknown operator is carried over as
/// it is.
Graph canonicalize(GraphFile file);

}  // namespace detport::passes
