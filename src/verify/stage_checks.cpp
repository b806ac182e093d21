#include "verify/stage_checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "detector/fields.h"
#include "emit/glue/proposals.h"
#include "emit/read_back.h"
#include "engine/prepare.h"
#include "engine/run_graph.h"
#include "ops/ops.h"
#include "stages/pooling.h"
#include "stages/proposals.h"
#include "verify/compare.h"

namespace detport::verify {
namespace {

// As fractions of a tensor's largest value.
constexpr float kGlueTolerance = 1e-5F;
constexpr float kSamplingTolerance = 1e-3F;  // Positions far from the origin are rounded, and spellings differ in how.
constexpr float kNetworkTolerance = 1e-4F;
constexpr float kHalfNetworkTolerance = 2e-2F;

/// Every weight of a head acts on every row, so the source's head need not run on all.
constexpr std::int64_t kRowsOfHead = 16;

float network_tolerance(const Subject& subject) {
  return subject.conversion.options.precision == emit::Precision::fp16 ? kHalfNetworkTolerance : kNetworkTolerance;
}

std::int64_t rows_that_count(const Tensor& scores) {
  return std::ranges::count_if(scores.values<float>(), [](float score) { return score > emit::kNoScore; });
}

Tensor first_rows(const Tensor& tensor, std::int64_t count) {
  if (count == tensor.dim(0)) return tensor;
  Ints rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return take_rows(tensor, rows);
}

Tensor channels_last(const Tensor& maps) {
  require(maps.rank() == 4, "{} is no map", to_string(maps.shape()));
  return transposed(maps, {0, 2, 3, 1});
}

Size cells_of(const Tensor& map) { return {static_cast<int>(map.dim(2)), static_cast<int>(map.dim(3))}; }

std::vector<stages::Selected> unscored(const std::vector<Box>& boxes) {
  std::vector<stages::Selected> rows;
  rows.reserve(boxes.size());
  for (const Box& box : boxes) rows.push_back({box});
  return rows;
}

std::vector<stages::Selected> file_detections(const emit::PictureCuts& cuts, Probe& probe) {
  const std::vector<Tensor> values = probe.get({cuts.boxes, cuts.scores, cuts.classes, cuts.selection_exact});
  std::vector<stages::Selected> rows = unscored(boxes_of(values[0], rows_that_count(values[1])));
  const Ints classes = values[2].to_ints();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].score = values[1].values<float>()[row];
    rows[row].class_index = static_cast<int>(classes[row]);
  }
  return rows;
}

/// Puts zeros for the bins that the file leaves out. They count only if it was wrong to.
Tensor with_all_bins(const Tensor& pooled, int size, int step) {
  if (step == 1) return pooled;
  const std::int64_t bins = pooled.dim(3);
  Tensor full(DataType::float32, {pooled.dim(0), pooled.dim(1), size, size});
  const auto values = full.mutable_values<float>();
  for (std::int64_t index = 0; const float value : pooled.values<float>()) {
    values[(index / (bins * bins) * size + index / bins % bins * step) * size + index % bins * step] = value;
    ++index;
  }
  return full;
}

/// The rows, and then zeros, as one place of an output.
Tensor as_output(const Tensor& rows, std::int64_t count, std::int64_t limit) {
  Shape shape = rows.shape();
  shape.front() = limit;
  shape.insert(shape.begin(), 1);
  Tensor output(rows.type(), shape);
  if (count > 0) std::ranges::copy(first_rows(rows, count).bytes(), output.mutable_bytes().begin());
  return output;
}

Tensor own_masks(const Detector& source, const Tensor& logits, const std::vector<stages::Selected>& rows) {
  Ints places;
  for (const stages::Selected& row : rows) {
    places.push_back(std::ssize(places) * logits.dim(1) +
                     stages::slot_of_class(source.mask->masks, source.selection.background, row.class_index));
  }
  const Tensor all = logits.reshaped({logits.dim(0) * logits.dim(1), logits.dim(2), logits.dim(3)});
  return ops::compute("Sigmoid", {take_rows(all, places)});
}

