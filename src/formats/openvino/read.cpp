#include <pugixml.hpp>

#include <algorithm>
#include <filesystem>
#include <queue>
#include <unordered_map>

#include "base/error.h"
#include "base/input_file.h"
#include "formats/openvino/ir.h"
#include "formats/openvino/values.h"

namespace detport::openvino_format {
namespace {

constexpr std::size_t kMaxXmlBytes = 128 << 20;
constexpr std::size_t kMaxPortRank = 32;
constexpr std::size_t kMaxNameBytes = 2048;
/// Layers may share constants, but one that is not aligned is copied.
constexpr std::size_t kMaxConstantReuse = 16;

std::string_view attribute(pugi::xml_node element, const char* name) {
  const pugi::xml_attribute found = element.attribute(name);
  require(!found.empty(), "a <{}> has no '{}'", element.name(), name);
  return found.value();
}

std::int64_t number(pugi::xml_node element, const char* name) { return parse_integer(attribute(element, name)); }

/// `names` is a list, in which a backslash protects a comma.
std::string first_name(std::string_view names) {
  std::string name;
  for (std::size_t at = 0; at < names.size() && names[at] != ','; ++at) {
    if (names.substr(at).starts_with("\\,")) ++at;
    name += names[at];
  }
  return name;
}

Port read_port(pugi::xml_node element, const std::string& fallback_name) {
  Shape shape;
  for (const pugi::xml_node dim : element.children("dim")) {
    shape.push_back(std::max(parse_integer(dim.child_value()), kUnknownExtent));
    require(shape.size() <= kMaxPortRank, "a port has more than {} axes", kMaxPortRank);
  }
  const std::string name = first_name(element.attribute("names").value());
  require(name.size() <= kMaxNameBytes, "a name is longer than {} bytes", kMaxNameBytes);
  return {name.empty() ? fallback_name : name, parse_precision(attribute(element, "precision")), shape};
}

/// A layer, and how the edges refer to it.
struct Listed {
  std::string name;
  Layer layer;
  std::map<std::int64_t, std::size_t> input_ports;  ///< From a port's id to its place.
  std::map<std::int64_t, std::size_t> output_ports;
  std::vector<std::size_t> readers;
  std::size_t awaited = 0;  ///< Inputs whose layers are not placed yet.
};

void read_layer(pugi::xml_node element, Listed& listed) {
  Layer& layer = listed.layer;
  layer.type = attribute(element, "type");
  constexpr std::string_view kOpset = "opset";
  const std::string_view version = attribute(element, "version");
  require(version.starts_with(kOpset), "it belongs to '{:.40}', and not to an opset", version);
  layer.opset = static_cast<int>(std::clamp<std::int64_t>(parse_integer(version.substr(kOpset.size())), 0, 1000));
  for (const pugi::xml_attribute entry : element.child("data").attributes()) layer.data[entry.name()] = entry.value();

  for (const pugi::xml_node port : element.child("input").children("port")) {
    listed.input_ports.emplace(number(port, "id"), layer.inputs.size());
    layer.inputs.emplace_back();
  }
  for (const pugi::xml_node port : element.child("output").children("port")) {
    const std::size_t place = layer.outputs.size();
    listed.output_ports.emplace(number(port, "id"), place);
    layer.outputs.push_back(read_port(port, place == 0 ? listed.name : fmt::format("{}.{}", listed.name, place)));
  }
  listed.awaited = layer.inputs.size();
  const bool is_source = layer.type == "Parameter" || layer.type == "Const";
  require(layer.type == "Result" ? layer.inputs.size() == 1 && layer.outputs.empty()
          : is_source            ? layer.inputs.empty() && layer.outputs.size() == 1
                                 : !layer.inputs.empty() && !layer.outputs.empty(),
          "it cannot have {} inputs and {} outputs", layer.inputs.size(), layer.outputs.size());
}

template <typename Places>
std::size_t place_of(const Places& places, pugi::xml_node edge, const char* end) {
  const auto found = places.find(number(edge, end));
  require(found != places.end(), "an edge has {}=\"{}\", which does not exist", end, edge.attribute(end).value());
  return found->second;
}

/// The layers in the file's order, with their inputs named.
std::vector<Listed> read_layers(pugi::xml_node net) {
  std::vector<Listed> all;
  std::unordered_map<std::int64_t, std::size_t> places;
  for (const pugi::xml_node element : net.child("layers").children("layer")) {
    require(places.emplace(number(element, "id"), all.size()).second, "two layers have the id {}",
            number(element, "id"));
    Listed& listed = all.emplace_back(Listed{.name = std::string(attribute(element, "name"))});
    require(!listed.name.empty() && listed.name.size() <= kMaxNameBytes, "a layer's name is empty or too long");
    in_context(fmt::format("layer '{}'", listed.name), [&] { read_layer(element, listed); });
  }
  for (const pugi::xml_node edge : net.child("edges").children("edge")) {
    Listed& from = all[place_of(places, edge, "from-layer")];
    from.readers.push_back(place_of(places, edge, "to-layer"));
    Listed& to = all[from.readers.back()];
    std::string& input = to.layer.inputs[place_of(to.input_ports, edge, "to-port")];
    require(input.empty(), "two edges lead to one port of layer '{}'", to.name);
    input = from.layer.outputs[place_of(from.output_ports, edge, "from-port")].name;
  }
  return all;
}

/// An order in which each layer follows those that it reads; the file's own, if that is one.
std::vector<std::size_t> sorted_order(std::vector<Listed>& all) {
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t place = 0; place < all.size(); ++place) {
    if (all[place].awaited == 0) ready.push(place);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t reader : all[order.back()].readers) {
      if (--all[reader].awaited == 0) ready.push(reader);
    }
  }
  for (const Listed& listed : all) {
    require(listed.awaited == 0, "layer '{}' lacks an edge, or depends on a cycle", listed.name);
  }
  return order;
}

