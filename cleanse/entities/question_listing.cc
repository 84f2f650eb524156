#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/column_expression.h"
#include "base/status.h"
#include "cleanse/entities/decision_table.h"
#include "cleanse/entities/listing.h"
#include "cleanse/report/text.h"
#include "cleanse/run/flags.h"
#include "client/client.h"
#include "proto/cells.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {
namespace {

std::string_view QuestionText(v1::Question::Type type) {
  if (type == v1::Question::TYPE_DOUBTFUL_LINK) return "doubtful link";
  return type == v1::Question::TYPE_NEAR_MISS ? "near miss" : "lookup";
}

// A lookup's input as a row of the index, for a person to read. The value of a joined column is
// spread over its parts if it has as many, and otherwise stands in the first.
std::vector<std::string> AsRow(const v1::Row& input, const std::vector<ColumnExpression>& compared,
                               size_t width) {
  std::vector<std::string> row(width);
  for (int i = 0; i < input.values_size() && std::cmp_less(i, compared.size()); ++i) {
    const std::vector<size_t>& positions = compared[i].alternatives.front();
    const std::string value =
        absl::StrReplaceAll(input.values(i), {{std::string(1, kAlternativeSeparator), " | "}});
    std::vector<std::string> parts = absl::StrSplit(value, kPartSeparator);
    if (parts.size() != positions.size()) parts = {absl::StrJoin(parts, " ")};
    for (size_t part = 0; part < parts.size(); ++part) row[positions[part]] = parts[part];
  }
  return row;
}

class QuestionListing final : public Listing {
 public:
  QuestionListing(Parameters& parameters, Output& output)
      : Listing(parameters, output),
        options_(parameters, *v1::ListQuestionsRequest::descriptor(), {"name"}) {}

  std::string Summary() const override { return Count(open_count_, "open question") + "."; }

 private:
  absl::Status List(const Client& client, const std::string& index) override {
    session().from_excel = true;  // The queue is for people, who open it in a spreadsheet.
    v1::ListQuestionsRequest request;
    request.set_name(index);
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(request));
    AKIN_RETURN_IF_ERROR(
        client.entities().ListQuestions(request, [&](const auto& part) -> absl::Status {
          if (!is_open()) {
            open_count_ = part.open_count();
            AKIN_RETURN_IF_ERROR(OpenQueue(part.definition()));
          }
          for (const v1::Question& question : part.questions()) {
            AKIN_RETURN_IF_ERROR(WriteQuestion(question));
          }
          return absl::OkStatus();
        }));
    return CheckNoAnswerIsLost(client, index, output().ReplacedTables());
  }

  absl::Status OpenQueue(const v1::Definition& index) {
    const std::vector<std::string> header(index.header().begin(), index.header().end());
    definition_ = index;
    width_ = header.size();
    std::vector<std::string> compared_names;
    for (const v1::Column& column : index.columns()) {
      AKIN_ASSIGN_OR_RETURN(compared_.emplace_back(),
                            ColumnExpression::Parse(column.name(), header));
      const std::vector<std::string> names = NamesOf(compared_.back(), header);
      compared_names.insert(compared_names.end(), names.begin(), names.end());
    }
    std::vector<Output::Column> columns = {
        {kKeyColumn}, {.name = kOtherKeyColumn, .copy_of = {kKeyColumn}}, {kDecisionColumn}};
    for (size_t i = 0; i < width_; ++i) {
      if (header[i] == index.key() && std::ranges::count(compared_names, header[i]) == 0) continue;
      shown_.push_back(i);
      AddSideBySide(header[i], CellType::kText, columns);
    }
    columns.insert(columns.end(), {{"_Confidence", CellType::kScore},
                                   {"_Settles", CellType::kCount},
                                   {.name = "_Reasons", .copy_of = compared_names},
                                   {"_Question"},
                                   {.name = kInputColumn, .copy_of = compared_names}});
    return Open(std::move(columns));
  }

  absl::Status WriteQuestion(const v1::Question& question) {
    const bool is_lookup = question.key().empty();
    const std::vector<std::string> input = AsRow(question.input(), compared_, width_);
    std::vector<std::string_view> row;
    std::vector<std::string_view> other;
    if (is_lookup) row.assign(input.begin(), input.end());
    AppendCells(question.row().values(), question.row().nulls(), row);
    AppendCells(question.other_row().values(), question.other_row().nulls(), other);
    if (row.size() != width_ || other.size() != width_) {
      return absl::InternalError("the service's reply lacks a column.");
    }
    std::vector<std::string_view> cells = {is_lookup ? kNull : question.key(), question.other_key(),
                                           kNull};
    for (const size_t i : shown_) cells.insert(cells.end(), {row[i], other[i]});
    const std::string settles = std::to_string(question.settles());
    const std::string reasons = absl::StrJoin(question.reasons(), "; ");
    const std::string exact_input = is_lookup ? InputText(question.input(), definition_) : "";
    cells.insert(cells.end(), {ScoreText(question.confidence()), settles, reasons,
                               QuestionText(question.type()), is_lookup ? exact_input : kNull});
    return Write(cells);
  }

  v1::Definition definition_;
  Flags options_;
  std::vector<ColumnExpression> compared_;
  // The number of the index's columns, and the positions of those that stand side by side.
  size_t width_ = 0;
  std::vector<size_t> shown_;
  uint64_t open_count_ = 0;
};

}  // namespace

std::unique_ptr<Listing> NewQuestionListing(Parameters& parameters, Output& output) {
  return std::make_unique<QuestionListing>(parameters, output);
}

}  // namespace akin::cleanse
