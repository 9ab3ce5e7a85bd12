// Pipes and sockets on Linux and macOS. There is nothing here to call.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "ares_private.h"

#ifndef _WIN32
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int incoming = -1, outgoing = -1;

bool ares_claim_pipes(void) {
  if (isatty(STDIN_FILENO)) return false;
  signal(SIGPIPE, SIG_IGN);
  incoming = dup(STDIN_FILENO);
  outgoing = dup(STDOUT_FILENO);
  int empty[2];
  if (incoming < 0 || outgoing < 0 || pipe(empty) < 0 || dup2(empty[0], STDIN_FILENO) < 0 ||
      dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    FAIL("cannot keep stdin and stdout for the game: %s", strerror(errno));
  }
  close(empty[0]);
  close(empty[1]);
  fflush(stdout);
  setvbuf(stdout, NULL, _IONBF, 0);  // Or a crash would take its last words with it.
  return true;
}

const char *ares_dial(const char *host, const char *port) {
  signal(SIGPIPE, SIG_IGN);
  struct addrinfo wanted, *found;
  memset(&wanted, 0, sizeof wanted);
  wanted.ai_socktype = SOCK_STREAM;
  int error = getaddrinfo(host, port, &wanted, &found);
  if (error) return gai_strerror(error);
  for (struct addrinfo *option = found; option && incoming < 0; option = option->ai_next) {
    int connection = socket(option->ai_family, option->ai_socktype, option->ai_protocol), on = 1;
    if (connection >= 0 && connect(connection, option->ai_addr, option->ai_addrlen) == 0) {
      setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      incoming = outgoing = connection;
    } else {
      error = errno;
      if (connection >= 0) close(connection);
    }
  }
  freeaddrinfo(found);
  return incoming < 0 ? strerror(error) : NULL;
}

size_t ares_send_bytes(const char *bytes, size_t size) {
  ssize_t count;
  do count = write(outgoing, bytes, size);
  while (count < 0 && errno == EINTR);
  return count < 0 ? 0 : (size_t)count;
}

size_t ares_receive_bytes(char *bytes, size_t size) {
  ssize_t count;
  do count = read(incoming, bytes, size);
  while (count < 0 && errno == EINTR);
  return count < 0 ? 0 : (size_t)count;
}
#endif
