#include "kernels/convolution.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/problem.h"
#include "kernels/winograd.h"

namespace detport::kernels {
namespace {

using test::kStrided;
using test::kThreeByThree;
using test::Problem;

constexpr double kRoundoff = 0x1p-24;

/// The most by which the three transforms, along one axis, can magnify operands within 1.
template <int kTile, int kTaps = 3>
double magnification() {
  const auto size = [](const auto& row) {
    double sum = 0;
    for (const double entry : row) sum += std::abs(entry);
    return sum;
  };
  double most = 0;
  for (const auto& row : kWinograd<kTile, kTaps>.output) {
    double sum = 0;
    for (int i = 0; i < std::ssize(row); ++i)
      sum += std::abs(row[i]) * size(kWinograd<kTile, kTaps>.filter[i]) * size(kWinograd<kTile, kTaps>.input[i]);
    most = std::max(most, sum);
  }
  return most;
}

/// A sum in which no term is rounded more than n times is off by at most n * roundoff * (the sum of the terms' sizes).
double error_bound(const Filter& filter, Method method) {
  const double axis = method == Method::winograd_4   ? magnification<4>()
                      : method == Method::winograd_5 ? magnification<5>()
                      : method == Method::winograd_6 ? magnification<6>()
                                                     : 0;
  const int terms = filter.inputs * filter.taps + 2;
  constexpr int kInTransforms = 2 * (4 + 8 + 8);
  if (method == Method::stem) {
    const double depth = 2 * std::sqrt(filter.taps) * filter.inputs;
    return (depth + kInTransforms / 2.0 + 2) * kRoundoff * (depth * magnification<kStemTile, kStemTaps>() + 2);
  }
  if (axis == 0) return (terms + 1) * kRoundoff * terms;
  return (filter.inputs + kInTransforms + 2) * kRoundoff * (filter.inputs * axis * axis + 2);
}

/// Holds a method to the reference, bare and with an epilogue, and to itself on other numbers of threads.
void expect_exact(const Problem& problem, Method method, Operands operands = Operands::floats, bool compact = false) {
  const Algorithm algorithm{method, operands, compact};
  SCOPED_TRACE(to_string(algorithm) + " for " + std::to_string(problem.filter.outputs) + " outputs");
  std::vector<std::pair<std::ptrdiff_t, double>> samples;
  const std::ptrdiff_t count = problem.sweep.output.values();
  for (std::ptrdiff_t i = count - 1; i >= 0; i -= count / 1500 * 2 + 1) samples.emplace_back(i, problem.exact(i));
  const double bound = error_bound(problem.filter, method);

  test::for_each_target([&] {
    const std::vector<float> bare = problem.run(algorithm);
    const std::vector<float> rectified = problem.run(algorithm, true, kRelu, 1);
    const std::vector<float> leaky = problem.run(algorithm, true, {Activation::Curve::leaky, 0.25F});
    double errors = 0;
    double squares = 0;
    for (const auto& [index, exact] : samples) {
      const double sum = exact + problem.residual[index];
      ASSERT_NEAR(bare[index], exact, bound) << index;
      ASSERT_NEAR(rectified[index], std::max(sum, 0.0), bound) << index;
      ASSERT_NEAR(leaky[index], std::max(sum, sum / 4), bound) << index;
      errors += std::pow(bare[index] - exact, 2) + std::pow(leaky[index] - std::max(sum, sum / 4), 2);
      squares += exact * exact;
    }
    EXPECT_LT(std::sqrt(errors / squares), 1e-5);  // Errors mostly cancel, and stay far below the bound.
    EXPECT_TRUE(problem.run(algorithm, true, kRelu, 3) == rectified);
  });
}

TEST(Convolution, DirectTakesAnyWindowAndAnyNumberOfRowsAndChannels) {
  for (int rows = 1; rows <= 7; ++rows) expect_exact({{rows, {1, 1}, 37}, 10 + rows, {}}, Method::direct);
  expect_exact({{1, {15, 13}, 600}, 150, {}}, Method::direct);
  expect_exact({{2, {17, 15}, 3}, 24, {.size = {7, 7}, .stride = {2, 2}, .padding = {3, 3}}}, Method::direct);
  expect_exact({{1, {9, 8}, 5}, 7, {{3, 2}, {1, 2}, {2, 3}, {2, 1}}}, Method::direct);
  expect_exact({{9, {3, 3}, 40}, 33, {.size = {3, 3}}}, Method::direct);
}

TEST(Convolution, DirectSkipsZeros) {
  expect_exact({{1, {19, 11}, 64}, 128, {}, 1, 0.3F}, Method::direct);
  expect_exact({{2, {5, 7}, 320}, 256, {}, 1, 0.2F}, Method::direct);
  expect_exact({{1, {13, 12}, 128}, 128, kStrided, 1, 0.1F}, Method::direct);
  expect_exact({{1, {6, 6}, 64}, 128, {}, 1, 0}, Method::direct);
}

TEST(Convolution, WinogradTakesPartialTilesBatchesAndGroups) {
  for (const Method method : {Method::winograd_4, Method::winograd_5, Method::winograd_6}) {
    expect_exact({{1, {13, 17}, 80}, 96, kThreeByThree}, method);
    expect_exact({{30, {7, 7}, 16}, 32, kThreeByThree}, method);
    expect_exact({{75, {8, 13}, 16}, 16, kThreeByThree}, method);  // Threads take several blocks of their own.
    expect_exact({{1, {8, 3}, 32}, 16, {.size = {3, 3}}}, method);
    expect_exact({{1, {7, 9}, 128}, 128, kThreeByThree, 32}, method);
    expect_exact({{1, {7, 9}, 96}, 48, kThreeByThree, 2}, method);
    expect_exact({{1, {7, 9}, 336}, 112, kThreeByThree}, method, Operands::floats, true);
  }
}

TEST(Convolution, TheStemTakesAnySquareWindowUpToEight) {
  expect_exact({{2, {23, 109}, 3}, 96, {{7, 7}, {2, 2}, {1, 1}, {3, 3}}}, Method::stem);
  expect_exact({{1, {12, 10}, 1}, 32, {{6, 6}, {2, 2}, {1, 1}, {2, 2}}}, Method::stem);
  expect_exact({{1, {19, 30}, 4}, 32, {{8, 8}, {2, 3}}}, Method::stem);
  expect_exact({{1, {2, 1}, 2}, 32, {{7, 7}, {2, 1}, {1, 1}, {9, 8}}}, Method::stem);
}

TEST(Convolution, NarrowTakesUpToFourOutputs) {
  for (int outputs = 1; outputs <= kNarrowOutputs; ++outputs)
    expect_exact({{2, {17, 19}, 48 + 16 * outputs}, outputs, {}}, Method::narrow);
}

TEST(Convolution, AnOutputTooLargeForTheCachesIsTheSame) {
  const auto expect_streamed = [](const Problem& problem, Method method) {
    const Buffer output(problem.sweep.output.values());
    const Epilogue epilogue{problem.residual.data(), nullptr, kRelu};
    ASSERT_TRUE(is_streamed(problem.sweep.output, output.data(), epilogue));
    ASSERT_FALSE(is_streamed(problem.sweep.output, output.data() + 1, epilogue));
    pack_convolution(problem.filter, {method})->run(problem.sweep, problem.input.data(), epilogue, output.data());
    for (std::ptrdiff_t i = problem.sweep.output.values() - 1; i >= 0; i -= 1009)
      ASSERT_NEAR(output.data()[i], std::max(problem.exact(i) + problem.residual[i], 0.0), 1e-3) << i;
  };
  expect_streamed({{1, {127, 127}, 2}, 528, {}}, Method::direct);
  expect_streamed({{1, {129, 128}, 64}, 512, {}, 1, 0.02F}, Method::direct);
  expect_streamed({{1, {127, 127}, 16}, 528, kThreeByThree}, Method::winograd_6);
}

TEST(Convolution, PairedFloatsAreAsExact) {
  for (int rows = 1; rows <= 6; ++rows)
    expect_exact({{rows, {1, 1}, 48}, 10 + rows, {}}, Method::direct, Operands::paired);
  expect_exact({{1, {15, 13}, 608}, 150, {}}, Method::direct, Operands::paired);
  expect_exact({{1, {13, 12}, 32}, 300, kStrided}, Method::direct, Operands::paired);
  expect_exact({{3, {9, 8}, 80}, 40, {{3, 2}, {1, 2}, {2, 3}, {2, 1}}}, Method::direct, Operands::paired);
  expect_exact({{1, {9, 8}, 24}, 40, {{2, 2}, {2, 2}}}, Method::direct, Operands::paired);
  expect_exact({{2, {5, 7}, 320}, 256, {}, 1, 0.2F}, Method::direct, Operands::paired);
  expect_exact({{1, {3, 3}, 64}, 128, {}, 1, 0}, Method::direct, Operands::paired);
  for (const Method method : {Method::winograd_4, Method::winograd_5, Method::winograd_6}) {
    expect_exact({{1, {13, 17}, 80}, 96, kThreeByThree}, method, Operands::paired);
    expect_exact({{1, {7, 9}, 256}, 32, kThreeByThree}, method, Operands::paired);
  }
}

TEST(Convolution, PairedFloatsTakeChannelsOfAnySize) {
  constexpr int kInputs = 128;
  Problem problem({40, {1, 1}, kInputs}, 64, {});
  const auto size_of = [](std::ptrdiff_t index) { return std::pow(10.0F, static_cast<float>(index % 11) - 5); };
  for (std::ptrdiff_t i = 0; i < problem.input.size(); ++i)
    problem.input[i] *= size_of(i % kInputs) * size_of(i / kInputs);
  for (std::ptrdiff_t i = 0; i < problem.weights.size(); ++i)
    problem.weights[i] *= size_of(i / kInputs) / size_of(i % kInputs);
  std::ranges::fill(problem.bias, 0);
  test::for_each_target([&] {
    const std::vector<float> output = problem.run({Method::direct, Operands::paired});
    for (std::ptrdiff_t i = 0; i < output.size(); ++i)
      ASSERT_NEAR(output[i], problem.exact(i), 2e-5 * size_of(i / 64) * size_of(i % 64)) << i;
  });
}

TEST(Convolution, Depthwise) {
  expect_exact({{2, {9, 23}, 19}, 19, kThreeByThree, 19}, Method::depthwise);
  expect_exact({{1, {9, 31}, 24}, 24, {{5, 5}, {2, 2}, {1, 1}, {2, 2}}, 24}, Method::depthwise);
}

TEST(Convolution, DepthwiseOfTheUsualWindows) {
  for (const int side : {3, 5}) {
    for (const int stride : {1, 2}) {
      for (const int width : {3, 21}) {
        expect_exact({{2, {6, width}, 32}, 32, {{side, side}, {stride, stride}, {1, 1}, {side / 2, side / 2}}, 32},
                     Method::depthwise);
      }
    }
  }
}

TEST(Convolution, DepthwiseGivesTheSameOnRowsThatAreMadeForIt) {
  for (const Window& window :
       {kThreeByThree, kStrided, Window{{5, 5}, {1, 1}, {2, 2}, {3, 3}}, Window{{1, 1}, {3, 3}}}) {
    const Problem problem({1, {13, 11}, 16}, 16, window, 16);
    const auto copy_row = [&](std::ptrdiff_t row, float* values) {
      std::copy_n(problem.input.data() + row * 11 * 16, 11 * 16, values);
    };
    test::for_each_target([&] {
      const ThreadScope threads(3);
      std::vector<float> output(problem.sweep.output.values());
      const auto packed = pack_convolution(problem.filter, {Method::depthwise});
      dynamic_cast<const Depthwise&>(*packed).run_on_rows(problem.sweep, copy_row, {}, output.data());
      EXPECT_EQ(output, problem.run({Method::depthwise}));
    });
  }
}

TEST(Convolution, OneDnnTakesGroupsOfAnyWidth) {
  expect_exact({{2, {10, 9}, 32}, 32, kStrided, 8}, Method::onednn);
  expect_exact({{1, {9, 9}, 9}, 6, {{3, 3}, {1, 1}, {2, 2}, {2, 2}}, 3}, Method::onednn);
  expect_exact({{1, {20, 18}, 3}, 16, kStrided}, Method::onednn);
  expect_exact({{2, {61, 50}, 3}, 8, {{7, 7}, {2, 2}, {1, 1}, {3, 3}}}, Method::onednn);
  expect_exact({{1, {20, 30}, 8}, 8, {{3, 3}, {1, 1}, {1, 1}, {6, 1}}}, Method::onednn);
}

TEST(Convolution, OneDnnTakesAnyWindow) {
  std::mt19937 random(1);
  const auto upto = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 80; ++trial) {
    SCOPED_TRACE(trial);
    const int groups = upto(3);
    const Window window{{upto(5), upto(5)}, {upto(3), upto(3)}, {upto(2), upto(2)}, {upto(6) - 1, upto(6) - 1}};
    const MapShape input{upto(2), {8 + upto(12), 8 + upto(12)}, groups * upto(20)};
    expect_exact({input, groups * 4 * upto(5), window, groups}, Method::onednn);
  }
}

TEST(Convolution, Bf16IsWithinTheRoundingOfItsOperands) {
  if (!this_processor().has_bf16) GTEST_SKIP() << "this processor has no bf16";
  const Problem problem({1, {9, 9}, 32}, 48, kThreeByThree);
  const std::vector<float> output = problem.run({Method::onednn, Operands::bf16}, true, kRelu);
  double errors = 0;
  double squares = 0;
  for (std::ptrdiff_t i = 0; i < output.size(); ++i) {
    const double exact = std::max(problem.exact(i) + problem.residual[i], 0.0);
    errors += std::pow(output[i] - exact, 2);
    squares += exact * exact;
  }
  EXPECT_LT(std::sqrt(errors / squares), 2 * 0x1p-8);
}

TEST(Convolution, TheTileSuitsTheMap) {
  const auto method_for = [](int batch, Size size, const Window& window = kThreeByThree) {
    return choose_algorithm({{{batch, size, 256}, {batch, size, 256}, window}}).method;
  };
  EXPECT_EQ(method_for(1, {200, 272}), Method::winograd_6);
  EXPECT_EQ(method_for(32, {14, 14}), Method::winograd_5);
  EXPECT_EQ(method_for(32, {7, 7}), Method::winograd_4);
  EXPECT_EQ(method_for(1, {2, 2}), Method::direct);
  EXPECT_EQ(method_for(1, {50, 68}, kStrided), Method::direct);
}

}  // namespace
}  // namespace detport::kernels
