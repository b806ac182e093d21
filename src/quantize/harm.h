#pragma once

#include <span>
#include <vector>

#include "quantize/network.h"

// What each layer costs in accuracy, and which are therefore kept in float.
namespace detport::quantize {

/// For each of the settled network's layers, the squared error of the outputs when it alone is in int8, as a fraction
/// of their variance. `kinds` numbers each output from 0: those of a kind count together, and all kinds alike.
std::vector<double> measure_harms(const Network& network, std::span<const Tensor> samples, std::span<const int> kinds);

struct Trade {
  double harm = 0;
  double share = 0;  ///< Of the arithmetic.
  bool gains_by_seven_bits = false;
};

/// Whether each layer is to be in int8. Those that do most harm for their share are kept in float.
std::vector<bool> choose_layers(std::span<const Trade> layers);
/// Whether each layer is to take 7 bits: those in int8 that do least harm for their share, while that adds little.
std::vector<bool> choose_seven_bits(std::span<const Trade> layers, const std::vector<bool>& in_int8);

}  // namespace detport::quantize
