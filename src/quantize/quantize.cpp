#include "quantize/quantize.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "detector/model/validate.h"
#include "detector/reference/pictures.h"
#include "detector/reference/run.h"
#include "graph/ops/ops.h"
#include "quantize/harm.h"
#include "run/engine/planned_network.h"

namespace detport::quantize {
namespace {

// The regions of one picture that the heads are shown: the best proposals, which hold the objects, a spread of the
// others, and the best detections.
constexpr std::int64_t kBestProposals = 96;
constexpr std::int64_t kOtherProposals = 32;
constexpr std::int64_t kMostDetections = 32;

// Harm takes a run for each layer, so it is measured on little: a square around the best object of a few pictures,
// and their first regions.
constexpr std::size_t kSamples = 3;
constexpr int kCropSide = 160;
constexpr std::int64_t kSampleRows = 16;
constexpr double kFlopsForHarm = 1e11;  // For each network, unless the least that can be run takes more.

Ints proposals_to_show(std::int64_t count) {
  Ints rows(std::min(count, kBestProposals));
  std::iota(rows.begin(), rows.end(), 0);
  const std::int64_t rest = count - std::ssize(rows);
  const std::int64_t others = std::min(rest, kOtherProposals);
  for (std::int64_t other = 0; other < others; ++other) rows.push_back(kBestProposals + other * rest / others);
  return rows;
}

/// Leaves the heads real regions, but few. A region head is shown the best proposal, or else the whole image, where
/// there is no detection.
void trim_regions(const Step& step, Size image, Values& values) {
  Tensor& boxes = values.at(step.inputs.front());
  if (step.head != nullptr) {
    const Tensor& proposals = values.at(box_stage_name(0) + ".boxes");
    boxes = boxes.dim(0) > 0 ? ops::first_rows(boxes, std::min(boxes.dim(0), kMostDetections))
                             : ops::first_rows(proposals, 1);
  } else if (boxes.dim(0) == 0) {
    boxes = Tensor::of<float>({1, 4}, {0, 0, static_cast<float>(image.width), static_cast<float>(image.height)});
    values[kProposalScores] = Tensor::vector<float>({0});
  } else if (step.stage == box_stage_name(0)) {
    const Ints rows = proposals_to_show(boxes.dim(0));
    boxes = ops::take_rows(boxes, rows);
    values[kProposalScores] = ops::take_rows(values.at(kProposalScores), rows);
  }
}

/// For each output of the trunk: 0 for features, 1 for scores and 2 for deltas.
std::vector<int> kinds_of_trunk(const Detector& detector) {
  std::vector<int> kinds(detector.feature_count(), 0);
  for (const int kind : {1, 2}) kinds.insert(kinds.end(), detector.level_count(), kind);
  return kinds;
}

/// The outputs whose last layers stay float. They are cheap, and the engine computes them only in part. The exception
/// is a one-stage detector's scores, unless rounding would make them tie.
Names exact_outputs(const Detector& detector, const Graph& network, const Form& form) {
  Names names = names_of(network.outputs);
  if (&network != &detector.trunk) return names;
  const bool frees_scores = detector.is_one_stage() && !form.rounds_outputs;
  names.erase(names.begin(),
              names.begin() + (frees_scores ? detector.deltas_output(0) : detector.objectness_output(0)));
  return names;
}

}  // namespace

Calibrator::Calibrator(Detector detector, const Form& form, Size frame)
    : detector_(std::move(detector)), frame_(frame) {
  validate(detector_);
  for (const auto& [stage, network] : networks(detector_)) {
    const std::vector<Port> declared = network->inputs;
    *network = engine::simplify_network(std::move(*network));
    network->inputs = declared;
    networks_.emplace_back(*network, form, exact_outputs(detector_, *network, form));
  }
}

Tensor Calibrator::crop_of(const Tensor& image, const Box& object) const {
  const int multiple = std::max(detector_.input.padding.multiple, 32);
  const std::int64_t side = (kCropSide + multiple - 1) / multiple * multiple;
  Ints starts;
  Ints ends;
  for (const float centre : {(object.y1 + object.y2) / 2, (object.x1 + object.x2) / 2}) {
    const std::int64_t extent = image.dim(2 + std::ssize(starts));
    starts.push_back(
        std::clamp<std::int64_t>(std::llround(centre) - side / 2, 0, std::max<std::int64_t>(extent - side, 0)));
    ends.push_back(starts.back() + side);
  }
  Tensor crop =
      ops::compute("Slice", {image, Tensor::vector(starts), Tensor::vector(ends), Tensor::vector(Ints{2, 3})});
  try {
    passes::specialize(detector_.trunk, {crop.shape()});
    return crop;
  } catch (const Error&) {
    return image;  // The trunk works at one size only.
  }
}

void Calibrator::add(const ImageView& picture) {
  const Input& input = detector_.input;
  const reference::Geometry geometry = reference::plan_geometry(input, frame_ == kAnySize ? picture.size : frame_);
  const Tensor image = reference::prepare(input, reference::FramedPicture(input, picture, geometry.picture).view());
  Values values = {{"image", image}};
  Sample sample;
  const auto run_network = [&](const Graph&, const std::vector<Tensor>& inputs) {
    const Tensor& rows = inputs.front();
    sample.inputs.push_back(ops::first_rows(rows, std::min(rows.dim(0), kSampleRows)));
    return networks_[sample.inputs.size() - 1].observe(rows);
  };
  for (const Step& step : steps_of(detector_)) {
    if (step.kind == Step::Kind::prepare || step.kind == Step::Kind::outputs) continue;
    if (step.kind == Step::Kind::pool) trim_regions(step, geometry.image, values);
    in_context("the " + step.name, [&] { reference::run(detector_, step, geometry, run_network, values); });
  }
  ++pictures_;
  pixels_ += static_cast<double>(image.size());

  const auto scores = values.at(kSelectionScores).values<float>();
  sample.scores = std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0);
  const auto place = std::ranges::upper_bound(samples_, sample.scores, std::greater(), &Sample::scores);
  if (place - samples_.begin() >= kSamples) return;
  const std::vector<Box> found = reference::boxes_in(values.at("selection.boxes"));
  const Box whole = {0, 0, static_cast<float>(geometry.image.width), static_cast<float>(geometry.image.height)};
  sample.inputs.front() = crop_of(image, found.empty() ? whole : found.front());
  samples_.insert(place, std::move(sample));
  samples_.resize(std::min(samples_.size(), kSamples));
}

