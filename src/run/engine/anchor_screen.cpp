#include "run/engine/anchor_screen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/multiples.h"
#include "base/parallel.h"
#include "detector/reference/proposals.h"
#include "graph/passes/last_layer.h"
#include "graph/passes/node_edits.h"
#include "kernels/tasks.h"
#include "run/engine/plan/plan.h"

namespace detport::engine {
namespace {

constexpr kernels::Window kAround{.size = {3, 3}, .padding = {1, 1}};
constexpr int kCellsAtOnce = 60;

/// The layer on so many cells, each with a copy of its window.
kernels::Sweep over_windows(int inputs, int outputs, int cells) {
  return {{cells, {3, 3}, inputs}, {cells, {1, 1}, outputs}, {{3, 3}}};
}

bool keeps_size(const passes::LastLayer& layer) {
  const Node& node = layer.node;
  return layer.weights.dim(2) == 3 && layer.weights.dim(3) == 3 && node.integers("pads", {}) == Ints(4, 1) &&
         node.integers("strides", {1, 1}) == Ints{1, 1} && node.integers("dilations", {1, 1}) == Ints{1, 1} &&
         node.text("auto_pad", "NOTSET") == "NOTSET";
}

/// The cells that have a score from `low` on and are not yet `done`, which they then are.
std::vector<int> take_cells(std::span<const float> scores, int anchors, float low, std::vector<bool>& done) {
  std::vector<int> cells;
  for (std::size_t anchor = 0; anchor < scores.size(); ++anchor) {
    if (scores[anchor] < low || done[anchor / anchors]) continue;
    done[cells.emplace_back(static_cast<int>(anchor / anchors))] = true;
  }
  return cells;
}

}  // namespace

AnchorScreen::AnchorScreen(const Weights& hidden, const Weights& scores, Outputs outputs, int top_k)
    : outputs_(outputs),
      top_k_(top_k),
      channels_(hidden.filter.outputs),
      anchors_(scores.filter.outputs),
      for_cells_(std::make_shared<Layer>(
          hidden, kernels::choose_algorithm({over_windows(hidden.filter.inputs, channels_, kCellsAtOnce)}), true)),
      for_map_(std::make_shared<Layer>(
          hidden, kernels::Algorithm{.method = kernels::Method::winograd_6, .compact = true}, true)),
      scoring_(std::make_shared<Layer>(scores, kernels::Algorithm{}, true)) {}

std::optional<AnchorScreen> AnchorScreen::take(Graph& trunk, int features, Outputs outputs, int top_k) {
  constexpr int kFewestChannels = 128;
  Graph rest = trunk;
  const auto scoring = passes::cut_last_layer(rest, outputs.scores, true);
  const std::string& hidden = trunk.outputs[outputs.hidden].name;
  const auto relu = std::ranges::find(trunk.nodes, Names{hidden}, &Node::outputs);
  if (!scoring || scoring->node.inputs[0] != hidden || relu == trunk.nodes.end() || !is_op(*relu, "Relu"))
    return std::nullopt;
  rest.outputs[outputs.scores] = rest.outputs[outputs.hidden] = {relu->inputs[0]};
  const auto layer = passes::cut_last_layer(rest, outputs.hidden, false);
  const auto is_wide = [](std::int64_t count) { return count >= kFewestChannels && count % kernels::kLineFloats == 0; };
  if (!layer || !keeps_size(*layer) || !is_wide(layer->weights.dim(0)) || !is_wide(layer->weights.dim(1)))
    return std::nullopt;

  const auto count_reads = [&](const std::string& name) {
    auto count = std::ranges::count(trunk.outputs, name, &Port::name);
    for (const Node& node : trunk.nodes) count += std::ranges::count(node.reads(), name);
    return count;
  };
  outputs.feature =
      static_cast<int>(std::ranges::find(trunk.outputs, layer->node.inputs[0], &Port::name) - trunk.outputs.begin());
  if (outputs.feature >= features || count_reads(relu->inputs[0]) != 1 || count_reads(hidden) != 2 ||
      count_reads(trunk.outputs[outputs.scores].name) != 1) {
    return std::nullopt;
  }

  // With weights of its own, since the other levels' are packed in another way.
  Node& rough = *std::ranges::find(trunk.nodes, relu->inputs, &Node::outputs);
  rough.attributes[kRough] = 16;
  rough.inputs[1] = passes::NameSet(trunk).fresh(rough.inputs[1]);
  trunk.constants[rough.inputs[1]] =
      Tensor::from_bytes(DataType::float32, layer->weights.shape(), layer->weights.bytes());
  return AnchorScreen(Weights::of_convolution(layer->weights, layer->bias),
                      Weights::of_convolution(scoring->weights, scoring->bias), outputs, top_k);
}

float AnchorScreen::redo(const std::vector<int>& cells, const kernels::FeatureMap& feature, float* hidden,
                         float* scores) const {
  const kernels::MapShape map{1, feature.size, feature.channels};
  const auto for_cells = for_cells_->packed();
  std::vector<float> changes(divide_up(std::ssize(cells), kCellsAtOnce));
  parallel_for(std::ssize(changes), [&](std::int64_t task, int) {
    const kernels::Range some = kernels::part_of(std::ssize(cells), std::ssize(changes), task);
    const auto count = static_cast<int>(some.size());
    const kernels::Sweep sweep = over_windows(map.channels, channels_, count);
    thread_local kernels::Buffer windows;  // The layer may use thread_scratch().
    windows.reserve(sweep.input.values());
    const kernels::Buffer exact(sweep.output.values());
    std::vector<float> rescored(std::size_t{1} * count * anchors_);
    for (int i = 0; i < count; ++i) {
      kernels::gather_window({map, map, kAround}, feature.data, pixel_at(map, cells[some.first + i]),
                             windows.data() + std::ptrdiff_t{i} * 9 * map.channels);
    }
    for_cells->run(sweep, windows.data(), {.activation = kernels::kRelu}, exact.data());
    scoring_->run({sweep.output, {count, {1, 1}, anchors_}}, exact.data(), {}, rescored.data());
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const std::ptrdiff_t cell = cells[some.first + i];
      std::copy_n(exact.data() + i * channels_, channels_, hidden + cell * channels_);
      for (int anchor = 0; anchor < anchors_; ++anchor) {
        const float score = rescored[i * anchors_ + anchor];
        changes[task] =
            std::max(changes[task], std::abs(score - std::exchange(scores[cell * anchors_ + anchor], score)));
      }
    }
  });
  return changes.empty() ? 0 : std::ranges::max(changes);
}

void AnchorScreen::refine(const kernels::FeatureMap& feature, float* hidden, float* scores) const {
  constexpr float kMargin = 4;  // Times the largest error among the best cells.
  const kernels::MapShape map{1, feature.size, channels_};
  const std::span all(scores, map.pixels() * anchors_);
  const std::ptrdiff_t most_cells = map.pixels() / 10;  // Winograd's method does the whole map in the time of a fifth.
  std::vector<bool> done(map.pixels());
  const float lowest = reference::lowest_of_best(all, top_k_);
  std::vector<int> cells = take_cells(all, anchors_, lowest, done);
  if (std::ssize(cells) <= most_cells) {
    cells = take_cells(all, anchors_, lowest - kMargin * redo(cells, feature, hidden, scores), done);
    if (std::ssize(cells) <= most_cells) return void(redo(cells, feature, hidden, scores));
  }
  // The level is small, or its scores are too much alike, as on a blank picture.
  for_map_->run({{1, feature.size, feature.channels}, map, kAround}, feature.data, {.activation = kernels::kRelu},
                hidden);
  scoring_->run({map, {1, feature.size, anchors_}}, hidden, {}, scores);
}

}  // namespace detport::engine
