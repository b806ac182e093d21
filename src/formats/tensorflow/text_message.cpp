#include "formats/tensorflow/text_message.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/text.h"

namespace detport::tensorflow_format {

struct TextMessage::Field {
  enum class Use { none, asked, ignored };

  std::string name;
  int line = 0;
  std::optional<std::string> value;  ///< Missing for a message.
  std::vector<std::shared_ptr<Field>> fields;
  Use use = Use::none;
};

namespace {

using Field = TextMessage::Field;
using Fields = std::vector<std::shared_ptr<Field>>;
using google::protobuf::io::Tokenizer;

constexpr std::size_t kMaxTextBytes = 16 << 20;
constexpr std::size_t kMaxFieldNameLength = 128;
constexpr int kMaxTextFields = 1'000'000;
constexpr int kMaxTextDepth = 64;

class TextParser : google::protobuf::io::ErrorCollector {
 public:
  explicit TextParser(std::string_view text)
      : stream_(text.data(), static_cast<int>(text.size())), tokens_(&stream_, this) {
    tokens_.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
    tokens_.set_allow_f_after_float(true);
    advance();
  }

  /// Reads up to and including `closer`, which is empty for the end of the text.
  Fields fields(std::string_view closer, int depth) {
    require(depth <= kMaxTextDepth, "line {}: messages are nested more than {} deep", line(), kMaxTextDepth);
    Fields result;
    while (!accept(closer)) {
      const std::string name = token().text;
      if (token().type != Tokenizer::TYPE_IDENTIFIER || name.size() > kMaxFieldNameLength) expected("a field's name");
      advance();
      accept(":");
      if (!accept("[")) {
        result.push_back(field(name, depth));
      } else if (!accept("]")) {
        do result.push_back(field(name, depth));
        while (accept(","));
        if (!accept("]")) expected("']'");
      }
      if (!accept(",")) accept(";");
    }
    return result;
  }

 private:
  // TensorFlow reads these files with Python's parser, which lets the backslashes of a Windows path pass.
  void AddError(int line, int /*column*/, const std::string& message) override {
    if (fault_.empty() && message.find("escape") == std::string::npos) {
      fault_ = fmt::format("line {}: {}", line + 1, message);
    }
  }

  const Tokenizer::Token& token() { return tokens_.current(); }
  int line() { return token().line + 1; }

  void advance() {
    tokens_.Next();
    require(fault_.empty(), "{}", fault_);
  }

  bool accept(std::string_view symbol) {
    const bool found = symbol.empty() ? token().type == Tokenizer::TYPE_END
                                      : token().type == Tokenizer::TYPE_SYMBOL && token().text == symbol;
    if (found) advance();
    return found;
  }

  [[noreturn]] void expected(std::string_view what) {
    require(token().type != Tokenizer::TYPE_END, "the text ends too early; is a '}}' missing?");
    fail("line {}: expected {}, not '{:.40}'", line(), what, token().text);
  }

  std::shared_ptr<Field> field(const std::string& name, int depth) {
    require(++count_ <= kMaxTextFields, "there are more than {} fields", kMaxTextFields);
    auto result = std::make_shared<Field>(Field{.name = name, .line = line()});
    if (accept("{")) {
      result->fields = fields("}", depth + 1);
    } else if (accept("<")) {
      result->fields = fields(">", depth + 1);
    } else {
      result->value = scalar();
    }
    return result;
  }

  std::string scalar() {
    std::string value;
    if (token().type == Tokenizer::TYPE_STRING) {
      for (; token().type == Tokenizer::TYPE_STRING; advance()) Tokenizer::ParseStringAppend(token().text, &value);
      return value;
    }
    if (!accept("+") && accept("-")) value = "-";
    if (token().type == Tokenizer::TYPE_SYMBOL || token().type == Tokenizer::TYPE_END) expected("a value");
    value += token().text;
    if (token().type == Tokenizer::TYPE_FLOAT && (value.back() == 'f' || value.back() == 'F')) value.pop_back();
    advance();
    return value;
  }

