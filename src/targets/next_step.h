#pragma once

#include <string>
#include <string_view>

#include "graph/graph.h"
#include "targets/target.h"

namespace detport::targets {

/// A word as a POSIX shell needs it written: as it is if that is safe, and in single quotes otherwise.
std::string shell_quoted(std::string_view word);

struct WrittenFile {
  std::string path;
  bool half_precision = false;  ///< The file's networks are float16.
  /// The start of the names of the layers that must stay float32, such as "glue/". Empty if there are none.
  std::string float32_scope;
};

/// The lines that load the file in the target's runtime: a trtexec command, or a few lines of Python.
std::string next_step(const Target& target, const WrittenFile& file);

/// The engine that next_step() builds from that file. It is never the file itself.
std::string engine_path(std::string_view model_path);

/// The trtexec of TensorRT 8.5 and 8.6 pins layers only by their whole names, which are too many to print. For a file
/// in half precision, next_step() then reads them from a second file.
struct LayerPins {
  std::string path;
  std::string text;  ///< To be written there. Empty if no such file is needed.
};

/// `model` is the graph as it is written. Fails if the names are too many even for that.
LayerPins layer_pins(const Target& target, const WrittenFile& file, const GraphFile& model);

}  // namespace detport::targets
