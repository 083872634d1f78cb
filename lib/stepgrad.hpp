/* stepgrad for C++17: all the short names of C, arithmetic operators, and a graph that frees
 * itself. See docs/cpp.md. */
#ifndef STEPGRAD_HPP
#define STEPGRAD_HPP

#if !defined(__cplusplus) || __cplusplus < 201703L
#error "stepgrad.hpp needs C++17 (-std=c++17). C and older C++ can include stepgrad.h."
#endif

/* These two give C++ their macros once STEPGRAD_HPP is defined, even if they were read before. */
#include "stepgrad/elementwise.h"
#include "stepgrad/short_names.h"

#include "stepgrad.h"
#include "stepgrad/dispatch.hpp"
#include "stepgrad/handles.hpp"

#endif
