#include "formats/openvino/ir.h"

#include <random>

#include "base/input_file.h"
#include "support/expect.h"
#include "support/scratch.h"

namespace detport::openvino_format {
namespace {

constexpr const char* kOddName = "a,b <\"&\"> \xc3\xa9";

Network sum_network(float addend) {
  const Port input = {"x", DataType::float32, Shape{1, 2}};
  const Port sum = {kOddName, DataType::float32, Shape{1, 2}};
  const Port output = {"y", DataType::int32, Shape{kUnknownExtent, 2}};
  return {.inputs = {input},
          .constants = {{"addend", Tensor::vector<float>({addend, 2})}},
          .layers = {{"Add", 1, {{"auto_broadcast", "numpy"}}, {"x", "addend"}, {sum}},
                     {"Convert", 1, {{"destination_type", "i32"}}, {kOddName}, {output}}},
          .outputs = {output},
          .producer = "test",
          .metadata = {{"odd <key>", " two\r\nlines\t\"&amp;\" "}, {"empty", ""}}};
}

class IrTest : public ::testing::Test {
 protected:
  IrTest() { OutputPair(xml_, sum_network(1)).commit(); }

  std::string text() const { return std::string(InputFile(xml_).chars()); }
  Network read_changed(std::string_view from, std::string_view to) const {
    std::string changed = text();
    write_file(scratch_ / "changed.xml", changed.replace(changed.find(from), from.size(), to));
    return read(scratch_ / "changed.xml", bin_);
  }
  float addend() const { return read(xml_).constants.at("addend").to_floats().at(0); }
  auto file_count() const { return std::distance(std::filesystem::directory_iterator(scratch_.path()), {}); }

  test::Scratch scratch_;
  std::string xml_ = scratch_ / "model.v1.xml";
  std::string bin_ = scratch_ / "model.v1.bin";
};

TEST_F(IrTest, ReadsWhatWasWrittenWithNamesAndMetadataAsText) {
  const Network written = sum_network(1);
  const Network network = read(xml_);
  EXPECT_TRUE(is_ir(text()));
  EXPECT_EQ(network.version, 11);
  EXPECT_EQ(network.metadata, written.metadata);
  EXPECT_EQ(network.producer, "test");
  EXPECT_TRUE(network.constants == written.constants);
  ASSERT_EQ(network.layers.size(), 2);
  EXPECT_EQ(network.layers[0].data, written.layers[0].data);
  EXPECT_EQ(network.layers[1].inputs, Names{kOddName});
  EXPECT_EQ(network.inputs.at(0).shape, (Shape{1, 2}));
  EXPECT_EQ(network.outputs.at(0).shape, (Shape{kUnknownExtent, 2}));
  EXPECT_EQ(network.outputs.at(0).type, DataType::int32);
}

TEST_F(IrTest, ReadsAFileThatAnEditorSaved) {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : text()) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  write_file(xml_, saved);
  EXPECT_TRUE(is_ir(saved));
  EXPECT_EQ(read(xml_).metadata, sum_network(1).metadata);
  EXPECT_EQ(read_changed("<dim>1</dim>", "<dim>\n\t1 \n</dim>").layers.size(), 2);
  EXPECT_FALSE(is_ir("<!DOCTYPE html><html>"));
  EXPECT_FALSE(is_ir("\x08\x07 <net version"));
}

TEST_F(IrTest, KeepsTheOldPairUntilTheNewOneIsCommitted) {
  {
    OutputPair pair(xml_, sum_network(5));
    EXPECT_EQ(pair.read_back().constants.at("addend").to_floats().at(0), 5);
  }
  EXPECT_EQ(addend(), 1);
  OutputPair(xml_, sum_network(5)).commit();
  EXPECT_EQ(addend(), 5);
  EXPECT_EQ(file_count(), 2);
}

TEST_F(IrTest, KeepsTheOldXmlIfTheBinCannotBeReplaced) {
  const std::string before = text();
  OutputPair pair(xml_, sum_network(5));
  std::filesystem::remove(bin_);
  std::filesystem::create_directory(bin_);
  EXPECT_REFUSED(pair.commit(), "model.v1.bin");
  EXPECT_EQ(text(), before);
}

TEST_F(IrTest, RefusesToWriteBothToOneName) { EXPECT_REFUSED(OutputPair(bin_, sum_network(5)), "end it in .xml"); }

TEST_F(IrTest, RefusesAnotherModelsBin) {
  OutputPair(scratch_ / "other.xml", sum_network(5)).commit();
  std::filesystem::rename(scratch_ / "other.bin", bin_);
  EXPECT_REFUSED(read(xml_), "model.v1.bin is damaged or belongs to another model");
  std::filesystem::remove(bin_);
  EXPECT_REFUSED(read(xml_), "model.v1.bin: No such file");
}

TEST_F(IrTest, RefusesDamageByItsCause) {
  EXPECT_REFUSED(read_changed("</net>", ""), "cut short");
  EXPECT_REFUSED(read_changed("version=\"11\"", "version=\"7\""), "IR version 7");
  EXPECT_REFUSED(read_changed("offset=\"0\"", "offset=\"-8\""), "beyond the 8 bytes");
  EXPECT_REFUSED(read_changed("shape=\"2\"", "shape=\"4611686018427387904,8\""), "layer 'addend'");
  EXPECT_REFUSED(read_changed("shape=\"1,2\"", "shape=\"1,-2\""), "an extent of -2");
  EXPECT_REFUSED(read_changed("from-layer=\"0\"", "from-layer=\"99\""), "does not exist");
  EXPECT_REFUSED(read_changed("from-layer=\"0\" from-port=\"0\"", "from-layer=\"3\" from-port=\"1\""), "cycle");
  EXPECT_REFUSED(read_changed("to-port=\"1\"", "to-port=\"0\""), "two edges");
  EXPECT_REFUSED(read_changed("names=\"addend\"", "names=\"x\""), "called 'x' too");
  EXPECT_REFUSED(read_changed("layer id=\"1\"", "layer id=\"0\""), "two layers");
}

TEST_F(IrTest, GivesANetworkOrAnErrorWhateverByteChanges) {
  std::mt19937 random(1);
  const std::string clean = text();
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string changed = clean;
    changed[random() % changed.size()] = "0123456789-<\"x"[random() % 14];
    write_file(xml_, changed);
    try {
      EXPECT_EQ(read(xml_).outputs.size(), 1);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace detport::openvino_format
