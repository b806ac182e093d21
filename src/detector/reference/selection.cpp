#include "detector/reference/selection.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "detector/model/fields.h"
#include "detector/reference/boxes.h"
#include "kernels/tasks.h"

namespace detport::reference {
namespace {

/// Each row's probabilities, from the class logits of all stages.
std::vector<float> mean_scores(const Selection& selection, std::span<const std::vector<float>> logits) {
  std::vector<float> mean(logits.front().size());
  for (std::vector<float> values : logits) {
    if (selection.mean_of == MeanOf::probabilities) score_rows(selection, values);
    std::ranges::transform(mean, values, mean.begin(), std::plus());
  }
  const float share = 1.0F / static_cast<float>(logits.size());
  for (float& value : mean) value *= share;
  if (selection.mean_of == MeanOf::logits) score_rows(selection, mean);
  return mean;
}

/// The class with the highest logit in one row of a head's.
int best_class(const Selection& selection, std::span<const float> logits, std::size_t row) {
  const auto own = logits.subspan(row * (selection.classes + 1) + slot_of_class(PerClass::all, selection.background, 0),
                                  selection.classes);
  return static_cast<int>(std::ranges::max_element(own) - own.begin());
}

/// A class's box in one row of a head's deltas.
Box box_of_class(const BoxStage& stage, const Selection& selection, const Box& proposal, std::span<const float> deltas,
                 std::size_t row, int class_index) {
  const std::size_t slot =
      row * slot_count(stage.boxes, selection.classes) + slot_of_class(stage.boxes, selection.background, class_index);
  return decode(stage.coder, proposal, deltas.subspan(4 * slot).first<4>());
}

void require_fit(const HeadOutput& output, const Detector& detector, int stage, std::size_t rows) {
  const int classes = detector.selection.classes;
  const std::size_t logits = classes + 1;
  const std::size_t deltas = 4 * slot_count(detector.box_stages[stage].boxes, classes);
  if (output.logits.size() == rows * logits && output.deltas.size() == rows * deltas) return;
  fail("the head gives {} logits and {} deltas for each box, but selection.classes and {}.boxes ask for {} and {}",
       output.logits.size() / rows, output.deltas.size() / rows, box_stage_name(stage), logits, deltas);
}

}  // namespace

std::vector<Box> refine(const BoxStage& stage, const Selection& selection, std::vector<Box> boxes,
                        std::span<const float> deltas, std::span<const float> logits, Size image) {
  const std::size_t count = 4 * slot_count(stage.boxes, selection.classes);
  require(deltas.size() == count * boxes.size(), "a head that refines boxes must give {} deltas for each", count);
  require(!stage.takes_best_box() || logits.size() == boxes.size() * (selection.classes + 1),
          "the class logits do not fit selection.classes");
  for (std::size_t row = 0; row < boxes.size(); ++row) {
    const int best = stage.takes_best_box() ? best_class(selection, logits, row) : 0;
    const Box box = clip(box_of_class(stage, selection, boxes[row], deltas, row, best), image);
    boxes[row] = std::isnan(box.area()) ? Box{} : box;
  }
  return boxes;
}

std::vector<Selected> select(const Detector& detector, const Geometry& geometry, std::vector<Box> proposals,
                             const BoxHead& head) {
  if (proposals.empty()) return {};
  std::vector<std::vector<float>> logits;
  HeadOutput output;
  for (int stage = 0; stage < detector.box_stages.size(); ++stage) {
    if (stage > 0) {
      proposals = refine(detector.box_stages[stage - 1], detector.selection, proposals, output.deltas, logits.back(),
                         geometry.window(detector.dense.suppression));
    }
    output = head(stage, proposals);
    require_fit(output, detector, stage, proposals.size());
    logits.push_back(std::move(output.logits));
  }
  return select_scored(detector, geometry, proposals, output.deltas, logits);
}

std::vector<Selected> select_scored(const Detector& detector, const Geometry& geometry, std::span<const Box> proposals,
                                    std::span<const float> deltas, std::span<const std::vector<float>> logits) {
  const Selection& selection = detector.selection;
  const std::size_t columns = selection.classes + 1;
  for (const std::vector<float>& of_stage : logits) {
    require(of_stage.size() == proposals.size() * columns, "the class logits do not fit selection.classes");
  }
  const std::vector<float> scores = mean_scores(selection, logits);

  const BoxStage& last = detector.box_stages.back();
  const std::size_t slots = slot_count(last.boxes, selection.classes);
  require(deltas.size() == proposals.size() * slots * 4, "the deltas do not fit selection.classes");
  std::vector<Candidate> candidates;
  for (std::size_t row = 0; row < proposals.size(); ++row) {
    const int best = last.takes_best_box() ? best_class(selection, logits.back(), row) : -1;
    for (int index = 0; index < selection.classes; ++index) {
      const float score = scores[row * columns + slot_of_class(PerClass::all, selection.background, index)];
      if (!selection.suppression.min_score.passes(score)) continue;
      candidates.push_back(
          {box_of_class(last, selection, proposals[row], deltas, row, best < 0 ? index : best), score, index});
    }
  }
  return select_among(selection, geometry, std::move(candidates));
}

std::vector<Selected> select_among(const Selection& selection, const Geometry& geometry,
                                   std::vector<Candidate> candidates) {
  std::vector<Selected> selected;
  for (const auto& [box, score, group] : suppress(selection.suppression, geometry, std::move(candidates))) {
    if (!selection.drop_empty || (box.width() > 0 && box.height() > 0)) selected.push_back({box, score, group});
  }
  return selected;
}

int score_columns(const Selection& selection) { return selection.classes + (has_background_column(selection) ? 1 : 0); }

void to_probabilities(Scoring scoring, std::span<const float> values, std::span<float> probabilities) {
  if (scoring != Scoring::softmax) {
    const auto sigmoid = [&](float value) { return scoring == Scoring::given ? value : 1 / (1 + std::exp(-value)); };
    std::ranges::transform(values, probabilities.begin(), sigmoid);
    return;
  }
  const float peak = std::ranges::max(values);
  float total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) total += probabilities[i] = std::exp(values[i] - peak);
  for (float& probability : probabilities) probability /= total;
}

void score_rows(const Selection& selection, std::span<float> logits) {
  const std::ptrdiff_t columns = selection.classes + 1;
  kernels::parallel_ranges(std::ssize(logits) / columns, 2 * columns, [&](kernels::Range rows) {
    for (std::ptrdiff_t row = rows.first; row < rows.end; ++row) {
      const std::span values = logits.subspan(row * columns, columns);
      to_probabilities(selection.scoring, values, values);
    }
  });
}

int slot_of_class(PerClass layout, Background background, int class_index) {
  if (layout == PerClass::shared) return 0;
  return class_index + (layout == PerClass::all && background == Background::first ? 1 : 0);
}

int slot_count(PerClass layout, int classes) {
  if (layout == PerClass::shared) return 1;
  return classes + (layout == PerClass::all ? 1 : 0);
}

}  // namespace detport::reference
