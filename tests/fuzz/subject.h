#pragma once

#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// One kind of file that detport reads, set up for the fuzzer and for the seeded mutations alike.
namespace detport::fuzz {

using Random = std::mt19937;

struct Subject {
  std::vector<std::string> seeds;  ///< Sound files.
  /// Makes one change of the sort that suits the kind.
  std::string (*damage)(std::string file, Random& random) = nullptr;
  /// Saves the file and uses it through the public calls. Anything but a return or an Error is a fault.
  std::function<void(const std::string& file)> use;
};

struct Kind {
  std::string_view name;
  /// `folder` is empty, and is the subject's to write in.
  Subject (*make)(const std::string& folder);
  int mutations_in_tests = 200;  ///< Fewer for a kind that is slow to use.
};

std::vector<Kind> graph_kinds();
std::vector<Kind> checkpoint_kinds();
std::vector<Kind> data_kinds();

inline std::vector<Kind> all_kinds() {
  std::vector<Kind> kinds;
  for (const auto list : {graph_kinds, checkpoint_kinds, data_kinds}) {
    for (const Kind& kind : list()) kinds.push_back(kind);
  }
  return kinds;
}

}  // namespace detport::fuzz
