#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "kernels/buffer.h"
#include "kernels/each_target.h"
#include "kernels/elementwise.h"
#include "kernels/layers.h"
#include "kernels/regions.h"
#include "kernels/tasks.h"

namespace detport::kernels {
namespace {

using Curve = Activation::Curve;
using Longs = std::vector<std::int64_t>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::vector<int> plain_nms(const std::vector<Box>& boxes, float iou) {
  std::vector<int> kept;
  for (int i = 0; i < boxes.size(); ++i) {
    const Box& a = boxes[i];
    const auto suppresses = [&](int k) {
      const Box& b = boxes[k];
      const float shared = std::max(std::min(a.x2, b.x2) - std::max(a.x1, b.x1), 0.0F) *
                           std::max(std::min(a.y2, b.y2) - std::max(a.y1, b.y1), 0.0F);
      return shared / (a.area() + b.area() - shared) > iou;
    };
    if (std::none_of(kept.begin(), kept.end(), suppresses)) kept.push_back(i);
  }
  return kept;
}

TEST(Buffer, ALargeOneStartsOnAHugePageAndReachesItsEnd) {
  for (const std::size_t size : {kMappedFloats, kMappedFloats + 1, 3 * kMappedFloats - 1}) {
    const Buffer buffer(size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % (kMappedFloats * sizeof(float)), 0);
    std::fill_n(buffer.data(), size, 1.0F);
    EXPECT_EQ(buffer.data()[size - 1], 1);
  }
}

TEST(Tasks, TaperedPartsCoverAllAndShrinkOnlyForSeveralThreads) {
  for (const int threads : {1, 2, 5}) {
    const ThreadScope scope(threads);
    for (const std::ptrdiff_t count : {0, 7, 243, 1564}) {
      const std::vector<Range> parts = tapered_parts(count, 90, 20, 10);
      std::ptrdiff_t end = 0;
      for (const Range& part : parts) {
        EXPECT_TRUE(part.first == end && part.first % 10 == 0 && part.size() > 0 && part.size() <= 90);
        end = part.end;
      }
      EXPECT_EQ(end, count);
      EXPECT_TRUE(count < 200 || (parts.back().size() <= 20) == (threads > 1));
    }
  }
}

TEST(Nms, AgreesWithThePlainRuleOnTiesAndEmptyBoxesAndStopsAtTheLimit) {
  std::minstd_rand random(1);
  std::vector<Box> boxes(400);
  for (Box& box : boxes) {
    box = {1.0F * (random() % 9), 1.0F * (random() % 9)};
    box.x2 = box.x1 + random() % 6;
    box.y2 = box.y1 + random() % 6;
  }
  const std::vector<int> expected = plain_nms(boxes, 0.5F);
  test::for_each_target([&] {
    EXPECT_EQ(nms(boxes, 0.5F, 1000), expected);
    EXPECT_EQ(nms(boxes, 0.5F, 21), std::vector(expected.begin(), expected.begin() + 21));
    EXPECT_TRUE(nms({}, 0.5F, 10).empty());
  });
}

TEST(RegionPool, WeighsCellsByBothAxesAndGivesZerosOutside) {
  constexpr int kChannels = 147;
  const std::vector<float> map = test::random_floats(3 * 4 * kChannels, 1);
  const AxisWeights rows{{{1, 2, 0}, {0, 0, 2}}, {0.25F, 0.75F}};
  const AxisWeights columns{{{1, 3, 0}}, {0.5F, 0, 2}};
  test::for_each_target([&] {
    std::vector<float> output(2 * kChannels, 9);
    pool_region({map.data(), {3, 4}, kChannels}, rows, columns, output);
    for (int c = 0; c < kChannels; ++c) {
      const auto row = [&](int y) {
        return 0.5 * map[(4 * y + 1) * kChannels + c] + 2.0 * map[(4 * y + 3) * kChannels + c];
      };
      ASSERT_NEAR(output[c], 0.25 * row(1) + 0.75 * row(2), 5 * 0x1p-24 * 2.5);
      ASSERT_EQ(output[kChannels + c], 0);
    }
  });
}

TEST(RegionPool, StreamedBinsAreTheSame) {
  constexpr int kChannels = 144;
  const std::vector<float> map = test::random_floats(3 * 4 * kChannels, 1);
  const AxisWeights two{{{1, 2, 0}, {0, 2, 1}}, {0.25F, 0.75F, 0.5F}};
  test::for_each_target([&] {
    std::vector<float> stored(4 * kChannels);
    const Buffer streamed(stored.size());
    pool_region({map.data(), {3, 4}, kChannels}, two, two, stored);
    pool_region({map.data(), {3, 4}, kChannels}, two, two, {streamed.data(), streamed.size()}, true);
    EXPECT_TRUE(std::equal(stored.begin(), stored.end(), streamed.data()));
  });
}

TEST(Activation, CurvesAreWithinAFewRoundingsOfTheirFormulas) {
  const std::vector<std::pair<Activation, double (*)(double)>> curves = {
      {{Curve::sigmoid}, [](double x) { return 1 / (1 + std::exp(-x)); }},
      {{Curve::silu}, [](double x) { return x / (1 + std::exp(-x)); }},
      {{Curve::hard_swish, 0.25F, 0.5F}, [](double x) { return x * std::clamp(x / 4 + 0.5, 0.0, 1.0); }},
      {{Curve::erf}, [](double x) { return std::erf(x); }},
      {{Curve::gelu}, [](double x) { return x * (1 + std::erf(x / std::sqrt(2.0))) / 2; }},
      {{.low = 0, .high = 6}, [](double x) { return std::clamp(x, 0.0, 6.0); }}};
  std::vector<float> inputs = {-1000, 1000};
  for (int i = -300; i <= 300; ++i) inputs.push_back(0.03F * i);
  test::for_each_target([&] {
    for (const auto& [activation, exact] : curves) {
      std::vector<float> outputs(inputs.size());
      activate(activation, inputs.data(), std::ssize(inputs), outputs.data());
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        ASSERT_NEAR(outputs[i], exact(inputs[i]), 0x1p-20 * std::max(1.0F, std::abs(inputs[i]))) << inputs[i];
      }
    }
  });
}

TEST(Activation, HalfRoundsToEvenAndOverflows) {
  test::for_each_target([] {
    std::vector<float> values = {2049, 2051, -65519, 65520, 0x1.4p-24F, 1e30F};
    activate({Curve::half}, values.data(), std::ssize(values), values.data());
    EXPECT_EQ(values, (std::vector<float>{2048, 2052, -65504, kInfinity, 0x1p-24F, kInfinity}));
  });
}

TEST(Elementwise, BroadcastsAndTransposes) {
  const std::vector<float> a = test::random_floats(3 * 1100, 1);
  const std::vector<float> b = {2, -4, 8};
  test::for_each_target([&] {
    std::vector<float> output(a.size());
    combine(Arithmetic::divide, Longs{3, 1100}, {a.data(), Longs{1, 3}}, {b.data(), Longs{1, 0}}, kRelu,
            {output.data(), Longs{1100, 1}});
    for (int i = 0; i < output.size(); ++i)
      ASSERT_EQ(output[i], std::max(a[i % 1100 * 3 + i / 1100] / b[i / 1100], 0.0F));
  });
}

TEST(Windows, MaxPoolIgnoresPaddingAndOverlapAddSumsEveryTap) {
  test::for_each_target([] {
    const std::vector<float> input = {-1, -2, -3, -4, -5, -6};
    std::vector<float> output(3);
    max_pool({{1, {1, 6}, 1}, {1, {1, 3}, 1}, {{3, 3}, {2, 2}, {1, 1}, {1, 1}}}, input.data(), output.data());
    EXPECT_EQ(output, (std::vector<float>{-1, -2, -4}));
    const float bias = 10;
    overlap_add({{1, {1, 2}, 3}, {1, {1, 3}, 1}, {{1, 3}, {1, 2}, {1, 1}, {0, 1}}}, input.data(), &bias, {},
                output.data());
    EXPECT_EQ(output, (std::vector<float>{8, 3, 5}));
  });
}

TEST(Windows, MaxPoolTakesAnyNumberOfChannels) {
  constexpr int kChannels = 147;
  const std::vector<float> input = test::random_floats(std::size_t{2} * kChannels, 1);
  test::for_each_target([&] {
    std::vector<float> output(kChannels);
    max_pool({{1, {1, 2}, kChannels}, {1, {1, 1}, kChannels}, {{1, 2}}}, input.data(), output.data());
    for (int c = 0; c < kChannels; ++c) EXPECT_EQ(output[c], std::max(input[c], input[kChannels + c]));
  });
}

TEST(Statistics, NormalisedGroupsHaveTheAskedMeanAndVarianceEvenFarFromZero) {
  for (const auto& [given, groups] : {std::pair{MapShape{1, {7, 9}, 18}, 2}, {MapShape{1, {1, 1}, 45}, 1}}) {
    const MapShape shape = given;
    std::vector<float> input = test::random_floats(shape.values(), 1);
    for (float& value : input) value += 100;
    const std::vector<float> scale(shape.channels, 2);
    const std::vector<float> shift(shape.channels, 3);
    const Normalization normalization{groups, 0, scale.data(), shift.data()};
    test::for_each_target([&] {
      std::vector<float> output(input.size());
      normalize(shape, input.data(), normalization, output.data());
      const double count = 1.0 * output.size() / normalization.groups;
      double mean = 0;
      double variance = 0;
      for (int i = 0; i < output.size(); ++i) {
        if (i % shape.channels >= shape.channels / normalization.groups) continue;
        mean += output[i] / count;
        variance += std::pow(output[i] - 3, 2) / count;
      }
      EXPECT_NEAR(mean, 3, 1e-3);
      EXPECT_NEAR(variance, 4, 1e-4);
    });
  }
}

TEST(Statistics, SoftmaxTakesLargeAndMaskedLogits) {
  std::vector<float> logits(21, 500);
  logits[3] = -kInfinity;
  test::for_each_target([&] {
    std::vector<float> shares(logits.size());
    softmax(1, 21, logits.data(), shares.data());
    for (int i = 0; i < 21; ++i) EXPECT_FLOAT_EQ(shares[i], i == 3 ? 0 : 0.05F);
  });
}

TEST(MatMul, ReadsATransposedRightOperandThatAllPairsShare) {
  const std::vector<float> left = test::random_floats(2 * 100 * 9, 1);
  const std::vector<float> right = test::random_floats(21 * 9, 2);
  const std::vector<std::ptrdiff_t> lefts = {0, 900};
  const std::vector<std::ptrdiff_t> rights = {0, 0};
  test::for_each_target([&] {
    std::vector<float> output(200 * 21);
    multiply_pairs({left.data(), lefts, 100, 9, 9, 1}, {right.data(), rights, 9, 21, 1, 9}, output.data());
    for (int i = 0; i < output.size(); ++i) {
      double sum = 0;
      for (int k = 0; k < 9; ++k) sum += 1.0 * left[i / 21 * 9 + k] * right[i % 21 * 9 + k];
      ASSERT_NEAR(output[i], sum, 10 * 0x1p-24 * 9);
    }
  });
}

}  // namespace
}  // namespace detport::kernels
