#!/bin/sh
# Trains and exports the network, builds the firmware, and runs it on an emulated Cortex-M4:
#     run.sh BUILD_FOLDER OUTPUT_FOLDER
# On Debian it needs gcc-arm-none-eabi, picolibc-arm-none-eabi and qemu-system-arm.
set -eu
here=$(dirname "$0") build=${1:?give the build folder} out=${2:?give a folder for the results}
"$build/examples/cortex_m4/train" "$out/denoiser"

# With semihosting, printf and the exit status go to the emulator. The addresses are the board's.
arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -std=c99 -Os -Wall -Wextra -Wpedantic \
    --specs=picolibc.specs --oslib=semihost --crt0=semihost \
    -Wl,--defsym=__flash=0,--defsym=__flash_size=64K,--defsym=__ram=0x20000000,--defsym=__ram_size=8K \
    -I"$out" "$here/firmware.c" "$out/denoiser.c" -lm -o "$out/firmware.elf"
arm-none-eabi-size "$out/firmware.elf"
qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none \
    -chardev stdio,id=console -semihosting-config enable=on,chardev=console -kernel "$out/firmware.elf" </dev/null
