#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/fault.h"
#include "runtime/view.h"

namespace stridewise {

inline constexpr int kMaxOperands = 32;
inline constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

// The integer that a word of an instruction holds, which must lie in [low, high].
inline int64_t integerIn(double word, int64_t low, int64_t high) {
  require(word >= static_cast<double>(low) && word <= static_cast<double>(high));
  return static_cast<int64_t>(word);
}

// A number that a kernel takes beside its arrays. The kernel declares its parameters once, where it
// is defined. TypeScript reads that list, and gives each value by name.
struct Parameter {
  // NOLINTNEXTLINE(google-explicit-constructor): a plain parameter is declared by its name alone.
  constexpr Parameter(const char* name) : name(name) {}

  // One of several words, which the kernel gets as the enumerator in the same position.
  static constexpr Parameter choice(const char* name, std::span<const std::string_view> words) {
    Parameter parameter(name);
    parameter.choices = words;
    return parameter;
  }

  // Any count of numbers. It must be the last parameter.
  static constexpr Parameter list(const char* name) {
    Parameter parameter(name);
    parameter.isList = true;
    return parameter;
  }

  std::string_view name;
  std::span<const std::string_view> choices;
  bool isList = false;
};

// What a kernel is given. Outputs share no memory with inputs, unless the op allows it.
struct Instruction {
  std::span<const View> outputs;
  std::span<const View> inputs;
  std::span<const double> params;
  std::span<const Parameter> declared;

  const View& output(size_t index = 0) const {
    require(index < outputs.size());
    return outputs[index];
  }

  const View& input(size_t index = 0) const {
    require(index < inputs.size());
    return inputs[index];
  }

  // Parameters are read by the names that the kernel has declared.
  double param(std::string_view name) const {
    const size_t index = placeOf(name);
    require(index < params.size());
    return params[index];
  }

  int64_t integerParam(std::string_view name, int64_t low, int64_t high) const {
    return integerIn(param(name), low, high);
  }

  bool flagParam(std::string_view name) const { return param(name) != 0; }

  template <class Enum>
  Enum choiceParam(std::string_view name) const {
    return static_cast<Enum>(
        integerParam(name, 0, std::ssize(declared[placeOf(name)].choices) - 1));
  }

  std::span<const double> listParam(std::string_view name) const {
    const size_t index = placeOf(name);
    require(index <= params.size());
    return params.subspan(index);
  }

  size_t placeOf(std::string_view name) const {
    size_t index = 0;
    while (index < declared.size() && declared[index].name != name) ++index;
    require(index < declared.size());
    return index;
  }
};

}  // namespace stridewise
