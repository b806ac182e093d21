// Holds every operator to ONNX's own node tests, as Debian's libonnx-testdata installs them.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "detport/error.h"
#include "formats/onnx/onnx.h"
#include "interpreter/interpreter.h"
#include "ops/ops.h"
#include "passes/canonical.h"
#include "passes/opset.h"
#include "passes/rewrite.h"
#include "passes/specialize.h"
#include "support/tensors.h"

namespace detport {
namespace {

const std::filesystem::path kNodeTests = "/usr/share/libonnx-testdata/data/node";

/// The tests that are left out, by a part of their name. So are those of operators that detport does not know.
const Names kLeftOut = {
    // Only tensors of numbers are supported, and nothing that serves training.
    "STRING", "strnormalizer", "sequence", "_seq", "_opt", "training", "momentum", "adagrad", "adam", "with_argmax",
    // This release stores their data as uint16.
    "BFLOAT16",
    // These put the last corner at a fractional size. ONNX Runtime and PyTorch put it on the last pixel.
    "downsample_scales_linear_align_corners", "downsample_scales_cubic_align_corners"};

std::vector<Tensor> read_tensors(const std::filesystem::path& test, const std::string& kind) {
  std::vector<Tensor> tensors;
  for (;;) {
    const auto path = test / "test_data_set_0" / (kind + "_" + std::to_string(tensors.size()) + ".pb");
    if (!std::filesystem::exists(path)) return tensors;
    tensors.push_back(onnx_format::read_tensor(path));
  }
}

bool uses_only_known_operators(const Graph& graph) {
  bool known = true;
  passes::for_each_node(
      graph, [&](const Node& node) { known &= ops::is_known(node) || node.op == "If" || node.op == "Loop"; });
  return known;
}

void expect_outputs(const std::vector<Tensor>& outputs, const std::filesystem::path& test) {
  const std::vector<Tensor> expected = read_tensors(test, "output");
  ASSERT_EQ(outputs.size(), expected.size());
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    EXPECT_TRUE(test::is_close(outputs[index], expected[index], 1e-3, 1e-6));
  }
}

/// The graph as a model would hold it: all inputs but the first are constants.
passes::StaticGraph with_one_input(Graph graph, const std::filesystem::path& test) {
  const std::vector<Tensor> inputs = read_tensors(test, "input");
  for (; graph.inputs.size() > 1; graph.inputs.pop_back()) {
    graph.constants[graph.inputs.back().name] = inputs[graph.inputs.size() - 1];
  }
  return passes::specialize_where_possible(graph);
}

/// Calls check(graph, folder) for each test that applies, and returns for how many it answered true.
int count_node_tests(const std::function<bool(const Graph&, const std::filesystem::path&)>& check) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(kNodeTests)) {
    const std::string name = entry.path().filename();
    if (std::ranges::any_of(kLeftOut, [&](const auto& part) { return name.find(part) != std::string::npos; })) continue;
    SCOPED_TRACE(name);
    EXPECT_NO_THROW({
      const Graph graph = passes::canonicalize(onnx_format::read(entry.path() / "model.onnx"));
      if (uses_only_known_operators(graph) && check(graph, entry.path())) ++count;
    });
  }
  return count;
}

TEST(OnnxNodeTests, PassForEveryKnownOperator) {
  const int passed = count_node_tests([](const Graph& graph, const std::filesystem::path& test) {
    expect_outputs(interpret(graph, read_tensors(test, "input")), test);
    return true;
  });
  EXPECT_GT(passed, 650);
}

TEST(OnnxNodeTests, AgreeWithTheShapeRules) {
  const int inferred = count_node_tests([](const Graph& graph, const std::filesystem::path& test) {
    const passes::StaticGraph fixed = with_one_input(graph, test);
    const std::vector<Tensor> expected = read_tensors(test, "output");
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const auto type = fixed.types.find(graph.outputs[index].name);
      if (type == fixed.types.end() || !passes::is_fixed(type->second.shape)) return false;
      EXPECT_EQ(type->second, (ops::TensorType{expected[index].type(), expected[index].shape()}));
    }
    return true;
  });
  EXPECT_GT(inferred, 630);
}

TEST(OnnxNodeTests, PassWhenDecomposedAndLoweredToOpset11) {
  const int lowered = count_node_tests([](const Graph& graph, const std::filesystem::path& test) {
    GraphFile file;
    try {
      file =
          passes::lower_to_opset(passes::decompose(with_one_input(graph, test), [](const Node&) { return true; }), 11);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("opset"));
      EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("to be constant")));
      return false;
    }
    std::vector<Tensor> inputs = read_tensors(test, "input");
    inputs.resize(file.graph.inputs.size());
    expect_outputs(interpret(passes::canonicalize(file), inputs), test);
    return true;
  });
  EXPECT_GT(lowered, 580);
}

}  // namespace
}  // namespace detport
