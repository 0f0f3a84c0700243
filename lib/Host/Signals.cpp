// One handler serves every signal that ends a process. LLVM's own is not used,
// as it takes over ignored signals too, and lets the process survive SIGQUIT.

#include "fanfold/Host/Signals.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace fanfold {

/// A signal handler can reach nothing but a static.
struct SignalState {
  static SignalState &get() {
    static constinit SignalState state;
    return state;
  }

  [[noreturn]] void die(int number) const;
  void defer(int number);
  void onAlarm();
  void installHandlers();

  SignalCleanup *cleanups = nullptr;
  bool hasHandlers = false;
  volatile std::sig_atomic_t isDeferring = 0;
  volatile std::sig_atomic_t deferred = 0;
  volatile std::sig_atomic_t isOverdue = 0;
};

namespace {

/// After an interrupt, a stalled reader of standard output may hold the run up
/// for the first number of seconds. The run then has the second to save its
/// work.
constexpr unsigned readerPatience = 2;
constexpr unsigned savingPatience = 30;

void replaceByNull(int descriptor) {
  int null = open("/dev/null", O_RDWR);
  dup2(null, descriptor);
  close(null);
}

void handle(int number) {
  SignalState &state = SignalState::get();
  if (state.isDeferring != 0 &&
      (number == SIGINT || number == SIGTERM || number == SIGHUP))
    state.defer(number);
  else if (state.deferred != 0 && number == SIGALRM)
    state.onAlarm();
  else
    state.die(number);
}

} // namespace

void SignalState::die(int number) const {
  for (const SignalCleanup *each = cleanups; each; each = each->next)
    each->action();
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  _exit(128 + number);
}

/// A repeat is no sign of impatience: `timeout` sends each signal twice.
void SignalState::defer(int number) {
  if (deferred != 0)
    return;
  deferred = number;
  replaceByNull(STDIN_FILENO);
  alarm(readerPatience);
}

void SignalState::onAlarm() {
  if (isOverdue != 0)
    die(deferred);
  isOverdue = 1;
  replaceByNull(STDOUT_FILENO);
  replaceByNull(STDERR_FILENO);
  alarm(savingPatience);
}

void SignalState::installHandlers() {
  if (std::exchange(hasHandlers, true))
    return;
  struct sigaction ours{};
  ours.sa_handler = handle;
  sigfillset(&ours.sa_mask);
  for (int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGXCPU,
                     SIGUSR1, SIGUSR2, SIGABRT, SIGSEGV, SIGBUS}) {
    struct sigaction inherited{};
    if (sigaction(number, nullptr, &inherited) == 0 &&
        inherited.sa_handler == SIG_DFL)
      sigaction(number, &ours, nullptr);
  }
}

SignalCleanup::SignalCleanup(std::function<void()> action)
    : action(std::move(action)), next(SignalState::get().cleanups) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  SignalState::get().cleanups = this;
  SignalState::get().installHandlers();
}

SignalCleanup::~SignalCleanup() {
  SignalCleanup **link = &SignalState::get().cleanups;
  while (*link != this)
    link = &(*link)->next;
  *link = next;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

DeferredInterrupt::DeferredInterrupt() {
  SignalState::get().isDeferring = 1;
  SignalState::get().installHandlers();
}

DeferredInterrupt::~DeferredInterrupt() {
  SignalState &state = SignalState::get();
  state.isDeferring = 0;
  if (state.deferred != 0)
    state.die(state.deferred);
}

bool isInterrupted() { return SignalState::get().deferred != 0; }

} // namespace fanfold
