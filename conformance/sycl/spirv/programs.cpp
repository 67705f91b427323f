// What a program has besides code: its ranges, constants, output and modules.
#include <array>
#include <cassert>
#include <filesystem>

#include "compare.hpp"

namespace experimental = sycl::ext::oneapi::experimental;
using State = sycl::bundle_state;

struct Settings {
  uint8_t shift;
  std::array<int16_t, 3> weights;
  sycl::float2 scale;
  uint64_t mask;
};
constexpr sycl::specialization_id<bool> negate(false);
constexpr sycl::specialization_id<int8_t> turns(2);
constexpr sycl::specialization_id<int64_t> bias(-1);
constexpr sycl::specialization_id<Settings> settings(Settings{1, {1, 2, 3}, {0.5f, 2.f}, ~0ull});

class Specialized;
class Writer;
class Reader;

namespace {

// Each work-item adds a fingerprint of all that it can ask to its own mark.
template <int Dimensions, typename Launch, typename Expected>
void check_census(sycl::queue &queue, sycl::range<Dimensions> range, Launch launch, Expected expected) {
  const size_t count = range.size(), margin = 1024;
  auto marks = test::allocate<uint32_t>(queue, count + margin);
  queue.memset(marks.get(), 0, (count + margin) * sizeof(uint32_t)).wait();
  launch(marks.get());
  const auto results = test::download(queue, marks.get(), count + margin);
  sycl::id<Dimensions> id;
  for (size_t i = 0; i < count + margin; ++i) {
    if (results[i] != (i < count ? expected(id) : 0)) test::fail("item ", i, " of ", count, " has wrong ids");
    for (int axis = Dimensions - 1; axis >= 0 && ++id[axis] == range[axis]; --axis) id[axis] = 0;
  }
}

template <int Dimensions, typename... Answers>
uint32_t fingerprint(const Answers &...answers) {
  uint64_t sum = 1;
  for (int axis = 0; axis < Dimensions; ++axis) ((sum = sum * 1000003 + answers[axis]), ...);
  return sum % 0xfffffffb + 1;
}

template <int Dimensions>
void check_range(sycl::queue &queue, sycl::range<Dimensions> range) {
  auto launch = [&](uint32_t *marks) {
    queue.parallel_for(range, [=](sycl::item<Dimensions> item) {
      marks[item.get_linear_id()] += fingerprint<Dimensions>(item.get_id(), item.get_range());
    });
  };
  check_census(queue, range, launch, [&](auto id) { return fingerprint<Dimensions>(id, range); });
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
void check_nd_range(sycl::queue &queue, sycl::range<3> groups, sycl::range<3> local, sycl::id<3> offset) {
  const sycl::range<3> global = groups * local;
  auto launch = [&](uint32_t *marks) {
    queue.parallel_for(sycl::nd_range(global, local, offset), [=](sycl::nd_item<3> item) {
      marks[item.get_global_linear_id()] += fingerprint<3>(
          item.get_global_id(), item.get_local_id(), item.get_group().get_group_id(), item.get_offset(),
          item.get_global_range(), item.get_local_range(), item.get_group_range());
    });
  };
  check_census(queue, global, launch, [&](sycl::id<3> id) {
    return fingerprint<3>(id + offset, id % local, id / local, offset, global, local, groups);
  });
}
#pragma clang diagnostic pop

int64_t evaluate(bool negated, int8_t count, int64_t offset, const Settings &chosen, int64_t value) {
  for (int turn = 0; turn < count; ++turn) value = (value << chosen.shift) + chosen.weights[turn % 3];
  value = (value & chosen.mask) + offset + int(chosen.scale.x() * 8 + chosen.scale.y());
  return negated ? -value : value;
}

[[gnu::noinline]] void require_below(size_t value, size_t limit) {
  (void)value, (void)limit;
  assert(value < limit && "100% \"sure\"");
}

}  // namespace

TEST(awkward_ranges_keep_their_ids_and_sizes) {
  sycl::queue queue = test::queue();
  for (size_t count : {1, 257, 65537}) check_range(queue, sycl::range(count));
  for (sycl::range<2> range : {sycl::range(131, 1031), {1000003, 1}, {2, 65537}}) check_range(queue, range);
  for (sycl::range<3> range : {sycl::range(67, 3, 263), {70001, 1, 3}, {1, 300007, 1}, {263, 269, 1}}) {
    check_range(queue, range);
  }
}

TEST(large_ranges_keep_their_ids_and_sizes) {
  sycl::queue queue = test::queue();
  if (!queue.get_device().is_gpu()) test::skip("only on a GPU does a thread take several work-items");
  for (size_t count : {1 << 24, 13000027}) check_range(queue, sycl::range(count));
  for (sycl::range<2> range : {sycl::range(2048, 4864), {2903, 3001}}) check_range(queue, range);
}

// GPUs take 65,535 groups along their two slow axes.
TEST(folded_grids_keep_their_ids_and_sizes) {
  sycl::queue queue = test::queue();
  check_nd_range(queue, {2, 3, 5}, {2, 1, 3}, {0, 0, 0});
  check_nd_range(queue, {65536, 1, 1}, {1, 1, 1}, {0, 0, 0});
  check_nd_range(queue, {1, 65537, 3}, {2, 1, 1}, {7, 8, 9});
  check_nd_range(queue, {70001, 2, 1}, {1, 3, 1}, {1000000, 0, 5});
}

TEST(specialization_constants_of_every_kind_take_their_values) {
  sycl::queue queue = test::queue();
  auto output = test::allocate<int64_t>(queue, 1);
  auto result_of = [&](const std::function<void(sycl::handler &)> &prepare) {
    queue.submit([&](sycl::handler &handler) {
      prepare(handler);
      handler.single_task<Specialized>([output = output.get(), start = 77](sycl::kernel_handler kernel) {
        *output =
            evaluate(kernel.get_specialization_constant<negate>(),
                     kernel.get_specialization_constant<turns>(), kernel.get_specialization_constant<bias>(),
                     kernel.get_specialization_constant<settings>(), start);
      });
    });
    return test::download(queue, output.get(), 1)[0];
  };
  const Settings usual{1, {1, 2, 3}, {0.5f, 2.f}, ~0ull},
      other{7, {-300, 20, 1}, {-1.25f, 64.f}, 0xffff0000ffff};
  auto input =
      sycl::get_kernel_bundle<State::input>(queue.get_context(), {sycl::get_kernel_id<Specialized>()});
  input.set_specialization_constant<negate>(true);
  input.set_specialization_constant<turns>(5);
  input.set_specialization_constant<bias>(1ll << 50);
  input.set_specialization_constant<settings>(other);
  const auto built = sycl::build(input);
  CHECK_EQ(result_of([&](sycl::handler &handler) { handler.use_kernel_bundle(built); }),
           evaluate(true, 5, 1ll << 50, other, 77));
  CHECK_EQ(result_of([](sycl::handler &) {}), evaluate(false, 2, -1, usual, 77));
}

TEST(modules_are_compiled_apart_and_linked) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  auto compiled = [&](sycl::kernel_id kernel) {
    return sycl::compile(
        sycl::get_kernel_bundle<State::input>(queue.get_context(), {queue.get_device()}, {kernel}));
  };
  const auto writer = compiled(sycl::get_kernel_id<Writer>());
  CHECK(!writer.has_kernel<Reader>());
  const auto linked = sycl::link({writer, compiled(sycl::get_kernel_id<Reader>())});
  auto memory = test::allocate<float>(queue, 1);
  queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(linked);
    handler.single_task<Writer>([value = memory.get()] { *value = 9; });
  });
  queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(linked);
    // DPC++ gives a kernel with a requirement a module of its own.
    handler.single_task<Reader>([value = memory.get()]()
                                    [[sycl::reqd_work_group_size(1)]] { *value = std::scalbn(*value, 2); });
  });
  CHECK_EQ(test::download(queue, memory.get(), 1)[0], 36);
}

