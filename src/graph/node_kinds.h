#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "graph/graph.h"

namespace detport {

/// Whether the node is ONNX's own operator of that name.
inline bool is_op(const Node& node, std::string_view op) { return node.op == op && node.domain.empty(); }

inline bool is_one_of(const Node& node, std::initializer_list<std::string_view> ops) {
  return std::any_of(ops.begin(), ops.end(), [&](std::string_view op) { return is_op(node, op); });
}

/// Whether the node is a convolution or a matrix product.
inline bool is_layer(const Node& node) { return is_one_of(node, {"Conv", "ConvTranspose", "Gemm", "MatMul"}); }

}  // namespace detport
