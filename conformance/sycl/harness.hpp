// The harness of the SYCL test programs. A program is one file that includes this and defines TESTs.
//
//   PROGRAM [--device TEXT] [--timeout SECONDS] [--in-process] [--list] [FILTER...]
//
// Each case runs in a process forked before any use of SYCL, so it meets a fresh runtime, can set
// environment variables first, and cannot take other cases down. --in-process is for debuggers.
#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

#define UNIFIED_RUNTIME (__LIBSYCL_MAJOR_VERSION >= 8)

#define TEST(name)                                                           \
  static void name();                                                        \
  [[maybe_unused]] static const bool name##_added = test::add(#name, &name); \
  static void name()

#define CHECK(...) ((__VA_ARGS__) ? void() : test::fail("line ", __LINE__, ": not true: " #__VA_ARGS__))

// The values are equal, or no further apart than an optional third argument.
#define CHECK_EQ(actual, ...) test::check_equal(__LINE__, #actual, actual, __VA_ARGS__)

// CHECK_EACH(values, count, expected[, tolerance]) is CHECK_EQ(values[i], expected(i)) for each i.
#define CHECK_EACH(values, ...) test::check_each(__LINE__, #values, values, __VA_ARGS__)

namespace test {

struct Case {
  std::string name;
  std::function<void()> body;
};

inline std::vector<Case> cases;
inline std::string device_text = "Syclone";
inline unsigned timeout_seconds = 120;
constexpr int skipped_status = 77;

inline bool add(std::string name, std::function<void()> body) {
  cases.push_back({std::move(name), std::move(body)});
  return true;
}

template <typename... Parts>
std::string text(const Parts &...parts) {
  std::ostringstream stream;
  stream.precision(17);
  auto write = [&](const auto &part) {
    // Unary plus prints 8-bit integers as numbers.
    if constexpr (std::is_integral_v<std::decay_t<decltype(part)>>) {
      stream << +part;
    } else {
      stream << part;
    }
  };
  (write(parts), ...);
  return stream.str();
}

inline bool contains(const std::string &whole, const std::string &part) {
  return whole.find(part) != std::string::npos;
}

struct Skipped {
  std::string reason;
};

template <typename... Parts>
[[noreturn]] void skip(const Parts &...reason) {
  throw Skipped{text(reason...)};
}

template <typename... Parts>
[[noreturn]] void fail(const Parts &...reason) {
  throw std::runtime_error(text(reason...));
}

// NaN matches NaN. The expected value is converted to the actual one's type.
template <typename T, typename Expected>
bool matches(const T &actual, const Expected &expected, double tolerance) {
  const T wanted = static_cast<T>(expected);
  if constexpr (std::is_convertible_v<T, double>) {
    if (std::isnan(double(actual)) && std::isnan(double(wanted))) return true;
    if (tolerance > 0 && std::abs(double(actual) - double(wanted)) <= tolerance) return true;
  }
  return actual == wanted;
}

template <typename T, typename Expected>
void check_equal(int line, const std::string &what, const T &actual, const Expected &expected,
                 double tolerance = 0) {
  if (!matches(actual, expected, tolerance)) {
    fail("line ", line, ": ", what, " is ", actual, ", expected ", static_cast<T>(expected));
  }
}

template <typename Values, typename Expected>
void check_each(int line, const char *what, const Values &values, size_t count, Expected expected,
                double tolerance = 0) {
  for (size_t i = 0; i < count; ++i) {
    const auto wanted = expected(i);
    if (!matches(values[i], wanted, tolerance)) {
      check_equal(line, text(what, "[", i, "]"), values[i], wanted, tolerance);
    }
  }
}

// The sycl::exception that `action` must throw.
template <typename Action>
sycl::exception thrown_by(Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    return error;
  }
  fail("expected a sycl::exception, and none was thrown");
}

inline std::string describe(const sycl::device &device) {
  return device.get_info<sycl::info::device::name>() + " [" +
         device.get_platform().get_info<sycl::info::platform::name>() + "]";
}

// The device under test. A GPU can appear on two platforms, so one that takes our kernels comes first.
inline sycl::device device() {
  const auto kernels = sycl::get_kernel_ids();
  std::vector<sycl::device> named;
  for (const auto &candidate : sycl::device::get_devices()) {
    if (!contains(describe(candidate), device_text)) continue;
    auto runs = [&](const sycl::kernel_id &kernel) { return sycl::is_compatible({kernel}, candidate); };
    if (std::any_of(kernels.begin(), kernels.end(), runs)) return candidate;
    named.push_back(candidate);
  }
  if (named.empty()) {
    fail("no device has \"", device_text, "\" in its name or its platform's: use `syclone run`, or --device");
  }
  return named.front();
}

// A queue on the device under test, whose asynchronous errors fail the case.
inline sycl::queue queue(const sycl::property_list &properties = {}) {
  auto rethrow = [](sycl::exception_list errors) {
    for (const auto &error : errors) std::rethrow_exception(error);
  };
  return sycl::queue(device(), rethrow, properties);
}

