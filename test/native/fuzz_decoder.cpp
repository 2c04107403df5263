// The libFuzzer target: runs one instruction as a job would. Every limit is in CPU time, so that a
// busy machine changes no verdict.

#include <sanitizer/common_interface_defs.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "fuzz_case.h"
#include "op_list.h"
#include "placed_buffers.h"
#include "runtime/threads.h"

namespace stridewise::testing {
namespace {

// An instruction is cancelled after one tick, and has hung if it goes on for five seconds.
constexpr int kTickMicros = 25'000;
constexpr int kTicksToHang = 200;
// A broadcast operand can ask for years of honest work.
constexpr double kMaxElementsToFinish = 1 << 18;

const FuzzCase* current = nullptr;
std::atomic<bool> isCancelled;
std::atomic<int> ticks;

struct Tally {
  int64_t inputs = 0;
  int64_t accepted = 0;
  int64_t huge = 0;
  std::vector<int64_t> acceptedByOp = std::vector<int64_t>(allOps().size());
};

const Op* opOf(const Parsed& instruction) {
  const bool exists = instruction.op >= 0 && instruction.op < static_cast<double>(allOps().size());
  return exists ? &opTable().at(instruction.op) : nullptr;
}

void printCurrent() {
  const std::optional<Parsed> instruction = current ? current->instruction() : std::nullopt;
  if (!instruction || opOf(*instruction) == nullptr) return;
  std::fprintf(stderr, "Instruction: %s (", std::string(opOf(*instruction)->name).c_str());
  for (const double param : instruction->params) std::fprintf(stderr, " %.17g", param);
  std::fprintf(stderr, " )\n");
  for (size_t index = 0; index < instruction->operands.size(); ++index) {
    const Operand& operand = instruction->operands[index];
    std::fprintf(stderr, "  %s %s in buffer %zu from byte %g, length:stride",
                 index < instruction->outputCount ? "output" : "input",
                 kDTypeNames[static_cast<int>(operand.dtype)], operand.buffer, operand.begin);
    for (const Axis& axis : operand.axes)
      std::fprintf(stderr, " %.0f:%.0f", axis.length, axis.stride);
    std::fprintf(stderr, "\n");
  }
}

void callEveryTick(void (*handler)(int)) {
  const timeval period{0, handler == SIG_IGN ? 0 : kTickMicros};
  const itimerval timer{period, period};
  std::signal(SIGPROF, handler);
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void watchForHang(int) {
  isCancelled = true;
  if (++ticks < kTicksToHang) return;
  std::fprintf(stderr, "ERROR: the instruction hangs\n");
  std::abort();
}

bool isAccepted(const FuzzCase& input, void (*onTick)(int)) {
  const PlacedBuffers buffers(input);
  const JobScope job(isCancelled);
  isCancelled = false;
  ticks = 0;
  setThreadLimit(input.hasTwoThreads ? 2 : 1);
  callEveryTick(onTick);
  bool hasRun = true;
  try {
    if (input.form == Form::kShort) {
      runShort(input.words, buffers.all());
    } else {
      runInstruction(input.words, buffers.all());
    }
  } catch (...) {
    // As the addon does. It ends the process on an exception of any other type.
    currentFault();
    hasRun = false;
  }
  callEveryTick(SIG_IGN);
  return hasRun;
}

// Runs the first tick of the work, in a process that can be ended at any point.
void startInChild(FuzzCase input) {
  input.hasTwoThreads = false;
  const pid_t child = fork();
  if (child == 0) {
    isAccepted(input, [](int) { _exit(0); });
    _exit(0);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) std::abort();
}

double cpuSeconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    seconds += static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
  }
  return seconds;
}

void report(const Tally& tally) {
  int64_t reached = 0;
  for (size_t code = 0; code < allOps().size(); ++code) {
    reached += tally.acceptedByOp[code] > 0 ? 1 : 0;
    if (tally.acceptedByOp[code] > 0) continue;
    std::printf("Never ran: %s\n", std::string(allOps()[code]->name).c_str());
  }
  std::printf("%.0f s of CPU time, %ld inputs: %ld ran to the end, and %ld huge ones were begun.\n",
              cpuSeconds(), tally.inputs, tally.accepted, tally.huge);
  std::printf("%ld of %zu ops ran to the end with elements to write.\n", reached, allOps().size());
  std::fflush(stdout);
}

// Returns whether the case is quick enough to keep.
bool fuzz(const FuzzCase& input, Tally& tally) {
  const std::optional<Parsed> instruction = input.instruction();
  const auto isHuge = [](const Operand& operand) { return operand.size() > kMaxElementsToFinish; };
  if (instruction && std::ranges::any_of(instruction->operands, isHuge)) {
    // A fork costs as much as a hundred small instructions, so most of these are left out.
    if (input.placement == Placement::kHeap) {
      ++tally.huge;
      startInChild(input);
    }
    return false;
  }
  if (isAccepted(input, watchForHang) && instruction) {
    ++tally.accepted;
    if (!instruction->operands.empty() && instruction->operands[0].size() > 0) {
      ++tally.acceptedByOp[static_cast<size_t>(instruction->op)];
    }
  }
  return !isCancelled;
}

void stopWhenTimeIsUp(const Tally& tally) {
  static const char* const seconds = std::getenv("STRIDEWISE_FUZZ_SECONDS");
  if (seconds == nullptr || tally.inputs % 256 != 0 || cpuSeconds() < std::atof(seconds)) return;
  report(tally);
  std::raise(SIGUSR1);  // Asks libFuzzer to finish.
}

}  // namespace
}  // namespace stridewise::testing

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" void __asan_on_error() { stridewise::testing::printCurrent(); }

extern "C" void __ubsan_on_report() { stridewise::testing::printCurrent(); }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace stridewise::testing;
  static Tally tally;
  const FuzzCase input = FuzzCase::from({data, size});
  current = &input;
  const bool isKept = fuzz(input, tally);
  current = nullptr;
  ++tally.inputs;
  stopWhenTimeIsUp(tally);
  return isKept ? 0 : -1;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
