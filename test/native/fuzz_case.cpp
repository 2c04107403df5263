#include "fuzz_case.h"

#include <algorithm>

namespace stridewise::testing {
namespace {

struct Header {
  uint8_t form;
  uint8_t placement;
  uint8_t threads;
  uint8_t bufferCount;
  uint32_t wordCount;
};

struct BufferHeader {
  uint32_t size;
  uint32_t patternSize;
};

// Fewer than `count` if the bytes run out.
template <class T>
std::vector<T> take(std::span<const uint8_t>& bytes, size_t count) {
  std::vector<T> values(std::min(count, bytes.size() / sizeof(T)));
  const size_t size = values.size() * sizeof(T);
  std::copy_n(bytes.data(), size, reinterpret_cast<uint8_t*>(values.data()));
  bytes = bytes.subspan(size);
  return values;
}

template <class T>
T takeOne(std::span<const uint8_t>& bytes) {
  const std::vector<T> values = take<T>(bytes, 1);
  return values.empty() ? T{} : values[0];
}

template <class T>
void append(std::vector<uint8_t>& bytes, const T* values, size_t count = 1) {
  const auto* first = reinterpret_cast<const uint8_t*>(values);
  bytes.insert(bytes.end(), first, first + count * sizeof(T));
}

}  // namespace

FuzzCase FuzzCase::from(std::span<const uint8_t> bytes) {
  const auto header = takeOne<Header>(bytes);
  FuzzCase read{static_cast<Form>(header.form % 2),
                static_cast<Placement>(header.placement % kPlacementCount),
                header.threads % 2 == 1,
                take<double>(bytes, header.wordCount),
                {}};
  read.buffers.resize(std::min<size_t>(header.bufferCount, kMaxBuffers));
  for (BufferContents& buffer : read.buffers) {
    const auto [size, patternSize] = takeOne<BufferHeader>(bytes);
    buffer = {std::min(size, kMaxBufferBytes), take<uint8_t>(bytes, patternSize)};
  }
  return read;
}

std::vector<uint8_t> FuzzCase::bytes() const {
  std::vector<uint8_t> bytes;
  const Header header{static_cast<uint8_t>(form), static_cast<uint8_t>(placement), hasTwoThreads,
                      static_cast<uint8_t>(buffers.size()), static_cast<uint32_t>(words.size())};
  append(bytes, &header);
  append(bytes, words.data(), words.size());
  for (const auto& [size, pattern] : buffers) {
    const BufferHeader sizes{size, static_cast<uint32_t>(pattern.size())};
    append(bytes, &sizes);
    append(bytes, pattern.data(), pattern.size());
  }
  return bytes;
}

}  // namespace stridewise::testing
