#pragma once

#include <functional>
#include <span>
#include <vector>

#include "detector/model/detector.h"
#include "detector/reference/boxes.h"
#include "detector/reference/geometry.h"

namespace detport::reference {

/// The trunk's scores for one level, channels last.
struct LevelScores {
  Size cells;
  std::span<const float> scores;
};

/// Returns four deltas for each of a level's anchors that are asked for. Only anchors that can still give
/// a box are, so the caller need not have computed the others. Levels may be asked at the same time.
using DeltaSource = std::function<std::vector<float>(int level, std::span<const int> anchors)>;

/// The lowest of the best `count` scores, which is at least one. NaNs do not count, and too few give minus infinity.
float lowest_of_best(std::span<const float> scores, std::size_t count);

/// The boxes of the anchors that pass top_k and min_score, ranked by logit and grouped by level.
std::vector<Candidate> decode_best(const DenseStage& stage, const Geometry& geometry,
                                   std::span<const LevelScores> levels, const DeltaSource& deltas);

/// The proposals, best first.
std::vector<Box> propose(const DenseStage& stage, const Geometry& geometry, std::span<const LevelScores> levels,
                         const DeltaSource& deltas);

}  // namespace detport::reference
