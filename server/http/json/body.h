// The body of a request: one JSON object, or JSON Lines. It needs no socket.

#ifndef AKIN_SERVER_HTTP_JSON_BODY_H_
#define AKIN_SERVER_HTTP_JSON_BODY_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "server/http/json/value.h"

namespace akin::http {

// Either way it has fields, and may have a list of items, such as rows. JSON Lines are all items.
class Body {
 public:
  // As Exchange::Read().
  using Source = std::function<absl::StatusOr<std::string_view>()>;

  // `list` is the member that holds the items, if the call takes any. No text counts as {}.
  static absl::StatusOr<Body> FromObject(std::string_view text, std::string_view list);
  // It reads as the items are asked for. Blank lines are skipped.
  static Body FromLines(Source source);

  // An object, without the list.
  JsonValue& fields() { return fields_; }
  bool has_list() const { return source_ != nullptr || list_.has_value(); }

  // The next item, valid until Pop(). Null after the last.
  absl::StatusOr<const JsonValue*> Peek();
  void Pop();

  // Whether Peek() might have to wait for the client.
  bool MayWait();

 private:
  absl::Status ReadLine();
  // The position in `buffer_` of the next line's end, if it has arrived.
  std::optional<size_t> FindLineEnd();

  JsonValue fields_{.type = JsonValue::Type::kObject};
  std::optional<JsonValue> list_;
  size_t next_item_ = 0;

  Source source_;
  bool ended_ = false;
  std::string buffer_;
  size_t line_start_ = 0;
  size_t scanned_ = 0;
  size_t line_number_ = 0;
  std::optional<JsonValue> line_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_BODY_H_
