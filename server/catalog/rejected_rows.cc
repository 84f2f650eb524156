#include "server/catalog/rejected_rows.h"

#include <xxhash.h>

#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "index/store/keys.h"
#include "server/catalog/definitions.h"
#include "table/core/encoding.h"
#include "table/core/table.h"

namespace akin {
namespace {

// The hashes are written with each change, so only so many are kept.
constexpr size_t kMostKeys = 1000;
// Stands for all the others, until the whole table is read again.
constexpr uint64_t kAndMore = 0;

uint64_t Hash(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

class ValueChecker {
 public:
  explicit ValueChecker(const Definition& definition) : compared_(ComparedColumns(definition)) {}

  RejectReason operator()(Row row) {
    row.Unpack(cells_);
    const auto too_long = [&](const ColumnExpression& column) {
      return OversizedValue(column, cells_).has_value();
    };
    if (row.packed().size() > kMaxRowBytes || std::ranges::any_of(compared_, too_long)) {
      return RejectReason::kTooLong;
    }
    return std::ranges::all_of(cells_, IsUtf8) ? RejectReason::kNone : RejectReason::kNotUtf8;
  }

 private:
  const std::vector<ColumnExpression> compared_;
  std::vector<std::string_view> cells_;
};

std::string Describe(RejectReason reason) {
  switch (reason) {
    case RejectReason::kBlankKey:
      return "a blank key";
    case RejectReason::kRepeatedKey:
      return "a repeated key";
    case RejectReason::kTooLong:
      return fmt::format("over {} bytes in a compared value or {} MiB in all", kMaxValueBytes,
                         kMaxRowBytes >> 20);
    default:
      return "text that is not UTF-8";
  }
}

}  // namespace

absl::Status CheckValues(const Definition& definition, const Rows& rows) {
  ValueChecker reason_of(definition);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (const RejectReason reason = reason_of(rows[i]); reason != RejectReason::kNone) {
      return Invalid("reference row {}: it has {}. Mend it in the table.", i + 1, Describe(reason));
    }
  }
  return absl::OkStatus();
}

RejectedRows RejectedRows::Parse(const std::string& text) {
  RejectedRows rejected;
  std::istringstream words(text);
  for (uint64_t hash = 0, reason = 0; words >> hash >> reason;) {
    rejected.reasons_[hash] = static_cast<RejectReason>(reason);
  }
  return rejected;
}

std::string RejectedRows::Text() const {
  std::string text;
  for (const auto& [hash, reason] : reasons_) {
    text += fmt::format("{} {} ", hash, static_cast<int>(reason));
  }
  return text;
}

void RejectedRows::Filter(const Definition& definition, Rows& upserts,
                          std::vector<std::string>& removals) {
  for (const std::string& key : removals) reasons_.erase(Hash(key));
  KeyReader key_of(definition);
  ValueChecker reason_of(definition);
  absl::flat_hash_map<std::string_view, RejectReason, std::hash<std::string_view>> found;
  found.reserve(upserts.size());
  for (size_t i = 0; i < upserts.size(); ++i) {
    const auto [entry, first] = found.try_emplace(key_of(upserts[i]));
    entry->second = IsBlankKey(entry->first) ? RejectReason::kBlankKey
                    : first                  ? reason_of(upserts[i])
                                             : RejectReason::kRepeatedKey;
  }
  const size_t removed = removals.size();
  for (const auto& [key, reason] : found) {
    reasons_.erase(Hash(key));
    if (reason == RejectReason::kNone) continue;
    removals.emplace_back(key);
    reasons_.emplace(reasons_.size() < kMostKeys ? Hash(key) : kAndMore, reason);
  }
  if (removals.size() == removed) return;
  Rows kept;
  for (size_t i = 0; i < upserts.size(); ++i) {
    if (found[key_of(upserts[i])] == RejectReason::kNone) kept.Add(upserts[i]);
  }
  upserts = std::move(kept);
}

absl::Status RejectedRows::Problem() const {
  if (reasons_.empty()) return absl::OkStatus();
  std::map<RejectReason, size_t> counts;
  for (const auto& [hash, reason] : reasons_) ++counts[reason];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [reason, count] : counts) {
    parts.push_back(fmt::format("{} ({} key{})", Describe(reason), count, count == 1 ? "" : "s"));
  }
  const bool more = reasons_.contains(kAndMore);
  return Invalid("rows of its table are left out, for {}{}. Mend them in the table{}.",
                 absl::StrJoin(parts, ", "), more ? ", and more that are not counted" : "",
                 more ? ", and then sync the index" : "");
}

}  // namespace akin
