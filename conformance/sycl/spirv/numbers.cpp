// Integers of every width, their built-ins, and conversions between all the number types.
#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>

#include "compare.hpp"

namespace {

using sycl::half;
using sycl::ext::oneapi::bfloat16;
using test::only_if;
using test::real;
using test::Real;
using Mode = sycl::rounding_mode;

template <typename T>
Real saturated(Real value) {
  return std::clamp(value, real(std::numeric_limits<T>::lowest()), real(std::numeric_limits<T>::max()));
}

template <typename T>
T high_half(T x, T y) {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  return T(Wide(x) * Wide(y) >> 8 * sizeof(T));
}

template <typename T, typename Out>
void integer_operations(Out &out, const test::Operands<uint64_t> &in, int shift) {
  using U = std::make_unsigned_t<T>;
  constexpr int bits = 8 * sizeof(T);
  // The special values of 64 bits hold those of the narrower types at one end or the other.
  const T x = in.x >> shift, y = in.y >> shift, z = in.z >> shift;
  const T divisor = y == 0 || (y == T(-1) && x == std::numeric_limits<T>::min()) ? 3 : y;
  const int count = U(y) % bits;
  SAME(T(x / divisor)), SAME(T(x % divisor)), SAME(T(x / 7)), SAME(T(x >> count)), SAME(x < y), SAME(x >= y);
  SAME(int64_t(x)), SAME(sycl::max(x, y)), SAME(sycl::min(x, y));
  IS(sycl::clamp(x, std::min(y, z), std::max(y, z)), std::clamp(x, std::min(y, z), std::max(y, z)));
  IS(U(sycl::abs(x)), only_if(x != std::numeric_limits<T>::min(), std::abs(real(x))));
  IS(U(sycl::abs_diff(x, y)),
     only_if(std::abs(real(x) - y) <= real(std::numeric_limits<T>::max()), std::abs(real(x) - y)));
  IS(sycl::add_sat(x, y), saturated<T>(real(x) + y));
  IS(sycl::sub_sat(x, y), saturated<T>(real(x) - y));
  // Intel's device saturates wide numbers towards the wrong end.
  IS(sycl::mad_sat(x, y, z),
     only_if(test::on_syclone() || bits < 32, saturated<T>(std::fma(real(x), real(y), real(z)))));
  IS(sycl::hadd(x, y), T((__int128(x) + y) >> 1));
  IS(sycl::rhadd(x, y), T((__int128(x) + y + 1) >> 1));
  IS(sycl::mul_hi(x, y), high_half(x, y));
  IS(sycl::mad_hi(x, y, z), T(U(high_half(x, y)) + U(z)));
  if constexpr (bits < 64) IS(sycl::upsample(x, U(y)), std::ldexp(real(x), bits) + U(y));
  if constexpr (bits == 32)
    SAME(sycl::mul24(T(x >> 17), T(y >> 17))), SAME(sycl::mad24(T(x >> 17), T(y >> 17), T(z >> 2)));

  // SPIR-V has one instruction for both signs of the rest.
  if constexpr (std::is_unsigned_v<T>) {
    SAME(T(x + y)), SAME(T(x - y)), SAME(T(1u * x * y)), SAME(T(-x)), SAME(T(1u * x << count));
    SAME(T((x & y) | (~x ^ z))), SAME(sycl::bitselect(x, y, z));
    // Wrapping survives what an optimiser would assume of signed numbers.
    using S = std::make_signed_t<T>;
    SAME(S(x + 1) > S(x)), SAME(S(S(1u * x * 4) / 4)), SAME(S(-x) < 0);
    IS(sycl::clz(x), x ? bits - 1 - std::ilogb(real(x)) : bits);
    IS(sycl::ctz(x), x ? __builtin_ctzll(x) : bits);
    IS(sycl::popcount(x), __builtin_popcountll(x));
    IS(sycl::rotate(x, y), T(uint64_t(x) << count | x >> (bits - count) % bits));
    // LLVM turns these into intrinsics, which reach SPIR-V as helper functions or imports.
    SAME(T(count ? uint64_t(x) << count | z >> (bits - count) : x)), SAME(T(x > y ? x - y : 0));
    SAME(__builtin_bswap64(x)), SAME(__builtin_clzll(x | 1));
  }
}

template <typename T>
void check_integers() {
  test::compare(test::operands<uint64_t>(), [](auto &out, test::Operands<uint64_t> in) {
    const int shift = in.n % 2 ? 0 : 64 - 8 * sizeof(T);
    integer_operations<T>(out, in, shift);
    integer_operations<std::make_unsigned_t<T>>(out, in, shift);
  });
}

// A conversion to an integer is defined only where the result fits.
template <typename To>
test::Exact converted(Real value, Mode mode) {
  if constexpr (std::is_integral_v<To>) {
    const Real rounded = test::round_to_integer(value, mode);
    return only_if(rounded == saturated<To>(rounded), rounded + 0);
  } else {
    return test::round_to(test::format<To>, value, mode);
  }
}

template <typename To, Mode Rounding, typename From>
To convert(From x) {
  return sycl::vec<From, 1>(x).template convert<To, Rounding>()[0];
}

template <typename To, typename From, typename Out>
void conversions(Out &out, From x) {
  // Intel's device always rounds to the nearest half.
  auto directed = [&](Mode mode) {
    return std::is_same_v<To, half> && !test::on_syclone() ? std::nullopt : converted<To>(real(x), mode);
  };
  IS((convert<To, Mode::rte>(x)), converted<To>(real(x), Mode::rte));
  IS((convert<To, Mode::rtz>(x)), directed(Mode::rtz));
  IS((convert<To, Mode::rtp>(x)), directed(Mode::rtp));
  IS((convert<To, Mode::rtn>(x)), directed(Mode::rtn));
  // DPC++ casts to half by way of float, which rounds twice.
  if constexpr (!std::is_same_v<To, half>) {
    IS(To(x), converted<To>(real(x), std::is_integral_v<To> ? Mode::rtz : Mode::rte));
  }
}

template <typename From, typename... To>
void check_conversions() {
  REQUIRE_ASPECT(fp16);
  REQUIRE_ASPECT(fp64);
  test::compare(test::operands<From>(), [](auto &out, test::Operands<From> in) {
    // The scale brings many inputs near the ends of the narrower types.
    const From x = in.n > 0 ? in.x : in.y * From(1u << -2 * in.n);
    (conversions<To>(out, x), ...);
  });
}

}  // namespace

