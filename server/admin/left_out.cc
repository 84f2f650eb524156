#include "server/admin/left_out.h"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "google/protobuf/stubs/common.h"
#include "index/store/keys.h"

namespace akin {
namespace {

// The hashes are written with each change, so only so many are kept.
constexpr size_t kMostKeys = 1000;
// Stands for all the others, until the whole table is read again.
constexpr uint64_t kAndMore = 0;

uint64_t Hash(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

bool IsUtf8(std::string_view text) {
  return google::protobuf::internal::IsStructurallyValidUTF8(text.data(),
                                                             static_cast<int>(text.size()));
}

}  // namespace

LeftOut LeftOut::Parse(std::string_view text) {
  LeftOut left_out;
  for (const auto word : absl::StrSplit(std::string(text), ' ')) {
    if (uint64_t key = 0; absl::SimpleAtoi(word, &key)) left_out.keys_.insert(key);
  }
  return left_out;
}

std::string LeftOut::Text() const { return absl::StrJoin(keys_, " "); }

void LeftOut::Screen(const Definition& definition, Rows& upserts,
                     std::vector<std::string>& removals) {
  for (const std::string& key : removals) keys_.erase(Hash(key));
  const std::vector<size_t> compared = ComparedPositions(definition);
  KeyReader key_of(definition);
  absl::flat_hash_map<std::string_view, bool, std::hash<std::string_view>> fits;
  fits.reserve(upserts.size());
  std::vector<std::string_view> cells;
  const auto too_long = [&](size_t column) { return cells[column].size() > kMaxValueBytes; };
  for (size_t i = 0; i < upserts.size(); ++i) {
    upserts[i].Unpack(cells);
    const auto [entry, first] = fits.try_emplace(key_of(upserts[i]));
    entry->second = first && !IsBlankKey(entry->first) && std::ranges::all_of(cells, IsUtf8) &&
                    std::ranges::none_of(compared, too_long);
  }
  const size_t removed = removals.size();
  for (const auto& [key, fit] : fits) {
    keys_.erase(Hash(key));
    if (fit) continue;
    removals.emplace_back(key);
    keys_.insert(keys_.size() < kMostKeys ? Hash(key) : kAndMore);
  }
  if (removals.size() == removed) return;
  Rows kept;
  for (size_t i = 0; i < upserts.size(); ++i) {
    if (fits[key_of(upserts[i])]) kept.Add(upserts[i]);
  }
  upserts = std::move(kept);
}

absl::Status LeftOut::Problem() const {
  if (keys_.empty()) return absl::OkStatus();
  const bool more = keys_.contains(kAndMore);
  return Invalid(
      "the rows of {} of its table are left out, for a blank or repeated key, a compared value of "
      "over {} bytes, or text that is not UTF-8. Mend them in the table{}.",
      more ? "many keys" : fmt::format("{} key{}", keys_.size(), keys_.size() == 1 ? "" : "s"),
      kMaxValueBytes, more ? ", and then sync the index" : "");
}

}  // namespace akin
