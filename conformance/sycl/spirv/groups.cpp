// What work-groups and sub-groups do together, for every type, operator and shape.
#include <array>
#include <numeric>

#include "compare.hpp"

namespace {

namespace oneapi = sycl::ext::oneapi;
using test::hash;

// The host's view of a group: the global ids of its work-items, in their order.
using Members = std::vector<uint32_t>;

struct Launch {
  std::vector<Members> work_groups, sub_groups;
  size_t width;
  std::vector<uint64_t> results;

  // Result number `column` of each member is `expected(members)` at its position.
  template <typename Expected>
  void check(const std::string &what, size_t column, bool in_sub_groups, Expected expected) const {
    for (const Members &members : in_sub_groups ? sub_groups : work_groups) {
      const auto wanted = expected(members);
      using T = typename decltype(wanted)::value_type;
      for (size_t i = 0; i < wanted.size(); ++i) {
        const test::Real actual = test::real(test::from_bits<T>(results[members[i] * width + column]));
        if (actual == test::real<T>(wanted[i])) continue;
        test::fail(what, " is ", actual, ", expected ", test::real<T>(wanted[i]), ", at ", i, " of a ",
                   in_sub_groups ? "sub" : "work", "-group of ", members.size());
      }
    }
  }

  // The same, where `expected(members, position)` gives one member's result.
  template <typename Expected>
  void check_each(const std::string &what, size_t column, bool in_sub_groups, Expected expected) const {
    check(what, column, in_sub_groups, [&](const Members &members) {
      std::vector<decltype(expected(members, 0))> wanted;
      for (size_t i = 0; i < members.size(); ++i) wanted.push_back(expected(members, i));
      return wanted;
    });
  }
};

// Runs `body(out, item, id)`, which records `width` results, in groups of several shapes, and calls
// `check` on each launch. The sizes leave whole, ragged and lone sub-groups at widths 32 and 64.
template <int Dimensions = 3, typename Body>
void in_every_shape(size_t width, Body body, const std::function<void(const Launch &)> &check) {
  sycl::queue queue = test::queue();
  const size_t most =
      std::min<size_t>(512, queue.get_device().get_info<sycl::info::device::max_work_group_size>());
  const std::array<size_t, 3> shapes[] = {{1, 1, 1},  {1, 1, 7}, {1, 1, 64},       {1, 1, 129},
                                          {1, 5, 10}, {3, 5, 7}, {2, 8, most / 16}};
  for (const auto &shape : shapes) {
    sycl::range<Dimensions> local, global;
    for (int axis = 0; axis < Dimensions; ++axis)
      global[axis] = 2 * (local[axis] = shape[3 - Dimensions + axis]);
    const size_t count = global.size();
    Launch launch{{}, {}, width + 1, {}};
    auto output = test::allocate<uint64_t>(queue, count * launch.width);
    queue.parallel_for(
        sycl::nd_range(global, local), [=, output = output.get()](sycl::nd_item<Dimensions> item) {
          const sycl::sub_group sub_group = item.get_sub_group();
          const uint32_t id = item.get_group_linear_id() * local.size() + item.get_local_linear_id();
          test::Recorder out{output + id * (width + 1)};
          body(out, item, id);
          out.same("", sycl::ushort4(sub_group.get_group_linear_id(), sub_group.get_group_linear_range(),
                                     sub_group.get_local_linear_id(), sub_group.get_local_linear_range())
                           .as<sycl::vec<uint64_t, 1>>());
        });
    launch.results = test::download(queue, output.get(), count * launch.width);

    // The device chooses its sub-groups. They must tile each work-group, in order.
    for (uint32_t id = 0; id < count; ++id) {
      auto place = [&](uint32_t of) {
        return sycl::bit_cast<std::array<uint16_t, 4>>(launch.results[of * launch.width + width]);
      };
      const auto [number, sub_groups, lane, lanes] = place(id);
      const bool first = id % local.size() == 0, last = (id + 1) % local.size() == 0;
      if (first) launch.work_groups.emplace_back();
      if (lane == 0) launch.sub_groups.emplace_back();
      CHECK_EQ(number, first ? 0 : place(id - 1)[0] + (lane == 0));
      CHECK_EQ(lane, launch.sub_groups.back().size());
      CHECK_EQ(lane + 1 == lanes, last || place(id + 1)[2] == 0);
      CHECK(!last || number + 1 == sub_groups);
      launch.work_groups.back().push_back(id);
      launch.sub_groups.back().push_back(id);
    }
    check(launch);
  }
}

template <typename T, typename Visit>
void for_each_operator(Visit visit) {
  if constexpr (std::is_same_v<T, bool>) {
    visit("logical_and", sycl::logical_and<T>()), visit("logical_or", sycl::logical_or<T>());
  } else {
    visit("plus", sycl::plus<T>()), visit("multiplies", sycl::multiplies<T>());
    visit("minimum", sycl::minimum<T>()), visit("maximum", sycl::maximum<T>());
    if constexpr (std::is_integral_v<T>) {
      visit("bit_and", sycl::bit_and<T>()), visit("bit_or", sycl::bit_or<T>());
      visit("bit_xor", sycl::bit_xor<T>());
    }
  }
}

// Values whose combination is exact in any order, and does not settle on a fixed point at once.
template <typename T, typename Operator>
T operand(uint64_t random, Operator) {
  auto is = [](auto other) { return std::is_same_v<Operator, decltype(other)>; };
  const bool rare = (random >> 40) % 29 == 0;
  if constexpr (std::is_same_v<T, bool>) {
    return rare == is(sycl::logical_or<T>());
  } else if constexpr (std::is_integral_v<T>) {
    const uint64_t bit = uint64_t(rare) << random % (8 * sizeof(T));
    if (is(sycl::bit_and<T>())) return ~bit;
    if (is(sycl::bit_or<T>())) return bit;
    // Signed numbers, and those that are promoted to them, must not overflow.
    if (is(sycl::multiplies<T>()))
      return T(std::is_unsigned_v<T> && sizeof(T) >= 4 ? random | 1 : rare ? -2 : 1);
    return is(sycl::plus<T>()) && std::is_signed_v<T> && sizeof(T) >= 4 ? T(random) >> 10 : T(random);
  } else {
    if (is(sycl::multiplies<T>())) return T(rare && random % 4 == 0 ? 2.f : random & 4 ? -1.f : 1.f);
    return T(is(sycl::plus<T>()) ? int(random % 7) - 3 : int(random % 2001) - 1000);
  }
}

template <typename T>
void check_reductions_and_scans() {
  size_t width = 0;
  for_each_operator<T>([&](auto...) { width += 6; });
  auto body = [](test::Recorder &out, sycl::nd_item<3> item, uint32_t id) {
    if constexpr (std::is_same_v<T, bool>) test::keep_apart();
    const uint64_t random = hash(id);
    for_each_operator<T>([&](const char *name, auto combine) {
      const T value = operand<T>(random, combine);
      auto over = [&](auto group) {
        out.same(name, sycl::reduce_over_group(group, value, combine));
        out.same(name, sycl::inclusive_scan_over_group(group, value, combine));
        out.same(name, sycl::exclusive_scan_over_group(group, value, combine));
      };
      over(item.get_group()), over(item.get_sub_group());
    });
  };
  in_every_shape(width, body, [](const Launch &launch) {
    size_t column = 0;
    for_each_operator<T>([&](const std::string &name, auto combine) {
      // One more than the members: the identity, and then the inclusive scan.
      auto scan = [&](const Members &members) {
        std::vector<T> running{sycl::known_identity_v<decltype(combine), T>};
        for (uint32_t id : members) running.push_back(combine(running.back(), operand<T>(hash(id), combine)));
        return running;
      };
      for (int part = 0; part < 6; ++part) {
        const int kind = part % 3;
        const char *kinds[] = {"the reduction by ", "the inclusive scan by ", "the exclusive scan by "};
        // Intel's device starts each later row of a work-group's bit_and scan from 1.
        if (name == "bit_and" && (part == 1 || part == 2) && !test::on_syclone()) continue;
        launch.check(kinds[kind] + name, column + part, part >= 3, [&](const Members &members) {
          std::vector<T> running = scan(members);
          if (kind == 0) return std::vector<T>(members.size(), running.back());
          running.erase(kind == 1 ? running.begin() : running.end() - 1);
          return running;
        });
      }
      column += 6;
    });
  });
}

template <typename Visit>
void for_each_moved_type(Visit visit) {
  visit(uint8_t()), visit(int16_t()), visit(float()), visit(uint64_t());
}

template <typename T>
T moved(uint32_t id) {
  return std::is_integral_v<T> ? T(hash(id)) : T(id);
}

template <int Dimensions>
void check_broadcasts_and_votes() {
  auto body = [](test::Recorder &out, sycl::nd_item<Dimensions> item, uint32_t id) {
    auto over = [&](auto group) {
      const uint32_t size = group.get_local_linear_range();
      for_each_moved_type([&](auto type) {
        out.same("", sycl::group_broadcast(group, moved<decltype(type)>(id), size * 2 / 3));
      });
      out.same("", sycl::any_of_group(group, id % 61 == 5));
      out.same("", sycl::all_of_group(group, id % 61 != 5));
    };
    over(item.get_group()), over(item.get_sub_group());
    const sycl::id<Dimensions> last = item.get_local_range() - 1;
    out.same("", sycl::group_broadcast(item.get_group(), sycl::uint3(1, 2, id), last).z());
  };
  in_every_shape<Dimensions>(13, body, [](const Launch &launch) {
    size_t column = 0;
    auto any = [](const Members &members, size_t) {
      return std::any_of(members.begin(), members.end(), [](uint32_t id) { return id % 61 == 5; });
    };
    for (bool sub : {false, true}) {
      for_each_moved_type([&](auto type) {
        launch.check_each("a broadcast", column++, sub, [](const Members &members, size_t) {
          return moved<decltype(type)>(members[members.size() * 2 / 3]);
        });
      });
      launch.check_each("any", column++, sub, any);
      launch.check_each("all", column++, sub,
                        [&](const Members &members, size_t) { return !any(members, 0); });
    }
    launch.check_each("the last's", column, false,
                      [](const Members &members, size_t) { return members.back(); });
  });
}

}  // namespace

