#include "cleanse/job/summary.h"

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "nlohmann/json.hpp"
#include "table/aligned_writer.h"

namespace akin::cleanse {
namespace {

using Json = nlohmann::ordered_json;

struct Line {
  std::string in;
  std::string out;
  std::string text;
};

uint64_t RowsOut(const Step& step) { return step.counts().out + step.counts().branched; }

std::string OneLine(const std::string& text) {
  std::string line = absl::StrReplaceAll(text, {{"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&line);
  return Printable(line);
}

std::string Title(const Step& step) { return OneLine(step.node().key() + " " + step.label()); }

void AddLines(const Branch& branch, const std::string& indent, std::vector<Line>& lines) {
  for (const auto& step : branch.steps) {
    std::vector<std::string> named;
    for (const auto& [name, rows] : step->counts().named) {
      named.push_back(fmt::format("{} {}", Number(rows), name));
    }
    const bool is_source = step->input().size() == 0;
    lines.push_back({is_source ? "" : Number(step->counts().in), Number(RowsOut(*step)),
                     fmt::format("{}{}{}{}", indent, Title(*step), named.empty() ? "" : ": ",
                                 absl::StrJoin(named, ", "))});
    for (const auto& inner : step->branches()) {
      const bool last = inner == step->branches().back();
      lines.push_back(
          {.text = fmt::format("{}{} {}", indent, last ? "└─" : "├─", OneLine(inner->label))});
      AddLines(*inner, indent + (last ? "   " : "│  "), lines);
    }
  }
}

Json StepsJson(const Branch& branch) {
  Json steps = Json::array();
  for (const auto& step : branch.steps) {
    Json json = {{"step", step->node().key()},
                 {"label", step->label()},
                 {"line", step->node().line()},
                 {"in", step->counts().in},
                 {"out", RowsOut(*step)}};
    for (const auto& [name, rows] : step->counts().named) json["counts"][name] = rows;
    for (const auto& inner : step->branches()) {
      json["branches"].push_back({{"label", inner->label}, {"steps", StepsJson(*inner)}});
    }
    steps.push_back(std::move(json));
  }
  return steps;
}

absl::Status PrintSample(const Step& step) {
  std::cout << fmt::format("== line {}: {}\n", step.node().line(), Title(step)) << std::flush;
  AKIN_ASSIGN_OR_RETURN(const auto table, OpenAlignedWriter("-", SIZE_MAX));
  const auto write = [&](const std::vector<std::string>& row) {
    return table->Write(std::vector<std::string_view>(row.begin(), row.end()));
  };
  AKIN_RETURN_IF_ERROR(write(step.output().names));
  for (const auto& row : step.sample()) AKIN_RETURN_IF_ERROR(write(row));
  AKIN_RETURN_IF_ERROR(table->Commit());
  std::cout << (step.sample().empty() ? "(no rows)\n\n" : "\n");
  return absl::OkStatus();
}

}  // namespace

std::string TreeText(const Branch& main_branch) {
  std::vector<Line> lines = {{"in", "out", "step"}};
  AddLines(main_branch, "", lines);
  size_t width = 0;
  for (const Line& line : lines) width = std::max({width, line.in.size(), line.out.size()});
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("{0:>{3}}  {1:>{3}}  {2}\n", line.in, line.out, line.text, width);
  }
  return text;
}

std::string TreeJson(const Branch& main_branch) {
  return Json{{"steps", StepsJson(main_branch)}}.dump(2, ' ', false,
                                                      Json::error_handler_t::replace) +
         "\n";
}

absl::Status PrintSamples(const Branch& branch) {
  for (const auto& step : branch.steps) {
    AKIN_RETURN_IF_ERROR(PrintSample(*step));
    for (const auto& inner : step->branches()) AKIN_RETURN_IF_ERROR(PrintSamples(*inner));
  }
  return absl::OkStatus();
}

}  // namespace akin::cleanse
