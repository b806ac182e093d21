#pragma once

#include <cstdint>
#include <iterator>
#include <string>

#include "fuzz/subject.h"

// Each of these makes one random change. Most keep the file's syntax, and so reach the code behind the parser.
namespace detport::fuzz {

/// Overwrites, removes or repeats bytes, or cuts the file short.
std::string damage_bytes(std::string file, Random& random);
/// Changes a number, a word or a line.
std::string damage_text(std::string file, Random& random);
/// Changes a node, a small constant or a port of an ONNX file.
std::string damage_graph(std::string file, Random& random);

/// A value on the edge of some range.
std::int64_t awkward_integer(Random& random);
float awkward_real(Random& random);

/// One of the items, of which there must be some.
template <typename Items>
auto& any_of(Items& items, Random& random) {
  return *std::next(std::begin(items), random() % std::size(items));
}

}  // namespace detport::fuzz
