/* Stays put, and so is sent a whole result in every turn. */
#include <string.h>
#include <unistd.h>

static const char CUE[] = "ROUND_START\n";
static const char REPLY[] = "MOVE ( STAY_PUT )\nEND_TURN\n";

int main(void) {
  static char heard[1 << 16];
  ssize_t length, cue = sizeof CUE - 1;
  if (write(1, "CONNECT\n", 8) < 0) return 1;
  while ((length = read(0, heard, sizeof heard)) > 0) {
    if (length < cue || memcmp(heard + length - cue, CUE, (size_t)cue) != 0) continue;
    if (write(1, REPLY, sizeof REPLY - 1) < 0) return 1;
  }
  return 0;
}