TEST(integers_of_8_bits) { check_integers<int8_t>(); }
TEST(integers_of_16_bits) { check_integers<int16_t>(); }
TEST(integers_of_32_bits) { check_integers<int32_t>(); }
TEST(integers_of_64_bits) { check_integers<int64_t>(); }

TEST(overflow_checks_and_odd_widths) {
  if (!test::on_syclone()) test::skip("Intel's device cannot build these instructions");
  test::compare(test::operands<uint64_t>(), [](auto &out, test::Operands<uint64_t> in) {
    test::keep_apart();
    auto with = [&](auto x, auto y) {
      auto result = x;
      SAME(__builtin_add_overflow(x, y, &result)), SAME(result);
      SAME(__builtin_sub_overflow(x, y, &result)), SAME(result);
    };
    with(in.x, in.y), with(uint32_t(in.x), uint32_t(in.y));
    int32_t sum;
    SAME(__builtin_add_overflow(int32_t(in.x), int32_t(in.y), &sum)), SAME(sum);
    uint64_t product;
    SAME(__builtin_mul_overflow(in.x, in.y, &product)), SAME(product), SAME(__builtin_bitreverse32(in.x));
    const unsigned _BitInt(24) odd = in.x;
    SAME(uint64_t(odd * odd / 3)), SAME(int(_BitInt(7)(in.y) >> 1));
  });
}

TEST(conversions_from_half) { check_conversions<half, int8_t, uint16_t, int32_t, uint64_t, float, double>(); }
TEST(conversions_from_float) {
  check_conversions<float, int8_t, uint8_t, int16_t, int32_t, uint32_t, int64_t, uint64_t, half, double>();
}
TEST(conversions_from_double) {
  check_conversions<double, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, float>();
}

// SYCL has no saturating conversion, and DPC++ drops the rounding mode when it converts an integer. So
// these call the device compiler's built-ins for SPIR-V's instructions, which the host only has to link.
#ifndef __SYCL_DEVICE_ONLY__
#define DECLARE(To, name, From) \
  To __spirv_##name(From) { std::abort(); }
