// sql: a query over all of the rows, which it finds in the table `flow`.

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "cleanse/expression/engine.h"
#include "cleanse/expression/rewrite.h"
#include "cleanse/expression/tokens.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Sql final : public Step {
  absl::Status Open() override {
    AKIN_ASSIGN_OR_RETURN(const std::string query, node().Text());
    AKIN_RETURN_IF_ERROR(CreateTable());
    AKIN_ASSIGN_OR_RETURN(const Statement as_written, engine_.Check(query, input()));
    AKIN_ASSIGN_OR_RETURN(const Rewritten rewritten, Rewrite(query));
    AKIN_ASSIGN_OR_RETURN(query_, engine_.Prepare(rewritten.sql));

    // Each part of a union may put something else in a column.
    const bool united = std::ranges::any_of(Tokenize(query),
                                            [](const Token& token) { return token.Is({"UNION"}); });
    Columns columns;
    for (const std::string& name : as_written.ColumnNames()) {
      CellType type = CellType::kText;
      if (const auto origin = FindName(input().names, as_written.Origin(columns.size()))) {
        type = input().types[*origin];
      } else if (rewritten.aliases.contains(name) && rewritten.aliases.at(name)) {
        type = CellType::kNumber;
      }
      columns.Add(name, united ? CellType::kText : type);
    }
    AKIN_RETURN_IF_ERROR(columns.CheckDistinct());
    set_output(std::move(columns));
    return absl::OkStatus();
  }

  absl::Status CreateTable() {
    std::vector<std::string> columns;
    for (const std::string& name : input().names) {
      columns.push_back(fmt::format("{} TEXT COLLATE akin_cells", Quoted(name, '"')));
    }
    AKIN_RETURN_IF_ERROR(engine_.Execute(fmt::format(
        "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE flow ({})", absl::StrJoin(columns, ", "))));
    const std::vector<std::string> marks(columns.size(), "?");
    AKIN_ASSIGN_OR_RETURN(insert_, engine_.Prepare(fmt::format("INSERT INTO flow VALUES ({})",
                                                               absl::StrJoin(marks, ", "))));
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    insert_->Start(row);
    AKIN_RETURN_IF_ERROR(insert_->Next().status());
    CountDropped(1);
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const bool more, query_->Next());
      if (!more) return absl::OkStatus();
      AKIN_RETURN_IF_ERROR(EmitNew(query_->row()));
    }
  }

  Engine engine_;
  std::optional<Statement> insert_;
  std::optional<Statement> query_;
};

}  // namespace

std::unique_ptr<Step> NewSql() { return std::make_unique<Sql>(); }

}  // namespace akin::cleanse
