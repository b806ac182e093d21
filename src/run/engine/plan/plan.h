#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "detport/options.h"
#include "graph/passes/specialize.h"
#include "kernels/buffer.h"
#include "kernels/elementwise.h"
#include "run/engine/plan/view.h"
#include "run/engine/plan/weights.h"
#include "run/engine/profile.h"

// A static graph as kernel calls over one arena: how such a plan is made, and how it is run.
namespace detport::engine {

/// The tensors of one run of a plan.
class Memory {
 public:
  Memory(float* arena, std::span<const std::size_t> offsets) : arena_(arena), offsets_(offsets) {}

  float* arena() const { return arena_; }
  const float* read(const View& view) const;
  float* write(const View& view) const { return arena_ + offsets_[view.storage] + view.offset; }
  kernels::Strided<const float> source(const View& view) const { return {read(view), view.strides}; }
  kernels::Strided<float> target(const View& view) const { return {write(view), view.strides}; }

  // For views that are dense and plain.
  /// A tensor that points into the arena.
  Tensor borrow(const View& view) const;
  void fill(const View& view, const Tensor& tensor) const;

 private:
  float* arena_;
  std::span<const std::size_t> offsets_;
};

struct PlanStep {
  std::string layer;
  std::string method;
  double flops = 0;
  std::function<void(const Memory&)> run;
};

/// A graph made ready for inputs of one shape: kernel calls in order, and a place in one arena for every tensor.
/// Any number of threads may run it at once, each with an arena of its own.
struct Plan {
  std::vector<View> inputs;  ///< Dense, as are the outputs. A run may overwrite them.
  std::vector<View> outputs;
  std::vector<PlanStep> steps;
  std::vector<std::size_t> offsets;  ///< Of each storage, in floats.
  std::size_t arena_size = 0;

  /// Grows the arena if need be.
  Memory place_in(kernels::Buffer& arena) const { return {arena.reserve(arena_size), offsets}; }
  /// Times go to `profile`, if there is one, under `stage`.
  void run(const Memory& memory, Profile* profile = nullptr, std::string_view stage = {}) const;
};

/// A copy of a view's elements, as ONNX lays them out.
Tensor to_tensor(const Memory& memory, const View& view);

/// A Conv, Gemm or MatMul with this attribute may round its operands to integers of so many bits: 16, or 8.
inline constexpr const char* kRough = "rough";

struct PlanOptions {
  Precision precision = Precision::fp32;
  Order edges = Order::channels_last;  ///< Of the plan's inputs and outputs.
  /// If not zero, methods are chosen as for so many images, whatever their number, so that one packing serves all.
  int usual_batch = 0;
  bool round_to_half = false;  ///< Rounds each step's results, as a float16 graph would.
};

/// Plans any static graph. A node with no fast kernel runs in the interpreter.
Plan make_plan(passes::StaticGraph graph, const PlanOptions& options, LayerCache& layers);

}  // namespace detport::engine
