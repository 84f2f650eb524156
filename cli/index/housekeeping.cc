#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>

#include "base/status.h"
#include "cleanse/run/flags.h"
#include "cli/index/subcommands.h"
#include "cli/index/watch.h"
#include "table/core/output_file.h"

namespace akin::cli {
namespace {

class Verify : IndexCommand {
 public:
  explicit Verify(Command command) : IndexCommand(command) { connection_.OfferThreads(command); }

  absl::Status Run() const {
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      session_.progress.Begin("verifying");
      AKIN_ASSIGN_OR_RETURN(const auto reply, client.admin().VerifyIndex(name_));
      TellOutcome(session_, reply.repairs().empty() ? "found no damage in" : "repaired",
                  reply.index());
      for (const std::string& repair : reply.repairs()) Tell(repair);
      return absl::OkStatus();
    });
  }
};

class Compact : IndexCommand {
 public:
  explicit Compact(Command command) : IndexCommand(command) { connection_.OfferThreads(command); }

  absl::Status Run() const {
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      session_.progress.Begin("compacting");
      AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().CompactIndex(name_));
      TellOutcome(session_, "compacted", index);
      return absl::OkStatus();
    });
  }
};

// A mistyped name must not put a backup in place of another file, such as the index's source.
absl::Status CheckReplaceable(const std::string& path) {
  constexpr size_t kApplicationId = 68;  // Its place in SQLite's header.
  std::error_code absent;
  if (path == "-" || !std::filesystem::is_regular_file(path, absent)) return absl::OkStatus();
  std::string head(kApplicationId + 4, '\0');
  if (std::ifstream(path, std::ios::binary).read(head.data(), head.size()).gcount() == 0 ||
      head.ends_with("akin")) {
    return absl::OkStatus();
  }
  return Invalid("{} is there already, and is not a backup. Give another name, or remove it.",
                 path);
}

class BackUp : IndexCommand {
 public:
  explicit BackUp(Command command) : IndexCommand(command) {
    command.Bind({"FILE", "FILE", "Where to write the backup, or - for standard output."}, path_);
  }

  absl::Status Run() const {
    AKIN_RETURN_IF_ERROR(CheckReplaceable(path_));
    return connection_.Use(Stored::kRead, [&](const Client& client) -> absl::Status {
      session_.progress.Begin("copying");
      OutputFile file;
      AKIN_RETURN_IF_ERROR(file.Open(path_, AtomicFile::kPrivate));
      AKIN_ASSIGN_OR_RETURN(
          const v1::Index index,
          client.admin().BackUpIndex(name_, std::bind_front(&OutputFile::Write, &file)));
      AKIN_RETURN_IF_ERROR(file.Commit());
      TellOutcome(session_, "backed up", index);
      return absl::OkStatus();
    });
  }

 private:
  std::string path_;
};

class Restore : IndexCommand {
 public:
  explicit Restore(Command command)
      : IndexCommand(command, "The name that the index is to have."),
        options_(command, *v1::RestoreIndexRequest::Start::descriptor(), {"name"}) {
    command.Bind({"FILE", "FILE", "The backup, or - for standard input."}, path_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() const {
    v1::RestoreIndexRequest::Start start;
    start.set_name(name_);
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(start));
    std::ifstream file;
    if (path_ != "-") file.open(path_, std::ios::binary);
    if (!file) return SystemError("read", path_);
    return connection_.Use(Stored::kCreated, [&](const Client& client) -> absl::Status {
      session_.progress.Begin("restoring");
      AKIN_ASSIGN_OR_RETURN(const v1::Index index,
                            client.admin().RestoreIndex(start, file.is_open() ? file : std::cin));
      TellOutcome(session_, "restored", index,
                  index.has_source() ? "" : "It has no source, and so follows no table.");
      return absl::OkStatus();
    });
  }

 private:
  std::string path_;
  Flags options_;
};

class Drop : IndexCommand {
 public:
  explicit Drop(Command command)
      : IndexCommand(command), options_(command, *v1::DeleteIndexRequest::descriptor(), {"name"}) {}

  absl::Status Run() const {
    v1::DeleteIndexRequest request;
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(request));
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const auto reply, client.admin().DeleteIndex(name_, request.force()));
      Tell(fmt::format("dropped the index \"{}\".", name_));
      if (!reply.notes().empty()) Tell(reply.notes());
      return absl::OkStatus();
    });
  }

 private:
  Flags options_;
};

}  // namespace

void AddHousekeeping(Command index) {
  index.Add<Verify>({"verify",
                     "Check an index's files, and repair what its rows can.",
                     {"akin index verify customers --data-dir data"}});
  index.Add<Compact>({"compact",
                      "Fold an index's pending changes in now.",
                      {"akin index compact customers --data-dir data"}});
  index.Add<BackUp>({"backup",
                     "Copy an index to a file, while it goes on serving.",
                     {"akin index backup customers customers.backup --server localhost:7411"}});
  index.Add<Restore>({"restore",
                      "Make an index from a backup.",
                      {"akin index restore customers customers.backup --replace --data-dir data"}});
  index.Add<Drop>(
      {"drop", "Remove an index and its rows.", {"akin index drop customers --data-dir data"}});
}

}  // namespace akin::cli
