#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "quantize/layers.h"
#include "quantize/statistics.h"
#include "quantize/weights.h"

namespace detport::quantize {

/// One network on its way to integers: observe() it, settle() it, and then ask for any choice of its layers.
class Network {
 public:
  struct Layer {
    Candidate candidate;
    ChannelMeans input_means;
    // These come from settle().
    double flops = 0;  ///< For one row of the input, less what Winograd's method spares.
    IntegerWeights weights;
    Tensor bias;  ///< Corrected.
    bool has_seven_bits = false;
  };

  /// `exact` lists the outputs whose last layers stay float. Batch norms must have been folded.
  Network(Graph graph, const Form& form, const Names& exact);

  /// Runs it in float, and notes what its layers see.
  std::vector<Tensor> observe(const Tensor& input);
  /// Chooses the levels and rounds the weights. It must have been observed.
  void settle();
  /// Whether a layer would be faster in 7 bits.
  bool gains_by_seven_bits(const Layer& layer) const;
  /// Rounds the weights of these of its layers again, to 7 bits.
  void take_seven_bits(std::span<const std::size_t> indices);

  const Graph& graph() const { return graph_; }
  const std::vector<Layer>& layers() const { return layers_; }
  const Node& node_of(const Layer& layer) const { return graph_.nodes[layer.candidate.node]; }
  /// Of all its layers, candidates or not, for one row of the input.
  double flops() const { return flops_; }

  /// The network with these of its layers in int8 or, if they are Winograd's, marked as rough.
  Graph with_integers(std::span<const Layer* const> chosen) const;

 private:
  void note(const std::string& name, const Tensor& value);
  double flops_of(const Node& layer) const;
  const Tensor& floats_of(const Layer& layer) const { return *graph_.constant(node_of(layer).inputs[1]); }
  Tensor own_bias(const Layer& layer) const;
  void round_weights_of(std::span<Layer* const> layers, int largest);
  void correct_bias(Layer& layer) const;

  Graph graph_;
  Form form_;
  std::vector<Layer> layers_;
  std::map<std::string, std::string> origins_;  ///< For each tensor that may be rounded, whose histogram counts.
  std::map<std::string, Histogram> histograms_;
  std::map<std::string, double> elements_;  ///< Of each tensor, over all runs.
  double rows_ = 0;
  double flops_ = 0;
  passes::Roundings levels_;
};

}  // namespace detport::quantize
