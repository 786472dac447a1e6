/* What a host may define before it includes scope.h, and what that does to the declarations.
 *
 * SCOPE_API                 The linkage of the library's functions, such as hidden visibility.
 * SCOPE_EXPECT_MOVES        1 if the host always has slots that move: one comparison fewer.
 * SCOPE_NO_INLINE           Call the library for everything, as a binding generator needs.
 * SCOPE_NO_STATUS_WARNINGS  Do not warn about an ignored status. */
#ifndef SCOPE_CONFIG_H
#define SCOPE_CONFIG_H

#ifndef __cplusplus
#include <stdalign.h>
#endif

#ifndef SCOPE_API
#if defined(__GNUC__)
#define SCOPE_API __attribute__((visibility("default")))
#else
#define SCOPE_API
#endif
#endif

#ifndef SCOPE_EXPECT_MOVES
#define SCOPE_EXPECT_MOVES 0
#endif

/* Marks a call that is inline, and exported under the same name. */
#if defined(SCOPE_NO_INLINE) || defined(SCOPE_INTERNAL_EXPORTS)
#define SCOPE_HOT SCOPE_API
#elif defined(__GNUC__)
#define SCOPE_HOT static inline __attribute__((always_inline))
#else
#define SCOPE_HOT static inline
#endif

/* Unlike gcc's warn_unused_result, each of these lets a cast to void say that it is meant. */
#if defined(SCOPE_NO_STATUS_WARNINGS)
#define SCOPE_NODISCARD
#elif defined(__clang__)
#define SCOPE_NODISCARD __attribute__((warn_unused_result))
#elif (defined(__GNUC__) && __GNUC__ >= 11) || (defined(__cplusplus) && __cplusplus >= 201703L)
#define SCOPE_NODISCARD [[nodiscard]]
#else
#define SCOPE_NODISCARD
#endif

/* Keeps -Wpedantic quiet about that attribute in C11. */
#if defined(__GNUC__)
#define SCOPE_EXTENSION __extension__
#else
#define SCOPE_EXTENSION
#endif

#endif
