// The transactions of one run: one for each database, shared by all that write to it.

#ifndef AKIN_TABLE_SQL_TRANSACTIONS_H_
#define AKIN_TABLE_SQL_TRANSACTIONS_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "table/sql/address.h"
#include "table/sql/connection.h"

namespace akin::sql {

// For one thread at a time. Without a Commit(), every database stays as it was. A run ends with:
// each writer's Prepare(), this Prepare(), this Commit(), each writer's Commit().
class Transactions {
 public:
  // The connection to that database, in a transaction. It lives as long as this object. Join late:
  // a SQLite file is made and locked from here on, and a large write to it must wait for every
  // reader of the file to reach its end.
  absl::StatusOr<Connection*> Join(const Address& address);

  absl::Status Prepare();
  // In the order of joining. An error says which databases had already committed.
  absl::Status Commit();

 private:
  std::vector<std::unique_ptr<Connection>> connections_;
};

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_TRANSACTIONS_H_
