#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/core/graph.h"
#include "quantize/form.h"

// Which layers of a network can run on integers, and which tensors that rounds.
namespace detport::quantize {

/// An input of a node of the network.
struct NodeInput {
  std::size_t node = 0;
  std::size_t input = 0;
};

struct Candidate {
  std::size_t node = 0;
  int axis = 0;                   ///< Of the output channels in its weights.
  std::optional<NodeInput> bias;  ///< Where its bias is, or can be put. A MatMul's is in the Add after it.
  std::string result;             ///< What it must round of its own output, after any ReLU; empty for nothing.
  bool is_winograd = false;       ///< Or a stem. It keeps its floats, and engine::kRough allows it 16 bits.
};

/// The last layers before the `exact` outputs are no candidates. Batch norms must have been folded.
std::vector<Candidate> find_candidates(const Graph& network, const Form& form, const Names& exact);

/// The tensor whose values this one only picks from or rearranges. With the same levels, both are rounded just once.
std::string origin_of(const Graph& network, std::string tensor);

}  // namespace detport::quantize
