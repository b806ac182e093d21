#include "fuzz/damage.h"

#include <fmt/core.h>

#include <cctype>
#include <cmath>
#include <limits>

#include "support/weight_files.h"

namespace detport::fuzz {
namespace {

struct Stretch {
  std::size_t start = 0;
  std::size_t size = 0;
};

/// The run of characters that pass `test` at or after a random place. It is empty if there is none.
Stretch any_stretch(const std::string& file, Random& random, bool (*test)(unsigned char)) {
  std::size_t start = random() % file.size();
  while (start < file.size() && !test(file[start])) ++start;
  std::size_t end = start;
  while (end < file.size() && test(file[end])) ++end;
  while (start > 0 && test(file[start - 1])) --start;
  return {start, end - start};
}

bool in_number(unsigned char c) { return std::isdigit(c) != 0 || c == '.'; }
bool in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }
bool in_line(unsigned char c) { return c != '\n'; }

}  // namespace

std::int64_t awkward_integer(Random& random) {
  constexpr std::int64_t kEdges[] = {255, 256, 32768, 65536, 1 << 24, INT32_MAX, INT32_MIN, 1LL << 32, 1LL << 62};
  if (random() % 16 == 0) return random() % 2 == 0 ? INT64_MAX : INT64_MIN;
  return random() % 3 == 0 ? any_of(kEdges, random) : static_cast<std::int64_t>(random() % 12) - 3;
}

float awkward_real(Random& random) {
  constexpr float kEdges[] = {0, -1, 0.5F, 1, 2, 1e-38F, 1e-9F, 1e4F, 3e9F, 3e38F, -3e38F, INFINITY, -INFINITY, NAN};
  return any_of(kEdges, random);
}

std::string damage_bytes(std::string file, Random& random) {
  if (file.empty()) return file;
  const std::size_t at = random() % file.size();
  const std::size_t size = std::size_t{1} << random() % 4;
  switch (random() % 16) {
    case 0: return file.erase(at);
    case 1: return file.erase(at, size);
    case 2: return file.insert(at, file.substr(random() % file.size(), random() % 64));
    case 3:
    case 4:
    case 5:
    case 6: return file.replace(at, size, test::little_endian(awkward_integer(random), size));
    default: file[at] ^= static_cast<char>(1 << random() % 8);
  }
  return file;
}

std::string damage_text(std::string file, Random& random) {
  if (file.empty()) return file;
  const auto copy = [&](bool (*test)(unsigned char)) {
    const Stretch source = any_stretch(file, random, test);
    return file.substr(source.start, source.size);
  };
  const auto replace = [&](bool (*test)(unsigned char), const std::string& text) {
    const Stretch old = any_stretch(file, random, test);
    return file.replace(old.start, old.size, text);
  };
  switch (random() % 10) {
    case 0: return damage_bytes(std::move(file), random);
    case 1: return replace(in_line, "");
    case 2: return replace(in_line, copy(in_line));
    case 3: return replace(in_word, copy(in_word));
    case 4: return replace(in_number, copy(in_number));
    case 5: return replace(in_number, fmt::format("{}", awkward_real(random)));
    default: return replace(in_number, std::to_string(awkward_integer(random)));
  }
}

}  // namespace detport::fuzz
