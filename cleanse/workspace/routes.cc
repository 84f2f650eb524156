#include "cleanse/workspace/routes.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "base/background.h"
#include "base/status.h"
#include "cleanse/run/search.h"
#include "cleanse/workspace/registry.h"
#include "cleanse/workspace/requests.h"
#include "cleanse/workspace/run.h"

namespace akin::workspace {
namespace {

using http::Exchange;
using http::ValueOf;

constexpr uint64_t kMostUploadBytes = uint64_t{256} << 20;
constexpr uint64_t kMostWorkspaceBytes = uint64_t{2} << 30;
constexpr uint64_t kMostRequestBytes = 64 << 10;
// Of files, and apart from them, of runs.
constexpr size_t kMostItems = 200;
constexpr std::chrono::hours kKeptUnused{8};
constexpr size_t kMostPageRows = 500;
// A page shows no more of a cell. A download has all of it.
constexpr size_t kMostShownCellBytes = 2000;

absl::Status Reply(Exchange& exchange, const Json& body) {
  return exchange.Send(http::kJson, body.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json ShownCells(const std::vector<std::string_view>& cells) {
  Json shown = Json::array();
  for (const std::string_view cell : cells) {
    shown.push_back(std::string(cell.substr(0, kMostShownCellBytes)) +
                    (cell.size() > kMostShownCellBytes ? "…" : ""));
  }
  return shown;
}

Json DescribeResult(const Result& result) {
  Json bins = Json::array();
  for (const Result::Bin& bin : result.histogram()) {
    bins.push_back({{"answers", bin.answers}, {"expected_wrong", bin.expected_wrong}});
  }
  return {{"header", result.header()}, {"row_count", result.size()}, {"histogram", bins}};
}

absl::Status SendFile(Exchange& exchange, const FileHandle& file) {
  std::string part(256 << 10, '\0');
  while (const size_t size = std::fread(part.data(), 1, part.size(), file.get())) {
    AKIN_RETURN_IF_ERROR(exchange.Write("application/octet-stream", {part.data(), size}));
  }
  return std::ferror(file.get()) == 0 ? absl::OkStatus() : SystemError("read", "the result");
}

class Workspace {
 public:
  explicit Workspace(Options where) : where_(std::move(where)) {}

  absl::Status AddFile(Exchange& exchange) {
    const std::string name(ValueOf(exchange.request.query, "name"));
    AKIN_ASSIGN_OR_RETURN(
        const auto file,
        Upload::Receive(name, [&] { return exchange.Read(); }, Reservation(quota_)));
    AKIN_ASSIGN_OR_RETURN(const std::string id, files_.Add(OwnerOf(exchange), file));
    return Reply(
        exchange,
        {{"id", id}, {"name", name}, {"bytes", file->bytes()}, {"sheets", file->sheets()}});
  }

  absl::Status RemoveFile(Exchange& exchange) {
    files_.Remove(OwnerOf(exchange), IdOf(exchange));
    return absl::OkStatus();
  }

  absl::Status ShowPreview(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const Json body, BodyOf(exchange));
    AKIN_ASSIGN_OR_RETURN(const auto table, ReadUploadedTable(body, FilesOf(exchange)));
    const absl::StatusOr<Preview> preview = PreviewOf(table, exchange.request.caller.cancelled);
    AKIN_RETURN_IF_ERROR(table.file->Rename(preview.status()));
    Json rows = Json::array();
    for (size_t i = 0; i < preview->first_rows.size(); ++i) {
      rows.push_back(ShownCells(preview->first_rows[i].Cells()));
    }
    return Reply(exchange, {{"header", preview->header},
                            {"rows", rows},
                            {"row_count", preview->row_count},
                            {"notes", preview->notes}});
  }

  absl::Status ShowKinds(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const Json body, BodyOf(exchange));
    AKIN_ASSIGN_OR_RETURN(const auto table, ReadUploadedTable(body.at("table"), FilesOf(exchange)));
    const auto kinds = DetectKinds(Client(exchange.request.open_channel()), table,
                                   body.at("columns").get<std::vector<std::string>>());
    AKIN_RETURN_IF_ERROR(table.file->Rename(kinds.status()));
    return Reply(exchange, {{"kinds", *kinds}});
  }

  absl::Status StartRun(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const Json body, BodyOf(exchange));
    AKIN_ASSIGN_OR_RETURN(Task task, ReadTask(body, FilesOf(exchange)));
    const auto run = std::make_shared<Run>(std::move(task), Client(exchange.request.open_channel()),
                                           Reservation(quota_));
    AKIN_ASSIGN_OR_RETURN(const std::string id, runs_.Add(OwnerOf(exchange), run));
    return Reply(exchange, {{"id", id}});
  }

  absl::Status RemoveRun(Exchange& exchange) {
    runs_.Remove(OwnerOf(exchange), IdOf(exchange));
    return absl::OkStatus();
  }

  absl::Status ShowRun(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const auto run, runs_.Find(OwnerOf(exchange), IdOf(exchange)));
    const Run::End* const end = run->end();
    if (end == nullptr) {
      const auto [activity, done, total] = run->progress();
      return Reply(
          exchange,
          {{"state", "running"}, {"activity", activity}, {"done", done}, {"total", total}});
    }
    if (const absl::Status& failure = end->outcome.status(); !failure.ok()) {
      return Reply(exchange, {{"state", "failed"},
                              {"code", absl::StatusCodeToString(failure.code())},
                              {"message", std::string(failure.message())}});
    }
    Json reply = {{"state", "done"},
                  {"seconds", end->elapsed.count()},
                  {"notes", end->notes},
                  {"command", run->task().Command(where_)},
                  {"output_stem", run->task().OutputStem()}};
    if (const auto& result = end->outcome->result) reply["result"] = DescribeResult(*result);
    if (const auto& difference = end->outcome->difference) {
      reply["difference"] = {{"inserted", difference->inserted()},
                             {"updated", difference->updated()},
                             {"removed", difference->removed()},
                             {"unchanged", difference->unchanged()}};
    }
    return Reply(exchange, reply);
  }

