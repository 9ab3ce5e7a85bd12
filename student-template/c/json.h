// The SDK's JSON reader. Agents need only ares.h, and the names here may change.
#ifndef ARES_JSON_H
#define ARES_JSON_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

// A document is one array of values, in which each is followed by all that it holds.
typedef struct {
  JsonType type;
  int number;        // A number's whole part, or 1 for true.
  int count;         // A string's bytes, or the children of an array or object.
  int span;          // This value and all inside it.
  const char *key;   // Its name in an object, or else "".
  const char *text;  // A string, or else "".
} Json;

// Decodes strings in place, so `text` must outlive the result. Free the result. NULL if no JSON.
Json *ares_json_parse(char *text);

// What is missing reads as null, and null reads as 0, "" and empty.
const Json *ares_json_get(const Json *object, const char *key);

#define JSON_EACH(child, parent) \
  for (const Json *child = (parent) + 1; child < (parent) + (parent)->span; child += child->span)

#endif
