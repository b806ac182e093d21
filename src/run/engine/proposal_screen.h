#pragma once

#include "detector/reference/selection.h"
#include "run/engine/head.h"

namespace detport::engine {

/// A copy of a box head in integers, whose scores are good to a few hundredths, or with 16 bits to a thousandth. Most
/// proposals score far below the threshold in every class, or below the last place of a full list, and only the others
/// need the head itself.
class ProposalScreen {
 public:
  struct Outcome {
    std::vector<reference::Selected> selected;  ///< As reference::select() gives them with the head alone.
    std::size_t exact_rows = 0;                 ///< The proposals on which that head ran.
  };

  /// Whether a detector's only box head is fully connected and large, and its threshold leaves much to drop.
  static bool suits(const Detector& detector, Precision precision);

  ProposalScreen(const Detector& detector, const std::string& name);

  void prepare(const HeadContext& context) const { rough_.prepare(context); }

  Outcome select(const Detector& detector, const Head& head, const HeadContext& context,
                 std::span<const Box> proposals) const;

 private:
  Head rough_;
};

/// The two outputs of a box head.
reference::HeadOutput run_box_head(const Head& head, const HeadContext& context, std::span<const Box> boxes);

}  // namespace detport::engine
