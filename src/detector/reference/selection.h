#pragma once

#include <functional>
#include <span>
#include <vector>

#include "detector/model/detector.h"
#include "detector/reference/boxes.h"
#include "detector/reference/geometry.h"

namespace detport::reference {

/// What a box head gives for R boxes, row by row.
struct HeadOutput {
  std::vector<float> logits;
  std::vector<float> deltas;
};

/// Pools the boxes and runs the head of one box stage on them.
using BoxHead = std::function<HeadOutput(int stage, std::span<const Box> boxes)>;

/// A detection in the image's pixels, before masks and keypoints.
struct Selected {
  Box box;
  float score = 0;
  int class_index = 0;  ///< From 0 to K - 1.
};

/// Takes proposals through every box stage and the selection. The result is best first.
std::vector<Selected> select(const Detector& detector, const Geometry& geometry, std::vector<Box> proposals,
                             const BoxHead& head);

/// The boxes for the next stage of a cascade. One that is not finite would poison the pooling, and becomes empty.
std::vector<Box> refine(const BoxStage& stage, const Selection& selection, std::vector<Box> boxes,
                        std::span<const float> deltas, std::span<const float> logits, Size image);

/// The selection alone, from the last stage's boxes and deltas and from each stage's class logits.
std::vector<Selected> select_scored(const Detector& detector, const Geometry& geometry, std::span<const Box> proposals,
                                    std::span<const float> deltas, std::span<const std::vector<float>> logits);

/// The end of every selection, for candidates that have passed min_score and whose groups are their classes.
std::vector<Selected> select_among(const Selection& selection, const Geometry& geometry,
                                   std::vector<Candidate> candidates);

/// How many values a network gives for the classes of one box.
int score_columns(const Selection& selection);

/// For one row of those.
void to_probabilities(Scoring scoring, std::span<const float> values, std::span<float> probabilities);
/// For all the rows of a box head, in place and in parallel.
void score_rows(const Selection& selection, std::span<float> logits);

/// The place of a class's box or mask among those of a head.
/// Class 0 has slot 1 if the background has a slot and comes first, and else slot 0.
int slot_of_class(PerClass layout, Background background, int class_index);

/// The number of boxes or masks that a head gives for each RoI.
int slot_count(PerClass layout, int classes);

}  // namespace detport::reference
