#pragma once

/// Compiles a function once for each width of vector; the loader picks the widest that runs.
/// What it calls has to be OSTEND_INLINE to be compiled with it. Clang 19 fails to emit the
/// inline functions that such clones call, so it builds only the default.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define OSTEND_WIDE __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define OSTEND_WIDE
#endif

#define OSTEND_INLINE __attribute__((always_inline)) inline
