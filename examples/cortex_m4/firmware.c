/* Runs on a microcontroller, with no operating system and no stepgrad. train.c writes denoiser.h.
 * The network first removes noise, as it was trained to. Then it learns a new job on the device: to
 * predict the wave three samples ahead. */
#include <stdio.h>

#include "denoiser.h"
#include "signal.h"

enum { SAMPLES = 2000, AHEAD = 3 };
static denoiser_memory memory;
static wave sensor = {.frequency = 0.25F};

static double mean_squared_error(float ahead)
{
    float total = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float x = next_noisy_sample(&sensor), y;
        denoiser_run(&memory, &x, &y);
        float error = y - clean_sample(&sensor, ahead);
        total += error * error;
    }
    return total / SAMPLES;
}

int main(void)
{
    if (denoiser_self_test(&memory) != 0) {
        puts("The self-test has failed.");
        return 1;
    }
    printf("The self-test has passed. The network has %d bytes of RAM.\n", DENOISER_RAM_BYTES);
    printf("Error after removing noise: %.4f. The noise has 0.0300.\n", mean_squared_error(0));
    printf("Error of the prediction, before fine-tuning: %.4f\n", mean_squared_error(AHEAD));
    for (int i = 0; i < SAMPLES; i++) {
        float x = next_noisy_sample(&sensor), target = clean_sample(&sensor, AHEAD), loss;
        denoiser_train(&memory, &x, &target, &loss);
    }
    printf("Error of the prediction, after fine-tuning: %.4f\n", mean_squared_error(AHEAD));
    return 0;
}
