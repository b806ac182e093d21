#include "checkpoints/torchvision/anchors.h"

#include "base/error.h"
#include "checkpoints/anchor_cell.h"

namespace detport::checkpoints::torchvision {
namespace {

using Cells = std::vector<std::vector<Box>>;

constexpr const char* kGenerator = "rpn.anchor_generator";

/// A single row of sizes or ratios serves every level. Only where that would give too many anchors is a flat list
/// of sizes taken as one for each level.
Cells cells_from(const Literal& sizes, const Literal& ratios, std::size_t levels, std::int64_t count) {
  auto size_rows = in_context("anchors.sizes", [&] { return sizes.rows(); });
  const auto ratio_rows = in_context("anchors.ratios", [&] { return ratios.rows(); });
  if (!sizes.is_nested() && size_rows.front().size() == levels && ratio_rows.front().size() == count) {
    size_rows.clear();
    for (const double size : sizes.numbers()) size_rows.push_back({size});
  }
  for (const std::size_t rows : {size_rows.size(), ratio_rows.size()}) {
    require(rows == 1 || rows == levels,
            "anchors.sizes and anchors.ratios need a list for each of {} levels, not {}; use --set", levels, rows);
  }
  Cells cells;
  for (std::size_t level = 0; level < levels; ++level) {
    cells.push_back(anchor_cell(size_rows[level % size_rows.size()], ratio_rows[level % ratio_rows.size()],
                                AnchorStyle::torchvision));
  }
  return cells;
}

/// The generator computes its cells once, so they count even if its sizes were changed later.
Cells own_cells(const Modules& modules, std::size_t levels, std::int64_t count) {
  const std::optional<Literal> stored = modules.value(kGenerator, "cell_anchors");
  if (!stored) {
    const std::optional<Literal> sizes = modules.value(kGenerator, "sizes");
    const std::optional<Literal> ratios = modules.value(kGenerator, "aspect_ratios");
    if (!sizes || !ratios) fail("the model has no anchors in '{}'", kGenerator);
    return cells_from(*sizes, *ratios, levels, count);
  }
  Cells cells;
  for (const std::vector<double>& row : stored->rows()) {
    const std::vector<float> corners(row.begin(), row.end());
    cells.emplace_back();
    for (std::size_t at = 0; at + 3 < corners.size(); at += 4) {
      cells.back().push_back({corners[at], corners[at + 1], corners[at + 2], corners[at + 3]});
    }
  }
  require(cells.size() == levels, "the model has anchors for {} levels, but {} feature maps", cells.size(), levels);
  return cells;
}

Cells assumed_cells(Body body, std::size_t levels, std::int64_t count, Settings& settings) {
  const char* stock_sizes = body == Body::resnet ? "[[32],[64],[128],[256],[512]]" : "[[32,64,128,256,512]]";
  const Literal sizes(settings.take_or_assume("anchors.sizes", stock_sizes));
  const Literal ratios(settings.take_or_assume("anchors.ratios", "[0.5,1,2]"));
  return cells_from(sizes, ratios, levels, count);
}

}  // namespace

Anchors choose_anchors(const Modules& modules, Body body, const std::vector<Features>& maps, std::int64_t count,
                       Settings& settings) {
  const Cells cells =
      modules.is_whole() ? own_cells(modules, maps.size(), count) : assumed_cells(body, maps.size(), count, settings);
  Anchors anchors = {.stride_rule = StrideRule::from_sizes};
  for (std::size_t level = 0; level < maps.size(); ++level) {
    require(cells[level].size() == count,
            "'rpn.head.cls_logits' scores {} anchors in a cell, but the sizes and ratios make {}. Give those that the "
            "model was trained with, as in --set anchors.sizes=16,32,64,128,256 --set anchors.ratios=0.5,1,2",
            count, cells[level].size());
    anchors.levels.push_back({cells[level], maps[level].stride});
  }
  return anchors;
}

}  // namespace detport::checkpoints::torchvision
