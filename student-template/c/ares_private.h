// What the SDK's files share. Agents need only ares.h, and the names here may change.
#ifndef ARES_PRIVATE_H
#define ARES_PRIVATE_H

#include <stdio.h>
#include <stdlib.h>

#include "ares.h"
#include "json.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define FAIL(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(EXIT_FAILURE))
// A mistake of the agent. Aborting lets ARES or a debugger show the line that made it.
#define MISTAKE(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), abort())
#define GIVEN(pointer) ((pointer) ? (void)0 : MISTAKE("the %s that you gave is NULL", #pointer))

static inline void *resize(void *memory, size_t size) {
  void *resized = realloc(memory, size ? size : 1);
  if (!resized) FAIL("out of memory");
  return resized;
}

static inline void *zeroed(int count, size_t size) {
  void *memory = calloc(count ? (size_t)count : 1, size);
  if (!memory) FAIL("out of memory");
  return memory;
}

// The link to the kernel, in ares_unix.c or ares_windows.c.

// Keeps the real stdin and stdout for the protocol. The agent gets no input, and its log.
// False if stdin is a keyboard.
bool ares_claim_pipes(void);
// NULL, or why it cannot connect.
const char *ares_dial(const char *host, const char *port);
// Each gives its count of bytes, which is 0 once the kernel has gone.
size_t ares_send_bytes(const char *bytes, size_t size);
size_t ares_receive_bytes(char *bytes, size_t size);

// Frees `memory` when the turn ends.
void *ares_for_this_turn(void *memory);

// Ends an agent that has not connected yet.
const AresGame *ares_joined_game(void);

// How well a cell of the map is known.
typedef struct {
  bool has_exact_cost;
  int fire_seen;  // The last round in which a fact told of its fire.
} AresKnowledge;

AresKnowledge *ares_knowledge(const AresGrid *grid);

// The facts of a briefing or a turn. Their words last for ever, and so do the facts if `lasting`.
AresFacts ares_read_facts(const Json *holder, bool lasting);

void ares_brief_features(const AresGame *game);
// Takes in the features in sight, and what they tell of the fire on `grids`.
void ares_look(const AresTurn *turn, AresGrid *grids);
// Whether a feature keeps paths off the cell at this offset in the map.
bool ares_is_barred(int offset);

#endif
