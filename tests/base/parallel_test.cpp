#include "base/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace detport {
namespace {

/// Each task waits for the others, so this returns only if so many threads take part.
void meet(int threads) {
  const ThreadScope scope(threads);
  std::atomic<int> arrived = 0;
  parallel_for(threads, [&](std::int64_t, int) {
    ++arrived;
    while (arrived < threads) std::this_thread::yield();
  });
}

TEST(ParallelFor, RunsEachTaskOnceForEachOfSeveralCallers) {
  const auto call = [](int threads) {
    const ThreadScope scope(threads);
    for (int count = 0; count < 200; ++count) {
      for (const auto run : {parallel_for, parallel_by_shares}) {
        std::vector<int> calls(count);
        run(count, [&](std::int64_t index, int worker) {
          EXPECT_LT(worker, threads);
          EXPECT_EQ(current_threads(), count > 1 ? 1 : threads);
          ++calls[index];
        });
        ASSERT_EQ(calls, std::vector(count, 1));
      }
    }
  };
  const std::jthread other(call, 2);
  call(5);
  call(3);
}

TEST(ParallelByShares, StartsEachThreadOnItsOwnRun) {
  const ThreadScope scope(3);
  std::vector<std::int64_t> firsts(3, -1);
  std::atomic<int> arrived = 0;
  parallel_by_shares(30, [&](std::int64_t index, int worker) {
    if (firsts[worker] >= 0) return;
    firsts[worker] = index;
    for (++arrived; arrived < 3;) std::this_thread::yield();
  });
  EXPECT_EQ(firsts, (std::vector<std::int64_t>{0, 10, 20}));
}

TEST(ParallelFor, RethrowsAndWorksAgain) {
  const ThreadScope scope(3);
  EXPECT_THROW(parallel_for(50, [](std::int64_t, int) { throw std::range_error("task"); }), std::range_error);
  EXPECT_EQ(current_threads(), 3);
  meet(3);
}

TEST(ParallelFor, HasThreadsAfterAFork) {
  meet(3);
  const auto in_child = [] {
    meet(3);
    _exit(7);
  };
  EXPECT_EXIT(in_child(), ::testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace detport
