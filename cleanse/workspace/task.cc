#include "cleanse/workspace/task.h"

#include <filesystem>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cleanse/run/comparison.h"
#include "cleanse/run/group.h"
#include "cleanse/run/input.h"
#include "cleanse/run/lookup.h"

namespace akin::workspace {
namespace {

using cleanse::Locate;
using cleanse::TableFlags;
using enum Task::Action;

// What a result keeps for each row besides its cells: offsets, orders and a bin.
constexpr uint64_t kBytesBesideRow = 24;

// The server that the console is a part of, with the rights of the console's user.
class OwnService final : public cleanse::Service {
 public:
  explicit OwnService(const TaskContext& context)
      : client_(context.client.CancelledBy(context.stop)) {}

  bool has_credentials() const override { return true; }
  absl::Status Use(cleanse::Stored /*stored*/,
                   const std::function<absl::Status(const Client&)>& job) const override {
    return job(client_);
  }

 private:
  const Client client_;
};

class KeptOutput final : public cleanse::Output {
 public:
  KeptOutput(Arguments& arguments, Reservation& space) : Output(arguments), space_(space) {}

  Outcome Finish(Result::Shape shape) {
    return {.result = std::make_unique<const Result>(shape, std::move(table_))};
  }

 private:
  absl::Status OpenTable(const std::vector<std::string>& header,
                         const std::vector<CellType>& types) override {
    table_ = {header, types};
    return absl::OkStatus();
  }

  absl::Status WriteRow(Cells row, uint64_t /*input*/) override {
    const size_t before = table_.rows.bytes().size();
    table_.rows.Add(row);
    return space_.Grow(table_.rows.bytes().size() - before + kBytesBesideRow);
  }

  Reservation& space_;
  Result::Table table_;
};

bool ChangesIndex(const Task& task) {
  return task.action == kCreateIndex || task.action == kSyncIndex;
}

// All but the positional argument. `name_of` says what a table is called.
Options OptionsOf(const Task& task,
                  const std::function<std::string(const UploadedTable&)>& name_of) {
  Options options;
  const auto append = [&](const Options& more) {
    options.insert(options.end(), more.begin(), more.end());
  };
  const auto append_reference = [&](const UploadedTable& table) {
    append({{"--reference", name_of(table)}});
    append(table.SavedAs("reference"));
  };
  if (ChangesIndex(task)) {
    append_reference(task.input);
  } else {
    append(task.input.saved_as);
    if (!task.index.empty()) append({{"--index", task.index}});
  }
  if (task.reference) append_reference(*task.reference);
  append(task.options);
  return options;
}

absl::StatusOr<Outcome> LookUp(const Task& task, const TaskContext& context, Arguments& arguments) {
  KeptOutput output(arguments, context.space);
  cleanse::LookupTask lookup(arguments, output);
  const TableFlags input_flags(arguments);
  AKIN_RETURN_IF_ERROR(arguments.Check());
  std::unique_ptr<TableReader> input;
  const absl::Status searched =
      lookup.Run(OwnService(context),
                 [&](const std::vector<std::string>& columns) -> absl::StatusOr<TableReader*> {
                   AKIN_ASSIGN_OR_RETURN(input, input_flags.Open(task.input.path, columns));
                   return input.get();
                 });
  AKIN_RETURN_IF_ERROR(Locate(searched, input.get(), nullptr));
  return output.Finish(Result::Shape::kLookup);
}

absl::StatusOr<Outcome> Group(const Task& task, const TaskContext& context, Arguments& arguments) {
  KeptOutput output(arguments, context.space);
  cleanse::GroupTask group(arguments, output);
  const TableFlags input_flags(arguments);
  AKIN_RETURN_IF_ERROR(arguments.Check());
  const OwnService service(context);
  AKIN_RETURN_IF_ERROR(group.Prepare(service));
  AKIN_ASSIGN_OR_RETURN(const auto input, input_flags.Open(task.input.path, group.columns()));
  AKIN_RETURN_IF_ERROR(group.Open(*input));
  AKIN_RETURN_IF_ERROR(Locate(group.Run(service, *input), input.get(), nullptr));
  return output.Finish(group.merges() ? Result::Shape::kMerged : Result::Shape::kGrouping);
}

// The rows for a stored index. Both they and the progress reports end a call that is cancelled.
class IndexRows {
 public:
  IndexRows(const TaskContext& context, Arguments& arguments)
      : context_(context), flags_(arguments, "reference") {
    arguments.Bind({"--reference"}, path_);
  }

