#include "base/input_file.h"
#include "base/output_file.h"
#include "support/expect.h"
#include "support/scratch.h"

namespace detport {
namespace {

std::ptrdiff_t files_in(const test::Scratch& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(OutputFile, KeepsTheOldFileUntilCommitted) {
  const test::Scratch folder;
  write_file(folder / "out", "old");
  {
    OutputFile abandoned(folder / "out");
    abandoned.write("new");
    EXPECT_EQ(InputFile(abandoned.finish()).chars(), "new");
    EXPECT_EQ(files_in(folder), 1) << "a kill would leave this file behind";
  }
  EXPECT_EQ(InputFile(folder / "out").chars(), "old");
  EXPECT_EQ(files_in(folder), 1);

  write_file(folder / "out", "new");
  EXPECT_EQ(InputFile(folder / "out").chars(), "new");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(OutputFile, NamesThePathThatCannotBeWritten) {
  const test::Scratch folder;
  EXPECT_REFUSED(write_file(folder / "missing/out", ""), "missing/out: No such file");
  EXPECT_REFUSED(write_file(folder.path(), ""), "not a regular file");
}

TEST(InputFile, TextHasNoByteOrderMark) {
  const test::Scratch folder;
  write_file(folder / "marked", "\xEF\xBB\xBFword");
  write_file(folder / "empty", "");
  EXPECT_EQ(InputFile(folder / "marked").text(), "word");
  EXPECT_EQ(InputFile(folder / "empty").text(), "");
}

TEST(InputFile, RefusesWhatIsNoFile) {
  const test::Scratch folder;
  EXPECT_REFUSED(InputFile(folder / "missing"), "No such file");
  EXPECT_REFUSED(InputFile(folder.path()), "a folder");
}

}  // namespace
}  // namespace detport