/// What the contract asks for, given the file's own detections and head outputs.
std::vector<std::pair<std::string, Tensor>> expected_outputs(const Subject& subject, Probe& probe) {
  const emit::PictureCuts& cuts = subject.cuts();
  const std::vector<stages::Selected> rows = file_detections(cuts, probe);
  std::vector<float> boxes;
  std::vector<float> scores;
  std::vector<int> labels;
  for (const stages::Selected& row : rows) {
    const Box box = stages::to_picture(row.box, subject.geometry);
    boxes.insert(boxes.end(), {box.x1, box.y1, box.x2, box.y2});
    scores.push_back(row.score);
    labels.push_back(row.class_index + subject.source.selection.first_label);
  }
  const int count = static_cast<int>(rows.size());
  const auto padded = [&](const Tensor& values) { return as_output(values, count, probe.get_one(cuts.scores).size()); };
  const bool exact = is_exact(probe, cuts.proposals_exact) && is_exact(probe, cuts.selection_exact);
  std::vector<std::pair<std::string, Tensor>> outputs = {{"num_detections", Tensor::of<int>({1, 1}, {count})},
                                                         {"boxes", padded(Tensor::of({count, 4}, boxes))},
                                                         {"scores", padded(Tensor::vector(scores))},
                                                         {"labels", padded(Tensor::vector(labels))},
                                                         {"exact", Tensor::of<int>({1, 1}, {exact ? 1 : 0})}};
  if (cuts.mask) {
    outputs.emplace_back("masks", padded(own_masks(subject.source, probe.get_one(cuts.mask->outputs[0]), rows)));
  }
  if (cuts.keypoints) outputs.emplace_back("heatmaps", padded(probe.get_one(cuts.keypoints->outputs[0])));
  return outputs;
}

}  // namespace

bool is_exact(Probe& probe, const std::string& flag) { return probe.get_one(flag).to_ints()[0] != 0; }

std::string check_input(const Subject& subject, Probe& probe, const ImageView& picture) {
  const Tensor image = take_rows(probe.get_one(subject.conversion.cuts.image), {subject.place});
  return compare_tensors("the resized and normalised image", engine::prepare(subject.source.input, picture), image,
                         kSamplingTolerance);
}

std::string check_trunk(const Subject& subject, Probe& probe) {
  const Detector& source = subject.source;
  // The pictures of a batch go through the trunk together.
  Names all;
  for (const emit::PictureCuts& cuts : subject.conversion.cuts.pictures) {
    all.insert(all.end(), cuts.trunk.begin(), cuts.trunk.end());
  }
  probe.get(all);
  const std::vector<Tensor> actual = probe.get(subject.cuts().trunk);
  const Tensor image = take_rows(probe.get_one(subject.conversion.cuts.image), {subject.place});
  const std::vector<Tensor> expected = engine::run_graph(source.trunk, {image}, subject.options);
  if (expected.size() != actual.size()) {
    return fmt::format("it has {} outputs in the source, but {} in the file", expected.size(), actual.size());
  }
  for (int index = 0; index < expected.size(); ++index) {
    const int level = (index - source.feature_count()) % source.level_count();
    const std::string what = index < source.feature_count()    ? fmt::format("feature map {}", index)
                             : index < source.deltas_output(0) ? fmt::format("the objectness of level {}", level)
                                                               : fmt::format("the map of deltas of level {}", level);
    std::string difference = compare_tensors(what, expected[index], actual[index], network_tolerance(subject));
    if (!difference.empty()) return difference;
  }
  return {};
}

std::string check_anchors(const Subject& subject, Probe& probe) {
  // Where no anchor is chosen before decoding, the table may have been folded away. The proposals then show it all.
  if (!probe.is_constant(subject.conversion.cuts.anchors)) return {};
  const Detector& source = subject.source;
  std::vector<Size> cells(source.level_count());
  for (int level = 0; level < source.level_count(); ++level) {
    cells[level] = cells_of(probe.get_one(subject.cuts().trunk[source.objectness_output(level)]));
  }
  return compare_tensors("the table of anchors",
                         emit::anchor_table(source.proposals.anchors, cells, subject.geometry.padded),
                         probe.get_one(subject.conversion.cuts.anchors), 0);
}

std::string check_proposals(const Subject& subject, Probe& probe) {
  const Detector& source = subject.source;
  const emit::PictureCuts& cuts = subject.cuts();
  const auto file = probe.get({cuts.box_stages.front().boxes, cuts.proposal_scores, cuts.proposals_exact});
  if (!is_exact(probe, cuts.proposals_exact)) return {};

  std::vector<Tensor> objectness;
  std::vector<stages::LevelScores> levels;
  for (int level = 0; level < source.level_count(); ++level) {
    const Tensor map = probe.get_one(cuts.trunk[source.objectness_output(level)]);
    levels.push_back({cells_of(map), objectness.emplace_back(channels_last(map)).values<float>()});
  }
  const auto deltas = [&](int level, std::span<const int> anchors) {
    const Tensor all = channels_last(probe.get_one(cuts.trunk[source.deltas_output(level)]));
    return take_rows(all.reshaped({all.size() / 4, 4}), {anchors.begin(), anchors.end()}).to_floats();
  };
  return compare_rows("proposals", unscored(stages::propose(source.proposals, subject.geometry, levels, deltas)),
                      unscored(boxes_of(file[0], rows_that_count(file[1]))));
}

