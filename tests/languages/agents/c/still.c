// Stays put, so that a turn's CPU time is the SDK's alone.
#include "ares.h"

int main(void) {
  ares_connect();
  while (ares_next_turn()) ares_move(ARES_STAY_PUT);
}
