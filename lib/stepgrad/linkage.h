#ifndef STEPGRAD_LINKAGE_H
#define STEPGRAD_LINKAGE_H

/* The library exports what stands between these two, and hides all else. */
#ifdef __cplusplus
#define SG_PUBLIC_BEGIN_                               \
    _Pragma("GCC visibility push(default)") extern "C" \
    {
#define SG_PUBLIC_END_ \
    }                  \
    _Pragma("GCC visibility pop")
#else
#define SG_PUBLIC_BEGIN_ _Pragma("GCC visibility push(default)")
#define SG_PUBLIC_END_ _Pragma("GCC visibility pop")
#endif

#endif
