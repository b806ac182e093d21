#include "engine/engine.h"

#include <thread>

#include "engine/contract.h"
#include "engine/prepare.h"
#include "interpreter/interpreter.h"
#include "support/expect.h"
#include "support/tensors.h"
#include "support/tiny_detector.h"

namespace detport::engine {
namespace {

using ::testing::ElementsAre;

bool identical(const std::vector<Detection>& a, const std::vector<Detection>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Detection& x, const Detection& y) {
    return x.box == y.box && x.score == y.score && x.label == y.label && x.mask == y.mask;
  });
}

TEST(Engine, EveryNetworkGivesWhatTheInterpreterDoes) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const Detector detector = test::random_detector(seed);
    const Trace trace = Engine(detector).trace(test::noise_picture({50, 70}, seed).view());
    const std::vector<Tensor> maps = interpret(detector.trunk, {trace.trunk_input});
    for (std::size_t i = 0; i < maps.size(); ++i)
      EXPECT_TRUE(test::is_close(trace.trunk_outputs[i], maps[i], 1e-4, 1e-4));
    for (std::size_t i = 0; i < trace.box_stages.size(); ++i) {
      const Trace::BoxStage& stage = trace.box_stages[i];
      const std::vector<Tensor> head = interpret(detector.box_stages[i].head, {stage.pooled});
      EXPECT_TRUE(test::is_close(Tensor::of(head[0].shape(), stage.head.logits), head[0], 1e-4, 1e-4));
      EXPECT_TRUE(test::is_close(Tensor::of(head[1].shape(), stage.head.deltas), head[1], 1e-4, 1e-4));
    }
  }
}

TEST(Engine, OneMaskChannelIsTheSameWhetherOrNotTheLastLayerCanBeCut) {
  const Image picture = test::noise_picture({60, 80});
  Detector detector = test::tiny_mask_rcnn();
  const Tensor cut = Engine(detector).trace(picture.view()).masks;
  Graph& head = detector.mask.value().head;  // NOLINT(bugprone-unchecked-optional-access)
  head.nodes.push_back({"Max", {head.outputs[0].name}, {"same"}});
  head.outputs[0].name = "same";
  ASSERT_GT(cut.size(), 0);
  EXPECT_TRUE(test::is_close(cut, Engine(detector).trace(picture.view()).masks));
}

TEST(Engine, ResultsDependOnNeitherThreadsNorEarlierPicturesNorOtherCallers) {
  const Image picture = test::noise_picture({60, 80});
  const std::vector<Detection> expected = Engine(test::tiny_mask_rcnn(), {.threads = 1}).detect(picture.view());
  ASSERT_FALSE(expected.empty());
  const Engine engine(test::tiny_mask_rcnn(), {.threads = 3});
  std::thread other([&] {
    for (int width = 20; width < 200; width += 15) engine.detect(test::noise_picture({60, width}).view());
  });
  for (int run = 0; run < 4; ++run) EXPECT_TRUE(identical(engine.detect(picture.view()), expected));
  other.join();
}

TEST(Engine, SubstitutesSteerTheLaterStages) {
  const Engine engine(test::tiny_mask_rcnn());
  const Image picture = test::noise_picture({64, 64});
  const Box box{8, 8, 40, 40};
  const Trace trace = engine.trace(picture.view(), {std::vector{box}, {{{0, 0, 9, 0}, std::vector<float>(16)}}});
  ASSERT_EQ(trace.selected.size(), 1);
  EXPECT_EQ(trace.selected[0].box, box);
  EXPECT_EQ(trace.selected[0].class_index, 1);
  EXPECT_EQ(engine.trace(picture.view(), {std::vector<Box>{}}).masks.size(), 0);
}

TEST(Engine, APictureOfAnotherSizeIsFittedAndItsResultsMappedBack) {
  Detector detector = test::tiny_mask_rcnn();
  detector.input.size = {64, 64};
  detector.input.any_size = false;
  const Size size{100, 200};
  const std::vector<Detection> found = Engine(detector).detect(test::noise_picture(size).view());
  ASSERT_FALSE(found.empty());
  for (const Detection& detection : found) {
    EXPECT_LE(detection.box.y2, size.height);
    EXPECT_EQ(detection.mask.value_or(Mask{}).size, size);
  }
}

TEST(Engine, TheProfileNamesEachStage) {
  Profile profile;
  Engine(test::tiny_mask_rcnn()).detect(test::noise_picture({60, 80}).view(), &profile);
  Names stages;
  for (const Profile::Entry& entry : profile.stages()) stages.push_back(entry.stage);
  EXPECT_THAT(stages, ElementsAre("input", "trunk", "proposals", "box head", "selection", "mask head", "finishing"));
  EXPECT_GT(profile.stages()[1].flops, 0);
}