  absl::Status ShowRows(Exchange& exchange) {
    const http::Fields& query = exchange.request.query;
    AKIN_ASSIGN_OR_RETURN(const auto result, ResultOf(exchange));
    AKIN_ASSIGN_OR_RETURN(const Result::Filter filter, ReadFilter(query, *result));
    AKIN_ASSIGN_OR_RETURN(const size_t offset, ReadCount(query, "offset", 0, 0, result->size()));
    AKIN_ASSIGN_OR_RETURN(const size_t limit, ReadCount(query, "limit", 100, 1, kMostPageRows));
    const auto selection = result->Select(filter);
    Json rows = Json::array();
    std::vector<std::string_view> cells;
    for (size_t i = offset; i < std::min(offset + limit, selection->size()); ++i) {
      const uint32_t row = (*selection)[i];
      result->GetCells(row, filter.accept_percent, cells);
      const v1::Verdict verdict = result->VerdictOf(row, filter.accept_percent);
      rows.push_back({{"number", row + 1},
                      {"verdict", std::string(cleanse::VerdictText(verdict))},
                      {"cells", ShownCells(cells)}});
    }
    return Reply(exchange, {{"total", selection->size()}, {"rows", rows}});
  }

  absl::Status Download(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const auto result, ResultOf(exchange));
    AKIN_ASSIGN_OR_RETURN(const int accept, ReadAccept(exchange.request.query));
    const std::string format(ValueOf(exchange.request.query, "format"));
    if (format != "xlsx" && format != "csv") return Invalid("format: give xlsx or csv.");
    AKIN_ASSIGN_OR_RETURN(auto folder, TemporaryFolder::Create());
    const std::string path = folder->PathOf("result." + format);
    AKIN_RETURN_IF_ERROR(result->Save(path, accept));
    const FileHandle file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (file == nullptr) return SystemError("read", "the result");
    folder.reset();  // The file keeps no name while a slow client reads it.
    return SendFile(exchange, file);
  }

 private:
  static const std::string& OwnerOf(const Exchange& exchange) {
    return exchange.request.caller.authorization;
  }
  static std::string_view IdOf(const Exchange& exchange) {
    return ValueOf(exchange.request.path, "id");
  }

  static absl::StatusOr<Json> BodyOf(Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const std::string text, exchange.ReadAll());
    return absl::StatusOr<Json>(absl::in_place, Json::parse(text));
  }

  FindUpload FilesOf(const Exchange& exchange) {
    return [this, &exchange](const std::string& id) { return files_.Find(OwnerOf(exchange), id); };
  }

  absl::StatusOr<std::shared_ptr<const Result>> ResultOf(const Exchange& exchange) {
    AKIN_ASSIGN_OR_RETURN(const auto run, runs_.Find(OwnerOf(exchange), IdOf(exchange)));
    const Run::End* const end = run->end();
    if (end == nullptr || !end->outcome.ok() || end->outcome->result == nullptr) {
      return absl::FailedPreconditionError("the run has no rows to show. Ask for its state.");
    }
    return std::shared_ptr<const Result>(run, end->outcome->result.get());
  }

  void RemoveUnused() {
    const auto since = std::chrono::steady_clock::now() - kKeptUnused;
    runs_.RemoveUnusedSince(since);
    files_.RemoveUnusedSince(since);
  }

  const Options where_;
  const std::shared_ptr<Quota> quota_ = std::make_shared<Quota>(kMostWorkspaceBytes);
  Registry<Upload> files_{"file", kMostItems};
  Registry<Run> runs_{"result", kMostItems};
  PeriodicTask sweeper_{[this](const auto& /*stopping*/) { RemoveUnused(); }};
};

}  // namespace

std::vector<http::Route> Routes(Options where) {
  const auto workspace = std::make_shared<Workspace>(std::move(where));
  // Whatever needs more than the matching right is a call of the service, which checks that.
  const auto route = [&](const char* method, const char* path,
                         absl::Status (Workspace::*handler)(Exchange&), uint64_t body_bytes = 0) {
    const auto handle = [workspace, handler](Exchange& exchange) {
      try {
        return std::invoke(handler, *workspace, exchange);
      } catch (const Json::exception& /*error*/) {
        return Invalid("the request is not what the console sends. Reload the page.");
      }
    };
    return http::Route{method, path, Right::kMatching, body_bytes, handle};
  };
  return {route("POST", "/console/files", &Workspace::AddFile, kMostUploadBytes),
          route("DELETE", "/console/files/{id}", &Workspace::RemoveFile),
          route("POST", "/console/preview", &Workspace::ShowPreview, kMostRequestBytes),
          route("POST", "/console/kinds", &Workspace::ShowKinds, kMostRequestBytes),
          route("POST", "/console/runs", &Workspace::StartRun, kMostRequestBytes),
          route("GET", "/console/runs/{id}", &Workspace::ShowRun),
          route("DELETE", "/console/runs/{id}", &Workspace::RemoveRun),
          route("GET", "/console/runs/{id}/rows", &Workspace::ShowRows),
          route("GET", "/console/runs/{id}/download", &Workspace::Download)};
}

}  // namespace akin::workspace