DECLARE(float, ConvertSToF_Rfloat_rtz, int32_t)
DECLARE(float, ConvertUToF_Rfloat_rtp, uint64_t)
DECLARE(float, ConvertSToF_Rfloat_rtn, int64_t)
DECLARE(double, ConvertUToF_Rdouble_rtz, uint64_t)
DECLARE(double, ConvertSToF_Rdouble_rtp, int64_t)
DECLARE(int8_t, ConvertFToS_Rchar_sat_rte, float)
DECLARE(uint16_t, ConvertFToU_Rushort_sat_rtp, float)
DECLARE(int32_t, ConvertFToS_Rint_sat, float)
DECLARE(uint32_t, ConvertFToU_Ruint_sat_rtn, float)
DECLARE(int64_t, ConvertFToS_Rlong_sat, float)
DECLARE(uint64_t, ConvertFToU_Rulong_sat, float)
DECLARE(int8_t, SConvert_Rchar_sat, int32_t)
DECLARE(uint16_t, UConvert_Rushort_sat, uint32_t)
DECLARE(uint8_t, SatConvertSToU_Ruchar, int32_t)
DECLARE(int16_t, SatConvertUToS_Rshort, uint32_t)
#endif

TEST(conversions_from_integers) {
  REQUIRE_ASPECT(fp16);
  REQUIRE_ASPECT(fp64);
  test::compare(test::operands<uint64_t>(), [](auto &out, test::Operands<uint64_t> in) {
    auto from = [&](auto x) { IS((convert<half, Mode::rte>(x)), x), IS(float(x), x), IS(double(x), x); };
    from(int16_t(in.x)), from(int32_t(in.x)), from(uint32_t(in.x)), from(int64_t(in.x)), from(in.x);
    IS(__spirv_ConvertSToF_Rfloat_rtz(int32_t(in.x)), converted<float>(int32_t(in.x), Mode::rtz));
    IS(__spirv_ConvertUToF_Rfloat_rtp(in.x), converted<float>(in.x, Mode::rtp));
    IS(__spirv_ConvertSToF_Rfloat_rtn(int64_t(in.x)), converted<float>(int64_t(in.x), Mode::rtn));
    IS(__spirv_ConvertUToF_Rdouble_rtz(in.x), converted<double>(in.x, Mode::rtz));
    IS(__spirv_ConvertSToF_Rdouble_rtp(int64_t(in.x)), converted<double>(int64_t(in.x), Mode::rtp));
  });
}

TEST(saturating_conversions_stop_at_the_ends) {
  test::compare(test::operands<float>(), [](auto &out, test::Operands<float> in) {
    const float x = sycl::ldexp(in.x, 9 * sycl::abs(in.n));
    const int32_t i = int32_t(test::bits_of(in.y)) >> 4 * sycl::abs(in.n);
    auto rounded = [&](Mode mode) { return x != x ? 0 : test::round_to_integer(x, mode); };
    IS(__spirv_ConvertFToS_Rchar_sat_rte(x), saturated<int8_t>(rounded(Mode::rte)));
    IS(__spirv_ConvertFToU_Rushort_sat_rtp(x), saturated<uint16_t>(rounded(Mode::rtp)));
    IS(__spirv_ConvertFToS_Rint_sat(x), saturated<int32_t>(rounded(Mode::rtz)));
    IS(__spirv_ConvertFToU_Ruint_sat_rtn(x), saturated<uint32_t>(rounded(Mode::rtn)));
    IS(__spirv_ConvertFToS_Rlong_sat(x), saturated<int64_t>(rounded(Mode::rtz)));
    IS(__spirv_ConvertFToU_Rulong_sat(x), saturated<uint64_t>(rounded(Mode::rtz)));
    IS(__spirv_SConvert_Rchar_sat(i), saturated<int8_t>(i));
    IS(__spirv_UConvert_Rushort_sat(uint32_t(i)), saturated<uint16_t>(uint32_t(i)));
    IS(__spirv_SatConvertSToU_Ruchar(i), saturated<uint8_t>(i));
    IS(__spirv_SatConvertUToS_Rshort(uint32_t(i)), saturated<int16_t>(uint32_t(i)));
  });
}

TEST(bfloat16_rounds_and_computes) {
  namespace experimental = sycl::ext::oneapi::experimental;
  test::compare(test::operands<float>(), [](auto &out, test::Operands<float> in) {
    const bfloat16 x = in.x, y = in.y;
    // Hardware conversions may flush subnormal numbers.
    auto normal = [&](auto exact) {
      auto tiny = [](auto value) { return value != 0 && std::abs(value) < 0x1p-126f; };
      return only_if(!tiny(exact) && !tiny(in.x) && !tiny(in.y), exact);
    };
    IS(x, normal(in.x));
    IS(x + y, normal(float(x) + float(y)));
    IS(x * y, normal(float(x) * float(y)));
    NEAR(1, x / y, normal(real(x) / real(y)));
    IS(experimental::fabs(x), normal(std::abs(real(x))));
    NEAR(1, experimental::sqrt(x), normal(std::sqrt(real(x))));
    IS(experimental::isnan(x), std::isnan(in.x));
  });
}
