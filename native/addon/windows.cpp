// What the addon needs in order to load, and stay loaded, on Windows.

#ifdef _WIN32

#include <windows.h>
// Must follow windows.h.
#include <delayimp.h>

namespace {

// Node-API, the only delay-loaded library, is in the program itself: node.exe, or Electron's
// executable under the app's name.
FARPROC WINAPI findNodeApi(unsigned event, DelayLoadInfo*) {
  return event == dliNotePreLoadLibrary ? reinterpret_cast<FARPROC>(GetModuleHandleW(nullptr))
                                        : nullptr;
}

// Unloading the addon when a worker exits would unmap code under its threads.
[[gnu::constructor]] void stayLoaded() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<LPCWSTR>(&findNodeApi), &self);
}

}  // namespace

PfnDliHook __pfnDliNotifyHook2 = findNodeApi;

#endif
