// Isolation.cpp - Runs code that may crash or hang in a process of its own.

#include "tools/check/Isolation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace IGC::check {

void limitTime(unsigned Seconds) { alarm(Seconds); }

[[noreturn]] static void runChild(function_ref<std::string()> Work, int Pipe) {
  sys::Process::PreventCoreFiles();
  // Handlers of LLVM's or a sanitizer's would hide which signal it was.
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM})
    std::signal(Signal, SIG_DFL);
  raw_fd_ostream(Pipe, /*shouldClose=*/true) << Work() << '.';
  outs().flush();
  _exit(0);
}

absl::StatusOr<std::string> runIsolated(function_ref<std::string()> Work) {
  outs().flush();
  int Pipe[2];
  pid_t Child = pipe(Pipe) ? -1 : fork();
  if (Child < 0)
    return absl::UnavailableError("could not start: " + sys::StrError());
  if (Child == 0) {
    close(Pipe[0]);
    runChild(Work, Pipe[1]);
  }

  close(Pipe[1]);
  SmallString<0> Answer;
  consumeError(sys::fs::readNativeFileToEOF(Pipe[0], Answer));
  close(Pipe[0]);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return absl::DeadlineExceededError("did not finish in time");
  if (WIFSIGNALED(Status))
    return absl::AbortedError(std::string("crashed (") +
                              strsignal(WTERMSIG(Status)) + ")");
  // The final dot tells an empty answer from an early exit.
  if (WEXITSTATUS(Status) || Answer.empty())
    return absl::AbortedError("exited with status " +
                              std::to_string(WEXITSTATUS(Status)));
  return Answer.str().drop_back().str();
}

} // namespace IGC::check
