#pragma once

#include <map>
#include <string>

#include "detector/fields.h"
#include "support/example_export.h"

namespace detport::lift {

using test::change_constant;
using test::small_export;

inline std::map<std::string, std::string> fields_of(const Detector& detector) {
  std::map<std::string, std::string> fields;
  for (const Field& field : list_fields(detector)) fields[field.name] = field.value;
  return fields;
}

}  // namespace detport::lift
