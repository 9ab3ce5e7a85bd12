// Pipes and sockets on Windows. There is nothing here to call.
#include "ares_private.h"

#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <winsock2.h>
#include <ws2tcpip.h>

// The library of sockets is loaded when it is needed, so that one build command suits every system.
#define WINSOCK(function) ((__typeof__(&function))winsock_function(#function))

typedef void (*Function)(void);

static Function winsock_function(const char *name) {
  static HMODULE library;
  if (!library) library = LoadLibraryA("ws2_32.dll");
  Function function = library ? (Function)GetProcAddress(library, name) : NULL;
  if (!function) FAIL("cannot load %s from the sockets of Windows", name);
  return function;
}

static int incoming = -1, outgoing = -1;
static SOCKET connection = INVALID_SOCKET;

bool ares_claim_pipes(void) {
  if (_isatty(0)) return false;
  incoming = _dup(0);
  outgoing = _dup(1);
  int empty = _open("NUL", _O_RDONLY);
  if (incoming < 0 || outgoing < 0 || empty < 0 || _dup2(empty, 0) < 0 || _dup2(2, 1) < 0) {
    FAIL("cannot keep stdin and stdout for the game: %s", strerror(errno));
  }
  _close(empty);
  // In text mode, Windows would change line ends and stop at a Ctrl-Z.
  _setmode(incoming, _O_BINARY);
  _setmode(outgoing, _O_BINARY);
  fflush(stdout);
  // Or a crash would take its last words with it.
  setvbuf(stdout, NULL, _IONBF, 0);
  setvbuf(stderr, NULL, _IONBF, 0);
  return true;
}

const char *ares_dial(const char *host, const char *port) {
  WSADATA version;
  if (WINSOCK(WSAStartup)(MAKEWORD(2, 2), &version) != 0) return "sockets do not start";
  struct addrinfo wanted, *found;
  memset(&wanted, 0, sizeof wanted);
  wanted.ai_socktype = SOCK_STREAM;
  if (WINSOCK(getaddrinfo)(host, port, &wanted, &found) != 0) return "unknown host";
  for (struct addrinfo *it = found; it && connection == INVALID_SOCKET; it = it->ai_next) {
    SOCKET attempt = WINSOCK(socket)(it->ai_family, it->ai_socktype, it->ai_protocol);
    if (attempt == INVALID_SOCKET) continue;
    if (WINSOCK(connect)(attempt, it->ai_addr, (int)it->ai_addrlen) == 0) {
      int on = 1;
      WINSOCK(setsockopt)(attempt, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);
      connection = attempt;
    } else {
      WINSOCK(closesocket)(attempt);
    }
  }
  WINSOCK(freeaddrinfo)(found);
  return connection == INVALID_SOCKET ? "no connection" : NULL;
}

size_t ares_send_bytes(const char *bytes, size_t size) {
  int count = connection == INVALID_SOCKET ? _write(outgoing, bytes, (unsigned)size)
                                           : WINSOCK(send)(connection, bytes, (int)size, 0);
  return count < 0 ? 0 : (size_t)count;
}

size_t ares_receive_bytes(char *bytes, size_t size) {
  int count = connection == INVALID_SOCKET ? _read(incoming, bytes, (unsigned)size)
                                           : WINSOCK(recv)(connection, bytes, (int)size, 0);
  return count < 0 ? 0 : (size_t)count;
}
#endif