std::string check_pooling(const Subject& subject, const HeadSubject& head, Probe& probe) {
  const std::vector<Tensor> file = probe.get({head.cuts.boxes, head.scores, head.cuts.pooled});
  const std::int64_t rows = rows_that_count(file[1]);
  const std::vector<Box> boxes = boxes_of(file[0], rows);
  const Size padded = subject.geometry.padded;
  const auto is_near = [&](const Box& box) {
    return std::abs(box.x1) + std::abs(box.x2) <= 4 * padded.width &&
           std::abs(box.y1) + std::abs(box.y2) <= 4 * padded.height;
  };
  if (!std::ranges::all_of(boxes, is_near)) return "one of the boxes lies far outside the image";
  std::vector<Tensor> maps;
  std::vector<kernels::FeatureMap> features;
  for (int index = 0; index < subject.source.feature_count(); ++index) {
    const Tensor map = probe.get_one(subject.cuts().trunk[index]);
    const float* data = maps.emplace_back(channels_last(map)).values<float>().data();
    features.push_back({data, cells_of(map), static_cast<int>(map.dim(1))});
  }
  const int step = emit::pooling_step(head.pooler, file[2].shape());
  const std::int64_t bins = file[2].dim(3);
  Tensor expected(DataType::float32, {rows, bins, bins, features[head.pooler.levels.front().feature].channels});
  stages::pool(head.pooler, subject.geometry, features, boxes, expected.mutable_values<float>(), step);
  expected = transposed(expected, {0, 3, 1, 2});
  return compare_tensors("the pooled map", expected, first_rows(file[2], rows), kSamplingTolerance);
}

std::string check_head(const Subject& subject, const HeadSubject& head, Probe& probe) {
  const Tensor pooled = probe.get_one(head.cuts.pooled);
  const std::vector<Tensor> actual = probe.get(head.cuts.outputs);
  Ints rows(std::min(kRowsOfHead, pooled.dim(0)));
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index] = index * pooled.dim(0) / rows.size();
  const Tensor input =
      with_all_bins(take_rows(pooled, rows), head.pooler.size, emit::pooling_step(head.pooler, pooled.shape()));
  const std::vector<Tensor> expected = engine::run_graph(head.head, {input}, subject.options);
  for (std::size_t index = 0; index < expected.size(); ++index) {
    std::string difference =
        compare_tensors(index == 0 ? "the tensor of logits" : "the tensor of deltas", expected[index],
                        take_rows(actual[index], rows), network_tolerance(subject));
    if (!difference.empty()) return difference;
  }
  return {};
}

std::string check_selection(const Subject& subject, Probe& probe) {
  const emit::PictureCuts& cuts = subject.cuts();
  const std::vector<stages::Selected> actual = file_detections(cuts, probe);
  if (!is_exact(probe, cuts.selection_exact)) return {};
  if (!std::ranges::is_sorted(actual, std::greater(), &stages::Selected::score)) return "the best score is not first";

  const std::int64_t rows = rows_that_count(probe.get_one(cuts.proposal_scores));
  std::string difference;
  const auto head = [&](int stage, std::span<const Box> boxes) {
    const emit::HeadCuts& around = cuts.box_stages[stage];
    if (difference.empty()) {
      difference =
          compare_rows(fmt::format("boxes for the {} stage", box_stage_name(stage)),
                       unscored({boxes.begin(), boxes.end()}), unscored(boxes_of(probe.get_one(around.boxes), rows)));
    }
    const std::vector<Tensor> outputs = probe.get(around.outputs);
    return stages::HeadOutput{first_rows(outputs[0], rows).to_floats(), first_rows(outputs[1], rows).to_floats()};
  };
  const std::vector<Box> proposals = boxes_of(probe.get_one(cuts.box_stages.front().boxes), rows);
  const std::vector<stages::Selected> expected = stages::select(subject.source, subject.geometry, proposals, head);
  return difference.empty() ? compare_rows("detections", expected, actual) : difference;
}

std::string check_outputs(const Subject& subject, Probe& probe) {
  for (const auto& [name, expected] : expected_outputs(subject, probe)) {
    const float tolerance = is_floating(expected.type()) ? kGlueTolerance : 0;
    std::string difference = compare_tensors(fmt::format("'{}'", name), expected,
                                             take_rows(probe.get_one(name), {subject.place}), tolerance);
    if (!difference.empty()) return difference;
  }
  return {};
}

}  // namespace detport::verify
