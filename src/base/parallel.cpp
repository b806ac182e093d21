#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/team.h"

namespace detport {
namespace {

thread_local int wanted_threads = 0;
thread_local bool is_in_task = false;

/// Indices that any thread may take, from the lowest on.
struct alignas(64) Share {
  std::atomic<std::int64_t> next = 0;
  std::int64_t end = 0;
};

void run_tasks(std::int64_t count, bool by_shares, const IndexedTask& task) {
  const int threads = count > 1 ? static_cast<int>(std::min<std::int64_t>(current_threads(), count)) : 1;
  if (threads == 1) {
    for (std::int64_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  std::vector<Share> shares(by_shares ? threads : 1);
  for (std::int64_t i = 0; i < std::ssize(shares); ++i) {
    shares[i].next = count * i / std::ssize(shares);
    shares[i].end = count * (i + 1) / std::ssize(shares);
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  share_with_team(threads, [&](int worker) {
    is_in_task = true;
    try {
      for (std::size_t i = 0; i < shares.size(); ++i) {
        Share& share = shares[(worker + i) % shares.size()];
        if (share.next >= share.end) continue;  // A read spares the line a journey between caches.
        for (std::int64_t index = share.next++; index < share.end; index = share.next++) task(index, worker);
      }
    } catch (...) {
      for (Share& share : shares) share.next = share.end;
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    is_in_task = false;
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

int available_threads() {
  static const int quota = processor_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  cpu_set_t allowed;
  const int processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : static_cast<int>(std::min<unsigned>(std::thread::hardware_concurrency(), CPU_SETSIZE));
  return quota > 0 ? std::min(quota, processors) : processors;
}

int threads_for(int asked) { return asked > 0 ? asked : available_threads(); }

int current_threads() { return is_in_task ? 1 : threads_for(wanted_threads); }

ThreadScope::ThreadScope(int threads) : previous_(wanted_threads) {
  constexpr int kMaxThreads = 1024;
  require(threads >= 0 && threads <= kMaxThreads, "the number of threads must be from 1 to {}", kMaxThreads);
  wanted_threads = threads_for(threads);
}

ThreadScope::~ThreadScope() { wanted_threads = previous_; }

void parallel_for(std::int64_t count, const IndexedTask& task) { run_tasks(count, false, task); }

void parallel_by_shares(std::int64_t count, const IndexedTask& task) { run_tasks(count, true, task); }

}  // namespace detport
