#include "verify/verify.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "detections/match.h"
#include "detector/fields.h"
#include "detector/validate.h"
#include "engine/engine.h"
#include "engine/run_graph.h"
#include "passes/canonical.h"
#include "verify/cut_shapes.h"
#include "verify/scenes.h"
#include "verify/walk.h"

namespace detport::verify {
namespace {

constexpr detections::Tolerance kFullPrecision = {.keypoint_score = 1e-3F};
constexpr detections::Tolerance kHalfPrecision = {.box_pixels = 1,
                                                  .box_fraction = 0.02F,
                                                  .score = 0.02F,
                                                  .mask_iou = 0.85F,
                                                  .mask_pixels = 16,
                                                  .keypoint_pixels = 3,
                                                  .keypoint_score = 0.02F,
                                                  .nms_iou = 0.03F};

std::vector<ImageView> views_of(std::span<const Image> images) {
  std::vector<ImageView> views;
  for (const Image& image : images) views.push_back(image.view());
  return views;
}

/// Whoever prepares pictures and finishes masks for the file goes by its metadata, so that must be right too.
void compare_fields(const Detector& source, const emit::Conversion& conversion, Report& report) {
  std::map<std::string, std::string> stored;
  for (const Field& field : list_fields(conversion.detector)) stored[field.name] = field.value;
  const auto differs = [&](const std::string& name, std::string_view in_source, std::string_view in_file) {
    report.stage = "settings";
    report.difference = fmt::format("{} is {:.120} in the source, but {:.120} in the file", name, in_source, in_file);
  };
  for (const Field& field : list_fields(source)) {
    const auto entry = stored.extract(field.name);
    const bool set_by_conversion =
        field.name == "input.any_size" || (field.name == "input.size" && source.input.any_size);
    if (set_by_conversion || field.name == "selection.class_names") continue;
    if (!entry || entry.mapped() != field.value)
      return differs(field.name, field.value, entry ? entry.mapped() : "absent");
  }
  if (!stored.empty()) return differs(stored.begin()->first, "absent", stored.begin()->second);
  report.stages.emplace_back("settings");
}

struct Match {
  PictureReport counts;
  int differences = 0;
  std::string first_difference;
};

Match match(const emit::Conversion& conversion, const ImageView& picture, const std::vector<Detection>& expected,
            const Reading& actual) {
  const Suppression& rule = conversion.detector.selection.suppression;
  const detections::Comparison comparison =
      detections::compare(expected, actual.detections,
                          conversion.options.precision == emit::Precision::fp16 ? kHalfPrecision : kFullPrecision,
                          {rule.min_score.value, rule.iou, rule.limit});
  return {{.expected = static_cast<int>(expected.size()),
           .matched = static_cast<int>(comparison.pairs.size()),
           .borderline = comparison.borderline(),
           .box_error = comparison.box_error,
           .score_error = comparison.score_error,
           .exact = actual.exact,
           .fitted = picture.size != conversion.options.size},
          comparison.differences(),
          detections::describe_difference(comparison, expected, actual.detections)};
}

void report_detections(const Match& result, Report& report) {
  report.stage = "detections";
  report.difference = result.first_difference;
  if (!result.counts.exact) report.difference += "; the file says so itself, since `exact` is 0 for this picture";
}

Outputs run_whole(const Subject& subject, const Graph& file, std::span<const ImageView> pictures) {
  const auto results = engine::run_graph(file, {input_tensor(subject.conversion, pictures)}, subject.options);
  Outputs outputs;
  for (std::size_t index = 0; index < results.size(); ++index) outputs[file.outputs[index].name] = results[index];
  return outputs;
}

/// Compares the detections in up to one batch of pictures.
void compare_batch(const Subject& subject, const Graph& file, std::span<const ImageView> pictures,
                   std::span<const std::vector<Detection>> expected, Report& report) {
  const emit::Conversion& conversion = subject.conversion;
  const Outputs outputs = run_whole(subject, file, pictures);
  for (int place = 0; place < pictures.size() && report.agrees(); ++place) {
    Match result = match(conversion, pictures[place], expected[place], read_outputs(conversion, outputs, place));
    if (result.differences > 0 && !result.counts.exact) report_detections(result, report);
    if (result.differences > 0 && result.counts.exact) {
      // A tie among the proposals cannot be seen in the detections. If every stage is right, it was one.
      const Image fed = as_fed(conversion, pictures[place]);
      walk_stages(subject, file, std::vector(place + 1, fed.view()), Values::natural, report);
      if (report.agrees()) result.counts.borderline += result.differences;
    }
    report.pictures.push_back(result.counts);
  }
}

/// All at once, so that the engine's memory is free again before the file runs.
std::vector<std::vector<Detection>> detect_all(const Detector& source, const emit::Conversion& conversion,
                                               std::span<const ImageView> pictures, int threads) {
  const engine::Engine engine(source, {.threads = threads});
  std::vector<std::vector<Detection>> found;
  for (const ImageView& picture : pictures) found.push_back(engine.detect(as_fed(conversion, picture).view()));
  return found;
}

}  // namespace

Report verify(const Detector& source, GraphFile file, std::span<const ImageView> pictures, int threads) {
  validate(source);
  const ThreadScope scope(threads);
  const emit::Conversion conversion = emit::read_metadata(file.metadata);
  const Graph graph = passes::canonicalize(std::move(file));
  Report report;
  compare_fields(source, conversion, report);
  if (!report.agrees()) return report;
  require_cut_shapes(graph, conversion);

  const std::size_t batch = conversion.options.batch;
  const Subject subject{source, conversion, stages::plan_geometry(source.input, conversion.options.size), {threads}};
  std::vector<Image> made_up(batch);
  for (std::size_t place = 0; place < batch; ++place)
    made_up[place] = SceneMaker(place).picture(conversion.options.size);
  walk_stages(subject, graph, views_of(made_up), Values::made_up, report);
  if (!report.agrees() || pictures.empty()) return report;

  const std::vector<std::vector<Detection>> expected = detect_all(source, conversion, pictures, threads);
  for (std::size_t first = 0; first < pictures.size() && report.agrees(); first += batch) {
    const std::size_t count = std::min(batch, pictures.size() - first);
    compare_batch(subject, graph, pictures.subspan(first, count), std::span(expected).subspan(first, count), report);
  }
  if (report.agrees()) report.stages.emplace_back("detections");
  return report;
}

Report judge_outputs(const Detector& source, const emit::Conversion& conversion, const ImageView& picture,
                     const Outputs& outputs, int threads) {
  Report report;
  compare_fields(source, conversion, report);
  if (!report.agrees()) return report;
  const Reading actual = read_outputs(conversion, outputs, 0);
  const Match result =
      match(conversion, picture, detect_all(source, conversion, {&picture, 1}, threads).front(), actual);
  report.pictures.push_back(result.counts);
  if (result.differences > 0) report_detections(result, report);
  if (report.agrees()) report.stages.emplace_back("detections");
  return report;
}

}  // namespace detport::verify
