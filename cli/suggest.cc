#include <utility>

#include "base/status.h"
#include "cleanse/run/search.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "cli/common/output.h"
#include "proto/cells.h"

namespace akin::cli {
namespace {

class Suggest {
 public:
  explicit Suggest(Command command)
      : session_(command.session()),
        output_(command),
        options_(command, *v1::SuggestRequest::descriptor(), {"index", "text", "columns"}),
        connection_(command) {
    command.Bind({"NAME", "NAME", "The index."}, *request_.mutable_index());
    command.Bind({"TEXT", "TEXT", "What has been typed so far."}, *request_.mutable_text());
    command.Bind({"--on", "COLUMNS", "The fuzzy columns to search. Default: all of them."}, on_);
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(cleanse::CheckTyped("TEXT", request_.text()));
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(request_));
    for (const std::string& column : Items(on_)) request_.add_columns(column);
    return connection_.Use(Stored::kRead, [&](const Client& client) -> absl::Status {
      AKIN_RETURN_IF_ERROR(ProtectSource(connection_, client, request_.index(), session_));
      AKIN_ASSIGN_OR_RETURN(const auto index, cleanse::DefinitionOf(client, request_.index()));
      AKIN_ASSIGN_OR_RETURN(const v1::SuggestResponse response, client.Suggest(request_));
      AKIN_RETURN_IF_ERROR(Write(response, index.entities()));
      return output_.Finish(Count(response.matches_size(), "suggestion") + ".");
    });
  }

 private:
  absl::Status Write(const v1::SuggestResponse& response, bool has_entities) {
    std::vector<cleanse::Output::Column> columns;
    for (const std::string& name : response.header()) {
      columns.push_back({.name = name, .is_users = true});
    }
    if (has_entities) columns.push_back({"_Entity", CellType::kCount});
    columns.push_back({"_score", CellType::kScore});
    AKIN_RETURN_IF_ERROR(output_.OpenColumns(std::move(columns)));
    for (const v1::Suggestion& match : response.matches()) {
      const std::string entity = std::to_string(match.entity());
      std::vector<std::string_view> row;
      AppendCells(match.row(), match.nulls(), row);
      if (has_entities) row.push_back(entity);
      row.push_back(ScoreText(match.score()));
      AKIN_RETURN_IF_ERROR(output_.Write(row, /*input=*/1));
    }
    return absl::OkStatus();
  }

  Session& session_;
  v1::SuggestRequest request_;
  std::vector<std::string> on_;
  TableOutput output_;
  Flags options_;
  Connection connection_;
};

}  // namespace

void AddSuggest(Command parent) {
  parent.Add<Suggest>(
      {"suggest",
       "Find the best rows of an index for text that is still being typed.",
       {"akin suggest customers 'tern fr' --data-dir data",
        "akin suggest districts ㄱㄴ --limit 5 --filters 시도=서울 --server localhost:7411"}});
}

}  // namespace akin::cli
