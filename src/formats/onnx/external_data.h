#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/input_file.h"

namespace detport::onnx_format {

/// The files beside a model that hold its weights. Each is mapped once, whichever thread asks.
class ExternalData {
 public:
  explicit ExternalData(std::string model_path) : model_path_(std::move(model_path)) {}

  /// The file, for one tensor of that many bytes. Fails unless `location` is inside the model's folder. A link may also
  /// lead into the folder that the model itself is a link into, as in a Hugging Face cache.
  const InputFile& open(const std::string& location, std::size_t length);

 private:
  struct Opened {
    InputFile file;
    std::size_t taken = 0;
  };

  std::string resolve(const std::string& location) const;

  std::string model_path_;
  std::mutex mutex_;
  std::map<std::string, Opened> files_;  ///< By real path.
};

}  // namespace detport::onnx_format
