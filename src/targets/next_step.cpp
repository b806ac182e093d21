#include "targets/next_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "passes/canonical.h"
#include "targets/facts.h"

namespace detport::targets {
namespace {

/// Linux allows one argument 128 KiB, and the flag's name takes a little of that.
constexpr std::size_t kMaxPinsBytes = (128 << 10) - 32;

/// A JSON string is a Python string too.
std::string python_quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string with_extension(std::string_view path, std::string_view extension) {
  const std::size_t dot = path.find_last_of("./");
  if (dot != std::string_view::npos && path[dot] == '.') path = path.substr(0, dot);
  return fmt::format("{}{}", path, extension);
}

bool pins_by_name(const Target& target, const WrittenFile& file) {
  return target.runtime == Runtime::tensorrt && target.release >= 805 && target.release < 1000 && file.half_precision &&
         !file.float32_scope.empty();
}

std::string pins_path(const WrittenFile& file) { return file.path + ".pins"; }

/// Before 8.4 trtexec cannot pin a layer, and a file for 8.4 has more of them than a command line holds.
std::string pinning_script(const WrittenFile& file) {
  return fmt::format(R"(import tensorrt as trt
logger = trt.Logger()
builder = trt.Builder(logger)
network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH))
parser = trt.OnnxParser(network, logger)
assert parser.parse(open({}, "rb").read()), parser.get_error(0)
for layer in network:  # what the file computes in float32 ({}*) must stay so
    if layer.get_output(0).dtype == trt.float32:
        layer.precision = trt.float32
        layer.set_output_type(0, trt.float32)
config = builder.create_builder_config()
config.max_workspace_size = 1 << 30
config.flags = 1 << int(trt.BuilderFlag.FP16) | 1 << int(trt.BuilderFlag.STRICT_TYPES)
open({}, "wb").write(builder.build_engine(network, config).serialize()))",
                     python_quoted(file.path), file.float32_scope, python_quoted(engine_path(file.path)));
}

/// Source: samples/common/sampleOptions.cpp of NVIDIA/TensorRT, at each release.
std::string tensorrt_step(const Target& target, const WrittenFile& file) {
  if (file.half_precision && target.release < 805 && !file.float32_scope.empty()) return pinning_script(file);
  std::string line = fmt::format("{} --onnx={} --saveEngine={}", target.builder, shell_quoted(file.path),
                                 shell_quoted(engine_path(file.path)));
  if (target.is_tensorrt_rtx()) return line;
  line += " --noTF32";                                    // TF32 keeps 10 bits of each factor.
  if (target.release < 804) line += " --workspace=1024";  // The default is 16 MiB.
  if (file.half_precision && target.release < 1100) line += target.release >= 1000 ? " --stronglyTyped" : " --fp16";
  if (pins_by_name(target, file)) {
    line += fmt::format(
        R"sh( --precisionConstraints=obey --layerPrecisions="$(cat {0})" --layerOutputTypes="$(cat {0})")sh",
        shell_quoted(pins_path(file).starts_with('-') ? "./" + pins_path(file) : pins_path(file)));
  }
  return line;
}

/// Processors with bfloat16 use it unless they are told not to, and boxes do not survive that.
std::string openvino_step(const Target& target, const WrittenFile& file) {
  if (target.format == FileFormat::openvino_ir10) {
    return fmt::format(R"(from openvino.inference_engine import IECore
core = IECore()
model = core.load_network(core.read_network({}, {}), "CPU", {{"ENFORCE_BF16": "NO"}}))",
                       python_quoted(file.path), python_quoted(with_extension(file.path, ".bin")));
  }
  return fmt::format(R"(import openvino
model = openvino.Core().compile_model({}, "CPU", {{"INFERENCE_PRECISION_HINT": "f32"}}))",
                     python_quoted(file.path));
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").find(c) != std::string_view::npos);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

std::string engine_path(std::string_view model_path) {
  return model_path.ends_with(".plan") ? fmt::format("{}.plan", model_path) : with_extension(model_path, ".plan");
}

std::string next_step(const Target& target, const WrittenFile& file) {
  switch (target.runtime) {
    case Runtime::tensorrt: return tensorrt_step(target, file);
    case Runtime::openvino: return openvino_step(target, file);
    case Runtime::opencv: return fmt::format("import cv2\nnet = cv2.dnn.readNetFromONNX({})", python_quoted(file.path));
    case Runtime::onnx_jl: return "";
    case Runtime::onnx: break;
  }
  return fmt::format("import onnxruntime\nsession = onnxruntime.InferenceSession({})", python_quoted(file.path));
}

LayerPins layer_pins(const Target& target, const WrittenFile& file, const GraphFile& model) {
  if (!pins_by_name(target, file)) return {};
  const Graph graph = passes::canonicalize(model);
  const Facts facts(graph, model.opset);
  std::set<std::string> pins;
  // trtexec splits its list at commas and quotes.
  const auto pin = [&](const std::string& name) {
    if (name.find_first_of(",'") == std::string::npos) pins.insert(name + ":fp32");
  };
  const auto is_float32 = [&](const std::string& name) { return facts.type(name) == DataType::float32; };
  for (const Node& node : graph.nodes) {
    if (!node.name.starts_with(file.float32_scope) || !std::ranges::all_of(node.outputs, is_float32)) continue;
    pin(node.name);
    for (const std::string& input : node.inputs) {
      if (facts.constant(input) != nullptr && is_float32(input)) pin(input);  // A constant is a layer too.
    }
  }
  std::string text = fmt::format("{}\n", fmt::join(pins, ","));
  require(text.size() <= kMaxPinsBytes,
          "{} layers must stay float32, which is more than trtexec's command line holds; lower --batch, or convert "
          "with --precision fp32",
          pins.size());
  return {pins_path(file), std::move(text)};
}

}  // namespace detport::targets
