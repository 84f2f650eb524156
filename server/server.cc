#include "server/server.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <iterator>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "base/out_of_memory.h"
#include "server/catalog/catalog.h"
#include "server/config/ports.h"
#include "server/grpc/listener.h"
#include "server/grpc/tls.h"
#include "server/http/api/routes.h"
#include "server/http/core/router.h"
#include "server/http/transport/listener.h"
#include "server/service/api_service.h"
#include "server/telemetry/log.h"

namespace akin {

class Server::Impl {
 public:
  explicit Impl(const ServerOptions& options) : options_(options), tokens_(options.tokens) {}

  ~Impl() {
    if (!loader_.request_stop()) return;
    const std::scoped_lock lock(mutex_);
    const bool was_ready = ready_;
    SetReady(false);
    Log(Level::kInfo, "stopping");
    if (was_ready) std::this_thread::sleep_for(options_.drain);
    if (http_) http_->Stop();  // Its grace runs alongside that of gRPC.
  }

  absl::Status Start(std::vector<http::Route> routes) {
    AKIN_ASSIGN_OR_RETURN(ports_, PlanPorts(options_));
    AKIN_ASSIGN_OR_RETURN(certificates_, Certificates::Load(options_.tls));
    AKIN_RETURN_IF_ERROR(tokens_.Load());
    AKIN_RETURN_IF_ERROR(OpenStore());
    api_.emplace(Resources{.catalog = catalog_.get(),
                           .metrics = &metrics_,
                           .threads = threads(),
                           .limits = options_.limits},
                 tokens_, ports_.own_user_only);
    AKIN_RETURN_IF_ERROR(Listen());
    if (ports_.http) AKIN_RETURN_IF_ERROR(ListenForHttp(std::move(routes)));
    if (!ports_.listens()) {
      api_->SetLoaded();
      service_->SetServing(true);
      return absl::OkStatus();
    }
    LogFields fields = {{"address", address()}};
    if (ports_.http) fields.emplace_back("http", http_url());
    if (ports_.health) fields.emplace_back("health", ports_.health->ToString());
    if (ports_.metrics) fields.emplace_back("metrics", ports_.metrics->ToString());
    Log(Level::kInfo, fmt::format("listening on {}", ports_.service ? address() : http_url()),
        fields);
    loader_ = std::jthread([this](const std::stop_token& stop) { Load(stop); });
    return absl::OkStatus();
  }

  std::string address() const { return ports_.service ? ports_.service->ToString() : ""; }
  std::string http_url() const {
    if (!ports_.http) return "";
    return fmt::format("{}://{}", certificates_ ? "https" : "http", ports_.http->ToString());
  }
  Listener& service() { return *service_; }

 private:
  int threads() const { return static_cast<int>(options_.threads); }

  absl::Status OpenStore() {
    if (options_.data_dir.empty()) return absl::OkStatus();
    CatalogOptions options;
    options.data_dir = options_.data_dir;
    options.sources = options_.sources;
    options.declared = options_.declared;
    options.store.threads = threads();
    options.store.replica = options_.replica;
    if (!ports_.listens()) {
      options.access = options_.read_only ? Store::Access::kRead : Store::Access::kWrite;
    }
    options.store.on_failure = [this](const std::string& index, const absl::Status& failure) {
      Warn(index, At(fmt::format("the index \"{}\" was not compacted", index), failure));
    };
    options.on_problem = std::bind_front(&Impl::Warn, this);
    AKIN_ASSIGN_OR_RETURN(catalog_, IndexCatalog::Open(std::move(options)));
    return absl::OkStatus();
  }

  void Warn(const std::string& index, const absl::Status& problem) const {
    if (problem.ok()) return Log(Level::kInfo, "an index is in step again", {{"index", index}});
    const std::string message(problem.message());
    Log(Level::kWarning, "an index has a problem", {{"index", index}, {"error", message}});
    if (options_.warn) options_.warn(message);
  }

  absl::Status Listen() {
    if (ports_.metrics) {
      AKIN_ASSIGN_OR_RETURN(metrics_server_,
                            metrics_.Expose(*ports_.metrics, [this] { return Gauges(); }));
    }
    if (ports_.health) {
      health_.emplace(nullptr, ports_.health, std::chrono::seconds(0));
      AKIN_RETURN_IF_ERROR(health_->Start(ServerCredentials(nullptr)));
    }
    service_.emplace(&*api_, ports_.service, options_.grace);
    return service_->Start(ServerCredentials(certificates_.get()));
  }

