#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "client/cli/commands.h"
#include "client/cli/comparison.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "client/cli/text.h"
#include "google/protobuf/text_format.h"
#include "table/open.h"

namespace akin::cli {
namespace {

const char* const kKeyHelp = "The column that identifies a row: never blank, never repeated.";

// Every option that is not at its default, in the API's words.
std::string OptionsText(v1::Column column) {
  column.clear_name();
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  printer.PrintToString(column, &text);
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? text : " (" + text + ")";
}

absl::Status TellStored(const auto& reply, const TableReader* reference, Progress& progress) {
  progress.Stop();
  if (!reply.ok()) return Locate(reply.status(), nullptr, reference);
  Tell(fmt::format("stored version {} of the index \"{}\", with {}.", reply->index().version(),
                   reply->index().name(), Count(reply->index().row_count(), "row")));
  return absl::OkStatus();
}

class Create {
 public:
  explicit Create(Command command)
      : progress_(command.session().progress),
        comparison_(command),
        connection_(command),
        reference_flags_(command, "reference") {
    command.Bind({"NAME", "NAME", "Letters, digits, - and _."}, *start_.mutable_name());
    command.Bind({"--reference", "TABLE", "The rows to store.", /*required=*/true}, reference_);
    command.Bind({"--key", "COL", kKeyHelp, /*required=*/true},
                 *start_.mutable_definition()->mutable_key());
    connection_.OfferThreads(command);
  }

  absl::Status Run() {
    AKIN_ASSIGN_OR_RETURN(const auto reference,
                          reference_flags_.Open(reference_, comparison_.columns().references()));
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*start_.mutable_definition(), reference.get()));
    return connection_.Use(Stored::kChanged, [&](const Client& client) {
      const RowSource rows = AllRowsOf(*reference, progress_, "indexing");
      return TellStored(client.admin().CreateIndex(start_, rows), reference.get(), progress_);
    });
  }

 private:
  Progress& progress_;
  v1::CreateIndexRequest::Start start_;
  std::string reference_;
  Comparison comparison_;
  Connection connection_;
  TableFlags reference_flags_;
};

class Rebuild {
 public:
  explicit Rebuild(Command command)
      : progress_(command.session().progress),
        comparison_(command),
        options_(command, *v1::RebuildIndexRequest::Start::descriptor(),
                 {"name", "definition", "replace_rows", "from_source", "source", "upkeep"}),
        connection_(command),
        reference_flags_(command, "reference") {
    command.Bind({"NAME", "NAME", "The index."}, *start_.mutable_name());
    command.Bind({"--reference", "TABLE", "New rows. Default: the stored ones."}, reference_);
    command.Bind({"--key", "COL", kKeyHelp}, key_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(start_));
    start_.set_replace_rows(!reference_.empty());
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::Index old, client.admin().GetIndex(start_.name()));
      v1::Definition& definition = *start_.mutable_definition() = old.definition();
      if (!key_.empty()) definition.set_key(key_);
      std::unique_ptr<TableReader> reference;
      if (start_.replace_rows()) {
        std::vector<std::string> expected = comparison_.columns().references();
        expected.push_back(definition.key());
        AKIN_ASSIGN_OR_RETURN(reference, reference_flags_.Open(reference_, std::move(expected)));
      }
      AKIN_RETURN_IF_ERROR(comparison_.Shape(definition, reference.get()));
      progress_.Begin("indexing");
      const RowSource rows = reference ? AllRowsOf(*reference, progress_, "indexing") : nullptr;
      return TellStored(client.admin().RebuildIndex(start_, rows), reference.get(), progress_);
    });
  }

 private:
  Progress& progress_;
  v1::RebuildIndexRequest::Start start_;
  std::string reference_;
  std::string key_;
  Comparison comparison_;
  Flags options_;
  Connection connection_;
  TableFlags reference_flags_;
};

class List {
 public:
  explicit List(Command command) : connection_(command) {}

  absl::Status Run() const { return connection_.Use(Stored::kRead, Write); }

 private:
  static absl::Status Write(const Client& client) {
    AKIN_ASSIGN_OR_RETURN(const std::vector<v1::Index> indexes, client.admin().ListIndexes());
    AKIN_ASSIGN_OR_RETURN(const auto table,
                          OpenWriter("-", {"name", "rows", "version", "problem"}));
    for (const v1::Index& index : indexes) {
      AKIN_RETURN_IF_ERROR(table->Write(
          std::vector<std::string_view>{index.name(), std::to_string(index.row_count()),
                                        std::to_string(index.version()), index.problem()}));
    }
    return table->Commit();
  }

  Connection connection_;
};

absl::Status Show(const Client& client, const std::string& name) {
  AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().GetIndex(name));
  const v1::Definition& definition = index.definition();
  const auto line = [](std::string_view label, const auto& value) {
    std::cout << fmt::format("{:<12}{}\n", label, value);
  };
  line("name", index.name());
  line("version", index.version());
  line("rows", index.row_count());
  line("header", absl::StrJoin(definition.header(), ", "));
  line("key", definition.key());
  for (const v1::Column& column : definition.columns()) {
    line("compares", column.name() + OptionsText(column));
  }
  if (definition.has_delimiters()) line("delimiters", '"' + definition.delimiters() + '"');
  line("synonyms", Count(definition.synonyms_size(), "set"));
  line("tuned", index.tuned() ? "yes" : "no");
  return absl::OkStatus();
}

absl::Status Drop(const Client& client, const std::string& name) {
  AKIN_RETURN_IF_ERROR(client.admin().DeleteIndex(name).status());
  Tell(fmt::format("dropped the index \"{}\".", name));
  return absl::OkStatus();
}

// A command that takes only the name of an index.
template <auto kAction, Stored kStored>
class ByName {
 public:
  explicit ByName(Command command) : connection_(command) {
    command.Bind({"NAME", "NAME", "The index."}, name_);
  }

  absl::Status Run() const {
    return connection_.Use(kStored, [&](const Client& client) { return kAction(client, name_); });
  }

 private:
  std::string name_;
  Connection connection_;
};

}  // namespace

void AddIndex(Command parent) {
  const std::string create =
      "akin index create customers --reference customers.csv --key id --on name,city --data-dir "
      "data";
  Command index = parent.AddFamily({"index", "Manage stored indexes.", {create}});
  index.Add<Create>({"create", "Store a reference table with its index.", {create}});
  index.Add<List>({"list", "List the indexes.", {"akin index list --data-dir data"}});
  index.Add<ByName<Show, Stored::kRead>>(
      {"show", "Describe an index.", {"akin index show customers --server localhost:7411"}});
  index.Add<Rebuild>({"rebuild",
                      "Give an index new rows or options. With --on, all options start afresh.",
                      {"akin index rebuild customers --reference customers.csv --data-dir data",
                       "akin index rebuild customers --synonyms companies --data-dir data"}});
  AddTune(index);
  index.Add<ByName<Drop, Stored::kChanged>>(
      {"drop", "Remove an index and its rows.", {"akin index drop customers --data-dir data"}});
}

}  // namespace akin::cli
