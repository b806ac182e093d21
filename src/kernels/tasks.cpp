#include "kernels/tasks.h"

#include <algorithm>

#include "base/parallel.h"

namespace detport::kernels {

Range part_of(std::ptrdiff_t count, std::ptrdiff_t parts, std::ptrdiff_t part, int unit) {
  const std::ptrdiff_t units = divide_up(count, unit);
  return {std::min(count, units * part / parts * unit), std::min(count, units * (part + 1) / parts * unit)};
}

std::vector<Range> tapered_parts(std::ptrdiff_t count, int largest, int smallest, int unit) {
  const int threads = current_threads();
  std::vector<Range> parts;
  for (std::ptrdiff_t first = 0; first < count; first = parts.back().end) {
    const std::ptrdiff_t left = count - first;
    const std::ptrdiff_t share = threads > 1 ? 2 * left / (3 * threads) : left;
    const std::ptrdiff_t wanted = std::clamp<std::ptrdiff_t>(share, smallest, largest);
    parts.push_back({first, std::min(count, first + round_up(divide_up(left, divide_up(left, wanted)), unit))});
  }
  return parts;
}

void parallel_ranges(std::ptrdiff_t count, std::ptrdiff_t values, const std::function<void(Range)>& work) {
  constexpr std::ptrdiff_t kFewestValues = 1 << 15;
  constexpr std::ptrdiff_t kPartsForEachThread = 4;
  const std::ptrdiff_t parts =
      std::min({count, divide_up(count * values, kFewestValues), kPartsForEachThread * current_threads()});
  parallel_by_shares(parts, [&](std::int64_t part, int) { work(part_of(count, parts, part)); });
}

TaskGrid::TaskGrid(std::ptrdiff_t rows, int block_rows, int row_unit, int panels, int panel_unit, int fewest_panels)
    : rows_(rows),
      row_unit_(row_unit),
      panels_(panels),
      panel_unit_(panel_unit),
      row_parts_(divide_up(rows, block_rows)),
      whole_(row_parts_) {
  const int threads = current_threads();
  if (threads == 1 || rows == 0) return;
  whole_ = std::max<std::ptrdiff_t>(row_parts_ - threads, 0);
  const int wanted = std::max(std::min(panels / fewest_panels, 4), row_parts_ < threads ? threads : 1);
  panel_parts_ = std::min(wanted, panels / panel_unit);
  if (panel_parts_ == 1) whole_ = row_parts_ = round_up(row_parts_, row_parts_ < threads ? 1 : threads);
}

Range TaskGrid::rows(std::ptrdiff_t task) const {
  return part_of(rows_, row_parts_, task < whole_ ? task : whole_ + (task - whole_) / panel_parts_, row_unit_);
}

Range TaskGrid::panels(std::ptrdiff_t task) const {
  return task < whole_ ? Range{0, panels_}
                       : part_of(panels_, panel_parts_, (task - whole_) % panel_parts_, panel_unit_);
}

Band band_of_rows(const Sweep& sweep, Range rows) {
  const Window& window = sweep.window;
  const int from = window.row(static_cast<int>(rows.first), 0);
  const int to = window.row(static_cast<int>(rows.end) - 1, window.size.height - 1) + 1;
  const int top = std::max(0, from);
  Band band{sweep, index_of(sweep.input, {0, top, 0}), rows.first * sweep.output.size.width};
  band.sweep.input.batch = band.sweep.output.batch = 1;
  band.sweep.input.size.height = std::min(sweep.input.size.height, to) - top;
  band.sweep.output.size.height = static_cast<int>(rows.size());
  band.sweep.window.padding.height = top - from;
  return band;
}

bool reads_input_in_every_row(const Sweep& sweep) {
  const auto& [input, output, window] = sweep;
  return window.row(0, window.size.height - 1) >= 0 && window.row(output.size.height - 1, 0) < input.size.height;
}

std::vector<Band> cut_into_bands(const Sweep& sweep) {
  constexpr std::ptrdiff_t kFewestPixels = 96;
  constexpr std::ptrdiff_t kMostBands = 64;
  const auto& [input, output, window] = sweep;
  if (output.values() == 0) return {};
  const std::ptrdiff_t pixels = std::max(kFewestPixels, output.pixels() / kMostBands);
  const auto images = static_cast<int>(divide_up(pixels, output.area()));
  const int rows =
      reads_input_in_every_row(sweep) && images == 1 ? divide_up(pixels, output.size.width) : output.size.height;
  std::vector<Band> bands;
  for (int image = 0; image < output.batch; image += images) {
    for (int row = 0; row < output.size.height; row += rows) {
      Band band = rows < output.size.height ? band_of_rows(sweep, {row, std::min(row + rows, output.size.height)})
                                            : Band{sweep};
      band.sweep.input.batch = band.sweep.output.batch = std::min(images, output.batch - image);
      band.first_input += image * input.area();
      band.first_output += image * output.area();
      bands.push_back(band);
    }
  }
  return bands;
}

}  // namespace detport::kernels
