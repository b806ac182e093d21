#include "detector/reference/proposals.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/error.h"
#include "base/parallel.h"
#include "detector/reference/boxes.h"

namespace detport::reference {
namespace {

std::vector<float> logits_of(Objectness form, std::span<const float> objectness) {
  if (form == Objectness::logit) return {objectness.begin(), objectness.end()};
  std::vector<float> logits(objectness.size() / 2);
  for (std::size_t i = 0; i < logits.size(); ++i) logits[i] = objectness[2 * i + 1] - objectness[2 * i];
  return logits;
}

/// The anchors among the best top_k that pass min_score, in their own order. Of equal ones, the first are the better.
std::vector<int> best_anchors(const DenseStage& stage, std::span<const float> logits) {
  const float lowest = stage.top_k > 0 ? lowest_of_best(logits, stage.top_k) : -INFINITY;
  std::vector<int> chosen;
  for (int i = 0; i < std::ssize(logits); ++i) {
    if (logits[i] >= lowest) chosen.push_back(i);
  }
  if (stage.top_k > 0) {
    auto ties = stage.top_k - std::ranges::count_if(chosen, [&](int i) { return logits[i] > lowest; });
    std::erase_if(chosen, [&](int i) { return logits[i] == lowest && --ties < 0; });
  }
  std::erase_if(chosen, [&](int i) { return !stage.suppression.min_score.passes(1 / (1 + std::exp(-logits[i]))); });
  return chosen;
}

std::vector<Candidate> decode_level(const DenseStage& stage, const Geometry& geometry, int level,
                                    const LevelScores& scores, const DeltaSource& deltas) {
  const AnchorGrid grid(stage.anchors, level, scores.cells, geometry.padded);
  std::vector<float> logits = logits_of(stage.objectness, scores.scores);
  require(logits.size() == grid.size(), "level {} scores {} anchors, but anchors.cells gives it {}", level,
          logits.size(), grid.size());
  for (int i = 0; stage.anchors.clipped && i < std::ssize(logits); ++i) {
    if (grid[i].area() <= 0) logits[i] = NAN;
  }

  const std::vector<int> chosen = best_anchors(stage, logits);
  const std::vector<float> chosen_deltas = deltas(level, chosen);
  std::vector<Candidate> candidates(chosen.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Box box = decode(stage.coder, grid[chosen[i]], std::span(chosen_deltas).subspan(4 * i).first<4>());
    candidates[i] = {box, logits[chosen[i]], level};
  }
  return candidates;
}

/// The best of the scores in each of so many groups, which take them in turns.
std::vector<float> best_of_groups(std::span<const float> scores, std::size_t groups) {
  std::vector<float> best(groups, -INFINITY);
  for (std::size_t first = 0; first < scores.size(); first += groups) {
    const auto some = scores.subspan(first, std::min(groups, scores.size() - first));
    std::ranges::transform(some, best, best.begin(), [](float score, float so_far) { return std::max(so_far, score); });
  }
  return best;
}

/// Counts from one. None may be a NaN.
float nth_best(std::vector<float> scores, std::size_t n) {
  if (scores.size() < n) return -INFINITY;
  std::ranges::nth_element(scores, scores.begin() + n - 1, std::greater());
  return scores[n - 1];
}

}  // namespace

float lowest_of_best(std::span<const float> scores, std::size_t count) {
  // As many scores reach the floor as groups do, and few more.
  const float floor = nth_best(best_of_groups(scores, std::min(4 * count, scores.size())), count);
  std::vector<float> reaching;
  std::ranges::copy_if(scores, std::back_inserter(reaching), [=](float score) { return score >= floor; });
  return nth_best(std::move(reaching), count);
}

std::vector<Candidate> decode_best(const DenseStage& stage, const Geometry& geometry,
                                   std::span<const LevelScores> levels, const DeltaSource& deltas) {
  std::vector<std::vector<Candidate>> by_level(levels.size());
  parallel_for(std::ssize(levels), [&](std::int64_t level, int) {
    by_level[level] = decode_level(stage, geometry, static_cast<int>(level), levels[level], deltas);
  });
  std::vector<Candidate> candidates;
  for (const auto& some : by_level) candidates.insert(candidates.end(), some.begin(), some.end());
  return candidates;
}

std::vector<Box> propose(const DenseStage& stage, const Geometry& geometry, std::span<const LevelScores> levels,
                         const DeltaSource& deltas) {
  std::vector<Box> proposals;
  for (const Candidate& kept : suppress(stage.suppression, geometry, decode_best(stage, geometry, levels, deltas))) {
    proposals.push_back(kept.box);
  }
  return proposals;
}

}  // namespace detport::reference
