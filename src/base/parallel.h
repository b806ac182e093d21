#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace detport {

/// The processors that this process may use: those of its affinity mask, and no more than its container allows.
int available_threads();

/// What a user's count of threads means: zero stands for available_threads().
int threads_for(int asked);

/// The threads that parallel_for would use if it were called now, from this thread.
int current_threads();

/// Sets the number of threads for work started from this thread, until the scope ends.
class ThreadScope {
 public:
  /// Zero asks for available_threads(). Fails on a number out of range.
  explicit ThreadScope(int threads);
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

 private:
  int previous_;
};

using IndexedTask = std::function<void(std::int64_t index, int worker)>;

/// Calls task(index, worker) for each index below `count`, in any order. `worker` is below current_threads() and
/// belongs to one thread, so it can select scratch memory. The first exception is rethrown once all have stopped.
void parallel_for(std::int64_t count, const IndexedTask& task);

/// Likewise, for tasks of one size. Each thread starts on a run of indices of its own, and then helps with the others.
/// So it mostly gets the same part of a map from layer to layer, which is still in its own caches.
void parallel_by_shares(std::int64_t count, const IndexedTask& task);

/// The processors' worth of time that Linux's control groups, of version 1 or 2, allow a process, rounded up; zero if
/// they set no limit. `membership` is the process's list of groups, and `root` is where they are mounted.
int processor_quota(const std::string& membership, const std::string& root);

}  // namespace detport
