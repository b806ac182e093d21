#include "formats/onnx/external_data.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"

namespace detport::onnx_format {
namespace {

namespace fs = std::filesystem;

/// Tied weights share their bytes. Each tensor may cost a copy, so there is an end to that.
constexpr std::size_t kMaxSharing = 8;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::canonical(path, error);
  require(!error, "{}; it must lie beside the model", error.message());
  return real;
}

bool is_inside(const fs::path& file, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

std::string ExternalData::resolve(const std::string& location) const {
  const fs::path relative = fs::path(location).lexically_normal();
  require(!relative.empty() && relative.is_relative() && *relative.begin() != "..", "it is outside the model's folder");
  const fs::path folder = resolved(fs::absolute(model_path_).parent_path());
  const fs::path file = resolved(folder / relative);
  require(is_inside(file, folder) || file.parent_path() == resolved(model_path_).parent_path(),
          "it is a link to outside the model's folder");
  return file;
}

const InputFile& ExternalData::open(const std::string& location, std::size_t length) {
  return in_context(fmt::format("external data '{}'", location), [&]() -> const InputFile& {
    const std::string path = resolve(location);
    const std::scoped_lock lock(mutex_);
    if (!files_.contains(path)) files_.emplace(path, Opened{InputFile(path)});
    Opened& opened = files_.at(path);
    const std::size_t size = opened.file.bytes().size();
    opened.taken += std::min(length, size);
    require(opened.taken <= kMaxSharing * size, "its tensors claim over {} times the bytes that it has", kMaxSharing);
    return opened.file;
  });
}

}  // namespace detport::onnx_format
