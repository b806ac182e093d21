#pragma once

#include <string>

#include "graph/graph.h"
#include "passes/specialize.h"
#include "targets/target.h"

// The general repairs, for a graph that is no detector.
namespace detport::targets {

struct Repaired {
  /// Canonical. Pass it to passes::lower_to_opset, or to the OpenVINO writer. `types` lacks what depends on the data.
  passes::StaticGraph graph;
  Names done;  ///< One line for each repair.
};

/// Sorts the graph, fixes its input shapes, folds its constants, spells in simpler operators what the target lacks,
/// and gives its inputs and outputs types that the target takes. `size` is as for with_input_size().
/// Fails if an input's shape stays open. What is left to do, check() tells.
Repaired repair(const GraphFile& file, const Target& target, const Ints& size = {});

struct Agreement {
  bool agrees = false;
  std::string difference;  ///< Names the first output that differs, and says how.
};

/// Runs two canonical graphs on the same seeded inputs, of the shapes that `repaired` declares, and compares their
/// outputs by position. Fails if the original cannot be run, as when it has an operator that detport does not know.
Agreement compare_on_seeded_inputs(const Graph& original, const Graph& repaired, float tolerance = 1e-4F);

}  // namespace detport::targets
