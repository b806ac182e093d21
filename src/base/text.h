#pragma once

#include <cctype>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.h"

namespace detport {

/// The number that the whole text spells, if it spells one that fits the type. An integer may be given a base.
template <typename Number, typename... Base>
std::optional<Number> as_number(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Like as_number, but fails on any other text.
template <typename Number>
Number parse_number(std::string_view text) {
  const std::optional<Number> number = as_number<Number>(text);
  if (!number) fail("\"{:.40}\" is not a {}number", text, std::is_integral_v<Number> ? "whole " : "");
  return *number;
}

inline std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n") {
  const std::size_t first = text.find_first_not_of(unwanted);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(unwanted) + 1 - first);
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

}  // namespace detport
