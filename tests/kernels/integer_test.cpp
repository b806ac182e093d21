#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "kernels/gemm.h"
#include "kernels/problem.h"
#include "kernels/scaled_gemm.h"
#include "kernels/stem_lines.h"

namespace detport::kernels {
namespace {

using test::kStrided;
using test::kThreeByThree;

/// Steps are powers of two, so that the float64 reference is the integer one, and float32 holds it.
struct QuantizedProblem {
  QuantizedProblem(MapShape shape, int outputs, Window window, int low, float density = 1, int largest = 127,
                   int bits = 8)
      : given(shape, outputs, window, 1, density), rounded(shape, outputs, window, 1, density) {
    const Grid grid{0x1p-8F, low, bits};
    for (float& value : rounded.input)
      value = grid.step * std::clamp<float>(std::nearbyint(value / grid.step), grid.low, grid.high());
    for (int output = 0; output < outputs; ++output) steps.push_back(output % 2 == 0 ? 0x1p-7F : 0x1p-6F);
    for (std::size_t i = 0; i < rounded.weights.size(); ++i) {
      integers.push_back(static_cast<std::int8_t>(std::lround(given.weights[i] * largest)));
      rounded.weights[i] = integers.back() * steps[i / given.filter.output_stride];
    }
    for (auto* values : {&given.bias, &rounded.bias, &given.residual})
      for (float& value : *values) value = std::round(value * 8) / 8;
    given.filter.weights = nullptr;
    given.filter.quantization = {integers.data(), steps.data(), grid};
  }

