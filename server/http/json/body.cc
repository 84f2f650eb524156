#include "server/http/json/body.h"

#include <algorithm>

#include "base/status.h"
#include "server/config/options.h"

namespace akin::http {
namespace {

bool IsBlankJson(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

}  // namespace

absl::StatusOr<Body> Body::FromObject(std::string_view text, std::string_view list) {
  Body body;
  if (IsBlankJson(text)) return body;
  absl::StatusOr<JsonValue> object = ParseJson(text);
  AKIN_RETURN_IF_ERROR(At("the body", object.status()));
  if (!object->is_object()) return Invalid("the body: give a JSON object.");
  body.fields_ = *std::move(object);
  if (list.empty()) return body;
  body.list_ = body.fields_.Take(list);
  if (body.list_ && !body.list_->is_array()) return Invalid("{}: give a list of objects.", list);
  if (!body.fields_[list].is_null()) return Invalid("{}: it is given twice. Give it once.", list);
  return body;
}

Body Body::FromLines(Source source) {
  Body body;
  body.source_ = std::move(source);
  return body;
}

absl::StatusOr<const JsonValue*> Body::Peek() {
  if (source_ == nullptr) {
    return list_ && next_item_ < list_->items.size() ? &list_->items[next_item_] : nullptr;
  }
  if (!line_) AKIN_RETURN_IF_ERROR(ReadLine());
  return line_ ? &*line_ : nullptr;
}

void Body::Pop() {
  ++next_item_;
  line_.reset();
}

bool Body::MayWait() { return source_ != nullptr && !line_ && !ended_ && !FindLineEnd(); }

std::optional<size_t> Body::FindLineEnd() {
  for (;;) {
    scanned_ = std::min(buffer_.find('\n', scanned_), buffer_.size());
    if (scanned_ == buffer_.size()) return std::nullopt;
    if (!IsBlankJson({&buffer_[line_start_], scanned_ - line_start_})) return scanned_;
    ++line_number_;
    line_start_ = ++scanned_;
  }
}

absl::Status Body::ReadLine() {
  std::optional<size_t> end;
  for (;;) {
    end = FindLineEnd();
    if (scanned_ - line_start_ > kMaxRequestBytes) {
      return Error(absl::StatusCode::kResourceExhausted,
                   "line {}: it has over {} MiB. Put each row on a line of its own.",
                   line_number_ + 1, kMaxRequestBytes >> 20);
    }
    if (end) break;
    if (ended_) return absl::OkStatus();
    buffer_.erase(0, line_start_);
    scanned_ -= std::exchange(line_start_, 0);
    AKIN_ASSIGN_OR_RETURN(const std::string_view part, source_());
    ended_ = part.empty();
    buffer_ += ended_ ? "\n" : part;
  }
  ++line_number_;
  absl::StatusOr<JsonValue> line = ParseJson({&buffer_[line_start_], *end - line_start_});
  line_start_ = ++scanned_;
  if (!line.ok()) return At(fmt::format("line {}", line_number_), line.status());
  line_ = *std::move(line);
  return absl::OkStatus();
}

}  // namespace akin::http
