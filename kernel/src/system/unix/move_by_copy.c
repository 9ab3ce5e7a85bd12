/* Loaded into a build's programs where no file can be moved to another folder: see mod.rs. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int copy(const char *from, const char *to, mode_t mode) {
    ssize_t sent = -1;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0) return -1;
    unlink(to);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (target >= 0) {
        do sent = sendfile(target, source, NULL, 1 << 30);
        while (sent > 0);
        if (close(target) != 0) sent = -1;
    }
    close(source);
    return (int)sent;
}

int rename(const char *from, const char *to) {
    struct stat file;
    if (renameat(AT_FDCWD, from, AT_FDCWD, to) == 0) return 0;
    if (errno != EXDEV || lstat(from, &file) != 0 || !S_ISREG(file.st_mode)) return -1;
    return copy(from, to, file.st_mode & 0777) == 0 ? unlink(from) : -1;
}
