#include "server/catalog/source_binding.h"

#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/names.h"
#include "base/status.h"
#include "google/protobuf/util/json_util.h"

namespace akin {
namespace {

using std::chrono::seconds;

SyncCheckpoint ParseCheckpoint(const std::string& text) {
  const std::vector<std::string> lines = absl::StrSplit(text, absl::MaxSplits('\n', 3));
  uint32_t synced_at = 0;
  uint64_t fingerprint = 0;
  if (lines.size() != 4 || !absl::SimpleAtoi(lines[0], &synced_at) ||
      !absl::SimpleAtoi(lines[1], &fingerprint)) {
    return {};
  }
  return {std::chrono::system_clock::time_point(seconds(synced_at)), fingerprint,
          RejectedRows::Parse(lines[2]), lines[3]};
}

}  // namespace

SourceBinding SourceBinding::Parse(const Source& stored, std::string key) {
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  v1::Index index;
  if (stored.description.empty() ||
      !google::protobuf::util::JsonStringToMessage(stored.description, &index, options).ok() ||
      !index.has_source()) {
    return {.key = std::move(key)};
  }
  return {index.source(), index.upkeep(), std::move(key), ParseCheckpoint(stored.position)};
}

Source SourceBinding::Stored() const {
  Source stored;
  if (!source) return stored;
  v1::Index index;
  *index.mutable_source() = *source;
  *index.mutable_upkeep() = upkeep;
  // It fails only for types that it does not know.
  std::ignore = google::protobuf::util::MessageToJsonString(index, &stored.description);
  stored.position =
      fmt::format("{}\n{}\n{}\n{}",
                  std::chrono::floor<seconds>(checkpoint.synced_at.time_since_epoch()).count(),
                  checkpoint.fingerprint, checkpoint.rejected.Text(), checkpoint.position);
  return stored;
}

absl::Status SourceBinding::Validate() const {
  if (has_upkeep() && !source) {
    return Invalid("upkeep: the index has no source to keep up with. Give it one.");
  }
  if (maintained() && upkeep.sync_seconds() > 0) {
    return Invalid("upkeep: a maintained index needs no sync. Set maintain or sync_seconds.");
  }
  return absl::OkStatus();
}

std::string SourceBinding::SubscriptionKey() const {
  if (!maintained()) return "";
  const std::u32string column = NameKey(key);
  return fmt::format("{}\n{}\n{}", source->name(), source->table(),
                     absl::StrJoin(std::vector<uint32_t>(column.begin(), column.end()), " "));
}

}  // namespace akin
