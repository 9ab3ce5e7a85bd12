// Reads facts, and looks things up in them.
#include <string.h>

#include "ares_private.h"

// A copy that outlives the line. The rules have few words, so each is kept once.
static const char *kept(const char *word) {
  static char **words;
  static size_t count;
  for (size_t i = 0; i < count; i++) {
    if (strcmp(words[i], word) == 0) return words[i];
  }
  words = (char **)resize(words, (count + 1) * sizeof *words);
  return words[count++] = strcpy((char *)resize(NULL, strlen(word) + 1), word);
}

static AresFact read_fact(const Json *told, AresValue *values) {
  const Json *name = ares_json_get(told, "type"), *at = ares_json_get(told, "at");
  AresFact fact = {kept(name->text), at->count >= 2, {-1, -1}, 0, values};
  if (fact.placed) {
    fact.at.row = at[1].number;
    fact.at.col = at[2].number;
  }
  JSON_EACH(member, told) {
    bool is_word = member->type == JSON_STRING;
    if (member == name || !(is_word || member->type == JSON_NUMBER)) continue;
    AresValue value = {kept(member->key), is_word ? kept(member->text) : NULL, member->number};
    values[fact.value_count++] = value;
  }
  return fact;
}

AresFacts ares_read_facts(const Json *holder, bool lasting) {
  const Json *list = ares_json_get(holder, "facts");
  AresFacts facts = {0, NULL};
  if (list->type != JSON_ARRAY) return facts;
  AresFact *items = (AresFact *)zeroed(list->count, sizeof *items);
  AresValue *values = (AresValue *)zeroed(list->span, sizeof *values);
  if (!lasting) {
    ares_for_this_turn(items);
    ares_for_this_turn(values);
  }
  JSON_EACH(told, list) {
    items[facts.count] = read_fact(told, values);
    values += items[facts.count++].value_count;
  }
  facts.items = items;
  return facts;
}

static const AresValue *value_of(const AresFact *fact, const char *key) {
  GIVEN(key);
  for (int i = 0; fact && i < fact->value_count; i++) {
    if (strcmp(fact->values[i].key, key) == 0) return &fact->values[i];
  }
  return NULL;
}

int ares_fact_number(const AresFact *fact, const char *key) {
  const AresValue *value = value_of(fact, key);
  return value && !value->word ? value->number : (int)ARES_UNKNOWN;
}

const char *ares_fact_word(const AresFact *fact, const char *key) {
  const AresValue *value = value_of(fact, key);
  return value && value->word ? value->word : "";
}

const AresFact *ares_badge(const AresTurn *turn, const char *name) {
  GIVEN(turn);
  GIVEN(name);
  for (int i = 0; i < turn->facts.count; i++) {
    const AresFact *fact = &turn->facts.items[i];
    if (!fact->placed && strcmp(fact->name, name) == 0) return fact;
  }
  return NULL;
}
