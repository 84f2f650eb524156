#include "table/sql/transactions.h"

#include <string>
#include <utility>

#include "base/status.h"
#include "table/core/output_file.h"

namespace akin::sql {

absl::StatusOr<Connection*> Transactions::Join(const Address& address) {
  for (const auto& connection : connections_) {
    const Address& joined = connection->address();
    if (joined.DatabaseLabel() == address.DatabaseLabel() ||
        (joined.is_file() && address.is_file() && AreOneFile(joined.target, address.target))) {
      return connection.get();
    }
  }
  AKIN_ASSIGN_OR_RETURN(auto connection, Connect(address, Access::kCreate));
  AKIN_RETURN_IF_ERROR(connection->Begin());
  return connections_.emplace_back(std::move(connection)).get();
}

absl::Status Transactions::Prepare() {
  for (const auto& connection : connections_) AKIN_RETURN_IF_ERROR(connection->Prepare());
  return absl::OkStatus();
}

absl::Status Transactions::Commit() {
  std::string committed;
  for (const auto& connection : connections_) {
    if (const absl::Status status = connection->Commit(); !status.ok()) {
      return Error(status.code(), "{}{}", std::string(status.message()), committed);
    }
    committed +=
        fmt::format(" {} has its new rows already.", connection->address().DatabaseLabel());
  }
  return absl::OkStatus();
}

}  // namespace akin::sql
