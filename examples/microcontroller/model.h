// What board.c asks of a model.
#include <stdint.h>

extern uint8_t *const input;
extern const uint32_t input_bytes;
uint32_t classify(void);
