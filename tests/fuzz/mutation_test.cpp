// Seeded damage to each kind of file. DETPORT_MUTATIONS sets how many files of each kind are tried.
#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "base/parallel.h"
#include "detport/error.h"
#include "fuzz/damage.h"
#include "support/scratch.h"

namespace detport::fuzz {
namespace {

class Mutations : public ::testing::TestWithParam<Kind> {};

TEST_P(Mutations, AreUsedOrRefusedByName) {
  const ThreadScope one_thread(1);
  const test::Scratch scratch;
  const Subject subject = GetParam().make(scratch.path());
  ASSERT_NO_THROW(subject.use(subject.seeds.front()));

  const char* wanted = std::getenv("DETPORT_MUTATIONS");
  const int count = wanted != nullptr ? std::stoi(wanted) : GetParam().mutations_in_tests;
  std::set<std::string> refusals;
  for (int seed = 0; seed < count; ++seed) {
    Random random(seed);
    std::string file = any_of(subject.seeds, random);
    for (int change = 0; change <= seed % 3; ++change) file = subject.damage(std::move(file), random);
    try {
      subject.use(file);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), ::testing::HasSubstr(scratch.path())) << "seed " << seed;
      refusals.insert(error.what());
    } catch (const std::exception& stray) {
      ADD_FAILURE() << "seed " << seed << ": " << stray.what();
    }
  }
  EXPECT_GT(refusals.size(), 3) << "the damage does not get past the first check";
}

INSTANTIATE_TEST_SUITE_P(EachKind, Mutations, ::testing::ValuesIn(all_kinds()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace detport::fuzz
