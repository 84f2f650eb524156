// Hints that let hot loops make the most of the processor.

#ifndef AKIN_BASE_PROCESSOR_H_
#define AKIN_BASE_PROCESSOR_H_

// Marks a function that the compiler should vectorise for the machine that runs it. The loader
// picks a clone before ThreadSanitizer has started, which that does not survive. Clang 19 leaves
// out inline functions that only a clone calls, and then cannot link.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define AKIN_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define AKIN_VECTORISED
#endif

namespace akin {

// Starts to load the cache line at `address`, which need not be valid.
inline void PrefetchLine(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC finds that a function which only prefetches has no effect, and drops it.
  asm volatile("");
}

}  // namespace akin

#endif  // AKIN_BASE_PROCESSOR_H_
