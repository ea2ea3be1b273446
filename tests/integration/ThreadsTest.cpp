// ThreadsTest.cpp - Threads that compile at once share nothing.
//
// The test has a process to itself, so that its threads also race to register
// the passes.

#include "tests/integration/Host.h"

#include "gtest/gtest.h"

#include <array>
#include <thread>

using namespace IGC::host;

namespace {

std::string compile(const std::string &Shader, bool UsesNewPassManager) {
  Compilation Job(Shader);
  if (UsesNewPassManager)
    Job.runNew("igc-pipeline");
  else
    Job.runLegacy("igc-pipeline");
  EXPECT_EQ(Job.Context.GetError(), "");
  return Job.getBytes();
}

TEST(ThreadsTest, EightThreadsGiveTheBytesOfOne) {
  constexpr unsigned NumThreads = 8, NumJobs = 12;
  const std::vector<std::string> Shaders = readShaders();
  auto GetShader = [&](unsigned Thread, unsigned Job) {
    return (Thread + Job) % Shaders.size();
  };

  std::array<std::array<std::string, NumJobs>, NumThreads> Outputs;
  std::array<std::thread, NumThreads> Threads;
  for (unsigned T = 0; T < NumThreads; ++T)
    Threads[T] = std::thread([&, T] {
      for (unsigned Job = 0; Job < NumJobs; ++Job)
        Outputs[T][Job] = compile(Shaders[GetShader(T, Job)], Job % 3 == 2);
    });
  for (std::thread &Thread : Threads)
    Thread.join();

  std::vector<std::string> Expected(Shaders.size());
  for (size_t I = 0; I < Shaders.size(); ++I)
    Expected[I] = compile(Shaders[I], /*UsesNewPassManager=*/false);
  for (unsigned T = 0; T < NumThreads; ++T)
    for (unsigned Job = 0; Job < NumJobs; ++Job)
      EXPECT_TRUE(Outputs[T][Job] == Expected[GetShader(T, Job)])
          << "thread " << T << ", job " << Job;
}

} // namespace
