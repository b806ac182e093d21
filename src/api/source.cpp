#include "api/source.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "api/overrides.h"
#include "base/error.h"
#include "base/input_file.h"
#include "base/text.h"
#include "checkpoints/checkpoint.h"
#include "detector/features.h"
#include "detector/validate.h"
#include "detector/weights.h"
#include "emit/metadata.h"
#include "emit/read_back.h"
#include "formats/onnx/onnx.h"
#include "formats/openvino/ir.h"
#include "graph/memory_limit.h"
#include "lift/lift.h"
#include "openvino/openvino.h"
#include "passes/canonical.h"

namespace detport::api {
namespace {

bool is_web_page(std::string_view text) {
  const std::string start = lower_case(trimmed(text.substr(0, 512)));
  return start.starts_with('<') &&
         (start.find("<!doctype html") != std::string::npos || start.find("<html") != std::string::npos);
}

void refuse_impostors(std::string_view text) {
  require(!text.empty(), "the file is empty");
  require(!text.starts_with("version https://git-lfs"),
          "this is a Git LFS pointer, not the model; fetch the model with `git lfs pull`");
  require(!is_web_page(text), "this is a web page, not the model; download the raw file that the page links to");
  require(!text.starts_with("\x1F\x8B"), "this is a gzip archive; unpack it, and give the model or folder inside");
  require(!text.starts_with("\x89PNG") && !text.starts_with("\xFF\xD8\xFF"), "this is a picture, not a model");
}

GraphFile read_graph_of_kind(const std::string& path, FileKind kind) {
  require(kind != FileKind::checkpoint, "this is a checkpoint, not an ONNX file or an OpenVINO IR");
  return kind == FileKind::onnx ? onnx_format::read(path) : openvino::raise(openvino_format::read(path));
}

Source source_of_graph(GraphFile file, FileKind kind) {
  Source source{.inputs = real_inputs(file.graph), .outputs = file.graph.outputs};
  source.description = kind == FileKind::onnx ? fmt::format("ONNX, opset {}", file.opset) : "OpenVINO IR";
  if (!file.producer.empty()) source.description += ", from " + file.producer;
  const MemoryLimit limit;
  if (emit::is_converted(file)) {
    source.target = emit::read_metadata(file.metadata).target;
    source.detector = emit::read_back(std::move(file));
    return source;
  }
  Graph canonical = passes::canonicalize(file);
  if (!lift::looks_like_detector(canonical)) {
    require_finite_weights(canonical);
    source.graph = std::move(file);
    return source;
  }
  file = {};
  source.detector = lift::lift(std::move(canonical));
  source.detector->provenance.source = source.description;
  return source;
}

Source read_source(const std::string& path, const std::string& config, std::vector<BuildSetting>& settings) {
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::checkpoint) {
    Source source{.detector = checkpoints::load_checkpoint(path, config, settings)};
    source.description = source.detector->provenance.source;
    return source;
  }
  Source source = source_of_graph(read_graph_of_kind(path, kind), kind);
  if (source.detector) require_finite_weights(*source.detector);
  if (source.detector && source.target.empty() && !config.empty()) {
    require(source.detector->input.resize.rule == ResizeRule::none,
            "this file holds its own resize rule and needs no --config; --min-size and --max-size change the rule");
    checkpoints::apply_input_config(*source.detector, config);
  }
  return source;
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing)) {
    require(checkpoints::is_checkpoint(path), "this folder holds no TensorFlow model; name the model's file");
    return FileKind::checkpoint;
  }
  const InputFile file(path);
  refuse_impostors(file.text());
  if (onnx_format::starts_like_onnx(file.chars())) return FileKind::onnx;
  if (openvino_format::is_ir(file.chars())) return FileKind::openvino;
  return checkpoints::is_checkpoint(path) ? FileKind::checkpoint : FileKind::onnx;
}

GraphFile read_graph(const std::string& path) {
  return in_context(path, [&] { return read_graph_of_kind(path, kind_of_file(path)); });
}

Source load_source(const std::string& path, const LoadOptions& options) {
  return in_context(path, [&] {
    std::vector<BuildSetting> settings;
    settings.reserve(options.settings.size());
    for (const auto& [name, value] : options.settings) settings.push_back({name, value});
    Source source = read_source(path, options.config, settings);
    if (source.detector) {
      apply_overrides(*source.detector, options, settings);
      validate(*source.detector);
      drop_unread_features(*source.detector);
      if (source.target.empty() && source.detector->input.resize.rule == ResizeRule::none) {
        source.detector->provenance.notes.emplace_back(
            "the model holds no resize rule, so pictures are not scaled to the size that it was trained on; --config "
            "or --min-size gives one");
      }
    }
    return source;
  });
}

std::vector<Port> real_inputs(const Graph& graph) {
  std::vector<Port> inputs = graph.inputs;
  std::erase_if(inputs, [&](const Port& port) { return graph.constant(port.name) != nullptr; });
  return inputs;
}

Detector take_detector(Source source, const std::string& path) {
  if (source.detector) return std::move(*source.detector);
  fail(
      "{}: this graph is no two-stage detector: it has no NMS that leads to region pooling. "
      "`inspect`, `check` and `convert` take any graph",
      path);
}

}  // namespace detport::api
