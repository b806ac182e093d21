#pragma once

#include <map>
#include <string_view>

#include "base/error.h"
#include "openvino/openvino.h"
#include "passes/typed_rewrite.h"

// What the rewrites for OpenVINO are written with.
namespace detport::openvino {

using passes::Site;

/// By the operator that each rewrites. A rule that writes nothing leaves its node.
using Rules = std::map<std::string_view, void (*)(Site&)>;

/// For the operators that read or write at indices. (indexing.cpp)
Rules indexing_rules(Generation generation);

inline const passes::TensorType& type_of(const Site& site, std::size_t input) {
  const passes::TensorType* type = site.input_type(input);
  require(type != nullptr, "the shape of its input {} depends on the data", input);
  return *type;
}

/// The attribute "axis", counted from the front.
inline std::int64_t axis_of(const Site& site) {
  const std::int64_t axis = site.node.integer("axis", 0);
  return axis < 0 ? axis + std::ssize(type_of(site, 0).shape) : axis;
}

}  // namespace detport::openvino
