// Reports: what one agent has seen, as text for the others. The manual's sdk.md has the format.
#include <limits.h>
#include <string.h>

#include "ares_private.h"

static const char start[] = "map1:";
static const char kinds[] = "ncfk";  // By AresKind.

// The letter of each AresLayerKind, and how many figures follow it.
static const struct {
  char letter;
  int count;
} layers[] = {{0, 0}, {'r', 3}, {'s', 5}, {'g', 3}};

// Where each figure of a layer's text is kept.
static int *figure(AresLayer *top, int index) {
  int *rubble[] = {&top->id, &top->agents, &top->energy};
  int *survivor[] = {&top->id, &top->energy, &top->damage, &top->mass, &top->mental};
  int *group[] = {&top->id, &top->count, &top->energy};
  return (top->kind == ARES_RUBBLE ? rubble : top->kind == ARES_GROUP ? group : survivor)[index];
}

static char *put_list(char *end, char letter, AresNumbers list) {
  *end++ = letter;
  for (int i = 0; i < list.count; i++) end += snprintf(end, 13, i ? ",%d" : "%d", list.items[i]);
  return end;
}

const char *ares_report_on(const AresLocation *places, int count) {
  if (count > 0) GIVEN(places);
  size_t room = sizeof start;
  for (int i = 0; i < count; i++) {
    const AresGrid *grid = ares_grid(places[i]);
    if (grid && grid->seen) room += 13 * (size_t)(10 + grid->agents.count + grid->signals.count);
  }
  char *text = (char *)ares_for_this_turn(resize(NULL, room));
  char *first = strcpy(text, start) + strlen(start), *end = first;
  for (int i = 0; i < count; i++) {
    const AresGrid *grid = ares_grid(places[i]);
    if (!grid || !grid->seen) continue;
    end += snprintf(end, 52, "%s%d,%d,%d%c%s%d", end == first ? "" : " ", grid->at.row,
                    grid->at.col, grid->seen, kinds[grid->kind],
                    ares_knowledge(grid)->has_exact_cost ? "" : "~", grid->move_cost);
    AresLayer top = grid->top;
    int figures[5];
    AresNumbers list = {layers[top.kind].count, figures};
    for (int j = 0; j < list.count; j++) figures[j] = *figure(&top, j);
    if (list.count > 0) end = put_list(end, layers[top.kind].letter, list);
    if (grid->agents.count > 0) end = put_list(end, 'a', grid->agents);
    if (grid->has_signals) end = put_list(end, 'l', grid->signals);
  }
  *end = '\0';
  return text;
}

const char *ares_report(int since) {
  const AresGame *game = ares_joined_game();
  AresLocation *places = (AresLocation *)zeroed(game->rows * game->cols, sizeof *places);
  int count = 0;
  for (int i = 0; i < game->rows * game->cols; i++) {
    if (game->grids[i].seen >= since) places[count++] = game->grids[i].at;
  }
  const char *text = ares_report_on(places, count);
  free(places);
  return text;
}

// What is still to be read of a cell's text, and room for its numbers.
typedef struct {
  const char *next;
  int *room;
  bool is_broken;
} Reader;

static bool take(Reader *reader, char letter) {
  bool is_next = *reader->next == letter;
  reader->next += is_next;
  return is_next;
}

// One or more, with commas between them. There must be `count` of them, unless that is 0.
static AresNumbers take_numbers(Reader *reader, int count) {
  AresNumbers list = {0, reader->room};
  do {
    size_t digits = strspn(reader->next, "0123456789");
    long long number = digits > 0 && digits <= 10 ? strtoll(reader->next, NULL, 10) : -1;
    reader->is_broken |= number < 0 || number > INT_MAX;
    reader->next += digits;
    *reader->room++ = reader->is_broken ? 0 : (int)number;
    list.count++;
  } while (take(reader, ','));
  reader->is_broken |= count > 0 && list.count != count;
  return list;
}

// False if the text has another form.
static bool read_cell(Reader *reader, AresGrid *told, bool *exact) {
  memset(told, 0, sizeof *told);
  const int *head = take_numbers(reader, 3).items;
  const char *kind = *reader->next ? strchr(kinds, *reader->next) : NULL;
  if (reader->is_broken || !kind) return false;
  reader->next++;
  told->at.row = head[0];
  told->at.col = head[1];
  told->seen = head[2];
  told->kind = (AresKind)(kind - kinds);
  *exact = !take(reader, '~');
  told->move_cost = take_numbers(reader, 1).items[0];
  for (int i = 1; i < COUNT(layers) && !told->top.kind; i++) {
    if (!take(reader, layers[i].letter)) continue;
    AresNumbers figures = take_numbers(reader, layers[i].count);
    if (reader->is_broken) return false;
    told->top.kind = (AresLayerKind)i;
    for (int j = 0; j < figures.count; j++) *figure(&told->top, j) = figures.items[j];
  }
  if (take(reader, 'a')) told->agents = take_numbers(reader, 0);
  told->has_signals = take(reader, 'l');
  if (told->has_signals && strcspn(reader->next, " ") > 0) told->signals = take_numbers(reader, 0);
  return !reader->is_broken && strcspn(reader->next, " ") == 0;
}

static void copy_numbers(AresNumbers *to, AresNumbers from) {
  int *items = (int *)resize((void *)to->items, (size_t)from.count * sizeof *items);
  for (int i = 0; i < from.count; i++) items[i] = from.items[i];
  to->items = items;
  to->count = from.count;
}

static void merge_cell(const AresGrid *told, bool exact) {
  AresGrid *grid = (AresGrid *)ares_grid(told->at);
  if (!grid || told->seen == 0) return;
  AresKnowledge *known = ares_knowledge(grid);
  bool is_newer = told->seen > grid->seen;
  bool is_same_top = !told->top.kind == !grid->top.kind && told->top.id == grid->top.id;
  // Signals and an exact cost fill a gap even if they are older.
  if (is_newer ? told->has_signals || !is_same_top : is_same_top && !grid->has_signals) {
    grid->has_signals = told->has_signals;
    copy_numbers(&grid->signals, told->signals);
  }
  if (!known->has_exact_cost && (is_newer || exact)) grid->move_cost = told->move_cost;
  known->has_exact_cost |= exact;
  if (!is_newer) return;
  if (told->seen > known->fire_seen) grid->kind = told->kind;
  grid->seen = told->seen;
  grid->top = told->top;
  copy_numbers(&grid->agents, told->agents);
}

bool ares_merge(const char *report) {
  GIVEN(report);
  ares_joined_game();
  if (strncmp(report, start, strlen(start)) != 0) return false;
  int *room = (int *)resize(NULL, strlen(report) * sizeof *room);
  for (const char *cell = report + strlen(start); *cell; cell += strspn(cell, " ")) {
    Reader reader = {cell, room, false};
    AresGrid told;
    bool exact = false;
    if (read_cell(&reader, &told, &exact)) merge_cell(&told, exact);
    cell += strcspn(cell, " ");
  }
  free(room);
  return true;
}
