#include "addon/testing.h"

#include <algorithm>
#include <memory>
#include <string>

#include "runtime/probe.h"
#include "runtime/team_ledger.h"

namespace stridewise {
namespace {

Path pathNamed(Napi::Value value) {
  const std::string name = value.As<Napi::String>();
  const auto index = std::ranges::find(kPathNames, name) - kPathNames.begin();
  if (index == std::ssize(kPathNames)) {
    throw Napi::RangeError::New(value.Env(), "no path is named " + name);
  }
  return static_cast<Path>(index);
}

void startProbe(const Napi::CallbackInfo& info) {
  probe::Settings settings;
  if (!info[0].IsUndefined()) settings.forcedPath = pathNamed(info[0]);
  settings.forcesTeams = info[1].ToBoolean();
  settings.emulatesDots = info[2].ToBoolean();
  probe::start(settings);
}

Napi::Value stopProbe(const Napi::CallbackInfo& info) {
  const probe::Counts counts = probe::stop();
  Napi::Object paths = Napi::Object::New(info.Env());
  for (size_t path = 0; path < counts.paths.size(); ++path) {
    if (counts.paths[path] > 0) paths.Set(std::string(kPathNames[path]), counts.paths[path]);
  }
  Napi::Object teams = Napi::Object::New(info.Env());
  for (uint32_t size = 0; size < counts.teams.size(); ++size) {
    if (counts.teams[size] > 0) teams.Set(size, counts.teams[size]);
  }
  Napi::Object result = Napi::Object::New(info.Env());
  result["paths"] = paths;
  result["teams"] = teams;
  result["leases"] = counts.leases;
  return result;
}

int64_t nanosOf(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }

Napi::Value createLedger(const Napi::CallbackInfo& info) {
  const auto ledger = std::make_shared<TeamLedger>();
  Napi::Object result = Napi::Object::New(info.Env());
  result["record"] = Napi::Function::New(info.Env(), [ledger](const Napi::CallbackInfo& call) {
    ledger->record(nanosOf(call[0]), nanosOf(call[1]), call[2].As<Napi::Number>().DoubleValue());
  });
  result["isResting"] = Napi::Function::New(info.Env(), [ledger](const Napi::CallbackInfo& call) {
    return Napi::Boolean::New(call.Env(), ledger->isResting(nanosOf(call[0])));
  });
  return result;
}

}  // namespace

void exportTesting(Napi::Env env, Napi::Object exports) {
  Napi::Object testing = Napi::Object::New(env);
  testing["startProbe"] = Napi::Function::New<startProbe>(env);
  testing["stopProbe"] = Napi::Function::New<stopProbe>(env);
  testing["createLedger"] = Napi::Function::New<createLedger>(env);
  exports["testing"] = testing;
}

}  // namespace stridewise