  test::Problem given;
  test::Problem rounded;
  std::vector<std::int8_t> integers;
  std::vector<float> steps;
};

void expect_integer_sums(const QuantizedProblem& problem, const Algorithm& algorithm) {
  SCOPED_TRACE(to_string(algorithm) + " for " + std::to_string(problem.steps.size()) + " outputs");
  std::vector<float> bare;
  std::vector<float> rectified;
  for (std::ptrdiff_t i = 0; i < problem.given.sweep.output.values(); ++i) {
    bare.push_back(static_cast<float>(problem.rounded.exact(i)));
    rectified.push_back(std::max(bare.back() + problem.given.residual[i], 0.0F));
  }
  test::for_each_target([&] {
    EXPECT_TRUE(problem.given.run(algorithm) == bare);
    EXPECT_TRUE(problem.given.run(algorithm, true, kRelu, 3) == rectified);
  });
}

TEST(Integers, DirectGivesTheExactSums) {
  for (const Operands operands : {Operands::int16, Operands::int8}) {
    const Algorithm direct{Method::direct, operands};
    for (int rows = 1; rows <= 13; ++rows) expect_integer_sums({{rows, {1, 1}, 37}, 10 + rows, {}, -128}, direct);
    expect_integer_sums({{1, {3, 5}, 1100}, 70, {}, -37}, direct);
    expect_integer_sums({{2, {7, 6}, 24}, 300, kStrided, 0}, direct);
    expect_integer_sums({{1, {4, 5}, 64}, 16, kThreeByThree, -255}, direct);
  }
}

TEST(Integers, DirectReadsWindowsWhereTheyLie) {
  for (const Operands operands : {Operands::int16, Operands::int8}) {
    const Algorithm direct{Method::direct, operands};
    expect_integer_sums({{3, {7, 5}, 320}, 40, kStrided, -37}, direct);  // Blocks of the depth end within a tap.
    expect_integer_sums({{2, {7, 9}, 1088}, 40, {.stride = {2, 2}}, 0}, direct);
    expect_integer_sums({{1, {9, 8}, 64}, 7, {{5, 4}, {1, 2}, {2, 1}, {3, 1}}, -128}, direct);
  }
}

TEST(Integers, DirectSkipsZeros) {
  expect_integer_sums({{1, {7, 6}, 640}, 128, {}, 0, 0.3F}, {Method::direct, Operands::int16});
  expect_integer_sums({{1, {13, 10}, 128}, 64, kStrided, -100, 0.1F}, {Method::direct, Operands::int16});
  for (const int low : {0, -100}) {  // Only with the first is a zero's byte zero.
    expect_integer_sums({{1, {7, 5}, 768}, 256, {}, low, 0.1F}, {Method::direct, Operands::int8});
    expect_integer_sums({{1, {13, 10}, 256}, 128, kStrided, low, 0.05F}, {Method::direct, Operands::int8});
  }
}

TEST(Integers, TheLargestOperandsDoNotSaturate) {
  QuantizedProblem problem({6, {1, 1}, 512}, 16, {}, 0);
  std::ranges::fill(problem.given.input, 9);
  std::ranges::fill(problem.rounded.input, 255 * 0x1p-8F);
  for (std::size_t i = 0; i < problem.integers.size(); ++i) {
    problem.integers[i] = i / 512 % 4 < 2 ? 127 : -127;
    problem.rounded.weights[i] = problem.integers[i] * problem.steps[i / 512];
  }
  for (const Operands operands : {Operands::int16, Operands::int8})
    expect_integer_sums(problem, {Method::direct, operands});
}

TEST(Integers, PairedBytesGiveTheExactSums) {
  const Algorithm paired{Method::direct, Operands::int7};
  for (int rows = 1; rows <= 13; ++rows)
    expect_integer_sums({{rows, {1, 1}, 37}, 10 + rows, {}, -64, 1, kLargestInt7, 7}, paired);
  // Many inputs lie at either end of their grid, beside weights of any size.
  for (const int low : {0, -37, -127})
    expect_integer_sums({{1, {3, 5}, 1100}, 70, {}, low, 1, kLargestInt7, 7}, paired);
  expect_integer_sums({{3, {7, 5}, 320}, 40, kStrided, -37, 1, kLargestInt7, 7}, paired);
  expect_integer_sums({{1, {7, 5}, 768}, 256, {}, 0, 0.05F, kLargestInt7, 7}, paired);
}

TEST(Integers, OneDnnGivesTheExactSums) {
  const int largest = this_processor().dots_bytes ? 127 : 63;
  const Algorithm onednn{Method::onednn, Operands::int8};
  expect_integer_sums({{1, {17, 15}, 32}, 37, kThreeByThree, -37, 1, largest}, onednn);
  expect_integer_sums({{3, {8, 6}, 35}, 32, {.stride = {2, 2}}, 0, 1, largest}, onednn);
  expect_integer_sums({{100, {3, 3}, 32}, 32, {.size = {3, 3}}, -128, 1, largest}, onednn);
}

/// The root mean square of the error, over that of the outputs.
double rounding_error(const test::Problem& given, const test::Problem& reference, Method method,
                      Operands operands = Operands::int16) {
  const std::vector<float> output = given.run({method, operands});
  EXPECT_TRUE(output == given.run({method, operands}, false, {}, 3));
  double errors = 0;
  double squares = 0;
  for (std::ptrdiff_t i = 0; i < output.size(); i += 7) {
    const double exact = reference.exact(i);
    errors += std::pow(output[i] - exact, 2);
    squares += exact * exact;
  }
  return std::sqrt(errors / squares);
}

TEST(Integers, WinogradAddsLessErrorThanRoundingToEightBitsDoes) {
  const QuantizedProblem noise({1, {13, 11}, 272}, 32, kThreeByThree, -128);
  const QuantizedProblem large({1, {97, 85}, 16}, 16, kThreeByThree, -128);  // Threads have blocks of their own.
  QuantizedProblem aligned({1, {8, 8}, 512}, 16, kThreeByThree, 0);  // Its dot products are as large as they can be.
  std::ranges::fill(aligned.given.input, 0.5F);
  std::ranges::fill(aligned.rounded.input, 0.5F);
  std::ranges::fill(aligned.integers, 127);
  for (std::size_t i = 0; i < aligned.integers.size(); ++i)
    aligned.rounded.weights[i] = 127 * aligned.steps[i / (512 * 9)];
  test::for_each_target([&] {
    for (const Method method : {Method::winograd_4, Method::winograd_5, Method::winograd_6}) {
      EXPECT_LT(rounding_error(noise.given, noise.rounded, method), 0x1p-8);
      EXPECT_LT(rounding_error(aligned.given, aligned.rounded, method), 0x1p-8);
      EXPECT_LT(rounding_error(large.given, large.rounded, method), 0x1p-8);
    }
  });
}

TEST(Integers, RoughProductsKeepElevenBitsWhateverTheSizesOfTheirInputs) {
  for (const Window& window : {Window{}, kStrided}) {
    for (const int inputs : {75, 608}) {
      test::Problem problem({2, {7, 5}, inputs}, 40, window);
      test::Problem peaks = problem;  // One value has nearly all of its row's length, in each lane by turns.
      for (std::size_t i = 0; i < peaks.input.size(); i += inputs + 1) peaks.input[i] = 1e6;
      test::for_each_target([&] {
        EXPECT_LT(rounding_error(problem, problem, Method::direct), 0x1p-11);
        EXPECT_LT(rounding_error(peaks, peaks, Method::direct), 0x1p-11);
      });
    }
  }
}

TEST(Integers, RoughBytesKeepSevenBitsWhateverTheSizeOfARow) {
  for (const int inputs : {75, 1088}) {
    test::Problem problem({2, {7, 5}, inputs}, 40, {});
    std::ranges::fill(problem.bias, 0);
    test::Problem large = problem;
    for (int i = 0; i < std::ssize(large.input); ++i) large.input[i] = std::ldexp(large.input[i], i / inputs % 20);
    test::for_each_target([&] {
      EXPECT_LT(rounding_error(problem, problem, Method::direct, Operands::int8), 0x1p-7);
      std::vector<float> scaled = problem.run({Method::direct, Operands::int8});
      for (int i = 0; i < std::ssize(scaled); ++i) scaled[i] = std::ldexp(scaled[i], i / 40 % 20);
      EXPECT_TRUE(large.run({Method::direct, Operands::int8}) == scaled);
    });
  }
}

TEST(Integers, SmallBytesKeepSixBits) {
  for (const Window& window : {Window{}, kStrided}) {
    for (const int inputs : {75, 1088}) {
      const test::Problem problem({2, {7, 5}, inputs}, 40, window);
      test::for_each_target(
          [&] { EXPECT_LT(rounding_error(problem, problem, Method::direct, Operands::small_int8), 0x1p-6); });
    }
  }
}

/// Operands of one size all round alike, so each sum is the exact one times one factor, unless it has overflowed.
TEST(Integers, SmallBytesNeverOverflow) {
  constexpr int kInputs = 1088;
  constexpr int kSide = 16;  // Rows and columns with one index are alike, and give the largest sums.
  for (const int stride : {1, kRunWords, kLineWords, 2 * kLineWords}) {
    test::Problem problem({kSide, {1, 1}, kInputs}, kSide, {});
    std::ranges::fill(problem.bias, 0);
    for (int i = 0; i < kSide * kInputs; ++i) {
      const int line = i / kInputs;
      const bool is_negative = line < 2 ? line == 1 : problem.input[i] < 0;
      problem.input[i] = problem.weights[i] = i % stride != 0 ? 0 : is_negative ? -1 : 1;
    }
    test::for_each_target([&] {
      const std::vector<float> output = problem.run({Method::direct, Operands::small_int8});
      const double factor = output[0] / problem.exact(0);
      EXPECT_NEAR(factor, 1, 1 / 44.0) << stride;
      for (int i = 0; i < std::ssize(output); ++i) ASSERT_NEAR(output[i], factor * problem.exact(i), 1e-3) << stride;
    });
  }
}

TEST(Integers, TheStemsProductGivesTheExactSums) {
  constexpr int kWindows = 2 * kTallRows;
  constexpr int kDepth = 21;
  constexpr int kColumns = 64;
  std::vector<std::array<std::int16_t, 2>> words(std::size_t{kDepth} * kColumns);
  std::minstd_rand random(1);
  for (auto& word : words) std::ranges::generate(word, [&] { return static_cast<int>(random() % 1001) - 500; });
  std::vector<float> bits(words.size());
  std::ranges::transform(words, bits.begin(), [](const auto& word) { return std::bit_cast<float>(word); });
  const std::vector<float> steps(kColumns, 0.25F);
  test::for_each_target([&] {
    const int width = PackedLayout(1, 1).panel_width();
    std::vector<float> output(std::size_t{kWindows} * kColumns);
    stem_kernels().multiply_line({bits.data(), 6, kWindows, kDepth, bits.data(), kColumns, output.data(), steps.data(),
                                  2, this_processor().dots_bytes});
    for (int i = 0; i < std::ssize(output); ++i) {
      const int column = i % kColumns;
      int sum = 0;
      for (int k = 0; k < kDepth; ++k) {
        const auto& left = words[i / kColumns * 6 + k];
        const auto& right = words[(column / width * kDepth + k) * width + column % width];
        sum += left[0] * right[0] + left[1] * right[1];
      }
      ASSERT_EQ(output[i], sum / 2.0) << i;
    }
  });
}

TEST(Integers, ARoughStemKeepsTenBitsAndDoesNotOverflow) {
  const test::Problem noise({2, {23, 109}, 3}, 64, {{7, 7}, {2, 2}, {1, 1}, {3, 3}});
  test::Problem aligned({1, {30, 30}, 4}, 32, {{8, 8}, {2, 3}});
  std::ranges::fill(aligned.input, 255);
  std::ranges::fill(aligned.weights, 1);
  test::for_each_target([&] {
    EXPECT_LT(rounding_error(noise, noise, Method::stem), 0x1p-10);
    EXPECT_LT(rounding_error(aligned, aligned, Method::stem), 0x1p-10);
  });
}

TEST(Integers, EachProcessorGetsItsFastestOperands) {
  const auto choose = [](const Window& window, const Processor& processor, int groups = 1) {
    return to_string(choose_algorithm({{{1, {96, 96}, 256}, {1, {96, 96}, 256}, window}, groups, false, 8}, processor));
  };
  EXPECT_EQ(choose({}, {}), "direct");
  EXPECT_EQ(choose({}, {.dots_int16 = true}), "direct int16");
  EXPECT_EQ(choose({}, {.dots_int16 = true, .dots_bytes = true}), "direct int8");
  EXPECT_EQ(choose(kThreeByThree, {.dots_int16 = true, .dots_bytes = true}), "Winograd F(6,3) int16");
  EXPECT_EQ(choose(kThreeByThree, {.dots_bytes = true}), "Winograd F(6,3)");
  EXPECT_EQ(choose(kThreeByThree, {.has_amx = true}), "oneDNN int8");
  const Workload seven{.sweep = {{1, {9, 9}, 256}, {1, {9, 9}, 256}}, .quantized_bits = 7};
  EXPECT_EQ(to_string(choose_algorithm(seven, {.adds_apart = true, .dots_bytes = true})), "direct int7");
  EXPECT_EQ(to_string(choose_algorithm(seven, {.dots_bytes = true})), "direct int8");
  const Workload rough{.sweep = seven.sweep, .rough_bits = 8};
  EXPECT_EQ(to_string(choose_algorithm(rough, {.dots_byte_pairs = true})), "direct small int8");
  EXPECT_EQ(to_string(choose_algorithm(rough, {.dots_byte_pairs = true, .dots_bytes = true})), "direct int8");
  EXPECT_EQ(choose({}, {.dots_int16 = true, .dots_byte_pairs = true}), "direct int16");
  EXPECT_EQ(choose(kThreeByThree, {.dots_int16 = true, .has_amx = true}, 256), "depthwise");
}

}  // namespace
}  // namespace detport::kernels
