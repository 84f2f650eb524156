// The tables on which a data directory may have installed triggers. An entry is written before the
// triggers and removed after them, so that the next process can clean up after one that was killed.

#ifndef AKIN_SERVER_CATALOG_SUBSCRIPTION_LEDGER_H_
#define AKIN_SERVER_CATALOG_SUBSCRIPTION_LEDGER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "server/catalog/source_binding.h"

namespace akin {

struct LedgerEntry {
  std::string index;
  SourceBinding binding;
};

// Each entry is a file in DATA_DIR/subscriptions, and holds no password. Safe to use from any
// number of threads.
class SubscriptionLedger {
 public:
  explicit SubscriptionLedger(const std::filesystem::path& data_dir)
      : folder_(data_dir / "subscriptions") {}

  // These two do nothing unless the binding is maintained. They report no failure, since a full
  // disk must not keep triggers from being removed.
  void Add(const std::string& index, const SourceBinding& binding) const;
  void Remove(const std::string& index, const SourceBinding& binding) const;

  bool Has(const std::string& index, const SourceBinding& binding) const;
  std::vector<LedgerEntry> Entries() const;

  std::filesystem::path PathOf(const std::string& index, const SourceBinding& binding) const;

 private:
  const std::filesystem::path folder_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SUBSCRIPTION_LEDGER_H_
