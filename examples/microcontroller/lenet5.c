// LeNet-5 in float. It takes a digit that is already framed as MNIST's are, and gives its label.
#include "model.h"

// The two halves of the ONNX file, as generated.
void first_half(const float ink[1][1][28][28], float s2[1][6][14][14]);
void second_half(const float s2[1][6][14][14], float scores[1][10]);

static float ink[1][1][28][28], s2[1][6][14][14], scores[1][10];
uint8_t *const input = (uint8_t *)ink;
const uint32_t input_bytes = sizeof ink;

uint32_t classify(void) {
    uint32_t label = 0;
    first_half(ink, s2);
    second_half(s2, scores);
    for (int digit = 1; digit < 10; digit++)
        if (scores[0][digit] > scores[0][label]) label = digit;
    return label;
}
