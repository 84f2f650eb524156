// Storing the decisions of a table, from the options to the service's reply.

#ifndef AKIN_CLEANSE_ENTITIES_DECIDE_H_
#define AKIN_CLEANSE_ENTITIES_DECIDE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/entities.pb.h"
#include "cleanse/entities/decision_table.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/parameters.h"
#include "cleanse/run/service.h"

namespace akin::cleanse {

class DecideTask {
 public:
  explicit DecideTask(Parameters& parameters);

  // Reads no row of `table`.
  absl::Status Open(const std::string& index, const v1::Definition& definition,
                    const TableReader& table);
  // Keeps the row's decision, and where it was found. An error has no place.
  absl::Status Add(Cells row, const std::function<std::string()>& place);
  // Stores all of them or none. An error names the places of those that it is about.
  absl::StatusOr<v1::DecideResponse> Store(const Client& client) const;

  uint64_t blank_rows() const { return blank_rows_; }

 private:
  Flags options_;
  std::string who_;
  std::vector<std::string> on_;

  v1::DecideRequest::Start start_;
  DecisionReader reader_;
  std::vector<v1::Decision> decisions_;
  std::vector<std::string> places_;
  uint64_t blank_rows_ = 0;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_ENTITIES_DECIDE_H_