std::vector<Tensor> Calibrator::inputs_for(std::size_t network) const {
  double allowed = kFlopsForHarm / static_cast<double>(networks_[network].layers().size());
  std::vector<Tensor> inputs;
  for (const Sample& sample : samples_) {
    const Tensor& input = sample.inputs[network];
    const double part = network == 0 ? static_cast<double>(input.size()) * pictures_ / pixels_ : 1;
    const double for_row = part * networks_[network].flops();
    const double rows = std::min(std::floor(allowed / for_row), static_cast<double>(input.dim(0)));
    if (rows < 1 && !inputs.empty()) break;
    inputs.push_back(ops::first_rows(input, static_cast<std::int64_t>(std::max(rows, 1.0))));
    allowed -= rows * for_row;
  }
  return inputs;
}

Quantized Calibrator::finish() && {
  require(pictures_ > 0, "there is no picture to calibrate on");
  const auto stages = networks(detector_);
  Quantization report{pictures_};
  std::vector<Trade> trades;
  double flops = 0;
  for (std::size_t index = 0; index < networks_.size(); ++index) {
    Network& network = networks_[index];
    network.settle();
    const bool on_proposals = index <= detector_.box_stages.size();
    const int rows =
        index == 0 ? 1 : (on_proposals ? detector_.dense.suppression : detector_.selection.suppression).limit;
    flops += rows * network.flops();
    if (network.layers().empty()) continue;
    std::vector<int> kinds(network.graph().outputs.size());
    std::iota(kinds.begin(), kinds.end(), 0);
    const std::vector<double> harms =
        measure_harms(network, inputs_for(index), index == 0 ? kinds_of_trunk(detector_) : kinds);
    for (auto harm = harms.begin(); const Network::Layer& layer : network.layers()) {
      const Node& node = network.node_of(layer);
      trades.push_back({*harm++, rows * layer.flops, network.gains_by_seven_bits(layer)});
      report.layers.push_back({node.name.empty() ? node.outputs.front() : node.name});
    }
  }
  for (Trade& trade : trades) trade.share /= flops;
  const std::vector<bool> in_int8 = choose_layers(trades);
  require(std::ranges::count(in_int8, true) > 0,
          "none of its layers can be in int8; leave `precision` and `calibration` out");
  const std::vector<bool> in_seven_bits = choose_seven_bits(trades, in_int8);

  for (std::size_t index = 0, number = 0; index < networks_.size(); ++index) {
    std::vector<std::size_t> coarser;
    for (std::size_t layer = 0; layer < networks_[index].layers().size(); ++layer) {
      if (in_seven_bits[number + layer]) coarser.push_back(layer);
    }
    networks_[index].take_seven_bits(coarser);
    std::vector<const Network::Layer*> chosen;
    for (const Network::Layer& layer : networks_[index].layers()) {
      LayerHarm& entry = report.layers[number];
      entry.harm = static_cast<float>(std::sqrt(trades[number].harm));
      entry.share = static_cast<float>(trades[number].share);
      entry.in_int8 = in_int8[number++];
      if (entry.in_int8) chosen.push_back(&layer);
    }
    *stages[index].second = networks_[index].with_integers(chosen);
  }
  networks_.clear();
  samples_.clear();
  return {std::move(detector_), std::move(report)};
}

}  // namespace detport::quantize
