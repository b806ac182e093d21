#include "run/engine/proposal_screen.h"

#include <algorithm>
#include <cmath>

#include "graph/passes/edit.h"
#include "kernels/processor.h"

namespace detport::engine {
namespace {

using Rows = std::vector<std::size_t>;

/// A row is dropped only if its rough scores are below the floor by so many times the largest error seen.
constexpr float kErrorsInMargin = 5;
constexpr std::int64_t kFewestWeights = 1 << 20;
/// Every such row is screened first. If many of those pass, screening the others would cost more than it saves.
constexpr std::size_t kSampleStride = 8;
constexpr std::size_t kFewestProposals = 128;

Graph rough_logits_of(Graph head) {
  head.outputs.resize(1);
  passes::prune(head);
  for (Node& node : head.nodes) {
    const Tensor* weights = is_layer(node) ? head.constant(node.inputs[1]) : nullptr;
    if (weights != nullptr) node.attributes[kRough] = weights->size() >= kFewestWeights ? 8 : 16;
  }
  return head;
}

/// What suits the integers that this processor screens with.
struct Tuning {
  float margin;        ///< Until a larger error is seen. It is a ratio of odds, as errors in logits make them.
  float most_passing;  ///< The share of the sample.
};

Tuning tuning() {
  const kernels::Processor processor = kernels::this_processor();
  if (processor.dots_bytes) return {2, 2 / 3.0F};
  return processor.dots_byte_pairs ? Tuning{2.5F, 0.5F} : Tuning{1.1F, 1 / 3.0F};
}

/// Within what float32 can tell of a score near either end.
float odds_of(float score) { return (score + 1e-20F) / (1 - score + 1e-4F); }

template <typename Condition>
Rows rows_where(std::size_t count, Condition&& holds) {
  Rows rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (holds(row)) rows.push_back(row);
  }
  return rows;
}

std::vector<Box> boxes_at(std::span<const Box> boxes, const Rows& rows) {
  std::vector<Box> some(rows.size());
  std::ranges::transform(rows, some.begin(), [&](std::size_t row) { return boxes[row]; });
  return some;
}

/// Writes the rows of `some` to their places among `count` rows.
void scatter(const std::vector<float>& some, const Rows& rows, std::size_t count, std::vector<float>& all) {
  const std::size_t width = some.size() / rows.size();
  all.resize(count * width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::copy_n(some.data() + i * width, width, all.data() + rows[i] * width);
}

std::vector<float> gather(const std::vector<float>& all, const Rows& rows, std::size_t count) {
  const std::size_t width = all.size() / count;
  std::vector<float> some(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::copy_n(all.data() + rows[i] * width, width, some.data() + i * width);
  return some;
}

/// Row by row, without the background.
std::vector<float> class_scores(const Selection& selection, std::vector<float> logits) {
  reference::score_rows(selection, logits);
  std::vector<float> scores;
  scores.reserve(logits.size());
  const int first = reference::slot_of_class(PerClass::all, selection.background, 0);
  for (auto row = logits.begin(); row != logits.end(); row += reference::score_columns(selection))
    scores.insert(scores.end(), row + first, row + first + selection.classes);
  return scores;
}

/// Every class tells of the error, however unlikely it is.
float largest_error(const std::vector<float>& rough, const std::vector<float>& exact) {
  float largest = 1;
  for (std::size_t i = 0; i < rough.size(); ++i) {
    const float ratio = odds_of(rough[i]) / odds_of(exact[i]);
    if (std::isnan(ratio)) return INFINITY;
    largest = std::max({largest, ratio, 1 / ratio});
  }
  return largest;
}

/// The score that a further box would have to reach to enter the list.
template <typename Row>
float floor_of(const Suppression& rule, const std::vector<Row>& list) {
  if (list.size() < rule.limit) return rule.min_score.value;
  const auto& [box, score, group] = list.back();
  return score;
}

/// A guess, from one proposal in `stride`. Undecoded boxes overlap less than decoded ones, so it leaves room for twice
/// the limit.
float likely_floor(const Selection& selection, const reference::Geometry& geometry, std::span<const Box> proposals,
                   const std::vector<float>& scores, std::size_t stride) {
  Suppression rule = selection.suppression;
  rule.limit = std::max<int>(2 * rule.limit / stride, 1);
  std::vector<reference::Candidate> candidates;
  for (std::size_t row = 0; row < proposals.size(); row += stride) {
    for (int index = 0; index < selection.classes; ++index) {
      const float score = scores[row * selection.classes + index];
      if (rule.min_score.passes(score)) candidates.push_back({proposals[row], score, index});
    }
  }
  if (candidates.size() < rule.limit) return rule.min_score.value;
  return floor_of(rule, reference::suppress(rule, geometry, std::move(candidates)));
}

}  // namespace

reference::HeadOutput run_box_head(const Head& head, const HeadContext& context, std::span<const Box> boxes) {
  const std::vector<Tensor> outputs = head.run(context, boxes);
  return {outputs[0].to_floats(), outputs[1].to_floats()};
}

bool ProposalScreen::suits(const Detector& detector, Precision precision) {
  if (precision != Precision::fp32 || !kernels::this_processor().dots_int16 || detector.box_stages.size() != 1 ||
      detector.selection.suppression.min_score.value < 0.01F) {
    return false;
  }
  const Graph& head = detector.box_stages.front().network;
  const auto is_large = [](const auto& constant) { return constant.second.size() >= kFewestWeights; };
  const auto is_other_layer = [](const Node& node) { return is_layer(node) && !is_one_of(node, {"Gemm", "MatMul"}); };
  return std::ranges::any_of(head.constants, is_large) && std::ranges::none_of(head.nodes, is_other_layer);
}

ProposalScreen::ProposalScreen(const Detector& detector, const std::string& name)
    : rough_(name, detector.box_stages.front().pooler, rough_logits_of(detector.box_stages.front().network),
             Precision::fp32) {}

ProposalScreen::Outcome ProposalScreen::select(const Detector& detector, const Head& head, const HeadContext& context,
                                               std::span<const Box> proposals) const {
  const auto unscreened = [&] {
    const auto exact = [&](int /*stage*/, std::span<const Box> boxes) { return run_box_head(head, context, boxes); };
    return Outcome{reference::select(detector, context.geometry, {proposals.begin(), proposals.end()}, exact),
                   proposals.size()};
  };
  if (proposals.size() < kFewestProposals) return unscreened();
  const Selection& selection = detector.selection;
  const std::size_t count = proposals.size();

  std::vector<float> scores;
  const auto screen = [&](const Rows& rows) {
    const std::vector<float> logits = rough_.run(context, boxes_at(proposals, rows)).front().to_floats();
    if (logits.size() != rows.size() * reference::score_columns(selection)) return false;
    scatter(class_scores(selection, logits), rows, count, scores);
    return true;
  };
  float margin = tuning().margin;
  const auto may_reach = [&](std::size_t row, float floor) {
    return !std::ranges::all_of(std::span(scores).subspan(row * selection.classes, selection.classes),
                                [least = odds_of(floor) / margin](float score) { return odds_of(score) < least; });
  };
  const Rows sample = rows_where(count, [](std::size_t row) { return row % kSampleStride == 0; });
  if (!screen(sample)) return unscreened();
  float floor = likely_floor(selection, context.geometry, proposals, scores, kSampleStride);
  const auto passing = std::ranges::count_if(sample, [&](std::size_t row) { return may_reach(row, floor); });
  if (passing > tuning().most_passing * sample.size()) return unscreened();
  screen(rows_where(count, [](std::size_t row) { return row % kSampleStride != 0; }));

  // A box suppresses only those below it. So a list that is full above the floor owes nothing to the rows beneath.
  floor = likely_floor(selection, context.geometry, proposals, scores, 1);
  reference::HeadOutput exact;
  std::vector<bool> is_exact(count);
  for (Outcome outcome;;) {
    // The first rows always count, so that the screen is checked on every picture.
    const Rows next =
        rows_where(count, [&](std::size_t row) { return !is_exact[row] && (row < 4 || may_reach(row, floor)); });
    if (next.empty()) return outcome;
    const reference::HeadOutput output = run_box_head(head, context, boxes_at(proposals, next));
    const float error = largest_error(gather(scores, next, count), class_scores(selection, output.logits));
    margin = std::max(margin, std::pow(error, kErrorsInMargin));
    scatter(output.logits, next, count, exact.logits);
    scatter(output.deltas, next, count, exact.deltas);
    for (const std::size_t row : next) is_exact[row] = true;

    const Rows rows = rows_where(count, [&](std::size_t row) { return is_exact[row]; });
    outcome = {reference::select(
                   detector, context.geometry, boxes_at(proposals, rows),
                   [&](int /*stage*/, std::span<const Box> /*boxes*/) {
                     return reference::HeadOutput{gather(exact.logits, rows, count), gather(exact.deltas, rows, count)};
                   }),
               rows.size()};
    floor = floor_of(selection.suppression, outcome.selected);
  }
}

}  // namespace detport::engine
