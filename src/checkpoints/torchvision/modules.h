#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "checkpoints/literal.h"
#include "checkpoints/torch_model.h"

namespace detport::checkpoints::torchvision {

/// Fails with the cause, and with the export that works for any model of torchvision's R-CNN classes.
[[noreturn]] void refuse_with_export(std::string_view cause);

/// The modules of a model that was pickled whole. A state_dict has none, so every question gets its fallback.
class Modules {
 public:
  /// Fails on a module of an unknown class, or with a method replaced, since what it computes is not in the file.
  explicit Modules(TorchModel& saved);

  bool is_whole() const { return !saved_.modules.empty(); }
  /// The class of a module, or "" if there is none. The module then counts as seen.
  std::string_view class_of(const std::string& name);
  /// Counts every module whose name starts with `prefix` as seen.
  void ignore_under(std::string_view prefix);
  /// Fails if a module that computes something was never seen.
  void require_all_seen() const;

  /// The modules with a hook that runs before or after them.
  Names hooked() const;

  /// An attribute of a module, unless it is missing or None. Dots in `path` lead into objects and dicts.
  const pickle::Object* find(const std::string& module, std::string_view path) const;
  std::optional<Literal> value(const std::string& module, std::string_view path) const;
  float number(const std::string& module, std::string_view path, double fallback) const;
  /// A whole number, or a pair of equal ones.
  int integer(const std::string& module, std::string_view path, int fallback) const;
  std::vector<float> numbers(const std::string& module, std::string_view path,
                             const std::vector<float>& fallback) const;

 private:
  Literal to_literal(const pickle::Object& object, int depth, int& budget) const;

  TorchModel& saved_;
  std::set<std::string> seen_;
};

/// A name of a feature map, which old versions gave as a number.
std::string name_of(const pickle::Object& object);

}  // namespace detport::checkpoints::torchvision
