#include "formats/tensorflow/bundle.h"

#include <bit>
#include <random>

#include "base/input_file.h"
#include "support/expect.h"
#include "support/scratch.h"
#include "support/tensorflow_bundle.h"

namespace detport::tensorflow_format {
namespace {

using test::bundle::field;

class BundleTest : public ::testing::Test {
 protected:
  std::vector<Variable> read() const {
    return read_variables(index_, [](std::string_view key) { return key.find("unwanted") == key.npos; });
  }
  static std::string contents(const std::string& path) { return std::string(InputFile(path).chars()); }
  void rewrite_index() const { write_file(index_, test::bundle::table(entries_)); }

  test::Scratch scratch_;
  std::string index_ = scratch_ / "ckpt-0.index";
  std::string data_ = scratch_ / "ckpt-0.data-00000-of-00001";
  std::string kernel_key_ = "model/conv/kernel/.ATTRIBUTES/VARIABLE_VALUE";
  Tensor kernel_ = Tensor::of<float>({2, 3}, {1, 2, 3, 4, 5, 6});
  test::bundle::Entries entries_ =
      test::bundle::write(scratch_ / "ckpt-0", {{"conv/kernel", kernel_}, {"conv/unwanted", Tensor::scalar(7.0F)}});
};

TEST(Checksum, IsTheMaskedCastagnoliSum) {
  constexpr std::uint32_t kCheckValue = 0xe3069283;  // Of the nine digits, in every catalogue of CRCs.
  EXPECT_EQ(masked_checksum({"1234", "56789"}), std::rotr(kCheckValue, 15) + 0xa282ead8);
}

TEST_F(BundleTest, GivesTheWantedVariablesUnderTheirNames) {
  const auto variables = read();
  ASSERT_EQ(variables.size(), 1);
  EXPECT_EQ(variables[0].name, "conv/kernel");
  EXPECT_TRUE(variables[0].value == kernel_);
}

TEST_F(BundleTest, RefusesAChangedByteInEitherFile) {
  for (const std::string& path : {data_, index_}) {
    std::string bytes = contents(path);
    bytes[5] ^= 1;
    write_file(path, bytes);
    EXPECT_REFUSED(read(), "a checksum is wrong");
  }
}

TEST_F(BundleTest, NamesAMissingOrShortDataFile) {
  write_file(data_, contents(data_).substr(0, 40));
  EXPECT_REFUSED(read(), "ckpt-0.data-00000-of-00001: it is cut short");
  std::filesystem::remove(data_);
  EXPECT_REFUSED(read(), "ckpt-0.data-00000-of-00001: No such file");
}

TEST_F(BundleTest, RefusesAShapeThatDisagreesWithTheBytes) {
  entries_[kernel_key_] += field(2, field(2, field(1, std::uint64_t{1} << 40)));
  rewrite_index();
  EXPECT_REFUSED(read(), "'conv/kernel'");
}

TEST_F(BundleTest, ReadsHalfPrecision) {
  entries_[kernel_key_] += field(1, 19) + field(2, field(2, field(1, 12)));  // The last value of a field counts.
  rewrite_index();
  EXPECT_EQ(read().at(0).value.type(), DataType::float16);
}

TEST_F(BundleTest, NamesAnEmptyOrTruncatedIndex) {
  for (const std::size_t size : {100, 0}) {
    write_file(index_, contents(index_).substr(0, size));
    EXPECT_REFUSED(read(), "ckpt-0.index: it is not the index of a TensorFlow checkpoint, or it is cut short");
  }
}

TEST_F(BundleTest, RefusesAFormatThatAsksForANewerReader) {
  entries_[""] += field(3, field(1, 2) + field(2, 2));
  rewrite_index();
  EXPECT_REFUSED(read(), "newer format");
}

TEST_F(BundleTest, NamesACheckpointOfTensorFlow1) {
  entries_.erase("_CHECKPOINTABLE_OBJECT_GRAPH");
  rewrite_index();
  EXPECT_REFUSED(read(), "TensorFlow 1");
}

TEST_F(BundleTest, GivesTheRightValuesOrAnErrorWhateverAnEntrySays) {
  std::mt19937 random(1);
  const std::string clean = entries_[kernel_key_];
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    entries_[kernel_key_] = clean;
    entries_[kernel_key_][random() % clean.size()] = static_cast<char>(random());
    rewrite_index();
    try {
      const Tensor value = read().at(0).value;
      EXPECT_EQ(value.bytes().size(), kernel_.bytes().size());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace detport::tensorflow_format
