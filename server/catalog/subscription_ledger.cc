// An entry is named INDEX.HASH. Its first line describes the source, and the rest is the name of
// the key column.

#include "server/catalog/subscription_ledger.h"

#include <unistd.h>
#include <xxhash.h>

#include <fstream>
#include <system_error>
#include <utility>

#include "base/atomic_file.h"
#include "base/status.h"
#include "index/store/files.h"

namespace akin {

void SubscriptionLedger::Add(const std::string& index, const SourceBinding& binding) const {
  if (!binding.maintained() || Has(index, binding)) return;
  const auto write = [&] {
    AKIN_RETURN_IF_ERROR(CreateFolder(folder_));
    AtomicFile file;
    AKIN_RETURN_IF_ERROR(file.Open(PathOf(index, binding), {.mode = AtomicFile::kPrivate}));
    AKIN_RETURN_IF_ERROR(file.Write(binding.Stored().description + "\n" + binding.key));
    return file.Commit();
  };
  write().IgnoreError();
}

void SubscriptionLedger::Remove(const std::string& index, const SourceBinding& binding) const {
  if (binding.maintained()) unlink(PathOf(index, binding).c_str());
}

bool SubscriptionLedger::Has(const std::string& index, const SourceBinding& binding) const {
  return Exists(PathOf(index, binding));
}

std::vector<LedgerEntry> SubscriptionLedger::Entries() const {
  std::vector<LedgerEntry> entries;
  std::error_code absent;  // Most directories have no maintained index.
  for (const auto& file : std::filesystem::directory_iterator(folder_, absent)) {
    std::ifstream text(file.path());
    Source source;
    std::string key;
    std::getline(text, source.description);
    std::getline(text, key, '\0');
    LedgerEntry entry{file.path().stem(), SourceBinding::Parse(source, key)};
    if (entry.binding.maintained() && PathOf(entry.index, entry.binding) == file.path()) {
      entries.push_back(std::move(entry));
    }
  }
  return entries;
}

std::filesystem::path SubscriptionLedger::PathOf(const std::string& index,
                                                 const SourceBinding& binding) const {
  const std::string key = binding.SubscriptionKey();
  return folder_ / fmt::format("{}.{:016x}", index, XXH3_64bits(key.data(), key.size()));
}

}  // namespace akin
