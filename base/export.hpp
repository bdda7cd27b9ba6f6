#pragma once

// Marks a definition that a shared library offers.
#ifdef _WIN32
#define HONE_EXPORT extern "C" __declspec(dllexport)
#else
#define HONE_EXPORT extern "C" [[gnu::visibility("default")]]
#endif
