#include <onnx/onnx_pb.h>

#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "formats/onnx/onnx.h"
#include "formats/onnx/tensor_reader.h"
#include "formats/onnx/wire.h"

namespace detport::onnx_format {
namespace {

/// Subgraphs and calls of functions, inside each other. Exporters stay below 10.
constexpr int kMaxNesting = 24;
/// Counted after functions are inlined. A traced Swin-L detector has 30,000.
constexpr std::int64_t kMaxNodes = 1'000'000;
/// Each call copies its function's body. Those of an exporter are a few kilobytes.
constexpr std::size_t kMaxInlinedBytes = std::size_t{256} << 20;
/// FunctionProto.attribute_proto, which older releases of libonnx do not know.
constexpr int kDefaultAttributesField = 11;

bool is_standard(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

/// Where nodes are read: in the model's graph, or in the body of a function that is being inlined.
struct Scope {
  int depth = 0;
  std::string prefix;                            ///< Makes the body's own names unique.
  std::map<std::string, std::string> arguments;  ///< From the function's inputs and outputs to the caller's tensors.
  Attributes attributes;

  std::string resolve(const std::string& name) const {
    if (name.empty() || prefix.empty()) return name;
    const auto found = arguments.find(name);
    return found != arguments.end() ? found->second : prefix + name;
  }
};

int one_deeper(const Scope& scope) {
  require(scope.depth < kMaxNesting, "subgraphs or functions are nested more than {} deep", kMaxNesting);
  return scope.depth + 1;
}

Port read_port(const onnx::ValueInfoProto& proto, const Scope& scope) {
  Port port{.name = scope.resolve(proto.name())};
  const auto& tensor = proto.type().tensor_type();
  if (tensor.elem_type() != 0) port.type = data_type_from_code(tensor.elem_type());
  if (tensor.has_shape()) {
    port.shape.emplace();
    for (const auto& dim : tensor.shape().dim()) {
      port.shape->push_back(dim.has_dim_value() && dim.dim_value() >= 0 ? dim.dim_value() : kUnknownExtent);
    }
  }
  return port;
}

class GraphReader {
 public:
  GraphReader(const onnx::ModelProto& model, TensorReader& tensors) : tensors_(tensors) {
    for (const auto& function : model.functions()) functions_[{function.domain(), function.name()}] = &function;
  }

  Graph read_graph(const onnx::GraphProto& proto, const Scope& scope) {
    require(proto.sparse_initializer().empty(), "sparse initializers are not supported");
    Graph graph;
    for (const auto& input : proto.input()) graph.inputs.push_back(read_port(input, scope));
    for (const auto& output : proto.output()) graph.outputs.push_back(read_port(output, scope));
    for (const auto& tensor : proto.initializer())
      graph.constants[scope.resolve(tensor.name())] = tensors_.read(tensor);
    for (const auto& node : proto.node()) add_node(node, scope, graph);
    return graph;
  }

 private:
  void add_node(const onnx::NodeProto& proto, const Scope& scope, Graph& graph) {
    require(++nodes_ <= kMaxNodes, "the model has more than {} nodes", kMaxNodes);
    Node node{.op = proto.op_type(), .name = scope.prefix + proto.name()};
    if (!is_standard(proto.domain())) node.domain = proto.domain();
    for (const std::string& name : proto.input()) node.inputs.push_back(scope.resolve(name));
    for (const std::string& name : proto.output()) node.outputs.push_back(scope.resolve(name));
    for (const auto& attribute : proto.attribute()) {
      if (attribute.ref_attr_name().empty()) {
        node.attributes.emplace(attribute.name(), read_attribute(attribute, scope));
      } else if (const auto given = scope.attributes.find(attribute.ref_attr_name()); given != scope.attributes.end()) {
        node.attributes.emplace(attribute.name(), given->second);
      }
    }
    if (const auto function = functions_.find({proto.domain(), node.op}); function != functions_.end()) {
      inline_call(*function->second, node, scope, graph);
    } else {
      graph.nodes.push_back(std::move(node));
    }
  }

  void inline_call(const onnx::FunctionProto& function, const Node& call, const Scope& caller, Graph& graph) {
    const std::string encoded = function.SerializeAsString();
    inlined_bytes_ += encoded.size();
    require(inlined_bytes_ <= kMaxInlinedBytes, "its functions expand to over {} MiB", kMaxInlinedBytes >> 20);
    Scope scope{one_deeper(caller), fmt::format("{:.64}#{}/", call.op, nodes_), {}, call.attributes};
    for (int i = 0; i < function.input_size(); ++i) {
      scope.arguments[function.input(i)] = call.has_input(i) ? call.inputs[i] : "";
    }
    for (int i = 0; i < function.output_size() && i < std::ssize(call.outputs); ++i) {
      if (call.outputs[i].empty() || scope.arguments.emplace(function.output(i), call.outputs[i]).second) continue;
      graph.nodes.push_back({"Identity", {scope.resolve(function.output(i))}, {call.outputs[i]}});
    }
    for (const std::string_view bytes : split_message(encoded, kDefaultAttributesField).field) {
      onnx::AttributeProto fallback;
      require(fallback.ParseFromString(std::string(bytes)), "the function '{}' is damaged", function.name());
      scope.attributes.emplace(fallback.name(), read_attribute(fallback, scope));
    }
    for (const auto& node : function.node()) add_node(node, scope, graph);
  }

  Attribute read_attribute(const onnx::AttributeProto& proto, const Scope& scope) {
    switch (proto.type()) {
      case onnx::AttributeProto::INT: return std::int64_t{proto.i()};
      case onnx::AttributeProto::FLOAT: return proto.f();
      case onnx::AttributeProto::STRING: return proto.s();
      case onnx::AttributeProto::INTS: return Ints(proto.ints().begin(), proto.ints().end());
      case onnx::AttributeProto::FLOATS: return std::vector<float>(proto.floats().begin(), proto.floats().end());
      case onnx::AttributeProto::STRINGS: return Names(proto.strings().begin(), proto.strings().end());
      case onnx::AttributeProto::TENSOR: return tensors_.read(proto.t());
      case onnx::AttributeProto::GRAPH: {
        Scope inner = scope;
        inner.depth = one_deeper(scope);
        return Subgraph(std::make_shared<Graph>(read_graph(proto.g(), inner)));
      }
      default: fail("the attribute '{}' is of a kind that is not supported", proto.name());
    }
  }

  TensorReader& tensors_;
  std::map<std::pair<std::string, std::string>, const onnx::FunctionProto*> functions_;
  std::int64_t nodes_ = 0;
  std::size_t inlined_bytes_ = 0;
};

int standard_opset(const onnx::ModelProto& model) {
  for (const auto& entry : model.opset_import()) {
    if (!is_standard(entry.domain())) continue;
    require(entry.version() > 0 && entry.version() < 1000, "there is no opset {}", entry.version());
    return static_cast<int>(entry.version());
  }
  fail("the model names no opset: the file is truncated, or is not an ONNX model");
}

}  // namespace

bool starts_like_onnx(std::string_view bytes) {
  constexpr char kVersionTag = 0x08;
  constexpr char kProducerTag = 0x12;
  return bytes.size() > 4 && bytes[0] == kVersionTag && bytes[1] >= 3 && bytes[2] == kProducerTag && bytes[3] > 0;
}

GraphFile read(const std::string& path) {
  TensorReader tensors(path);
  require(!tensors.contents().empty(), "the file is empty");
  const SplitMessage top = split_message(tensors.contents(), onnx::ModelProto::kGraphFieldNumber);
  onnx::ModelProto model;
  require(top.field.size() == 1 && model.ParseFromString(top.rest), "it is not an ONNX model, or is damaged");
  const SplitMessage body = split_message(top.field.front(), onnx::GraphProto::kInitializerFieldNumber);
  require(model.mutable_graph()->ParseFromString(body.rest), "its graph is damaged, or is nested too deeply");

  GraphFile file{.opset = standard_opset(model), .producer = model.producer_name()};
  if (!model.producer_version().empty()) file.producer += " " + model.producer_version();
  for (const auto& entry : model.metadata_props()) file.metadata[entry.key()] = entry.value();
  file.graph = GraphReader(model, tensors).read_graph(model.graph(), {});
  std::vector<std::pair<std::string, Tensor>> weights(body.field.size());
  parallel_for(std::ssize(weights), [&](std::int64_t i, int) { weights[i] = tensors.read_in_place(body.field[i]); });
  for (auto& [name, tensor] : weights) {
    require(file.graph.constants.emplace(name, std::move(tensor)).second, "the tensor '{}' is defined twice", name);
  }
  return file;
}

}  // namespace detport::onnx_format
