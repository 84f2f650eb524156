#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "cleanse/entities/merge_rules.h"
#include "cleanse/report/text.h"
#include "cleanse/run/kinds.h"
#include "cli/index/subcommands.h"
#include "google/protobuf/text_format.h"
#include "table/open.h"

namespace akin::cli {
namespace {

// Every option that is not at its default, in the API's words.
std::string OptionsText(const google::protobuf::Message& options) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintToString(options, &text);
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? text : fmt::format(" ({})", text);
}

// `kind` is what the index holds it to be, if it is a fuzzy column.
std::string ColumnText(v1::Column column, std::optional<int> kind) {
  const std::string name = column.name();
  const char* const origin = column.kind() == v1::KIND_UNSPECIFIED ? "detected" : "given";
  column.clear_name();
  column.clear_kind();
  const std::string text = name + OptionsText(column);
  return kind ? fmt::format("{} as {} ({})", text, cleanse::KindText(*kind), origin) : text;
}

std::string SourceText(v1::Source source) {
  if (source.has_name()) return fmt::format("the server's \"{}\"", source.name());
  const std::string table = source.table();
  source.clear_table();
  return table + OptionsText(source);
}

void PrintLine(std::string_view label, const auto& value) {
  std::cout << fmt::format("{:<12}{}\n", label, value);
}

class List {
 public:
  explicit List(Command command) : connection_(command) {}

  absl::Status Run() const { return connection_.Use(Stored::kRead, Write); }

 private:
  static absl::Status Write(const Client& client) {
    AKIN_ASSIGN_OR_RETURN(const std::vector<v1::Index> indexes, client.admin().ListIndexes());
    AKIN_ASSIGN_OR_RETURN(const auto table, OpenWriter("-", {"name", "rows", "version", "problem",
                                                             "entities", "decisions"}));
    for (const v1::Index& index : indexes) {
      const std::string entities =
          index.definition().entities() ? std::to_string(index.entity_count()) : "";
      AKIN_RETURN_IF_ERROR(table->Write(std::vector<std::string_view>{
          index.name(), std::to_string(index.row_count()), std::to_string(index.version()),
          index.problem(), entities, std::to_string(index.decision_count())}));
    }
    return table->Commit();
  }

  Connection connection_;
};

class Show : IndexCommand {
 public:
  explicit Show(Command command) : IndexCommand(command) {}

  absl::Status Run() const {
    return connection_.Use(Stored::kRead, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().GetIndex(name_));
      PrintLine("name", index.name());
      PrintLine("version", index.version());
      PrintLine("rows", index.row_count());
      PrintDefinition(index.definition(), index.kinds());
      PrintLine("tuned", index.tuned() ? "yes" : "no");
      PrintEntities(index);
      PrintUpkeep(index);
      return absl::OkStatus();
    });
  }

 private:
  static void PrintDefinition(const v1::Definition& definition, const cleanse::Kinds& kinds) {
    PrintLine("header", absl::StrJoin(definition.header(), ", "));
    PrintLine("key", definition.key());
    auto kind = kinds.begin();
    for (const v1::Column& column : definition.columns()) {
      const bool has_kind = !column.exact() && kind != kinds.end();
      PrintLine("compares", ColumnText(column, has_kind ? std::optional(*kind++) : std::nullopt));
    }
    if (definition.has_delimiters()) {
      PrintLine("delimiters", fmt::format("\"{}\"", definition.delimiters()));
    }
    PrintLine("synonyms", Count(definition.synonyms_size(), "set"));
  }

  static void PrintEntities(const v1::Index& index) {
    if (index.definition().entities()) PrintLine("entities", index.entity_count());
    for (const v1::MergeRule& rule : index.definition().merge_rules()) {
      PrintLine("keeps", cleanse::MergeRuleText(rule));
    }
    if (index.decision_count() > 0) PrintLine("decisions", index.decision_count());
  }

  static void PrintUpkeep(const v1::Index& index) {
    if (index.declared()) PrintLine("declared", "in the server's configuration");
    if (index.has_source()) PrintLine("source", SourceText(index.source()));
    if (index.upkeep().maintain()) PrintLine("upkeep", "maintained");
    if (const uint32_t seconds = index.upkeep().sync_seconds(); seconds > 0) {
      PrintLine("upkeep", fmt::format("a server syncs it every {}", Duration(seconds, 0)));
    }
    if (index.has_lag_seconds()) PrintLine("lag", Duration(index.lag_seconds(), 1));
    if (index.pending_changes() > 0) PrintLine("pending", Count(index.pending_changes(), "change"));
    if (!index.problem().empty()) PrintLine("problem", index.problem());
  }
};

}  // namespace

void AddDescribing(Command index) {
  index.Add<List>({"list", "List the indexes.", {"akin index list --data-dir data"}});
  index.Add<Show>(
      {"show", "Describe an index.", {"akin index show customers --server localhost:7411"}});
}

}  // namespace akin::cli
