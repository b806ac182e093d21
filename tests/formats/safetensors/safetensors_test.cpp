#include "formats/safetensors/safetensors.h"

#include "base/output_file.h"
#include "support/expect.h"
#include "support/scratch.h"
#include "support/weight_files.h"

namespace detport::safetensors {
namespace {

test::NamedTensors read_bytes(const std::string& bytes) {
  const test::Scratch scratch;
  write_file(scratch / "file", bytes);
  return read_tensors(InputFile(scratch / "file"));
}

/// Two tensors over eight bytes; the first takes four.
test::NamedTensors read_second(const std::string& fields) {
  const std::string first = R"("a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]})";
  return read_bytes(test::safetensors_file("{" + first + R"(,"b":{)" + fields + "}}", "12345678"));
}

TEST(Safetensors, ReadsWhatWasWritten) {
  const test::NamedTensors tensors = {
      {"matrix", Tensor::of<float>({2, 2}, {1, 2, 3, 4})}, {"none", Tensor()}, {"scalar", Tensor::scalar(5.0F)}};
  EXPECT_EQ(read_bytes(test::safetensors_file(tensors)), tensors);
  EXPECT_EQ(read_second(R"("dtype":"BF16","shape":[2],"data_offsets":[4,8])").at("b").type(), DataType::bfloat16);
}

TEST(Safetensors, IsToldByContent) {
  EXPECT_TRUE(is_safetensors(test::safetensors_file({})));
  EXPECT_FALSE(is_safetensors(R"(        {"a": 1})"));
  EXPECT_FALSE(is_safetensors(""));
}

TEST(Safetensors, RefusesTensorsThatDoNotTileTheData) {
  EXPECT_REFUSED(read_second(R"("dtype":"F32","shape":[2],"data_offsets":[0,8])"), "does not start where");
  EXPECT_REFUSED(read_second(R"("dtype":"U8","shape":[2],"data_offsets":[6,8])"), "does not start where");
  EXPECT_REFUSED(read_second(R"("dtype":"U8","shape":[2],"data_offsets":[4,6])"), "belong to no tensor");
  EXPECT_REFUSED(read_second(R"("dtype":"F32","shape":[2],"data_offsets":[4,12])"), "truncated");
  EXPECT_REFUSED(read_second(R"("dtype":"F32","shape":[4611686018427387905],"data_offsets":[4,8])"), "b: ");
}

TEST(Safetensors, ReadsHalfPrecisionAfterAPaddedHeader) {
  const Tensor half = Tensor::vector<float>({1.5, -2}).cast(DataType::float16);
  const std::string header = R"({"a":{"dtype":"F16","shape":[2],"data_offsets":[0,4]}}   )";
  EXPECT_EQ(read_bytes(test::safetensors_file(header, test::bytes_of(half))).at("a"), half);
}

TEST(Safetensors, RefusesEmptyAndTruncatedFiles) {
  const std::string bytes = test::safetensors_file({{"a", Tensor::scalar(5.0F)}});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_REFUSED(read_bytes(bytes.substr(0, size)), size <= 8 ? "not a safetensors file" : "truncated");
  }
}

TEST(Safetensors, BoundsTheNumberOfAxes) {
  EXPECT_REFUSED(read_second(R"("dtype":"F32","data_offsets":[4,8],"shape":)" + to_string(Shape(33, 1))), "32 axes");
}

TEST(Safetensors, RefusesDamagedHeaders) {
  EXPECT_REFUSED(read_second(R"("dtype":"F32","shape":[-1],"data_offsets":[4,8])"), "not a whole number");
  EXPECT_REFUSED(read_second(R"("dtype":"F8_E4M3","shape":[4],"data_offsets":[4,8])"), "F8_E4M3");
  EXPECT_REFUSED(read_second(R"("dtype":"F32")"), "header is damaged");
  EXPECT_REFUSED(read_second(R"("data_offsets":)" + std::string(50'000, '[') + std::string(50'000, ']')),
                 "header is damaged");
  EXPECT_REFUSED(read_bytes(test::little_endian(100, 8) + "{}"), "truncated");
}

}  // namespace
}  // namespace detport::safetensors
