// Marks a hot loop that the compiler should vectorise for the machine that runs it.

#ifndef AKIN_BASE_VECTORISED_H_
#define AKIN_BASE_VECTORISED_H_

// The loader picks a clone before ThreadSanitizer has started, which that does not survive. Clang
// 19 leaves out inline functions that only a clone calls, and then cannot link.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define AKIN_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define AKIN_VECTORISED
#endif

#endif  // AKIN_BASE_VECTORISED_H_
