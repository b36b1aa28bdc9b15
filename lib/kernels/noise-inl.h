// Draws from a Noise. Highway includes this file once for each instruction set.
#if defined(NFISAC_NOISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NFISAC_NOISE_INL_H
#undef NFISAC_NOISE_INL_H
#else
#define NFISAC_NOISE_INL_H
#endif

#include "noise.h"
#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

constexpr hn::RebindToUnsigned<FloatTag> words;
constexpr hn::RebindToSigned<FloatTag> integers;
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Words next_xoshiro(Words (&state)[4])
{
    const Words result = hn::Add(state[0], state[3]);
    const Words shifted = hn::ShiftLeft<9>(state[1]);
    state[2] = hn::Xor(state[2], state[0]);
    state[3] = hn::Xor(state[3], state[1]);
    state[1] = hn::Xor(state[1], state[2]);
    state[0] = hn::Xor(state[0], state[3]);
    state[2] = hn::Xor(state[2], shifted);
    state[3] = hn::RotateRight<21>(state[3]);
    return result;
}

//! Uniform on [−2³¹, 2³¹].
HWY_INLINE Floats to_float(Words bits)
{
    return hn::ConvertTo(floats, hn::BitCast(integers, bits));
}

//! −ln(x/2³¹) to 2e-6, for x in [1, 2³¹]. It skips the special cases of Highway's Log.
HWY_INLINE Floats exponential_variate(Floats x)
{
    // x/2³¹ = mantissa·2^exponent with the mantissa in [√½, √2), where the atanh series is short.
    constexpr std::int32_t root_half = 0x3f3504f3, mantissa_bits = 23;
    const auto bits =
        hn::Sub(hn::BitCast(integers, x), hn::Set(integers, root_half + (31 << mantissa_bits)));
    const Floats exponent = hn::ConvertTo(floats, hn::ShiftRight<mantissa_bits>(bits));
    const Floats mantissa =
        hn::BitCast(floats, hn::Add(hn::And(bits, hn::Set(integers, (1 << mantissa_bits) - 1)),
                                    hn::Set(integers, root_half)));
    const Floats ratio = hn::Div(hn::Sub(all(1), mantissa), hn::Add(all(1), mantissa));
    const Floats square = hn::Mul(ratio, ratio);
    const Floats series =
        hn::MulAdd(hn::MulAdd(square, all(2.0f / 5), all(2.0f / 3)), square, all(2));
    return hn::NegMulAdd(exponent, all(0.69314718f), hn::Mul(ratio, series));
}

//! The next items of a vector of antennas, by the Box-Muller transform.
template <std::size_t items>
HWY_INLINE void draw(Noise& noise, std::size_t antenna, Complexes (&values)[items])
{
    Words state[4];
    for (int word = 0; word < 4; ++word)
        state[word] = hn::Load(words, &noise.state[word][antenna]);
    // Step by step across the items, so that their long chains of latency overlap.
    for (Complexes& value : values) {
        value.real = to_float(hn::Or(hn::ShiftRight<1>(next_xoshiro(state)), hn::Set(words, 1)));
        value.imag = to_float(next_xoshiro(state));
    }
    for (int word = 0; word < 4; ++word)
        hn::Store(state[word], words, &noise.state[word][antenna]);
    for (Complexes& value : values)
        value.real = hn::Sqrt(exponential_variate(value.real));
    for (Complexes& value : values)
        value = scaled(phasor(hn::Mul(value.imag, all(0x1p-32f))),
                       hn::Mul(value.real, all(noise.deviation)));
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
