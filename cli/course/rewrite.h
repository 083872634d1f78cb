/* Rewrites a .cu file as C++ for the emulator. Line numbers do not change. */
#ifndef CLI_COURSE_REWRITE_H
#define CLI_COURSE_REWRITE_H

const char *rewrite_for_emulator(const char *code);

#endif
