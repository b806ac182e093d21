#include "kernels/buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace detport::kernels {
namespace {

constexpr std::align_val_t kLineAlignment{kLineFloats * sizeof(float)};
constexpr std::size_t kHugePage = kMappedFloats * sizeof(float);

bool is_mapped(std::size_t size) { return size >= kMappedFloats; }
std::size_t mapped_bytes(std::size_t size) { return round_up(size * sizeof(float), kHugePage); }

float* allocate(std::size_t size) {
  const std::size_t bytes = size * sizeof(float);
  if (!is_mapped(size)) return static_cast<float*>(::operator new(bytes, kLineAlignment));
  const std::size_t mapped = mapped_bytes(size) + kHugePage;
  void* memory = ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  std::byte* start = static_cast<std::byte*>(memory) + before;
  if (before > 0) ::munmap(memory, before);
  ::munmap(start + mapped_bytes(size), kHugePage - before);
#ifdef MADV_HUGEPAGE
  ::madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);  // In time, Linux would fill up a last one too.
#endif
  return reinterpret_cast<float*>(start);
}

}  // namespace

Buffer::Buffer(std::size_t size) : data_(allocate(size), Release{size}) {}

void Buffer::Release::operator()(float* data) const {
  if (is_mapped(size)) {
    ::munmap(data, mapped_bytes(size));
  } else {
    ::operator delete(data, kLineAlignment);
  }
}

float* Buffer::reserve(std::size_t size) {
  if (size > this->size() || !data_) {
    data_.reset();
    *this = Buffer(size);
  }
  return data();
}

float* thread_scratch(std::size_t size) {
  thread_local Buffer scratch;
  return scratch.reserve(size);
}

void return_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace detport::kernels
