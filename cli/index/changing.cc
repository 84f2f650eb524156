#include <string>
#include <vector>

#include "base/status.h"
#include "cleanse/run/flags.h"
#include "cli/index/reference.h"
#include "cli/index/subcommands.h"
#include "cli/index/watch.h"

namespace akin::cli {
namespace {

void TellChanged(Session& session, const auto& reply, const std::string& notes = "") {
  TellOutcome(session, fmt::format("{}: that is", DifferenceText(reply.difference())),
              reply.index(), notes);
}

std::vector<std::string> HeaderOf(const v1::Index& index) {
  return {index.definition().header().begin(), index.definition().header().end()};
}

class Upsert : IndexCommand {
 public:
  explicit Upsert(Command command) : IndexCommand(command), table_flags_(command) {
    command.Bind({"TABLE", "TABLE", "Whole rows, with the index's columns in any order."}, table_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() const {
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().GetIndex(name_));
      AKIN_ASSIGN_OR_RETURN(const auto table, table_flags_.Open(table_, HeaderOf(index)));
      v1::ChangeRowsRequest::Start start;
      start.set_name(name_);
      start.mutable_header()->Assign(table->header().begin(), table->header().end());
      const auto reply =
          client.admin().ChangeRows(start, AllRowsOf(*table, session_.progress, "storing"));
      if (reply.ok()) TellChanged(session_, *reply);
      return Locate(reply.status(), nullptr, table.get());
    });
  }

 private:
  std::string table_;
  TableFlags table_flags_;
};

class Remove : IndexCommand {
 public:
  explicit Remove(Command command) : IndexCommand(command) {
    command.Bind({"KEY", "KEY", "The keys of the rows. Put -- before any that starts with a dash."},
                 keys_);
  }

  absl::Status Run() const {
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      v1::ChangeRowsRequest::Start start;
      start.set_name(name_);
      AKIN_ASSIGN_OR_RETURN(const auto reply, client.admin().ChangeRows(start, nullptr, keys_));
      const v1::Difference& difference = reply.difference();
      TellOutcome(session_,
                  fmt::format("{} removed, {} not found: that is", difference.removed(),
                              difference.unchanged()),
                  reply.index());
      return absl::OkStatus();
    });
  }

 private:
  std::vector<std::string> keys_;
};

class Sync : IndexCommand {
 public:
  explicit Sync(Command command)
      : IndexCommand(command),
        reference_(command, "The table to agree with. Default: the one that it was made from."),
        options_(command, *v1::SyncIndexRequest::Start::descriptor(),
                 {"name", "header", "source"}) {
    connection_.OfferThreads(command);
  }

  absl::Status Run() {
    v1::SyncIndexRequest::Start start;
    start.set_name(name_);
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(start));
    DeferredInterrupt interrupt;
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      v1::Index index;
      if (reference_.given()) {
        AKIN_ASSIGN_OR_RETURN(index, client.admin().GetIndex(name_));
      }
      AKIN_RETURN_IF_ERROR(reference_.Open(connection_, HeaderOf(index)));
      if (reference_.source()) *start.mutable_source() = *reference_.source();
      if (const TableReader* table = reference_.reader()) {
        start.mutable_header()->Assign(table->header().begin(), table->header().end());
      }
      if (connection_.embedded() && index.upkeep().maintain()) interrupt.Begin();
      const auto reply =
          client.admin().SyncIndex(start, reference_.rows(), Showing(session_.progress));
      if (reply.ok()) TellChanged(session_, *reply, reply->notes());
      return Locate(reply.status(), nullptr, reference_.reader());
    });
  }

 private:
  Reference reference_;
  Flags options_;
};

}  // namespace

void AddChanging(Command index) {
  index.Add<Upsert>({"upsert",
                     "Add rows, or replace those with the same key.",
                     {"akin index upsert customers changed.csv --data-dir data"}});
  index.Add<Remove>(
      {"remove", "Remove rows by key.", {"akin index remove customers 17 42 --data-dir data"}});
  index.Add<Sync>({"sync",
                   "Read an index's table again, and apply the difference.",
                   {"akin index sync customers --data-dir data",
                    "akin index sync customers --reference today.csv --server localhost:7411"}});
}

}  // namespace akin::cli
