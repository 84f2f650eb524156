#include "cleanse/entities/listing.h"

#include <utility>

#include "base/status.h"
#include "cleanse/run/search.h"

namespace akin::cleanse {

absl::Status Listing::Run(const Service& service, const std::string& index,
                          std::function<absl::Status()> opened) {
  opened_ = std::move(opened);
  session_.progress.Begin("reading the index");
  return service.Use(Stored::kRead, [&](const Client& client) -> absl::Status {
    AKIN_RETURN_IF_ERROR(ProtectSource(service, client, index, session_));
    AKIN_RETURN_IF_ERROR(List(client, index));
    return is_open_ ? absl::OkStatus() : absl::InternalError("the service gave no reply.");
  });
}

absl::Status Listing::Open(std::vector<Output::Column> columns) {
  AKIN_RETURN_IF_ERROR(output_.OpenColumns(std::move(columns)));
  is_open_ = true;
  session_.progress.Begin("writing");
  return opened_ ? opened_() : absl::OkStatus();
}

absl::Status Listing::Write(Cells row) {
  session_.progress.Advance();
  return output_.Write(row, ++rows_);
}

}  // namespace akin::cleanse