  std::string fault_;
  int count_ = 0;
  google::protobuf::io::ArrayInputStream stream_;
  Tokenizer tokens_;
};

/// As in C, "0x" starts a hexadecimal number, and "0" an octal one.
std::optional<int> parse_integer(std::string text) {
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  const std::string lead = text.substr(start, 2);
  if (lead == "0x" || lead == "0X") return as_number<int>(text.erase(start, 2), 16);
  return as_number<int>(text, lead.starts_with('0') ? 8 : 10);
}

}  // namespace

TextMessage TextMessage::parse(std::string_view text) {
  require(text.size() <= kMaxTextBytes, "it has more than {} MB of text", kMaxTextBytes >> 20);
  TextMessage root;
  root.fields_ = TextParser(text).fields("", 0);
  return root;
}

bool TextMessage::has(std::string_view name) const {
  return std::any_of(fields_.begin(), fields_.end(), [&](const auto& field) { return field->name == name; });
}

std::vector<Field*> TextMessage::take(std::string_view name, bool as_messages) const {
  std::vector<Field*> found;
  for (const auto& field : fields_) {
    if (field->name != name) continue;
    if (field->value.has_value() == as_messages) {
      fail("line {}: {} must be {}", field->line, path_of(name), as_messages ? "a message in braces" : "a plain value");
    }
    field->use = std::max(field->use, Field::Use::asked);
    found.push_back(field.get());
  }
  return found;
}

TextMessage TextMessage::message(std::string_view name) const {
  TextMessage merged;
  merged.path_ = path_of(name);
  for (const Field* part : take(name, true)) {
    merged.fields_.insert(merged.fields_.end(), part->fields.begin(), part->fields.end());
  }
  return merged;
}

std::vector<TextMessage> TextMessage::messages(std::string_view name) const {
  std::vector<TextMessage> all;
  for (const Field* field : take(name, true)) {
    all.emplace_back().path_ = path_of(name);
    all.back().fields_ = field->fields;
  }
  return all;
}

std::string TextMessage::text(std::string_view name, std::optional<std::string_view> fallback) const {
  if (const auto found = take(name, false); !found.empty()) return found.back()->value.value_or("");
  if (!fallback) fail("{} is missing", path_of(name));
  return std::string(*fallback);
}

bool TextMessage::flag(std::string_view name, bool fallback) const {
  const std::string word = text(name, fallback ? "true" : "false");
  if (word == "true" || word == "True" || word == "t" || word == "1") return true;
  if (word == "false" || word == "False" || word == "f" || word == "0") return false;
  fail("line {}: {} must be true or false, not '{:.40}'", take(name, false).back()->line, path_of(name), word);
}

int TextMessage::integer(std::string_view name, std::optional<int> fallback) const {
  if (fallback && !has(name)) return *fallback;
  const std::string word = text(name);
  if (const auto number = parse_integer(word)) return *number;
  fail("line {}: {} must be a whole number, not '{:.40}'", take(name, false).back()->line, path_of(name), word);
}

float TextMessage::to_real(const Field& field) const {
  const std::string word = field.value.value_or("");
  const auto number = as_number<double>(word);
  if (number && std::abs(*number) <= std::numeric_limits<float>::max()) return static_cast<float>(*number);
  fail("line {}: {} must be a number, not '{:.40}'", field.line, path_of(field.name), word);
}

float TextMessage::real(std::string_view name, float fallback) const {
  const auto found = take(name, false);
  return found.empty() ? fallback : to_real(*found.back());
}

std::vector<float> TextMessage::reals(std::string_view name) const {
  std::vector<float> numbers;
  for (const Field* field : take(name, false)) numbers.push_back(to_real(*field));
  return numbers;
}

void TextMessage::ignore(const std::vector<std::string_view>& names) const {
  for (const auto& field : fields_) {
    if (std::find(names.begin(), names.end(), field->name) != names.end()) field->use = Field::Use::ignored;
  }
}

Names TextMessage::unused() const {
  Names paths;
  for (const auto& field : fields_) {
    if (field->use == Field::Use::none) paths.push_back(path_of(field->name));
    if (field->use != Field::Use::asked) continue;
    TextMessage inner;
    inner.path_ = path_of(field->name);
    inner.fields_ = field->fields;
    for (std::string& path : inner.unused()) paths.push_back(std::move(path));
  }
  return paths;
}

std::string TextMessage::path_of(std::string_view name) const {
  return path_.empty() ? std::string(name) : fmt::format("{}.{}", path_, name);
}

}  // namespace detport::tensorflow_format