TEST(collectives_of_bool) {
  if (!test::on_syclone()) test::skip("Intel's device has no logical scans");
  check_reductions_and_scans<bool>();
}
TEST(collectives_of_int8) { check_reductions_and_scans<int8_t>(); }
TEST(collectives_of_uint8) { check_reductions_and_scans<uint8_t>(); }
TEST(collectives_of_int16) { check_reductions_and_scans<int16_t>(); }
TEST(collectives_of_uint16) { check_reductions_and_scans<uint16_t>(); }
TEST(collectives_of_int32) { check_reductions_and_scans<int32_t>(); }
TEST(collectives_of_uint32) { check_reductions_and_scans<uint32_t>(); }
TEST(collectives_of_int64) { check_reductions_and_scans<int64_t>(); }
TEST(collectives_of_uint64) { check_reductions_and_scans<uint64_t>(); }
TEST(collectives_of_half) { REQUIRE_ASPECT(fp16), check_reductions_and_scans<sycl::half>(); }
TEST(collectives_of_float) { check_reductions_and_scans<float>(); }
TEST(collectives_of_double) { REQUIRE_ASPECT(fp64), check_reductions_and_scans<double>(); }

TEST(broadcasts_and_votes_in_1_dimension) { check_broadcasts_and_votes<1>(); }
TEST(broadcasts_and_votes_in_2_dimensions) { check_broadcasts_and_votes<2>(); }
TEST(broadcasts_and_votes_in_3_dimensions) { check_broadcasts_and_votes<3>(); }