  absl::Status Open(std::vector<std::string> expected) {
    AKIN_ASSIGN_OR_RETURN(reader_, flags_.Open(path_, std::move(expected)));
    return absl::OkStatus();
  }

  const TableReader* reader() const { return reader_.get(); }

  RowSource rows() const {
    return [this, next = cleanse::AllRowsOf(*reader_, context_.session.progress,
                                            "storing")]() -> absl::StatusOr<Cells> {
      AKIN_RETURN_IF_ERROR(CheckWanted());
      return next();
    };
  }

  OnProgress on_progress() const {
    return [this](const v1::Progress& /*report*/) { return CheckWanted(); };
  }

 private:
  absl::Status CheckWanted() const {
    return context_.stop.stop_requested() ? absl::CancelledError() : absl::OkStatus();
  }

  const TaskContext& context_;
  TableFlags flags_;
  std::string path_;
  std::unique_ptr<TableReader> reader_;
};

absl::StatusOr<Outcome> CreateIndex(const Task& task, const TaskContext& context,
                                    Arguments& arguments) {
  v1::CreateIndexRequest::Start start;
  start.set_name(task.index);
  const cleanse::Comparison comparison(arguments);
  IndexRows table(context, arguments);
  arguments.Bind({"--key"}, *start.mutable_definition()->mutable_key());
  bool entities = false;
  arguments.Bind({"--entities"}, entities);
  AKIN_RETURN_IF_ERROR(arguments.Check());
  start.mutable_definition()->set_entities(entities);
  AKIN_RETURN_IF_ERROR(table.Open(comparison.columns().references()));
  AKIN_RETURN_IF_ERROR(comparison.Shape(*start.mutable_definition(), table.reader()));
  const auto reply = context.client.admin().CreateIndex(start, table.rows(), table.on_progress());
  AKIN_RETURN_IF_ERROR(Locate(reply.status(), nullptr, table.reader()));
  return Outcome();
}

absl::StatusOr<Outcome> SyncIndex(const Task& task, const TaskContext& context,
                                  Arguments& arguments) {
  IndexRows table(context, arguments);
  bool force = false;
  arguments.Bind({"--force"}, force);
  AKIN_RETURN_IF_ERROR(arguments.Check());
  AKIN_ASSIGN_OR_RETURN(const v1::Index index, context.client.admin().GetIndex(task.index));
  const auto& columns = index.definition().header();
  AKIN_RETURN_IF_ERROR(table.Open({columns.begin(), columns.end()}));
  v1::SyncIndexRequest::Start start;
  start.set_name(task.index);
  start.set_force(force);
  start.mutable_header()->Assign(table.reader()->header().begin(), table.reader()->header().end());
  const auto reply = context.client.admin().SyncIndex(start, table.rows(), table.on_progress());
  AKIN_RETURN_IF_ERROR(Locate(reply.status(), nullptr, table.reader()));
  return Outcome{.difference = reply->difference()};
}

}  // namespace

std::string Task::OutputStem() const {
  return std::filesystem::path(input.file->name()).stem().string() +
         (action == kGroup ? "-grouped" : "-matched");
}

std::string Task::Command(const Options& where) const {
  Options all = OptionsOf(*this, &UploadedTable::UsersName);
  if (!index.empty()) all.insert(all.end(), where.begin(), where.end());
  if (ChangesIndex(*this)) {
    return ShellCommand({"akin", "index", action == kCreateIndex ? "create" : "sync", index}, all);
  }
  all.push_back({"-o", AsPath(OutputStem() + ".xlsx")});
  return ShellCommand({"akin", action == kGroup ? "group" : "lookup", input.UsersName()}, all);
}

absl::StatusOr<Outcome> Perform(const Task& task, const TaskContext& context) {
  Arguments arguments(context.session, OptionsOf(task, &UploadedTable::path));
  if (task.action == kLookup) return LookUp(task, context, arguments);
  if (task.action == kGroup) return Group(task, context, arguments);
  if (task.action == kCreateIndex) return CreateIndex(task, context, arguments);
  return SyncIndex(task, context, arguments);
}

}  // namespace akin::workspace
