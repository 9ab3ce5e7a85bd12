// Broadcasts text and then bytes, and logs all the mail that it gets.
#include <stdio.h>
#include <string.h>

#include "ares.h"

int main(void) {
  char hello[40];
  snprintf(hello, sizeof hello, "hello from %d é\"\\", ares_connect()->id);
  for (const AresTurn *turn; (turn = ares_next_turn());) {
    if (turn->round == 1) ares_broadcast(hello, strlen(hello));
    if (turn->round == 2) ares_broadcast("\x00\xff\x0a", 3);
    for (int i = 0; i < turn->mail_count; i++) {
      const AresMail *mail = &turn->mail[i];
      printf("mail %d ", mail->sender);
      for (size_t j = 0; j < mail->size; j++) printf("%02x", (unsigned char)mail->payload[j]);
      printf("\n");
    }
  }
}
