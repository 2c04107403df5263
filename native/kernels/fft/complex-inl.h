// A complex number in each lane, as a vector of real parts and one of imaginary parts.

#if defined(STRIDEWISE_KERNELS_FFT_COMPLEX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FFT_COMPLEX_INL_H_
#undef STRIDEWISE_KERNELS_FFT_COMPLEX_INL_H_
#else
#define STRIDEWISE_KERNELS_FFT_COMPLEX_INL_H_
#endif

#include <hwy/highway.h>

#include <complex>

HWY_BEFORE_NAMESPACE();
namespace stridewise::fft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());

// The scalars that one complex number in each lane takes up in a work buffer.
template <class T>
inline constexpr int64_t kSlot = 2 * kLanes<T>;

// Groups of short signals go through each step several at a time, to share the cost of its call.
struct Repeats {
  int64_t count = 1;
  // The scalars from one group's work buffer to the next.
  int64_t pitch = 0;
};

// A factor for real parts and one for imaginary parts, which can scale and conjugate at once.
template <class T>
struct Gain {
  T re;
  T im;
};

template <class T>
struct Complexes {
  Vector<T> re;
  Vector<T> im;
};

template <class T>
HWY_INLINE Complexes<T> splat(const std::complex<T>& value) {
  return {hn::Set(Tag<T>(), value.real()), hn::Set(Tag<T>(), value.imag())};
}

template <class T>
HWY_INLINE Complexes<T> loadSlot(const T* slot) {
  return {hn::LoadU(Tag<T>(), slot), hn::LoadU(Tag<T>(), slot + kLanes<T>)};
}

template <class T>
HWY_INLINE void storeSlot(const Complexes<T>& z, T* slot) {
  hn::StoreU(z.re, Tag<T>(), slot);
  hn::StoreU(z.im, Tag<T>(), slot + kLanes<T>);
}

template <class T>
HWY_INLINE Complexes<T> loadPacked(const std::complex<T>* from) {
  Complexes<T> z;
  hn::LoadInterleaved2(Tag<T>(), reinterpret_cast<const T*>(from), z.re, z.im);
  return z;
}

template <class T>
HWY_INLINE void storePacked(const Complexes<T>& z, std::complex<T>* to) {
  hn::StoreInterleaved2(z.re, z.im, Tag<T>(), reinterpret_cast<T*>(to));
}

template <class T>
HWY_INLINE Complexes<T> plus(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class T>
HWY_INLINE Complexes<T> minus(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

// a + ib
template <class T>
HWY_INLINE Complexes<T> plusI(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}

// a - ib
template <class T>
HWY_INLINE Complexes<T> minusI(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

template <class T>
HWY_INLINE Complexes<T> times(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

// factor * z + addend, for a real factor.
template <class T>
HWY_INLINE Complexes<T> scaleAdd(T factor, const Complexes<T>& z, const Complexes<T>& addend) {
  const Vector<T> factors = hn::Set(Tag<T>(), factor);
  return {hn::MulAdd(factors, z.re, addend.re), hn::MulAdd(factors, z.im, addend.im)};
}

template <class T>
HWY_INLINE Complexes<T> conjugate(const Complexes<T>& z) {
  return {z.re, hn::Neg(z.im)};
}

// Adding 0 keeps conjugation from leaving -0 in a result.
template <class T>
HWY_INLINE Vector<T> scaled(Vector<T> values, T factor) {
  return hn::MulAdd(values, hn::Set(Tag<T>(), factor), hn::Zero(Tag<T>()));
}

template <class T>
HWY_INLINE Complexes<T> amplify(const Complexes<T>& z, Gain<T> gain) {
  return {scaled<T>(z.re, gain.re), scaled<T>(z.im, gain.im)};
}

// Turns values k and length - k of a packed transform into twice those of the real transform.
// On conjugates it does the reverse.
template <class T>
HWY_INLINE void untangle(Complexes<T>& low, Complexes<T>& high, const Complexes<T>& untangler) {
  const Complexes<T> even{hn::Add(low.re, high.re), hn::Sub(low.im, high.im)};
  const Complexes<T> odd =
      times<T>({hn::Sub(low.re, high.re), hn::Add(low.im, high.im)}, untangler);
  low = plus(even, odd);
  high = {hn::Sub(even.re, odd.re), hn::Sub(odd.im, even.im)};
}

}  // namespace stridewise::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
