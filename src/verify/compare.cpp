#include "verify/compare.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "graph/difference.h"
#include "ops/ops.h"

namespace detport::verify {
namespace {

constexpr float kRowPixels = 0.01F;
constexpr float kRowScore = 1e-5F;

bool same_row(const stages::Selected& a, const stages::Selected& b) {
  const auto near = [](float x, float y) { return std::abs(x - y) <= kRowPixels; };
  return a.class_index == b.class_index && std::abs(a.score - b.score) <= kRowScore && near(a.box.x1, b.box.x1) &&
         near(a.box.y1, b.box.y1) && near(a.box.x2, b.box.x2) && near(a.box.y2, b.box.y2);
}

}  // namespace

std::string compare_tensors(std::string_view what, const Tensor& source, const Tensor& file, float tolerance) {
  if (source.shape() != file.shape() || source.type() != file.type()) {
    return fmt::format("{} is {} {} in the source, but {} {} in the file", what, to_string(source.type()),
                       to_string(source.shape()), to_string(file.type()), to_string(file.shape()));
  }
  const Difference difference = difference_between(source, file);
  if (const auto index = difference.first_not_finite) {
    return fmt::format("{} has {} in the source and {} in the file", what, source.to_floats()[*index],
                       file.to_floats()[*index]);
  }
  if (difference.relative() <= tolerance) return {};
  return fmt::format("{} is off by up to {:.3g}, where its values reach {:.3g}", what, difference.largest,
                     difference.magnitude);
}

std::string compare_rows(std::string_view what, std::span<const stages::Selected> source,
                         std::span<const stages::Selected> file) {
  std::vector<stages::Selected> free(file.begin(), file.end());
  for (const stages::Selected& row : source) {
    const auto partner = std::ranges::find_if(free, [&](const auto& other) { return same_row(row, other); });
    if (partner == free.end()) {
      return fmt::format(
          "the file has {} {} and the source {}; the source's ({:.2f}, {:.2f}, {:.2f}, {:.2f}) is missing", file.size(),
          what, source.size(), row.box.x1, row.box.y1, row.box.x2, row.box.y2);
    }
    free.erase(partner);
  }
  return free.empty() ? ""
                      : fmt::format("the file has {} {}, but the source only {}", file.size(), what, source.size());
}

std::vector<Box> boxes_of(const Tensor& boxes, std::size_t count) {
  const auto corners = boxes.values<float>();
  require(corners.size() >= 4 * count, "{} holds no {} boxes", to_string(boxes.shape()), count);
  std::vector<Box> result;
  for (std::size_t at = 0; at < 4 * count; at += 4) {
    result.push_back({corners[at], corners[at + 1], corners[at + 2], corners[at + 3]});
  }
  return result;
}

Tensor take_rows(const Tensor& tensor, const Ints& rows) {
  return ops::compute("Gather", {tensor, Tensor::vector(rows)});
}

Tensor transposed(const Tensor& tensor, const Ints& order) {
  return ops::compute("Transpose", {tensor}, {{"perm", order}});
}

}  // namespace detport::verify