#define REQUIRE_ASPECT(name) \
  (test::device().has(sycl::aspect::name) ? void() : test::skip("the device lacks aspect::" #name))

// A USM allocation that is freed at the end of its scope. Kernels capture the pointer from `get()`.
template <typename T>
using Allocation = std::unique_ptr<T[], std::function<void(T *)>>;

template <typename T>
Allocation<T> allocate(sycl::queue &queue, size_t count, sycl::usm::alloc kind = sycl::usm::alloc::device) {
  T *pointer = sycl::malloc<T>(count, queue, kind);
  if (!pointer) fail("could not allocate ", count * sizeof(T), " bytes");
  auto release = [queue](T *allocation) mutable {
    queue.wait();
    sycl::free(allocation, queue);
  };
  return {pointer, release};
}

// What `source` holds once the queue's work is done.
template <typename T>
std::vector<T> download(sycl::queue &queue, const T *source, size_t count) {
  std::vector<T> values(count);
  queue.wait_and_throw();
  queue.memcpy(values.data(), source, count * sizeof(T)).wait_and_throw();
  return values;
}

// Runs a case here. The result is a process's exit status.
inline int status_of(const std::function<void()> &body) {
  try {
    body();
    return 0;
  } catch (const Skipped &skipped) {
    std::cout << skipped.reason << std::endl;
    return skipped_status;
  } catch (const std::exception &error) {
    std::cout << error.what() << std::endl;
    return 1;
  }
}

struct Outcome {
  int status;          // 128 + N after signal N
  std::string output;  // stdout and stderr together
};

// Runs `body` in a forked process that exits normally, under the time limit.
inline Outcome in_child(const std::function<void()> &body) {
  std::fflush(nullptr);
  const int log = memfd_create("output", 0);
  const pid_t child = log < 0 ? -1 : fork();
  if (child < 0) fail("could not start a process: ", std::strerror(errno));
  if (child == 0) {
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    alarm(timeout_seconds);
    std::exit(status_of(body));
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child) fail("lost a process: ", std::strerror(errno));
  std::string output(lseek(log, 0, SEEK_END), '\0');
  if (pread(log, output.data(), output.size(), 0) < 0) fail("lost its output: ", std::strerror(errno));
  close(log);
  if (WIFEXITED(status)) return {WEXITSTATUS(status), output};
  const int signal = WTERMSIG(status);
  const std::string cause = signal == SIGALRM ? text("over ", timeout_seconds, " s") : strsignal(signal);
  return {128 + signal, text(output, "killed: ", cause, "\n")};
}

// What `body` prints in a process of its own. Call it before the case's first use of SYCL.
inline std::string output_of(const std::function<void()> &body) {
  const Outcome outcome = in_child(body);
  if (outcome.status == skipped_status) skip(outcome.output);
  if (outcome.status != 0) fail(outcome.output);
  return outcome.output;
}

inline int run(const std::vector<Case> &chosen, bool in_process) {
  auto attempt = [&](const std::function<void()> &body) {
    return in_process ? Outcome{status_of(body), ""} : in_child(body);
  };
  const Outcome found = attempt([] { std::cout << text("Device: ", describe(device()), "\n"); });
  std::cout << found.output;
  if (found.status != 0) return 1;

  int passed = 0, failed = 0, skipped = 0;
  for (const auto &[name, body] : chosen) {
    const Outcome outcome = attempt(body);
    const bool was_skipped = outcome.status == skipped_status;
    ++(outcome.status == 0 ? passed : was_skipped ? skipped : failed);
    std::cout << (outcome.status == 0 ? "ok    " : was_skipped ? "skip  " : "FAIL  ") << name << "\n";
    std::istringstream lines(outcome.output);
    for (std::string line; std::getline(lines, line);) {
      if (!line.empty()) std::cout << "        " << line << "\n";
    }
  }
  std::cout << passed << " passed, " << failed << " failed, " << skipped << " skipped" << std::endl;
  return failed != 0;
}

}  // namespace test

int main(int argc, char **argv) {
  bool list = false, in_process = false;
  std::vector<std::string> filters;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--device" && i + 1 < argc) {
      test::device_text = argv[++i];
    } else if (argument == "--timeout" && i + 1 < argc && std::atoi(argv[i + 1]) > 0) {
      test::timeout_seconds = std::atoi(argv[++i]);
    } else if (argument == "--in-process") {
      in_process = true;
    } else if (argument == "--list") {
      list = true;
    } else if (argument[0] != '-') {
      filters.push_back(argument);
    } else {
      std::cerr << "usage: " << argv[0]
                << " [--device TEXT] [--timeout SECONDS] [--in-process] [--list] [FILTER...]\n";
      return 2;
    }
  }

  std::vector<test::Case> chosen;
  for (const auto &each : test::cases) {
    auto names_it = [&](const std::string &filter) { return test::contains(each.name, filter); };
    if (filters.empty() || std::any_of(filters.begin(), filters.end(), names_it)) chosen.push_back(each);
  }
  if (chosen.empty()) {
    std::cerr << "no case matches: --list shows their names\n";
    return 2;
  }
  if (!list) return test::run(chosen, in_process);
  for (const auto &each : chosen) std::cout << each.name << "\n";
}
