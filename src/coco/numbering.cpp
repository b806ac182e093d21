#include "coco/numbering.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace detport::coco {
namespace {

using Categories = std::vector<Category>;

/// "Traffic Light" and "traffic_light" are one name.
std::string folded(std::string name) {
  for (const char separator : {'_', '-'}) std::replace(name.begin(), name.end(), separator, ' ');
  return lower_case(name);
}

/// The category of each label whose name belongs to one label and to one category alone.
std::map<int, int> pair_by_name(const std::map<int, std::string>& names, const Categories& categories) {
  std::map<std::string, std::vector<int>> labels, ids;
  for (const auto& [label, name] : names) labels[folded(name)].push_back(label);
  for (const Category& category : categories) ids[folded(category.name)].push_back(category.id);
  std::map<int, int> pairs;
  for (const auto& [name, bearers] : labels) {
    if (bearers.size() == 1 && ids[name].size() == 1) pairs[bearers.front()] = ids[name].front();
  }
  return pairs;
}

/// Some tools list the background, or the parent of all classes, as a category 0 that no object has.
Categories without_placeholder(Categories categories) {
  if (!categories.empty() && categories.front().id == 0 && !categories.front().annotated) {
    categories.erase(categories.begin());
  }
  return categories;
}

std::string describe_ids(const Categories& categories) {
  if (categories.empty()) return "no categories";
  return fmt::format("{} categories with ids from {} to {}", categories.size(), categories.front().id,
                     categories.back().id);
}

bool keeps_numbers(const std::map<int, int>& ids) {
  return std::all_of(ids.begin(), ids.end(), [](const auto& pair) { return pair.first == pair.second; });
}

Numbering in_order(int first, const Categories& categories) {
  Numbering numbering;
  for (int i = 0; i < categories.size(); ++i) numbering.ids[first + i] = categories[i].id;
  if (keeps_numbers(numbering.ids)) return numbering;
  numbering.note = fmt::format("labels {} to {} are taken, in order, for the {}", first, first + categories.size() - 1,
                               describe_ids(categories));
  return numbering;
}

Numbering as_they_are(const Categories& categories) {
  Numbering numbering;
  for (const Category& category : categories) numbering.ids[category.id] = category.id;
  return numbering;
}

std::optional<Numbering> by_numbers(LabelRange labels, const Categories& all) {
  if (all.size() == labels.count) return in_order(labels.first, all);
  const Categories real = without_placeholder(all);
  if (real.size() == labels.count) return in_order(labels.first, real);
  // A model that counts from 1 may have been trained on the ids themselves, with idle classes in their gaps.
  const bool within = !real.empty() && real.front().id >= labels.first && real.back().id < labels.first + labels.count;
  if (within && (labels.first > 0 || real.front().id == 0)) return as_they_are(real);
  return std::nullopt;
}

}  // namespace

Numbering number_classes(LabelRange labels, const std::map<int, std::string>& names, const Categories& categories) {
  const Categories real = without_placeholder(categories);
  const std::map<int, int> named = pair_by_name(names, real);
  if (!named.empty() && named.size() == std::min<std::size_t>(labels.count, real.size())) {
    return {named, keeps_numbers(named) ? "" : "labels are matched to the annotations' categories by name"};
  }
  const std::optional<Numbering> numbering = by_numbers(labels, categories);
  if (!numbering) {
    fail("the model's labels {} to {} do not fit {}", labels.first, labels.first + labels.count - 1,
         describe_ids(categories));
  }
  for (const auto& [label, id] : named) {
    const auto found = numbering->ids.find(label);
    require(found != numbering->ids.end() && found->second == id,
            "\"{}\" is the model's label {} and the category {}, but not all names match", names.at(label), label, id);
  }
  return *numbering;
}

Numbering number_results(const std::set<int>& labels, const Categories& categories) {
  Numbering plain = as_they_are(categories);
  const auto unknown = std::count_if(labels.begin(), labels.end(), [&](int id) { return !plain.ids.contains(id); });
  const Categories real = without_placeholder(categories);
  const int count = real.size();
  const bool from_zero = !labels.empty() && *labels.begin() == 0 && *labels.rbegin() < count;
  if (from_zero && real.front().id != 0) return in_order(0, real);
  if (unknown == 0) return plain;

  const bool could_be_dense = *labels.begin() >= 1 && *labels.rbegin() <= count;
  if (could_be_dense && *labels.rbegin() == count) return in_order(1, real);
  require(!could_be_dense && unknown < labels.size(),
          "the results' labels {} to {} do not fit {}; write the categories' own ids as \"category_id\"",
          *labels.begin(), *labels.rbegin(), describe_ids(categories));
  plain.note = fmt::format("{} of the results' labels are no category of the annotations, and are left out", unknown);
  return plain;
}

void renumber(std::vector<Result>& results, const Numbering& numbering) {
  std::erase_if(results, [&](const Result& result) { return !numbering.ids.contains(result.category); });
  for (Result& result : results) result.category = numbering.ids.at(result.category);
}

}  // namespace detport::coco
