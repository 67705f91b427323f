// The floating-point built-ins, against the host's long double functions and OpenCL's limits in ulps.
#include <complex>

#include "compare.hpp"

namespace {

using test::only_if;
using test::real;
using test::Real;

Real sin_pi(Real x) {
  const Real nearest = std::nearbyint(x);
  if (x == nearest && std::isfinite(x)) return std::copysign(0.0L, x);
  return std::sin((x - nearest) * M_PIl) * (std::fmod(nearest, 2) == 0 ? 1 : -1);
}

Real cos_pi(Real x) { return sin_pi(0.5L - std::abs(std::remainder(x, 2))) + 0; }

Real pow_of_positive(Real x, Real y) {
  const bool undefined = x < 0 || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return undefined || std::isnan(x) || std::isnan(y) ? NAN : std::pow(std::abs(x), y);
}

Real root(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::copysign(std::pow(std::abs(x), 1.0L / n), n % 2 ? x : 1);
}

test::Exact fraction(test::Format format, Real x) {
  // Intel's device gets these wrong for halves.
  if (x == 0 || !std::isfinite(x)) return only_if(test::on_syclone(), std::isinf(x) ? 1 / x : x);
  return std::min(x - std::floor(x), 1 - format.ulp(0.5L));
}

template <typename T>
test::Exact fused(T x, T y, T z) {
  if constexpr (sizeof(T) > 2) {
    return std::fma(x, y, z);
  } else {
    // Intel's device rounds to float first.
    return only_if(test::on_syclone(), real(x) * real(y) + real(z));
  }
}

// remquo gives 7 bits of the quotient, and its sign.
test::Exact quotient_bits(Real x, Real y) {
  if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return std::nullopt;
  const Real reduced = std::fmod(x, 128 * y);
  return std::lrint((reduced - std::remainder(reduced, y)) / y) % 128;
}

// The value that a built-in stores through its last argument.
template <typename T, typename Call>
T stored(Call call) {
  T value{};
  call(sycl::address_space_cast<sycl::access::address_space::private_space, sycl::access::decorated::no>(
      &value));
  return value;
}

#define STORED(T, function, ...) stored<T>([&](auto to) { sycl::function(__VA_ARGS__, to); })
#define RETURNED(T, function, ...)                                         \
  [&] {                                                                    \
    auto result = x;                                                       \
    stored<T>([&](auto to) { result = sycl::function(__VA_ARGS__, to); }); \
    return result;                                                         \
  }()

// Halves have limits of their own: 2 ulps, or 4 for the functions that others get 16 for.
template <typename T>
constexpr double ulps(double limit) {
  return sizeof(T) > 2 ? limit : limit == 16 ? 4 : 2;
}

#define AS_IN_C(limit, function) NEAR(ulps<T>(limit), sycl::function(x), std::function(real(x)))

template <typename T>
void check_transcendental() {
  test::compare(test::operands<T>(), [](auto &out, test::Operands<T> in) {
    const T x = in.x, y = in.y;
    const int n = in.n;
    AS_IN_C(4, acos), AS_IN_C(4, acosh), AS_IN_C(4, asin), AS_IN_C(4, asinh);
    AS_IN_C(5, atan), AS_IN_C(5, atanh), AS_IN_C(2, cbrt), AS_IN_C(4, cos), AS_IN_C(4, cosh);
    AS_IN_C(16, erf), AS_IN_C(16, erfc), AS_IN_C(3, exp), AS_IN_C(3, exp2), AS_IN_C(3, expm1);
    AS_IN_C(3, log), AS_IN_C(3, log2), AS_IN_C(3, log10), AS_IN_C(2, log1p);
    AS_IN_C(4, sin), AS_IN_C(4, sinh), AS_IN_C(5, tan), AS_IN_C(5, tanh), AS_IN_C(16, tgamma);
    NEAR(ulps<T>(5), sycl::acospi(x), std::acos(real(x)) / M_PIl);
    NEAR(ulps<T>(5), sycl::asinpi(x), std::asin(real(x)) / M_PIl);
    NEAR(ulps<T>(5), sycl::atanpi(x), std::atan(real(x)) / M_PIl);
    NEAR(ulps<T>(6), sycl::atan2(x, y), std::atan2(real(x), real(y)));
    NEAR(ulps<T>(6), sycl::atan2pi(x, y), std::atan2(real(x), real(y)) / M_PIl);
    NEAR(ulps<T>(4), sycl::sinpi(x), sin_pi(real(x)));
    NEAR(ulps<T>(4), sycl::cospi(x), cos_pi(real(x)));
    NEAR(ulps<T>(6), sycl::tanpi(x), sin_pi(real(x)) / cos_pi(real(x)));
    NEAR(ulps<T>(4), RETURNED(T, sincos, x), std::sin(real(x)));
    NEAR(ulps<T>(4), STORED(T, sincos, x), std::cos(real(x)));
    NEAR(ulps<T>(3), sycl::exp10(x), std::pow(10.0L, real(x)));
    NEAR(ulps<T>(4), sycl::hypot(x, y), std::hypot(real(x), real(y)));
    NEAR(ulps<T>(16), sycl::pow(x, y), std::pow(real(x), real(y)));
    NEAR(ulps<T>(16), sycl::pown(x, n), std::pow(real(x), n));
    NEAR(ulps<T>(16), sycl::powr(x, y), pow_of_positive(real(x), real(y)));
    NEAR(ulps<T>(16), sycl::rootn(x, n), root(real(x), n));
    NEAR(2, sycl::rsqrt(x), 1 / std::sqrt(real(x)));
    NEAR(sizeof(T) == 4 ? 3 : 0.5, sycl::sqrt(x), std::sqrt(real(x)));
    // No limit is set for lgamma, which is ill-conditioned around its zeros.
    NEAR(16, sycl::lgamma(x), only_if(real(x) > 3, std::lgamma(real(x))));
    NEAR(16, RETURNED(int, lgamma_r, x), only_if(real(x) > 3, std::lgamma(real(x))));
    IS(STORED(int, lgamma_r, x), only_if(std::abs(real(x)) < 99 && real(x) != std::floor(real(x)),
                                         std::copysign(1.0L, std::tgamma(real(x)))));
  });
}

#define EXACTLY_AS_IN_C(function) IS(sycl::function(x), std::function(real(x)))
#define EXACTLY_AS_IN_C_2(function) IS(sycl::function(x, y), std::function(real(x), real(y)))

template <typename T>
void check_exact() {
  test::compare(test::operands<T>(), [](auto &out, test::Operands<T> in) {
    const T x = in.x, y = in.y, z = in.z;
    const int n = in.n;
    // A double rounds these correctly for the narrower types too.
    IS(x + y, double(x) + double(y)), IS(x - y, double(x) - double(y)), IS(x * y, double(x) * double(y));
    SAME(-x), IS(sycl::signbit(sycl::copysign(x, y)), std::signbit(real(y)));
    NEAR(sizeof(T) == 4 ? 2.5 : sizeof(T) == 2 ? 1 : 0.5, x / y, real(x) / real(y));
    SAME(x < y), SAME(x <= y), SAME(x == y), SAME(x != y), SAME(!(x < y)), SAME(!(x >= y));
    EXACTLY_AS_IN_C(ceil), EXACTLY_AS_IN_C(floor), EXACTLY_AS_IN_C(trunc), EXACTLY_AS_IN_C(rint);
    EXACTLY_AS_IN_C(round), EXACTLY_AS_IN_C(fabs), EXACTLY_AS_IN_C(logb);
    EXACTLY_AS_IN_C(isnan), EXACTLY_AS_IN_C(isinf), EXACTLY_AS_IN_C(isfinite), EXACTLY_AS_IN_C(signbit);
    EXACTLY_AS_IN_C_2(copysign), EXACTLY_AS_IN_C_2(fmod), EXACTLY_AS_IN_C_2(remainder);
    EXACTLY_AS_IN_C_2(islessgreater), EXACTLY_AS_IN_C_2(isunordered), EXACTLY_AS_IN_C_2(isgreater);
    NEAR(0.501, sycl::fdim(x, y), std::fdim(real(x), real(y)));
    IS(sycl::isordered(x, y), !std::isunordered(real(x), real(y)));
    IS(sycl::isnormal(x), std::isfinite(real(x)) && std::ilogb(real(x)) >= test::format<T>.min_exponent - 1);
    IS(sycl::fma(x, y, z), fused(x, y, z));
    IS(sycl::ldexp(x, n * n * n * 3), std::ldexp(real(x), n * n * n * 3));
    SAME(sycl::nextafter(x, y));
    IS(sycl::nan(test::Bits<T>(n)), NAN);

    // Which of two zeros is the larger is left open, and so is the meaning of a signalling NaN.
    auto open = [&] { return (x == 0 && y == 0) || (x != x && y != y); };
    auto signals = [](T value) {
      return value != value && !(test::bits_of(value) >> (test::format<T>.digits - 2) & 1);
    };
    auto choice = [&](auto value) { return only_if(!open() && !signals(x) && !signals(y), value); };
    auto magnitudes = [&] { return std::abs(real(x)) - std::abs(real(y)); };
    IS(sycl::fmax(x, y), choice(std::fmax(real(x), real(y))));
    IS(sycl::fmin(x, y), choice(std::fmin(real(x), real(y))));
    IS(sycl::maxmag(x, y), choice(magnitudes() > 0   ? real(x)
                                  : magnitudes() < 0 ? real(y)
                                                     : std::fmax(real(x), real(y))));
    IS(sycl::minmag(x, y), choice(magnitudes() < 0   ? real(x)
                                  : magnitudes() > 0 ? real(y)
                                                     : std::fmin(real(x), real(y))));

    auto regular = [&] { return std::isfinite(real(x)) && x != 0; };
    IS(sycl::ilogb(x), only_if(regular(), std::ilogb(real(x))));
    IS(RETURNED(int, frexp, x), regular() ? std::ldexp(real(x), -1 - std::ilogb(real(x))) : real(x));
    IS(STORED(int, frexp, x), regular() ? std::ilogb(real(x)) + 1 : 0);
    IS(RETURNED(T, fract, x), fraction(test::format<T>, real(x)));
    IS(STORED(T, fract, x), std::floor(real(x)));
    IS(RETURNED(T, modf, x), std::copysign(std::isinf(real(x)) ? 0 : std::fmod(real(x), 1), real(x)));
    IS(STORED(T, modf, x), std::trunc(real(x)));
    IS(RETURNED(int, remquo, x, y), std::remainder(real(x), real(y)));
    IS(STORED(int, remquo, x, y) % 128, quotient_bits(real(x), real(y)));
    IS(sycl::sign(x), x != x ? 0 : x == 0 ? real(x) : std::copysign(1.0L, real(x)));
    IS(sycl::step(x, y), only_if(x == x && y == y, y >= x));
    // Without optimisation DPC++ passes halves through floats, which keeps no NaN's payload.
    IS(sycl::bitselect(x, y, z), only_if(x == x && y == y && z == z, real(sycl::bitselect(x, y, z))));
    SAME(sycl::select(x, y, n > 0));
  });
}

// Positive numbers that add without cancellation, for functions whose limits are loose or unstated.
template <typename T>
std::vector<test::Operands<T>> tame_operands() {
  std::vector<test::Operands<T>> all;
  auto number = [](int seed) { return T(0.25f + test::hash(seed) % 1000 / 1000.f); };
  for (int i = 0; i < 256; ++i)
    all.push_back({number(3 * i), number(3 * i + 1), number(3 * i + 2), i % 7 - 3});
  return all;
}

template <typename T>
void check_common_and_geometric() {
  test::compare(tame_operands<T>(), [](auto &out, test::Operands<T> in) {
    const T x = in.x, y = in.y, z = in.z, one = 1;
    const sycl::vec<T, 3> p(x, y, z), q(-y, T(0), -x);
    const sycl::vec<T, 4> r(x, y, z, x);
    auto length = [&] { return std::hypot(real(x), real(y), real(z)); };
    SAME(sycl::max(x, y)), SAME(sycl::min(x, y)), SAME(sycl::clamp(x, T(0.5f), one));
    NEAR(2, sycl::degrees(x), real(x) * 180 / M_PIl);
    NEAR(2, sycl::radians(x), real(x) * M_PIl / 180);
    NEAR(2, sycl::mad(x, y, z), real(x) * real(y) + real(z));
    NEAR(8, sycl::mix(x, y, T(0.25f)), 0.75L * real(x) + 0.25L * real(y));
    NEAR(8, sycl::smoothstep(T(0), one, x), x > one ? 1 : real(x) * real(x) * (3 - 2 * real(x)));
    NEAR(4, sycl::dot(p, p), length() * length());
    NEAR(4, sycl::length(p), length());
    NEAR(4, sycl::length(r), std::hypot(length(), real(x)));
    NEAR(8, sycl::distance(p, q), std::hypot(real(x) + real(y), real(y), real(z) + real(x)));
    NEAR(5, T(sycl::normalize(p)[2]), real(z) / length());
    NEAR(2, T(sycl::cross(p, q)[0]), -real(y) * real(x));
    NEAR(2, T(sycl::cross(p, q)[2]), real(y) * real(y));

    // Each lane of a vector gets its own operands and its own stored result.
    NEAR(4, T(sycl::sin(r)[2]), std::sin(real(z)));
    NEAR(16, T(sycl::pown(p, sycl::int3(1, in.n, 2))[1]), std::pow(real(y), in.n));
    SAME(sycl::fmax(r, y)), SAME(sycl::ldexp(p, in.n)), SAME(sycl::isless(p, -q));
    SAME(sycl::select(p, q, sycl::isgreater(p, -q)));
    IS(int(STORED(sycl::int4, frexp, r)[2]), std::ilogb(real(z)) + 1);
    IS(T(STORED(decltype(+r), modf, r)[1]), std::trunc(real(y)));

    // Lengths neither overflow nor vanish on the way.
    const int far = test::format<T>.max_exponent - 4;
    NEAR(4, sycl::length(sycl::ldexp(p, far)), std::ldexp(length(), far));
    NEAR(5, T(sycl::normalize(sycl::ldexp(p, 2 - far))[0]), real(x) / length());
  });
}

template <typename T>
void add_cases(const std::string &type, std::function<void()> require) {
  test::add("transcendental_" + type, [=] { require(), check_transcendental<T>(); });
  test::add("exact_" + type, [=] { require(), check_exact<T>(); });
  test::add("common_and_geometric_" + type, [=] { require(), check_common_and_geometric<T>(); });
}

[[maybe_unused]] const bool cases_added = [] {
  add_cases<sycl::half>("half", [] { REQUIRE_ASPECT(fp16); });
  add_cases<float>("float", [] {});
  add_cases<double>("double", [] { REQUIRE_ASPECT(fp64); });
  return true;
}();

}  // namespace

