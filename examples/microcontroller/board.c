// Runs a model on a bare Cortex-M4, on the images in inputs.bin, which semihosting reads from the host.
// For each it writes the answer, the clock ticks taken and the deepest stack so far to answers.bin.
#include "model.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define FPU_ACCESS REGISTER(0xE000ED88)
#define TICK_CONTROL REGISTER(0xE000E010)
#define TICK_RELOAD REGISTER(0xE000E014)
#define TICK_VALUE REGISTER(0xE000E018)
#define TICK_MASK 0xFFFFFF
#define UNUSED_STACK 0xA5A5A5A5

enum { OPEN = 1, WRITE = 5, READ = 6, EXIT = 0x18, FINISHED = 0x20026, FAILED = 0x20023 };
extern uint32_t data_in_flash[], data_start[], data_end[], zeros_end[], stack_top[];

static int ask_host(int operation, uintptr_t argument) {
    register int r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}
#define HOST(operation, a, b, c) ask_host(operation, (uintptr_t)(uintptr_t[]){(uintptr_t)(a), (uintptr_t)(b), c})

static __attribute__((noinline)) void classify_all(void) {
    int inputs = HOST(OPEN, "inputs.bin", 1, 10), answers = HOST(OPEN, "answers.bin", 5, 11);
    TICK_RELOAD = TICK_MASK;
    TICK_CONTROL = 5;
    while (HOST(READ, inputs, input, input_bytes) == 0) {
        uint32_t start = TICK_VALUE, label = classify();
        uint32_t ticks = (start - TICK_VALUE) & TICK_MASK, *deepest = zeros_end;
        while (*deepest == UNUSED_STACK) deepest++;
        uint32_t answer[] = {label, ticks, 4 * (stack_top - deepest)};
        HOST(WRITE, answers, answer, sizeof answer);
    }
}

void reset(void) {
    FPU_ACCESS |= 0xF << 20;
    volatile uint32_t *from = data_in_flash, *to = data_start;
    while (to < data_end) *to++ = *from++;
    while (to < zeros_end) *to++ = 0;
    while (to < stack_top - 32) *to++ = UNUSED_STACK;
    classify_all();
    ask_host(EXIT, FINISHED);
}

static void fault(void) { ask_host(EXIT, FAILED); }

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top, reset, fault, fault};
