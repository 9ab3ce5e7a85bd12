// Logs its costs, trades reports, and merges each line of reports.txt. See reports.rs.
#include <stdio.h>
#include <string.h>

#include "ares.h"

static void say_costs(const AresGame *game) {
  const double *costs = ares_costs_from(game->start, NULL, NULL);
  const int *distances = ares_distances_from(game->start);
  int count = game->rows * game->cols;
  printf("> costs");
  for (int i = 0; i < count; i++) printf(" %.0f", costs[i]);
  printf("\n> distances");
  for (int i = 0; i < count; i++) printf(" %d", distances[i]);
  printf("\n> between");
  for (int i = 0; i < count; i++)
    printf(" %lld", ares_cost_between(game->start, game->grids[i].at));
  printf("\n");
}

static void merge_lines(void) {
  FILE *lines = fopen("reports.txt", "r");
  for (char line[1024]; fgets(line, sizeof line, lines);) {
    line[strlen(line) - 1] = '\0';
    bool is_report = ares_merge(line);
    printf("> merged %d %s\n", is_report, ares_report(0));
  }
  fclose(lines);
}

int main(void) {
  printf("a print before connecting");
  const AresGame *game = ares_connect();
  printf("\n> start %d,%d %d input %d\n", game->start.row, game->start.col, game->start_energy,
         getchar() != EOF);
  say_costs(game);
  AresLocation places[] = {{0, 3}, {-1, 0}, {2, 3}};
  for (const AresTurn *turn; (turn = ares_next_turn());) {
    for (int i = 0; i < turn->mail_count; i++) ares_merge(turn->mail[i].payload);
    printf("> %d %s\n", turn->round, ares_report(0));
    if (turn->round == 1) {
      ares_dig();
      ares_move(ARES_STAY_PUT);
    } else if (turn->round == 2) {
      const char *report = ares_report(turn->round);
      ares_sleep();
      ares_broadcast(report, strlen(report) + 1);
    } else if (turn->round == 3) {
      ares_observe(places[0]);
    } else if (turn->round == 4) {
      printf("> chosen %s\n", ares_report_on(places, 3));
      merge_lines();
    }
  }
}