TEST(shuffles_and_ballots_move_values_between_lanes) {
  auto body = [](test::Recorder &out, sycl::nd_item<3> item, uint32_t id) {
    const sycl::sub_group group = item.get_sub_group();
    const uint32_t lane = group.get_local_linear_id(), lanes = group.get_local_linear_range();
    for_each_moved_type([&](auto zero) {
      const auto value = moved<decltype(zero)>(id);
      // What comes from beyond the ends is unspecified.
      auto record = [&](uint32_t source, auto result) { out.same("", source < lanes ? result : zero); };
      record(0, sycl::select_from_group(group, value, hash(id) % lanes));
      record(lane + 3, sycl::shift_group_left(group, value, 3));
      record(lane - 2, sycl::shift_group_right(group, value, 2));
      record(lane ^ 5, sycl::permute_group_by_xor(group, value, 5));
    });
    uint64_t ballot = 0;
    oneapi::group_ballot(group, hash(id) & 1).extract_bits(ballot);
    out.same("", ballot);
  };
  in_every_shape(17, body, [](const Launch &launch) {
    size_t column = 0;
    for_each_moved_type([&](auto zero) {
      for (int kind = 0; kind < 4; ++kind) {
        launch.check_each(
            test::text("shuffle ", kind), column++, true, [&](const Members &members, size_t lane) {
              const size_t sources[] = {hash(members[lane]) % members.size(), lane + 3, lane - 2, lane ^ 5};
              return sources[kind] < members.size() ? moved<decltype(zero)>(members[sources[kind]]) : zero;
            });
      }
    });
    launch.check_each("the ballot", column, true, [](const Members &members, size_t) {
      uint64_t bits = 0;
      for (size_t lane = 0; lane < members.size(); ++lane) bits |= (hash(members[lane]) & 1) << lane;
      return bits;
    });
  });
}

