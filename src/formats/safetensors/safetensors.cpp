// The file is a little-endian 64-bit length, a JSON header of that length, and the data.
#include "formats/safetensors/safetensors.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace detport::safetensors {
namespace {

constexpr std::size_t kLengthBytes = 8;
constexpr std::uint64_t kMaxHeaderBytes = 16 << 20;
constexpr std::size_t kMaxRank = 32;

std::uint64_t header_length(std::string_view bytes) {
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  return length;
}

DataType type_of_code(const std::string& code) {
  using enum DataType;
  static const std::map<std::string, DataType> types = {
      {"F64", float64}, {"F32", float32}, {"F16", float16}, {"BF16", bfloat16}, {"I64", int64},
      {"I32", int32},   {"I16", int16},   {"I8", int8},     {"U64", uint64},    {"U32", uint32},
      {"U16", uint16},  {"U8", uint8},    {"BOOL", boolean}};
  require(types.contains(code), "tensors of type '{:.20}' are not supported", code);
  return types.at(code);
}

struct Entry {
  std::string name;
  DataType type;
  Shape shape;
};

/// By the offsets of their first byte and their end.
using Entries = std::multimap<std::pair<std::int64_t, std::int64_t>, Entry>;

Ints whole_numbers(const nlohmann::json& list) {
  require(list.is_array(), "the header is damaged: a list was expected");
  require(list.size() <= kMaxRank, "a tensor has more than {} axes", kMaxRank);
  Ints numbers;
  for (const nlohmann::json& item : list) {
    require(item.is_number_unsigned(), "the header is damaged: a shape or an offset is not a whole number");
    numbers.push_back(item.get<std::int64_t>());
  }
  return numbers;
}

Entries parse_header(std::string_view text) try {
  Entries entries;
  const nlohmann::json header = nlohmann::json::parse(text);
  for (const auto& [name, fields] : header.items()) {
    if (name == "__metadata__") continue;
    const Ints offsets = whole_numbers(fields.at("data_offsets"));
    require(offsets.size() == 2, "the header is damaged: '{:.200}' needs two offsets", name);
    entries.emplace(std::pair(offsets[0], offsets[1]), Entry{name, type_of_code(fields.at("dtype").get<std::string>()),
                                                             whole_numbers(fields.at("shape"))});
  }
  return entries;
} catch (const nlohmann::json::exception& error) {
  fail("the header is damaged: {:.200}", error.what());
}

}  // namespace

bool is_safetensors(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' && header_length(bytes) >> 32 == 0;
}

std::map<std::string, Tensor> read_tensors(const InputFile& file) {
  require(is_safetensors(file.chars()), "this is not a safetensors file");
  const std::uint64_t length = header_length(file.chars());
  require(length <= kMaxHeaderBytes, "the header has more than {} bytes", kMaxHeaderBytes);
  require(length <= file.bytes().size() - kLengthBytes, "the file ends within its header: it is truncated");
  const auto data = file.bytes().subspan(kLengthBytes + length);

  std::map<std::string, Tensor> tensors;
  std::int64_t position = 0;
  for (const auto& item : parse_header(file.chars().substr(kLengthBytes, length))) {
    const auto [begin, end] = item.first;
    const Entry& entry = item.second;
    require(begin == position && end >= begin, "'{:.200}' does not start where the tensor before it ends", entry.name);
    require(end <= data.size(), "the file ends within '{:.200}': it is truncated", entry.name);
    const auto bytes = data.subspan(begin, end - begin);
    tensors[entry.name] = in_context(fmt::format("{:.200}", entry.name),
                                     [&] { return Tensor::borrow(entry.type, entry.shape, bytes, file.owner()); });
    position = end;
  }
  require(position == data.size(), "the file has bytes that belong to no tensor");
  return tensors;
}

}  // namespace detport::safetensors