const std::string& datum(const Layer& layer, std::string_view name) {
  const auto found = layer.data.find(name);
  require(found != layer.data.end(), "it has no '{}'", name);
  return found->second;
}

/// OpenVINO goes by the data of a Parameter or a Const, and not by its port.
Port described_port(const Layer& layer) {
  const Shape shape = parse_list(datum(layer, "shape"));
  require(shape.size() <= kMaxPortRank, "its shape has more than {} axes", kMaxPortRank);
  for (const std::int64_t extent : shape) require(extent >= kUnknownExtent, "its shape has an extent of {}", extent);
  return {layer.outputs.front().name, parse_element_type(datum(layer, "element_type")), shape};
}

Tensor read_constant(const Layer& layer, const InputFile& bin) {
  const auto offset = static_cast<std::uint64_t>(parse_integer(datum(layer, "offset")));
  const auto size = static_cast<std::uint64_t>(parse_integer(datum(layer, "size")));
  const std::span<const std::byte> bytes = bin.bytes();
  require(offset <= bytes.size() && size <= bytes.size() - offset, "it lies beyond the {} bytes of the .bin",
          bytes.size());
  const Port port = described_port(layer);
  return Tensor::borrow(port.type, port.shape.value_or(Shape{}), bytes.subspan(offset, size), bin.owner());
}

void add_layers(std::vector<Listed> all, const InputFile& bin, Network& network) {
  std::unordered_map<std::string, Port> tensors;
  std::size_t constant_bytes = 0;
  for (const std::size_t place : sorted_order(all)) {
    const Layer& layer = all[place].layer;
    in_context(fmt::format("layer '{}'", all[place].name), [&] {
      for (const Port& port : layer.outputs) {
        require(tensors.emplace(port.name, port).second, "another tensor is called '{}' too", port.name);
      }
      if (layer.type == "Parameter") {
        network.inputs.push_back(described_port(layer));
      } else if (layer.type == "Const") {
        constant_bytes += (network.constants[layer.outputs.front().name] = read_constant(layer, bin)).bytes().size();
        require(constant_bytes <= kMaxConstantReuse * bin.bytes().size() + kMaxXmlBytes, "the constants overlap");
      } else if (layer.type != "Result") {
        network.layers.push_back(layer);
      }
    });
  }
  for (const Listed& listed : all) {
    if (listed.layer.type == "Result") network.outputs.push_back(tensors.at(listed.layer.inputs.front()));
  }
  require(!network.outputs.empty(), "it has no Result layer");
}

}  // namespace

bool is_ir(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 512);  // OpenVINO looks no further either.
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return first != start.npos && start[first] == '<' && start.find("<net ") != start.npos;
}

Network read(const std::string& xml_path) { return read(xml_path, weights_path(xml_path)); }

Network read(const std::string& xml_path, const std::string& bin_path) {
  const InputFile xml(xml_path);
  require(xml.chars().size() <= kMaxXmlBytes, "it has more than {} MB", kMaxXmlBytes >> 20);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(xml.chars().data(), xml.chars().size());
  require(parsed.status == pugi::status_ok, "the XML is damaged or cut short at byte {}: {}", parsed.offset,
          parsed.description());
  const pugi::xml_node net = document.child("net");
  require(!net.empty(), "it has no <net>, so it is no OpenVINO model");
  const std::int64_t version = number(net, "version");
  require(version == 10 || version == 11, "IR version {} is not supported; 10 and 11 are", version);

  const std::string bin_name = std::filesystem::path(bin_path).filename().string();
  const InputFile bin = in_context("its weights, " + bin_name, [&] { return InputFile(bin_path); });
  const pugi::xml_node notes = net.child("rt_info");
  const pugi::xml_attribute checksum = notes.child("bin_crc64").attribute("value");
  require(checksum.empty() || checksum.value() == checksum_text(extend_checksum(0, bin.bytes())),
          "{} is damaged or belongs to another model; copy the .xml and the .bin together", bin_name);

  Network network = {.version = static_cast<int>(version)};
  network.producer = notes.child("producer").attribute("value").value();
  for (const pugi::xml_node entry : notes.child("framework").children("info")) {
    network.metadata[std::string(attribute(entry, "name"))] = attribute(entry, "value");
  }
  add_layers(read_layers(net), bin, network);
  return network;
}

}  // namespace detport::openvino_format