TEST(sub_groups_of_one_work_group_may_take_different_paths) {
  auto body = [](test::Recorder &out, sycl::nd_item<3> item, uint32_t id) {
    const sycl::sub_group group = item.get_sub_group();
    uint32_t sum = 0;
    for (uint32_t turns = sycl::group_broadcast(group, id) % 5; turns > 0; --turns) {
      sum += sycl::reduce_over_group(group, id, sycl::plus<>());
      sycl::group_barrier(group);
    }
    out.same("", sum);
    out.same("", sycl::reduce_over_group(item.get_group(), id, sycl::maximum<>()));
  };
  in_every_shape(2, body, [](const Launch &launch) {
    launch.check_each("the sum", 0, true, [](const Members &members, size_t) {
      return members[0] % 5 * std::accumulate(members.begin(), members.end(), 0u);
    });
    launch.check_each("the last", 1, false, [](const Members &members, size_t) { return members.back(); });
  });
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
TEST(whole_sub_groups_move_blocks_and_split_into_fixed_parts) {
  REQUIRE_ASPECT(ext_oneapi_fixed_size_group);
  sycl::queue queue = test::queue();
  constexpr size_t count = 256;
  std::vector<uint32_t> numbers(2 * count + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  auto memory = test::allocate<uint32_t>(queue, numbers.size());
  queue.copy(numbers.data(), memory.get(), numbers.size()).wait();
  queue.parallel_for(sycl::nd_range<1>(count, 128), [memory = memory.get()](sycl::nd_item<1> item) {
    const sycl::sub_group group = item.get_sub_group();
    const auto block =
        sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::yes>(
            memory + 2 * (item.get_global_id(0) - group.get_local_linear_id()));
    const sycl::uint2 pair = group.load<2>(block);
    const auto four = oneapi::experimental::get_fixed_size_group<4>(group);
    group.store<2>(block,
                   sycl::uint2(pair.y(), sycl::inclusive_scan_over_group(four, pair.x(), sycl::plus<>())));
    if (item.get_global_id(0) == 0) memory[2 * count] = group.get_local_linear_range();
  });
  const auto results = test::download(queue, memory.get(), numbers.size());
  CHECK_EACH(results, 2 * count, [lanes = results.back()](size_t i) {
    const size_t terms = i % 4 + 1;
    return i / lanes % 2 ? terms * (i - lanes) - terms * (terms - 1) / 2 : i + lanes;
  });
}
#pragma clang diagnostic pop

TEST(ballot_groups_combine_the_lanes_that_agree) {
  REQUIRE_ASPECT(ext_oneapi_ballot_group);
  auto body = [](test::Recorder &out, sycl::nd_item<3> item, uint32_t id) {
    const auto group = oneapi::experimental::get_ballot_group(item.get_sub_group(), hash(id) & 1);
    out.same("", uint32_t(group.get_local_linear_id()));
    out.same("", sycl::inclusive_scan_over_group(group, id, sycl::plus<>()));
  };
  in_every_shape(2, body, [](const Launch &launch) {
    for (int column = 0; column < 2; ++column) {
      launch.check_each(column ? "the scan" : "the id", column, true,
                        [&](const Members &members, size_t lane) {
                          uint32_t sum = column ? 0 : -1;
                          for (size_t i = 0; i <= lane; ++i) {
                            if ((hash(members[i]) ^ hash(members[lane])) % 2 == 0)
                              sum += column ? members[i] : 1;
                          }
                          return sum;
                        });
    }
  });
}
