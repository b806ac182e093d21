#include "detport/convert.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "api/calibration.h"
#include "api/check.h"
#include "api/kit/folder.h"
#include "api/model_files.h"
#include "api/recorded.h"
#include "api/sizes.h"
#include "api/source.h"
#include "api/triton_repository.h"
#include "api/verify.h"
#include "base/error.h"
#include "base/input_log.h"
#include "base/parallel.h"
#include "convert/emit/emit.h"
#include "convert/targets/check.h"
#include "convert/targets/next_step.h"
#include "converted/int8.h"
#include "detector/model/fields.h"
#include "graph/core/memory_limit.h"
#include "graph/interpreter/interpreter.h"
#include "graph/passes/canonical.h"
#include "graph/passes/node_edits.h"
#include "graph/passes/opset.h"
#include "sources/readers.h"
#include "verify/verify.h"

namespace detport {
namespace {

/// What a conversion is shown.
struct Evidence {
  api::Pictures pictures;  ///< To verify it on.
  Names calibration;
};

/// For int8, sets some pictures apart to verify it on.
void hold_out(const Detector& source, const ConvertOptions& options, Evidence& evidence, Names& notes) {
  if (evidence.calibration.empty() || !options.verify) return;
  api::PictureSplit split = api::split_pictures(source, evidence.calibration, options.pictures, options.read);
  evidence.calibration = std::move(split.calibrated);
  if (options.pictures.empty()) evidence.pictures = api::Pictures(split.judged, options.read, &source.input);
  if (split.overlaps) {
    notes.emplace_back(
        "no picture is left to hold out, so the file is compared on what it was calibrated on, which flatters it; give "
        "more");
  }
}

emit::Emitted emit_as_asked(Detector detector, const targets::Target& target, const ConvertOptions& options,
                            Evidence& evidence, ConvertReport& report) {
  require(options.precision != Precision::bf16, "bf16 is for running natively; a converted file is fp32, fp16 or int8");
  // Which config was found concerns the file's maker alone.
  std::erase_if(detector.provenance.notes,
                [](const std::string& note) { return note.starts_with(sources::kFoundConfigNote); });
  if (!options.load.config.empty()) {
    detector.provenance.build_settings.push_back(api::kConfigWasGiven);
    detector.provenance.origins[api::kConfigWasGiven.name] = Origin::user;
  }
  const converted::Options settled =
      emit::settle_options(detector, target,
                           {api::picture_size(options.size, detector.input, options.batch), options.batch,
                            options.precision, options.keep_batchnorm, options.nms});
  if (options.precision == Precision::fp16) {
    return emit::emit(detector, target, settled,
                      verify::tensors_beyond_half(detector, settled, evidence.pictures.views()));
  }
  if (options.precision == Precision::fp32) return emit::emit(detector, target, settled);
  Names notes;
  hold_out(detector, options, evidence, notes);
  quantize::Quantized quantized =
      api::calibrate(std::move(detector), quantize::form_for(target), settled.size, evidence.calibration, options.read);
  report.quantization = std::move(quantized.report);
  emit::Emitted emitted = emit::emit(quantized.detector, target, settled);
  std::ranges::move(notes, std::back_inserter(emitted.notes));
  return emitted;
}

bool is_assumed(const Detector& detector, std::string_view name) {
  const std::vector<Field> fields = list_fields(detector);
  return std::any_of(fields.begin(), fields.end(),
                     [&](const Field& field) { return field.name == name && field.origin == Origin::assumed; });
}

/// Like repair_graph(), also fills in what the report says of the model.
GraphFile emit_detector(const Detector& detector, const targets::Target& target, const ConvertOptions& options,
                        Evidence& evidence, ConvertReport& report) {
  require(!target.check_only, "no detector can be written for {}; `detport check` says what it lacks", target.title);
  emit::Emitted emitted = emit_as_asked(detector, target, options, evidence, report);
  report.input_format = api::input_format(converted::read_metadata(emitted.metadata));
  report.working_size = emitted.working_size;
  report.gflop = emitted.flops / 1e9;
  report.largest_tensor = emitted.largest_tensor;
  report.largest_bytes = emitted.largest_bytes;
  report.notes = detector.provenance.notes;
  const auto names_range = [](const std::string& note) { return note.find("pixel range") != std::string::npos; };
  if ((is_assumed(detector, "input.channels") || is_assumed(detector, "input.white")) &&
      std::ranges::none_of(report.notes, names_range)) {
    report.notes.emplace_back(
        "the source does not state its channel order and range, so the usual ones are assumed; "
        "`settings` input.channels and input.white change them");
  }
  report.notes.insert(report.notes.end(), emitted.notes.begin(), emitted.notes.end());
  return emit::to_file(std::move(emitted), target);
}

GraphFile repair_graph(const GraphFile& source, const std::string& why_no_detector, const targets::Target& target,
                       const ConvertOptions& options, ConvertReport& report) {
  require(options.batch == 1 && options.precision == Precision::fp32 && options.pictures.empty() &&
              options.nms == NmsForm::automatic && std::ranges::count(options.size, kAny) == 0,
          "this graph is no two-stage detector, so `batch`, `precision`, `nms`, `pictures` and a `size` of any do not "
          "apply; `size` may give all extents of its input");
  const MemoryLimit limit;
  targets::Repaired repaired = targets::repair(source, target, options.size);
  report.notes = {"this graph is no two-stage detector, so it gets the general repairs only",
                  "nor can a one-stage detector be recovered from it: " + why_no_detector};
  report.notes.insert(report.notes.end(), repaired.done.begin(), repaired.done.end());
  GraphFile file = target.format == targets::FileFormat::onnx
                       ? passes::lower_to_opset(std::move(repaired.graph), target.opset)
                       : GraphFile{std::move(repaired.graph.graph)};
  file.producer = "detport";
  file.metadata = source.metadata;
  report.obstacles = api::obstacles_in(file, target, {}, target.format);
  return file;
}

api::PendingModel write_model(const api::Source& source, const std::string& path, const targets::Target& target,
                              const ConvertOptions& options, Evidence& evidence, ConvertReport& report) {
  const GraphFile model = in_context(path, [&] {
    if (source.detector) return emit_detector(*source.detector, target, options, evidence, report);
    return repair_graph(source.graph.value(), source.why_no_detector, target, options, report);
  });
  report.inputs = api::describe(model.graph.inputs);
  report.outputs = api::describe(model.graph.outputs);
  return {model, target, report.files.front()};
}

targets::NextStep next_step_for(api::PendingModel& pending, const targets::Target& target, const std::string& path,
                                const ConvertOptions& options, const ConvertReport& report) {
  targets::BuildNeeds needs;
  if (report.input_format) needs = {pending.inputs().front(), !target.native_nms || options.nms == NmsForm::plain};
  needs.in_int8 = options.precision == Precision::int8;
  if (needs.in_int8 && target.takes_calibration_cache())
    needs.scales = converted::read_scales(pending.read_back().metadata);
  if (options.precision != Precision::fp16) return targets::next_step(target, path, nullptr, needs);
  const GraphFile written = pending.read_back();
  return targets::next_step(target, path, &written, needs);
}

/// A graph that is no detector may hold operators that only its runtime knows. It is then written unverified.
void verify_repairs(const GraphFile& source, GraphFile written, ConvertReport& report) {
  const Graph original = passes::canonicalize(source);
  std::string unknown;
  passes::for_each_node(original, [&](const Node& node) {
    if (!can_interpret(node)) unknown = node.label();
  });
  if (!unknown.empty()) {
    report.notes.push_back(fmt::format("the file is NOT verified, since detport cannot run {}", unknown));
    return;
  }
  try {
    report.verification = api::compare_graphs(original, std::move(written));
  } catch (const Error& error) {
    fail("it fails on seeded inputs: {}; if it is sound, `verify=false` writes it all the same", error.what());
  }
}

}  // namespace

ConvertReport convert(const std::string& path, const std::string& target_name, const std::string& given_output,
                      const ConvertOptions& options) {
  const targets::Target target = targets::find_target(target_name);
  std::optional<api::kit::Folder> kit;
  if (!options.kit.empty()) {
    require(!options.pictures.empty() || (options.verify && !options.calibration.empty()),
            "a `kit` proves itself on your pictures: give `pictures`, with objects in them");
    kit.emplace(options.kit);
  }
  const bool only_kit = kit && given_output.empty();
  const std::string output = only_kit ? kit->path_of(api::model_name(target)) : given_output;
  ConvertReport report{.target = target.name, .files = api::model_files(target, output)};
  require(options.verify || options.pictures.empty(), "`pictures` is for verifying, which `verify=false` turns off");
  const ThreadScope threads(options.threads);
  InputLog inputs;
  Names calibration = api::calibration_pictures(options.precision, options.calibration);
  const api::Source source = api::load_source(path, options.load);
  Evidence evidence{{options.pictures, options.read, source.detector ? &source.detector->input : nullptr}};
  evidence.calibration = std::move(calibration);
  const api::Pictures& pictures = evidence.pictures;
  require(source.target.empty() || source.precision != Precision::int8,
          "{} is in int8, whose form suits only {}; convert its source again", path, source.target);
  if (options.verify && !source.target.empty()) api::require_true_to_metadata(path);

  api::PendingModel pending = write_model(source, path, target, options, evidence, report);
  std::optional<api::TritonRepository> triton;
  if (!options.triton.empty()) triton.emplace(options.triton, target, output, pending, options.read.pixel_range);
  if (triton && only_kit) triton->require_free_name();
  targets::NextStep next;
  if (triton || !only_kit) {
    next = next_step_for(pending, target, triton ? triton->files().front() : output, options, report);
  }
  // The output is built from the same side files as the repository's copy, and must not keep an earlier model's.
  if (triton && !only_kit && !next.files.empty()) {
    const targets::NextStep for_output = next_step_for(pending, target, output, options, report);
    next.files.insert(next.files.end(), for_output.files.begin(), for_output.files.end());
  }
  const std::vector<std::string> model_files = report.files;
  if (triton) std::ranges::copy(triton->files(), std::back_inserter(report.files));
  for (const targets::SideFile& file : next.files) report.files.push_back(file.path);
  for (const std::string& file : report.files) inputs.refuse_overwriting(file);

  converted::Metadata metadata;
  if (options.verify) {
    GraphFile written_graph = in_context(output, [&] { return pending.read_back(); });
    metadata = written_graph.metadata;
    in_context(path, [&] {
      if (!source.detector) return verify_repairs(source.graph.value(), std::move(written_graph), report);
      report.verification = api::compare_detector(*source.detector, std::move(written_graph), pictures);
    });
  }
  if (report.verification && !report.verification->agrees) {
    throw Mismatch(fmt::format("{} was not written: it differs from {}, first at {}: {}", output, path,
                               report.verification->stage, report.verification->difference));
  }
  if (kit) {
    const api::kit::Files files =
        api::kit::contents({source.detector.value(), target, metadata, pending, pictures, options.read.pixel_range});
    for (const std::string& file : kit->stage(files, inputs)) {
      require(destination_of(file) != destination_of(output) || file == kit->path_of(api::model_name(target)),
              "cannot write {}: the kit has a file of that name", output);
      if (std::ranges::count(model_files, file) == 0) report.files.push_back(file);
    }
    next.lines += (next.lines.empty() ? "" : "\n\nOr, with the kit:\n") + api::kit::first_commands(options.kit);
  }
  if (triton) triton->make_folders();
  std::deque<OutputFile> side_files;
  for (const targets::SideFile& file : next.files) {
    side_files.emplace_back(file.path).write(file.text);
    side_files.back().finish();
  }
  if (!only_kit) pending.commit();
  if (kit) kit->commit();
  if (triton) triton->write(model_files);
  for (OutputFile& file : side_files) file.commit();
  const std::string cache = output + ".calibration";
  if (std::error_code missing; std::ranges::count(report.files, cache) == 0 && std::filesystem::exists(cache, missing))
    report.notes.push_back(fmt::format("{} is from an earlier model, and does not suit this one", cache));
  report.next_step = next.lines;
  return report;
}

}  // namespace detport
