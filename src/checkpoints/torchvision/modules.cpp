#include "checkpoints/torchvision/modules.h"

#include <algorithm>

#include "base/error.h"

namespace detport::checkpoints::torchvision {
namespace {

using pickle::Kind;
using pickle::Object;

constexpr int kMaxAttributeNumbers = 100'000;
constexpr int kMaxAttributeDepth = 4;

/// Classes whose place in the tree, or whose weights, say all that they do.
constexpr std::string_view kStructuralClasses[] = {"GeneralizedRCNNTransform",
                                                   "BackboneWithFPN",
                                                   "IntermediateLayerGetter",
                                                   "FeaturePyramidNetwork",
                                                   "LastLevelMaxPool",
                                                   "BasicBlock",
                                                   "Bottleneck",
                                                   "InvertedResidual",
                                                   "SqueezeExcitation",
                                                   "Conv2dNormActivation",
                                                   "ConvNormActivation",
                                                   "ConvBNActivation",
                                                   "RegionProposalNetwork",
                                                   "AnchorGenerator",
                                                   "RPNHead",
                                                   "RoIHeads",
                                                   "MultiScaleRoIAlign",
                                                   "TwoMLPHead",
                                                   "FastRCNNConvFCHead",
                                                   "FastRCNNPredictor",
                                                   "MaskRCNNHeads",
                                                   "MaskRCNNPredictor",
                                                   "KeypointRCNNHeads",
                                                   "KeypointRCNNPredictor",
                                                   "Sequential",
                                                   "ModuleList",
                                                   "Conv2d",
                                                   "ConvTranspose2d",
                                                   "Linear",
                                                   "BatchNorm2d",
                                                   "SyncBatchNorm",
                                                   "FrozenBatchNorm2d",
                                                   "GroupNorm",
                                                   "Flatten",
                                                   "Identity",
                                                   "Dropout",
                                                   "Dropout2d"};

/// Classes without weights, which a reader could pass over unnoticed.
constexpr std::string_view kActingClasses[] = {"ReLU", "Hardswish", "Hardsigmoid", "MaxPool2d", "AdaptiveAvgPool2d"};

/// The methods that inference calls. An attribute of such a name is called in the method's place.
constexpr std::string_view kMethods[] = {"forward",      "normalize",   "resize",           "batch_images",
                                         "grid_anchors", "postprocess", "filter_proposals", "postprocess_detections"};

bool is_one_of(const Object& module, std::span<const std::string_view> classes) {
  return (module.module.starts_with("torch.nn.") || module.module.starts_with("torchvision.")) &&
         std::find(classes.begin(), classes.end(), module.text) != classes.end();
}

}  // namespace

void refuse_with_export(std::string_view cause) {
  fail(
      "{}. Export the model and give detport the ONNX file, which may have any backbone: "
      "torch.onnx.export(model.eval(), ([picture],), 'model.onnx', opset_version=11, dynamo=False, "
      "input_names=['image'], dynamic_axes={{'image': [1, 2]}}), with a picture in which the model finds something",
      cause);
}

Modules::Modules(TorchModel& saved) : saved_(saved) {
  for (const auto& [name, module] : saved.modules) {
    for (const std::string_view method : kMethods) {
      if (module->attribute(method) == nullptr) continue;
      refuse_with_export(fmt::format("'{}' has its method {} replaced", pickle::printable(name), method));
    }
    if (name.empty() || is_one_of(*module, kStructuralClasses) || is_one_of(*module, kActingClasses)) continue;
    refuse_with_export(
        fmt::format("'{}' is of the unknown class {}", pickle::printable(name), module->qualified_name()));
  }
}

std::string_view Modules::class_of(const std::string& name) {
  const auto entry = saved_.modules.find(name);
  if (entry == saved_.modules.end()) return {};
  seen_.insert(name);
  return entry->second->text;
}

void Modules::ignore_under(std::string_view prefix) {
  for (const auto& entry : saved_.modules) {
    if (entry.first.starts_with(prefix)) seen_.insert(entry.first);
  }
}

void Modules::require_all_seen() const {
  for (const auto& [name, module] : saved_.modules) {
    if (!is_one_of(*module, kActingClasses) || seen_.contains(name)) continue;
    refuse_with_export(fmt::format("'{}' is a {} where none was expected", pickle::printable(name), module->text));
  }
}

Names Modules::hooked() const {
  Names names;
  for (const auto& entry : saved_.modules) {
    const auto is_filled = [&](std::string_view kind) {
      const Object* hooks = entry.second->attribute(kind);
      return hooks != nullptr && !hooks->entries.empty();
    };
    if (is_filled("_forward_pre_hooks") || is_filled("_forward_hooks")) names.push_back(pickle::printable(entry.first));
  }
  return names;
}

const Object* Modules::find(const std::string& module, std::string_view path) const {
  const auto entry = saved_.modules.find(module);
  const Object* object = entry == saved_.modules.end() ? nullptr : entry->second;
  while (object != nullptr && !path.empty()) {
    const std::string_view step = path.substr(0, path.find('.'));
    object = object->kind == Kind::dict ? object->find(step) : object->attribute(step);
    path.remove_prefix(std::min(step.size() + 1, path.size()));
  }
  return object != nullptr && object->kind != Kind::none ? object : nullptr;
}

Literal Modules::to_literal(const Object& object, int depth, int& budget) const {
  require(--budget >= 0 && depth <= kMaxAttributeDepth, "the value is too large");
  if (object.kind == Kind::integer) return Literal(static_cast<double>(object.integer));
  if (object.kind == Kind::real) return Literal(object.real);
  std::vector<Literal> items;
  if (is_tensor(object) && saved_.document) {
    const Tensor tensor = saved_.document->tensor(object);
    require(tensor.size() <= budget, "the value is too large");
    budget -= static_cast<int>(tensor.size());
    for (const float number : tensor.to_floats()) items.emplace_back(number);
    return tensor.rank() == 0 ? items.front() : Literal(std::move(items));
  }
  require(object.kind == Kind::list, "numbers were expected");
  for (const Object* item : object.items) items.push_back(to_literal(*item, depth + 1, budget));
  return Literal(std::move(items));
}

std::optional<Literal> Modules::value(const std::string& module, std::string_view path) const {
  const Object* object = find(module, path);
  if (object == nullptr) return std::nullopt;
  int budget = kMaxAttributeNumbers;
  return in_context(fmt::format("{}.{}", module, path), [&] { return to_literal(*object, 0, budget); });
}

float Modules::number(const std::string& module, std::string_view path, double fallback) const {
  return numbers(module, path, {static_cast<float>(fallback)}).front();
}

int Modules::integer(const std::string& module, std::string_view path, int fallback) const {
  const std::optional<Literal> given = value(module, path);
  if (!given) return fallback;
  return in_context(fmt::format("{}.{}", module, path), [&] {
    const std::vector<double> all = given->numbers();
    require(!all.empty() && all.size() <= 2 && all.front() == all.back(), "it must be the same along both axes");
    return Literal(all.front()).integer(-1, 1 << 20);
  });
}

std::vector<float> Modules::numbers(const std::string& module, std::string_view path,
                                    const std::vector<float>& fallback) const {
  const std::optional<Literal> given = value(module, path);
  if (!given) return fallback;
  return in_context(fmt::format("{}.{}", module, path), [&] {
    const std::vector<double> all = given->numbers();
    // A single number stands for all, as it does when PyTorch broadcasts.
    if (all.size() == 1) return std::vector(fallback.size(), static_cast<float>(all.front()));
    require(all.size() == fallback.size(), "{} numbers were expected, not {}", fallback.size(), all.size());
    return std::vector<float>(all.begin(), all.end());
  });
}

std::string name_of(const Object& object) {
  return object.kind == Kind::integer ? std::to_string(object.integer) : pickle::printable(object.as_text());
}

}  // namespace detport::checkpoints::torchvision
