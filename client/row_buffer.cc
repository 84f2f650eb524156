#include "client/row_buffer.h"

#include <utility>

#include "base/null.h"
#include "base/processor.h"

namespace akin {

void RowBuffer::Add(std::span<const std::string_view> row) {
  for (const std::string_view cell : row) {
    offsets_.push_back(text_.append(cell).size());
    nulls_.push_back(IsNull(cell));
  }
  ++size_;
}

void RowBuffer::PrefetchPlace(size_t row) const {
  PrefetchLine(&offsets_[row * ((offsets_.size() - 1) / size_)]);
}

void RowBuffer::PrefetchText(size_t row) const {
  PrefetchLine(text_.data() + offsets_[row * ((offsets_.size() - 1) / size_)]);
}

void RowBuffer::Get(size_t row, std::vector<std::string_view>& cells) const {
  const size_t width = (offsets_.size() - 1) / size_;
  cells.clear();
  for (size_t i = row * width; i < (row + 1) * width; ++i) {
    const std::string_view text(text_.data() + offsets_[i], offsets_[i + 1] - offsets_[i]);
    cells.push_back(nulls_[i] ? kNull : text);
  }
}

BatchWindow::Batches BatchWindow::Open() {
  const std::scoped_lock lock(mutex_);
  closed_ = false;
  return batches_;
}

void BatchWindow::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  room_.notify_one();
}

bool BatchWindow::AwaitRoom() {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [this] { return closed_ || batches_.size() < capacity_; });
  return !closed_;
}

void BatchWindow::Push(std::shared_ptr<const RowBuffer> batch) {
  const std::scoped_lock lock(mutex_);
  batches_.push_back(std::move(batch));
}

const RowBuffer* BatchWindow::Front() {
  const std::scoped_lock lock(mutex_);
  return batches_.empty() ? nullptr : batches_.front().get();
}

std::shared_ptr<const RowBuffer> BatchWindow::Pop() {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const RowBuffer> batch = std::move(batches_.front());
  batches_.pop_front();
  room_.notify_one();
  return batch;
}

void BatchWindow::PutBack(const Batches& batches) {
  const std::scoped_lock lock(mutex_);
  batches_.insert(batches_.begin(), batches.begin(), batches.end());
}

}  // namespace akin
