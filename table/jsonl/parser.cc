#include "table/jsonl/parser.h"

#include <simdjson.h>

#include <charconv>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/null.h"
#include "base/status.h"

namespace akin::jsonl {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int kMaxDepth = 100;

std::string_view WithoutTrailingSpace(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

// The library checks only what it is asked to read, so every value is visited. Numbers stay text,
// since they may have more digits than any of its types.
class ObjectParser::Impl {
 public:
  bool Parse(std::string_view json) {
    members.clear();
    padded_.assign(json).append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::object object;
    return !parser_.iterate(padded_.data(), json.size(), padded_.size()).get(document_) &&
           !document_.get_object().get(object) && ReadObject(object, 0) &&
           document_.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  std::vector<Member> members;

 private:
  bool ReadObject(ondemand::object object, int depth) {
    for (auto field : object) {
      Member member;
      ondemand::value value;
      if (field.unescaped_key().get(member.key) || field.value().get(value) ||
          !ReadValue(value, depth, member)) {
        return false;
      }
      if (depth == 0) members.push_back(member);
    }
    return true;
  }

  bool ReadArray(ondemand::array array, int depth) {
    for (auto element : array) {
      Member member;
      ondemand::value value;
      if (element.get(value) || !ReadValue(value, depth, member)) return false;
    }
    return true;
  }

  bool ReadNested(ondemand::value value, bool is_object, int depth) {
    if (depth > kMaxDepth) return false;
    ondemand::object object;
    ondemand::array array;
    return is_object ? !value.get_object().get(object) && ReadObject(object, depth)
                     : !value.get_array().get(array) && ReadArray(array, depth);
  }

  bool ReadValue(ondemand::value value, int depth, Member& member) {
    const std::string_view token = WithoutTrailingSpace(value.raw_json_token());
    if (token.starts_with('"')) {
      member.type = ValueType::kString;
      return !value.get_string().get(member.text);
    }
    if (token == "{" || token == "[") {
      const char* end = nullptr;
      if (!ReadNested(value, token == "{", depth + 1) || document_.current_location().get(end)) {
        return false;
      }
      member.type = ValueType::kNested;
      member.text = WithoutTrailingSpace({&token.front(), end});
      return true;
    }
    if (token == "null" || token == "NaN") {
      member.text = kNull;
      return true;
    }
    member.type = token == "true" || token == "false" ? ValueType::kBoolean : ValueType::kNumber;
    member.text = token;
    return member.type == ValueType::kBoolean || IsNumber(token) || token == "Infinity" ||
           token == "-Infinity";
  }

  ondemand::parser parser_;
  ondemand::document document_;
  std::string padded_;
};

bool IsNumber(std::string_view text) {
  size_t at = 0;
  const auto take = [&](char c) { return at < text.size() && text[at] == c && ++at > 0; };
  const auto take_digits = [&] {
    const size_t start = at;
    while (at < text.size() && absl::ascii_isdigit(text[at])) ++at;
    return at > start;
  };
  take('-');
  if (!take('0') && !take_digits()) return false;
  if (take('.') && !take_digits()) return false;
  if (take('e') || take('E')) {
    if (!take('+')) take('-');
    if (!take_digits()) return false;
  }
  return at == text.size();
}

bool IsCount(std::string_view number) {
  int64_t count = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), count);
  return error == std::errc() && end == number.end();
}

ObjectParser::ObjectParser() : impl_(std::make_unique<Impl>()) {}

ObjectParser::~ObjectParser() = default;

absl::StatusOr<std::span<const Member>> ObjectParser::Parse(std::string_view json) {
  if (impl_->Parse(json)) return impl_->members;
  if (json.starts_with('[')) {
    return Invalid("this is a JSON array. Put one object on each line, as jq -c '.[]' does.");
  }
  return Invalid(
      "the line is not one whole JSON object, nested at most {} deep. Check that the file is not "
      "cut off and has no comment or stray comma, and put one object on each line, as jq -c does.",
      kMaxDepth);
}

bool ObjectParser::IsLiteral(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) {
    return text == "true" || text == "false" || IsNumber(text);
  }
  return text.find_first_of("\r\n") == std::string_view::npos &&
         impl_->Parse(fmt::format(R"({{"":{}}})", text)) && impl_->members.front().text == text;
}

}  // namespace akin::jsonl
