#!/bin/sh
# tools/amalgamate.sh on a tiny library, whose files all use the same private names:
#     names.sh SOURCE_FOLDER EMPTY_FOLDER
set -eu
cp -R "$1/tools" "$1/configure.ac" "$1/LICENSE" "$2"
cd "$2"
mkdir -p lib/core
echo 'int first(void), second(void), third(void);' >lib/stepgrad.h
: >lib/stepgrad.hpp
printf 'sources = lib/third.c\ninclude lib/core/local.mk\n' >lib/local.mk
printf 'sources += \\\n    lib/core/first.c \\\n    lib/core/second.c\n' >lib/core/local.mk

cat >lib/core/shared.h <<'END'
#ifndef SHARED_H
#define SHARED_H
struct box { int size; };
static inline int helper(void) { return 1; }
#endif
END

cat >lib/core/rules.h <<'END'
#ifndef RULE
#include <tgmath.h>
static int root_forward(void) { return sizeof sqrt((real)2); }
#else
RULE(root)
#endif
END

cat >lib/core/first.c <<'END'
typedef double real;
#include "core/rules.h"
#define SCALE 1
enum { LOW = 1, HIGH };
struct pair { int a, b; };
static int size = 1, helper[] = {1};
static int (*pointer)(void) = root_forward;
int first(void) { return SCALE * HIGH + size + helper[0] + pointer() + (struct pair){1, 1}.b; }
END

cat >lib/core/second.c <<'END'
#include <string.h>
#include "shared.h"
typedef float real;
#include "core/rules.h"
#define SCALE 10
enum { LOW = 10, HIGH };
struct pair { char size, (*pointer)(void); };
static int size = 10; /* size */
static int (*pointer)(void) = helper;
int second(void)
{
    struct box box = {.size = size}, *p = &box;
    struct pair pair = {.size = '"', .pointer = 0};
    return SCALE * HIGH + p->size + pointer() + strlen("size") + (pair.size == 34)
#define RULE(id) + id##_forward()
#include "core/rules.h"
    ;
}
END

cat >lib/third.c <<'END'
#include <math.h>
#include "core/shared.h"
#define CALL(function) function(2.0f)
static int SCALE = 100;
int third(void) { return SCALE + helper() + sizeof sqrt(2.0f) + sizeof CALL(exp); }
END

cat >main.c <<'END'
#include <stdio.h>
#include "stepgrad.h"
int main(void) { printf("%d %d %d\n", first(), second(), third()); }
END

sh tools/amalgamate.sh .
cc -std=c11 -Wall -Wextra -Werror main.c stepgrad.c -lm -o joined
cc -std=c11 -Ilib main.c lib/third.c lib/core/*.c -lm -o separate
[ "$(./separate)" = '13 130 117' ]
[ "$(./joined)" = '13 130 117' ]

# The first file keeps its names, and a comment keeps its words.
grep -F 'static int root_forward(void)' stepgrad.c
grep -Fx 'enum { LOW = 1, HIGH };' stepgrad.c
grep -Fx 'static int size_second = 10; /* size */' stepgrad.c

# After an error, the old files are as they were, and there are no others.
cksum stepgrad.c stepgrad.h >sums
files=$(ls -A)
rm lib/third.c && echo 'int changed;' >>lib/stepgrad.h
sh tools/amalgamate.sh . 2>&1 | grep 'cannot read lib/third.c'
cksum stepgrad.c stepgrad.h | cmp - sums
[ "$(ls -A)" = "$files" ]
