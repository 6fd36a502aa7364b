// digits-tiny in int8, from a camera's grey frame to a verdict: a digit, RUBBISH or AMBIGUOUS.
#include <arm_acle.h>
#include <string.h>

#include "model.h"

enum { FRAME_WIDTH = 160, FRAME_HEIGHT = 120, RUBBISH = 10, AMBIGUOUS = 11 };
enum { ZERO = -128 };  // Every hidden state runs from this, which stands for 0, to 127.

// A convolution, or with no kernels a maximum over all places. States are [row][column][map].
typedef struct {
    int side, maps, window, stride, input_zero, output_zero;
    const int8_t *kernels;
    const int32_t *biases, *gains;  // A gain turns a sum into output levels, and is scaled by 2^32.
} Layer;

#include "weights.h"  // SIDE, LAYERS, LARGEST_PATCH, RANGE_FLOOR, LEAST_MARGIN

// The layers write to these two in turn, so the first one overwrites the frame.
static int8_t large[FRAME_WIDTH * FRAME_HEIGHT], small[SIDE * SIDE];
uint8_t *const input = (uint8_t *)large;
const uint32_t input_bytes = sizeof large;

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

// One pixel of a line that is shrunk to SIDE, by the triangle filter that Pillow calls bilinear.
static uint8_t shrunk(const uint8_t *line, int step, int length, int place) {
    int centre = (2 * place + 1) * length, reach = 2 * length, sum = 0, total = 0;
    for (int at = max((centre - reach + SIDE) / (2 * SIDE), 0); at < length; at++) {
        int weight = reach - __builtin_abs((2 * at + 1) * SIDE - centre);
        if (weight < 0) break;
        sum += weight * line[at * step], total += weight;
    }
    return (sum + total / 2) / total;
}

// Squashes the frame, and then stretches it to full contrast around a mean of 0, as the model's file does.
static void prepare(uint8_t *frame, int8_t *picture) {
    uint8_t row[SIDE], *grey = (uint8_t *)picture;
    int darkest = 255, lightest = 0, sum = 0;
    for (int y = 0; y < FRAME_HEIGHT; y++) {
        for (int x = 0; x < SIDE; x++) row[x] = shrunk(frame + y * FRAME_WIDTH, 1, FRAME_WIDTH, x);
        memcpy(frame + y * SIDE, row, SIDE);
    }
    for (int at = 0; at < SIDE * SIDE; at++) {
        sum += grey[at] = shrunk(frame + at % SIDE, SIDE, FRAME_HEIGHT, at / SIDE);
        darkest = min(darkest, grey[at]), lightest = max(lightest, grey[at]);
    }
    int range = lightest - darkest + RANGE_FLOOR, mean = 256 * sum / (SIDE * SIDE);
    for (int at = 0; at < SIDE * SIDE; at++)
        picture[at] = __ssat((((256 * grey[at] - mean) * 255 / range + 256) >> 9) + LAYERS[0].input_zero, 8);
}

// Two products an instruction. Unpacking gives a kernel's bytes in the order 0, 2, 1, 3, so the patch has it too.
static int32_t dot(const int8_t *kernel, const int16_t *patch, int length, int32_t sum) {
#pragma GCC unroll 4
    for (int at = 0; at < (length & ~15); at += 4) {
        int32_t four, odd, pairs[2];
        memcpy(&four, kernel + at, 4), memcpy(pairs, patch + at, 8);
        __asm__("sxtb16 %0, %1, ror #8" : "=r"(odd) : "r"(four));
        sum = __smlad(odd, pairs[1], __smlad(__sxtb16(four), pairs[0], sum));
    }
    return sum;
}

static void convolve(const Layer *layer, const int8_t *from, int side, int maps, int8_t *to) {
    static int16_t patch[LARGEST_PATCH] __attribute__((aligned(8)));
    int margin = (layer->window - layer->stride) / 2;
    for (int place = 0; place < layer->side * layer->side; place++) {
        int top = place / layer->side * layer->stride - margin, left = place % layer->side * layer->stride - margin;
        int length = 0;
        for (int y = top; y < top + layer->window; y++)
            for (int x = left; x < left + layer->window; x++) {
                int is_inside = 0 <= min(x, y) && max(x, y) < side;
                for (int map = 0; map < maps; map++, length++)
                    patch[length ^ (3 & -((length ^ length >> 1) & 1))] =
                        is_inside ? from[(y * side + x) * maps + map] - layer->input_zero : 0;
            }
        for (int map = 0; map < layer->maps; map++) {
            int64_t sum = dot(layer->kernels + map * length, patch, length, layer->biases[map]);
            *to++ = __ssat((int32_t)((sum * layer->gains[map] + (1LL << 31)) >> 32) + layer->output_zero, 8);
        }
    }
}

static void pool(const int8_t *from, int side, int maps, int8_t *to) {
    memset(to, ZERO, maps);
    for (int at = 0; at < side * side * maps; at++) to[at % maps] = max(to[at % maps], from[at]);
}

uint32_t classify(void) {
    int8_t *states = small, *next = large;
    int side = SIDE, maps = 1, best = 0, second = ZERO;
    prepare(input, states);
    for (const Layer *layer = LAYERS; layer < LAYERS + sizeof LAYERS / sizeof *LAYERS; layer++) {
        layer->kernels ? convolve(layer, states, side, maps, next) : pool(states, side, maps, next);
        side = layer->side, maps = layer->maps;
        states = next, next = states == small ? large : small;
    }
    for (int class = 1; class < maps; class++) {
        second = max(second, min(states[class], states[best]));
        if (states[class] > states[best]) best = class;
    }
    return best != RUBBISH && states[best] - second < LEAST_MARGIN ? AMBIGUOUS : best;
}
