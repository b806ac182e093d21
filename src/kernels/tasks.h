#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "kernels/buffer.h"
#include "kernels/maps.h"

// Dividing a kernel's work among threads. No result depends on where the cuts fall.
namespace detport::kernels {

/// A run of indices.
struct Range {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t end = 0;

  std::ptrdiff_t size() const { return end - first; }
};

/// One of `parts` nearly equal parts of `count`, cut at multiples of `unit`.
Range part_of(std::ptrdiff_t count, std::ptrdiff_t parts, std::ptrdiff_t part, int unit = 1);

/// Cuts `count` items at multiples of `unit`, into parts of `largest` at most. For several threads the last parts
/// shrink towards `smallest`, so that all threads finish together, even if one is slower.
std::vector<Range> tapered_parts(std::ptrdiff_t count, int largest, int smallest, int unit);

/// Calls `work` in parallel on parts of `count` items of `values` floats each; once, if they are too few to share.
void parallel_ranges(std::ptrdiff_t count, std::ptrdiff_t values, const std::function<void(Range)>& work);

/// Cuts a product of `rows` by `panels` into tasks of at most about `block_rows` rows, enough to keep every thread
/// busy to the end. The last rows are also cut by their panels, into parts of `fewest_panels` where threads allow.
class TaskGrid {
 public:
  TaskGrid(std::ptrdiff_t rows, int block_rows, int row_unit, int panels, int panel_unit, int fewest_panels);

  std::ptrdiff_t size() const { return whole_ + (row_parts_ - whole_) * panel_parts_; }
  bool is_tapered() const { return whole_ > 0 && panel_parts_ > 1; }
  Range rows(std::ptrdiff_t task) const;
  Range panels(std::ptrdiff_t task) const;

 private:
  std::ptrdiff_t rows_;
  int row_unit_;
  int panels_;
  int panel_unit_;
  std::ptrdiff_t row_parts_;
  std::ptrdiff_t whole_;  ///< The first row parts, which take all panels.
  std::ptrdiff_t panel_parts_ = 1;
};

/// Some whole images of a sweep, or some rows of one, as a sweep of their own.
struct Band {
  Sweep sweep;
  std::ptrdiff_t first_input = 0;  ///< In pixels, as is the next.
  std::ptrdiff_t first_output = 0;
};

/// Some rows of the first image's output, each of which reads some of the input.
Band band_of_rows(const Sweep& sweep, Range rows);
/// Whether that holds for every row.
bool reads_input_in_every_row(const Sweep& sweep);

/// Where the cuts fall depends on the shapes alone.
std::vector<Band> cut_into_bands(const Sweep& sweep);

}  // namespace detport::kernels
