#include "checkpoints/checkpoint.h"

#include <filesystem>

#include "base/error.h"
#include "checkpoints/detectron2/detectron2.h"
#include "checkpoints/tensorflow/tensorflow.h"
#include "checkpoints/torch_model.h"
#include "checkpoints/torchvision/torchvision.h"
#include "detector/validate.h"
#include "detector/weights.h"
#include "formats/safetensors/safetensors.h"

namespace detport::checkpoints {
namespace {

bool is_from_pytorch(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  const InputFile file(path);
  return pickle::is_document(file.chars()) || safetensors::is_safetensors(file.chars());
}

Detector load_pytorch(const std::string& path, const std::string& config_path, std::vector<BuildSetting>& given) {
  Settings settings(given);
  TorchModel saved(InputFile(path), settings);
  const bool needs_config = saved.framework == Framework::detectron2;
  require(needs_config || config_path.empty(),
          "these are torchvision's weights, which take no config; use --set instead");
  Detector detector = needs_config ? detectron2::build_detector(saved.weights, path, config_path, settings)
                                   : torchvision::build_detector(saved, path, settings);
  detector.provenance = std::move(settings.provenance);
  return detector;
}

}  // namespace

bool is_checkpoint(const std::string& path) { return is_from_pytorch(path) || is_tensorflow_checkpoint(path); }

Detector load_checkpoint(const std::string& path, const std::string& config_path, std::vector<BuildSetting>& settings) {
  Detector detector =
      is_from_pytorch(path) ? load_pytorch(path, config_path, settings) : load_tensorflow(path, config_path);
  validate(detector);
  require_finite_weights(detector);
  return detector;
}

void apply_input_config(Detector& detector, const std::string& config_path) {
  detectron2::apply_input_config(detector.input, config_path);
  for (const char* name : {"resize", "input.channels"}) detector.provenance.origins[name] = Origin::read;
}

}  // namespace detport::checkpoints
