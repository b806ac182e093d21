#include "run/engine/proposal_screen.h"

#include <cmath>

#include "graph/core/text.h"
#include "support/tensors.h"
#include "support/tiny_detector.h"

namespace detport::engine {
namespace {

constexpr int kSide = 24;
constexpr int kChannels = 8;
constexpr std::size_t kBoxes = 160;

/// A box head of three classes, which is wide enough to be screened. `shared` is added to its hidden units, and the
/// next layer's weights cancel it: floats survive that, and integers do not.
Detector with_wide_head(float threshold, float shared = 0) {
  Detector detector = test::tiny_mask_rcnn();
  detector.selection.suppression.min_score.value = threshold;
  detector.selection.suppression.limit = 1000;
  BoxStage& stage = detector.box_stages.at(0);
  stage.pooler.levels.resize(1);
  stage.network = parse_graph(R"((pooled: float32) -> (logits: float32, deltas: float32) {
      flat = Flatten(pooled)  a = MatMul(flat, first)  b = Relu(a)  raised = Add(b, shared)
      c = MatMul(raised, second)  logits = MatMul(c, scores)  deltas = MatMul(c, boxes) })");
  const auto weights = [&](const char* name, const Shape& shape, float gain) {
    Tensor& tensor = stage.network.constants[name] = test::noise(shape, stage.network.constants.size());
    for (float& value : tensor.mutable_values<float>()) value *= gain / std::sqrt(1.0F * shape[0]);
    return tensor.mutable_values<float>();
  };
  stage.network.constants["shared"] = Tensor::scalar(shared);
  weights("first", {kChannels * stage.pooler.size * stage.pooler.size, 1024}, 4);
  const std::span<float> second = weights("second", {1024, 1024}, 2);
  for (std::size_t i = 0; i < second.size() / 2; ++i) second[second.size() / 2 + i] = -second[i];
  weights("scores", {1024, 4}, 4);
  weights("boxes", {1024, 16}, 1);
  return detector;
}

/// The rows on which the head itself runs. The detections must be those of the head alone.
std::size_t exact_rows(const Detector& detector) {
  Tensor map = test::noise({kSide, kSide, kChannels});
  // Only the boxes at the top hold much, and the others score about a quarter in each class.
  for (float& value : map.mutable_values<float>().subspan(std::size_t{4} * kSide * kChannels)) value /= 10;
  kernels::Buffer arena;
  const HeadContext context{reference::plan_geometry(detector.input, {4 * kSide, 4 * kSide}),
                            {{map.values<float>().data(), {kSide, kSide}, kChannels}},
                            {},
                            arena,
                            nullptr};
  std::vector<Box> boxes;
  for (int y = 0; boxes.size() < kBoxes; y += 7) {
    for (int x = 0; x < 80; x += 5) boxes.push_back({1.0F * x, 1.0F * y, x + 14.0F, y + 17.0F});
  }
  const Head head("box head", detector.box_stages[0].pooler, detector.box_stages[0].network, Precision::fp32);
  const std::vector<reference::Selected> expected =
      reference::select(detector, context.geometry, boxes,
                        [&](int, std::span<const Box> all) { return run_box_head(head, context, all); });
  const auto [found, exact] = ProposalScreen(detector, "box head").select(detector, head, context, boxes);

  EXPECT_EQ(found.size(), expected.size());
  for (std::size_t row = 0; row < std::min(found.size(), expected.size()); ++row) {
    EXPECT_EQ(found[row].class_index, expected[row].class_index) << row;
    EXPECT_NEAR(found[row].score, expected[row].score, 1e-5) << row;
    EXPECT_NEAR(found[row].box.x1, expected[row].box.x1, 1e-3) << row;
  }
  return exact;
}

TEST(ProposalScreen, LeavesToTheHeadOnlyRowsThatMayPass) {
  const std::size_t rows = exact_rows(with_wide_head(0.55F));
  EXPECT_GT(rows, 4);
  EXPECT_LT(rows, kBoxes / 3);
}

TEST(ProposalScreen, GivesWayWhereMostRowsPass) { EXPECT_EQ(exact_rows(with_wide_head(0.2F)), kBoxes); }

TEST(ProposalScreen, LeavesOutRowsBelowAFullList) {
  Detector detector = with_wide_head(0.05F);
  detector.selection.suppression.limit = 4;
  // The best boxes then stand above the empty ones by more than any processor's margin.
  for (float& weight : detector.box_stages[0].network.constants.at("scores").mutable_values<float>()) weight *= 2;
  EXPECT_LT(exact_rows(detector), kBoxes / 2);
}

TEST(ProposalScreen, LowersAFloorThatWasGuessedTooHigh) {
  Detector detector = with_wide_head(0.05F);
  detector.box_stages[0].coder.weights = {0.1F, 0.1F, 0.1F, 0.1F};  // Many boxes then leave the image, or fill it.
  for (detector.selection.suppression.limit = 2; detector.selection.suppression.limit < 9;
       ++detector.selection.suppression.limit)
    EXPECT_GT(exact_rows(detector), 4);
}

TEST(ProposalScreen, LeavesMoreToTheHeadTheRougherItIs) {
  if (!kernels::this_processor().dots_int16) GTEST_SKIP() << "its copy of the head is in floats here";
  EXPECT_GT(exact_rows(with_wide_head(0.55F, 300)), exact_rows(with_wide_head(0.55F)));
  EXPECT_EQ(exact_rows(with_wide_head(0.55F, 30000)), kBoxes);
}

TEST(ProposalScreen, IsForOneLargeFullyConnectedHeadAndAThresholdThatDropsRows) {
  EXPECT_EQ(ProposalScreen::suits(with_wide_head(0.05F), Precision::fp32), kernels::this_processor().dots_int16);
  EXPECT_FALSE(ProposalScreen::suits(with_wide_head(0), Precision::fp32));
  EXPECT_FALSE(ProposalScreen::suits(test::tiny_mask_rcnn(), Precision::fp32));
  Detector cascade = with_wide_head(0.05F);
  cascade.box_stages.push_back(cascade.box_stages[0]);
  EXPECT_FALSE(ProposalScreen::suits(cascade, Precision::fp32));
}

}  // namespace
}  // namespace detport::engine
