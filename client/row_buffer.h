// Rows that wait for their answers.

#ifndef AKIN_CLIENT_ROW_BUFFER_H_
#define AKIN_CLIENT_ROW_BUFFER_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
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

 private:
  std::string text_;
  std::vector<size_t> offsets_ = {0};
  std::vector<bool> nulls_;
  size_t size_ = 0;
};

// Carries batches from the thread that sends them to the thread that receives their answers. It
// holds few, which keeps the sender from running ahead and memory constant.
class BatchQueue {
 public:
  // Waits for room. False once the queue is closed.
  bool Push(RowBuffer batch);
  // Does not wait: a batch is pushed before it is sent, so it is here before its answers.
  std::optional<RowBuffer> Pop();
  void Close();

 private:
  static constexpr size_t kCapacity = 4;

  std::mutex mutex_;
  std::condition_variable room_;
  std::deque<RowBuffer> batches_;
  bool closed_ = false;
};

}  // namespace akin

#endif  // AKIN_CLIENT_ROW_BUFFER_H_
