#include "server/catalog/sources.h"

#include <vector>

#include "base/names.h"
#include "base/status.h"
#include "google/protobuf/util/message_differencer.h"
#include "table/open.h"

namespace akin {

absl::Status Sources::Validate(const v1::Source& source) {
  if (source.separator().size() <= 1) return absl::OkStatus();
  return Invalid("separator: give one ASCII character. In YAML, a tab is \"\\t\".");
}

absl::StatusOr<v1::Source> Sources::ToStored(const v1::Source& given) {
  v1::Source stored;
  if (given.has_name()) {
    stored.set_name(given.name());
    if (!google::protobuf::util::MessageDifferencer::Equals(stored, given)) {
      return Invalid("source: the server's configuration says how to read it. Give only its name.");
    }
    AKIN_RETURN_IF_ERROR(Named(given.name()).status());
    return stored;
  }
  if (only_named_) {
    return absl::PermissionDeniedError(
        "source: a server reads only the sources that its configuration names. Give one of those "
        "names, or send the rows.");
  }
  if (given.table().empty() || given.table() == "-") {
    return Invalid("source: give a table that can be read again.");
  }
  AKIN_RETURN_IF_ERROR(Validate(given));
  stored = given;
  const std::string table = Pinned(given.table());
  stored.set_table(WithoutPassword(table));
  const std::scoped_lock lock(mutex_);
  // Messages name a file as it was typed.
  given_[stored.table()] = FileOf(table).empty() ? table : given.table();
  return stored;
}

absl::StatusOr<v1::Source> Sources::Resolve(const v1::Source& stored) {
  if (stored.has_name()) return Named(stored.name());
  v1::Source source = stored;
  const std::scoped_lock lock(mutex_);
  if (const auto given = given_.find(stored.table()); given != given_.end()) {
    source.set_table(given->second);
  }
  return source;
}

absl::StatusOr<v1::Source> Sources::Named(const std::string& name) const {
  if (const auto source = named_.find(name); source != named_.end()) return source->second;
  std::vector<std::string> names;
  names.reserve(named_.size());
  for (const auto& [known, source] : named_) names.push_back(known);
  return Error(absl::StatusCode::kFailedPrecondition, "there is no source \"{}\".{} {}", name,
               Suggestion(names, name),
               only_named_ ? "Add it to `sources` in the server's configuration."
                           : "Only a server has named sources: reach it with --server.");
}

}  // namespace akin
