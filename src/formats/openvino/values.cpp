#include "formats/openvino/values.h"

#include <isa-l/crc64.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace detport::openvino_format {
namespace {

struct TypeNames {
  DataType type;
  std::string_view element_type;
  std::string_view precision;
};

constexpr TypeNames kTypeNames[] = {
    {DataType::float32, "f32", "FP32"},     {DataType::float16, "f16", "FP16"}, {DataType::bfloat16, "bf16", "BF16"},
    {DataType::float64, "f64", "FP64"},     {DataType::int8, "i8", "I8"},       {DataType::int16, "i16", "I16"},
    {DataType::int32, "i32", "I32"},        {DataType::int64, "i64", "I64"},    {DataType::uint8, "u8", "U8"},
    {DataType::uint16, "u16", "U16"},       {DataType::uint32, "u32", "U32"},   {DataType::uint64, "u64", "U64"},
    {DataType::boolean, "boolean", "BOOL"},
};

const TypeNames& names_for(DataType type) {
  return *std::find_if(std::begin(kTypeNames), std::end(kTypeNames), [&](auto& row) { return row.type == type; });
}

DataType type_called(std::string_view text, std::string_view TypeNames::*column) {
  for (const TypeNames& row : kTypeNames) {
    if (row.*column == text) return row.type;
  }
  fail("the element type '{:.40}' is not supported", text);
}

template <typename Number>
Number parse_number(std::string_view text, std::string_view kind) {
  // OpenVINO passes over what a formatter puts around a number.
  const std::optional<Number> number = as_number<Number>(trimmed(text));
  require(number.has_value(), "'{:.40}' is not {}", text, kind);
  return *number;
}

}  // namespace

std::string element_type_text(DataType type) { return std::string(names_for(type).element_type); }
DataType parse_element_type(std::string_view text) { return type_called(text, &TypeNames::element_type); }

std::string precision_text(DataType type) { return std::string(names_for(type).precision); }
DataType parse_precision(std::string_view text) { return type_called(text, &TypeNames::precision); }

std::string list_text(const Ints& values) {
  std::string text;
  for (const std::int64_t value : values) text += (text.empty() ? "" : ",") + std::to_string(value);
  return text;
}

Ints parse_list(std::string_view text) {
  Ints values;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    values.push_back(parse_integer(text.substr(start, end - start)));
    start = end + 1;
  }
  return values;
}

std::int64_t parse_integer(std::string_view text) { return parse_number<std::int64_t>(text, "a whole number"); }
float parse_real(std::string_view text) { return parse_number<float>(text, "a number"); }

std::string checksum_text(std::uint64_t checksum) { return fmt::format("{:016x}", checksum); }

std::uint64_t extend_checksum(std::uint64_t checksum, std::span<const std::byte> bytes) {
  return crc64_ecma_refl(checksum, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace detport::openvino_format