TEST(Engine, RefusesWeightsThatAreNotFinite) {
  Detector detector = test::tiny_mask_rcnn();
  detector.trunk.constants.at("level1.weight").mutable_values<float>()[5] = NAN;
  EXPECT_REFUSED(Engine{detector}, "'level1.weight' holds NaN");
}

TEST(Engine, RefusesOptionsThatItCannotMeet) {
  EXPECT_REFUSED(Engine(test::tiny_mask_rcnn(), {.threads = -1}), "number of threads");
  if (supports(Precision::bf16)) return;
  EXPECT_REFUSED(Engine(test::tiny_mask_rcnn(), {.precision = Precision::bf16}), "use the precision fp32");
}

/// The first channel of a grey picture, resized.
std::vector<float> resized_grey(const std::vector<std::uint8_t>& grey, Size from, Size to, ResizeFilter filter) {
  const Input input{.white = 255, .resize = {.rule = ResizeRule::stretch, .size = to, .filter = filter}};
  std::vector<float> values = prepare(input, {grey.data(), PixelType::uint8, from, from.width, 1, 0}).to_floats();
  values.resize(values.size() / 3);
  return values;
}

TEST(Prepare, TheBilinearFiltersDifferByTheirShift) {
  EXPECT_THAT(resized_grey({0, 100}, {1, 2}, {1, 4}, ResizeFilter::half_pixel), ElementsAre(0, 25, 75, 100));
  EXPECT_THAT(resized_grey({0, 100}, {2, 1}, {4, 1}, ResizeFilter::asymmetric), ElementsAre(0, 50, 100, 100));
}

TEST(Prepare, TheTriangleFilterGivesPillowsBytes) {
  std::vector<std::uint8_t> grey(3 * 7);
  for (std::size_t i = 0; i < grey.size(); ++i) grey[i] = i * i * 37 % 256;
  EXPECT_EQ(resized_grey(grey, {3, 7}, {5, 3}, ResizeFilter::triangle),
            (std::vector<float>{48, 97, 103, 58, 113, 124, 74, 136, 155, 82, 139, 145, 87, 141, 139}));
}

TEST(Prepare, ReordersNormalisesAndPadsAPictureOfFloatsWithNegativeStrides) {
  const std::vector<float> bgr = {0.25F, 0.5F, 1};
  const Input input{.channels = ChannelOrder::bgr,
                    .white = 8,
                    .mean = {1, 2, 3},
                    .deviation = {1, 2, 5},
                    .padding = {.size = {1, 2}, .colour = PadColour::black}};
  EXPECT_THAT(prepare(input, {&bgr[2], PixelType::float32, {1, 1}, 0, 0, -4}).to_floats(),
              ElementsAre(1, -1, 1, -1, 1, -0.6F));
}

TEST(Contract, AFittedImageIsPaddedWithTheMeanInTheFilesLayout) {
  const Image picture{{1, 1}, {10, 20, 30}};
  Input input{.channels = ChannelOrder::bgr, .white = 255, .mean = {1, 2, 3}};
  std::vector<float> image(6);
  prepare_image(input, picture.view(), {1, 2}, image);
  EXPECT_TRUE(test::is_close(Tensor::vector(image), Tensor::vector<float>({30, 1, 20, 2, 10, 3})));
  input.layout = Layout::channels_last;
  prepare_image(input, picture.view(), {1, 2}, image);
  EXPECT_TRUE(test::is_close(Tensor::vector(image), Tensor::vector<float>({30, 20, 10, 1, 2, 3})));
  EXPECT_REFUSED(prepare_image(input, picture.view(), {2, 2}, image), "has 12 values");
}

TEST(Contract, BoxesAreScaledAndClippedToThePictureAndThoseInThePaddingDropped) {
  const std::vector<float> boxes = {1, 2, 6, 8, 0, 6, 5, 9, 0, 0, 0, 0};
  const std::vector<float> scores = {0.9F, 0.8F, 0};
  const std::vector<std::int32_t> labels = {7, 8, 0};
  const std::vector<Detection> found = finish_outputs({}, {2, boxes, scores, labels}, {10, 20}, {10, 10});
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].box, (Box{2, 4, 12, 10}));
  EXPECT_EQ(found[0].label, 7);
  EXPECT_REFUSED(finish_outputs({}, {4, boxes, scores, labels}, {10, 20}, {10, 10}), "num_detections is 4");
}

}  // namespace
}  // namespace detport::engine
