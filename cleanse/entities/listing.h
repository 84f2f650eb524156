// The tables that a stored index can give beside its answers, each from its options to its rows.

#ifndef AKIN_CLEANSE_ENTITIES_LISTING_H_
#define AKIN_CLEANSE_ENTITIES_LISTING_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/run/output.h"
#include "cleanse/run/parameters.h"
#include "cleanse/run/service.h"

namespace akin::cleanse {

class Listing {
 public:
  virtual ~Listing() = default;

  // Opens the output, and calls any `opened`, before it writes a row. Commits nothing.
  absl::Status Run(const Service& service, const std::string& index,
                   std::function<absl::Status()> opened = {});

  // After Run(): what to tell the user.
  virtual std::string Summary() const = 0;

 protected:
  Listing(Parameters& parameters, Output& output)
      : session_(parameters.session()), output_(output) {}

  // Calls Open() once, and then Write() for each row.
  virtual absl::Status List(const Client& client, const std::string& index) = 0;

  absl::Status Open(std::vector<Output::Column> columns);
  absl::Status Write(Cells row);

  bool is_open() const { return is_open_; }
  uint64_t rows() const { return rows_; }
  Session& session() const { return session_; }
  const Output& output() const { return output_; }

 private:
  Session& session_;
  Output& output_;
  std::function<absl::Status()> opened_;
  bool is_open_ = false;
  uint64_t rows_ = 0;
};

// Each declares its options, and lives in the file of its name.
using NewListing = std::unique_ptr<Listing> (*)(Parameters&, Output&);
// The rows with their entities, the merged rows, one entity, or the log.
std::unique_ptr<Listing> NewEntityListing(Parameters& parameters, Output& output);
// The review queue.
std::unique_ptr<Listing> NewQuestionListing(Parameters& parameters, Output& output);
std::unique_ptr<Listing> NewDecisionListing(Parameters& parameters, Output& output);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_ENTITIES_LISTING_H_