// The limit of half_precision is 8192 ulps. The native functions have none, and are held to the same.
#define ROUGHLY(call, exact) \
  NEAR(8192, sycl::half_precision::call, exact), NEAR(8192, sycl::native::call, exact)

TEST(fast_functions_are_roughly_right) {
  test::compare(tame_operands<float>(), [](auto &out, test::Operands<float> in) {
    const float x = in.x, y = in.y, large = x + 2;
    ROUGHLY(sin(x), std::sin(x)), ROUGHLY(cos(x), std::cos(x)), ROUGHLY(tan(x), std::tan(x));
    ROUGHLY(exp(x), std::exp(x)), ROUGHLY(exp2(x), std::exp2(x)), ROUGHLY(exp10(x), std::pow(10, x));
    ROUGHLY(log(large), std::log(large)), ROUGHLY(log2(large), std::log2(large));
    ROUGHLY(log10(large), std::log10(large)), ROUGHLY(powr(x, y), std::pow(x, y));
    ROUGHLY(sqrt(x), std::sqrt(x)), ROUGHLY(rsqrt(x), 1 / std::sqrt(x));
    ROUGHLY(recip(x), 1 / x), ROUGHLY(divide(x, y), x / y);
    const sycl::float2 p(x, y);
    NEAR(8192, sycl::fast_length(p), std::hypot(x, y));
    NEAR(8192, sycl::fast_distance(p, -p), 2 * std::hypot(x, y));
    NEAR(8192, float(sycl::fast_normalize(p)[1]), y / std::hypot(x, y));
  });
}

// These arrive as calls into DPC++'s device libraries, which are linked with the kernel.
TEST(standard_library_functions_work_in_kernels) {
  test::compare(tame_operands<float>(), [](auto &out, test::Operands<float> in) {
    const float x = in.x, y = in.y;
    const std::complex<float> a(x, y), b(y, -in.z);
    auto wide = [](std::complex<float> value) { return std::complex<double>(value); };
    NEAR(4, std::sin(x), std::sin(real(x)));
    NEAR(16, std::pow(x, y), std::pow(real(x), real(y)));
    SAME(std::scalbn(x, in.n)), SAME(std::abs(in.n));
    NEAR(8, (a * b).real(), (wide(a) * wide(b)).real());
    NEAR(16, (a / b).imag(), (wide(a) / wide(b)).imag());
    NEAR(16, std::exp(a).imag(), std::exp(wide(a)).imag());
    NEAR(8, std::abs(a), std::abs(wide(a)));
  });
}
