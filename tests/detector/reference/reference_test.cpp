#include <algorithm>
#include <cmath>

#include "detector/reference/boxes.h"
#include "detector/reference/dense.h"
#include "detector/reference/pooling.h"
#include "detector/reference/proposals.h"
#include "detector/reference/selection.h"
#include "support/expect.h"
#include "support/tensors.h"

namespace detport::reference {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

const Geometry kGeometry = {.picture = {100, 100}, .image = {100, 100}, .padded = {128, 128}};

Size resized_by(SizeRounding rounding, Size picture) {
  return plan_geometry({.resize = {ResizeRule::keep_aspect, 800, 1333, rounding}}, picture).image;
}

TEST(Geometry, RoundsAsEachFrameworkDoes) {
  EXPECT_EQ(resized_by(SizeRounding::floor_double, {375, 500}).height, 800);
  EXPECT_EQ(resized_by(SizeRounding::floor_mixed, {375, 500}).height, 799);
  EXPECT_EQ(resized_by(SizeRounding::floor_single, {375, 500}).height, 799);
  EXPECT_EQ(resized_by(SizeRounding::floor_mixed, {427, 640}).height, 799);
  EXPECT_EQ(resized_by(SizeRounding::floor_single, {427, 640}).height, 800);
  EXPECT_EQ(resized_by(SizeRounding::half_up, {480, 640}), (Size{800, 1067}));
  EXPECT_EQ(resized_by(SizeRounding::half_up, {1000, 300}), (Size{1333, 400}));
  EXPECT_EQ(resized_by(SizeRounding::half_even, {1600, 2001}), (Size{800, 1000}));
}

TEST(Geometry, PadsToASizeAndThenToAMultiple) {
  EXPECT_EQ(plan_geometry({.padding = {32, {100, 0}}}, {33, 65}).padded, (Size{128, 96}));
}

TEST(Geometry, RefusesImagesWithNoPixelsOrTooMany) {
  EXPECT_REFUSED(resized_by(SizeRounding::floor_single, {1, 5000}), "too thin");
  EXPECT_REFUSED(plan_geometry({}, {20000, 20000}), "over the limit");
}

TEST(Decode, DividesByWeightsAndLimitsGrowth) {
  const BoxCoder coder = {{10, 10, 5, 5}, std::log(2.0F)};
  const std::array<float, 4> deltas = {10, 0, 0, 500};
  EXPECT_EQ(decode(coder, {0, 0, 10, 20}, deltas), (Box{10, -10, 20, 30}));
  const std::array<float, 4> swapped = {0, 10, 500, 0};
  EXPECT_EQ(decode({coder.weights, coder.max_log_scale, AxisOrder::y_first}, {0, 0, 10, 20}, swapped),
            (Box{10, -10, 20, 30}));
}

TEST(AnchorGrid, TakesItsStrideFromTheRule) {
  Anchors anchors = {{{{{-8, -8, 8, 8}}, 64}}};
  EXPECT_EQ(AnchorGrid(anchors, 0, {13, 2}, {800, 128})[3], (Box{56, 56, 72, 72}));
  anchors.stride_rule = StrideRule::from_sizes;
  EXPECT_EQ(AnchorGrid(anchors, 0, {13, 2}, {800, 128})[3], (Box{56, 53, 72, 69}));
  anchors.clipped = true;
  EXPECT_EQ(AnchorGrid(anchors, 0, {13, 2}, {800, 128})[0], (Box{0, 0, 8, 8}));
}

std::vector<float> ranks_kept(const Suppression& rule, const std::vector<Candidate>& candidates) {
  std::vector<float> ranks;
  for (const Candidate& kept : suppress(rule, kGeometry, candidates)) ranks.push_back(kept.rank);
  return ranks;
}

TEST(Suppress, ClipsBeforeOrAfterNms) {
  const std::vector<Candidate> candidates = {{{-90, 0, 10, 10}, 3}, {{0, 0, 10, 10}, 2}, {{110, 0, 120, 10}, 1}};
  EXPECT_THAT(ranks_kept({}, candidates), ElementsAre(3));
  EXPECT_THAT(ranks_kept({.clip = ClipTime::after_nms}, candidates), ElementsAre(3, 2));
  EXPECT_THAT(ranks_kept({.clip_to = Frame::padded}, candidates), ElementsAre(3, 1));
}

TEST(Suppress, TakesSwappedCornersInOrderAndKeepsThem) {
  EXPECT_THAT(ranks_kept({.min_side = {0, true}}, {{{0, 5, 9, 4.5F}, 3}, {{1, 5, 9, 4.5F}, 2}}), ElementsAre(3));
}

TEST(Suppress, LimitsEachGroupAndThenAll) {
  const std::vector<Candidate> candidates = {
      {{0, 0, 9, 9}, 4, 0}, {{20, 0, 29, 9}, 3, 0}, {{0, 0, 9, 9}, 2, 1}, {{0, 0, 9, 9}, 1, 2}, {{NAN, 0, 9, 9}, 9, 3}};
  EXPECT_THAT(ranks_kept({}, candidates), ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(ranks_kept({.group_limit = 1, .limit = 2}, candidates), ElementsAre(4, 2));
}

TEST(Propose, AsksOnlyForTheDeltasOfTheTopAnchors) {
  const DenseStage stage = {.anchors = {{{{{0, 0, 10, 10}}, 20}}}, .top_k = 2};
  const std::vector<float> objectness = {1, 3, 1, NAN};
  const std::array<LevelScores, 1> levels = {{{{1, 4}, objectness}}};
  const auto deltas = [](int, std::span<const int> anchors) {
    EXPECT_THAT(std::vector(anchors.begin(), anchors.end()), ElementsAre(0, 1));
    return std::vector<float>(8);
  };
  EXPECT_THAT(propose(stage, kGeometry, levels, deltas), ElementsAre(Box{20, 0, 30, 10}, Box{0, 0, 10, 10}));
}

TEST(LowestOfBest, AgreesWithSortingWhateverTiesAndNansThereAre) {
  std::vector<float> scores = test::noise({5003}).to_floats();
  for (std::size_t i = 0; i < scores.size(); i += 3) scores[i] = i % 2 == 0 ? NAN : std::round(scores[i] * 4) / 4;
  std::vector<float> sorted = scores;
  std::erase_if(sorted, [](float score) { return std::isnan(score); });
  std::ranges::sort(sorted, std::greater());
  for (const std::size_t count : {std::size_t{1}, std::size_t{3}, std::size_t{300}, std::size_t{2000}, sorted.size()})
    EXPECT_EQ(lowest_of_best(scores, count), sorted[count - 1]) << count;
  EXPECT_EQ(lowest_of_best(scores, sorted.size() + 1), -INFINITY);
  EXPECT_EQ(lowest_of_best({}, 1), -INFINITY);
}

/// Pools one box, two bins a side, from a map of 8x8 cells that each hold their column. Returns the top row.
std::vector<float> pooled_columns(Sampling sampling, const Box& box) {
  std::vector<float> cells(64);
  for (int i = 0; i < 64; ++i) cells[i] = static_cast<float>(i % 8);
  const std::array<kernels::FeatureMap, 1> maps = {{{cells.data(), {8, 8}, 1}}};
  std::vector<float> bins(4);
  pool({{{0, 1.0F / 16}}, sampling, 2, 0}, kGeometry, maps, std::span(&box, 1), bins);
  return {bins[0], bins[1]};
}

TEST(Pool, PlacesSamplesByEachRule) {
  const auto are = [](float a, float b) { return Pointwise(FloatNear(1e-5F), std::vector{a, b}); };
  EXPECT_THAT(pooled_columns(Sampling::unaligned, {16, 16, 80, 80}), are(2, 4));
  EXPECT_THAT(pooled_columns(Sampling::aligned, {16, 16, 80, 80}), are(1.5F, 3.5F));
  EXPECT_THAT(pooled_columns(Sampling::corners, {64, 0, 128, 64}), are(3.5F, 7));
  EXPECT_THAT(pooled_columns(Sampling::unaligned, {16, 16, 16, 16}), are(1.25F, 1.75F));
  EXPECT_THAT(pooled_columns(Sampling::aligned, {16, 16, 16, 16}), are(0, 0));
}

TEST(Select, AveragesACascadeAndTakesTheLastBoxes) {
  Detector detector;
  detector.box_stages.resize(2, {.boxes = PerClass::shared});
  detector.selection = {.classes = 1, .background = Background::last};
  const auto head = [](int stage, std::span<const Box>) {
    return HeadOutput{{stage == 0 ? 0 : std::log(3.0F), 0}, {1, 0, 0, 0}};
  };
  const std::vector<Selected> selected = select(detector, kGeometry, {{0, 0, 10, 10}}, head);
  ASSERT_EQ(selected.size(), 1);
  EXPECT_EQ(selected[0].box, (Box{20, 0, 30, 10}));
  EXPECT_FLOAT_EQ(selected[0].score, (0.5F + 0.75F) / 2);

  detector.selection.classes = 2;
  EXPECT_REFUSED(select(detector, kGeometry, {{0, 0, 10, 10}}, head), "selection.classes");
}

std::vector<float> dense_scores(const Detector& detector, Size cells, std::span<const float> logits) {
  const auto unmoved = [](int, std::span<const int> anchors) { return std::vector<float>(4 * anchors.size()); };
  std::vector<float> scores;
  for (const Selected& row : select_dense(detector, kGeometry, std::array{LevelScores{cells, logits}}, unmoved)) {
    scores.push_back(row.score);
  }
  return scores;
}

TEST(Dense, TheBestCandidatesAloneGiveWhatAllWould) {
  const std::vector<float> logits = test::noise({64, 64, 5}).to_floats();
  for (const float side : {3.0F, 40.0F, 400.0F}) {  // The larger, the more it takes to fill the list.
    Detector detector = {
        .dense = {.anchors = {{{{{0, 0, side, side}}, 2}}}},
        .selection = {4, Background::first, Scoring::sigmoid, {.clip = ClipTime::after_nms, .limit = 20'000}}};
    std::vector<float> all = dense_scores(detector, {64, 64}, logits);
    all.resize(std::min<std::size_t>(all.size(), 60));
    detector.selection.suppression.limit = 60;
    EXPECT_EQ(dense_scores(detector, {64, 64}, logits), all) << side;
  }
}

TEST(Dense, PeaksAreTheBestOfTheirNeighboursInTheirOwnClass) {
  Detector detector;
  take_peaks(detector, 4, 2, 10);
  // The first class has a peak and a level pair. The second falls from its first cell.
  const std::vector<float> logits = {0, 2, -1, 1, -2, 0, -1, -1, -1, -2};
  EXPECT_THAT(dense_scores(detector, {1, 5}, logits), Pointwise(FloatNear(1e-3F), {0.881F, 0.5F, 0.269F, 0.269F}));
}

}  // namespace
}  // namespace detport::reference
