#include "cli/picture_list.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"

namespace detport::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> pictures_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::int64_t others = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    std::error_code broken_link;
    if (is_named_as_picture(entry.path()) && !entry.is_directory(broken_link)) {
      paths.push_back(entry.path());
    } else {
      ++others;
    }
  }
  require(!error, "{}: {}", folder, error.message());
  require(!paths.empty(), "{}: there is no .jpg, .png or .bmp file directly in this folder", folder);
  if (others > 0)
    report_note(fmt::format("{}: left out {} not named .jpg, .png or .bmp", folder, counted(others, "item")));
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<std::string> distinct_paths(const std::vector<std::string>& files_and_folders) {
  std::vector<std::string> paths;
  std::set<std::string> seen;
  for (const std::string& given : files_and_folders) {
    std::error_code error;
    const bool is_folder = fs::is_directory(given, error);
    require(!error, "{}: {}", given, error.message());
    for (const std::string& path : is_folder ? pictures_in(given) : std::vector{given}) {
      if (seen.insert(fs::absolute(path).lexically_normal()).second) paths.push_back(path);
    }
  }
  return paths;
}

/// Gives each picture the number that its name is, if that works for all of them.
void number_by_names(std::vector<ListedPicture>& pictures) {
  constexpr std::int64_t kLargestExactInJson = std::int64_t{1} << 53;
  std::vector<std::int64_t> numbers;
  for (const ListedPicture& picture : pictures) {
    const std::optional<std::uint64_t> number = as_number<std::uint64_t>(fs::path(picture.path).stem().string());
    if (!number || *number > kLargestExactInJson) return;
    numbers.push_back(*number);
  }
  if (std::set(numbers.begin(), numbers.end()).size() != pictures.size()) return;
  for (std::size_t i = 0; i < pictures.size(); ++i) pictures[i].tag.image_id = numbers[i];
}

}  // namespace

bool is_named_as_picture(const std::string& path) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  const auto known = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp"};
  return std::find(known.begin(), known.end(), extension) != known.end();
}

std::vector<ListedPicture> list_pictures(const std::vector<std::string>& files_and_folders) {
  std::vector<ListedPicture> pictures;
  std::map<std::string, int> name_counts, stem_counts;
  for (const fs::path path : distinct_paths(files_and_folders)) {
    pictures.push_back({path, {path.filename(), std::ssize(pictures) + 1}, path.stem()});
    ++name_counts[path.filename()];
    ++stem_counts[path.stem()];
  }
  for (ListedPicture& picture : pictures) {
    if (name_counts[picture.tag.file_name] > 1) picture.tag.path = picture.path;
    std::string& stem = picture.drawn_name;
    for (bool taken = stem_counts[stem] > 1; taken; taken = !stem_counts.emplace(stem, 1).second) {
      stem += fmt::format("-{}", picture.tag.image_id);
    }
    stem += ".png";
  }
  number_by_names(pictures);
  return pictures;
}

}  // namespace detport::cli