TEST(printf_formats_every_kind_of_value) {
  const std::string output = test::output_of([] {
    REQUIRE_ASPECT(fp64);
    sycl::queue queue = test::queue();
    queue.single_task([small = int8_t(-3), large = uint64_t(-2), real = 2.5f, precise = -1e100] {
      experimental::printf("%d|%5u|%-4x|%#o|%hhu|%hd|%c|100%%\n", small, 42u, 255, 8, small, -2, 'z');
      experimental::printf("%lu|%ld|%lx|%.2f|%+e|%g\n", large, int64_t(large), large, real, precise, 0.125);
      experimental::printf("\"quotes\" \\ */ ?\?/ \xc3\xa9\t%s|%6s\n", "text", "%d");
    });
    queue.wait_and_throw();
  });
  // Intel's device may print a warning first.
  CHECK_EQ(output.substr(test::on_syclone() ? 0 : output.find("-3|")),
           "-3|   42|ff  |010|253|-2|z|100%\n"
           "18446744073709551614|-2|fffffffffffffffe|2.50|-1.000000e+100|0.125\n"
           "\"quotes\" \\ */ ?\?/ \xc3\xa9\ttext|    %d\n");
}

TEST(a_failed_assertion_names_its_place_while_others_wait_at_a_barrier) {
  const test::Outcome outcome = test::in_child([] {
    sycl::queue queue = test::queue();
    queue.parallel_for(sycl::nd_range<1>(128, 64), [](sycl::nd_item<1> item) {
      require_below(item.get_global_id(0), 127);
      sycl::group_barrier(item.get_group());
    });
    queue.wait_and_throw();
  });
  for (const char *part : {"programs.cpp", "require_below", "value < limit && \"100% \\\"sure\\\"\""}) {
    if (!test::contains(outcome.output, part)) test::fail("expected ", part, " in: ", outcome.output);
  }
  CHECK(outcome.status == 1 || outcome.status == 128 + SIGABRT);
}

TEST(a_kernel_that_cannot_be_compiled_says_why) {
  std::string folder = std::filesystem::temp_directory_path() / "syclone-XXXXXX";
  CHECK(mkdtemp(folder.data()));
  std::filesystem::create_symlink("/bin/false", folder + "/g++");
  for (const char *variable : {"PATH", "SYCLONE_CACHE_DIR"}) setenv(variable, folder.c_str(), true);
  const test::Outcome outcome = test::in_child([] {
    sycl::queue queue = test::queue();
    if (test::contains(test::describe(queue.get_device()), "Syclone Host"))
      return check_range(queue, sycl::range(1));
    test::skip("only the host backend runs a compiler from PATH");
  });
  std::filesystem::remove_all(folder);
  if (outcome.status == test::skipped_status) test::skip(outcome.output);
  CHECK(outcome.status == 1 && test::contains(outcome.output, "the C++ compiler failed"));
}
