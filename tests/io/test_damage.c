/* The fuzzers' targets, without libFuzzer, on good files with one byte changed. A target aborts if
 * a reader breaks its contract. */
#include "support/files.h"

#include "fuzz/targets.h"

START_TEST(a_file_with_one_byte_changed_is_read_or_refused)
{
    static const char *const seeds[][2] = {{"npy", "fortran.npy"},
                                           {"npz", "stored.npz"},
                                           {"safetensors", "types.safetensors"},
                                           {"csv", "shop.csv"},
                                           {"checkpoint", "checkpoint-format-1.safetensors"}};
    file_bytes good = bytes_in(fixture(seeds[_i][1]));
    int refused = 0;
    for (int turn = 0; turn < 200; turn++) {
        file_bytes bad = good;
        bad.at[(size_t)(sg_random(g) * (double)bad.size)] = (uint8_t) "\0\xff,9\"{"[turn % 6];
        refused += !run_target(seeds[_i][0], file_with(bad.at, bad.size));
    }
    ck_assert_int_gt(refused, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_with_one_byte_changed_is_read_or_refused, 0, 5);
}
