#include "formats/onnx/tensor_reader.h"

#include <onnx/onnx_pb.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/onnx/onnx.h"
#include "formats/onnx/wire.h"

namespace detport::onnx_format {
namespace {

DataType type_of(const onnx::TensorProto& proto) { return data_type_from_code(proto.data_type()); }

Shape shape_of(const onnx::TensorProto& proto) { return {proto.dims().begin(), proto.dims().end()}; }

template <typename T>
Tensor from_field(const onnx::TensorProto& proto, const google::protobuf::RepeatedField<T>& field) {
  return Tensor::from_bytes(data_type_of<T>(), shape_of(proto), std::as_bytes(std::span(field.data(), field.size())));
}

Tensor from_typed_field(const onnx::TensorProto& proto) {
  const DataType type = type_of(proto);
  switch (type) {
    case DataType::float32: return from_field(proto, proto.float_data());
    case DataType::float64: return from_field(proto, proto.double_data());
    case DataType::int64: return from_field(proto, proto.int64_data());
    case DataType::uint32:
    case DataType::uint64: return from_field(proto, proto.uint64_data()).cast(type);
    case DataType::float16:
    case DataType::bfloat16:
      return Tensor::from_bytes(type, shape_of(proto),
                                from_field(proto, proto.int32_data()).cast(DataType::uint16).bytes());
    default: return from_field(proto, proto.int32_data()).cast(type);
  }
}

/// A tensor from part of a mapped file. If it has to be copied, the mapped pages are given back, so that the weights
/// are never in memory twice.
Tensor from_mapping(const onnx::TensorProto& proto, const InputFile& file, std::span<const std::byte> bytes) {
  Tensor tensor = Tensor::borrow(type_of(proto), shape_of(proto), bytes, file.owner());
  const auto page = static_cast<std::size_t>(::getpagesize());
  if (tensor.bytes().data() != bytes.data() && bytes.size() >= page) {
    const std::size_t into_page = (bytes.data() - file.bytes().data()) % page;
    ::madvise(const_cast<std::byte*>(bytes.data() - into_page), bytes.size(), MADV_DONTNEED);
  }
  return tensor;
}

std::size_t byte_position(const std::string& text) {
  const std::optional<std::size_t> position = as_number<std::size_t>(text);
  require(position.has_value(), "'{}' is no offset or length", text);
  return *position;
}

std::string context_of(const onnx::TensorProto& proto) { return fmt::format("tensor '{}'", proto.name()); }

}  // namespace

Tensor TensorReader::read(const onnx::TensorProto& proto) {
  return in_context(context_of(proto), [&] {
    if (proto.data_location() == onnx::TensorProto::EXTERNAL) return read_external(proto);
    if (!proto.has_raw_data()) return from_typed_field(proto);
    return Tensor::from_bytes(type_of(proto), shape_of(proto), std::as_bytes(std::span(proto.raw_data())));
  });
}

std::pair<std::string, Tensor> TensorReader::read_in_place(std::string_view encoded) {
  const SplitMessage split = split_message(encoded, onnx::TensorProto::kRawDataFieldNumber);
  onnx::TensorProto proto;
  require(proto.ParseFromString(split.rest), "a tensor is damaged");
  if (split.field.empty() || proto.data_location() == onnx::TensorProto::EXTERNAL) return {proto.name(), read(proto)};
  const auto bytes = std::as_bytes(std::span(split.field.back()));
  return {proto.name(), in_context(context_of(proto), [&] { return from_mapping(proto, file_, bytes); })};
}

Tensor TensorReader::read_external(const onnx::TensorProto& proto) {
  std::string location;
  std::size_t offset = 0;
  std::size_t length = element_count(shape_of(proto)) * element_size(type_of(proto));
  for (const auto& entry : proto.external_data()) {
    if (entry.key() == "location") location = entry.value();
    if (entry.key() == "offset") offset = byte_position(entry.value());
    if (entry.key() == "length") length = byte_position(entry.value());
  }
  const InputFile& file = external_.open(location, length);
  require(offset <= file.bytes().size() && length <= file.bytes().size() - offset,
          "external data '{}' is too short: it is truncated, or belongs to another model", location);
  return from_mapping(proto, file, file.bytes().subspan(offset, length));
}

Tensor read_tensor(const std::string& path) {
  TensorReader reader(path);
  return reader.read_in_place(reader.contents()).second;
}

}  // namespace detport::onnx_format
