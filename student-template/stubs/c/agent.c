// A stub for the path assignment. It walks straight at the survivor. Teach it to find a way!
#include <stdlib.h>

#include "ares.h"

static const AresGame *game;

// Fills `steps` with the places to enter on the way from `start` to `goal`, and returns how many
// they are. It has room for every cell of the map. Write your search here.
//
// This straight line takes no account of costs, and ends before the first deadly cell.
static int plan(AresLocation start, AresLocation goal, AresLocation *steps) {
  int count = 0;
  AresLocation at = start;
  while (ares_distance(at, goal) > 0) {
    at = ares_step(at, ares_towards(at, goal));
    if (ares_grid(at)->kind == ARES_FIRE || ares_grid(at)->kind == ARES_KILLER) break;
    steps[count++] = at;
  }
  return count;
}

int main(void) {
  game = ares_connect();
  int cells = game->rows * game->cols;
  AresLocation *steps = (AresLocation *)calloc(cells, sizeof *steps);
  if (!steps) return EXIT_FAILURE;
  AresLocation goal = {0, 0};
  for (int i = 0; i < cells; i++)
    if (game->grids[i].survivors > ares_grid(goal)->survivors) goal = game->grids[i].at;
  for (const AresTurn *turn; (turn = ares_next_turn());) {
    AresPath path = {plan(turn->at, goal, steps), steps};
    if (ares_distance(turn->at, goal) == 0) {
      ares_save();
    } else if (path.count > 0) {
      ares_move(ares_towards(turn->at, path.steps[0]));
      ares_draw_path("plan.path", &path, "cyan");  // `ares view` shows it.
    } else {
      ares_sleep();
    }
  }
  free(steps);
}
