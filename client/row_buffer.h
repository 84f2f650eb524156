// Rows that wait for their answers.

#ifndef AKIN_CLIENT_ROW_BUFFER_H_
#define AKIN_CLIENT_ROW_BUFFER_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

// Copies of rows that all have the same number of cells.
class RowBuffer {
 public:
  void Add(std::span<const std::string_view> row);

  size_t size() const { return size_; }
  // The memory that the rows take.
  size_t bytes() const { return text_.size() + offsets_.size() * sizeof(size_t); }

  // Replaces the contents of `cells` with views that are valid until the next Add().
  void Get(size_t row, std::vector<std::string_view>& cells) const;
  // These start on what Get() will read: the first some time before the second.
  void PrefetchPlace(size_t row) const;
  void PrefetchText(size_t row) const;

 private:
  std::string text_;
  std::vector<size_t> offsets_ = {0};
  std::vector<bool> nulls_;
  size_t size_ = 0;
};

// The batches that have been sent and not wholly answered, shared by the thread that sends and the
// one that receives. Its capacity keeps the sender from running ahead, and memory constant.
class BatchWindow {
 public:
  using Batches = std::deque<std::shared_ptr<const RowBuffer>>;

  explicit BatchWindow(size_t capacity) : capacity_(capacity) {}

  // At the start of a stream, which must send these first.
  Batches Open();
  // At its end, to wake the sender.
  void Close();

  // False if it is closed.
  bool AwaitRoom();
  void Push(std::shared_ptr<const RowBuffer> batch);

  // Null if there is none: a batch is pushed before it is sent, so it is here before its answers.
  const RowBuffer* Front();
  std::shared_ptr<const RowBuffer> Pop();
  // Undoes the Pop() of each.
  void PutBack(const Batches& batches);

 private:
  const size_t capacity_;
  std::mutex mutex_;
  std::condition_variable room_;
  Batches batches_;
  bool closed_ = false;
};

}  // namespace akin

#endif  // AKIN_CLIENT_ROW_BUFFER_H_
