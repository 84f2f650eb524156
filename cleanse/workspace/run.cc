#include "cleanse/workspace/run.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "base/out_of_memory.h"

namespace akin::workspace {

Run::Run(Task task, Client client, Reservation space) : task_(std::move(task)) {
  session_.progress.Stop();  // The server's terminal is not the user's.
  thread_ = std::jthread([this, client = std::move(client),
                          space = std::move(space)](const std::stop_token& stop) mutable {
    Work(client, stop, std::move(space));
  });
}

void Run::Work(const Client& client, const std::stop_token& stop, Reservation space) {
  const absl::Status status = CatchOutOfMemory([&] {
    end_.outcome = Perform(task_, {client, stop, session_, space});
    return end_.outcome.status();
  });
  const auto rename = [&](std::string text) {
    if (task_.reference) text = task_.reference->file->Rename(text);
    return task_.input.file->Rename(text);
  };
  if (status.ok()) {
    space_.emplace(std::move(space));
  } else {
    end_.outcome = absl::Status(status.code(), rename(std::string(status.message())));
  }
  end_.notes = rename(std::string(absl::StripAsciiWhitespace(session_.notes)));
  end_.elapsed = std::chrono::steady_clock::now() - session_.started;
  ended_ = true;
}

}  // namespace akin::workspace
