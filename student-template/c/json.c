#include "json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct {
  char *at;
  Json *values;
  int count, capacity;
} Reader;

static const Json missing = {JSON_NULL, 0, 0, 1, "", ""};

static bool take(Reader *reader, char wanted) {
  while (*reader->at == ' ' || (*reader->at >= '\t' && *reader->at <= '\r')) reader->at++;
  if (*reader->at != wanted) return false;
  reader->at++;
  return true;
}

static bool take_word(Reader *reader, const char *word) {
  if (strncmp(reader->at, word, strlen(word)) != 0) return false;
  reader->at += strlen(word);
  return true;
}

// The four digits after \u, or -1.
static long read_code_unit(Reader *reader) {
  if (strspn(reader->at, "0123456789abcdefABCDEF") < 4) return -1;
  char digits[5] = "";
  memcpy(digits, reader->at, 4);
  reader->at += 4;
  return strtol(digits, NULL, 16);
}

// The character that an escape stands for, or -1.
static long read_escape(Reader *reader) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  for (int i = 0; letters[i]; i++) {
    if (*reader->at != letters[i]) continue;
    reader->at++;
    return meanings[i];
  }
  long high = take_word(reader, "u") ? read_code_unit(reader) : -1;
  if (high < 0xd800 || high > 0xdfff) return high;
  long low = take_word(reader, "\\u") ? read_code_unit(reader) : -1;
  if (high > 0xdbff || low < 0xdc00 || low > 0xdfff) return -1;
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static char *write_utf8(char *out, long code) {
  static const int leads[] = {0, 0xc0, 0xe0, 0xf0};
  int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)(leads[rest] | code >> 6 * rest);
  while (rest-- > 0) *out++ = (char)(0x80 | (code >> 6 * rest & 0x3f));
  return out;
}

// Reads on from the opening quote. No escape is shorter than its meaning, so this works in place.
static bool read_string(Reader *reader, const char **text, int *size) {
  char *out = reader->at;
  *text = out;
  for (char next; (next = *reader->at++) != '"';) {
    if (next == '\0') return false;
    if (next == '\\') {
      long code = read_escape(reader);
      if (code < 0) return false;
      out = write_utf8(out, code);
    } else {
      *out++ = next;
    }
  }
  *out = '\0';
  *size = (int)(out - *text);
  return true;
}

static bool read_number(Reader *reader, int *number) {
  char *start = reader->at;
  long whole = strtol(start, &reader->at, 10);
  if (reader->at == start) return false;
  reader->at += strspn(reader->at, ".eE+-0123456789");
  *number = whole > INT_MAX ? INT_MAX : whole < INT_MIN ? INT_MIN : (int)whole;
  return true;
}

static bool read_value(Reader *reader, const char *key, int depth);

static bool read_children(Reader *reader, char close, int *count, int depth) {
  if (take(reader, close)) return true;
  do {
    const char *key = "";
    int size;
    if (close == '}' &&
        !(take(reader, '"') && read_string(reader, &key, &size) && take(reader, ':')))
      return false;
    if (!read_value(reader, key, depth + 1)) return false;
    ++*count;
  } while (take(reader, ','));
  return take(reader, close);
}

static bool read_value(Reader *reader, const char *key, int depth) {
  if (depth > MAX_DEPTH) return false;
  if (reader->count == reader->capacity) {
    reader->capacity = 2 * reader->capacity + 256;
    Json *grown = (Json *)realloc(reader->values, (size_t)reader->capacity * sizeof(Json));
    if (!grown) return false;
    reader->values = grown;
  }
  int index = reader->count++;
  Json value = missing;
  bool valid = true;
  if (take(reader, '{')) {
    value.type = JSON_OBJECT;
    valid = read_children(reader, '}', &value.count, depth);
  } else if (take(reader, '[')) {
    value.type = JSON_ARRAY;
    valid = read_children(reader, ']', &value.count, depth);
  } else if (take(reader, '"')) {
    value.type = JSON_STRING;
    valid = read_string(reader, &value.text, &value.count);
  } else if (read_number(reader, &value.number)) {
    value.type = JSON_NUMBER;
  } else if (!take_word(reader, "null")) {
    value.type = JSON_BOOL;
    value.number = take_word(reader, "true");
    valid = value.number || take_word(reader, "false");
  }
  value.key = key;
  value.span = reader->count - index;
  reader->values[index] = value;
  return valid;
}

Json *ares_json_parse(char *text) {
  Reader reader = {text, NULL, 0, 0};
  if (read_value(&reader, "", 0) && take(&reader, '\0')) return reader.values;
  free(reader.values);
  return NULL;
}

const Json *ares_json_get(const Json *object, const char *key) {
  JSON_EACH(member, object) {
    if (member->key[0] == key[0] && strcmp(member->key, key) == 0) return member;
  }
  return &missing;
}
