#include "server/http/json/value.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "nlohmann/json.hpp"

namespace akin::http {
namespace {

// Takes the events of nlohmann's parser, whose own tree would round a long number to a double.
class TreeBuilder {
 public:
  using Type = JsonValue::Type;

  bool null() { return Add(Type::kNull); }
  bool boolean(bool value) { return Add(Type::kBoolean, value ? "true" : "false"); }
  bool number_unsigned(uint64_t value) { return Add(Type::kNumber, std::to_string(value)); }
  // The parser gives only numbers with a minus sign here.
  bool number_integer(int64_t value) {
    return Add(Type::kNumber, value == 0 ? "-0" : std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) { return Add(Type::kNumber, text); }
  bool string(const std::string& text) { return Add(Type::kString, text); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_array(size_t /*size*/) { return Open(Type::kArray); }
  bool start_object(size_t /*size*/) { return Open(Type::kObject); }
  bool end_array() { return Close(); }
  bool end_object() { return Close(); }

  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& error) {
    const std::string_view cause = error.what();
    status_ = Invalid("it is not valid JSON, at byte {}. {}", position,
                      cause.find("UTF-8") != std::string_view::npos
                          ? "Send it in UTF-8."
                          : "Check the commas and brackets there, and put names, text and numbers "
                            "such as 007 in double quotes.");
    return false;
  }

  absl::StatusOr<JsonValue> Result() && {
    AKIN_RETURN_IF_ERROR(status_);
    return std::move(root_);
  }

 private:
  bool Add(Type type, std::string text = "") {
    if (++count_ > kMaxJsonValues) {
      status_ = Error(absl::StatusCode::kResourceExhausted,
                      "it has over {} values. Send the rows as JSON Lines.", kMaxJsonValues);
      return false;
    }
    last_ = open_.empty() ? &root_ : &open_.back()->items.emplace_back();
    last_->type = type;
    last_->key = std::exchange(key_, {});
    last_->text = std::move(text);
    return true;
  }

  bool Open(Type type) {
    if (open_.size() == kMaxJsonDepth) {
      status_ = Invalid("it is nested over {} deep, which no call needs.", kMaxJsonDepth);
      return false;
    }
    if (!Add(type)) return false;
    open_.push_back(last_);
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  JsonValue root_;
  JsonValue* last_ = nullptr;
  // Only the innermost grows, so the addresses hold.
  std::vector<JsonValue*> open_;
  std::string key_;
  size_t count_ = 0;
  absl::Status status_;
};

}  // namespace

const JsonValue& JsonValue::operator[](std::string_view name) const {
  static const JsonValue kAbsent;
  const auto member = std::ranges::find(items, name, &JsonValue::key);
  return is_object() && member != items.end() ? *member : kAbsent;
}

std::optional<JsonValue> JsonValue::Take(std::string_view name) {
  const auto member = std::ranges::find(items, name, &JsonValue::key);
  if (!is_object() || member == items.end()) return std::nullopt;
  JsonValue taken = std::move(*member);
  items.erase(member);
  if (taken.is_null()) return std::nullopt;
  return taken;
}

absl::StatusOr<JsonValue> ParseJson(std::string_view text) {
  // The parser would take it for the end, and drop the rest.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    return Invalid("it is not valid JSON, at byte {}. Send it in UTF-8.", zero + 1);
  }
  TreeBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder).Result();
}

}  // namespace akin::http