  absl::Status ListenForHttp(std::vector<http::Route> routes) {
    in_process_.emplace(&*api_, no_port_, std::chrono::seconds(0));
    AKIN_RETURN_IF_ERROR(in_process_->Start(ServerCredentials(nullptr)));
    std::ranges::move(http::ApiRoutes(*api_, tokens_, options_.http), std::back_inserter(routes));
    routes.push_back({"GET", "/health", std::nullopt, 0, [this](http::Exchange& exchange) {
                        if (!ready_)
                          return absl::UnavailableError("the server is starting or stopping.");
                        return exchange.Send(http::kJson, "{\"status\":\"SERVING\"}\n");
                      }});
    router_.emplace(std::move(routes), options_.http, *api_, metrics_,
                    std::bind_front(&Listener::InProcessChannel, &*in_process_));
    http_.emplace(std::bind_front(&http::Router::Serve, &*router_), options_, certificates_.get());
    return At("--http", http_->Start(*ports_.http));
  }

  std::vector<std::string> IndexNames() const {
    return catalog_ == nullptr ? std::vector<std::string>() : catalog_->store().Names();
  }

  void Load(const std::stop_token& stop) {
    const Work work{threads(), [&] { return stop.stop_requested(); }};
    for (const std::string& name : IndexNames()) {
      const absl::Status loaded =
          CatchOutOfMemory([&] { return catalog_->store().Get(name, work).status(); });
      if (stop.stop_requested()) return;
      if (loaded.ok()) continue;
      Log(Level::kError, "an index did not load, and the others serve without it",
          {{"index", name}, {"error", std::string(loaded.message())}});
    }
    if (catalog_ != nullptr) catalog_->Start();
    while (catalog_ != nullptr && !catalog_->Ready()) {
      if (stop.stop_requested()) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    api_->SetLoaded();
    const std::scoped_lock lock(mutex_);
    if (stop.stop_requested()) return;
    SetReady(true);
    Log(Level::kInfo, "ready");
  }

  void SetReady(bool ready) {
    ready_ = ready;
    service_->SetServing(ready);
    if (health_) health_->SetServing(ready);
    if (in_process_) in_process_->SetServing(ready);
  }

  std::vector<Gauge> Gauges() {
    std::vector<Gauge> gauges = {{"akin_ready", "1 if health is SERVING.", ready_ ? 1.0 : 0.0}};
    for (const auto& [kind, label] :
         {std::pair(CallKind::kLookup, "lookup"), std::pair(CallKind::kBulk, "bulk"),
          std::pair(CallKind::kAdmin, "admin")}) {
      gauges.push_back({"akin_calls_running", "Calls that are running.",
                        static_cast<double>(api_->Running(kind)), "kind", label});
    }
    for (const std::string& name : IndexNames()) {
      const auto add = [&](const char* metric, const char* help, auto value) {
        gauges.push_back({metric, help, static_cast<double>(value), "index", name});
      };
      const absl::StatusOr<Manifest> manifest = catalog_->store().Describe(name);
      add("akin_index_readable", "0 if the index's description cannot be read.", manifest.ok());
      if (!manifest.ok()) continue;
      add("akin_index_rows", "Rows in the index.", manifest->row_count);
      add("akin_index_version", "The version that answers.", manifest->version);
      add("akin_index_bytes", "What the index takes on disk.", catalog_->store().BytesOnDisk(name));
      add("akin_index_pending_changes", "Changes that await compaction.", manifest->pending());
      if (const std::optional<double> lag = catalog_->LagSeconds(name)) {
        add("akin_index_lag_seconds", "Since it was known to agree with its source.", *lag);
      }
    }
    return gauges;
  }

  // Each member may use those before it, and so is destroyed first.
  const ServerOptions options_;
  Ports ports_;
  std::optional<Endpoint> no_port_;
  std::unique_ptr<Certificates> certificates_;
  Tokens tokens_;
  Metrics metrics_;
  std::unique_ptr<IndexCatalog> catalog_;
  std::optional<ApiService> api_;
  std::mutex mutex_;  // Keeps a server that has begun to stop from turning ready.
  std::atomic<bool> ready_ = false;
  std::jthread loader_;  // Once it is asked to stop, it leaves the listeners alone.
  std::shared_ptr<void> metrics_server_;
  std::optional<Listener> health_;
  // For http::Request::open_channel. It has no port, so its callers are this process's own user.
  std::optional<Listener> in_process_;
  std::optional<http::Router> router_;
  std::optional<http::Listener> http_;
  std::optional<Listener> service_;
};

Server::Server(const ServerOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Server::~Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options,
                                                      std::vector<http::Route> routes) {
  std::unique_ptr<Server> server(new Server(options));
  AKIN_RETURN_IF_ERROR(server->impl_->Start(std::move(routes)));
  return server;
}

std::string Server::address() const { return impl_->address(); }
std::string Server::http_url() const { return impl_->http_url(); }

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return impl_->service().InProcessChannel();
}

}  // namespace akin
