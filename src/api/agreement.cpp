#include "api/agreement.h"

#include "api/source.h"
#include "api/threads.h"
#include "base/error.h"
#include "base/input_log.h"
#include "detport/picture.h"
#include "graph/memory_limit.h"
#include "passes/canonical.h"
#include "targets/next_step.h"
#include "targets/repair.h"
#include "targets/trtexec.h"
#include "verify/verify.h"

namespace detport {
namespace api {
namespace {

VerifyReport public_report(const verify::Report& found, const Pictures& pictures) {
  VerifyReport report{found.agrees(), found.stage, found.difference, found.stages};
  for (std::size_t i = 0; i < found.pictures.size(); ++i) {
    const verify::PictureReport& p = found.pictures[i];
    report.pictures.push_back(
        {pictures.paths.at(i), p.expected, p.matched, p.borderline, p.box_error, p.score_error, p.exact, p.fitted});
  }
  return report;
}

}  // namespace

Pictures::Pictures(const std::vector<std::string>& files) : paths(files) {
  for (const std::string& path : files) images.push_back(read_picture(path));
}

std::vector<ImageView> Pictures::views() const {
  std::vector<ImageView> all;
  all.reserve(images.size());
  for (const Image& picture : images) all.push_back(picture.view());
  return all;
}

VerifyReport compare_detector(const Detector& source, GraphFile converted, const Pictures& pictures, int threads) {
  return public_report(verify::verify(source, std::move(converted), pictures.views(), threads), pictures);
}

VerifyReport compare_graphs(const Graph& source, GraphFile repaired) {
  const MemoryLimit limit;
  const std::string stage = "outputs on seeded inputs";
  const targets::Agreement found = targets::compare_on_seeded_inputs(source, passes::canonicalize(std::move(repaired)));
  return found.agrees ? VerifyReport{.agrees = true, .stages = {stage}} : VerifyReport{false, stage, found.difference};
}

}  // namespace api

namespace {

/// Writes the picture's tensor, and returns what to do with it on the device.
std::string hand_to_trtexec(const GraphFile& file, const std::string& converted, const api::Pictures& pictures,
                            const std::string& path) {
  targets::write_trtexec_input(path, verify::input_tensor(api::conversion_of(file, converted), pictures.views()));
  const std::string engine = targets::engine_path(converted);
  return fmt::format(
      "On the device, with the engine built from {}:\n  {}\nThen run this command again with "
      "--trtexec-output outputs.json in place of --trtexec-input.",
      converted, targets::trtexec_run_command(engine, "images", path, "outputs.json"));
}

VerifyReport judge_trtexec(const Detector& source, const GraphFile& file, const std::string& converted,
                           const api::Pictures& pictures, const VerifyOptions& options) {
  const emit::Conversion conversion = api::conversion_of(file, converted);
  return in_context(options.trtexec_output, [&] {
    const std::vector<Tensor> tensors = targets::read_trtexec_output(options.trtexec_output, file.graph.outputs);
    verify::Outputs outputs;
    for (std::size_t i = 0; i < tensors.size(); ++i) outputs[file.graph.outputs[i].name] = tensors[i];
    const ImageView picture = pictures.images.front().view();
    return api::public_report(verify::judge_outputs(source, conversion, picture, outputs, options.threads), pictures);
  });
}

}  // namespace

VerifyReport verify_conversion(const std::string& source, const std::string& converted, const VerifyOptions& options) {
  const bool on_device = !options.trtexec_input.empty() || !options.trtexec_output.empty();
  require(!on_device || options.pictures.size() == 1, "trtexec's files are for one picture: give --image once");
  api::check_threads(options.threads);
  InputLog inputs;
  InputLog::record(options.trtexec_output);
  const api::Pictures pictures(options.pictures);
  GraphFile file = api::read_graph(converted);
  api::Source original = api::load_source(source, options.load);
  if (original.graph && options.pictures.empty()) {
    return in_context(converted, [&] {
      return api::compare_graphs(passes::canonicalize(std::move(*original.graph)), std::move(file));
    });
  }

  const Detector detector = api::take_detector(std::move(original), source);
  inputs.refuse_overwriting(options.trtexec_input);
  VerifyReport report =
      options.trtexec_output.empty()
          ? in_context(converted, [&] { return api::compare_detector(detector, file, pictures, options.threads); })
          : judge_trtexec(detector, file, converted, pictures, options);
  if (!options.trtexec_input.empty())
    report.next_step = hand_to_trtexec(file, converted, pictures, options.trtexec_input);
  return report;
}

}  // namespace detport
