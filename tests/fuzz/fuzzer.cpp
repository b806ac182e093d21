// libFuzzer's side of the subjects: `fuzzer KIND FOLDER [libFuzzer's flags]`. The seeds are added to the folder.
// With a file in place of the folder it uses that file once, and with no arguments it lists the kinds.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>

#include "base/parallel.h"
#include "detport/error.h"
#include "fuzz/subject.h"
#include "fuzz/use.h"
#include "support/scratch.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

constexpr std::size_t kRoomToGrow = 4096;

detport::fuzz::Subject subject;

/// Returns the size of the largest file that libFuzzer is to read.
std::size_t add_seeds(const std::string& folder) {
  if (!std::filesystem::is_directory(folder)) return std::filesystem::file_size(folder);
  for (std::size_t i = 0; i < subject.seeds.size(); ++i) {
    detport::fuzz::save(fmt::format("{}/seed-{}", folder, i), subject.seeds[i]);
  }
  std::size_t largest = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) largest = std::max(largest, entry.file_size());
  return largest;
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  char** words = *argv;
  const std::vector<detport::fuzz::Kind> kinds = detport::fuzz::all_kinds();
  const auto kind = std::ranges::find(kinds, *argc > 2 ? words[1] : "", &detport::fuzz::Kind::name);
  if (kind == kinds.end()) {
    for (const detport::fuzz::Kind& listed : kinds) fmt::print("{}\n", listed.name);
    std::exit(*argc == 1 ? 0 : 2);
  }
  static const detport::ThreadScope one_thread(1);
  static const detport::test::Scratch scratch;
  subject = kind->make(scratch.path());
  // By itself, libFuzzer would cut every file to a megabyte. The flag takes the place of the kind.
  static std::string max_len = fmt::format("-max_len={}", add_seeds(words[2]) + kRoomToGrow);
  words[1] = max_len.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    subject.use({data, data + size});
  } catch (const detport::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right outcome.
  }
  return 0;
}

/// Half of all changes are libFuzzer's own, unless the file is so large that they would only hit its weights.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  constexpr std::size_t kLargeFile = 100'000;
  detport::fuzz::Random random(seed);
  if (size == 0 || (size < kLargeFile && random() % 2 == 0)) return LLVMFuzzerMutate(data, size, room);
  return subject.damage({data, data + size}, random).copy(reinterpret_cast<char*>(data), room);
}

#pragma GCC visibility pop
