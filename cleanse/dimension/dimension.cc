// dimension: keeps a slowly changing dimension up to date. The rows wait on disk, and their
// database compares and merges them all at once.

#include "cleanse/dimension/dimension.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/status.h"
#include "cleanse/dimension/compare.h"
#include "cleanse/dimension/merge.h"
#include "cleanse/dimension/schema.h"
#include "cleanse/dimension/spec.h"
#include "cleanse/job/job.h"
#include "table/core/grid.h"
#include "table/open.h"
#include "table/sql/spool.h"
#include "table/sql/tables.h"

namespace akin::cleanse {
namespace dimension {
namespace {

class Dimension final : public Step {
  Role role() const override { return Role::kKeeps; }

  absl::Status Open() override {
    AKIN_ASSIGN_OR_RETURN(spec_, Spec::Read(node(), input()));
    AKIN_RETURN_IF_ERROR(node()["table"].Blame(OpenTable(node()["table"])));
    spool_.emplace(input().size());
    if (const Node steps = node()["on_fixed_change"]; steps.given()) {
      AKIN_ASSIGN_OR_RETURN(rejects_, AddBranch("on a fixed change", steps, input()));
    }
    return absl::OkStatus();
  }

  absl::Status OpenTable(const Node& name) {
    AKIN_ASSIGN_OR_RETURN(const std::string table, job().Output(name));
    set_label(WithoutPassword(*name.Text()));
    if (sql::IsAddress(table)) {
      AKIN_ASSIGN_OR_RETURN(address_, sql::ParseAddress(table));
    }
    if (address_.target.empty() || address_.dialect == sql::Dialect::kOdbc) {
      return Invalid(
          "a dimension is in SQLite or PostgreSQL, such as sqlite:warehouse.db#customer.");
    }
    spec_.table = address_.table;
    AKIN_ASSIGN_OR_RETURN(const auto connection, sql::ConnectToInspect(address_));
    if (connection == nullptr) return absl::OkStatus();
    AKIN_ASSIGN_OR_RETURN(found_, BindToTable(spec_, *connection));
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    for (const Attribute& attribute : spec_.attributes) {
      if (attribute.role != ColumnRole::kKey || !IsBlank(row[attribute.input])) continue;
      return Invalid("the key \"{}\" is empty. Fill it in, or split such rows off.",
                     attribute.column.name);
    }
    places_.push_back(place());
    AKIN_RETURN_IF_ERROR(spool_->Write(row));
    return holds_rows() ? absl::OkStatus() : Emit(row);
  }

  // Rows must reach their branch before anything is changed, so this compares them once beforehand,
  // on a connection that locks nothing.
  absl::Status Finish() override {
    if (!holds_rows()) return absl::OkStatus();
    {
      AKIN_ASSIGN_OR_RETURN(const auto connection, sql::Connect(address_, sql::Access::kWrite));
      AKIN_RETURN_IF_ERROR(connection->Execute("BEGIN"));
      AKIN_ASSIGN_OR_RETURN(
          rejected_, Compare(*found_, *connection, spool_->Replay(), places_, /*may_reject=*/true));
    }
    const sql::RowFeed rows = spool_->Replay();
    for (uint64_t i = 0; i < places_.size(); ++i) {
      AKIN_ASSIGN_OR_RETURN(const Cells row, rows());
      set_place(places_[i]);
      AKIN_RETURN_IF_ERROR(std::ranges::binary_search(rejected_, i) ? Emit(row, *rejects_)
                                                                    : Emit(row));
    }
    return absl::OkStatus();
  }

  absl::Status Prepare() override {
    AKIN_ASSIGN_OR_RETURN(sql::Connection* const connection, job().transactions().Join(address_));
    AKIN_ASSIGN_OR_RETURN(const Spec spec, BindOrCreateTable(spec_, *connection));
    AKIN_ASSIGN_OR_RETURN(const auto rejected, Compare(spec, *connection, spool_->Replay(), places_,
                                                       rejects_ != nullptr));
    if (rejected != rejected_) {
      return absl::AbortedError("another program changed the table during the job. Run it again.");
    }
    AKIN_ASSIGN_OR_RETURN(auto counts, Merge(spec, *connection));
    if (counts["closed"] > 0) {
      const uint64_t members = counts["closed"] + places_.size() - counts["inserted"];
      AKIN_RETURN_IF_ERROR(job().CheckSourceIsWhole(label(), members, places_.size()));
    }
    for (const char* outcome : {"inserted", "versioned", "updated", "unchanged"}) {
      Count(outcome, counts[outcome]);
    }
    if (spec.inferred_flag) Count("filled", counts["filled"]);
    if (spec.close_missing) Count("closed", counts["closed"]);
    return absl::OkStatus();
  }

  // Whether rows must wait, because only the comparison tells which branch each takes.
  bool holds_rows() const { return rejects_ != nullptr && found_; }

  sql::Address address_;
  Spec spec_;
  // Bound to the table, if there was one when the job started.
  std::optional<Spec> found_;
  Branch* rejects_ = nullptr;

  std::optional<sql::Spool> spool_;
  std::vector<Place> places_;
  std::vector<uint64_t> rejected_;
};

}  // namespace
}  // namespace dimension

std::unique_ptr<Step> NewDimension() { return std::make_unique<dimension::Dimension>(); }

}  // namespace akin::cleanse
